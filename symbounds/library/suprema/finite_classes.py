"""Massart's lemma: the complexity of a class that takes few values."""

from symbounds.library.arbitrary import *
from symbounds.library.independence import independent_sum
from symbounds.library.maxima import maximal_inequality
from symbounds.library.subgaussian import mgf
from symbounds.library.sums import term_below_sum
from symbounds.library.suprema.complexity import CLASS, contraction, is_bounded, subclass
from symbounds.library.suprema.signs_and_classes import (
    N,
    Rademacher,
    S,
    Signs,
    a,
    bounded,
    not_empty,
    places,
    s,
    signed,
)
from symbounds.notation.symbolic.suprema import Sup
from symbounds.tactics.primitives import two_point_mean

_tag = partial_function("L", Integers)
_c, _p = partial_function("c", Integers)(j), partial_function("p", Integers, to=Integers)


@theorem("optimising λ")
def _best_rate(e: Real, size: Real, r: Real) -> Proof:
    """If r or the size is 0 there is no best λ, so it is chosen from e."""
    every = given(ForAll(rate, Implies(rate > 0, e <= size / rate + rate * r**2 / 2)))
    given(size >= 0, r >= 0)
    claim = shows(e <= r * sqrt(2 * size))
    chosen = choose(every, {rate: If(r > 0, e / r**2, (size + 1) / e)})
    return step(claim, by=by_cases(e > 0, algebra(have(e**2 <= 2 * size * r**2, algebra(chosen))), algebra()))


@theorem("Hoeffding's lemma")
def _sign_moment(u: Real) -> Proof:
    return step((exp(u) + exp(-u)) / 2 <= exp(u**2 / 2))


@theorem("the maximal inequality")
def _in_ball(members: Range, value: Pattern, r: Real, count: Integer = N) -> Proof:
    f, signs, coin = value(a(i, j)), Signs(S, N), TwoPoint(s, Rational(1, 2), 1, -1)
    top, total, square = signed(f, members), Sum(S[j] * f, places), Sum(f**2, places)
    given(ForEach(square <= r**2, members), m <= n, N >= 1, r >= 0)
    claim = shows(E(top, signs) <= r * sqrt(2 * log(n - m + 1)))
    values = step(ForEach(ForEach(Defined(f), members), places), by=algebra(square <= r**2, Defined(f**2)))
    exponent, bound = rate**2 / 2 * f**2, exp(rate**2 * r**2 / 2)
    one = algebra(Defined(f), two_point_mean(E(exp(rate * s * f), coin)), _sign_moment(rate * f))
    product = [
        square <= r**2,
        independent_sum(have(E(exp(rate * s * f), coin) <= exp(exponent), one), Independent(S, coin, N, index=j)),
        termwise(exponent, exponent, places),
        termwise(
            exp(rate * total),
            exp(Sum(rate * S[j] * f, places)),
            signs,
            termwise(rate * S[j] * f, rate * (S[j] * f), places),
        ),
    ]
    moments = step(ForEach(E(exp(rate * total), signs) <= bound, members), by=[values, algebra(product)])
    first = step(Defined(E(total.subs(i, m), signs)), by=values)
    each = step(
        ForAll(rate, Implies(rate > 0, E(top, signs) <= log(n - m + 1) / rate + rate * r**2 / 2)),
        by=[first, maximal_inequality(moments, top, lam=rate)],
    )
    return step(claim, by=[each, choose(each, {rate: 1}), _best_rate(E(top, signs), log(n - m + 1), r)])


@theorem("Massart's lemma", misuse=f"{CLASS}, over finitely many members")
def massart(complexity: Pattern, r: Real, centre: Pattern, *, members: Range, centred: bool = False) -> Proof:
    """Finitely many vectors within r of the origin, or of a `centre`, have complexity at most r √(2 log count)/n."""
    f = a(i, j) - _c if centred else a(i, j)
    whole, square = complexity(Rademacher(a(i, j), members, places)), Sum(f**2, places)
    centre(_c)
    given(ForEach(square <= r**2, members), m <= n, N >= 1, r >= 0)
    claim = shows(whole <= r * sqrt(2 * log(n - m + 1)) / N)
    if not centred:
        return step(claim, by=algebra(_in_ball(members, f, r, N)))
    values = step(ForEach(ForEach(Defined(f), members), places), by=algebra(square <= r**2, Defined(f**2)))
    moved = Rademacher(f, members, places)
    same = step(whole <= moved, by=[values, contraction(whole, moved, 1, members=members)])
    return step(claim, by=algebra(same, _in_ball(members, f, r, N)))


@theorem("bounding a term by the sum")
def coordinate_in_ball(u: Terms, indices: Range, index: Integer, r: Real) -> Proof:
    """No coordinate of a vector exceeds its norm."""
    given(Sum(u**2, indices) <= r**2, r >= 0, m <= index, index <= n)
    claim = shows(Abs(u.subs(i, index)) <= r)
    return step(claim, by=algebra(term_below_sum(u**2, indices, index)))


@theorem("Massart's lemma")
def _labelled(members: Series, value: Pattern, label: Pattern, count: Integer, r: Real, size: Integer = N) -> Proof:
    """The vector with a given label is the greatest that has it. A label that no member has gets the origin."""
    f, own, others = value(a(i, j)), label(_p(i)), (k, *members[1:])
    given(ForEach(And(Sum(f**2, places) <= r**2, within(1, own, count)), members), not_empty(members), N >= 1, r >= 0)
    given(ForEach(ForEach(ForEach(Implies(Eq(own, _p(k)), Eq(f, a(k, j))), members), others), places))
    whole = Rademacher(f, members, places)
    claim = shows(whole <= r * sqrt(2 * log(count)) / N)
    t = Symbol("t", integer=True)
    labels, found = (t, 1, count), Sup(If(Eq(_p(k), t), a(k, j), -r), others)
    fits = Sum(found**2, places) <= r**2
    vector = If(fits, found, 0)
    small = algebra(Sum(f**2, places) <= r**2, coordinate_in_ball(f.subs(j, t), (t, 1, N), j, r))
    sizes = step(ForEach(ForEach(Abs(f) <= r, places), members), by=small)
    finite = step(ForAll(t, ForEach(Defined(found), places)), by=[sizes, found <= r])
    at_own, kept = found.subs(t, own), If(Eq(_p(k), own), a(k, j), -r)
    alike = algebra(Abs(f) <= r, Implies(Eq(own, _p(k)), Eq(f, a(k, j))))
    equal = [have(ForEach(kept <= f, others), alike), have(at_own <= f), have(kept.subs(k, i) <= at_own)]
    same = step(ForEach(ForEach(Eq(at_own, f), places), members), by=[sizes, algebra(equal)])
    norms = step(
        ForEach(fits.subs(t, own), members),
        by=[same, algebra(Sum(f**2, places) <= r**2, termwise(at_own**2, f**2, places, Eq(at_own, f)))],
    )
    members_kept = step(
        ForEach(ForEach(Eq(f, vector.subs(t, own)), places), members),
        by=[same, norms, algebra(Eq(at_own, f), fits.subs(t, own))],
    )
    cases = by_cases(fits, algebra(termwise(vector**2, found**2, places)), algebra(termwise(vector**2, 0, places)))
    inside = step(ForEach(Sum(vector**2, places) <= r**2, labels), by=[finite, cases])
    larger, some = Rademacher(vector, labels, places), step(count >= 1, by=within(1, _p(m), count))
    contained = step(
        whole <= larger, by=[finite, members_kept, subclass(whole, larger, _p, members=members, finite=True)]
    )
    return step(claim, by=algebra(contained, inside, some, _in_ball(labels, vector, r, N)))


@theorem("Massart's lemma", misuse=CLASS, over_members=True)
def few_values(
    complexity: Pattern,
    label: Map = _tag,
    count: Real = ANY,
    r: Real = ANY,
    centre: Pattern = ANY,
    *,
    members: Series,
    centred: bool = False,
) -> Proof:
    """Massart's lemma for any class that takes at most `count` values: members with one ⌊label⌋ have one vector."""
    whole, own, others = complexity(Rademacher(a(i, j), members, places)), floor(label(i)), (k, *members[1:])
    centre(_c)
    f = a(i, j) - _c if centred else a(i, j)
    square = Sum(f**2, places)
    given(
        ForEach(square <= r**2, members),
        ForEach(within(1, label(i), count), members),
        not_empty(members),
        N >= 1,
        r >= 0,
    )
    given(ForEach(ForEach(ForEach(Implies(Eq(own, floor(label(k))), Eq(a(i, j), a(k, j))), members), others), places))
    claim = shows(whole <= r * sqrt(2 * log(count)) / N)
    t, moved = Symbol("t", integer=True), Rademacher(f, members, places)
    small = algebra(square <= r**2, coordinate_in_ball(f.subs(j, t), (t, 1, N), j, r))
    sizes = step(ForEach(ForEach(Abs(f) <= r, members), places), by=small)
    some = step(floor(count) >= 1, by=within(1, label(m), count))
    rounded = step(sqrt(2 * log(floor(count))) <= sqrt(2 * log(count)), by=some)
    bound = step(
        moved <= r * sqrt(2 * log(floor(count))) / N, by=[sizes, _labelled(members, f, own, floor(count), r, N)]
    )
    if not centred:
        return step(claim, by=algebra(bound, rounded))
    finite = step(ForEach(Defined(_c), places), by=[sizes, Abs(f.subs(i, m)) <= r])
    within_reach = step(bounded(f, members), by=outright(sizes, is_bounded(members, f, r, N)))
    same = step(whole <= moved, by=[sizes, finite, within_reach, contraction(whole, moved, 1, members=members)])
    return step(claim, by=algebra(same, bound, rounded))


@theorem("independence", tags=["notion"])
def subgaussian_coordinate(sigma: Real, law: Law = sample) -> Proof:
    """One coordinate of a sample has its own law."""
    own, f = factor.given(k), partial_function("f", points)
    light = given(SubGaussian(f(x), own, sigma))
    given(within(1, k, n), Defined(law))
    claim, mean = shows(SubGaussian(f(Z[k]), law, sigma)), E(f(x), own)
    same = step(Eq(E(f(Z[k]), law), mean), by=mgf(light, 0))
    moment, alone = exp(rate * (f(Z[k]) - E(f(Z[k]), law))), exp(rate * (f(Z[k]) - mean))
    moved = [mgf(light, rate), Eq(E(alone, law), E(exp(rate * (f(x) - mean)), own)), termwise(moment, alone, law)]
    return step(claim, by=by_definition(algebra(same, moved)))


@theorem("the maximal inequality", tags=["upper"])
def largest_size(indices: Range, sigma: Real, law: Law = P) -> Proof:
    """The sizes of N centred sub-Gaussian terms are the greatest of 2N such terms."""
    term, count = g(i, x), 2 * (n - m + 1)
    greatest, best = Maximum(Abs(term), indices), sqrt(2 * log(count)) / Abs(sigma)
    light = SubGaussian(term, law, sigma)
    given(ForEach(light, indices), m <= n, Ne(sigma, 0), ForEach(Eq(E(term, law), 0), indices))
    claim, bound = shows(E(greatest, law) <= Abs(sigma) * sqrt(2 * log(count))), 2 * exp(rate**2 * sigma**2 / 2)
    up, down = (exp(way * (term - E(term, law))) for way in (rate, -rate))
    both = [
        Eq(E(term, law), 0),
        mgf(light, rate),
        mgf(light, -rate),
        sandwich(0, exp(rate * Abs(term)), up + down, law),
    ]
    moments = step(ForEach(E(exp(rate * Abs(term)), law) <= bound, indices), by=algebra(both))
    total = Eq(Sum(bound, indices), (n - m + 1) * bound)
    any_rate = step(
        E(greatest, law) <= log(count) / rate + rate * sigma**2 / 2,
        given=rate > 0,
        by=[Eq(E(g(m, x), law), 0), algebra(total, maximal_inequality(moments, greatest, lam=rate))],
    )
    return step(claim, by=algebra(choose(any_rate, {rate: best})))


_point, _level = declare("x", Integers)(j), declare("theta", Integers)


@theorem("Massart's lemma", misuse="it needs Rademacher(Indicator(x <= t), t, (i, 1, n)), where x does not depend on t")
def thresholds(complexity: Pattern, *, members: Series) -> Proof:
    """A threshold splits n points in at most n + 1 ways, each told by how many lie below it."""
    f, half = Indicator(_point <= _level(i)), Rational(1, 2)
    whole, other, t = complexity(Rademacher(f, members, places)), f.subs(i, k), Symbol("t", integer=True)
    given(not_empty(members), N >= 1)
    claim, label = shows(whole <= sqrt(log(N + 1) / (2 * N))), floor(Sum(f, places)) + 1
    gaps, everywhere = ((other - f).subs(j, t), (f - other).subs(j, t)), (t, 1, N)
    cases = [algebra(termwise(gap, gap, everywhere), term_below_sum(gap, everywhere, j)) for gap in gaps]
    alike = [within(1, j, N), Eq(label, label.subs(i, k))]
    ordered = step(Eq(f, other), given=alike, by=by_cases(_level(i) <= _level(k), *cases))
    told = step(
        ForEach(ForEach(ForEach(Implies(alike[1], Eq(f, other)), members), (k, *members[1:])), places),
        by=algebra(ordered),
    )
    return step(claim, by=[told, few_values(whole, Lambda(i, label), N + 1, sqrt(N) / 2, half, members=members)])
