"""The algebra of the divergence: its sign, its convexity and its chain rules."""

from symbounds.library.arbitrary import *
from symbounds.library.changes_of_law import (
    A,
    chained_density,
    has_density,
    is_dominated,
    own_density,
    reweight,
    tilted_mean,
    unit_mass,
    weighted,
)
from symbounds.library.expectations import almost_sure
from symbounds.library.independence import tower
from symbounds.tactics.primitives import radon_nikodym

B = predicate("B", outputs)
CHANNEL = "it needs the joint law of two variables, and a law of the second: use average for more"


@theorem("a change of measure")
def inverse_density(law: Law, prior: Prior) -> Proof:
    """The inverse of the density has a mean of at most 1."""
    own, reference = last(law), instead(law, prior)
    inverse = exp(-InformationDensity(own, prior))
    given(AbsolutelyContinuous(law, reference), [Defined(E(1, earlier(law)))] if len(law.variables) > 2 else [])
    claim = shows(within(0, E(inverse, law), 1))
    if len(law.variables) > 1:
        return step(claim, by=algebra(sandwich(0, E(inverse, own), 1, earlier(law), inverse_density(own, prior))))
    return step(
        claim, by=algebra(radon_nikodym(E(inverse, law), prior), sandwich(0, weighted(inverse, law, prior), 1, prior))
    )


@theorem("the non-negativity of the divergence", misuse="it needs a divergence")
def kl_nonnegative(divergence: Pattern, *, law: Domain, averaged: bool = False) -> Proof:
    """A finite divergence is not negative, nor is a mean or a sum of them, such as a mutual information."""
    posterior, prior = (kernel_of(name, y, *(law.variables if averaged else ())) for name in "KL")
    one, density = KL(posterior, prior), InformationDensity(posterior, prior)
    total = divergence(E(one, law) if averaged else one)
    given(Defined(total))
    claim = shows(total >= 0)
    if averaged:
        return step(claim, by=sandwich(0, one, one, law, kl_nonnegative(one)))
    return step(
        claim, by=algebra(inverse_density(posterior, prior), sandwich(1 - exp(-density), density, density, posterior))
    )


@theorem("the uniqueness of densities")
def kl_self(law: Law = P) -> Proof:
    """A law is at divergence 0 from itself."""
    return step(Eq(KL(law, law), 0), by=[own_density(law), termwise(InformationDensity(law, law), 0, law)])


@theorem("the integrability of the information density")
def absolute_information(law: Law = P, reference: Law = Q) -> Proof:
    """The negative part of the information density adds little to the divergence."""
    density = InformationDensity(law, reference)
    given(Defined(KL(law, reference)))
    claim = shows(within(0, E(Abs(density), law), KL(law, reference) + 2))
    return step(
        claim, by=algebra(inverse_density(law, reference), sandwich(0, Abs(density), density + 2 * exp(-density), law))
    )


@theorem("the definition of the marginal law")
def surely_under_marginal(event: Real = B(y), joint: Law = P * K, *, backwards: bool = False) -> Proof:
    """An event about the second variable is almost sure under the joint law just if it is under the marginal."""
    marginal, fails = Marginal(y, joint), Indicator(Not(event))
    known, wanted = (marginal, joint) if backwards else (joint, marginal)
    given(AlmostSurely(event, known), Defined(marginal))
    claim = shows(AlmostSurely(event, wanted))
    never = have(Eq(E(fails, wanted), 0), algebra(termwise(fails, 0, known), tower(E(fails, marginal))))
    return step(claim, by=outright(never, almost_sure(event, wanted)))


@theorem("the definition of the density")
def _within_support(law: Law = P, middle: Law = M, reference: Law = Q) -> Proof:
    given(AbsolutelyContinuous(law, reference), AbsolutelyContinuous(middle, reference))
    given(AlmostSurely(Density(middle, reference) > 0, law))
    claim = shows(AbsolutelyContinuous(law, middle))
    fails = Indicator(Not(A(x)))
    never = algebra(termwise(fails, 0, middle), radon_nikodym(E(fails, middle), reference))
    null = have(Eq(E(weighted(fails, middle, reference), reference), 0), never)
    return step(claim, by=is_dominated(law, middle, A, null, vanishing(weighted(fails, middle, reference), reference)))


@theorem("the chain rule for densities")
def _split_information(law: Law = P, middle: Law = M, reference: Law = Q) -> Proof:
    given(AbsolutelyContinuous(law, middle), AbsolutelyContinuous(middle, reference))
    parts = InformationDensity(law, middle) + InformationDensity(middle, reference)
    claim = shows(AlmostSurely(Eq(InformationDensity(law, reference), parts), law))
    return step(claim, by=chained_density(law, middle, reference))


@theorem("direct calculation")
def _part_of_sum(a: Real, b: Real, c: Real) -> Proof:
    given(Eq(a, b + c))
    return step(Abs(c) <= a + exp(-b) + 2 * exp(-c))


@theorem("the chain rule for the divergence", misuse=CHANNEL)
def golden_formula(joint: Law = P * K, prior: Law = R) -> Proof:
    """The mean divergence from a prior is the mutual information plus the divergence of the marginal."""
    marginal = Marginal(y, joint)
    total, information, distance = E(KL(K, prior), P), E(KL(K, marginal), P), KL(marginal, prior)
    given(Or(Defined(total), And(Defined(information), Defined(distance))))
    claim = shows(Eq(total, information + distance))
    whole, inner, outer = (InformationDensity(a, b) for a, b in ((K, prior), (K, marginal), (marginal, prior)))
    split = have(AlmostSurely(Eq(whole, inner + outer), joint), _split_information(K, marginal, prior))
    added = step(
        claim,
        given=[Defined(information), Defined(distance)],
        by=algebra(split, tower(distance), termwise(whole, inner + outer, joint)),
    )
    supports = [
        AlmostSurely(AbsolutelyContinuous(K, prior), P),
        Defined(marginal),
        is_dominated(marginal, prior, B, surely_under_marginal(B(y), joint, backwards=False)),
        surely_under_marginal(Density(marginal, prior) > 0, joint, backwards=True),
        have(AlmostSurely(AbsolutelyContinuous(K, marginal), P), _within_support(K, marginal, prior)),
    ]
    # Each of the two parts has an integrable negative part, and their sum is integrable.
    inverses = [inverse_density(marginal, prior), tower(E(exp(-outer), marginal)), inverse_density(joint, marginal)]
    size = sandwich(0, Abs(outer), whole + exp(-inner) + 2 * exp(-outer), joint, _part_of_sum(whole, inner, outer))
    divided = algebra(supports, split, inverses, size, tower(distance), termwise(inner, whole - outer, joint))
    return step(claim, by=by_cases(Defined(total), divided, added))


@theorem("the convexity of the divergence", misuse=CHANNEL)
def kl_convexity(joint: Law = P * K, prior: Law = R) -> Proof:
    """A mixture is no further from a prior than its parts are on average."""
    marginal, total = Marginal(y, joint), E(KL(K, prior), P)
    given(Defined(total))
    claim = shows(KL(marginal, prior) <= total)
    return step(claim, by=algebra(golden_formula(joint, prior), kl_nonnegative(E(KL(K, marginal), P))))


IMAGE: Any = Marginal(y, P * K)
OTHER_IMAGE: Any = Marginal(y, Q * K, name="Q_y")


@theorem("the data-processing inequality")
def dominated_images(first: Law = IMAGE, second: Law = OTHER_IMAGE) -> Proof:
    """A kernel keeps absolute continuity."""
    given(AbsolutelyContinuous(P, Q), Defined(second))
    claim = shows(AbsolutelyContinuous(first, second))
    carried = [surely_under_marginal(B(y), Q * K, backwards=True), surely_under_marginal(B(y), P * K, backwards=False)]
    return step(claim, by=[Defined(first), is_dominated(first, second, B, carried)])


@theorem("the data-processing inequality", misuse="it needs the images of two laws under one kernel or function")
def data_processing(first: Law = IMAGE, second: Law = OTHER_IMAGE) -> Proof:
    """No kernel moves two laws apart. With r the ratio of the images, log r ≤ ı − 1 + r exp(−ı)."""
    given(Defined(KL(P, Q)), Defined(second))
    claim = shows(KL(first, second) <= KL(P, Q))
    r, density, joint = Density(first, second), InformationDensity(P, Q), P * K
    continuous = step(AbsolutelyContinuous(first, second), by=dominated_images(first, second))
    mass = [continuous, unit_mass(first, second), tower(E(r, second))]
    mean, tilted = E(r, K), r * exp(-density)
    signs = have(AlmostSurely(mean >= 0, Q), sandwich(0, r, r, K))
    same = termwise(E(tilted, K), mean * exp(-density), P, termwise(tilted, exp(-density) * r, K))
    small = step(E(tilted, joint) <= 1, by=algebra(mass, signs, tilted_mean(mean, P, Q), same))
    line, inverse = density - 1 + tilted, exp(-log(r))
    facts = [continuous, small, surely_under_marginal(r > 0, joint, backwards=True), Eq(E(density, joint), KL(P, Q))]
    size = [
        inverse_density(first, second),
        tower(E(inverse, first)),
        sandwich(0, Abs(log(r)), line + 2 * inverse, joint),
    ]
    return step(claim, by=algebra(facts, size, tower(KL(first, second)), sandwich(log(r), log(r), line, joint)))


_L, _both = kernel_of("L", y, x), (points * outputs).point("v")
PAIRS, OTHER_PAIRS = Law(_both, Pair(x, y), P * K), Law(_both, Pair(x, y), Q * _L)


STAGED = "it needs laws made as Law(p, Pair(x, y), P * K)"
_PRODUCT = If(Density(P, Q) > 0, Density(P, Q) * Density(K, _L), 0)
_AT_PAIR = _PRODUCT.subs({x: First(_both), y: Second(_both)})


@theorem("the chain rule for densities", misuse=STAGED)
def paired_density(first: Law = PAIRS, second: Law = OTHER_PAIRS) -> Proof:
    """The density of two joint laws is that of the first variable, times that of the second given it."""
    given(AbsolutelyContinuous(P, Q), AlmostSurely(AbsolutelyContinuous(K, _L), P), Defined(first), Defined(second))
    claim = shows(And(AbsolutelyContinuous(first, second), AlmostSurely(Eq(Density(first, second), _AT_PAIR), second)))
    a, b, event = Density(P, Q), Density(K, _L), predicate("C", points * outputs)
    hit = Indicator(event(Pair(x, y)))
    inner = E(hit * b, _L)
    moved = [tower(Pr(event(_both), first)), termwise(inner, E(hit, K), P, reweight(E(hit, K), _L))]
    moved += [radon_nikodym(E(inner, P), Q)]
    for f in (hit * _PRODUCT, Abs(hit * _PRODUCT)):
        cases = by_cases(a > 0, algebra(Defined(inner), termwise(f, a * (hit * b), _L)), algebra(termwise(f, 0, _L)))
        moved += [termwise(E(f, _L), weighted(inner, P, Q), Q, have(Eq(E(f, _L), weighted(inner, P, Q)), cases))]
    identified = has_density(
        _AT_PAIR, first, second, event, moved, tower(E(Indicator(event(_both)) * _AT_PAIR, second))
    )
    return step(claim, by=algebra(identified))


@theorem("the chain rule for the divergence", misuse=STAGED)
def kl_chain_rule(first: Law = PAIRS, second: Law = OTHER_PAIRS) -> Proof:
    """The divergence of two joint laws is that of the first variable, plus the mean one of the second given it."""
    near, far, joint = KL(P, Q), E(KL(K, _L), P), P * K
    given(Defined(near), Defined(far), Defined(second))
    claim = shows(Eq(KL(first, second), near + far))
    a, b, ratio, g = Density(P, Q), Density(K, _L), _PRODUCT, _AT_PAIR
    size = [sandwich(0, E(Abs(log(b)), K), KL(K, _L) + 2, P, absolute_information(K, _L))]
    size += [AlmostSurely(Eq(log(ratio), log(a) + log(b)), joint)]
    size += [sandwich(0, Abs(log(ratio)), Abs(log(a)) + Abs(log(b)), joint), tower(E(log(g), first))]
    parts = [termwise(InformationDensity(first, second), log(g), first), termwise(log(ratio), log(a) + log(b), joint)]
    return step(claim, by=algebra(paired_density(first, second), size, parts, Eq(E(log(a), joint), near)))
