"""Noise that hides a shift: the Laplace law, and events under two laws whose ratio is mostly small."""

from symbounds.library.arbitrary import *
from symbounds.library.densities.line import f, u, v
from symbounds.library.densities.ratios import either_side, equal_means, weighed
from symbounds.library.measures import A, weighted
from symbounds.notation.symbolic.densities import Laplace, per_gaussian
from symbounds.tactics.densities.line_rules import affine_substitution
from symbounds.tactics.primitives import radon_nikodym

_m, _b = symbols("m b", real=True)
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
