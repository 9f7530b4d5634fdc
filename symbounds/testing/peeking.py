"""The chance that a bound ever fails, when the sample grows one example at a time and is stopped as soon as it does."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from symbounds.testing.selections import Selection

HORIZON = 10_000
_COINS = ((Fraction(1, 2), 0), (Fraction(1, 10), 0), (Fraction(9, 10), 0), (Fraction(1, 2), 30))


@dataclass(frozen=True)
class Peeking:
    """The coins of a `selection` are watched from `first` examples to its n. The first to break the bound is picked."""

    selection: Selection
    first: int

    def __str__(self) -> str:
        bits, risk, last = self.selection.bits, self.selection.risk, self.selection.n
        coins = f"Each of 2^{bits} hypotheses, all independent," if bits else "One hypothesis"
        return (
            f"{coins} has a loss of 1 with probability {risk} and otherwise 0. "
            f"Sampling stops at the first n from {self.first:,} to {last:,} at which the bound fails."
        )


def peekings(first: int, last: int, two_sided: bool) -> list[Peeking]:
    return [Peeking(Selection(last, risk, bits, two_sided), first) for risk, bits in _COINS]


def first_excess(peeking: Peeking, fails: Callable[[int, int], bool], level: float) -> tuple[int, float] | None:
    """The least n by which `fails(n, errors)` has held with probability over `level`, and that probability.

    Only the extreme counts that are still running are asked about, and negligible ones are dropped. Both can only lower
    the probability.
    """
    coins = peeking.selection
    risk, count = float(coins.risk), 2.0**coins.bits
    step, negligible = np.array([1 - risk, risk]), 1e-9 * level / count / coins.n
    running, lowest, stopped = np.ones(1), 0, 0.0
    for n in range(1, coins.n + 1):
        running = np.convolve(running, step)
        start, end, is_watched = 0, len(running), n >= peeking.first
        while start < end and (running[start] < negligible or (is_watched and fails(n, lowest + start))):
            stopped, start = stopped + running[start] * (running[start] >= negligible), start + 1
        while start < end and (
            running[end - 1] < negligible or (is_watched and coins.two_sided and fails(n, lowest + end - 1))
        ):
            stopped, end = stopped + running[end - 1] * (running[end - 1] >= negligible), end - 1
        running, lowest = running[start:end], lowest + start
        failure = -math.expm1(count * math.log1p(-stopped)) if stopped < 1 else 1.0
        if failure > level:
            return n, failure
        if start == end:
            break
    return None
