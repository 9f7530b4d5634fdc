"""Inverting the binary divergence. The premise may be a PAC-Bayes bound, as for any theorem."""

from symbounds.library.arbitrary import *


def _in_unit_interval(q: Any, p: Any) -> Any:
    return [q >= 0, q <= 1, p >= 0, p <= 1]


def _one_sided(q: Any, p: Any, divergence: Any) -> Any:
    return And(divergence >= 0, Or(p <= q, (p - q) ** 2 <= 2 * p * divergence))


@theorem("the non-negativity of the divergence", tags=["sign"])
def binary_kl_nonnegative(q: Real, p: Real) -> Proof:
    """A finite binary divergence is not negative."""
    given(_in_unit_interval(q, p), Defined(kl(q, p)))
    return step(kl(q, p) >= 0)


@theorem("the refined Pinsker inequality")
def _quadratic_below_kl(q: Real, p: Real) -> Proof:
    given(_in_unit_interval(q, p), Defined(kl(q, p)))
    return step(_one_sided(q, p, kl(q, p)))


# Arithmetic meets the logarithms of kl and the square roots of each result one at a time.
_D = Symbol("D", real=True)


@theorem("Pinsker's inequality")
def pinsker(premise: Premise, *, q: Real, p: Real, epsilon: Real) -> Proof:
    """Two means whose divergence is small are close."""
    premise(kl(q, p) <= epsilon)
    given(_in_unit_interval(q, p))
    claim = shows(Abs(p - q) <= sqrt(epsilon / 2))
    square = step(2 * (p - q) ** 2 <= kl(q, p))
    return step(claim, by=[square, choose(step(claim, given=[2 * (p - q) ** 2 <= _D, _D <= epsilon]), {_D: kl(q, p)})])


@theorem("the refined Pinsker inequality")
def refined_pinsker(premise: Premise, *, q: Real, p: Real, epsilon: Real) -> Proof:
    """The excess of p over q is smaller still where p is small."""
    premise(kl(q, p) <= epsilon)
    given(_in_unit_interval(q, p))
    claim = shows(And(epsilon >= 0, p - q <= sqrt(2 * p * epsilon)))
    solved = step(claim, given=[_one_sided(q, p, _D), _D <= epsilon])
    return step(claim, by=[_quadratic_below_kl(q, p), choose(solved, {_D: kl(q, p)})])


@theorem("the refined Pinsker inequality")
def invert_kl(premise: Premise, *, q: Real, p: Real, epsilon: Real) -> Proof:
    """A small divergence bounds p in terms of q."""
    premise(kl(q, p) <= epsilon)
    given(_in_unit_interval(q, p))
    claim = shows(p <= q + sqrt(2 * q * epsilon) + 2 * epsilon)
    solved = step(claim, given=[_one_sided(q, p, _D), _D <= epsilon])
    return step(claim, by=[_quadratic_below_kl(q, p), choose(solved, {_D: kl(q, p)})])
