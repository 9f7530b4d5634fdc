"""Laws whose tails are exponential: a Gaussian's square, and the Laplace, exponential and binomial laws."""

from symbounds.library.arbitrary import *
from symbounds.library.densities.improper_integrals import standard, u
from symbounds.library.densities.masses import binomial_mean, binomial_mgf, p
from symbounds.library.subgamma import subgamma_image, subgamma_sum
from symbounds.library.subgaussian import mgf
from symbounds.notation.symbolic.densities import Binomial, Exponential, Laplace
from symbounds.tactics.densities.closed_forms import closed_form
from symbounds.tactics.primitives import gaussian_integral

_b, _m = symbols("b m", real=True)
_laplace: Any = Laplace(u, _m, _b)
_exponential: Any = Exponential(u, _b)
_binomial: Any = Binomial(i, n, p)


@theorem("the algebra of sub-gamma variables", tags=["notion"])
def subgamma_turned(Y: Variable, X: Variable, v: Real, c: Real, a: Real, b: Real, law: Law = P) -> Proof:
    """The upper tail of aX + b, for a < 0, is the lower tail of X."""
    _, _, known = given(AlmostSurely(Eq(Y, a * X + b), law), a < 0, SubGamma(-X, law, v, c))
    return step(shows(SubGamma(Y, law, a**2 * v, -a * c)), by=subgamma_image(known, Y, law, a=-a, b=b))


def _subgamma_total(v: Any, c: Any, law: Any, *, lower: bool) -> Proof:
    term, total = (-g(i, x), -first_terms(m)) if lower else (g(i, x), first_terms(m))
    each, *_ = given(ForEach(SubGamma(term, factor, v, c), coordinates), m >= 0, m <= n, Defined(law))
    claim = shows(SubGamma(total, law, m * v, c))
    added = step(SubGamma(Sum(term.subs(x, Z[i]), (i, 1, m)), law, m * v, c), by=subgamma_sum(each, law))
    return step(claim, by=[mgf(added, 0), subgamma_image(added, total, law, a=1, b=0)] if lower else added)


@theorem("independence", tags=["notion"])
def subgamma_total(v: Real, c: Real, law: Law = sample) -> Proof:
    """The variance factors of independent terms add."""
    return _subgamma_total(v, c, law, lower=False)


@theorem("independence", tags=["notion"])
def subgamma_lower_total(v: Real, c: Real, law: Law = sample) -> Proof:
    """So they do for the lower tail."""
    return _subgamma_total(v, c, law, lower=True)


@theorem("direct calculation")
def _log_below(s: Real) -> Proof:
    given(s < 1)
    claim = shows(-log(1 - s) - s <= If(s >= 0, s**2 / (2 * (1 - s)), s**2 / 2))
    return step(claim, by=by_cases(s >= 0, algebra(), algebra()))


def _square_is_subgamma(law: Any, *, lower: bool) -> Proof:
    sign = -1 if lower else 1
    value, s = -(u**2) if lower else u**2, 2 * sign * rate
    claim, plain = shows(SubGamma(value, law, 2, 0 if lower else 2)), exp(sign * rate * u**2)
    centred = termwise(exp(rate * (value - E(value, law))), exp(-sign * rate) * plain, law)
    moment = algebra(gaussian_integral(E(plain, law), 0, sign * rate), centred, _log_below(s))
    return step(
        claim, by=[step(Eq(E(value, law), sign), by=algebra(closed_form(E(value, law)))), by_definition(moment)]
    )


@theorem("the moments of a Gaussian's square", tags=["notion"])
def square_is_subgamma(law: Law = standard) -> Proof:
    """So a χ² variable has the tails of Laurent and Massart."""
    return _square_is_subgamma(law, lower=False)


@theorem("the moments of a Gaussian's square", tags=["notion"])
def square_lower_tail(law: Law = standard) -> Proof:
    """Its lower tail is Gaussian."""
    return _square_is_subgamma(law, lower=True)


@theorem("the Laplace moment generating function", tags=["notion"])
def laplace_is_subgamma(law: Law = _laplace) -> Proof:
    """A Laplace variable of scale b is (2b², b)-sub-gamma."""
    given(_b > 0)
    claim, inside = shows(SubGamma(u, law, 2 * _b**2, _b)), [rate >= 0, _b * rate < 1]
    moment = step(Eq(E(exp(rate * (u - _m)), law), 1 / (1 - (_b * rate) ** 2)), given=inside)
    small = step(1 / (1 - u**2) <= exp(u**2 / (1 - u)), given=[u >= 0, u < 1])
    centred = termwise(exp(rate * (u - E(u, law))), exp(rate * (u - _m)), law)
    return step(
        claim, by=[step(Eq(E(u, law), _m)), by_definition(algebra(moment, centred, choose(small, {u: _b * rate})))]
    )


@theorem("the exponential law's moment generating function", tags=["notion"])
def exponential_is_subgamma(law: Law = _exponential) -> Proof:
    """An exponential variable of rate b is (1/b², 1/b)-sub-gamma."""
    given(_b > 0)
    claim = shows(SubGamma(u, law, 1 / _b**2, 1 / _b))
    moment = step(Eq(E(exp(rate * u), law), 1 / (1 - rate / _b)), given=rate < _b)
    centred = termwise(exp(rate * (u - E(u, law))), exp(-rate / _b) * exp(rate * u), law)
    return step(claim, by=[step(Eq(E(u, law), 1 / _b)), by_definition(algebra(moment, centred, _log_below(rate / _b)))])


@theorem("direct calculation")
def _below_poisson(n: Integer, p: Real, s: Real, c: Real) -> Proof:
    given(n >= 0, within(0, p, 1), exp(s) - 1 - s <= c)
    claim, a = shows(exp(-s * n * p) * (1 - p + p * exp(s)) ** n <= exp(n * p * c)), Symbol("a", real=True)
    power = step(a**n <= exp(n * u), given=[a > 0, a <= exp(u)])
    tangent = step(1 + u <= exp(u))
    raised = [choose(tangent, {u: p * (exp(s) - 1)}), choose(power, {a: 1 - p + p * exp(s), u: p * (s + c)})]
    return step(claim, by=[raised, algebra()])


def _binomial_is_subgamma(law: Any, *, lower: bool) -> Proof:
    given(n >= 0, p >= 0, p <= 1)
    value, s, scale = (-i, -rate, 0) if lower else (i, rate, Rational(1, 3))
    claim, growth = shows(SubGamma(value, law, n * p, scale)), rate**2 / (2 * (1 - scale * rate))
    mean = step(Eq(E(value, law), -n * p if lower else n * p), by=binomial_mean(law))
    slow = step(exp(s) - 1 - s <= growth, given=[rate >= 0, scale * rate < 1])
    centred = termwise(exp(rate * (value - E(value, law))), exp(-s * n * p) * exp(s * i), law)
    return step(
        claim, by=[mean, by_definition(algebra(slow, binomial_mgf(s, law), _below_poisson(n, p, s, growth), centred))]
    )


@theorem("the multiplicative Chernoff bound", tags=["notion"])
def binomial_is_subgamma(law: Law = _binomial) -> Proof:
    """A binomial count is (np, 1/3)-sub-gamma."""
    return _binomial_is_subgamma(law, lower=False)


@theorem("the multiplicative Chernoff bound", tags=["notion"])
def binomial_is_subgamma_below(law: Law = _binomial) -> Proof:
    """Its lower tail is that of a Gaussian of variance np."""
    return _binomial_is_subgamma(law, lower=True)
