"""Probabilities: complements, unions, and Markov's inequality."""

from symbounds.library.arbitrary import *
from symbounds.library.routine.second_moments import second_moment_method
from symbounds.library.sums import term_below_sum


@theorem("taking the complement", tags=["lower"])
def complement(X: Variable, Y: Variable, law: Law) -> Proof:
    """A bound is likely if it is rarely exceeded."""
    given(AlmostSurely(Defined(X - Y), law), Defined(Pr(X <= Y, law)))
    return step(1 - Pr(Y < X, law) <= Pr(X <= Y, law))


@theorem("taking the complement", tags=["lower"])
def strict_complement(X: Variable, Y: Variable, law: Law) -> Proof:
    """The same for a strict bound."""
    given(AlmostSurely(Defined(X - Y), law), Defined(Pr(X <= Y, law)))
    return step(1 - Pr(Y <= X, law) <= Pr(X < Y, law))


@theorem("the union bound", tags=["upper"])
def either_event(A: Event, B: Event, law: Law) -> Proof:
    """For two events."""
    given(Defined(Pr(A, law)))
    return step(Pr(Or(A, B), law) <= Pr(A, law) + Pr(B, law))


@theorem("the union bound", tags=["lower"])
def both_events(A: Event, B: Event, law: Law) -> Proof:
    """Two events hold together, unless one of them fails."""
    given(Defined(Pr(A, law)))
    return step(Pr(A, law) + Pr(B, law) - 1 <= Pr(And(A, B), law))


@theorem("the union bound", tags=["upper"])
def both_tails(X: Variable, law: Law, t: Real) -> Proof:
    """For the two tails."""
    given(Defined(Pr(X >= t, law)))
    return step(Pr(Abs(X) >= t, law) <= Pr(X >= t, law) + Pr(-X >= t, law))


@theorem("taking square roots", tags=["upper", "slight"])
def large_square(X: Variable, law: Law, t: Real) -> Proof:
    """So each bound on both tails is one on the square."""
    given(t >= 0, Defined(Pr(X**2 >= t, law)))
    return step(Pr(X**2 >= t, law) <= Pr(Abs(X) >= sqrt(t), law))


@theorem("Markov's inequality", tags=["upper", "lossy"])
def first_moment_tail(X: Variable, law: Law, t: Real) -> Proof:
    """With the mean as it is."""
    given(t > 0, AlmostSurely(X >= 0, law), Defined(E(X, law)))
    return step(Pr(X >= t, law) <= E(X, law) / t)


@theorem("Markov's inequality", tags=["reduction"])
def share_of_mean(X: Variable, law: Law, t: Real, share: Real) -> Proof:
    """For a strict bound the level may be 0, as it is in Pr(X > E X/δ) ≤ δ if the mean is."""
    given(share > 0, AlmostSurely(X >= 0, law), E(X, law) <= share * t)
    claim, hit = shows(Pr(X > t, law) <= share), Indicator(X > t)
    zero = [sandwich(0, X, X, law), vanishing(X, law), termwise(hit, 0, law)]
    return step(claim, by=by_cases(t > 0, algebra(sandwich(0, hit, X / t, law)), algebra(zero)))


@theorem("taking the mean of two values", tags=["equation"])
def one_of_two_values(X: Variable, a: Real, b: Real, law: Law = P) -> Proof:
    """The mean of a variable with two values gives its law."""
    given(AlmostSurely(Or(Eq(X, a), Eq(X, b)), law), Ne(a, b))
    claim = shows(Eq(Pr(Eq(X, a), law), (E(X, law) - b) / (a - b)))
    return step(claim, by=algebra(termwise(X, b + (a - b) * Indicator(Eq(X, a)), law)))


@theorem("Chebyshev's inequality", tags=["upper", "lossy"])
def second_moment_tail(X: Variable, law: Law, t: Real) -> Proof:
    """Markov's inequality for the square."""
    given(t > 0, Defined(E(X**2, law)))
    return step(Pr(Abs(X) >= t, law) <= E(X**2, law) / t**2)


B = predicate("B", Integers, points)


@theorem("the union bound", tags=["reduction"])
def union_of_events(A: Event, indices: Series, law: Law = P) -> Proof:
    """An event is no more likely than a list of others together, if it needs one of them."""
    event = B(i, x)
    count = Sum(Indicator(event), indices)
    given([Defined(Sum(Pr(event, law), indices))] if indices[2] is oo else [])
    given(AlmostSurely(Implies(ForEach(Not(event), indices), Not(A)), law))
    claim = shows(Pr(A, law) <= Sum(Pr(event, law), indices))
    none = have(
        Implies(count < 1, ForEach(Not(event), indices)), term_below_sum(Indicator(B(j, x)), (j, *indices[1:]), i)
    )
    signs = sandwich(0, Indicator(event), Indicator(event), indices)
    swapped = tonelli(Sum(Pr(event, law), indices), law)
    return step(claim, by=algebra(swapped, sandwich(0, Indicator(A), count, law, none, signs)))


@theorem("the union bound", tags=["upper"])
def large_maximum(indices: Range, t: Real, law: Law = P) -> Proof:
    """A maximum is large only if one of its terms is."""
    term = g(i, x)
    given(m <= n, AlmostSurely(ForEach(Defined(term), indices), law))
    large = Maximum(term, indices) >= t
    return step(shows(Pr(large, law) <= Sum(Pr(term >= t, law), indices)), by=union_of_events)


@theorem("the union bound", tags=["upper"])
def strictly_large_maximum(indices: Range, t: Real, law: Law = P) -> Proof:
    """The same for a strict bound."""
    term = g(i, x)
    given(m <= n, AlmostSurely(ForEach(Defined(term), indices), law))
    large = Maximum(term, indices) > t
    return step(shows(Pr(large, law) <= Sum(Pr(term > t, law), indices)), by=union_of_events)


@theorem("the union bound", tags=["lower"])
def all_events(indices: Range, law: Law = P, *, each: bool = False) -> Proof:
    """Events all hold, unless one of them fails."""
    every = ForEach(B(i, x), indices) if each else ForAll(i, Implies(And(m <= i, i <= n), B(i, x)))
    failure = Pr(Not(B(i, x)), law)
    claim = shows(1 - Sum(failure, indices) <= Pr(every, law))
    union = step(Pr(Not(every), law) <= Sum(failure, indices), by=union_of_events)
    return step(claim, by=algebra(union, termwise(Indicator(every), 1 - Indicator(Not(every)), law)))


@theorem("the union bound", tags=["upper"])
def some_event(indices: Range, law: Law = P, *, exists: bool = False) -> Proof:
    """The same for the complement."""
    every = ForAll(i, Implies(And(m <= i, i <= n), B(i, x)))
    some, one = (Exists(i, And(i >= m, i <= n, B(i, x))), B(i, x)) if exists else (Not(every), Not(B(i, x)))
    return step(shows(Pr(some, law) <= Sum(Pr(one, law), indices)), by=union_of_events)


@theorem("Cantelli's inequality", tags=["upper", "lossy"])
def one_sided_tail(X: Variable, Y: Variable, law: Law = P) -> Proof:
    """The second moment method for the complement. With Y = E X + t, the bound is Var X/(Var X + t²)."""
    mean, square = E(Y - X, law), E((Y - X) ** 2, law)
    given(Defined(square), mean > 0)
    claim = shows(Pr(X >= Y, law) <= 1 - mean**2 / square)
    positive = step(square > 0, by=step(mean**2 <= square))
    complement = termwise(Indicator(X >= Y), 1 - Indicator(X < Y), law)
    return step(claim, by=algebra(positive, second_moment_method(Y, X, law), complement))
