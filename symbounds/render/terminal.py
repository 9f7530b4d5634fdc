"""The report of `symbounds check`, as lines of text."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from textwrap import wrap

from symbounds.derivation.results import Location, Omission, Report, apart, plain
from symbounds.errors import printable
from symbounds.notation.printing import text
from symbounds.notation.printing.glossary import Glossary
from symbounds.render.findings import gist
from symbounds.render.outline import Chapter, Entry, TextTable, chapters, hypothesis_names, listed, summary

_INDENT = "    "
_GRAVITY = ("refuted", "invalid", "unknown", "proved")
_LABEL = 34
_INSTALLATION = f"{Path(__file__).parents[2]}{os.sep}"
_GREEN, _YELLOW, _RED, _BOLD = "32", "33", "1;31", "1"


def terminal_report(report: Report, *, colour: bool = False, brief: bool = False, width: int | None = None) -> str:
    """Each step in full, unless it is to be `brief`; then the findings, a line each, and the count."""
    with report.naming() as names:
        outline = chapters(report, Glossary(names, in_full=False))
        lines = [] if brief else [line for found in outline for line in _chapter(found, colour)]
        lines = [part for line in lines for part in _wrapped(line, width)] if width else lines
        lines += [*_passed_over(report.passed_over, colour), *_findings(outline, colour)]
    return "\n".join([*lines, _painted(summary(report.steps), _GREEN if report.ok else _RED, colour)])


def _wrapped(lines: str, width: int) -> Iterator[str]:
    """Broken at spaces, with the rest set in. A terminal would break inside a word, and start again at its margin."""
    for line in lines.split("\n"):
        indent = " " * (len(line) - len(line.lstrip()) + 2) if line.startswith(_INDENT) else ""
        if len(line) <= width or line.startswith("\x1b"):
            yield line
        else:
            yield from wrap(line, width, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False)


def _passed_over(omissions: Sequence[Omission], colour: bool) -> Iterator[str]:
    if omissions:
        yield _painted("== Passed over ==", _BOLD, colour)
        yield from (_painted(f"{_short(file)}: {reason}.", _YELLOW, colour) for file, reason in omissions)
        yield ""


def _findings(outline: list[Chapter], colour: bool) -> Iterator[str]:
    """The surprises come last, where the eye is when the command ends."""
    entries = [entry for found in outline for entry in found.entries]
    uses = Counter(entry.step.label for entry in entries)
    found = [entry for entry in entries if not (entry.proved and entry.step.ok) or entry.step.warning]
    found.sort(key=lambda entry: (not entry.step.ok, _GRAVITY.index(entry.step.verdict)))
    labels = {entry: f"({entry.step.label})" for entry in found}
    width = max((len(label) for label in labels.values() if len(label) <= _LABEL), default=0)
    for is_expected, group in groupby(found, lambda entry: entry.step.ok):
        yield _painted(
            "== Findings, as expected ==" if is_expected else "== Findings, NOT as expected ==", _BOLD, colour
        )
        for entry in group:
            step = entry.step
            place = "" if step.ok and uses[step.label] == 1 else f"{_place(step.location)}: "
            verdict = _painted(f"{step.verdict:<7}", _YELLOW if step.ok else _RED, colour)
            yield f"{verdict} {_painted(f'{labels[entry]:<{width}} {place}{gist(entry)}', '', False)}"
        yield ""


def _painted(words: str, code: str, colour: bool) -> str:
    words = printable(" ".join(words.split("\n")))
    return f"\x1b[{code}m{words}\x1b[0m" if colour else words


def _indented(words: str, heading: str = "") -> str:
    return _INDENT + printable(f"{heading}: {words}" if heading else words).replace("\n", f"\n{_INDENT}  ")


def _chapter(found: Chapter, colour: bool) -> Iterator[str]:
    yield _painted(f"== {found.title} ==", _BOLD, colour)
    if found.description:
        yield printable(" ".join(found.description.split()))
    if found.notation:
        yield "\nNotation"
        yield from (_indented(apart(line)) for line in found.notation)
    if found.hypotheses:
        yield "\nHypotheses"
        width = len(str(len(found.hypotheses)))
        yield from (_indented(f"H{k:<{width}}  {plain(h)}") for k, h in enumerate(found.hypotheses, 1))
    if found.model:
        yield _indented(found.model) if found.hypotheses else found.model
    for entry in found.entries:
        code = _RED if not entry.step.ok else _GREEN if entry.proved else _YELLOW
        link = "" if entry.step.link_of is None else f", a link of ({entry.step.link_of})"
        yield "\n" + _painted(f"({entry.step.label}) {entry.status}{link}", code, colour)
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
    grounds += [f"under {hypothesis_names(entry.uses)}"] if entry.uses else []
    if sentence := "; ".join([*grounds, *(["using z3"] if step.solver else [])]):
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
        yield _indented(entry.witness_heading + (f": the model of ({entry.twin.step.label})." if entry.twin else ":"))
        yield from (_indented(f"  {line}") for line in (*(row for table in tables for row in _table(table)), *lines))


def _short(file: str) -> str:
    """As the user would type it here. A bundled proof is named from its package."""
    return file.removeprefix(os.getcwd() + os.sep).removeprefix(_INSTALLATION)


def _place(location: Location) -> str:
    return f"{_short(location.file)}:{location.line}"


def _table(table: TextTable) -> Iterator[str]:
    yield table.caption
    rows = (table.header, *table.rows)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  " + "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
