"""The Rényi divergence grows with its order: through KL at order 1, and up to the greatest log-ratio."""

from symbounds.library.changes_of_law import chained_density, reweight, unit_mass
from symbounds.library.divergence import inverse_density
from symbounds.library.entropy.arbitrary import *
from symbounds.library.entropy.comparisons import moment_of_density
from symbounds.library.entropy.variation import below_halfway
from symbounds.library.expectations import positive_mean
from symbounds.notation.symbolic.divergences import Renyi, halfway
from symbounds.tactics.primitives import radon_nikodym

MONOTONE = "the monotonicity of the Rényi divergence"
_ratio, _information = Density(P, Q), InformationDensity(P, Q)


def _tilted(alpha: Any) -> Any:
    return exp((alpha - 1) * _information)


@theorem("a change of measure")
def _moment_under_law(law: Law = P, reference: Law = Q, alpha: Real = ANY) -> Proof:
    moment, tilted = E(_ratio**alpha, Q), E(_tilted(alpha), P)
    given(alpha > 0, AbsolutelyContinuous(P, Q), Defined(moment))
    same = termwise(If(_ratio > 0, _ratio * _tilted(alpha), 0), _ratio**alpha, Q)
    return step(shows(Eq(tilted, moment)), by=algebra(radon_nikodym(tilted, Q), same))


@theorem("direct calculation")
def _log_tangent(u: Real, c: Real, alpha: Real) -> Proof:
    given(alpha > 1, c > 0)
    return step(u <= (log(c) - 1) / (alpha - 1) + 1 / (c * (alpha - 1)) * exp((alpha - 1) * u))


@theorem(MONOTONE)
def kl_below_renyi(law: Law = P, reference: Law = Q, alpha: Real = ANY) -> Proof:
    """KL is the least of the Rényi divergences from order 1 on."""
    given(alpha > 1, Defined(Renyi(P, Q, alpha)))
    claim, moment = shows(within(0, KL(P, Q), Renyi(P, Q, alpha))), E(_ratio**alpha, Q)
    continuous = step(AbsolutelyContinuous(P, Q))
    line = (log(moment) - 1) / (alpha - 1) + 1 / (moment * (alpha - 1)) * _tilted(alpha)
    tangent = [Defined(_information), _log_tangent(_information, moment, alpha)]
    below = sandwich(1 - exp(-_information), _information, line, P, tangent)
    return step(claim, by=algebra(continuous, _moment_under_law(P, Q, alpha), inverse_density(P, Q), below))


@theorem("direct calculation")
def _chord(u: Real, s: Real, t: Real, c: Real) -> Proof:
    given(s > 0, s <= t)
    v, share = symbols("v theta", real=True)
    claim = shows(exp(s * u) <= exp(s * c) * (1 - s / t) + exp(s * c) * s / t / exp(t * c) * exp(t * u))
    convex = step(exp(share * v) <= 1 - share + share * exp(v), given=within(0, share, 1))
    return step(claim, by=algebra(choose(convex, {share: s / t, v: t * (u - c)})))


@theorem(MONOTONE)
def renyi_monotone(law: Law = P, reference: Law = Q, alpha: Real = ANY, beta: Real = ANY) -> Proof:
    """Above order 1, the greater order has the greater divergence."""
    D, s, t = Renyi(P, Q, beta), alpha - 1, beta - 1
    given(alpha > 1, alpha <= beta, Defined(D))
    claim, low, high = shows(Renyi(P, Q, alpha) <= D), E(_ratio**alpha, Q), E(_ratio**beta, Q)
    c = Symbol("c", real=True)
    continuous = step(And(AbsolutelyContinuous(P, Q), Defined(high)))
    finite = step(Defined(low), by=algebra(continuous, sandwich(0, _ratio**alpha, 1 + _ratio**beta, Q)))
    line = exp(s * c) * (1 - s / t) + exp(s * c) * s / t / exp(t * c) * _tilted(beta)
    moved = [continuous, finite, [_moment_under_law(P, Q, order) for order in (alpha, beta)]]
    below = sandwich(0, _tilted(alpha), line, P, Defined(_information), _chord(_information, s, t, c))
    bound = step(low <= exp(s * c), given=Eq(high, exp(t * c)), by=algebra(moved, below))
    return step(claim, by=algebra(finite, moment_of_density(P, Q, alpha), choose(bound, {c: log(high) / t})))


@theorem("the definition of the Rényi divergence")
def renyi_by_ratio(law: Law = P, reference: Law = Q, alpha: Real = ANY) -> Proof:
    """Where P ≪ Q, it is log(E_Q r^α)/(α − 1) below order 1 too."""
    middle, moment = halfway(P, Q), E(_ratio**alpha, Q)
    given(alpha > 0, alpha < 1, AbsolutelyContinuous(P, Q))
    claim = shows(Eq(Renyi(P, Q, alpha), log(moment) / (alpha - 1)))
    finite = step(Defined(moment), by=algebra(unit_mass(P, Q), sandwich(0, _ratio**alpha, 1 + _ratio, Q)))
    positive = step(moment > 0, by=algebra(finite, _moment_under_law(P, Q, alpha), positive_mean(_tilted(alpha), P)))
    (p, q), (u, v) = (Density(each, middle) for each in (P, Q)), symbols("u v", real=True)
    powers = Eq(If(Defined(1 / (u * v)), (u * v) ** alpha * v ** (1 - alpha), 0), u**alpha * v)
    overlap = If(Defined(1 / p), p**alpha * q ** (1 - alpha), 0)
    apart = choose(
        step(powers, given=[u >= 0, v >= 0], by=by_cases(And(u > 0, v > 0), algebra(), algebra())), {u: _ratio, v: q}
    )
    known = [
        finite,
        below_halfway(P, Q),
        chained_density(P, Q, middle),
        reweight(moment, middle, backwards=False),
    ]
    same = step(Eq(E(overlap, middle), moment), by=algebra(known, termwise(overlap, _ratio**alpha * q, middle, apart)))
    return step(claim, by=algebra(same, positive))


@theorem(MONOTONE)
def renyi_below_kl(law: Law = P, reference: Law = Q, alpha: Real = ANY) -> Proof:
    """Below order 1 it is at most KL."""
    D = KL(P, Q)
    given(alpha > 0, alpha < 1, Defined(D))
    claim, level = shows(Renyi(P, Q, alpha) <= D), exp((alpha - 1) * D)
    line = level * (1 - (alpha - 1) * D) + level * (alpha - 1) * _information
    moment = [AbsolutelyContinuous(P, Q), renyi_by_ratio(P, Q, alpha), _moment_under_law(P, Q, alpha)]
    return step(claim, by=algebra(moment, sandwich(line, _tilted(alpha), _tilted(alpha), P)))


@theorem("a bound on the density", tags=["upper", "integrable"])
def kl_of_bounded_ratio(law: Law = P, reference: Law = Q, c: Real = ANY) -> Proof:
    """A density that is at most c, as under pure differential privacy, keeps KL below log c."""
    given(AlmostSurely(_ratio <= c, P), AbsolutelyContinuous(P, Q))
    claim = shows(KL(P, Q) <= log(c))
    sign = regardless(have(AlmostSurely(c > 0, P), _ratio > 0))
    return step(
        claim, by=algebra(sign, inverse_density(P, Q), sandwich(1 - exp(-_information), _information, log(c), P))
    )


@theorem(MONOTONE)
def renyi_of_bounded_ratio(law: Law = P, reference: Law = Q, alpha: Real = ANY, c: Real = ANY) -> Proof:
    """So it does every Rényi divergence."""
    given(AlmostSurely(_ratio <= c, P), AbsolutelyContinuous(P, Q), alpha > 1)
    claim, tilted = shows(Renyi(P, Q, alpha) <= log(c)), E(_tilted(alpha), P)
    sign = step(c > 0, by=regardless(have(AlmostSurely(c > 0, P), _ratio > 0)))
    moved = [sandwich(0, _tilted(alpha), exp((alpha - 1) * log(c)), P), radon_nikodym(tilted, Q)]
    moved += [termwise(_ratio**alpha, If(_ratio > 0, _ratio * _tilted(alpha), 0), Q)]
    return step(claim, by=algebra(sign, moved, moment_of_density(P, Q, alpha)))
