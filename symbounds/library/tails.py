"""Tail bounds from a mean, a variance or an exponential moment."""

from symbounds.library.arbitrary import *


@theorem("Markov's inequality")
def markov_tail(premise: Premise, threshold: Real, *, law: Law, X: Variable, c: Real) -> Proof:
    """A variable that is not negative is rarely large."""
    premise(E(X, law) <= c)
    given(AlmostSurely(X >= 0, law), threshold > 0)
    claim = shows(Pr(X >= threshold, law) <= c / threshold)
    return step(claim, by=algebra(sandwich(0, Indicator(X >= threshold), X / threshold, law)))


@theorem("Markov's inequality")
def markov(premise: Premise, delta: Real, over: Law, *, X: Variable, c: Real) -> Proof:
    """A variable that is not negative is likely to be small. With `over`, X is the mean over the other draws."""
    premise(E(X, over) <= c)
    given(AlmostSurely(X >= 0, over), delta > 0)
    claim = shows(Pr(X <= c / delta, over) >= 1 - delta)
    small = Indicator(X <= c / delta)
    zero = [sandwich(0, X, X, over), vanishing(X, over), sandwich(1, small, small, over)]
    return step(claim, by=by_cases(c > 0, algebra(sandwich(1 - delta / c * X, small, small, over)), zero))


@theorem("Markov's inequality")
def moment_bound(variable: Variable, law: Law, t: Real, delta: Real) -> Proof:
    """A variable is likely to be below a multiple of its t-th norm."""
    moment = E(Abs(variable) ** t, law)
    given(Defined(moment), t > 0, delta > 0)
    claim = shows(Pr(variable <= moment ** (1 / t) / delta ** (1 / t), law) >= 1 - delta)
    return step(claim, by=on_event(markov(moment, delta, law)))


@theorem("Chebyshev's inequality")
def chebyshev(variable: Variable, law: Law, t: Real) -> Proof:
    """A variable is rarely far from its mean."""
    deviation = variable - E(variable, law)
    spread = Var(variable, law) if len(law.variables) == 1 else E(deviation**2, law)
    given(t > 0, Defined(spread))
    claim = shows(Pr(Abs(deviation) >= t, law) <= spread / t**2)
    return step(claim, by=algebra(sandwich(0, Indicator(Abs(deviation) >= t), deviation**2 / t**2, law)))


@theorem("Chernoff's method", misuse="the event must compare what is drawn in the premise with a constant")
def chernoff_method(
    premise: Premise,
    event: Pattern,
    *,
    law: Law,
    X: Variable,
    Y: Variable,
    t: Real,
    a: Real,
    b: Real,
    c: Real,
    lower: bool = False,
) -> Proof:
    """An exponential moment bounds a tail: the upper one if the exponent grows with X, and the lower if it falls."""
    premise(E(exp(Y), law) <= c)
    tail = event(X <= t if lower else X >= t)
    given(AlmostSurely(Eq(Y, a * X + b), law), a <= 0 if lower else a >= 0)
    claim = shows(Pr(tail, law) <= c * exp(-(a * t + b)))
    return step(claim, by=algebra(sandwich(0, Indicator(tail), exp(-(a * t + b)) * exp(Y), law)))
