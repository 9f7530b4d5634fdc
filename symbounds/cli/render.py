"""`symbounds render`: a document written from checked proofs."""

from typing import Annotated, Any

import typer

from symbounds.cli.check import Paths, Search, checked
from symbounds.errors import InputError, printable


def render(
    output: Annotated[str, typer.Option("--output", "-o", metavar="FILE", help="A .tex, .md or .html file.")],
    paths: Paths = None,
    check: Annotated[bool, typer.Option("--check", help="Write nothing, and fail if FILE is out of date.")] = False,
    fragment: Annotated[bool, typer.Option("--fragment", help="Only the body, to go in another document.")] = False,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="The title of the document.")] = None,
    macro: Annotated[
        list[str] | None, typer.Option(metavar="NAME=LATEX", help=r"Your notation, as in gen=\gen; repeat for more.")
    ] = None,
    preamble: Annotated[str | None, typer.Option(metavar="FILE", help="LaTeX to copy into the preamble.")] = None,
    width: Annotated[float | None, typer.Option(metavar="POINTS", help="The line to break LaTeX for.")] = None,
    renumber: Annotated[bool, typer.Option("--renumber", help="Let LaTeX number the equations.")] = False,
    search: Search = None,
) -> None:
    """Check some proof files, and write them as LaTeX, Markdown or a web page."""
    from symbounds.render import documents
    from symbounds.render.outline import summary

    options: dict[str, Any] = {"title": title, "fragment": fragment, "width": width, "renumber": renumber}
    options |= {"macros": dict(map(_macro, macro or [])), "preamble": documents.read_text(preamble) if preamble else ""}
    documents.checked_options(documents.format_of(output), options)
    report = checked(paths, search)
    current = not check or documents.is_current(report, output, **options)
    if not check:
        documents.write(report, output, **options)
    state = "is written" if not check else "is up to date" if current else "is out of date: render it again"
    print(printable(f"{output} {state}. {summary(report.steps)}"))
    raise typer.Exit(0 if report.ok and current else 1)


def _macro(argument: str) -> tuple[str, str]:
    name, equals, latex = argument.partition("=")
    if not equals:
        raise InputError(rf"--macro takes NAME=LATEX, as in 'gen=\gen', not '{argument}'")
    return name.strip(), latex.strip()
