"""What an output tells of one example of an independent sample, and of all of them."""

from symbounds.library.arbitrary import *
from symbounds.library.changes_of_law import has_density, own_density, reweight, unit_mass
from symbounds.library.divergence import B, absolute_information, kl_convexity, kl_nonnegative
from symbounds.library.independence import moment_of_sum, redraw, tower
from symbounds.library.variational import variational_bound
from symbounds.tactics.integration import swap_surely

SAMPLE = "it needs the joint law of a sample made with Independent and of one more variable"
channel, _f = kernel_of("K", y, Z), partial_function("f", points, outputs)
experiment = sample * channel
marginal = Marginal(y, experiment)
_epsilon = Symbol("epsilon", real=True)


def _given_coordinate(index: Any) -> tuple[Any, Any]:
    """The law of the output given the sample with x at this index, and given just that x is there."""
    changed = channel.given(redrawn(Z, index, x))
    return changed, Marginal(y, sample * changed, name="P_{y|x}")


@theorem("conditioning on one example", misuse="the integrand must depend on the sample through just one coordinate")
def given_example(expression: Real = E(_f(Z[k], y), experiment), *, index: Integer = k) -> Proof:
    """A mean that sees one example and the output is the mean under their own joint law."""
    (changed, conditional), source, f = _given_coordinate(k), factor.given(k), _f(x, y)
    single, spread, own = source * conditional, source * sample * changed, _f(Z[k], y)
    size, single_size = E(Abs(own), experiment), E(Abs(f), single)
    given(k >= 1, k <= n, Defined(sample), Or(Defined(size), Defined(single_size)))
    claim = shows(And(Eq(expression, E(f, single)), Defined(size), Defined(single_size)))

    def spread_out(value: Any) -> Any:
        moved = value.subs(x, redrawn(Z, k, x)[k])
        return [redraw(E(value.subs(x, Z[k]), experiment), k), termwise(value, moved, spread)]

    mixed = [termwise(E(g, conditional), E(g, sample * changed), source, tower(E(g, conditional))) for g in (f, Abs(f))]
    signed = sandwich(-Abs(own), own, Abs(own), experiment)
    twice = termwise(Abs(Abs(f)), Abs(f), spread)
    forward = step(claim, given=Defined(size), by=algebra(signed, spread_out(Abs(f)), spread_out(f), twice, mixed))
    moved = Abs(_f(redrawn(Z, k, x)[k], y))
    backward = [
        Defined(single_size),
        termwise(E(Abs(f), sample * changed), E(Abs(f), conditional), source, tower(E(Abs(f), conditional))),
        termwise(moved, Abs(f), spread),
        termwise(Abs(E(moved, changed)), E(moved, changed), source * sample, sandwich(0, moved, moved, changed)),
        redraw(size, k),
    ]
    return step(claim, by=by_cases(Defined(size), forward, [backward, forward]))


def _score(conditional: Any) -> Any:
    """The information density, cut off at log ε so that it has an exponential moment under the product law."""
    ratio = Density(conditional, marginal)
    return log(ratio + If(ratio > 0, 0, _epsilon))


@theorem("the convexity of the divergence")
def _one_example(joint: Law = experiment, index: Integer = k, epsilon: Real = _epsilon) -> Proof:
    (changed, conditional), source = _given_coordinate(k), factor.given(k)
    ratio, divergence, score = Density(conditional, marginal), KL(conditional, marginal), _score(conditional)
    information, whole = E(divergence, source), E(KL(channel, marginal), sample)
    given(k >= 1, k <= n, epsilon > 0, Defined(sample), Defined(marginal), Defined(whole))
    small = AlmostSurely(E(exp(score), source) <= exp(epsilon), marginal)
    mean = E(score.subs(x, Z[k]), joint)
    has_mean = And(Eq(mean, information), Defined(E(Abs(score.subs(x, Z[k])), joint)))
    claim = shows(And(information >= 0, has_mean, small))
    convex = [kl_convexity(sample * changed, marginal), kl_nonnegative(divergence)]
    above = E(KL(changed, marginal), sample)
    sign = step(information >= 0, by=algebra(redraw(whole, k), sandwich(0, divergence, above, source, convex)))
    continuous = step(AlmostSurely(AbsolutelyContinuous(conditional, marginal), source), by=sign)
    sizes = sandwich(
        0, E(Abs(log(ratio)), conditional), divergence + 2, source, absolute_information(conditional, marginal)
    )
    same = [termwise(a, b, source * conditional) for a, b in ((Abs(score), Abs(log(ratio))), (score, log(ratio)))]
    mean_score = step(has_mean, by=algebra(sign, sizes, same, given_example(mean)))
    # The density has mean 1 in x, because that mean is a density of the marginal against itself.
    mass, hit, apart = E(ratio, source), Indicator(B(y)), source * marginal
    reweighted = termwise(
        E(hit * ratio, marginal), E(hit, conditional), source, reweight(E(hit, conditional), marginal)
    )
    finite = [
        termwise(E(ratio, marginal), 1, source, unit_mass(conditional, marginal)),
        tonelli(E(ratio, apart), marginal),
    ]
    weighs = [
        tower(E(hit, marginal)),
        given_example(E(hit, joint), index=k),
        reweighted,
        tonelli(E(hit * ratio, apart), marginal),
    ]
    weighs += [termwise(hit * mass, E(hit * ratio, source), marginal, termwise(hit * ratio, hit * ratio, source))]
    identified = outright(continuous, finite, has_density(mass, marginal, marginal, B, weighs))
    is_density = step(AlmostSurely(Eq(Density(marginal, marginal), mass), marginal), by=identified)
    normalised = step(AlmostSurely(Eq(mass, 1), marginal), by=[is_density, own_density(marginal)])
    moment = algebra(sandwich(0, exp(score), ratio + epsilon, source))
    return step(claim, by=[sign, mean_score, step(small, by=[continuous, normalised, moment])])


@theorem("the superadditivity of information about independent examples", misuse=SAMPLE)
def superadditivity(joint: Law = experiment) -> Proof:
    """An output tells no more about independent examples one by one than about all of them together."""
    conditional = _given_coordinate(i)[1]
    each, score = E(KL(conditional, marginal), factor), _score(conditional)
    total, information = Sum(each, coordinates), E(KL(channel, marginal), sample)
    given(n >= 1, Defined(information))
    claim = shows(total <= information)
    term = score.subs(x, Z[i])
    f, slack = Sum(term, coordinates), Sum(_epsilon, coordinates)
    one = [Defined(marginal), _one_example(joint, i, _epsilon)]
    means = have(ForEach(And(each >= 0, Eq(E(term, joint), each)), coordinates), one)
    moments = have(ForEach(AlmostSurely(E(exp(score), factor) <= exp(_epsilon), marginal), coordinates), one)
    # The exponential moment of the sum of the scores factorises under the product law.
    product = [moment_of_sum(score, _epsilon, n, sample), sandwich(0, exp(f), exp(f), sample)]
    moment = have(
        E(exp(f), sample * marginal) <= exp(slack),
        algebra(
            Defined(marginal),
            swap_surely(moments),
            sandwich(0, E(exp(f), sample), exp(slack), marginal, product),
            tonelli(E(exp(f), marginal * sample), sample),
        ),
    )
    summed = [termwise(E(term, joint), each, coordinates), tonelli(Sum(E(term, joint), coordinates), joint)]
    reasons = algebra(means, summed, variational_bound(moment, joint), termwise(_epsilon, _epsilon, coordinates))
    nearly = step(total <= information + n * _epsilon, given=_epsilon > 0, by=reasons)
    half = choose(nearly, {_epsilon: (total - information) / (2 * n)})
    return step(claim, by=[choose(nearly, {_epsilon: 1}), by_cases(total > information, algebra(half))])
