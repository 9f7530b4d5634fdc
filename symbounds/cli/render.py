"""`symbounds render`: a document written from checked proofs."""

from typing import Any

import click

from symbounds.cli.check import checked, checking_options
from symbounds.errors import InputError, printable


@click.command()
@click.option("--output", "-o", metavar="FILE", required=True, help="A .tex, .md or .html file.")
@click.option("--check", is_flag=True, help="Write nothing, and fail if FILE is out of date.")
@click.option("--fragment", is_flag=True, help="Only the body, to go in another document.")
@click.option("--title", metavar="TEXT", help="The title of the document.")
@click.option("--macro", metavar="NAME=LATEX", multiple=True, help=r"Your notation, as in gen=\gen; repeat for more.")
@click.option("--preamble", metavar="FILE", help="LaTeX to copy into the preamble.")
@click.option("--width", metavar="POINTS", type=float, help="The line to break LaTeX for.")
@click.option("--renumber", is_flag=True, help="Let LaTeX number the equations.")
@checking_options
def render(
    output: str,
    check: bool,
    fragment: bool,
    title: str | None,
    macro: tuple[str, ...],
    preamble: str | None,
    width: float | None,
    renumber: bool,
    **checking: Any,
) -> None:
    """Check some proof files, and write them as LaTeX, Markdown or a web page."""
    from symbounds.render import documents
    from symbounds.render.outline import summary

    options: dict[str, Any] = {"title": title, "fragment": fragment, "width": width, "renumber": renumber}
    options |= {"macros": dict(map(_macro, macro)), "preamble": documents.read_text(preamble) if preamble else ""}
    documents.checked_options(documents.format_of(output), options)
    report = checked(**checking)
    current = not check or documents.is_current(report, output, **options)
    if not check:
        documents.write(report, output, **options)
    state = "is written" if not check else "is up to date" if current else "is out of date: render it again"
    print(printable(f"{output} {state}. {summary(report.steps)}"))
    raise SystemExit(0 if report.ok and current else 1)


def _macro(argument: str) -> tuple[str, str]:
    name, equals, latex = argument.partition("=")
    if not equals:
        raise InputError(rf"--macro takes NAME=LATEX, as in 'gen=\gen', not '{argument}'")
    return name.strip(), latex.strip()
