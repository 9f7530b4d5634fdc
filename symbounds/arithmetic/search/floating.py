"""Rough values in floating point, to steer the search and to give up early on what is plainly false."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from random import Random

from symbounds.arithmetic.search.relevance import leaves
from symbounds.certificates.balls import METHODS
from symbounds.certificates.formulas import Formula
from symbounds.certificates.masks import NEGATIVE, NULL, POSITIVE
from symbounds.certificates.polynomials import LEAVES, Atom, Poly
from symbounds.limits import seconds_left
from symbounds.terms import FUNCTIONS

_FAILURES = (ArithmeticError, ValueError, KeyError, TypeError)
_ROUNDING, _CLEAR, _LARGEST = 1e-13, 1e-4, 1e4
_FUNCTIONS = {"abs": abs, "base": float} | {"loggamma": math.lgamma}
_FUNCTIONS |= {kind: FUNCTIONS[kind].floating for kind in METHODS if kind in FUNCTIONS}
_REACH = {"exp": 30, "erfc": 3, "sin": _LARGEST, "cos": _LARGEST, "atan": _LARGEST}
"""The arguments past which rounding hides what a function does."""
_last: dict[Atom, float] = {}
"""Values that worked before. Starting from them saves time; a point that is found is as good however it was."""


@lru_cache(maxsize=2048)
def _compiled(poly: Poly) -> list[tuple[float, list[tuple[Atom, float]]]]:
    return [(float(c), [(a, float(k)) for a, k in monomial]) for monomial, c in poly.terms.items()]


def measured(poly: Poly, values: Mapping[Atom, float]) -> tuple[float, float]:
    """The value, and the size of the terms that were added to get it."""
    value = size = 0.0
    for part, powers in _compiled(poly):
        for factor, k in powers:
            part *= values[factor] if k == 1 else math.pow(values[factor], k)
        value += part
        size += abs(part)
    return value, size


def holds(formula: Formula, values: Mapping[Atom, float], margin: float = 0) -> bool:
    """With a margin, a strict relation must hold by that share of the size of its terms."""
    if formula.op != "sign":
        seconds_left()
        return (all if formula.op == "and" else any)(holds(part, values, margin) for part in formula.parts)
    try:
        value, size = measured(formula.poly, values)
    except _FAILURES:
        return False
    if not size < math.inf or (margin and 0 < size < 1e-9):
        return False
    if abs(value) <= _ROUNDING * size:
        return bool(formula.mask & NULL)
    return abs(value) >= margin * size and bool(formula.mask & (POSITIVE if value > 0 else NEGATIVE))


class _Values(dict[Atom, float]):
    """The leaves as given, and every other atom worked out when it is first needed."""

    def __missing__(self, factor: Atom) -> float:
        if factor.kind == "pi":
            return math.pi
        if factor.kind == "ite":
            if not holds(factor.args[0], self, _CLEAR) and not holds(~factor.args[0], self, _CLEAR):
                raise ValueError
            value = measured(factor.args[1 if holds(factor.args[0], self) else 2], self)[0]
        else:
            inner, size = measured(factor.args[0], self)
            if factor.kind == "floor" and abs(inner - round(inner)) < _CLEAR * size:
                raise ValueError
            if 0 < abs(inner) < _CLEAR * size or abs(inner) > _REACH.get(factor.kind, math.inf):
                raise ValueError
            if factor.kind == "loggamma" and inner <= 0:
                raise ValueError
            value = _FUNCTIONS.get(factor.kind, math.floor)(inner)  # type: ignore[operator]
        self[factor] = value
        return value

    def moved(self, x: Atom, value: float) -> "_Values":
        new = _Values({a: v for a, v in self.items() if x not in a.atoms})
        new[x] = value
        return new


def finds_point(facts: Sequence[Formula], moves: int) -> bool:
    """Whether a short walk finds a point where the facts clearly hold, so that a proof need not be sought."""
    if len(_last) > 20_000:
        _last.clear()
    point = walk(facts, moves, _last)
    if point:
        _last.update((x, value) for x, value in point.items() if 0.01 < abs(value) < 100)
    return point is not None


def walk(facts: Sequence[Formula], moves: int, start: Mapping[Atom, float]) -> dict[Atom, float] | None:
    """Each move mends one fact that does not hold."""
    values = _Values({x: start.get(x) or _start(x) for fact in facts for x in leaves(fact)})
    broken = [fact for fact in facts if not holds(fact, values, _CLEAR)]
    random, recent = None, None
    for move in range(moves):
        if not broken:
            break
        seconds_left()
        if move > 1:
            random = random or Random(0)
        best = None
        for x, value in _repairs(random.choice(broken) if random else broken[-1], values, random):
            moved = values.moved(x, value)
            left = [f for f in facts if (not holds(f, moved, _CLEAR) if x in f.atoms else f in broken)]
            score = len(left) + 1.5 * (x is recent)
            if best is None or score < best[0]:
                best = score, x, moved, left
            if len(left) < len(broken) and x is not recent:
                break
        if best:
            _, recent, values, broken = best
    return None if broken else {x: value for x, value in values.items() if x.kind in LEAVES}


def _start(x: Atom) -> float:
    return 3.0 + x.digest % 3 if x.integer else 0.3 + x.digest % 401 / 1000


def _repairs(fact: Formula, values: _Values, random: Random | None) -> Iterator[tuple[Atom, float]]:
    """Changes of one leaf that make one broken relation of the fact true."""
    while fact.op != "sign":
        parts = [part for part in fact.parts if not holds(part, values, _CLEAR)]
        if not parts:
            return
        fact = random.choice(parts) if random else parts[-1]
    movable = sorted(leaves(fact), reverse=True)
    if random:
        random.shuffle(movable)
    for x in movable[:5]:
        offered = 0
        for value in _guesses(fact, values, x, random):
            if x.integer:
                value = float(math.ceil(value) if value > values[x] else math.floor(value))
            if abs(value) < _LARGEST and holds(fact, values.moved(x, value), _CLEAR):
                yield x, value
                offered += 1
                if offered == 2:
                    break


def _guesses(fact: Formula, values: _Values, x: Atom, random: Random | None) -> Iterator[float]:
    here = values[x]
    if x.kind == "statement":
        yield -here
        return
    stride = random.uniform(0.05, 0.6) if random else 0.15
    try:
        value = measured(fact.poly, values)[0]
        root = here - value * 0.125 / (measured(fact.poly, values.moved(x, here + 0.125))[0] - value)
    except _FAILURES:
        root = math.inf
    if abs(root) < _LARGEST:
        step = math.copysign(stride * (abs(root) if abs(root) > 1e-6 else 1), root - here)
        yield from (root,) if fact.mask == NULL else (root + step, root + 6 * step, root)
    if fact.mask != NULL:
        yield from (here * 2.7, here / 2.7, -here, here * 9 + 3, here / 19, -9 * here - 3)
