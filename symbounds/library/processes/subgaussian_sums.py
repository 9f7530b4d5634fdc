"""A sum along a process is sub-Gaussian if its terms are, given the past. The search then has its tails and moments."""

from symbounds.library.processes.arbitrary import *
from symbounds.library.processes.exponential import Y, conditional_hoeffding, exponential_supermartingale, mean
from symbounds.library.processes.martingales import martingale_mean
from symbounds.library.processes.tower import mean_of_draw, tower_rule
from symbounds.library.subgaussian import mgf
from symbounds.library.sums import empty_sum

AZUMA = "the Azuma–Hoeffding inequality"


@theorem(AZUMA)
def _moments_multiply(value: Variable = Y, law: Law = process, time: Integer = n, c: Real = ANY) -> Proof:
    given(Adapted(Y, law), AtEachTime(mean(exp(Y)) <= exp(c), law), AtEachTime(Defined(Y), law), Defined(law), n >= 0)
    claim, M = shows(E(exp(up_to(n, Y)), law) <= exp(n * c)), exp(up_to(t, Y) - Sum(c, (j, 1, t)))
    first = termwise(at(M, 0), 1, law, empty_sum(at(Y, j), (j, 1, 0)), empty_sum(c, (j, 1, 0)))
    falls = step(
        E(at(M, n), law) <= 1, by=algebra(exponential_supermartingale(Y, c, law), martingale_mean(M, law, n), first)
    )
    scaled = termwise(exp(up_to(n, Y)), exp(n * c) * at(M, n), law)
    return step(claim, by=algebra(falls, Eq(Sum(c, (j, 1, n)), n * c), scaled))


def _from_moments(term: Any, centre: Any, sigma: Any, law: Any, of_mean: Any, *by: Any) -> Proof:
    """The terms have this mean, and the reasons bound their centred moments given the past."""
    total, centred, exponent = up_to(n, term), rate * (term - centre), rate**2 * sigma**2 / 2
    claim = shows(SubGaussian(total, law, sqrt(n) * sigma))
    one = step(ForEach(Eq(E(term, law), centre), (t, 1, n)), by=of_mean)
    added = [termwise(E(term, law), centre, (t, 1, n)), tonelli(Sum(E(term, law), (t, 1, n)), law)]
    means = step(Eq(E(total, law), n * centre), by=algebra(one, added))
    each = step(AtEachTime(over_next_draw(exp(centred), law) <= exp(exponent), law), by=by)
    moments = step(
        E(exp(up_to(n, centred)), law) <= exp(n * exponent), by=[each, _moments_multiply(centred, law, n, exponent)]
    )
    linear = [Eq(Sum(1, (j, 1, n)), n), termwise(at(centred, j), rate * at(term, j) - rate * centre, (j, 1, n))]
    same = termwise(exp(rate * (total - E(total, law))), exp(up_to(n, centred)), law, linear)
    return step(claim, by=[means, by_definition(algebra(moments, same))])


@theorem(AZUMA, tags=["notion"])
def subgaussian_martingale(value: Variable = Y, law: Law = process, low: Real = ANY, high: Real = ANY) -> Proof:
    """A martingale with bounded steps is sub-Gaussian."""
    given(Adapted(Y, law), ForEach(AlmostSurely(within(low, Y, high), law), (t, 1, oo)))
    given(AtEachTime(Eq(mean(Y), 0), law), Defined(law), n >= 0)
    bounded = [AlmostSurely(within(low, Y, high), law), sandwich(low, Y, high, law)]
    of_mean = algebra(bounded, AlmostSurely(Eq(mean(Y), 0), law), tower_rule(Y, law, t), termwise(mean(Y), 0, law))
    return _from_moments(Y, 0, (high - low) / 2, law, of_mean, conditional_hoeffding(Y, law, low, high, rate))


_f, _D = partial_function("f", points), Distribution("D", x)
_repeated: Any = Process(X, _D, t)


@theorem("independence", tags=["notion"])
def subgaussian_stream(law: Law = _repeated, sigma: Real = ANY) -> Proof:
    """So is a sum of sub-Gaussian terms from independent draws of one law."""
    known, _ = given(SubGaussian(_f(x), _D, sigma), n >= 0)
    return _from_moments(
        _f(X[t]),
        E(_f(x), _D),
        sigma,
        law,
        algebra(mgf(known, 0), mean_of_draw(law, t)),
        given_the_past(algebra(mgf(known, rate))),
    )
