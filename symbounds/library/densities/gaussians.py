"""The Gaussian law beyond closed forms: it is sub-Gaussian, symmetric, and closed under shifts and sums."""

from symbounds.library.arbitrary import *
from symbounds.library.densities.improper_integrals import f, standard, standardised, u, v, weighed
from symbounds.library.densities.ratios import bell, equal_means, normal_density
from symbounds.notation.symbolic.densities import Gaussian, per_gaussian
from symbounds.tactics.by_letters import instance
from symbounds.tactics.densities.line_rules import same_mean, scaled_mean
from symbounds.tactics.primitives import integrability

_m, _s, _other_m, _other_s = symbols("m s m_0 s_0", real=True)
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


_shifted: Any = Gaussian(v, _m, _s)


@theorem("a change of variable", misuse="it needs a mean or a probability under a law made as Gaussian(x, mean, sd)")
def gaussian_shift(variable: Variable = f(v), law: Law = _shifted) -> Proof:
    """A Gaussian variable is its mean plus a centred one."""
    own, other = E(variable, law), E(f(_m + v), Gaussian(v, 0, _s))
    given(Or(Defined(own), Defined(other)))
    claim = shows(Eq(own, other))
    first, second = _standardised(f(u), _m, _s), _standardised(f(_m + u), 0, _s)
    return step(
        claim,
        by=by_cases(
            Defined(own), algebra(first, Defined(E(f(_m + (0 + _s * u)), standard)), second), algebra(second, first)
        ),
    )


def _standardised(value: Any, mean: Any, sd: Any) -> Any:
    return instance(standardised, f=Lambda(u, value), mean=mean, sd=sd)


def _by_density(value: Any, mean: Any, sd: Any) -> Any:
    return instance(normal_density, f=Lambda(u, value), mean=mean, sd=sd)


@theorem("the symmetry of the Gaussian law")
def _either_sign(a: Real) -> Proof:
    own, other = E(f(a * u), standard), E(f(Abs(a) * u), standard)
    given(Defined(other))
    claim = shows(Eq(own, other))
    densities = [_standardised(f(u), 0, -a), [_by_density(f(u), 0, sd) for sd in (a, -a)]]
    same = equal_means(*(per_gaussian(weighed(bell(u, 0, sd), f(u)), u) for sd in (a, -a)))
    turned = [termwise(f(0 + -a * u), f(Abs(a) * u), standard), densities, same]
    turned = [have(Eq(E(f(v), Gaussian(v, 0, a)), other), algebra(turned)), _standardised(f(u), 0, a)]
    return step(claim, by=by_cases(a < 0, algebra(turned), algebra(termwise(f(a * u), f(Abs(a) * u), standard))))


@theorem("the sum of independent Gaussians")
def _convolution(a: Real, b: Real, c: Real) -> Proof:
    point, second = Symbol("y", real=True), Gaussian(v)
    line = Gaussian(point)
    given(Ne(b, 0), c > 0, Eq(c**2, a**2 + b**2), ForAll(u, Defined(f(u))), Defined(E(f(c * u), standard)))
    claim = shows(Eq(E(E(f(a * u + b * v), second), standard), E(f(c * u), standard)))
    spread = step(Eq(E(bell(point, a * u, b), standard), bell(point, 0, c)))

    def layer(value: Any, centre: Any, sd: Any) -> Any:
        return per_gaussian(weighed(bell(point, centre, sd), value), point)

    target, mixed = layer(f(point), 0, c), layer(f(point), a * u, b)
    height = per_gaussian(f(point), point)
    one = step(
        Eq(E(target, line), E(f(c * u), standard)),
        by=algebra(Defined(E(f(0 + c * u), standard)), _standardised(f(u), 0, c), _by_density(f(u), 0, c)),
    )
    columns = []
    for one_layer, weight, whole in ((Abs(mixed), Abs(height), Abs(target)), (mixed, height, target)):
        column = algebra(Defined(f(point)), spread, scaled_mean(one_layer, weight, bell(point, a * u, b), standard))
        columns.append(step(AlmostSurely(Eq(E(one_layer, standard), whole), line), by=column))
    finite = [integrability(E(target, line)), same_mean(E(Abs(mixed), standard), Abs(target), line)]
    swapped = [same_mean(E(mixed, standard), target, line), tonelli(E(mixed, line * standard), standard)]
    both = step(Eq(E(E(mixed, line), standard), E(f(c * u), standard)), by=algebra(one, columns, finite, swapped))
    moved = E(f(point), Gaussian(point, a * u, b))
    row = algebra(
        have(Defined(moved), algebra(_by_density(f(u), a * u, b))),
        _by_density(f(u), a * u, b),
        _standardised(f(u), a * u, b),
    )
    rows = step(AlmostSurely(Eq(E(f(a * u + b * v), second), E(mixed, line)), standard), by=[both, row])
    return step(claim, by=algebra(both, rows, same_mean(E(f(a * u + b * v), second), E(mixed, line), standard)))


@theorem("the sum of independent Gaussians")
def gaussian_sum(function: Map = f, a: Real = ANY, b: Real = ANY) -> Proof:
    """For independent standard normal u and v, au + bv has the law of √(a² + b²)·u."""
    c = sqrt(a**2 + b**2)
    given(ForAll(u, Defined(f(u))), Defined(E(f(c * u), standard)))
    claim = shows(Eq(E(E(f(a * u + b * v), Gaussian(v)), standard), E(f(c * u), standard)))
    alone = [termwise(f(Abs(a) * u), f(c * u), standard), instance(_either_sign, f=Lambda(u, f(u)), a=a)]
    alone += [
        termwise(
            E(f(a * u + b * v), Gaussian(v)), f(a * u), standard, termwise(f(a * u + b * v), f(a * u), Gaussian(v))
        )
    ]
    return step(
        claim, by=by_cases(Eq(b, 0), algebra(alone), algebra(instance(_convolution, f=Lambda(u, f(u)), a=a, b=b, c=c)))
    )
