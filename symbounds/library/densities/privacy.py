"""Noise that hides a shift: the Laplace and Gaussian mechanisms, and events under two laws with a small ratio."""

from symbounds.library.arbitrary import *
from symbounds.library.changes_of_law import A, weighted
from symbounds.library.densities.gaussians import gaussian_shift
from symbounds.library.densities.improper_integrals import f, u, v, weighed
from symbounds.library.densities.ratios import equal_means
from symbounds.notation.symbolic.densities import Gaussian, Laplace, per_gaussian
from symbounds.notation.symbolic.unevaluated import REAL_FUNCTIONS
from symbounds.tactics.densities.closed_forms import either_side
from symbounds.tactics.primitives import affine_substitution, radon_nikodym

Phi = REAL_FUNCTIONS["Phi"]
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
    return step(claim, by=algebra(either_side(own), either_side(other), affine_substitution(u, here, 1, _m), same))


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


_first, _second, _eps, _shift = symbols("x x' epsilon r", real=True)
_released = predicate("A", Reals)
_noise: Any = Laplace(v, 0, _b)
_normal: Any = Gaussian(v, 0, _b)


@theorem("the Laplace mechanism", misuse="it needs an event about a number plus centred Laplace noise")
def laplace_mechanism(
    event: Map = _released, first: Real = _first, second: Real = _second, noise: Law = _noise
) -> Proof:
    """Laplace noise of scale b makes an event at most exp(|x − x′|/b) times as likely for one number as for another."""
    given(_b > 0)
    factor, (one, two) = exp(Abs(first - second) / _b), (Laplace(v, centre, _b) for centre in (first, second))
    claim = shows(Pr(_released(first + v), noise) <= factor * Pr(_released(second + v), noise))
    ratio = step(AlmostSurely(Density(one, two) <= factor, one))
    never = step(Eq(Pr(Density(one, two) > factor, one), 0), by=ratio)
    shifts = [laplace_shift(Indicator(_released(v)), law) for law in (one, two)]
    return step(claim, by=[never, bounded_density(_released(v), factor, one, two), shifts])


@theorem("the Gaussian mechanism", misuse="it needs an event about a number plus centred Gaussian noise")
def gaussian_mechanism(
    event: Map = _released,
    first: Real = _first,
    second: Real = _second,
    noise: Law = _normal,
    eps: Real = _eps,
    t: Real = _shift,
) -> Proof:
    """Gaussian noise of deviation s gives (ε, exp(−t²/2)/2)-privacy, if tu + u²/2 ≤ ε for u = |x − x′|/s."""
    u, (one, two) = Abs(first - second) / _b, (Gaussian(v, centre, _b) for centre in (first, second))
    given(_b > 0, t >= 0, t * u + u**2 / 2 <= eps)
    rare, loss = exp(-(t**2) / 2) / 2, Pr(Density(one, two) > exp(eps), one)
    claim = shows(Pr(_released(first + v), noise) <= exp(eps) * Pr(_released(second + v), noise) + rare)
    exact = step(Eq(loss, 1 - Phi(eps / u - u / 2)), given=Ne(first, second), by=by_cases(first > second))
    bell = step(1 - Phi(_m) <= rare, given=t <= _m)
    small = step(loss <= rare, by=by_cases(Ne(first, second), algebra(exact, choose(bell, {_m: eps / u - u / 2}))))
    shifts = [gaussian_shift(Indicator(_released(v)), law) for law in (one, two)]
    return step(claim, by=[small, bounded_density(_released(v), exp(eps), one, two), shifts])
