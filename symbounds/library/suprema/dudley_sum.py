"""Dudley's chaining, as a finite sum."""

from symbounds.library.arbitrary import *
from symbounds.library.moments import cauchy_schwarz_sum
from symbounds.library.sums import empty_sum, one_more_term
from symbounds.library.suprema.complexity import CLASS, contraction, finite_complexity, is_bounded, rademacher_of_sum
from symbounds.library.suprema.finite_classes import coordinate_in_ball, few_values
from symbounds.library.suprema.signs_and_classes import N, Rademacher, S, Signs, a, bounded, not_empty, places, signed
from symbounds.tactics.primitives import congruence

_t, _l = symbols("t l", integer=True)
_cover, _nearest = declare("v", Integers, Integers, Integers), declare("p", Integers, Integers, to=Integers)
_count = declare("C", Integers, to=Integers)


@theorem("bounding a term by the sum")
def bounded_in_ball(members: Series, value: Pattern, r: Real, size: Integer = N) -> Proof:
    f = value(a(i, j))
    given(ForEach(Sum(f**2, places) <= r**2, members), not_empty(members), r >= 0)
    claim = shows(bounded(f, members))
    small = algebra(Sum(f**2, places) <= r**2, coordinate_in_ball(f.subs(j, _t), (_t, 1, N), j, r))
    sizes = step(ForEach(ForEach(Abs(f) <= r, members), places), by=small)
    return step(claim, by=outright(sizes, is_bounded(members, f, r, N)))


@theorem("the Cauchy–Schwarz inequality", misuse=CLASS)
def rademacher_of_ball(complexity: Pattern, r: Real, *, members: Series) -> Proof:
    """Any vectors of norm at most r have complexity at most r/√n."""
    f, signs = a(i, j), Signs(S, N)
    whole, square, top = complexity(Rademacher(f, members, places)), Sum(f**2, places), signed(f, members)
    given(ForEach(square <= r**2, members), not_empty(members), N >= 1, r >= 0)
    claim = shows(whole <= r / sqrt(N))
    finite = step(bounded(f, members), by=outright(bounded_in_ball(members, f, r, N)))
    term = Sum(S[j] * f, places)
    product = [square <= r**2, termwise(S[j] ** 2, 1, places), cauchy_schwarz_sum(S[j], f, places)]
    each = have(ForEach(term <= sqrt(N) * r, members), algebra(product))
    below = sandwich(top, top, sqrt(N) * r, signs, each, top <= sqrt(N) * r)
    return step(claim, by=algebra(finite, finite_complexity(members, f, N), below))


@theorem("direct calculation")
def _pair_label(p: Integer, q: Integer, u: Integer, v: Integer, count: Integer) -> Proof:
    given(within(1, q, count), within(1, v, count), Eq((p - 1) * count + q, (u - 1) * count + v))
    return step(And(Eq(p, u), Eq(q, v)), by=by_cases(p >= u + 1, algebra(), by_cases(u >= p + 1, algebra(), algebra())))


def _point(level: Any, member: Any = i) -> Any:
    """Coordinate j of the point of a cover that stands for a member. The origin stands for all at level 0."""
    return If(level >= 1, _cover(level, _nearest(level, member), j), 0)


def _near(level: Any, radius: Any) -> Any:
    return Sum((a(i, j) - _point(level)) ** 2, places) <= radius**2


@theorem("Massart's lemma")
def _link(
    members: Series,
    value: Pattern,
    cover: Map = _cover,
    nearest: Map = _nearest,
    level: Integer = _l,
    count: Integer = ANY,
    r: Real = ANY,
    size: Integer = N,
) -> Proof:
    """Between points within r and 2r of each member, a link has norm at most 3r and takes at most count² values."""
    f, link = value(a(i, j)), _point(_l + 1) - _point(_l)
    fine, coarse = _nearest(_l + 1, i), If(_l >= 1, _nearest(_l, i), 1)
    known = And(_near(_l + 1, r), _near(_l, 2 * r), within(1, fine, count), within(1, coarse, count))
    given(ForEach(known, members), not_empty(members), N >= 1, r >= 0)
    whole, label = Rademacher(link, members, places), (fine - 1) * count + coarse
    claim = shows(And(whole <= 6 * r * sqrt(log(count)) / N, bounded(link, members)))
    wide = 3 * (f - _point(_l + 1)) ** 2 + Rational(3, 2) * (f - _point(_l)) ** 2
    short = step(
        ForEach(Sum(link**2, places) <= (3 * r) ** 2, members), by=algebra(known, sandwich(0, link**2, wide, places))
    )
    labels = step(ForEach(within(1, label, count**2), members), by=algebra(known))
    same = [known, known.subs(i, k), _pair_label(fine, coarse, fine.subs(i, k), coarse.subs(i, k), count)]
    same += [congruence(*(_cover(level, _nearest(level, one), j) for one in (i, k))) for level in (_l, _l + 1)]
    alike = Implies(Eq(label, label.subs(i, k)), Eq(link, link.subs(i, k)))
    told = step(ForEach(ForEach(ForEach(alike, members), (k, *members[1:])), places), by=algebra(same))
    some = step(count >= 1, by=algebra(known.subs(i, m)))
    bound = step(
        whole <= 3 * r * sqrt(2 * log(count**2)) / N,
        by=[short, labels, told, few_values(whole, Lambda(i, label), count**2, 3 * r, members=members, centred=False)],
    )
    root = step(Eq(sqrt(2 * log(count**2)), 2 * sqrt(log(count))), by=algebra(some))
    finite = step(bounded(link, members), by=outright(short, bounded_in_ball(members, link, 3 * r, N)))
    return step(claim, by=outright(bound, root, finite))


@theorem("Dudley's chaining", misuse=CLASS, over_members=True)
def chaining(
    cover: Map = _cover,
    nearest: Map = _nearest,
    count: Map = _count,
    c: Real = ANY,
    depth: Integer = ANY,
    *,
    members: Series,
) -> Proof:
    """Covers at the scales c/2, c/4, … bound the complexity of vectors of norm at most c.

    Cover l has count(l) points. Coordinate j of its point q is cover(l, q, j), and point nearest(l, k) is within
    c/2ˡ of member k.
    """
    f, levels = a(i, j), (_l, 1, depth)
    close = Sum((f - _cover(_l, _nearest(_l, i), j)) ** 2, places) <= (c / 2**_l) ** 2
    given(ForEach(Sum(f**2, places) <= c**2, members), not_empty(members), N >= 1, c > 0, depth >= 1)
    given(ForEach(ForEach(And(within(1, _nearest(_l, i), _count(_l)), close), members), levels))
    given(ForEach(_count(_l) <= _count(_l + 1), (_l, 1, depth - 1)))
    entropy = sqrt(log(_count(_t))) / 2**_t

    def of(value: Any) -> Any:
        return Rademacher(value, members, places)

    def links(last: Any) -> Any:
        return 6 * c / N * Sum(entropy, (_t, 1, last))

    claim = shows(of(f) <= c / 2**depth / sqrt(N) + links(depth))
    rest, in_range = f - _point(_l), [_l >= 0, _l <= depth]
    cases = by_cases(
        _l >= 1,
        algebra(close, termwise(rest**2, (f - _cover(_l, _nearest(_l, i), j)) ** 2, places)),
        algebra(Sum(f**2, places) <= c**2, Eq(2**_l, 1), termwise(rest**2, f**2, places)),
    )
    near = step(ForEach(_near(_l, c / 2**_l), members), given=in_range, by=cases)
    finite = step(
        bounded(rest, members), given=in_range, by=outright(near, bounded_in_ball(members, rest, c / 2**_l, N))
    )
    r, link, later = c / 2 ** (_l + 1), _point(_l + 1) - _point(_l), rest.subs(_l, _l + 1)
    shorter = [_l >= 0, _l + 1 <= depth]
    known = And(
        _near(_l + 1, r),
        _near(_l, 2 * r),
        within(1, _nearest(_l + 1, i), _count(_l + 1)),
        within(1, If(_l >= 1, _nearest(_l, i), 1), _count(_l + 1)),
    )
    earlier_label = have(Implies(_l >= 1, And(within(1, _nearest(_l, i), _count(_l)), _count(_l) <= _count(_l + 1))))
    facts = [_near(_l + 1, r), _near(_l, c / 2**_l), within(1, _nearest(_l + 1, i), _count(_l + 1)), earlier_label]
    ready = step(
        ForEach(known, members),
        given=shorter,
        by=[near, choose(near, {_l: _l + 1}), algebra(facts, Eq(2 * r, c / 2**_l))],
    )
    cost = 6 * r * sqrt(log(_count(_l + 1))) / N
    one = step(
        And(of(link) <= cost, bounded(link, members)),
        given=shorter,
        by=outright(ready, _link(members, f, _cover, _nearest, _l, _count(_l + 1), r, N)),
    )
    parts = [one, choose(finite, {_l: _l + 1}), rademacher_of_sum(of(later), of(link), members=members)]
    split = step(of(rest) <= of(later) + cost, given=shorter, by=algebra(parts))
    whole = step(bounded(f, members), by=outright(bounded_in_ball(members, f, c, N)))
    start = step(
        of(f) <= of(rest.subs(_l, 0)),
        by=algebra(whole, choose(finite, {_l: 0}), contraction(of(f), of(rest.subs(_l, 0)), 1, members=members)),
    )
    longer = algebra(split, have(Defined(Sum(entropy, (_t, 1, _l)))), one_more_term(entropy, (_t, 1, _l)))
    each = step(
        of(f) <= of(rest) + links(_l),
        given=in_range,
        by=induction(_l, 0, base=algebra(start, empty_sum(entropy, (_t, 1, 0))), step=longer),
    )
    last_part = rademacher_of_ball(of(rest.subs(_l, depth)), c / 2**depth, members=members)
    return step(claim, by=algebra(choose(each, {_l: depth}), choose(near, {_l: depth}), last_part))
