"""Mutual information: data processing, and what it has to do with entropy."""

from symbounds.library.arbitrary import *
from symbounds.library.divergence import (
    CHANNEL,
    B,
    data_processing,
    inverse_density,
    kl_nonnegative,
)
from symbounds.library.entropy.events import information_radius
from symbounds.library.entropy.images import at_event, processed
from symbounds.library.entropy.shannon import entropy_of_function
from symbounds.library.expectations import almost_sure
from symbounds.library.independence import tower
from symbounds.library.information import channel, experiment, given_example
from symbounds.library.measures import A, has_density, is_dominated, reweight
from symbounds.library.subgaussian import mgf
from symbounds.library.variational import transport
from symbounds.notation.symbolic.entropy import Entropy, MutualInformation
from symbounds.tactics.primitives import congruence

PROCESSING = "the data-processing inequality"
_results = Space("V")
v, _another = _results.point("v"), outputs.point("y'")
_L, _statistic = kernel_of("L", v, y), declare("phi", outputs, to=_results)


def _information(source: Any, conditional: Any, marginal: Any) -> Any:
    return E(KL(conditional, marginal), source)


def _about_example(value: Any) -> tuple[Any, ...]:
    """The law of one example, and those of the value with and without it."""
    law = channel if value is y else Law(v, value, channel)
    changed = law.given(redrawn(Z, k, x))
    return factor.given(k), *(Marginal(law.variables[0], sample * each) for each in (changed, law))


@theorem(PROCESSING, misuse="it needs I(x; v) and I(x; y), where v is drawn from y alone, or is a function of it")
def information_processing(smaller: Pattern, larger: Pattern, *, of_example: bool = False) -> Proof:
    """What is made of the output tells no more of the input, or of one of its coordinates, than the output does."""
    if of_example:
        near, far = (
            smaller(MutualInformation(Z[k], _statistic(y), experiment)),
            larger(MutualInformation(Z[k], y, experiment)),
        )
        given(Defined(far))
        claim, event = shows(within(0, near, far)), predicate("C", _results)
        (source, *before), (_, *after) = _about_example(y), _about_example(_statistic(y))
        images = [
            have(
                ForAll(event, Eq(Pr(event(v), new), Pr(event(_statistic(y)), old))),
                algebra(Defined(old), Defined(new), tower(Pr(event(v), new)), tower(Pr(event(_statistic(y)), old))),
            )
            for old, new in zip(before, after, strict=True)
        ]
        reasons = [images, processed(_statistic, *before, *after), kl_nonnegative(KL(*after))]
        return step(claim, by=algebra(sandwich(0, KL(*after), KL(*before), source, reasons)))
    near, far = smaller(MutualInformation(x, v, P * K * _L)), larger(MutualInformation(x, y, P * K))
    marginal = Marginal(y, P * K)
    own, other = Marginal(v, K * _L), Marginal(v, marginal * _L)
    given(Defined(far), Defined(other))
    claim = shows(within(0, near, far))
    closer = sandwich(
        0, KL(own, other), KL(K, marginal), P, data_processing(own, other), kl_nonnegative(KL(own, other))
    )
    return step(claim, by=algebra(closer, information_radius(P * own, other), kl_nonnegative(near)))


_MARGINAL: Any = _about_example(_statistic(y))[2]


@theorem("the tower rule")
def marginal_mean(value: Variable, law: Law = _MARGINAL) -> Proof:
    """A mean under the law of a value of the output is a mean over the sample and the output."""
    plain = value.subs(v, _statistic(y))
    given(Defined(E(Abs(plain), experiment)))
    return step(shows(Eq(E(value, law), E(plain, experiment))), by=algebra(tower(E(value, law))))


_score = declare("g", points, _results)


@theorem(
    "the Donsker–Varadhan inequality at the best λ",
    misuse="it needs I(Z[i]; value), for a sample Z and a value of the output",
)
def evaluated_decoupling(information: Pattern, function: Map = _score, sigma: Real = ANY) -> Proof:
    """A centred sub-Gaussian function of an example and a value has a small mean, if one tells little of the other."""
    D, g = information(MutualInformation(Z[k], _statistic(y), experiment)), function(x, _statistic(y))
    source, conditional, marginal = _about_example(_statistic(y))
    given(ForAll(y, And(Eq(E(g, source), 0), SubGaussian(g, source, sigma))))
    given(Defined(D), Defined(sample), k >= 1, k <= n, sigma > 0)
    mean, level = E(E(function(Z[k], _statistic(y)), channel), sample), exp(rate**2 * sigma**2 / 2)
    claim, image = shows(Abs(mean) <= sqrt(2 * sigma**2 * D)), Law(v, _statistic(y), channel)
    moment, own = E(exp(rate * function(x, v)), source), E(exp(rate * g), source)
    exists = step(Defined(marginal))
    each = sandwich(
        0,
        own,
        level,
        experiment,
        mgf(SubGaussian(g, source, sigma), rate),
        sandwich(0, exp(rate * g), exp(rate * g), source),
    )
    moved = [
        each,
        termwise(Abs(own), own, experiment, sandwich(0, exp(rate * g), exp(rate * g), source)),
        marginal_mean(moment, marginal),
    ]
    small = step(
        ForAll(rate, E(exp(rate * function(x, v)), source * marginal) <= level),
        by=algebra(exists, moved, tonelli(E(moment, marginal), source)),
    )
    bound = transport(source * conditional, prior=marginal, X=function(x, v), sigma=sigma)
    staged = E(function(Z[k], v), sample * image)
    return step(claim, by=algebra(small, bound, given_example(staged, index=k), tower(staged)))


@theorem("the definition of the density")
def _bounded_ratio(law: Law = P, reference: Law = Q, c: Real = ANY) -> Proof:
    every = given(ForAll(A, c * Pr(A(x), law) <= Pr(A(x), reference)))
    given(c > 0)
    claim, r, fails = shows(within(0, KL(law, reference), -log(c))), Density(law, reference), Indicator(Not(A(x)))
    never = [
        at_event(every, A, x, Not(A(x))),
        termwise(fails, 0, reference),
        sandwich(0, fails, 1, law),
        almost_sure(A(x), law),
    ]
    continuous = step(AbsolutelyContinuous(law, reference), by=is_dominated(law, reference, A, never))
    high = Indicator(c * r > 1)
    excess = If(c * r > 1, c * r - 1, 0)
    none = [at_event(every, A, x, c * r > 1), reweight(E(high, law), reference, backwards=False)]
    none += [termwise(excess, c * (high * r) - high, reference), sandwich(0, excess, excess, reference)]
    zero = step(Eq(E(excess, reference), 0), by=algebra(continuous, none))
    low = step(AlmostSurely(c * r <= 1, law), by=[continuous, zero, vanishing(excess, reference)])
    density = InformationDensity(law, reference)
    return step(
        claim,
        by=algebra(
            continuous, low, inverse_density(law, reference), sandwich(1 - exp(-density), density, -log(c), law)
        ),
    )


def _mass(law: Any, twin: Any) -> Any:
    return Pr(Eq(law.variables[0], twin), law.of(twin))


@theorem("bounding information by entropy", misuse=CHANNEL)
def information_below_input(joint: Law = P * K) -> Proof:
    """An output tells no more than the entropy of the input."""
    marginal, mass = Marginal(y, joint), _mass(P, other)
    given(Defined(Entropy(P)), Defined(marginal))
    claim, chance = shows(within(0, MutualInformation(x, y, joint), Entropy(P))), Pr(B(y), K)
    there = chance.subs(x, other)
    alike = [congruence(chance, there), congruence(K, K.given(other)), sandwich(0, Indicator(B(y)), 1, K.given(other))]
    part = [
        sandwich(chance * Indicator(Eq(x, other)), there, 1, P.of(other), Defined(K.given(other)), alike),
        tower(Pr(B(y), marginal)),
    ]
    weighs = have(ForAll(B, mass * chance <= Pr(B(y), marginal)), algebra(Defined(K), part))
    each = [sandwich(0, Indicator(Eq(x, other)), 1, P.of(other)), weighs, _bounded_ratio(K, marginal, mass)]
    return step(claim, by=algebra(sandwich(0, KL(K, marginal), Abs(log(mass)), P, each)))


@theorem("the definition of the density")
def kl_by_masses(law: Law = P, reference: Law = Q) -> Proof:
    """Between discrete laws, the divergence is the cross-entropy less the entropy."""
    p, q = _mass(law, other), _mass(reference, other)
    cross = E(Abs(log(q)), law)
    given(Defined(cross))
    claim = shows(And(Eq(KL(law, reference), cross - Entropy(law)), KL(law, reference) >= 0))
    g, hit, same = If(q > 0, p / q, 0), Indicator(A(x)), Indicator(Eq(x, other))
    scale, third = If(q > 0, hit / q, 0), points.point("x''")
    there, mirrored = scale.subs(x, other), Indicator(Eq(other, x))
    f, twin = Abs(scale * same), law.of(other)
    chances = [Pr(Eq(end, third), reference.of(third)) for end in (x, other)]
    moved = [
        termwise(*(Indicator(Eq(end, third)) for end in (x, other)), reference.of(third)),
        congruence(A(x), A(other)),
    ]
    point = have(Eq(f, there * mirrored), by_cases(Eq(x, other), algebra(moved), algebra()))
    inner = termwise(
        E(f, reference), hit.subs(x, other), twin, chances[1] > 0, termwise(f, there * mirrored, reference, point)
    )
    outer = termwise(hit * g, E(f, twin), reference, termwise(f, scale * same, twin))
    identified = has_density(g, law, reference, A, inner, tonelli(E(f, twin * reference), reference), outer)
    ratio = step(
        And(AbsolutelyContinuous(law, reference), AlmostSurely(Eq(Density(law, reference), g), reference)),
        by=identified,
    )
    density, signs = (
        InformationDensity(law, reference),
        [sandwich(0, same, 1, each.of(other)) for each in (law, reference)],
    )
    split = step(
        AlmostSurely(Eq(density, Abs(log(q)) - Abs(log(p))), law),
        by=[
            ratio,
            Density(law, reference) > 0,
            Eq(Density(law, reference), g),
            algebra(signs, Density(law, reference) > 0, Eq(Density(law, reference), g)),
        ],
    )
    finite = sandwich(1 - exp(-density), density, Abs(log(q)), law)
    return step(
        claim,
        by=algebra(
            ratio, split, inverse_density(law, reference), finite, termwise(Abs(log(p)), Abs(log(q)) - density, law)
        ),
    )


@theorem("the tower rule")
def _marginal_entropies(joint: Law = P * K, *, of_input: bool = False) -> Proof:
    value, twin = (x, other) if of_input else (y, _another)
    law, copy = Marginal(value, joint), P.of(other) * K.given(other).of(_another)
    H, mass = Entropy(value, joint), Pr(Eq(value, twin), copy)
    given(Defined(H))
    own = _mass(law, twin)
    claim = shows(And(Eq(Entropy(law), H), Eq(E(Abs(log(own)), joint), H)))
    same = (
        termwise(Pr(Eq(value, twin), last(copy)), Indicator(Eq(value, twin)), P.of(other)) if of_input else tower(own)
    )
    exists = step(Defined(Marginal(y, joint)))
    equal = termwise(Abs(log(own)), Abs(log(mass)), joint, same)
    drawn = (
        termwise(
            Abs(log(own)),
            E(Abs(log(own)), K),
            P,
            regardless(AlmostSurely(own > 0, K)),
            termwise(Abs(log(own)), Abs(log(own)), K),
        )
        if of_input
        else tower(Entropy(law))
    )
    return step(claim, by=algebra(exists, equal, drawn))


@theorem("the definition of mutual information", misuse=CHANNEL)
def information_by_output(joint: Law = P * K) -> Proof:
    """I(x; y) = H(y) − E H(K), for a discrete output and any input. So it is at most H(y)."""
    H, marginal, information = Entropy(y, joint), Marginal(y, joint), MutualInformation(x, y, joint)
    given(Defined(H))
    claim = shows(And(Eq(information, H - E(Entropy(K), P)), within(0, information, H)))
    cross, each = E(Abs(log(_mass(marginal, _another))), K), [kl_by_masses(K, marginal), Entropy(K) >= 0]
    parts = [sandwich(0, KL(K, marginal), cross, P, each), termwise(Entropy(K), cross - KL(K, marginal), P, each)]
    return step(claim, by=algebra(_marginal_entropies(joint, of_input=False), parts))


@theorem("the chain rule for entropy", misuse=CHANNEL)
def entropy_in_stages(joint: Law = P * K) -> Proof:
    """H(x, y) = H(P) + E H(K)."""
    H, later = Entropy((x, y), joint), K.given(other).of(_another)
    given(Defined(H))
    claim = shows(And(Eq(H, Entropy(P) + E(Entropy(K), P)), Eq(Entropy(x, joint), Entropy(P))))
    p, q, same = _mass(P, other), _mass(K, _another), And(Eq(x, other), Eq(y, _another))
    first = step(
        Eq(Entropy(x, joint), Entropy(P)),
        by=algebra(entropy_of_function(Entropy(x, joint), H), _marginal_entropies(joint, of_input=True)),
    )
    alike = [
        termwise(Indicator(same), Indicator(Eq(y, _another)), later),
        congruence(Pr(Eq(y, _another), later), q),
        congruence(later, K),
    ]
    inner = have(
        Eq(Pr(same, later), q * Indicator(Eq(x, other))),
        by_cases(Eq(x, other), algebra(alike), algebra(Defined(q), termwise(Indicator(same), 0, later))),
    )
    signs = [
        sandwich(0, Indicator(Eq(x, other)), 1, P.of(other)),
        sandwich(0, Indicator(Eq(y, _another)), 1, K.of(_another)),
    ]
    mass = Pr(same, P.of(other) * later)
    product = have(
        Eq(Abs(log(q)), Abs(log(mass)) - Abs(log(p))),
        algebra(mass > 0, signs, termwise(Pr(same, later), q * Indicator(Eq(x, other)), P.of(other), inner)),
    )
    return step(
        claim,
        by=algebra(
            first,
            termwise(E(Abs(log(p)), K), Abs(log(p)), P),
            termwise(Abs(log(q)), Abs(log(mass)) - Abs(log(p)), joint, product),
        ),
    )


@theorem("the definition of mutual information", misuse=CHANNEL)
def information_as_entropies(joint: Law = P * K) -> Proof:
    """I(x; y) = H(x) + H(y) − H(x, y), where both are discrete."""
    first, second, both = (Entropy(values, joint) for values in (x, y, (x, y)))
    given(Defined(both))
    claim = shows(Eq(MutualInformation(x, y, joint), first + second - both))
    return step(
        claim, by=algebra(entropy_of_function(second, both), entropy_in_stages(joint), information_by_output(joint))
    )
