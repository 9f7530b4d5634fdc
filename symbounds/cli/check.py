"""`symbounds check`: the verdict on every step of some proof files."""

from __future__ import annotations

import gc
import json
import mmap
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import chdir
from shutil import get_terminal_size
from time import monotonic
from typing import TYPE_CHECKING, Any

import click

from symbounds.cli.streams import output_to_stderr
from symbounds.collecting import seldom_collecting
from symbounds.errors import InputError, printable

if TYPE_CHECKING:
    from symbounds.derivation.results import Report, Section, StepResult
    from symbounds.derivation.steps import Derivation, Step

_COUNT, _DUE, _DRAWN = range(3)
_FEW_STEPS = 12
"""In one derivation these mostly rest on each other and on the same theorems, so a second process gains nothing."""
_WEIGHT_OF_SEARCH = 3
"""A step with no reasons takes a longer search, and rests on no other."""
_UNCOLLECTED = 5_000_000
"""Objects, of some 150 bytes each. Most checks end before there are so many."""
_ERASE = "\r\x1b[K"
_SHARED = (
    click.argument("paths", nargs=-1, metavar="[PATH]..."),
    click.option("--timeout", type=float, metavar="S", help="The most seconds for each step; 10 by default."),
    click.option("--search", type=float, metavar="S", help="Seconds to look for a counterexample; 2 by default."),
    click.option("--jobs", "-j", type=click.IntRange(1, 64), metavar="N", help="Processes; one a core by default."),
)


def checking_options(command: Callable[..., None]) -> Callable[..., None]:
    """The arguments of `checked`, for each command that calls it."""
    for option in reversed(_SHARED):
        command = option(command)
    return command


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.option("--brief", "-q", is_flag=True, help="Print only the findings.")
@checking_options
@seldom_collecting(_UNCOLLECTED)
def check(as_json: bool, brief: bool, **checking: Any) -> None:
    """Check every step of some proof files or folders; with none, of the bundled corrigendum.

    A proof file is Python, and checking it runs it.
    """
    report = checked(**checking)
    if as_json:
        print(json.dumps(report.to_json()))
    else:
        from symbounds.render.terminal import terminal_report

        width = get_terminal_size().columns if sys.stdout.isatty() else None
        print(terminal_report(report, colour=bool(width) and not os.environ.get("NO_COLOR"), brief=brief, width=width))
    gc.freeze()  # Or the collector, back at its usual pace, would walk all that the check has made.
    raise SystemExit(0 if report.ok else 1)


def checked(
    paths: Sequence[str], search: float | None = None, timeout: float | None = None, jobs: int | None = None
) -> Report:
    """The report, with progress and whatever the proof files print sent to standard error."""
    from symbounds.derivation import parallel
    from symbounds.derivation.counterexamples import SHORT_SEARCH
    from symbounds.derivation.loading import find

    seconds = SHORT_SEARCH if search is None else search

    def result(step: Step) -> StepResult:
        progress(step)
        return step.check_out_of_turn(seconds, timeout)

    def section(derivation: Derivation) -> Section:
        try:
            return derivation.check(seconds, progress, timeout, done=done).sections[0]
        except RecursionError:
            place = f"{progress.step.location}: step ({progress.step.label})" if progress.step else "a hypothesis"
            raise InputError(f"{place} is nested too deeply to check: split it into smaller steps") from None

    with output_to_stderr(), chdir("."):  # Whatever a proof file does, a relative path keeps its meaning.
        found = find(*paths)
        derivations = [*found.derivations, *found.imported]
        # Folders of one name, as in the library and the proofs, rest on the same theorems: one worker should have both.
        together = sorted(derivations, key=lambda each: os.path.basename(os.path.dirname(each.location.file)))
        steps = [step for derivation in together for step in derivation.steps]
        progress = _Progress(len(steps))
        try:
            load = sum(1 if step.reasons else _WEIGHT_OF_SEARCH for step in steps)
            jobs = min(jobs or parallel.usable_cores(), max(len(derivations), -(-load // _FEW_STEPS)))
            needs = parallel.closures(steps, lambda step: step.needed)
            done = {steps[k]: each for k, each in parallel.shared_out(steps, result, jobs, needs).items()}
            return found.report(map(section, derivations))
        finally:
            progress.clear()


class _Progress:
    """One line that is redrawn on a terminal, and elsewhere a new line every few seconds."""

    def __init__(self, total: int) -> None:
        self.total = total
        self.step: Step | None = None
        self.terminal = sys.stderr.isatty()
        self.shared = memoryview(mmap.mmap(-1, 24)).cast("d")  # Forked workers count here too.
        self.shared[_DUE] = monotonic() + (0.5 if self.terminal else 3)

    def __call__(self, step: Step) -> None:
        self.step = step
        self.shared[_COUNT] += 1
        if monotonic() >= self.shared[_DUE]:
            label = printable(" ".join(step.label.split()))[:40]
            line = f"checking step {min(int(self.shared[_COUNT]), self.total)} of {self.total}: ({label})"
            sys.stderr.write(_ERASE + line if self.terminal else f"{line}\n")
            self.shared[_DRAWN], self.shared[_DUE] = self.terminal, monotonic() + (0 if self.terminal else 5)

    def clear(self) -> None:
        if self.shared[_DRAWN]:
            sys.stderr.write(_ERASE)
