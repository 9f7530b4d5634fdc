"""The complexity of a class that lies near finitely many vectors."""

from symbounds.library.arbitrary import *
from symbounds.library.suprema.complexity import CLASS, is_bounded, rademacher_of_sum, same_complexity
from symbounds.library.suprema.dudley_sum import bounded_in_ball, chaining, rademacher_of_ball
from symbounds.library.suprema.finite_classes import few_values
from symbounds.library.suprema.signs_and_classes import N, Rademacher, a, bounded, not_empty, places
from symbounds.notation.symbolic.suprema import Minimum, Sup
from symbounds.tactics.primitives import congruence, greatest_term

_q, _l = symbols("q l", integer=True)
_v, _p = declare("v", Integers, Integers), partial_function("p", Integers, to=Integers)
_covers, _counts = declare("v", Integers, Integers, Integers), declare("C", Integers, to=Integers)
_u = partial_function("u", Integers)


def _last_below(value: Any, indices: Any, level: Any) -> Any:
    """The greatest index at which the value is at most the level."""
    return ceiling(Maximum(If(value <= level, indices[0], 0), indices))


@theorem("the definition of a minimum")
def _attained(value: Terms = _u(_q), indices: Range = (_q, 1, n), level: Real = ANY) -> Proof:
    least, marked = Minimum(value, indices), If(value <= level, _q, 0)
    given(least <= level)
    top, found = Maximum(marked, indices), _last_below(value, indices, level)
    claim = shows(And(within(1, found, n), _u(found) <= level))
    values = step(And(n >= 1, ForEach(Defined(-value), indices)), by=outright(greatest_term(Maximum(-value, indices))))
    finite = step(And(Defined(top), n >= 1), by=values)
    above = step(ForEach(marked <= top, indices), by=outright(finite, greatest_term(top)))
    none = step(
        ForEach(-value < Maximum(-value, indices), indices),
        given=top < 1,
        by=[values, above, algebra(Defined(-value), marked <= top)],
    )
    some = step(top >= 1, by=[finite, by_cases(top < 1, algebra(none, greatest_term(Maximum(-value, indices))))])
    rounded = step(Eq(ceiling(rate), _q), given=Eq(rate, _q))
    attained = algebra(choose(rounded, {rate: top}), congruence(value, _u(found)))
    others = by_cases(And(value <= level, Eq(top, _q)), attained, algebra(marked <= top))
    missed = have(Implies(Not(claim), ForEach(marked < top, indices)), others)
    return step(claim, by=outright(some, above, greatest_term(top), missed))


def _distance(point: Any) -> Any:
    return sqrt(Sum((a(i, j) - point) ** 2, places))


@theorem("Massart's lemma")
def _near_few(
    members: Series, value: Pattern, cover: Map = _v, nearest: Map = _p, count: Integer = ANY, *, eps: Real, r: Real
) -> Proof:
    f, point = value(a(i, j)), _v(_p(i), j)
    known = And(within(1, _p(i), count), Sum((f - point) ** 2, places) <= eps**2, Sum(point**2, places) <= r**2)
    given(ForEach(known, members), not_empty(members), N >= 1, r >= 0, eps >= 0)
    whole, rest, near = (Rademacher(each, members, places) for each in (f, f - point, point))
    claim = shows(whole <= eps / sqrt(N) + r * sqrt(2 * log(count)) / N)
    finite = [
        step(bounded(u, members), by=outright(bounded_in_ball(members, u, c, N)))
        for u, c in ((f - point, eps), (point, r))
    ]
    few = step(near <= r * sqrt(2 * log(count)) / N, by=few_values(near, _p, count, r, members=members, centred=False))
    parts = [rademacher_of_sum(rest, near, members=members), rademacher_of_ball(rest, eps, members=members)]
    sizes = [Abs(u) <= Sup(Abs(u), members) for u in (f - point, point)]
    top = sizes[0].rhs + sizes[1].rhs
    each = step(ForEach(ForEach(Abs(f - point + point) <= top, members), places), by=[finite, algebra(sizes)])
    joined = step(
        bounded(f - point + point, members), by=outright(each, is_bounded(members, f - point + point, top, N))
    )
    values = step(ForEach(ForEach(Defined(f - point), places), members), by=algebra(known, Defined((f - point) ** 2)))
    same = same_complexity(members, f, f - point + point, N)
    return step(claim, by=algebra(finite, few, joined, values, same, parts))


@theorem("the covering-number bound", misuse=CLASS)
def covering_bound(
    complexity: Pattern, cover: Map = _v, count: Integer = ANY, eps: Real = ANY, r: Real = ANY, *, members: Series
) -> Proof:
    """Vectors within ε of one of `count` points of norm at most r. Coordinate j of point q is cover(q, j)."""
    whole, labels, distance = complexity(Rademacher(a(i, j), members, places)), (_q, 1, count), _distance(_v(_q, j))
    given(ForEach(Minimum(distance, labels) <= eps, members), ForEach(Sum(_v(_q, j) ** 2, places) <= r**2, labels))
    given(not_empty(members), N >= 1, r >= 0, eps >= 0)
    claim = shows(whole <= eps / sqrt(N) + r * sqrt(2 * log(count)) / N)
    found = _last_below(distance, labels, eps)
    point = _v(found, j)
    known = And(within(1, found, count), Sum((a(i, j) - point) ** 2, places) <= eps**2, Sum(point**2, places) <= r**2)
    own = [Minimum(distance, labels) <= eps, _attained(distance, labels, eps), Sum(point**2, places) <= r**2]
    each = step(ForEach(known, members), by=algebra(own))
    return step(claim, by=outright(each, _near_few(members, a(i, j), _v, Lambda(i, found), count, eps=eps, r=r)))


@theorem("Dudley's chaining", misuse=CLASS)
def dudley(
    cover: Map = _covers, count: Map = _counts, c: Real = ANY, depth: Integer = ANY, *, members: Series
) -> Proof:
    """As `chaining`, where each member is only known to be within c/2ˡ of some point of cover l."""
    levels, labels, distance = (_l, 1, depth), (_q, 1, _counts(_l)), _distance(_covers(_l, _q, j))
    given(ForEach(Sum(a(i, j) ** 2, places) <= c**2, members), not_empty(members), N >= 1, c > 0, depth >= 1)
    given(ForEach(ForEach(Minimum(distance, labels) <= c / 2**_l, members), levels))
    given(ForEach(_counts(_l) <= _counts(_l + 1), (_l, 1, depth - 1)))
    links = 6 * c / N * Sum(sqrt(log(_counts(_l))) / 2**_l, levels)
    claim = shows(Rademacher(a(i, j), members, places) <= c / 2**depth / sqrt(N) + links)
    last = _last_below(distance, labels, c / 2**_l)
    found = If(Defined(last), last, 1)
    close = Sum((a(i, j) - _covers(_l, found, j)) ** 2, places) <= (c / 2**_l) ** 2
    same = termwise((a(i, j) - _covers(_l, found, j)) ** 2, (a(i, j) - _covers(_l, last, j)) ** 2, places)
    own = [Minimum(distance, labels) <= c / 2**_l, _attained(distance, labels, c / 2**_l), same]
    each = step(ForEach(ForEach(And(within(1, found, _counts(_l)), close), members), levels), by=algebra(own))
    return step(claim, by=outright(each, chaining(_covers, Lambda((_l, i), found), _counts, c, depth, members=members)))
