"""The report of `symbounds check`, as lines of text."""

import os
from collections.abc import Iterator

from symbounds.derivation.results import Location, Report, plain
from symbounds.errors import printable
from symbounds.notation.printing import text
from symbounds.render.outline import Chapter, Entry, Table, chapters, hypothesis_names, listed, summary

_INDENT = "    "
_GREEN, _YELLOW, _RED, _BOLD = "32", "33", "1;31", "1"


def terminal_report(report: Report, *, colour: bool = False) -> str:
    lines = [line for found in chapters(report) for line in _chapter(found, colour)]
    return "\n".join([*lines, _painted(summary(report.steps), _GREEN if report.ok else _RED, colour)])


def _painted(words: str, code: str, colour: bool) -> str:
    words = printable(" ".join(words.split("\n")))
    return f"\x1b[{code}m{words}\x1b[0m" if colour else words


def _indented(words: str, heading: str = "") -> str:
    return _INDENT + printable(f"{heading}: {words}" if heading else words).replace("\n", f"\n{_INDENT}  ")


def _chapter(found: Chapter, colour: bool) -> Iterator[str]:
    yield _painted(f"== {found.title} ==", _BOLD, colour)
    if found.description:
        yield printable(" ".join(found.description.split()))
    if found.hypotheses:
        yield "\nHypotheses"
        width = len(str(len(found.hypotheses)))
        yield from (_indented(f"H{k:<{width}}  {plain(h)}") for k, h in enumerate(found.hypotheses, 1))
    for entry in found.entries:
        code = _RED if not entry.step.ok else _GREEN if entry.proved else _YELLOW
        yield "\n" + _painted(f"({entry.step.label}) {entry.status}", code, colour)
        yield from _entry(entry)
    yield ""


def _entry(entry: Entry) -> Iterator[str]:
    step = entry.step
    if not (entry.proved and step.ok):
        yield _indented(_place(step.location), "At")
    if entry.statement is not None:
        yield _indented(text(entry.statement), "" if entry.proved else "Claimed")
    grounds = [
        *([f"by {listed(step.rules)}"] if step.rules else []),
        *([f"with {listed(map(text, step.choices))}"] if step.choices else []),
        *([f"from {listed(f'({label})' for label in step.premises)}"] if step.premises else []),
    ]
    if not grounds and entry.proved:
        grounds = ["by direct calculation"]
    elif grounds and not entry.proved:
        grounds[0] = f"argued {grounds[0]}"
    if sentence := "; ".join([*grounds, *([f"under {hypothesis_names(entry.uses)}"] if entry.uses else [])]):
        yield _indented(f"{sentence[0].upper()}{sentence[1:]}.")
    own = [plain(hypothesis) for hypothesis in entry.own]
    if own:
        yield _indented(("; " if sum(map(len, own)) < 90 else "\n").join(own), "Also given" if entry.uses else "Given")
    if entry.note:
        yield _indented(entry.note, "Note")
    for citation in step.citations:
        yield _indented(f"{citation.source}: {text(citation.statement)}", "Cites, without proof")
    for heading, message in entry.remarks:
        yield _indented(plain(message), heading)
    tables, lines = entry.witness()
    if tables or lines or entry.twin:
        yield _indented(f"Counterexample: the model of ({entry.twin.label})." if entry.twin else "Counterexample:")
        yield from (_indented(f"  {line}") for line in (*(row for table in tables for row in _table(table)), *lines))


def _place(location: Location) -> str:
    return f"{location.file.removeprefix(os.getcwd() + os.sep)}:{location.line}"


def _table(table: Table) -> Iterator[str]:
    yield table.caption
    rows = (table.header, *table.rows)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  " + "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
