"""The rules that rule out a relation numerically: on each box of a cover, or where it has no variables."""

from fractions import Fraction
from functools import reduce
from math import inf
from typing import NamedTuple, TypeAlias

from symbounds.certificates import balls, taylor
from symbounds.certificates.cases import Case
from symbounds.certificates.derivatives import derivative, smooth
from symbounds.certificates.formulas import Formula, every, relation
from symbounds.certificates.intervals import Interval
from symbounds.certificates.masks import ANY, NEGATIVE, NULL, POSITIVE, mirrored
from symbounds.certificates.polynomials import LEAVES, Atom, Poly, Rational, single
from symbounds.certificates.ranges import Box, Ranges
from symbounds.certificates.refusals import require
from symbounds.limits import seconds_left

Cover: TypeAlias = "Formula | tuple[Formula, ...] | Cut"
"""A fact that interval arithmetic rules out on a box; or facts of which Taylor's theorem rules out one; or a cut."""


class Cut(NamedTuple):
    x: Atom
    at: Rational
    below: Cover
    above: Cover


def boxes(case: Case, cover: Cover, x: Atom, touches: tuple[Poly, ...]) -> list[Case]:
    """Taylor's theorem is used in x. Its values in `touches` are left out of the boxes, as cases of their own."""
    pending = [(whole_box(case), cover)]
    while pending:
        box, node = pending.pop()
        if isinstance(node, Cut):
            pending += zip(halves(box, node.x, node.at), node[2:], strict=True)
        elif isinstance(node, Formula):
            require(node.op == "sign" and node in case.facts)
            require(rules_out(node, Ranges(box)) or centred(node, box)[0])
        else:
            require(all(fact.op == "sign" and fact in case.facts for fact in node))
            require(x.kind in LEAVES and taylor.rules_out(node, x, box[x], touches))
    return [case.adding(relation(single(x) - touch, NULL)) for touch in touches]


def whole_box(case: Case) -> Box:
    atoms = sorted(frozenset().union(*(fact.atoms for fact in case.facts)))
    return {x: case.signs.ranges.of_atom(x) for x in atoms if x.kind in ("variable", "opaque")}


def halves(box: Box, x: Atom, at: Rational) -> list[Box]:
    return [{**box, x: box[x].meet(half)} for half in (Interval(-inf, at, True), Interval(at, inf, False, True))]


def rules_out(fact: Formula, ranges: Ranges) -> bool:
    seconds_left(1 + 3 * len(fact.poly.terms))
    return fact.op == "sign" and not ranges.of(fact.poly).signs & fact.mask


def centred(fact: Formula, box: Box) -> tuple[bool, dict[Atom, Interval]]:
    """Whether the mean value form rules the relation out, and the share of each variable in that form.

    Where the function is monotone in a variable, only the face on which it is least need be looked at.
    """
    f, mask = (-fact.poly, mirrored(fact.mask)) if fact.mask & POSITIVE else (fact.poly, fact.mask)
    if mask & POSITIVE or not all(box[x].finite for x in f.leaves):
        return False, {}
    face, slopes = {x: Interval(*box[x][:2]) for x in f.leaves}, {}
    ranges = Ranges(face)
    if not all(rules_out(~condition, ranges) for condition in every(smooth(f, x) for x in face).conjuncts):
        return False, {}
    for x in f.leaves:
        slope = ranges.of(derivative(f, x))
        if slope.low < 0 < slope.high:
            slopes[x] = slope
        else:
            end = face[x].low if slope.low >= 0 else face[x].high
            ranges = Ranges(face := {**face, x: Interval(end, end)})
    centre, spreads = dict(face), {}
    for x, slope in slopes.items():
        point = Fraction(face[x].low + face[x].high, 2)
        centre[x], spreads[x] = Interval(point, point), slope.times(Interval(face[x].low - point, face[x].high - point))
    value = reduce(Interval.plus, spreads.values(), Ranges(centre).of(f))
    return value.low > 0 or (value.low == 0 and not mask & NULL), spreads


def evaluate(case: Case, poly: Poly, precision: int) -> list[Case]:
    """Ball arithmetic rules out a relation between numbers."""
    with balls.precision(min(precision, 2**14)):
        value = taylor.TaylorSeries({}).coefficients(poly)[0]
        mask = POSITIVE if value > 0 else NEGATIVE if value < 0 else NULL if value.is_zero() else ANY
    require(not mask & case.stated(poly))
    return []
