"""Classes whose signed sums stay below one envelope, as those of a convex hull do."""

from symbounds.library.arbitrary import *
from symbounds.library.suprema.complexity import CLASS, finite_complexity
from symbounds.library.suprema.signs_and_classes import N, Rademacher, S, Signs, a, not_empty, places, signed

_t, _count = symbols("t T", integer=True)
_weight, _envelope = partial_function("p", Integers, Integers), partial_function("U", Reals.sequences)


@theorem("the definition of a supremum")
def below_envelope(members: Series, value: Pattern, envelope: Pattern, count: Integer = N) -> Proof:
    """What bounds the signed sum of each member bounds the complexity, on average over the signs."""
    f, top, signs = value(a(i, j)), envelope(_envelope(S)), Signs(S, N)
    given(ForAll(S, ForEach(Sum(S[j] * f, places) <= top, members)), Defined(E(top, signs)), not_empty(members))
    best, first = signed(f, members), Sum(S[j] * a(m, j), places)
    claim = shows(E(best, signs) <= E(top, signs))
    below = step(And(best <= top, first <= best), by=[first <= top, best <= top])
    finite = step(Defined(E(first, signs)), by=[first <= top, ForEach(Defined(a(m, j)), places)])
    return step(claim, by=algebra(finite, sandwich(first, best, top, signs, below)))


@theorem("the complexity of a convex hull", misuse=f"{CLASS}: first of Σ_k p(k)·value, then of the values for each k")
def convex_hull(mixtures: Pattern, corners: Pattern, *, members: Series) -> Proof:
    """Weighted means of finitely many vectors have no more complexity than those vectors."""
    parts, p, corner = (k, _t, _count), _weight(i, k), a(k, j)
    mixed, top = Sum(p * corner, parts), signed(corner, parts)
    claim = mixtures(Rademacher(mixed, members, places)) <= corners(Rademacher(corner, parts, places))
    given(ForEach(And(ForEach(p >= 0, parts), Eq(Sum(p, parts), 1)), members), not_empty(members), N >= 1)
    given(ForEach(ForEach(Defined(corner), parts), places), _t <= _count)
    shows(claim)
    own = Sum(S[j] * corner, places)
    exchanged = Eq(Sum(S[j] * mixed, places), Sum(p * own, parts))
    weighed = [Eq(Sum(p, parts), 1), Defined(top), sandwich(p * own, p * own, top * p, parts, own <= top, p >= 0)]
    each = step(ForAll(S, ForEach(Sum(S[j] * mixed, places) <= top, members)), by=algebra(exchanged, weighed))
    return step(claim, by=algebra(each, finite_complexity(parts, corner, N), below_envelope(members, mixed, top, N)))
