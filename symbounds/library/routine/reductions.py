"""Ways to free an integral from the function around it. The last hypothesis of each becomes the search's new goal."""

from symbounds.library.arbitrary import *


@theorem("taking exponentials", tags=["reduction"])
def below_logarithm(a: Real, u: Real) -> Proof:
    """To bound a logarithm below, bound its argument."""
    given(exp(a) <= u)
    return step(a <= log(u))


@theorem("taking exponentials", tags=["reduction"])
def logarithm_below(a: Real, u: Real) -> Proof:
    """To bound a logarithm above, bound its argument."""
    given(u > 0, u <= exp(a))
    return step(log(u) <= a)


@theorem("taking logarithms", tags=["reduction"])
def below_exponential(a: Real, u: Real) -> Proof:
    """To bound an exponential below, bound its exponent."""
    given(a > 0, log(a) <= u)
    return step(a <= exp(u))


@theorem("taking logarithms", tags=["reduction"])
def exponential_below(a: Real, u: Real) -> Proof:
    """To bound an exponential above, bound its exponent."""
    given(a > 0, u <= log(a))
    return step(exp(u) <= a)


@theorem("squaring", tags=["reduction"])
def below_root(a: Real, u: Real) -> Proof:
    """To bound a square root below, bound its argument."""
    given(a**2 <= u)
    return step(a <= sqrt(u))


@theorem("squaring", tags=["reduction"])
def root_below(a: Real, u: Real) -> Proof:
    """To bound a square root above, bound its argument."""
    given(a >= 0, u >= 0, u <= a**2)
    return step(sqrt(u) <= a)


@theorem("taking square roots", tags=["reduction"])
def square_below(a: Real, u: Real) -> Proof:
    """To bound a square above, bound the size of its base."""
    given(a >= 0, Abs(u) <= sqrt(a))
    return step(u**2 <= a)


@theorem("bounding each side", tags=["reduction"])
def size_below(a: Real, u: Real) -> Proof:
    """An absolute value is small if the number and its negative are."""
    given(-u <= a, u <= a)
    return step(Abs(u) <= a)


@theorem("bounding each term", tags=["reduction"])
def greater_below(a: Real, u: Real, v: Real) -> Proof:
    """The greater of two numbers is small if each is."""
    given(v <= a, u <= a)
    return step(Max(u, v) <= a)


@theorem("bounding each term", tags=["reduction"])
def below_lesser(a: Real, u: Real, v: Real) -> Proof:
    """The lesser of two numbers is large if each is."""
    given(a <= v, a <= u)
    return step(a <= Min(u, v))


@theorem("log x ≤ x − 1", tags=["upper", "lossy"])
def logarithm_below_tangent(u: Real) -> Proof:
    """The logarithm lies below its tangent at 1."""
    given(u > 0)
    return step(log(u) <= u - 1)


@theorem("log x ≥ 1 − 1/x", tags=["lower", "lossy"])
def logarithm_above_hyperbola(u: Real) -> Proof:
    """The same at the reciprocal."""
    given(u > 0)
    return step(1 - 1 / u <= log(u))


@theorem("1 + x ≤ exp x", tags=["lower", "lossy"])
def exponential_above_tangent(u: Real) -> Proof:
    """The exponential lies above its tangent at 0."""
    return step(1 + u <= exp(u))


@theorem("dropping a square", tags=["lower", "slight"])
def square_above_zero(u: Real) -> Proof:
    """As (E X)² is dropped in Var X ≤ E X²."""
    return step(0 <= u**2)
