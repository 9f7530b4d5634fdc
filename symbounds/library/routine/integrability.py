"""What is integrable because its parts are. Each proof shows a bound, and the bound has a value."""

from symbounds.library.arbitrary import *
from symbounds.library.catalogue import max_below_sum

TITLE = "domination"
F = partial_function("F", points, outputs)(x, y)


@theorem(TITLE, tags=["integrable"])
def integrable_size(X: Variable, law: Law = P) -> Proof:
    """Integrals converge absolutely."""
    given(Defined(E(X, law)))
    return step(Defined(E(Abs(X), law)))


@theorem(TITLE, tags=["integrable"])
def integrable_root(X: Variable, law: Law) -> Proof:
    """√X is at most 1 + X."""
    given(AlmostSurely(X >= 0, law), Defined(E(X, law)))
    return step(Defined(E(sqrt(X), law)))


@theorem(TITLE, tags=["integrable"])
def integrable_power(X: Variable, law: Law, p: Real) -> Proof:
    """So is any power up to the first."""
    given(p > 0, p <= 1, AlmostSurely(X >= 0, law), Defined(E(X, law)))
    claim = shows(Defined(E(X**p, law)))
    return step(claim, by=sandwich(0, X**p, 1 + X, law))


@theorem(TITLE, tags=["integrable"])
def integrable_logarithm(X: Variable, law: Law, low: Real) -> Proof:
    """The logarithm of what stays away from zero lies between a constant and X."""
    given(AlmostSurely(low <= X, law), low > 0, Defined(E(X, law)))
    claim = shows(Defined(E(log(X), law)))
    return step(claim, by=sandwich(log(low), log(X), X, law))


@theorem(TITLE, tags=["integrable"])
def integrable_greater(X: Variable, Y: Variable, law: Law = P) -> Proof:
    """The greater of two is at most the sum of their sizes."""
    given(Defined(E(X, law)), Defined(E(Y, law)))
    return step(Defined(E(Max(X, Y), law)))


@theorem(TITLE, tags=["integrable"])
def integrable_lesser(X: Variable, Y: Variable, law: Law = P) -> Proof:
    """So is the lesser."""
    given(Defined(E(X, law)), Defined(E(Y, law)))
    return step(Defined(E(Min(X, Y), law)))


@theorem("direct calculation")
def _factor_size(u: Real, v: Real, low: Real, high: Real) -> Proof:
    given(low <= u, u <= high)
    return step(Abs(u * v) <= (Abs(low) + Abs(high)) * Abs(v))


@theorem(TITLE, tags=["integrable"])
def integrable_bounded_factor(X: Variable, Y: Variable, low: Real, high: Real, law: Law = P) -> Proof:
    """A bounded factor keeps a variable integrable."""
    given(AlmostSurely(And(low <= X, X <= high), law), Defined(E(Y, law)))
    claim = shows(Defined(E(X * Y, law)))
    size = Abs(low) + Abs(high)
    return step(claim, by=sandwich(-size * Abs(Y), X * Y, size * Abs(Y), law, _factor_size(X, Y, low, high)))


@theorem(TITLE, tags=["integrable"])
def integrable_product(X: Variable, Y: Variable, law: Domain) -> Proof:
    """A product is at most the mean of the two squares."""
    given(Defined(E(X**2, law)), Defined(E(Y**2, law)), AlmostSurely(Defined(X * Y), law))
    claim = shows(Defined(E(X * Y, law)))
    return step(claim, by=sandwich(-(X**2) - Y**2, X * Y, X**2 + Y**2, law))


@theorem(TITLE, tags=["integrable"])
def integrable_geometric_mean(X: Variable, Y: Variable, law: Domain) -> Proof:
    """The same, for two square roots."""
    given(AlmostSurely(And(X >= 0, Y >= 0), law), Defined(E(X, law)), Defined(E(Y, law)))
    claim = shows(Defined(E(sqrt(X * Y), law)))
    return step(claim, by=sandwich(0, sqrt(X * Y), X + Y, law))


@theorem(TITLE, tags=["integrable"])
def integrable_squared_mean(variable: Variable = F, law: Law = P * K) -> Proof:
    """A conditional mean has a second moment if the variable has."""
    given(Defined(E(F**2, law)))
    claim = shows(Defined(E(E(F, K) ** 2, P)))
    return step(claim, by=step(E(E(F, K) ** 2, P) <= E(F**2, law)))


@theorem(TITLE, tags=["integrable"])
def integrable_maximum(indices: Range, law: Law = P) -> Proof:
    """The greatest of finitely many is at most the sum of their sizes."""
    greatest, sizes = Maximum(g(i, x), indices), Sum(Abs(g(i, x)), indices)
    given(m <= n, ForEach(Defined(E(g(i, x), law)), indices))
    claim = shows(Defined(E(greatest, law)))
    finite = step(Defined(E(sizes, law)))
    below = step(AlmostSurely(Abs(greatest) <= sizes, law), by=[finite, max_below_sum(greatest, Abs)])
    return step(claim, by=[finite, below])


@theorem(TITLE, tags=["integrable"])
def integrable_squared_maximum(indices: Range, law: Law = P) -> Proof:
    """The same for its square."""
    greatest, squares = Maximum(g(i, x), indices), Sum(g(i, x) ** 2, indices)
    given(m <= n, ForEach(Defined(E(g(i, x) ** 2, law)), indices))
    claim = shows(Defined(E(greatest**2, law)))
    finite = step(Defined(E(squares, law)))
    return step(claim, by=[finite, sandwich(0, greatest**2, squares, law, max_below_sum(greatest, lambda u: u**2))])
