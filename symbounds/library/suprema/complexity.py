"""The calculus of Rademacher complexities: sign, sums of classes, subclasses and contraction."""

from symbounds.library.arbitrary import *
from symbounds.library.routine.known_sums import sum_at
from symbounds.library.suprema.signs_and_classes import (
    N,
    Rademacher,
    S,
    Signs,
    a,
    b,
    bounded,
    not_empty,
    places,
    s,
    signed,
)
from symbounds.notation.symbolic.suprema import Sup
from symbounds.tactics.primitives import independence, two_point_mean

(_t, _last), _p = symbols("t T", integer=True), partial_function("p", Integers, to=Integers)
CLASS = "it speaks of a Rademacher complexity, as made by Rademacher(value, members, coordinates)"


@theorem("the definition of a supremum")
def supremum_below(u: Terms, members: Series, c: Real) -> Proof:
    """What bounds each term bounds their supremum."""
    given(ForEach(u <= c, members), not_empty(members))
    return step(Sup(u, members) <= c)


@theorem("the definition of a supremum")
def is_bounded(members: Series, value: Pattern, size: Pattern, count: Integer = N) -> Proof:
    """A class is bounded if something bounds all its values at each coordinate."""
    f, top = value(a(i, j)), size(partial_function("c", Integers)(j))
    given(ForEach(ForEach(Abs(f) <= top, members), places), not_empty(members))
    each = [Abs(a(m, j)) <= top, supremum_below(Abs(f), members, top)] if members[2] is oo else Abs(f) <= top
    return step(shows(bounded(f, members)), by=algebra(each))


@theorem("the triangle inequality")
def signed_sums(members: Series, value: Pattern, weights: Real = S) -> Proof:
    """Whatever the weights, the weighted sums over a bounded class are bounded."""
    term, size = S[j] * value(a(i, j)), Abs(S[j]) * Sup(Abs(a(i, j)), members)
    top, total = signed(a(i, j), members), Sum(size, places)
    given(bounded(a(i, j), members), not_empty(members), N >= 1)
    claim = shows(And(top >= -total, top <= total))
    pointwise = have(Abs(a(i, j)) <= Sup(Abs(a(i, j)), members))
    each = step(
        ForEach(within(-total, Sum(term, places), total), members),
        by=algebra(sandwich(-size, term, size, places, pointwise)),
    )
    above = step(top <= total, by=each)
    return step(claim, by=[each, above, Sum(term, places).subs(i, m) >= -total])


@theorem("the sign of a Rademacher complexity", tags=["lower"])
def finite_complexity(members: Series, value: Pattern, count: Integer = N) -> Proof:
    """A bounded class has a complexity, which is not negative: the signed sum of any one member has mean 0."""
    top, signs = signed(value(a(i, j)), members), Signs(S, N)
    first, total = Sum(S[j] * a(m, j), places), Sum(Sup(Abs(a(i, j)), members), places)
    given(bounded(a(i, j), members), not_empty(members), N >= 1)
    claim = shows(E(top, signs) >= 0)
    values = step(ForEach(Defined(a(m, j)), places), by=have(Abs(a(m, j)) <= Sup(Abs(a(i, j)), members)))
    centred = step(Eq(E(first, signs), 0), by=values)
    size = Sup(Abs(a(i, j)), members)
    pointwise = [signed_sums(members, a(i, j), S), termwise(Abs(S[j]) * size, size, places), first <= top]
    return step(claim, by=algebra(centred, sandwich(first, top, total, signs, pointwise)))


@theorem("pairing the two signs")
def _paired(rest: Terms, u: Terms, v: Terms, members: Series) -> Proof:
    """For two members, u − u′ ≤ |v − v′|, and one of the two ways to give them the signs attains that."""

    def at(term: Any) -> Any:
        return term.subs(i, k)

    others, high = (k, *members[1:]), Sup(rest + v, members) + Sup(rest - v, members)
    given(ForEach(ForEach(Abs(u - at(u)) <= Abs(v - at(v)), members), others), Defined(high), not_empty(members))
    claim = shows(Sup(rest + u, members) + Sup(rest - u, members) <= high)
    terms = [
        term + way * w <= Sup(rest + way * v, members) for term, w in ((rest, v), (at(rest), at(v))) for way in (1, -1)
    ]
    pair = have(ForEach(rest + u <= high - at(rest - u), members), algebra(terms, Abs(u - at(u)) <= Abs(v - at(v))))
    each = step(
        ForEach(Sup(rest + u, members) <= high - at(rest - u), others),
        by=algebra(pair, supremum_below(rest + u, members, high - at(rest - u))),
    )
    finite = step(Defined(Sup(rest + u, members)), by=[each, Sup(rest + u, members) <= high - (rest - u).subs(i, m)])
    turned = step(ForEach(at(rest - u) <= high - Sup(rest + u, members), others), by=each)
    return step(claim, by=[finite, turned, Sup(rest - u, members) <= high - Sup(rest + u, members)])


def contracts(members: Any, small: Any, large: Any, factor: Any = 1) -> Any:
    close = Abs(small - small.subs(i, k)) <= factor * Abs(large - large.subs(i, k))
    return ForEach(ForEach(close, members), (k, *members[1:]))


@theorem("the definition of a sum")
def _one_apart(u: Terms, v: Terms, indices: Range, index: Integer) -> Proof:
    given(ForEach(And(Defined(u), Defined(v), Implies(Ne(i, index), Eq(u, v))), indices), m <= index, index <= n)
    claim = shows(Eq(Sum(u, indices), Sum(v, indices) + (u - v).subs(i, index)))
    cut = (u - v) * Indicator(Eq(i, index))
    return step(claim, by=algebra(sum_at(u - v, indices, index), termwise(u, v + cut, indices)))


@theorem("contraction")
def _one_coordinate(members: Series, inner: Pattern, outer: Pattern, index: Integer = _t, count: Integer = N) -> Proof:
    """The mean over sign t alone is half the sum of two suprema."""
    small, large, signs = outer(b(i, j)), inner(a(i, j)), Signs(S, N)
    given(bounded(small, members), bounded(large, members), not_empty(members), _t >= 1, _t <= N)
    given(ForEach(ForEach(Implies(Ne(j, _t), Eq(small, large)), places), members))
    given(contracts(members, b(i, _t), a(i, _t)))
    claim = shows(E(signed(small, members), signs) <= E(signed(large, members), signs))
    rest, coin = Sum(S[j] * large, places) - S[_t] * a(i, _t), TwoPoint(s, Rational(1, 2), 1, -1)
    values = step(
        ForEach(ForEach(Defined(small + large), places), members),
        by=algebra([Abs(f) <= Sup(Abs(f), members) for f in (small, large)]),
    )
    means = []
    for f in (small, large):
        again, changed = signed(f, members, redrawn(S, _t, s)), redrawn(S, _t, s)[j] * f
        plain = Sup(rest + s * f.subs(j, _t), members)
        split = algebra(Defined(b(i, _t) + a(i, _t)), _one_apart(changed, S[j] * large, places, _t))
        terms = step(ForEach(Eq(Sum(changed, places), rest + s * f.subs(j, _t)), members), by=[values, split])
        same = step(Eq(again, plain), by=[terms, signed_sums(members, f, redrawn(S, _t, s)), plain <= again])
        halves = (plain.subs(s, 1) + plain.subs(s, -1)) / 2
        both = algebra([choose(same, {s: way}) for way in (1, -1)], two_point_mean(E(again, coin)))
        mean = step(Eq(E(again, coin), halves), by=both)
        whole = E(signed(f, members), signs)
        redraw = algebra(finite_complexity(members, f, N), independence(whole, _t))
        means.append((E(again, coin), mean, step(Eq(whole, E(E(again, coin), signs)), by=redraw)))
    (low, *first), (high, *second) = means
    paired = _paired(rest, b(i, _t), a(i, _t), members)
    given_others = step(low <= high, by=algebra(first[0], second[0], paired))
    return step(claim, by=algebra(first[1], second[1], sandwich(low, low, high, signs, given_others)))


@theorem("comparing two suprema")
def same_complexity(members: Series, first: Pattern, second: Pattern, count: Integer = N) -> Proof:
    """Classes with the same values have the same complexity."""
    one, two, signs = first(b(i, j)), second(a(i, j)), Signs(S, N)
    given(bounded(two, members), not_empty(members), N >= 1, ForEach(ForEach(Eq(one, two), places), members))
    claim = shows(Eq(E(signed(one, members), signs), E(signed(two, members), signs)))
    terms = step(
        ForEach(Eq(Sum(S[j] * one, places), Sum(S[j] * two, places)), members),
        by=algebra(termwise(S[j] * one, S[j] * two, places)),
    )
    same = step(Eq(signed(one, members), signed(two, members)), by=[terms, signed_sums(members, two, S)])
    equal = termwise(signed(one, members), signed(two, members), signs, same)
    return step(claim, by=algebra(finite_complexity(members, two, N), equal))


@theorem("the linearity of the supremum")
def scaled_complexity(members: Series, value: Pattern, c: Real, count: Integer = N) -> Proof:
    """A factor that is not negative comes out."""
    f, signs = value(a(i, j)), Signs(S, N)
    given(bounded(f, members), not_empty(members), N >= 1, c >= 0)
    top, scaled = signed(f, members), signed(c * f, members)
    claim = shows(E(scaled, signs) <= c * E(top, signs))
    finite = step(Defined(top), by=algebra(signed_sums(members, f, S)))
    linear = algebra(Sum(S[j] * f, places) <= top, termwise(S[j] * (c * f), c * (S[j] * f), places))
    terms = step(ForEach(Sum(S[j] * (c * f), places) <= c * top, members), by=[finite, linear])
    below = step(scaled <= c * top, by=terms)
    exists = [finite_complexity(members, v, N) for v in (f, c * f)]
    return step(claim, by=algebra(exists, sandwich(scaled, scaled, c * top, signs, below)))


@theorem(
    "the contraction lemma",
    misuse=f"{CLASS}, which has no absolute value. With one it costs a factor 2: see absolute_contraction",
)
def contraction(outer: Pattern, inner: Pattern, rho: Real, *, members: Series) -> Proof:
    """A class whose members are closer together at each coordinate, up to a factor ρ, has the smaller complexity."""
    small, large, signs = b(i, j), a(i, j), Signs(S, N)
    given(bounded(large, members), not_empty(members), N >= 1, rho >= 0)
    given(ForEach(contracts(members, small, large, rho), places))
    by_default(rho, 1)
    claim = shows(outer(Rademacher(small, members, places)) <= rho * inner(Rademacher(large, members, places)))

    def mixed(count: Any) -> Any:
        return If(j <= count, small, rho * large)

    def mean(value: Any) -> Any:
        return E(signed(value, members), signs)

    size = Sup(Abs(large), members)
    top = Abs(b(m, j)) + 2 * rho * size
    near = [Abs(small - b(m, j)) <= rho * Abs(large - a(m, j)), Abs(large) <= size, Abs(a(m, j)) <= size]
    sizes = step(ForEach(ForEach(And(Abs(small) <= top, Abs(rho * large) <= top), members), places), by=algebra(near))
    finite = [
        step(bounded(f, members), by=outright(sizes, is_bounded(members, f, top, N)))
        for f in (mixed(_t), small, rho * large)
    ]
    values = step(ForEach(ForEach(Defined(small + large), places), members), by=algebra(near[0]))
    one = [finite[0], choose(finite[0], {_t: _t + 1}), values]
    one += [_one_coordinate(members, mixed(_t), mixed(_t + 1), _t + 1, N)]
    moved = step(mean(mixed(_t + 1)) <= mean(mixed(_t)), given=[_t >= 0, _t + 1 <= N], by=algebra(one))
    start = step(
        Eq(mean(mixed(0)), mean(rho * large)),
        by=[finite[2], values, same_complexity(members, mixed(0), rho * large, N)],
    )
    end = step(Eq(mean(mixed(N)), mean(small)), by=[finite[1], values, same_complexity(members, mixed(N), small, N)])
    each = step(
        mean(mixed(_t)) <= mean(rho * large),
        given=[_t >= 0, _t <= N],
        by=induction(_t, 0, base=algebra(start), step=algebra(moved)),
    )
    return step(claim, by=algebra(choose(each, {_t: N}), end, scaled_complexity(members, large, rho, N)))


@theorem("the subadditivity of the supremum", misuse=CLASS)
def rademacher_of_sum(first: Pattern, second: Pattern, *, members: Series) -> Proof:
    """The complexity of a sum of two classes is at most the sum of their complexities."""
    u, v, signs = a(i, j), b(i, j), Signs(S, N)
    given(bounded(u, members), bounded(v, members), not_empty(members), N >= 1)
    parts = first(Rademacher(u, members, places)) + second(Rademacher(v, members, places))
    claim = shows(Rademacher(u + v, members, places) <= parts)
    one, two, both = (signed(f, members) for f in (u, v, u + v))
    finite = step(Defined(one + two), by=algebra([signed_sums(members, f, S) for f in (u, v)]))
    tops = [Sum(S[j] * u, places) <= one, Sum(S[j] * v, places) <= two]
    linear = algebra(tops, termwise(S[j] * (u + v), S[j] * u + S[j] * v, places))
    terms = step(ForEach(Sum(S[j] * (u + v), places) <= one + two, members), by=[finite, linear])
    below = step(both <= one + two, by=[finite, terms])
    exists = [finite_complexity(members, f, N) for f in (u, v, u + v)]
    return step(claim, by=algebra(exists, sandwich(both, both, one + two, signs, below)))


@theorem("the algebra of Rademacher complexities", misuse=CLASS)
def rademacher_affine(image: Pattern, original: Pattern, c: Real, *, members: Series, any_sign: bool = False) -> Proof:
    """If all distances at each coordinate grow |c| times, as under ±c·a + b, so does the complexity."""
    u, v, size = a(i, j), b(i, j), Abs(c) if any_sign else c
    moved, plain = image(Rademacher(v, members, places)), original(Rademacher(u, members, places))
    apart = Eq(Abs(v - b(k, j)), size * Abs(u - a(k, j)))
    given(bounded(u, members), bounded(v, members), not_empty(members), N >= 1, size >= 0)
    given(ForEach(ForEach(ForEach(apart, members), (k, *members[1:])), places))
    by_default(c, 1)
    claim = shows(Eq(moved, size * plain))
    if any_sign:
        return step(claim, by=algebra(rademacher_affine(moved, plain, size, members=members, any_sign=False)))
    below = step(moved <= c * plain, by=contraction(moved, plain, c, members=members))
    back = step(plain <= 1 / c * moved, given=c > 0, by=contraction(plain, moved, 1 / c, members=members))
    return step(claim, by=by_cases(c > 0, algebra(below, back), algebra(below, finite_complexity(members, v, N))))


@theorem("passing to a larger class", misuse=CLASS)
def subclass(smaller: Pattern, larger: Pattern, choice: Map = _p, *, members: Series, finite: bool = False) -> Proof:
    """A class has no more complexity than one that has each of its members, member k as its member choice(k)."""
    u, v, signs, others = b(i, j), a(k, j), Signs(S, N), (k, _t, _last if finite else oo)
    claim = smaller(Rademacher(u, members, places)) <= larger(Rademacher(v, others, places))
    at = choice(i)
    among = within(_t, at, _last) if finite else _t <= at
    given(bounded(v, others), N >= 1, not_empty(members))
    given(ForEach(among, members), ForEach(ForEach(Eq(u, a(at, j)), places), members))
    shows(claim)
    exists = step(among.subs(i, m))
    top, part = signed(v, others), signed(u, members)
    defined = step(Defined(top), by=[exists, algebra(signed_sums(others, v, S))])
    same = algebra(among, Sum(S[j] * a(at, j), places) <= top, termwise(S[j] * u, S[j] * a(at, j), places))
    terms = step(ForEach(Sum(S[j] * u, places) <= top, members), by=[defined, same])
    first = Sum(S[j] * b(m, j), places)
    below = step(And(part <= top, first <= part), by=[terms, part <= top])
    integrable = step(Defined(E(first, signs)), by=have(ForEach(Defined(b(m, j)), places), Eq(b(m, j), a(_p(m), j))))
    larger_exists = finite_complexity(others, v, N)
    return step(claim, by=algebra(exists, integrable, larger_exists, sandwich(first, part, top, signs, below)))
