"""The facts about functions and integers that z3 is given. Each is true at every point where `signs` holds."""

from collections.abc import Callable
from functools import partial

from symbounds.certificates import functions
from symbounds.certificates.formulas import (
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NULL,
    POSITIVE,
    TRUE,
    Formula,
    admissible,
    every,
    implies,
    relation,
    some,
)
from symbounds.certificates.polynomials import ONE, Poly, number
from symbounds.certificates.signs import Signs
from symbounds.certificates.special_laws import STATEMENTS, instance


def _guarded(signs: Signs, law: Formula, *guards: Formula) -> Formula:
    return implies(every(guards).mapped(lambda fact: functions.decided(fact, signs)), law)


def _for_positives(signs: Signs, law: Formula, *polys: Poly) -> Formula:
    return _guarded(signs, law, *map(admissible, polys), *(relation(poly, POSITIVE) for poly in polys))


def monotone(signs: Signs, u: Poly, v: Poly) -> Formula:
    """u − v has the sign of log u − log v."""
    gap = functions.log(u, signs) - functions.log(v, signs)
    law = some(every((relation(u - v, mask), relation(gap, mask))) for mask in (NEGATIVE, NULL, POSITIVE))
    return _for_positives(signs, law, u, v)


def tangent(signs: Signs, u: Poly, v: Poly) -> Formula:
    """log u ≤ log v + (u − v)/v, strictly unless u = v."""
    gap = functions.log(u, signs) - functions.log(v, signs)
    touching = every((relation(u - v, NULL), relation(gap, NULL)))
    return _for_positives(signs, some((relation(u - v - v * gap, POSITIVE), touching)), u, v)


def enclosed(signs: Signs, poly: Poly) -> Formula:
    """A polynomial lies in the interval that its parts give it."""
    low, high, low_open, high_open = signs.range_of(poly)
    above = TRUE if type(low) is float else relation(poly - number(low), POSITIVE if low_open else NONNEGATIVE)
    below = TRUE if type(high) is float else relation(poly - number(high), NEGATIVE if high_open else NONPOSITIVE)
    return _guarded(signs, every((above, below)), admissible(poly))


def signed(signs: Signs, poly: Poly) -> Formula:
    return _guarded(signs, relation(poly, signs(poly)), admissible(poly))


def whole(signs: Signs, poly: Poly) -> Formula:
    """No integer lies strictly between 0 and 1."""
    law = some((relation(poly, NONPOSITIVE), relation(poly - ONE, NONNEGATIVE))) if poly.integer else TRUE
    return _guarded(signs, law, admissible(poly))


def _stated(name: str, signs: Signs, *polys: Poly) -> Formula:
    given, then = instance(name, signs, polys)
    return _guarded(signs, then, given)


LAWS: dict[str, Callable[..., Formula]] = {law.__name__: law for law in (monotone, tangent, enclosed, signed, whole)}
LAWS |= {name: partial(_stated, name) for name in STATEMENTS}
