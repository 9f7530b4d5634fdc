"""Sharing out one budget of work over a paper: trials for every step first, and proofs with what is left.

The displays are dealt in turn to two lanes, each with half of the budget. A lane reads the whole paper and needs no
verdict of the other's, so they can run at once, and the result is the same on one core as on two.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from time import monotonic

from symbounds.derivation.parallel import shared_out
from symbounds.limits import OutOfTime, counted_work, time_limit
from symbounds.review.alarms.strays import Strays
from symbounds.review.displays import attempted, judged_display, pass_over
from symbounds.review.evidence.floats import Meter, metered
from symbounds.review.notes import Note
from symbounds.review.results import Judgement
from symbounds.review.source.document import Document
from symbounds.review.walking import walk

SPENT = "The budget of work for the paper ran out before its check was complete."
_LANES = 2
_LANE_WORK = 110_000_000
"""In nodes that a trial evaluates. A core does about 5 million in a second."""
_STEP_WORK = 4_000_000
_TRIALS_SHARE = 0.8
_FAIR_SHARES = 8
"""Most steps need little, so one may take several times its even share."""
_TURN, _ATTEMPT = 150, 50_000
"""What a turn of the prover's loops costs, and what an attempt costs besides."""
_BACKSTOP_SECONDS = 55.0
"""Two cores spend the budget in about this time, or less. One core may not."""

Progress = Callable[[int, int], None]
Judged = dict[int, list[Judgement]]
"""The verdicts on each display's steps, by its number."""


class _Lane:
    """`waiting` counts its steps that have not been tried yet."""

    def __init__(self, work: float, waiting: int) -> None:
        self.work, self.for_trials, self.waiting = work, work * _TRIALS_SHARE, waiting

    @contextmanager
    def trying(self, is_late: bool) -> Iterator[Meter]:
        share = 0 if is_late else min(_FAIR_SHARES * self.for_trials / self.waiting, self.for_trials, _STEP_WORK)
        before = self.work
        with self.paying(share) as meter:
            yield meter
        self.for_trials, self.waiting = self.for_trials - (before - self.work), self.waiting - 1

    @contextmanager
    def paying(self, most: float) -> Iterator[Meter]:
        with metered(most) as meter, counted_work() as turns:
            yield meter
            self.work -= meter.spent + _TURN * turns()


def judgements(
    document: Document, notes: Sequence[Note], progress: Progress | None, effort: float, jobs: int
) -> list[Judgement]:
    """One for each step, in the order of the source."""
    start = monotonic()

    def judged(lanes: Sequence[int]) -> Judged:
        deadline = start + max(effort, 1) * _BACKSTOP_SECONDS
        return _Run(document, lanes, effort, deadline, progress if 0 in lanes else None).judged(notes)

    groups = [[lane] for lane in range(_LANES)] if jobs > 1 and document.displays[_LANES:] else [[*range(_LANES)]]
    done = shared_out(groups, judged, len(groups)) if groups[1:] else {}
    found: Judged = {}
    for position, lanes in enumerate(groups):
        found |= done[position] if position in done else judged(lanes)
    return [judgement for number in sorted(found) for judgement in found[number]]


class _Run:
    """The work of one process."""

    def __init__(
        self, document: Document, lanes: Sequence[int], effort: float, deadline: float, progress: Progress | None
    ) -> None:
        sizes = [len(display.steps) for display in document.displays]
        self.lanes = {lane: _Lane(effort * _LANE_WORK, sum(sizes[lane::_LANES])) for lane in lanes}
        self.document, self.deadline, self.progress = document, deadline, progress
        self.total, self.own, self.settled = sum(sizes), sum(lane.waiting for lane in self.lanes.values()), 0

    def judged(self, notes: Sequence[Note]) -> Judged:
        found: Judged = {}
        strays = Strays(self.document)
        for number, scene in enumerate(walk(self.document)):
            if (lane := self.lanes.get(number % _LANES)) is None:
                pass_over(scene)
                continue
            found[number] = judged_display(scene, notes, strays, partial(self._tried, lane))
            self._settle(sum(not one.attempts for one in found[number]))
        # Every step has its first attempt before any has its second.
        while places := [(number, k) for number, own in found.items() for k, one in enumerate(own) if one.attempts]:
            for number, k in places:
                found[number][k] = self._after_an_attempt(found[number][k], self.lanes[number % _LANES])
                self._settle(not found[number][k].attempts)
        return found

    def _tried(self, lane: _Lane, check: Callable[[], Judgement]) -> Judgement:
        with lane.trying(monotonic() > self.deadline) as meter:
            found = check()
        is_cut_short = meter.spent > meter.most and meter.most < _STEP_WORK
        return replace(found, reason=SPENT) if is_cut_short and found.verdict == "unchecked" else found

    def _after_an_attempt(self, found: Judgement, lane: _Lane) -> Judgement:
        if lane.work > 0 and (seconds := self.deadline - monotonic()) > 0:
            lane.work -= _ATTEMPT
            with lane.paying(_STEP_WORK), suppress(OutOfTime), time_limit(seconds):
                return attempted(found)
        return replace(found, reason=SPENT, attempts=())

    def _settle(self, steps: int) -> None:
        """The other lane is taken to keep pace."""
        self.settled += steps
        if self.progress and steps:
            self.progress(self.settled * self.total // self.own, self.total)
