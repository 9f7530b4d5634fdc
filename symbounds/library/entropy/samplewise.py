"""Data processing for mutual information, and the bounds that take a sample one example at a time."""

from symbounds.library.divergence import data_processing, kl_nonnegative
from symbounds.library.entropy.arbitrary import *
from symbounds.library.entropy.images import processed
from symbounds.library.entropy.separation import information_radius
from symbounds.library.independence import tower
from symbounds.library.information import channel, experiment, given_example
from symbounds.library.moments import cauchy_schwarz_sum
from symbounds.library.subgaussian import mgf
from symbounds.library.variational import transport
from symbounds.notation.symbolic.entropy import MutualInformation
from symbounds.tactics.integration import swap_surely

PROCESSING = "the data-processing inequality"
_results = Space("V")
v = _results.point("v")
_L, _statistic = kernel_of("L", v, y), declare("phi", outputs, to=_results)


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
def _marginal_mean(value: Variable, law: Law = _MARGINAL) -> Proof:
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
    sign = sandwich(0, exp(rate * g), exp(rate * g), source)
    moved = [sandwich(0, own, level, experiment, mgf(SubGaussian(g, source, sigma), rate), sign)]
    moved += [termwise(Abs(own), own, experiment, sign), _marginal_mean(moment, marginal)]
    small = step(
        ForAll(rate, E(exp(rate * function(x, v)), source * marginal) <= level),
        by=algebra(exists, moved, tonelli(E(moment, marginal), source)),
    )
    bound = transport(source * conditional, prior=marginal, X=function(x, v), sigma=sigma)
    staged = E(function(Z[k], v), sample * image)
    return step(claim, by=algebra(small, bound, given_example(staged, index=k), tower(staged)))


_J = partial_function("J", Integers, points)(i, x)


@theorem("Jensen's inequality", misuse="it needs Sum(E(sqrt(c * J), P), (i, 1, n)), and a bound on the sum of the J")
def sum_of_roots(roots: Pattern, total: Variable, law: Law = P, c: Real = ANY) -> Proof:
    """The earlier the root is taken, the smaller the result: the chain from a samplewise bound to a whole one."""
    root, mean = sqrt(c * _J), E(_J, law)
    first, second = roots(Sum(E(root, law), coordinates)), Sum(sqrt(c * mean), coordinates)
    given(AlmostSurely(And(ForEach(_J >= 0, coordinates), Sum(_J, coordinates) <= total), law))
    given(Defined(E(total, law)), n >= 1, c >= 0)
    claim = shows(And(first <= second, second / n <= sqrt(c * E(total, law) / n)))
    signs = sandwich(0, _J, _J, coordinates)
    swapped = [sandwich(0, Sum(_J, coordinates), total, law, signs), tonelli(E(Sum(_J, coordinates), law), coordinates)]
    summed = step(Sum(mean, coordinates) <= E(total, law), by=algebra(swapped))
    positive = step(
        ForEach(AlmostSurely(_J >= 0, law), coordinates),
        by=outright(swap_surely(AlmostSurely(ForEach(_J >= 0, coordinates), law))),
    )
    each = step(
        ForEach(And(mean >= 0, E(root, law) <= sqrt(c * mean)), coordinates), by=[summed, positive, Defined(mean)]
    )
    squares = [termwise(sqrt(c * mean) ** 2, c * mean, coordinates), cauchy_schwarz_sum(sqrt(c * mean), 1, coordinates)]
    return step(
        claim, by=[summed, each, algebra(sandwich(E(root, law), E(root, law), sqrt(c * mean), coordinates), squares)]
    )
