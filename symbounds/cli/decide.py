"""`symbounds decide`: one claim, or a batch of them."""

import json
import sys
from collections import Counter
from time import monotonic
from typing import Annotated, TextIO

import typer

from symbounds import deciding
from symbounds.errors import InputError, printable

# With no short options, this lets a claim begin with a minus sign.
CONTEXT_SETTINGS = {"ignore_unknown_options": True}
_PROGRESS_SECONDS = 3.0


def decide(
    claim: Annotated[str | None, typer.Argument(metavar="CLAIM", help="Plain text, Unicode or LaTeX.")] = None,
    given: Annotated[list[str] | None, typer.Option(metavar="TEXT", help="A hypothesis; repeat for more.")] = None,
    integer: Annotated[list[str] | None, typer.Option(metavar="NAME", help="An integer; repeat for more.")] = None,
    timeout: Annotated[float, typer.Option(metavar="S", help="Seconds for each claim.")] = deciding.DEFAULT_TIMEOUT,
    explain: Annotated[bool, typer.Option("--explain", help="Print the argument.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    batch: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="JSON Lines with id, claim, given and integers; - is standard input."),
    ] = None,
) -> None:
    """Prove or refute a claim about real numbers, such as "log(x) <= x - 1" given "x > 0"."""
    deciding.check_timeout(timeout)
    if batch is not None:
        if claim is not None or given or integer:
            raise InputError("--batch takes the claims, givens and integers from its file, and no others")
        with _opened(batch) as lines:
            raise typer.Exit(_decide_batch(lines, batch, timeout, explain))
    if claim is None:
        raise InputError('give a claim, as in: symbounds decide "x**2 >= 0", or a file of them with --batch')
    decision = deciding.decide(claim, given or (), integer or (), timeout, explain=explain)
    typer.echo(json.dumps(decision.to_json()) if as_json else printable(str(decision)))
    raise typer.Exit(0 if decision.proved else 1)


def _opened(path: str) -> TextIO:
    try:
        return open(sys.stdin.fileno() if path == "-" else path, encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def _decide_batch(lines: TextIO, path: str, timeout: float, explain: bool) -> int:
    """Print each answer as it comes, and return the exit status."""
    from symbounds.deciding.batch import decide_line

    of_total = ""
    if path != "-" and lines.seekable():
        of_total = f" of {sum(not line.isspace() for line in lines)}"
        lines.seek(0)
    verdicts: Counter[object] = Counter()
    reported = monotonic()
    for number, line in enumerate(lines, 1):
        if line.isspace():
            continue
        result = decide_line(line, number, timeout, explain)
        verdicts[result["verdict"]] += 1
        typer.echo(json.dumps(result))
        if "error" in result:
            typer.echo(printable(f"error: {path}, {result['error']}"), err=True)
        if monotonic() - reported >= _PROGRESS_SECONDS:
            counts = ", ".join(f"{count} {verdict}" for verdict, count in verdicts.items())
            typer.echo(f"{verdicts.total()}{of_total} claims: {counts}", err=True)
            reported = monotonic()
    if not verdicts:
        raise InputError(f"{path} has no claims")
    return 2 if verdicts["error"] else 0 if verdicts["proved"] == verdicts.total() else 1
