"""Symmetrization and contraction for the complexity that has an absolute value."""

from symbounds.library.arbitrary import *
from symbounds.library.suprema.complexity import contraction, contracts, is_bounded, signed_sums
from symbounds.library.suprema.deviations import FIXED, below_ghost, in_range, one_sample_each
from symbounds.library.suprema.signs_and_classes import N, S, Signs, a, b, bounded, iid, not_empty, places, signed
from symbounds.library.symmetry import random_signs
from symbounds.notation.symbolic.suprema import Sup
from symbounds.tactics.choices import at_value


def _size(value: Any, members: Any) -> Any:
    """sup_i |Σ_j s_j·value|."""
    return Sup(Abs(Sum(S[j] * value, places)), members)


@theorem("the triangle inequality")
def _within_reach(members: Series, value: Pattern, weights: Real = S) -> Proof:
    f = value(a(i, j))
    top, size = _size(f, members), Abs(S[j]) * Sup(Abs(f), members)
    given(bounded(f, members), not_empty(members), N >= 1)
    claim = shows(within(0, top, Sum(size, places)))
    terms = algebra(sandwich(-size, S[j] * f, size, places, Abs(f) <= Sup(Abs(f), members)))
    each = step(ForEach(Abs(Sum(S[j] * f, places)) <= Sum(size, places), members), by=terms)
    return step(claim, by=[each, top <= Sum(size, places)])


@theorem("a ghost sample", misuse=FIXED)
def ghost_deviation(
    deviation: Pattern, law: Law = iid, low: Real = ANY, high: Real = ANY, *, members: Series, absolute: bool = False
) -> Proof:
    """On average, a class deviates from its means no more than it does from its values on a second sample."""
    size: Any = Abs if absolute else lambda value: value
    again = law.of(ghost)
    seen, unseen = g(i, Z[j]), g(i, ghost[j])
    own, change = E(g(i, x), P) - Sum(seen, places) / N, Sum(unseen - seen, places)
    gap, apart = deviation(Sup(size(own), members)), Sup(size(change), members)
    in_range(members, low, high)
    claim = shows(E(gap, law) <= E(E(apart, again), law) / N)
    return step(claim, by=outright(below_ghost(members, law, *((1, -1) if absolute else (1,)))))


@theorem("symmetrization", misuse=FIXED)
def absolute_symmetrization(
    deviation: Pattern, law: Law = iid, low: Real = ANY, high: Real = ANY, *, members: Series
) -> Proof:
    """E sup |mean − sample mean| is at most twice the complexity with an absolute value."""
    again, signs, seen, unseen = law.of(ghost), Signs(S, N), g(i, Z[j]), g(i, ghost[j])
    gap = deviation(Sup(Abs(E(g(i, x), P) - Sum(seen, places) / N), members))
    in_range(members, low, high)
    both, one, two = (_size(value, members) for value in (unseen - seen, seen, unseen))
    claim = shows(E(gap, law) <= 2 * E(E(one, signs) / N, law))
    apart, with_signs = E(Sup(Abs(Sum(unseen - seen, places)), members), law * again), E(both, law * again * signs)
    swapped = step(Eq(with_signs, apart), by=random_signs(with_signs, signs))
    reach = [[step(bounded(value, members)), _within_reach(members, value, S)] for value in (seen, unseen)]
    finite = step(Defined(one + two), by=algebra(reach))
    tops = [Abs(Sum(S[j] * value, places)) <= top for value, top in ((seen, one), (unseen, two))]
    linear = algebra(tops, termwise(S[j] * (unseen - seen), S[j] * unseen - S[j] * seen, places))
    each = step(ForEach(Abs(Sum(S[j] * (unseen - seen), places)) <= one + two, members), by=[finite, linear])
    split = step(within(0, both, one + two), by=[finite, each, both <= one + two])
    inner, mean = E(both, signs), E(one, signs)
    averaged = one_sample_each(inner, mean, law, sandwich(0, both, one + two, signs, split))
    total = step(with_signs <= 2 * E(mean, law), by=algebra(swapped, averaged))
    first = ghost_deviation(gap, law, low, high, members=members, absolute=True)
    return step(claim, by=algebra(first, swapped, total, termwise(mean / N, mean / N, law)))


@theorem("the contraction lemma of Ledoux and Talagrand", misuse="it speaks of two means of sup |Σ s·value|")
def absolute_contraction(outer: Pattern, inner: Pattern, rho: Real, *, members: Series) -> Proof:
    """With an absolute value, contraction costs a factor 2, and the map must not move 0."""
    small, large, signs = b(i, j), a(i, j), Signs(S, N)
    given(bounded(large, members), not_empty(members), N >= 1, rho >= 0)
    given(ForEach(contracts(members, small, large, rho), places))
    given(ForEach(ForEach(Abs(small) <= rho * Abs(large), members), places))
    by_default(rho, 1)
    low, high = _size(small, members), _size(large, members)
    claim = shows(outer(E(low, signs) / N) <= 2 * rho * inner(E(high, signs) / N))
    more, size = (i, m - 1, members[2]), Sup(Abs(large), members)
    up, down, plain = (If(i >= m, value, 0) for value in (small, -small, large))
    top, near = (1 + rho) * size, [Abs(small) <= rho * Abs(large), Abs(large) <= size]
    sizes = And(*(Abs(value) <= top for value in (up, down, plain)))
    first = [Abs(a(m, j)) <= size]
    each = step(ForEach(ForEach(sizes, more), places), by=by_cases(i >= m, algebra(near), algebra(first)))
    finite = [step(bounded(f, more), by=outright(each, is_bounded(more, f, top, N))) for f in (up, down, plain)]
    pair = [Implies(at >= m, near[0].subs(i, at)) for at in (i, k)]
    pair += [Implies(And(i >= m, k >= m), Abs(small - b(k, j)) <= rho * Abs(large - a(k, j)))]
    halves = []
    for f in (up, down):
        close = step(ForEach(contracts(more, f, plain, rho), places), by=algebra(pair))
        mean = E(signed(f, more), signs) / N
        rule = contraction(mean, E(signed(plain, more), signs) / N, rho, members=more)
        halves.append(step(mean <= rho * (E(signed(plain, more), signs) / N), by=outright(finite[2], close, rule)))
    tops = [signed(f, more) for f in (up, down, plain)]
    exist = step(
        Defined(tops[0] + tops[1] + tops[2]),
        by=[*finite, algebra([signed_sums(more, f, S) for f in (up, down, plain)])],
    )
    total, sums = Sum(S[j] * small, places), [Sum(S[j] * f, places) for f in (up, down, plain)]
    above_terms = [ForEach(part <= whole, more) for part, whole in zip(sums, tops[:2], strict=False)]
    known = step(And(*above_terms), by=exist)
    nothing = [termwise(S[j] * f.subs(i, m - 1), 0, places) for f in (up, down)]
    zero = step(And(tops[0] >= 0, tops[1] >= 0), by=outright(known, nothing, [at_value(u, m - 1) for u in above_terms]))
    same = [termwise(S[j] * small, way * (S[j] * f), places, near[0]) for way, f in ((1, up), (-1, down))]
    terms = step(
        ForEach(Abs(total) <= tops[0] + tops[1], members),
        by=algebra(known, zero, [at_value(u, i) for u in above_terms], same),
    )
    split = step(within(0, low, tops[0] + tops[1]), by=[terms, low <= tops[0] + tops[1]])
    whole = step(within(0, high, Sum(Abs(S[j]) * size, places)), by=algebra(_within_reach(members, large, S)))
    kept = by_cases(
        i >= m,
        algebra(Abs(Sum(S[j] * large, places)) <= high, termwise(S[j] * plain, S[j] * large, places)),
        algebra(termwise(S[j] * plain, 0, places)),
    )
    above = step(tops[2] <= high, by=[whole, have(ForEach(sums[2] <= high, more), kept)])
    integrable = sandwich(0, high, Sum(size, places), signs, whole, termwise(Abs(S[j]) * size, size, places))
    means = [
        integrable,
        sandwich(tops[2], tops[2], high, signs, above),
        sandwich(0, low, tops[0] + tops[1], signs, split),
    ]
    return step(claim, by=algebra(halves, means))
