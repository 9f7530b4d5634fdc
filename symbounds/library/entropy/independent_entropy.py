"""The entropy of an independent sample, and what an output can tell of fair bits."""

from symbounds.library.entropy.arbitrary import *
from symbounds.library.entropy.channels import information_below_input
from symbounds.library.independence import mean_of_sum
from symbounds.library.processes.congruence import same
from symbounds.library.sums import empty_sum, one_more_term
from symbounds.notation.symbolic.entropy import Entropy, MutualInformation
from symbounds.tactics.choices import at_value
from symbounds.tactics.primitives import congruence, extensionality, independence, undrawn

_twin = sample.of(ghost)
_mass = Pr(Eq(Z[i], x), factor)


def _agree(count: Any, twin: Any = ghost) -> Any:
    return ForAll(j, Implies(within(1, j, count), Eq(Z[j], twin[j])))


@theorem("independence")
def _all_agree(law: Law = _twin, count: Integer = k, sequence: Real = Z) -> Proof:
    """The masses of independent coordinates multiply."""
    given(Defined(law), k >= 0, k <= n, ForEach(_mass > 0, coordinates))
    claim = shows(Eq(Pr(_agree(k), _twin), exp(Sum(log(_mass), (i, 1, k)))))
    changed, fresh, last_one = redrawn(ghost, k + 1, x), factor.given(k + 1), Eq(Z[k + 1], x)
    longer, shorter, mass = _agree(k + 1, changed), _agree(k), _mass.subs(i, k + 1)
    forth = step(Implies(longer, shorter), by=algebra(at_value(longer, j)))
    back = step(Implies(And(shorter, last_one), longer), by=algebra(at_value(shorter, j), congruence(Z[j], Z[k + 1])))
    split = have(
        Eq(Indicator(longer), Indicator(shorter) * Indicator(last_one)), outright(forth, back, at_value(longer, k + 1))
    )
    each = termwise(
        Pr(longer, fresh),
        mass * Indicator(shorter),
        _twin,
        termwise(Indicator(longer), Indicator(shorter) * Indicator(last_one), fresh, split),
    )
    more = algebra(mass > 0, independence(Pr(_agree(k + 1), _twin), k + 1), each, one_more_term(log(_mass), (i, 1, k)))
    none = algebra(
        termwise(Indicator(_agree(0)), 1, _twin, have(_agree(0), algebra())), empty_sum(log(_mass), (i, 1, 0))
    )
    return step(claim, by=induction(k, 0, base=none, step=more))


def _elsewhere(sequence: Any, value: Any) -> Any:
    return ForAll(i, Implies(Or(i < 1, i > n), Eq(sequence[i], value)))


@theorem("the definition of a sequence")
def _same_sequences(first: Real = Z, second: Real = ghost, count: Integer = n) -> Proof:
    rests = [given(_elsewhere(each, Z[0])) for each in (Z, ghost)]
    claim = shows(Equivalent(Eq(Z, ghost), _agree(n)))
    forth = step(Implies(Eq(Z, ghost), _agree(n)), by=algebra(congruence(Z[j], ghost[j])))
    rebuilt = [Sequence(j, each[j]) for each in (Z, ghost)]
    every = have(ForAll(j, same(Z[j], ghost[j])), algebra([at_value(each, j) for each in (*rests, _agree(n))]))
    back = step(
        Eq(Z, ghost),
        given=_agree(n),
        by=outright(every, congruence(*rebuilt), extensionality(Z), extensionality(ghost)),
    )
    return step(claim, by=outright(forth, have(Implies(_agree(n), Eq(Z, ghost)), back)))


@theorem("independence", misuse="it needs a law made by Independent")
def entropy_of_sample(law: Law = sample) -> Proof:
    """The entropies of independent coordinates add up."""
    each = Entropy(factor)
    given(n >= 0, ForEach(Defined(each), coordinates))
    claim, length = shows(Eq(Entropy(law), Sum(each, coordinates))), Abs(log(_mass))
    exists = step(Defined(law))
    total = step(
        Eq(E(Sum(length, coordinates), law), Sum(each, coordinates)),
        by=algebra(exists, mean_of_sum(Sum(length, coordinates), law)),
    )
    outside = _elsewhere(Z, ghost[0])
    rest = step(AlmostSurely(AlmostSurely(outside, law), _twin), by=outright(exists, undrawn(law, law)))
    own = _elsewhere(Z, Z[0])
    twice = step(
        AlmostSurely(AlmostSurely(own, law), _twin), by=[rest, algebra(Eq(Z[0], ghost[0]), Eq(Z[i], ghost[0]))]
    )
    flat = step(AlmostSurely(own, law), by=outright(regardless(twice)))
    theirs = _elsewhere(ghost, Z[0])
    equal = have(Equivalent(Eq(Z, ghost), _agree(n)), _same_sequences(Z, ghost, n))
    mass = Pr(Eq(Z, ghost), _twin)
    known = [
        termwise(Indicator(Eq(Z, ghost)), Indicator(_agree(n)), _twin, own, theirs, equal),
        _all_agree(_twin, n, Z),
    ]
    known += [
        termwise(log(_mass), -length, coordinates, is_chance(Eq(Z[i], x), factor)),
        sandwich(0, length, length, coordinates),
    ]
    summed = agreeing(Abs(log(mass)), Sum(length, coordinates), law, known)
    return step(claim, by=algebra(exists, total, rest, flat, summed))


_bit, _bits = Reals.point("b"), Reals.sequence("S")
_FAIR = Bernoulli(_bit, Rational(1, 2))
_FROM_BITS = Independent(_bits, _FAIR, n) * kernel_of("K", y, _bits)


@theorem(
    "bounding information by entropy", misuse="it needs the joint law of independent fair bits and of one more variable"
)
def information_of_bits(joint: Law = _FROM_BITS) -> Proof:
    """No output tells more than n log 2 of n fair bits."""
    bits = earlier(joint)
    given(n >= 0, Defined(Marginal(y, joint)))
    claim = shows(within(0, MutualInformation(_bits, y, joint), n * log(2)))
    one = step(Eq(Entropy(_FAIR), log(2)))
    total = termwise(Entropy(_FAIR), log(2), coordinates)
    return step(claim, by=algebra(one, entropy_of_sample(bits), total, information_below_input(joint)))
