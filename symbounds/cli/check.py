"""`symbounds check`: the verdict on every step of some proof files."""

from __future__ import annotations

import json
import os
import sys
from contextlib import chdir
from time import monotonic
from typing import TYPE_CHECKING, Annotated

import typer

from symbounds.cli.streams import output_to_stderr
from symbounds.errors import InputError, printable

if TYPE_CHECKING:
    from symbounds.derivation.results import Report
    from symbounds.derivation.steps import Step

Paths = Annotated[
    list[str] | None,
    typer.Argument(metavar="[PATH]...", help="Proof files or folders. With none, the bundled corrigendum."),
]
Search = Annotated[
    float | None,
    typer.Option(metavar="SECONDS", help="How long to look for a counterexample to each step that fails."),
]


def check(
    paths: Paths = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    brief: Annotated[bool, typer.Option("--brief", "-q", help="Print only the findings.")] = False,
    search: Search = None,
) -> None:
    """Check every step of some proof files. A proof file is Python, and checking it runs it."""
    report = checked(paths, search)
    if as_json:
        print(json.dumps(report.to_json()))
    else:
        from symbounds.render.terminal import terminal_report

        print(terminal_report(report, colour=sys.stdout.isatty() and not os.environ.get("NO_COLOR"), brief=brief))
    raise typer.Exit(0 if report.ok else 1)


def checked(paths: list[str] | None, search: float | None) -> Report:
    """The report, with progress and whatever the proof files print sent to standard error."""
    from symbounds.derivation.checking import SHORT_SEARCH
    from symbounds.derivation.loading import find, require_limits

    search = SHORT_SEARCH if search is None else search
    require_limits(search)
    with output_to_stderr(), chdir("."):  # Whatever a proof file does, a relative path keeps its meaning.
        found = find(*paths or ())
        derivations = [*found.derivations, *found.imported]
        progress = _Progress(sum(len(derivation.steps) for derivation in derivations))
        try:
            return found.report(section for d in derivations for section in d.check(search, progress).sections)
        except RecursionError:
            place = f"{progress.step.location}: step ({progress.step.label})" if progress.step else "a hypothesis"
            raise InputError(f"{place} is nested too deeply to check: split it into smaller steps") from None
        finally:
            progress.clear()


class _Progress:
    """One line that is redrawn on a terminal, and elsewhere a new line every few seconds."""

    def __init__(self, total: int) -> None:
        self.total, self.count, self.drawn = total, 0, False
        self.step: Step | None = None
        self.terminal = sys.stderr.isatty()
        self.due = monotonic() + (0.5 if self.terminal else 3)

    def __call__(self, step: Step) -> None:
        self.step, self.count = step, self.count + 1
        if monotonic() >= self.due:
            label = printable(" ".join(step.label.split()))[:40]
            self.clear()
            end = "" if self.terminal else "\n"
            print(f"checking step {self.count} of {self.total}: ({label})", end=end, file=sys.stderr, flush=True)
            self.drawn, self.due = self.terminal, monotonic() + (0 if self.terminal else 5)

    def clear(self) -> None:
        if self.drawn:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
