"""Finite products, and the supermartingales that they make."""

import symbounds.tactics.processes.products  # noqa: F401
from symbounds.library.processes.arbitrary import *
from symbounds.library.processes.congruence import HISTORY, same
from symbounds.library.sums import empty_sum
from symbounds.tactics.primitives import last_term_of, only_term

PRODUCT = "the definition of a product"


def factor_parts(u: Any) -> list[Any]:
    """What `Product` adds up: the sizes of the factors, and the counts of those that are zero or negative."""
    return [If(Defined(1 / u), log(Abs(u)), u), Indicator(Not(Defined(1 / u))), Indicator(Not(Defined(sqrt(u))))]


def _parity(count: Any) -> Any:
    return cos(pi * count)


def _value(size: Any, zeros: Any, negatives: Any) -> Any:
    return exp(size) * If(zeros > 0, 0, _parity(negatives))


def product_value(u: Any, indices: Any) -> Any:
    """The reason why a product is its `_value`."""
    value = _value(*(Sum(part, indices) for part in factor_parts(u)))
    return have(same(Product(u, indices), value), algebra(only_term(Product(u, indices))))


@theorem(PRODUCT, tags=HISTORY)
def no_factors(u: Terms, indices: Range) -> Proof:
    """A product with no factors is 1."""
    given(n < m)
    empty = [empty_sum(part, indices) for part in factor_parts(u)]
    return step(same(Product(u, indices), 1), by=algebra(product_value(u, indices), empty))


@theorem("direct calculation")
def _times(size: Real, zeros: Real, negatives: Real, u: Real) -> Proof:
    given(zeros >= 0)
    longer = [old + new for old, new in zip((size, zeros, negatives), factor_parts(u), strict=True)]
    claim = shows(Eq(_value(*longer), _value(size, zeros, negatives) * u))
    sign = step(Eq(_parity(longer[2]), If(u < 0, -1, 1) * _parity(negatives)), by=by_cases(u < 0, algebra(), algebra()))
    a, b = symbols("a b", real=True)
    signs = Eq(a, If(u < 0, -1, 1) * b)
    rest = Eq(exp(longer[0]) * If(longer[1] > 0, 0, a), exp(size) * If(zeros > 0, 0, b) * u)
    any_signs = step(rest, given=signs, by=by_cases(u > 0, algebra(), by_cases(u < 0, algebra(), algebra())))
    return step(claim, by=[sign, choose(any_signs, {a: _parity(longer[2]), b: _parity(negatives)})])


@theorem(PRODUCT, tags=HISTORY)
def last_factor(u: Terms, indices: Range) -> Proof:
    """A product that is not empty is that of its other factors, times the last."""
    shorter, last = (i, m, n - 1), u.subs(i, n)
    given(m <= n)
    claim = shows(same(Product(u, indices), Product(u, shorter) * last))
    splits = [
        [last_term_of(Sum(part, indices)) for part in factor_parts(u)],
        product_value(u, indices),
        product_value(u, shorter),
    ]
    sums = [Sum(part, shorter) for part in factor_parts(u)]
    finite = algebra(splits, sandwich(0, factor_parts(u)[1], factor_parts(u)[1], shorter), _times(*sums, last))
    return step(claim, by=by_cases(And(Defined(sums[0]), Defined(last)), finite, algebra(splits)))


@theorem(PRODUCT)
def one_more_factor(u: Terms, indices: Range) -> Proof:
    """A product up to n is the product up to n − 1, times one more factor."""
    longer = Product(u, (i, m, n - 1)) * u.subs(i, n)
    given(m <= n, Defined(longer))
    return step(Eq(Product(u, indices), longer), by=algebra(last_factor(u, indices)))


@theorem(PRODUCT, tags=HISTORY)
def product_sign(u: Terms, indices: Range) -> Proof:
    """Factors that are not negative have a product that is not negative."""
    given(ForEach(u >= 0, indices))
    claim, (size, _, negatives) = shows(Product(u, indices) >= 0), factor_parts(u)
    return step(
        claim, by=algebra(product_value(u, indices), Defined(Sum(size, indices)), termwise(negatives, 0, indices))
    )


@theorem(PRODUCT, tags=["equation"])
def product_of_positives(u: Terms, indices: Range) -> Proof:
    """A product of positive factors is the exponential of the sum of their logarithms."""
    given(ForEach(u > 0, indices))
    claim, (size, *counts) = shows(Eq(Product(u, indices), exp(Sum(log(u), indices)))), factor_parts(u)
    none = [termwise(each, 0, indices) for each in counts]
    return step(claim, by=algebra(product_value(u, indices), termwise(size, log(u), indices), none))


@theorem(PRODUCT, tags=HISTORY)
def positive_product(u: Terms, indices: Range) -> Proof:
    """So it is positive."""
    given(ForEach(u > 0, indices))
    return step(shows(Product(u, indices) > 0), by=algebra(product_of_positives(u, indices)))


@theorem(PRODUCT)
def _product_size(u: Terms, indices: Range, c: Real) -> Proof:
    given(ForEach(Abs(u) <= c, indices), m <= n + 1)
    (size, *counts), rate = factor_parts(u), Abs(c)
    claim = shows(Abs(Product(u, indices)) <= exp((n - m + 1) * rate))
    sums = [Defined(Sum(part, indices)) for part in (size, *counts)]
    return step(claim, by=algebra(product_value(u, indices), sums, sandwich(size, size, rate, indices)))


@theorem(PRODUCT, tags=["integrable"])
def bounded_product(indices: Range, low: Real, high: Real, law: Law = P) -> Proof:
    """Bounded factors, of either sign, have an integrable product."""
    u, c = g(i, x), Abs(low) + Abs(high)
    given(AlmostSurely(ForEach(within(low, u, high), indices), law), m <= n + 1)
    whole, bound = Product(u, indices), exp((n - m + 1) * Abs(c))
    claim = shows(Defined(E(whole, law)))
    return step(claim, by=algebra(sandwich(-bound, whole, bound, law, _product_size(u, indices, c))))
