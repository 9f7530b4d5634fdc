"""`symbounds lemmas`: the look-up table of rules and proved results, made from the code."""

import importlib
import inspect
import pkgutil
from collections.abc import Iterator
from typing import NamedTuple

import click


class Row(NamedTuple):
    topic: str
    usage: str
    statement: str


@click.command()
@click.argument("word", default="")
@click.option("--markdown", is_flag=True, help="Write the page that the manual has.")
def lemmas(word: str, markdown: bool) -> None:
    """List the rules that a step can name, and the results that it can import.

    WORD: Show only the rows that have this word.
    """
    rules, results = ([r for r in rows if word.casefold() in " ".join(r).casefold()] for rows in (_rules(), _results()))
    if markdown:
        click.echo(_page(rules, results).encode(), nl=False)
    elif rules or results:
        click.echo("\n".join(f"{row.usage}\n    {row.statement}" for row in (*rules, *results)).encode())
    else:
        click.echo("Nothing has that word.", err=True)
        raise SystemExit(1)


def _rules() -> list[Row]:
    from symbounds.library import catalogue

    rules = (getattr(catalogue, name) for name in catalogue.__all__)
    return sorted(Row(_summary(inspect.getmodule(r.function)), r.name + r.usage, _summary(r.function)) for r in rules)


def _results() -> Iterator[Row]:
    """The proved steps that the library's files bind to a name, under their own label."""
    from symbounds.derivation.loading import BUNDLED
    from symbounds.derivation.steps import Step
    from symbounds.notation.printing import text

    for found in pkgutil.iter_modules([str(BUNDLED)], "symbounds.proofs."):
        module = importlib.import_module(found.name)
        for name, step in vars(module).items():
            own = isinstance(step, Step) and step.location.file == module.__file__
            if own and step.expected == "proved" and step.claim is not None and ":" not in step.label:
                yield Row(step.derivation.title, f"from {found.name} import {name}", text(step.claim))


def _summary(documented: object) -> str:
    return " ".join((inspect.getdoc(documented) or "").split())


def _page(rules: list[Row], results: list[Row]) -> str:
    def table(heading: str, rows: list[Row]) -> list[str]:
        cells = ((f"`{row.usage}`", row.statement.replace("_", r"\_").replace("*", r"\*")) for row in rows)
        return [f"| {heading} | what it gives |", "| --- | --- |", *(_line(*pair) for pair in cells), ""]

    lines = [
        "# Lemmas",
        "",
        "`symbounds lemmas --markdown` makes this page, and `symbounds lemmas WORD` searches it.",
        "",
    ]
    lines += ["## Rules", "", "Name a rule after `by=`. Each is derived from the [kernel's rules](trust.md).", ""]
    for topic in dict.fromkeys(row.topic for row in rules):
        lines += [topic, "", *table("rule", [row for row in rules if row.topic == topic])]
    lines += ["## Proved results", "", "Use one as a premise, or at your own values with `choose`.", ""]
    lines += ["`symbounds check symbounds.proofs.NAME` shows its hypotheses.", "", *table("import", results)]
    return "\n".join(lines)


def _line(*cells: str) -> str:
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"
