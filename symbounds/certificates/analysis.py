"""The rules that move one variable: along a segment by the mean value theorem, or step by step by induction."""

from typing import NamedTuple

from symbounds.certificates.applying import Rewriter, evident_sign, rewritten
from symbounds.certificates.cases import Case
from symbounds.certificates.derivatives import Limit, derivative, smooth
from symbounds.certificates.factoring import linear_parts
from symbounds.certificates.formulas import Formula, admissible, every, relation, surely
from symbounds.certificates.masks import NEGATIVE, NONNEGATIVE, NULL, POSITIVE
from symbounds.certificates.polynomials import ZERO, Atom, Poly, single
from symbounds.certificates.refusals import require
from symbounds.certificates.signs import Signs
from symbounds.certificates.translation import leaf
from symbounds.terms import var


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
    failing, start, (value,), segment = _segment(case, f, path)
    mask, slope, flat = case.stated(f), derivative(f, path.x).scaled(path.side), []
    if mask & NULL and flat_at is not None:
        require(all(path.x not in point.atoms for point in flat_at))
        away = (~surely(relation(single(path.x) - point, NULL)) for point in flat_at)
        flat.append(segment.adding(*away, relation(slope, NULL)))
    at_end = Case((*start, admissible(value), relation(value, NEGATIVE | mask if flat_at is None else NEGATIVE)))
    return [*failing, at_end, *flat, segment.adding(relation(slope, NEGATIVE))]


def chord(case: Case, f: Poly, x: Atom, low: Poly, high: Poly) -> list[Case]:
    """If f(x) < 0, then f is negative at one of two ends or is convex somewhere between them."""
    failing, start, values, segment = _segment(case, f, Path(x, low, 1, ()), Path(x, high, -1, ()))
    convex = relation(-derivative(derivative(f, x), x), NEGATIVE | case.stated(f))
    return [*failing, *(Case((*start, relation(value, NEGATIVE))) for value in values), segment.adding(convex)]


def _segment(case: Case, f: Poly, *paths: Path) -> tuple[list[Case], list[Formula], list[Poly], Case]:
    """The cases where a condition fails, the facts but that on f, the limits of f, and the points of the paths."""
    x, beyond, at_end, along = paths[0].x, [], [], []
    require(not case.stated(f) & POSITIVE and x.kind in ("variable", "opaque") and not x.integer)
    for _, end, side, kept in paths:
        require(side in (1, -1) and (end is None or x not in end.atoms))
        beyond += [] if end is None else [relation((single(x) - end).scaled(side), POSITIVE)]
        for poly in kept:
            (slope, rest), mask = linear_parts(poly, x), case.stated(poly)
            require(not mask & NEGATIVE)
            at_end.append(relation(slope.scaled(-side) if end is None else slope * end + rest, NONNEGATIVE))
            strict = mask == POSITIVE or not case.signs(slope) & NULL
            along.append(relation(poly, POSITIVE if strict else NONNEGATIVE))
    elsewhere, here = case.provided(surely(every(beyond)))
    segment = Case((*(fact for fact in here.facts if x not in fact.atoms), *beyond, *along))
    limits = [_limit(f, path, here, segment) for path in paths]
    unreachable, start = here.provided(*at_end, *(conditions for _, conditions in limits))
    rough, segment = segment.provided(smooth(f, x))
    rough = [Case((*_origin(here, f, paths), *each.facts)) for each in rough]
    return [*elsewhere, *unreachable, *rough], start.without(f), [value for value, _ in limits], segment


def _origin(here: Case, f: Poly, paths: tuple[Path, ...]) -> tuple[Formula, ...]:
    """What is known of the point where a single path starts, under a new name."""
    (x, end, side, _), origin = paths[0], leaf("variable", var("x₀"))
    if len(paths) > 1 or origin in every(here.facts).atoms | f.atoms | (end or ZERO).atoms | {x}:
        return ()
    known = rewritten(tuple(fact for fact in here.without(f) if x in fact.atoms), here.signs, (x, single(origin)))
    return *known, relation((single(origin) - single(x)).scaled(side), POSITIVE)


def _limit(f: Poly, path: Path, here: Case, segment: Case) -> tuple[Poly, Formula]:
    """The limit of f at the end of the path, and the conditions for it to be right."""
    x, end, side, _ = path
    if end is not None:
        limit = Limit(x, end, here.signs, from_above=side == 1)
        value = limit.of(f)
        if not here.rules_out(every(limit.conditions)):
            return value, every(limit.conditions)
    # With x for the distance to the end, or its reciprocal, the limit is at zero from above.
    moved = x, (single(x) ** -1).scaled(-side) if end is None else end + single(x).scaled(side)
    nearness = relation(single(x), POSITIVE)
    near = Case((nearness, *rewritten(tuple(segment.facts), Signs([nearness]), moved))).signs
    limit = Limit(x, ZERO, here.signs, from_above=True)
    value = limit.of(Rewriter(near).poly(Rewriter(near, dict([moved])).poly(f)))
    require(not here.rules_out(every(limit.conditions)))
    return value, every(limit.conditions)


def induction(case: Case, x: Atom, base: Poly, step: Poly) -> list[Case]:
    """Of the points x, x − step, x − 2·step, … that are in the case and not past `base`, one is the last.

    So the point before it is past the base, or is not in the case. The step is 1 for the usual induction, −1 to go
    down, or a period.
    """
    way = case.signs(step)
    require(x.kind in ("variable", "opaque") and x not in base.atoms | step.atoms and way in (POSITIVE, NEGATIVE))
    require(step.integer or not x.integer)
    distance, stride = (single(x) - base, step) if way == POSITIVE else (base - single(x), -step)
    failing, here = case.provided(admissible(step), surely(relation(distance, NONNEGATIVE)))
    (before,) = rewritten((surely(every(case.facts)),), evident_sign, (x, single(x) - step))
    first = relation(distance - stride, NEGATIVE)
    return [*failing, Case((first, *here.facts)), Case((~first, *here.facts, ~before))]
