"""The mutual information of a channel, against the entropies of its input and its output."""

from symbounds.library.changes_of_law import A, has_density, is_dominated, reweight
from symbounds.library.divergence import CHANNEL, B, inverse_density, kl_nonnegative
from symbounds.library.entropy.arbitrary import *
from symbounds.library.entropy.orders import kl_of_bounded_ratio
from symbounds.library.entropy.shannon import entropy_of_function, entropy_of_range
from symbounds.library.expectations import almost_sure
from symbounds.library.independence import tower
from symbounds.notation.symbolic.entropy import Entropy, MutualInformation
from symbounds.tactics.primitives import congruence

_another = outputs.point("y'")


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
    return step(
        claim,
        by=algebra(continuous, low, kl_of_bounded_ratio(law, reference, 1 / c), kl_nonnegative(KL(law, reference))),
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
    alike = [congruence(chance, there), congruence(K, K.given(other)), is_chance(B(y), K.given(other))]
    part = [
        sandwich(chance * Indicator(Eq(x, other)), there, 1, P.of(other), Defined(K.given(other)), alike),
        tower(Pr(B(y), marginal)),
    ]
    weighs = have(ForAll(B, mass * chance <= Pr(B(y), marginal)), algebra(Defined(K), part))
    each = [is_chance(Eq(x, other), P.of(other)), weighs, _bounded_ratio(K, marginal, mass)]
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
    r, density = Density(law, reference), InformationDensity(law, reference)
    known = [[sandwich(0, same, 1, each.of(other)) for each in (law, reference)], r > 0, Eq(r, g)]
    split = step(AlmostSurely(Eq(density, Abs(log(q)) - Abs(log(p))), law), by=[ratio, algebra(known)])
    finite = sandwich(1 - exp(-density), density, Abs(log(q)), law)
    rest = termwise(Abs(log(p)), Abs(log(q)) - density, law)
    return step(claim, by=algebra(ratio, split, inverse_density(law, reference), finite, rest))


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
    constant = [regardless(AlmostSurely(own > 0, K)), termwise(Abs(log(own)), Abs(log(own)), K)]
    drawn = termwise(Abs(log(own)), E(Abs(log(own)), K), P, constant) if of_input else tower(Entropy(law))
    return step(claim, by=algebra(exists, equal, drawn))


@theorem("the definition of mutual information", misuse=CHANNEL)
def information_by_output(joint: Law = P * K) -> Proof:
    """I(x; y) = H(y) − E H[K], for a discrete output and any input. So it is at most H(y)."""
    H, marginal, information = Entropy(y, joint), Marginal(y, joint), MutualInformation(x, y, joint)
    given(Defined(H))
    claim = shows(And(Eq(information, H - E(Entropy(K), P)), within(0, information, H)))
    cross, each = E(Abs(log(_mass(marginal, _another))), K), [kl_by_masses(K, marginal), Entropy(K) >= 0]
    parts = [sandwich(0, KL(K, marginal), cross, P, each), termwise(Entropy(K), cross - KL(K, marginal), P, each)]
    return step(claim, by=algebra(_marginal_entropies(joint, of_input=False), parts))


@theorem("the chain rule for entropy", misuse=CHANNEL)
def entropy_in_stages(joint: Law = P * K) -> Proof:
    """H(x, y) = H[P] + E H[K]."""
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
    signs = [is_chance(Eq(x, other), P.of(other)), is_chance(Eq(y, _another), K.of(_another))]
    mass = Pr(same, P.of(other) * later)
    product = termwise(Pr(same, later), q * Indicator(Eq(x, other)), P.of(other), inner)
    lengths = agreeing(Abs(log(q)), Abs(log(mass)) - Abs(log(p)), joint, mass > 0, signs, product)
    return step(claim, by=algebra(first, termwise(E(Abs(log(p)), K), Abs(log(p)), P), lengths))


@theorem("the definition of mutual information", misuse=CHANNEL)
def information_as_entropies(joint: Law = P * K) -> Proof:
    """I(x; y) = H(x) + H(y) − H(x, y), where both are discrete."""
    first, second, both = (Entropy(values, joint) for values in (x, y, (x, y)))
    given(Defined(both))
    claim = shows(Eq(MutualInformation(x, y, joint), first + second - both))
    return step(
        claim, by=algebra(entropy_of_function(second, both), entropy_in_stages(joint), information_by_output(joint))
    )


_label = Symbol("v", integer=True)
_CHOICE = P * kernel_of("K", _label, x)


@theorem("bounding information by entropy", misuse=CHANNEL)
def information_of_range(joint: Law = _CHOICE, low: Integer = ANY, high: Integer = ANY) -> Proof:
    """An output that takes few values tells little."""
    given(AlmostSurely(within(low, _label, high), joint), Defined(E(1, joint)))
    claim = shows(within(0, MutualInformation(x, _label, joint), log(high - low + 1)))
    return step(claim, by=algebra(entropy_of_range(Entropy(_label, joint), low, high), information_by_output(joint)))
