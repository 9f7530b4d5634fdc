"""What the classical laws on the line have beyond closed forms: tails, shifts, sums and privacy."""

from symbounds.library.arbitrary import *
from symbounds.library.densities.line import f, standard, u, v
from symbounds.library.densities.ratios import either_side, equal_means, weighed
from symbounds.library.measures import A, weighted
from symbounds.notation.symbolic.densities import Gaussian, Laplace, per_gaussian
from symbounds.tactics.densities import affine_substitution
from symbounds.tactics.primitives import radon_nikodym

_m, _s, _other_m, _other_s, _b = symbols("m s m_0 s_0 b", real=True)
_normal: Any = Gaussian(u, _m, _s)
_reference: Any = Gaussian(u, _other_m, _other_s)


@theorem("the Gaussian moment generating function", tags=["notion"])
def standard_is_subgaussian(law: Law = standard) -> Proof:
    """A standard normal variable is 1-sub-Gaussian."""
    return step(shows(SubGaussian(u, law, 1)), by=by_definition())


@theorem("the Gaussian moment generating function", tags=["notion"])
def gaussian_is_subgaussian(law: Law = _normal) -> Proof:
    """A Gaussian variable is sub-Gaussian, with its own deviation."""
    return step(shows(SubGaussian(u, law, _s)), by=by_definition())


@theorem("the divergence between two Gaussians", misuse="it needs two laws made as Gaussian(x, mean, sd)")
def gaussian_kl(law: Law = _normal, reference: Law = _reference) -> Proof:
    """The logarithm of the ratio of the densities is a quadratic."""
    given(_s > 0, _other_s > 0)
    value = log(_other_s / _s) + (_s**2 + (_m - _other_m) ** 2) / (2 * _other_s**2) - Rational(1, 2)
    return step(shows(Eq(KL(law, reference), value)))


_laplace: Any = Laplace(v, _m, _b)


@theorem("a change of variable", misuse="it needs a mean or a probability under a Laplace law")
def laplace_shift(variable: Variable = f(v), law: Law = _laplace) -> Proof:
    """A Laplace variable is its mean plus a centred one."""
    centred, moved = Laplace(u, 0, _b), f(_m + u)
    own, other = E(variable, law), E(moved, centred)
    given(_b > 0, Or(Defined(own), Defined(other)))
    claim = shows(Eq(own, other))
    here = weighed(exp(-Abs(u - _m) / _b) / (2 * _b), f(u))
    there = weighed(exp(-Abs(u - 0) / _b) / (2 * _b), moved)
    same = equal_means(per_gaussian(here.subs(u, 1 * u + _m), u), per_gaussian(there, u))
    return step(claim, by=algebra(either_side(own), either_side(other), affine_substitution(here, u, 1, _m), same))


@theorem("the tail of the privacy loss")
def bounded_density(event: Event = A(x), c: Real = ANY, law: Law = P, reference: Law = Q) -> Proof:
    """An event is at most c times as likely as under the reference, but for where the density exceeds c."""
    ratio = Density(law, reference)
    given(AbsolutelyContinuous(law, reference), c >= 0)
    claim = shows(Pr(event, law) <= c * Pr(event, reference) + Pr(ratio > c, law))
    tame = Indicator(And(event, ratio <= c))
    moved = [radon_nikodym(E(tame, law), reference)]
    moved += [sandwich(0, weighted(tame, law, reference), c * Indicator(event), reference)]
    return step(claim, by=algebra(moved, sandwich(0, Indicator(event), tame + Indicator(ratio > c), law)))
