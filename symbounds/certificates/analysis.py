"""The rules that bound a function by its values at the ends of a segment and the sign of a derivative on it."""

from typing import NamedTuple

from symbounds.certificates.calculus import Limit, derivative, smooth
from symbounds.certificates.cases import Case
from symbounds.certificates.formulas import (
    FALSE,
    NEGATIVE,
    NONNEGATIVE,
    NONZERO,
    NULL,
    POSITIVE,
    Formula,
    admissible,
    every,
    relation,
    surely,
)
from symbounds.certificates.functions import Rewriter
from symbounds.certificates.inferences import linear_parts
from symbounds.certificates.polynomials import ZERO, Atom, Poly, single
from symbounds.certificates.rules import provided
from symbounds.limits import Inapplicable


class Path(NamedTuple):
    """The open segment from `end` to the case's own x, which lies above it if `side` is 1 and below it if −1.

    An `end` of None is infinite. `kept` are linear polynomials in x that stay non-negative on the segment.
    """

    x: Atom
    end: Poly | None
    side: int
    kept: tuple[Poly, ...]


def slide(case: Case, f: Poly, path: Path, flat_at: tuple[Poly, ...] | None) -> list[Case]:
    """The mean value theorem: if f(x) < 0, then f is negative at the end or falls somewhere on the way from it.

    If only f(x) ≤ 0, then f may also be zero all the way. That is charged to the end if `flat_at` is None, and
    otherwise to the slope, which is then zero at some point other than those listed.
    """
    x, side = path.x, path.side
    mask = case.stated(f)
    if mask & POSITIVE:
        raise Inapplicable
    beyond = _beyond(path)
    elsewhere, here = provided(case, surely(every(beyond)))
    at_end, along = _inherited(case, path)
    segment = Case((*(fact for fact in here.facts if x not in fact.atoms), *beyond, *along))
    value, conditions = _limit(f, path, here, segment)
    unreachable, start = provided(here, every((*at_end, conditions)))
    rough, segment = provided(segment, smooth(f, x))
    rough = [Case((*_origin(here, f, path), *failing.facts)) for failing in rough if not failing.empty]
    slope = derivative(f, x).scaled(side)
    flat = []
    if mask & NULL and flat_at is not None:
        if any(x in point.atoms for point in flat_at):
            raise Inapplicable
        away = (~surely(relation(single(x) - point, NULL)) for point in flat_at)
        flat.append(Case((*segment.facts, *away, relation(slope, NULL))))
    return [
        *elsewhere,
        *unreachable,
        *rough,
        Case((*start.without(f), admissible(value), relation(value, NEGATIVE | mask if flat_at is None else NEGATIVE))),
        *flat,
        Case((*segment.facts, relation(slope, NEGATIVE))),
    ]


def chord(case: Case, f: Poly, x: Atom, low: Poly, high: Poly) -> list[Case]:
    """If f(x) < 0, then f is negative at one of two ends or is convex somewhere between them."""
    mask = case.stated(f)
    if mask & POSITIVE:
        raise Inapplicable
    paths = Path(x, low, 1, ()), Path(x, high, -1, ())
    between = [fact for path in paths for fact in _beyond(path)]
    elsewhere, here = provided(case, surely(every(between)))
    segment = Case((*(fact for fact in here.facts if x not in fact.atoms), *between))
    limits = [_limit(f, path, here, segment) for path in paths]
    unreachable, start = provided(here, every(conditions for _, conditions in limits))
    rough, segment = provided(segment, smooth(f, x))
    return [
        *elsewhere,
        *unreachable,
        *rough,
        *(Case((*start.without(f), relation(value, NEGATIVE))) for value, _ in limits),
        Case((*segment.facts, relation(-derivative(derivative(f, x), x), NEGATIVE | mask))),
    ]


def _origin(here: Case, f: Poly, path: Path) -> list[Formula]:
    """What is known of the point where the segment starts, under a new name."""
    origin = single(here.fresh("x₀"))
    if path.end and not origin.atoms.isdisjoint(path.end.atoms):
        return []
    renamed = Rewriter(here.signs, {path.x: origin})
    known = [fact.mapped(renamed.relation) for fact in here.without(f) if path.x in fact.atoms]
    return [*known, relation((origin - single(path.x)).scaled(path.side), POSITIVE)]


def _beyond(path: Path) -> list[Formula]:
    x, end, side, _ = path
    if x.kind not in ("variable", "opaque") or x.integer or side not in (1, -1) or (end and x in end.atoms):
        raise Inapplicable
    return [] if end is None else [relation((single(x) - end).scaled(side), POSITIVE)]


def _inherited(case: Case, path: Path) -> tuple[list[Formula], list[Formula]]:
    """What the kept polynomials must satisfy at the end, and what they then satisfy on the segment."""
    at_end, along = [], []
    for poly in path.kept:
        slope, rest = linear_parts(poly, path.x)
        mask = case.stated(poly)
        if mask & NEGATIVE:
            raise Inapplicable
        at_end.append(relation(slope.scaled(-path.side) if path.end is None else slope * path.end + rest, NONNEGATIVE))
        strict = mask == POSITIVE or not case.signs(slope) & ~NONZERO
        along.append(relation(poly, POSITIVE if strict else NONNEGATIVE))
    return at_end, along


def _limit(f: Poly, path: Path, here: Case, segment: Case) -> tuple[Poly, Formula]:
    """The limit of f at the end of the path, and the conditions for it to be right."""
    x, end, side, _ = path
    if end is not None:
        limit = Limit(x, end, here.signs, from_above=side == 1)
        value = limit.of(f)
        if (conditions := here.reduced(every(limit.conditions))) is not FALSE:
            return value, conditions
    # With x for the distance to the end, or its reciprocal, the limit is at zero from above.
    moved = {x: (single(x) ** -1).scaled(-side) if end is None else end + single(x).scaled(side)}
    nearness = relation(single(x), POSITIVE)
    renamed = Rewriter(Case([nearness]).signs, moved)
    near = Case((nearness, *(fact.mapped(renamed.relation) for fact in segment.facts)))
    limit = Limit(x, ZERO, here.signs, from_above=True)
    value = limit.of(Rewriter(near.signs).poly(Rewriter(near.signs, moved).poly(f)))
    if (conditions := here.reduced(every(limit.conditions))) is FALSE:
        raise Inapplicable
    return value, conditions
