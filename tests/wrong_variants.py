"""Wrong variants of the corrigendum's proofs. Each changes one thing in a step that is otherwise as in `proofs/`.

`truth` is model-labelled: "false" where the claim is known to be false, "true" where only the argument is wrong,
and "open" where we do not know.
"""

from typing import NamedTuple

from symbounds.proofs.corrigendum import corrected, fixed_lambda
from symbounds.proofs.corrigendum.notation import delta, hypotheses, iid, lam, n, subset, t

from symbounds import (
    Abs,
    AbsolutelyContinuous,
    And,
    Defined,
    Derivation,
    Distribution,
    E,
    Eq,
    Implies,
    Norm,
    Pr,
    Rational,
    Step,
    SubGaussian,
    average,
    change_of_measure,
    choose,
    exact_change_of_measure,
    exp,
    hoeffding_lemma,
    jensen,
    log,
    markov,
    markov_tail,
    on_event,
    sqrt,
    standard,
    subgaussian_square,
    subgaussian_sum,
    union_bound,
)


class Variant(NamedTuple):
    name: str
    truth: str
    step: Step


VARIANTS = []


def variant(name, truth, claim, by, given):
    d = Derivation(name)
    d.assume(delta < 1, given)
    VARIANTS.append(Variant(name, truth, d.step(name, claim, by=by)))


def of_the_corrected_bounds(s, gap, labels):
    one, two, three, four = labels
    step, w, W, gen, D, i, sigma = corrected.d, s.w, s.W, s.gen, s.divergence, s.density, s.sigma
    c, loss, standing = (n - 1) / (2 * sigma**2), list(s.assumptions), hypotheses(s)
    two_or_more = [*standing, n >= 2]

    def moment(factor, bound):
        return E(exp(factor * gen(w) ** 2), s.sample) <= bound

    at_best = choose(step[f"{one}:any-lambda"], {lam: 1 - 1 / n})
    variant(f"({one}) n for n - 1", "false", moment(n / (2 * sigma**2), sqrt(n)), at_best, loss)
    variant(f"({one}) no root of n", "false", moment(c, 1), at_best, loss)
    variant(f"({one}) halved bound", "false", moment(c, sqrt(n) / 2), at_best, loss)
    variant(f"({one}) doubled exponent", "false", moment(2 * c, sqrt(n)), at_best, loss)
    variant(f"({one}) lambda = 1", "false", moment(n / (2 * sigma**2), sqrt(n)), subgaussian_square(gap, 1), loss)
    variant(
        f"({one}) lambda up to 1",
        "false",
        moment(lam * n / (2 * sigma**2), 1 / sqrt(1 - lam)),
        subgaussian_square(gap, lam),
        [*loss, lam >= 0, lam <= 1],
    )
    variant(
        f"({one}) negative lambda",
        "false",
        moment(lam * n / (2 * sigma**2), 1 / sqrt(1 - lam)),
        subgaussian_square(gap, lam),
        [*loss, lam < 1],
    )

    def exponential(exponent):
        return E(exp(exponent), s.joint) <= 1

    changed, exponent = (
        change_of_measure(average(step[one], s.reference), to=s.joint),
        c * gen(W) ** 2 - log(sqrt(n)) - i,
    )
    variant(f"({two}) no density", "false", exponential(c * gen(W) ** 2 - log(sqrt(n))), changed, standing)
    variant(f"({two}) density added", "false", exponential(c * gen(W) ** 2 - log(sqrt(n)) + i), changed, standing)
    variant(f"({two}) no root of n", "false", exponential(c * gen(W) ** 2 - i), changed, standing)
    variant(f"({two}) as an equation", "false", Eq(E(exp(exponent), s.joint), 1), changed, standing)
    variant(f"({two}) continuity dropped", "open", exponential(exponent), changed, loss)
    reverse = AbsolutelyContinuous(s.product, s.joint)
    variant(f"({two}) continuity reversed", "open", exponential(exponent), changed, [*loss, reverse])

    def pac_bayes(radicand, level=1 - delta):
        return Pr(Implies(Defined(D), Abs(s.mean_gap) <= sqrt(radicand)), s.data) >= level

    def single_draw(radicand, level=1 - delta):
        return Pr(Abs(gen(W)) <= sqrt(radicand), s.joint) >= level

    squared = on_event(step[f"{three}:jensen"], jensen(lambda x: x**2, gen(W), s.posterior))
    for label, bound, by, J in ((three, pac_bayes, squared, D), (four, single_draw, markov(step[two], delta), i)):
        cost = J + log(sqrt(n) / delta)
        variant(f"({label}) n for n - 1", "open", bound(2 * sigma**2 / n * cost), by, two_or_more)
        variant(f"({label}) no root of n", "open", bound((J + log(1 / delta)) / c), by, two_or_more)
        variant(f"({label}) halved constant", "false" if s is iid else "open", bound(cost / (2 * c)), by, two_or_more)
        variant(f"({label}) n >= 1", "false", bound(cost / c), by, standing)
        variant(f"({label}) no information", "false", bound(log(sqrt(n) / delta) / c), by, two_or_more)
        variant(f"({label}) no delta", "false", bound((J + log(sqrt(n))) / c), by, two_or_more)
        variant(f"({label}) surely", "false", bound(cost / c, 1), by, two_or_more)

    mean, mean_square = s.mean_gap, E(gen(W) ** 2, s.posterior)
    reversed_jensen = Pr(Implies(Defined(mean_square), mean_square <= mean**2), s.data) >= 1 - delta
    variant(f"({three}) Jensen the wrong way round", "false", reversed_jensen, squared, two_or_more)
    signed = Pr(gen(w) >= t, s.sample) <= E(gen(w), s.sample) / t
    variant(f"({one}) Markov on a signed variable", "false", signed, [gap, markov_tail(E(gen(w), s.sample), t)], loss)


of_the_corrected_bounds(iid, corrected.iid_gap, "1234")
of_the_corrected_bounds(subset, corrected.subset_gap, "5678")

gen, w, W, sigma, P_Z, D, G = iid.gen, iid.w, iid.W, iid.sigma, iid.sample, iid.divergence, iid.mean_gap
summed = subgaussian_sum(iid.assumptions[0], P_Z)
variant("gen is σ/n-sub-Gaussian", "false", SubGaussian(gen(w), P_Z, sigma / n), summed, iid.assumptions)
variant("gen has mean σ", "false", Eq(E(gen(w), P_Z), sigma), summed, iid.assumptions)
variant("gen with no assumption", "false", SubGaussian(gen(w), P_Z, sigma / sqrt(n)), summed, [])
half = Rational(1, 2)
for name, low in (("the pair gap lies in [0, 1]", 0), ("the gap is 1/(2√n)-sub-Gaussian", -1)):
    claim = And(Eq(E(subset.gen(w), subset.sample), 0), SubGaussian(subset.gen(w), subset.sample, half / sqrt(n)))
    by = subgaussian_sum(hoeffding_lemma(subset.pair_gap, subset.bit, low, 1), subset.sample)
    variant(name, "false", claim, by, subset.assumptions)

peeking = standard(prior=Distribution("Q", W, given=iid.Z))
variant(
    "a prior that sees the data",
    "false",
    E(exp((n - 1) / (2 * sigma**2) * gen(W) ** 2 - log(sqrt(n)) - peeking.density), iid.joint) <= 1,
    change_of_measure(average(corrected.d["1"], peeking.prior), to=iid.joint),
    hypotheses(peeking),
)
variant(
    "the change of measure as an equation",
    "false",
    Eq(E(exp(-iid.density), iid.joint), 1),
    exact_change_of_measure(E(1, iid.product), to=iid.joint),
    iid.absolute_continuity,
)

eq32, eq33, moments = fixed_lambda.eq32, fixed_lambda.eq33, [*hypotheses(iid), Defined(Norm(D, P_Z, t))]
spread, relaxed = lam**2 * sigma**2 / (2 * n), Norm(D, P_Z, t) / delta ** (1 / t)
both = union_bound(eq32, eq33)
variant(
    "(9) 1 - δ for 1 - 2δ",
    "open",
    Pr(spread - lam * G + relaxed + log(1 / delta) >= 0, P_Z) >= 1 - delta,
    both,
    moments,
)
variant("(9) no logarithm", "false", Pr(spread - lam * G + relaxed >= 0, P_Z) >= 1 - 2 * delta, both, moments)
variant("(9) no λ² term", "false", Pr(-lam * G + relaxed + log(1 / delta) >= 0, P_Z) >= 1 - 2 * delta, both, moments)
variant("(9) no divergence", "false", Pr(spread - lam * G + log(1 / delta) >= 0, P_Z) >= 1 - 2 * delta, both, moments)
variant("(33) no δ", "false", Pr(D <= Norm(D, P_Z, t), P_Z) >= 1 - delta, markov(E(Abs(D) ** t, P_Z), delta), moments)
variant(
    "(32) with λ chosen after the data",
    "false",
    Pr(Implies(Defined(D), Abs(G) <= sqrt(2 * sigma**2 / n * (D + log(1 / delta)))), P_Z) >= 1 - delta,
    choose(eq32, {lam: sqrt(2 * n * (D + log(1 / delta))) / sigma}),
    hypotheses(iid),
)
