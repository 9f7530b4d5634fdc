"""Where on the line of floats some conditions hold, for one variable while the others are fixed."""

import itertools
import math
import struct
import sys
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from symbounds.arithmetic import entails
from symbounds.models.patterns import coefficients
from symbounds.precise.enclosures import holds
from symbounds.terms import Term, conj, disj, num, substitute

_MOST_WINDOWS = 8
_HUGE = sys.float_info.max
_SIZES = (1e-300, 1e-30, 1e-6, 0.01, 0.1, 0.3, 0.5, 0.7, 0.9, 1.0, 1.5, 2.0, 4.0, 10.0, 100.0, 1e6, 1e30, 1e300)
_PROBES = sorted([0.0, *_SIZES, *(-size for size in _SIZES)])


class Piece(NamedTuple):
    """The floats from `low` to `high`. An open end is the last float before a limit that is itself left out."""

    low: float
    high: float
    low_open: bool = False
    high_open: bool = False


@lru_cache(maxsize=4096)
def pieces(variable: Term, conditions: Sequence[Term], fixed: Sequence[tuple[Term, Fraction]]) -> list[Piece]:
    """The line is cut wherever a relation in the conditions changes its truth, and the true pieces are kept.

    A relation that is not linear may hold in a window between two probes, so arithmetic looks for any that is missed.
    """
    whole, probes = conj(*conditions), _PROBES
    relations = {part for part in whole.walk() if part.op in ("le", "lt", "eq", "ne") and variable in part.free}
    is_linear = all(max(coefficients(side, variable) or [2]) <= 1 for relation in relations for side in relation.args)

    def test(statement: Term) -> Callable[[float], bool]:
        return lambda x: bool(holds(statement, {**dict(fixed), variable: Fraction(x)}))

    for _ in range(_MOST_WINDOWS):
        found = _true_pieces(relations, whole, test, probes)
        missed = None if is_linear else _missed(variable, substitute(whole, {x: num(v) for x, v in fixed}), found)
        if missed is None or missed in probes:
            break
        probes = sorted([*probes, missed])
    return found


def _true_pieces(
    relations: set[Term], whole: Term, test: Callable[[Term], Callable[[float], bool]], probes: list[float]
) -> list[Piece]:
    cuts: dict[tuple[float, float], bool] = {}
    for relation in relations:
        left, right = relation.args
        for side in (left < right, left <= right) if relation.op in ("eq", "ne") else (relation,):
            for cut in _changes(test(side), probes):
                cuts[cut] = cuts.get(cut, False) or relation.op in ("lt", "ne")
    edges = [((-math.inf, -_HUGE), False), *sorted(cuts.items()), ((_HUGE, math.inf), False)]
    found = [Piece(a[1], b[0], open_a, open_b) for (a, open_a), (b, open_b) in itertools.pairwise(edges)]
    return [piece for piece in found if test(whole)(min(max(1.0, piece.low), piece.high))]


def _missed(variable: Term, condition: Term, found: list[Piece]) -> float | None:
    """A point at which the condition holds, away from the pieces and of a size that is ever drawn."""

    def near(piece: Piece) -> Term:
        above = [variable >= Fraction(piece.low - abs(piece.low) * 1e-9 - 1e-30)] if piece.low > -1e300 else []
        below = [variable <= Fraction(piece.high + abs(piece.high) * 1e-9 + 1e-30)] if piece.high < 1e300 else []
        return conj(*above, *below)

    witness = entails([condition], disj(*map(near, found)), timeout=1).witness
    value = witness.get(variable) if witness else None
    return float(value) if isinstance(value, Fraction) and abs(value) < 1e300 else None


def _changes(test: Callable[[float], bool], probes: list[float]) -> list[tuple[float, float]]:
    """Pairs of neighbouring floats at which the test differs, by bisection between the probes."""
    found = []
    for (a, at_a), (b, at_b) in itertools.pairwise(zip(probes, map(test, probes), strict=True)):
        if at_a != at_b:
            low, high = _rank(a), _rank(b)
            guesses = [high - 1, low + 1]  # Most limits are probes themselves.
            while high - low > 1:
                middle = guesses.pop() if guesses else (low + high) // 2
                low, high = (middle, high) if test(_float(middle)) == at_a else (low, middle)
            found.append((_float(low), _float(high)))
    return found


def _rank(x: float) -> int:
    """Counts floats from 0, with a sign."""
    bits: int = struct.unpack("q", struct.pack("d", abs(x)))[0]
    return -bits if x < 0 else bits


def _float(rank: int) -> float:
    return math.copysign(struct.unpack("d", struct.pack("q", abs(rank)))[0], rank)
