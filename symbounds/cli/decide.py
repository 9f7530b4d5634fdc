"""`symbounds decide`: one claim, or a batch of them."""

import json
import sys
from collections import Counter
from time import monotonic
from typing import TextIO

import click

from symbounds import deciding
from symbounds.errors import InputError, printable

_PROGRESS_SECONDS = 3.0
_MOST_WARNINGS = 1000


class _TakingMinusSigns(click.Command):
    """A claim may begin with a minus sign, so it has no short options to be mistaken for. -h alone is help."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.help_option_names, ctx.ignore_unknown_options = ["--help"], True
        return super().parse_args(ctx, ["--help" if arg == "-h" else arg for arg in args])


@click.command(cls=_TakingMinusSigns)
@click.argument("claim", metavar="CLAIM", required=False)
@click.option("--given", metavar="TEXT", multiple=True, help="A hypothesis; repeat for more.")
@click.option("--integer", metavar="NAME", multiple=True, help="An integer; repeat for more.")
@click.option(
    "--timeout",
    metavar="S",
    type=float,
    default=deciding.DEFAULT_TIMEOUT,
    show_default=True,
    help="Seconds for each claim.",
)
@click.option("--explain", is_flag=True, help="Print the argument.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.option("--batch", metavar="FILE", help="JSON Lines with id, claim, given and integers; - is standard input.")
def decide(
    claim: str | None,
    given: tuple[str, ...],
    integer: tuple[str, ...],
    timeout: float,
    explain: bool,
    as_json: bool,
    batch: str | None,
) -> None:
    """Prove or refute a claim about real numbers, such as "log(x) <= x - 1" given "x > 0".

    CLAIM: Plain text, Unicode or LaTeX.
    """
    deciding.check_timeout(timeout)
    if batch is not None:
        if claim is not None or given or integer:
            raise InputError("--batch takes the claims, givens and integers from its file, and no others")
        with _opened(batch) as lines:
            raise SystemExit(_decide_batch(lines, batch, timeout, explain))
    if claim is None:
        raise InputError('give a claim, as in: symbounds decide "x**2 >= 0", or a file of them with --batch')
    decision = deciding.decide(claim, given or (), integer or (), timeout, explain=explain)
    click.echo(json.dumps(decision.to_json()) if as_json else printable(str(decision)))
    raise SystemExit(0 if decision.proved else 1)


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
    warned: set[str] = set()
    reported = monotonic()
    for number, line in enumerate(lines, 1):
        if line.isspace():
            continue
        result, messages = decide_line(line, number, timeout, explain)
        for message in messages:
            if message not in warned and len(warned) < _MOST_WARNINGS:
                warned.add(message)
                click.echo(printable(f"warning: {path}, line {number}: {message}"), err=True)
        verdicts[result["verdict"]] += 1
        click.echo(json.dumps(result))
        if "error" in result:
            click.echo(printable(f"error: {path}, {result['error']}"), err=True)
        if monotonic() - reported >= _PROGRESS_SECONDS:
            counts = ", ".join(f"{count} {verdict}" for verdict, count in verdicts.items())
            click.echo(f"{verdicts.total()}{of_total} claims: {counts}", err=True)
            reported = monotonic()
    if not verdicts:
        raise InputError(f"{path} has no claims")
    return 2 if verdicts["error"] else 0 if verdicts["proved"] == verdicts.total() else 1
