"""The first facts about expectations and events."""

from symbounds.library.arbitrary import *
from symbounds.tactics.primitives import two_point_mean


@theorem("the positivity of a mean")
def positive_mean(variable: Variable, law: Law) -> Proof:
    """A positive variable has a positive mean."""
    mean = E(variable, law)
    given(AlmostSurely(variable > 0, law), Defined(mean))
    claim = shows(mean > 0)
    absurd = [vanishing(variable, law), sandwich(1, variable, variable, law)]
    return step(claim, by=[sandwich(0, variable, variable, law), by_cases(Eq(mean, 0), absurd)])


@theorem("the definition of a null event")
def almost_sure(event: Event, law: Law) -> Proof:
    """An event holds almost surely if it fails with probability zero."""
    given(Eq(Pr(Not(event), law), 0))
    return step(AlmostSurely(event, law), by=vanishing(Indicator(Not(event)), law))


@theorem("splitting on an event")
def split_on(expression: Pattern, event: Event, *, law: Law, X: Variable, B: Event, of_mean: bool = False) -> Proof:
    """Pr(B) = Pr(B and A) + Pr(B and not A) ≤ Pr(B and A) + Pr(not A), and E X = E[X 1(A)] + E[X 1(not A)]."""
    if of_mean:
        on, off = X * Indicator(event), X * Indicator(Not(event))
        given(Defined(expression(E(X, law))), Defined(E(Abs(X), law)))
        claim = shows(Eq(E(X, law), E(on, law) + E(off, law)))
        return step(
            claim, by=[[sandwich(-Abs(X), part, Abs(X), law) for part in (on, off)], termwise(X, on + off, law)]
        )
    on, off, whole = And(B, event), And(B, Not(event)), expression(Pr(B, law))
    given(Defined(whole))
    claim = shows(And(Eq(whole, Pr(on, law) + Pr(off, law)), whole <= Pr(on, law) + Pr(Not(event), law)))
    rare = sandwich(0, Indicator(off), Indicator(Not(event)), law)
    return step(claim, by=[termwise(Indicator(B), Indicator(on) + Indicator(off), law), rare])


_at_point: Any = Dirac(x, other)


@theorem("the definition of a point mass")
def mean_at_point(variable: Variable, law: Law = _at_point) -> Proof:
    """Under a point mass, the mean is the value at the point, if either is defined."""
    value, mean, undefined = variable.subs(x, other), E(variable, law), Indicator(Not(Defined(variable)))
    given(Or(Defined(value), Defined(mean)))
    claim = shows(Eq(mean, value))
    finite = step(
        Defined(value), given=Defined(mean), by=algebra(termwise(undefined, 0, law), two_point_mean(E(undefined, law)))
    )
    return step(claim, by=algebra(have(Implies(Defined(mean), Defined(value)), finite), two_point_mean(mean)))


@theorem("the triangle inequality", tags=["integrable"])
def integrable_sum(indices: Range, law: Law) -> Proof:
    """Under a joint law, a sum converges absolutely if each of its terms does."""
    term = variable_of("g", i, *law.variables)
    size, sizes = Abs(Sum(term, indices)), Sum(Abs(term), indices)
    given(ForEach(Defined(E(Abs(term), law)), indices), Defined(E(1, law)))
    claim = shows(Defined(E(size, law)))
    triangle = sandwich(-Abs(term), term, Abs(term), indices)
    return step(
        claim, by=algebra(tonelli(Sum(E(Abs(term), law), indices), law), sandwich(0, size, sizes, law, triangle))
    )
