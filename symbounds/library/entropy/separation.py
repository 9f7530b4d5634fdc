"""What a small divergence says of events: the binary divergence, Fano's inequality and the strong converse."""

from symbounds.library.changes_of_law import ONLY_THE_LAST, tilted_mean
from symbounds.library.divergence import CHANNEL, golden_formula, kl_nonnegative
from symbounds.library.entropy.arbitrary import *

PROCESSING = "the data-processing inequality"


@theorem("the integrability of the information density")
def _information_converges(law: Law, prior: Prior) -> Proof:
    density, reference = InformationDensity(last(law), prior), instead(law, prior)
    given(Defined(KL(law, reference)))
    claim = shows(And(Defined(E(Abs(density), law)), AbsolutelyContinuous(law, reference)))
    known = step(And(AbsolutelyContinuous(law, reference), Defined(E(1, reference))))
    size = sandwich(0, Abs(density), density + 2 * exp(-density), law)
    return step(claim, by=algebra(known, tilted_mean(1, law, prior), size))


@theorem("direct calculation")
def _weighted_tangent(w: Real, u: Real, c: Real) -> Proof:
    given(w >= 0, c > 0)
    return step(w * u >= (log(c) + 1) * w - c * (w * exp(-u)))


@theorem("the log-sum inequality")
def _log_sum(weight: Variable, law: Law, prior: Prior) -> Proof:
    density, reference = InformationDensity(last(law), prior), instead(law, prior)
    p, q, unit = E(weight, law), E(weight, reference), within(0, weight, 1)
    given(Defined(KL(law, reference)), AlmostSurely(unit, reference), AlmostSurely(unit, law))
    part, tilted = E(weight * density, law), weight * exp(-density)
    claim = shows(And(within(0, p, 1), within(0, q, 1), If(Eq(p, 0), 0, p * log(p / q)) <= part))
    known = [_information_converges(law, prior), [sandwich(0, weight, 1, each) for each in (law, reference)]]
    known += [sandwich(-Abs(density), weight * density, Abs(density), law), tilted_mean(weight, law, prior)]
    facts = step(And(within(0, p, 1), within(0, q, 1), Defined(part), within(0, E(tilted, law), q)), by=algebra(known))
    never = [vanishing(weight, law), termwise(weight * density, 0, law)]
    positive = step(
        q > 0,
        given=p > 0,
        by=[
            facts,
            by_cases(
                Eq(E(tilted, law), 0),
                algebra(vanishing(tilted, law), termwise(weight, 0, law)),
                algebra(within(0, E(tilted, law), q)),
            ),
        ],
    )
    c = Symbol("c", real=True)
    line = (log(c) + 1) * weight - c * tilted
    each = step(
        (log(c) + 1) * p - c * q <= part,
        given=c > 0,
        by=algebra(
            facts, sandwich(line, weight * density, weight * density, law, _weighted_tangent(weight, density, c))
        ),
    )
    return step(claim, by=[facts, by_cases(Eq(p, 0), algebra(never), algebra(positive, choose(each, {c: p / q})))])


@theorem("direct calculation")
def _two_parts(p: Real, q: Real, rest: Real, other_rest: Real, a: Real, b: Real) -> Proof:
    given(Eq(rest, 1 - p), Eq(other_rest, 1 - q), If(Eq(p, 0), 0, p * log(p / q)) <= a)
    given(If(Eq(rest, 0), 0, rest * log(rest / other_rest)) <= b)
    return step(kl(p, q) <= a + b, by=algebra())


@theorem(PROCESSING, misuse=ONLY_THE_LAST)
def binary_data_processing(variable: Variable, law: Law, prior: Prior) -> Proof:
    """Two means of a variable in [0, 1], or two probabilities of an event, are no further apart than the laws."""
    X, density, reference = variable, InformationDensity(last(law), prior), instead(law, prior)
    given(Defined(KL(law, reference)), AlmostSurely(within(0, X, 1), reference))
    p, q = E(X, law), E(X, reference)
    claim = shows(And(kl(p, q) <= KL(law, reference), within(0, p, 1), within(0, q, 1)))
    unit = step(AlmostSurely(within(0, X, 1), law), by=AbsolutelyContinuous(law, reference))
    halves = [_log_sum(weight, law, prior) for weight in (X, 1 - X)]
    linear = [
        [termwise(1 - X, 1 - X, each) for each in (law, reference)],
        termwise(density, X * density + (1 - X) * density, law),
    ]
    parts = _two_parts(p, q, E(1 - X, law), E(1 - X, reference), E(X * density, law), E((1 - X) * density, law))
    return step(claim, by=algebra(unit, halves, linear, parts))


@theorem("the chain rule for the divergence", misuse=CHANNEL)
def information_radius(joint: Law = P * K, prior: Law = R) -> Proof:
    """The mutual information is at most the mean divergence from any one law."""
    marginal, total = Marginal(y, joint), E(KL(K, prior), P)
    given(Defined(total))
    claim = shows(E(KL(K, marginal), P) <= total)
    return step(claim, by=algebra(golden_formula(joint, prior), kl_nonnegative(KL(marginal, prior))))


@theorem("direct calculation")
def _binary_entropy(p: Real, q: Real, c: Real, D: Real) -> Proof:
    given(within(0, p, 1), within(0, q, c), c > 0, c < 1, kl(p, q) <= D)
    return step(p <= (D + log(2)) / log(1 / c), by=step(p * log(1 / c) <= kl(p, q) + log(2)))


@theorem("Fano's inequality", misuse=ONLY_THE_LAST)
def rare_event(variable: Variable, law: Law, prior: Prior, c: Real) -> Proof:
    """What has a probability of at most c under the prior is unlikely, unless the divergence is near log(1/c)."""
    reference = instead(law, prior)
    D, p, q = KL(law, reference), E(variable, law), E(variable, reference)
    given(Defined(D), AlmostSurely(within(0, variable, 1), reference), q <= c, c > 0, c < 1)
    claim = shows(p <= (D + log(2)) / log(1 / c))
    return step(claim, by=algebra(binary_data_processing(variable, law, prior), _binary_entropy(p, q, c, D)))


@theorem("the strong converse", misuse=ONLY_THE_LAST)
def strong_converse(event: Event, law: Law, prior: Prior, gamma: Real) -> Proof:
    """An event is at most exp γ times as likely as under the prior, but for where the information density exceeds γ."""
    own, reference = last(law), instead(law, prior)
    density = InformationDensity(own, prior)
    given(AbsolutelyContinuous(law, reference), Defined(E(1, reference)))
    claim = shows(Pr(event, law) <= Pr(density > gamma, law) + exp(gamma) * Pr(event, reference))
    tilted = Indicator(event) * exp(-density)
    moved = tilted_mean(Indicator(event), law, prior)
    return step(
        claim, by=algebra(moved, sandwich(0, Indicator(event), Indicator(density > gamma) + exp(gamma) * tilted, law))
    )
