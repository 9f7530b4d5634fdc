"""Means of products and squares."""

from symbounds.library.arbitrary import *
from symbounds.library.catalogue import cauchy_schwarz, holder

CAUCHY_SCHWARZ = "the Cauchy–Schwarz inequality"


@theorem(CAUCHY_SCHWARZ, tags=["upper", "lower"])
def root_of_means(X: Variable, Y: Variable, law: Domain) -> Proof:
    """The geometric mean is concave."""
    given(AlmostSurely(And(X >= 0, Y >= 0), law), Defined(E(X, law)), Defined(E(Y, law)))
    claim = shows(E(sqrt(X) * sqrt(Y), law) <= sqrt(E(X, law)) * sqrt(E(Y, law)))
    squares = [step(Eq(E(sqrt(Z) ** 2, law), E(Z, law))) for Z in (X, Y)]
    return step(claim, by=[squares, cauchy_schwarz(sqrt(X), sqrt(Y), law)])


@theorem(CAUCHY_SCHWARZ, tags=["lower"])
def product_of_means(X: Variable, Y: Variable, law: Domain) -> Proof:
    """The same, squared."""
    given(AlmostSurely(And(X >= 0, Y >= 0), law), Defined(E(X, law)), Defined(E(Y, law)))
    claim = shows(E(sqrt(X) * sqrt(Y), law) ** 2 <= E(X, law) * E(Y, law))
    return step(claim, by=root_of_means(X, Y, law))


@theorem(CAUCHY_SCHWARZ, tags=["upper", "lossy"])
def mean_of_product(X: Variable, Y: Variable, law: Domain) -> Proof:
    """As it is usually stated."""
    given(Defined(E(X**2, law)), Defined(E(Y**2, law)))
    return step(E(X * Y, law) <= sqrt(E(X**2, law)) * sqrt(E(Y**2, law)), by=cauchy_schwarz(X, Y, law))


@theorem(CAUCHY_SCHWARZ, tags=["upper"])
def size_of_product(X: Variable, Y: Variable, law: Domain) -> Proof:
    """The same on both sides."""
    given(Defined(E(X**2, law)), Defined(E(Y**2, law)))
    return step(Abs(E(X * Y, law)) <= sqrt(E(X**2, law)) * sqrt(E(Y**2, law)), by=cauchy_schwarz(X, Y, law))


@theorem(CAUCHY_SCHWARZ, tags=["upper"])
def weighted_square(weight: Terms, u: Terms, indices: Range) -> Proof:
    """With weights that need not sum to 1."""
    given(ForEach(And(weight >= 0, Defined(u)), indices))
    claim = shows(Sum(weight * u, indices) ** 2 <= Sum(weight, indices) * Sum(weight * u**2, indices))
    root = sqrt(weight)
    same = [termwise(*pair, indices) for pair in ((root**2, weight), ((root * u) ** 2, weight * u**2))]
    product = termwise(root * (root * u), weight * u, indices)
    return step(claim, by=algebra(same, product, cauchy_schwarz(root, root * u, indices)))


@theorem("Hölder's inequality", tags=["lower"])
def product_of_norms(X: Variable, Y: Variable, law: Domain, p: Real, q: Real) -> Proof:
    """So is a weighted geometric mean."""
    given(p > 0, q > 0, Eq(p + q, 1), AlmostSurely(And(X >= 0, Y >= 0), law), Defined(E(X, law)), Defined(E(Y, law)))
    claim = shows(E(X**p * Y**q, law) <= E(X, law) ** p * E(Y, law) ** q)
    powers = [step(Eq(E(Abs(Z**c) ** (1 / c), law), E(Z, law))) for Z, c in ((X, p), (Y, q))]
    return step(claim, by=[powers, holder(X**p, Y**q, law, 1 / p, 1 / q)])


@theorem("Jensen's inequality", tags=["upper"])
def mean_size(X: Variable, law: Law) -> Proof:
    """The first norm is below the second."""
    given(Defined(E(X**2, law)))
    return step(E(Abs(X), law) <= sqrt(E(X**2, law)))


@theorem("the Bhatia–Davis inequality", tags=["upper"])
def bounded_square(X: Variable, low: Real, high: Real, law: Law = P) -> Proof:
    """A square lies below its chord. So Var X ≤ (high − E X)(E X − low)."""
    given(AlmostSurely(And(low <= X, X <= high), law))
    return step(E(X**2, law) <= (low + high) * E(X, law) - low * high)


@theorem("Minkowski's inequality", tags=["upper"])
def square_of_two(X: Variable, Y: Variable, law: Domain) -> Proof:
    """The second norm obeys the triangle inequality."""
    first, second = E(X**2, law), E(Y**2, law)
    given(Defined(first), Defined(second), AlmostSurely(Defined(X * Y), law))
    claim = shows(E((X + Y) ** 2, law) <= (sqrt(first) + sqrt(second)) ** 2)
    return step(claim, by=algebra(cauchy_schwarz(X, Y, law), termwise((X + Y) ** 2, X**2 + 2 * X * Y + Y**2, law)))


@theorem(CAUCHY_SCHWARZ, tags=["upper", "lower"])
def covariance_size(X: Variable, Y: Variable, law: Law = P) -> Proof:
    """A covariance is at most the product of the two standard deviations."""
    given(Defined(E(X**2, law)), Defined(E(Y**2, law)))
    a, b, spread = E(X, law), E(Y, law), sqrt(Var(X, law)) * sqrt(Var(Y, law))
    claim = shows(And(Abs(E(X * Y, law) - a * b) <= spread, E(X * Y, law) <= a * b + spread))
    product = termwise((X - a) * (Y - b), X * Y - a * Y - b * X + a * b, law)
    return step(claim, by=algebra(product, cauchy_schwarz(X - a, Y - b, law)))


@theorem("Minkowski's inequality", tags=["upper"])
def variance_of_two(X: Variable, Y: Variable, law: Law = P) -> Proof:
    """Standard deviations obey the triangle inequality."""
    given(Defined(E(X**2, law)), Defined(E(Y**2, law)))
    claim = shows(Var(X + Y, law) <= (sqrt(Var(X, law)) + sqrt(Var(Y, law))) ** 2)
    first, second = X - E(X, law), Y - E(Y, law)
    same = termwise((X + Y - E(X + Y, law)) ** 2, (first + second) ** 2, law, termwise(X + Y, X + Y, law))
    return step(claim, by=algebra(square_of_two(first, second, law), termwise(X + Y, X + Y, law), same))


@theorem("the second moment method")
def _below_indicator(X: Variable, slope: Real, law: Law = P) -> Proof:
    given(Defined(E(X**2, law)), slope >= 0)
    claim = shows(2 * slope * E(X, law) - slope**2 * E(X**2, law) <= Pr(0 < X, law))
    return step(claim, by=algebra(sandwich(2 * slope * X - slope**2 * X**2, Indicator(0 < X), Indicator(0 < X), law)))


@theorem("the second moment method", tags=["lower"])
def second_moment_method(X: Variable, Y: Variable, law: Law = P) -> Proof:
    """The inequality of Paley and Zygmund."""
    mean, square, hit = E(X - Y, law), E((X - Y) ** 2, law), Indicator(Y < X)
    given(Defined(square), mean >= 0, square > 0)
    claim = shows(mean**2 / square <= Pr(Y < X, law))
    slope = mean / square
    return step(claim, by=algebra(_below_indicator(X - Y, slope, law), termwise(hit, Indicator(0 < X - Y), law)))


@theorem("multiplying out the square", tags=["equation"])
def mean_of_cross_terms(indices: Range, law: Law = P) -> Proof:
    """The means of all products of two terms add up to the mean of the square of the sum."""
    across, product, total = (j, m, n), g(i, x) * g(j, x), Sum(g(i, x), indices)
    given(ForEach(ForEach(Defined(E(product, law)), across), indices), AlmostSurely(Defined(total), law))
    claim = shows(Eq(Sum(Sum(E(product, law), across), indices), E(total**2, law)))
    row = g(i, x) * Sum(g(j, x), across)
    rows = [
        tonelli(Sum(E(product, law), across), law),
        termwise(row, Sum(product, across), law, termwise(product, product, across)),
    ]
    each = step(ForEach(Eq(Sum(E(product, law), across), E(row, law)), indices), by=algebra(rows))
    whole = [
        tonelli(Sum(E(row, law), indices), law),
        termwise(total**2, Sum(row, indices), law, termwise(row, row, indices)),
    ]
    return step(claim, by=algebra(each, termwise(Sum(E(product, law), across), E(row, law), indices), whole))


@theorem("Lyapunov's inequality", tags=["upper"])
def norms_increase(X: Variable, p: Real, q: Real, law: Law = P) -> Proof:
    """A higher moment gives a greater norm. Hölder's inequality shows it, with 1 for the other factor."""
    low, high = E(X**p, law), E(X**q, law)
    given(AlmostSurely(X >= 0, law), Defined(high), p > 0, p <= q)
    claim = shows(low ** (1 / p) <= high ** (1 / q))
    powers = [termwise((X**p) ** (q / p), X**q, law), holder(X**p, 1, law, q / p, q / (q - p))]
    moments = step(low <= high ** (p / q), by=by_cases(p < q, powers, [termwise(X**p, X**q, law), high >= 0]))
    return step(claim, by=algebra(moments, low >= 0, high >= 0))
