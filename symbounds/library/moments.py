"""The inequalities of Cauchy–Schwarz and Hölder, and the algebra of variances."""

from symbounds.library.arbitrary import *

_s = Symbol("s", real=True)


@theorem("direct calculation")
def _young(u: Real, v: Real, s: Real) -> Proof:
    given(s > 0)
    return step(Abs(u * v) <= s / 2 * u**2 + v**2 / (2 * s))


@theorem("direct calculation")
def _discriminant(a: Real, b: Real, c: Real) -> Proof:
    """The best s is √(b/a). If a or b is zero there is no best, so s is chosen from c."""
    every = given(ForAll(_s, Implies(_s > 0, Abs(c) <= _s / 2 * a + b / (2 * _s))))
    given(a >= 0, b >= 0)
    claim = shows(Abs(c) <= sqrt(a) * sqrt(b))
    choices = [choose(every, {_s: If(a > 0, Abs(c) / a, 1)}), choose(every, {_s: If(Ne(c, 0), (b + 1) / Abs(c), 1)})]
    return step(claim, by=step(c**2 <= a * b, by=algebra(choices)))


@theorem("the Cauchy–Schwarz inequality")
def cauchy_schwarz(first: Variable, second: Variable, law: Domain) -> Proof:
    """A mean or a sum of products is at most the product of the two norms."""
    a, b, c = E(first**2, law), E(second**2, law), E(first * second, law)
    given(Defined(a), Defined(b))
    claim = shows(Abs(c) <= sqrt(a) * sqrt(b))
    up, across = _s / 2 * first**2, second**2 / (2 * _s)
    squeezed = sandwich(-up - across, first * second, up + across, law, _young(first, second, _s))
    every = step(ForAll(_s, Implies(_s > 0, Abs(c) <= _s / 2 * a + b / (2 * _s))), by=algebra(squeezed))
    signs = [sandwich(0, square, square, law) for square in (first**2, second**2)]
    return step(claim, by=[every, choose(every, {_s: 1}), signs, _discriminant(a, b, c)])


@theorem("the Cauchy–Schwarz inequality")
def cauchy_schwarz_sum(first: Terms, second: Terms, indices: Series) -> Proof:
    """A sum of products is at most the product of the two norms."""
    a, b = Sum(first**2, indices), Sum(second**2, indices)
    given(Defined(a), Defined(b))
    return step(Abs(Sum(first * second, indices)) <= sqrt(a) * sqrt(b), by=cauchy_schwarz(first, second, indices))


@theorem("Young's inequality")
def _scaled_young(u: Real, v: Real, a: Real, b: Real, p: Real, q: Real) -> Proof:
    given(a > 0, b > 0, p > 1, Eq(1 / p + 1 / q, 1), u >= 0, v >= 0)
    norms = a ** (1 / p) * b ** (1 / q)
    return step(u * v <= norms / (p * a) * u**p + norms / (q * b) * v**q)


@theorem("direct calculation")
def _conjugate_shares(c: Real, norms: Real, a: Real, b: Real, p: Real, q: Real) -> Proof:
    given(a > 0, b > 0, Eq(1 / p + 1 / q, 1), c <= norms / (p * a) * a + norms / (q * b) * b)
    return step(c <= norms)


@theorem("Hölder's inequality")
def holder(first: Variable, second: Variable, law: Domain, p: Real, q: Real, *, signed: bool = False) -> Proof:
    """The mean of a product is at most the product of two conjugate norms."""
    X, Y = (Abs(first), Abs(second)) if signed else (first, second)
    a, b, c = E(X**p, law), E(Y**q, law), E(X * Y, law)
    given([] if signed else AlmostSurely(And(X >= 0, Y >= 0), law), p > 1, Eq(1 / p + 1 / q, 1), Defined(a), Defined(b))
    norms = a ** (1 / p) * b ** (1 / q)
    claim = shows(And(c <= norms, Abs(E(first * second, law)) <= norms) if signed else c <= norms)
    if signed:
        sizes = sandwich(-(X * Y), first * second, X * Y, law)
        return step(claim, by=algebra(holder(X, Y, law, p, q, signed=False), sizes))
    young = sandwich(0, X * Y, norms / (p * a) * X**p + norms / (q * b) * Y**q, law, _scaled_young(X, Y, a, b, p, q))
    positive = [young, _conjugate_shares(c, norms, a, b, p, q)]
    first_is_zero, second_is_zero = ([vanishing(power, law), termwise(X * Y, 0, law)] for power in (X**p, Y**q))
    signs = [q > 1, [sandwich(0, power, power, law) for power in (X**p, Y**q)]]
    return step(claim, by=[signs, by_cases(a > 0, by_cases(b > 0, positive, second_is_zero), first_is_zero)])


@theorem("the formula for the variance")
def variance_formula(variable: Variable, law: Law = P) -> Proof:
    """The variance is the second moment less the squared mean, if either is finite."""
    X, mean, second = variable, E(variable, law), E(variable**2, law)
    given(Or(Defined(second), Defined(Var(X, law))))
    claim = shows(Eq(Var(X, law), second - mean**2))
    expanded = [sandwich(-1 - X**2, X, 1 + X**2, law), termwise((X - mean) ** 2, X**2 - 2 * mean * X + mean**2, law)]
    completed = [Defined(Var(X, law)), termwise(X**2, (X - mean) ** 2 + 2 * mean * X - mean**2, law)]
    return step(claim, by=by_cases(Defined(second), algebra(expanded), algebra(completed)))


@theorem("the algebra of variances")
def variance_affine(image: Variable, variable: Variable, law: Law = P, *, a: Real, b: Real) -> Proof:
    """The variance of aX + b is a² Var X."""
    given(Defined(Var(variable, law)), AlmostSurely(Eq(image, a * variable + b), law))
    claim = shows(Eq(Var(image, law), a**2 * Var(variable, law)))
    squares = termwise((image - E(image, law)) ** 2, a**2 * (variable - E(variable, law)) ** 2, law)
    return step(claim, by=[termwise(image, a * variable + b, law), squares])
