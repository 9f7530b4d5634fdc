"""The corrected bounds, (1) to (8). The two settings share one derivation."""

from symbounds import *

from .notation import delta, iid, lam, n, subset

d = Derivation("The corrected bounds")
d.assume(delta < 1)


def corrected_bounds(s, subgaussian, labels):
    """From "gen is centred and σ/√n-sub-Gaussian" to the PAC-Bayesian and single-draw bounds."""
    moment, exponential, pac_bayes, single_draw = labels
    w, W, gen, D, i = s.w, s.W, s.gen, s.divergence, s.density
    c, scale = (n - 1) / (2 * s.sigma**2), 2 * s.sigma**2 / (n - 1)
    any_lambda = d.step(
        f"{moment}:any-lambda",
        E(exp(lam * n * gen(w) ** 2 / (2 * s.sigma**2)), s.sample) <= 1 / sqrt(1 - lam),
        by=subgaussian_square(subgaussian, lam),
        given=[lam >= 0, lam < 1],
    )
    eq1 = d.step(moment, E(exp(c * gen(w) ** 2), s.sample) <= sqrt(n), by=choose(any_lambda, {lam: 1 - 1 / n}))
    exponent = c * gen(W) ** 2 - log(sqrt(n)) - i
    with d.assuming(s.absolute_continuity):
        eq2 = d.step(
            exponential, E(exp(exponent), s.joint) <= 1, by=change_of_measure(average(eq1, s.reference), to=s.joint)
        )
        with d.assuming(n >= 2):
            likely = d.step(
                f"{pac_bayes}:markov",
                Pr(E(exp(exponent), s.posterior) <= 1 / delta, s.data) >= 1 - delta,
                by=markov(eq2, delta, over=s.data),
            )
            squared = d.step(
                f"{pac_bayes}:jensen",
                Pr(Implies(Defined(D), c * E(gen(W) ** 2, s.posterior) <= D + log(sqrt(n) / delta)), s.data)
                >= 1 - delta,
                by=on_event(likely, jensen(exp, exponent, s.posterior)),
            )
            d.step(
                pac_bayes,
                Pr(Implies(Defined(D), Abs(s.mean_gap) <= sqrt(scale * (D + log(sqrt(n) / delta)))), s.data)
                >= 1 - delta,
                by=on_event(squared, jensen(lambda x: x**2, gen(W), s.posterior)),
            )
            d.step(
                single_draw,
                Pr(Abs(gen(W)) <= sqrt(scale * (i + log(sqrt(n) / delta))), s.joint) >= 1 - delta,
                by=markov(eq2, delta),
            )


with d.assuming(iid.assumptions):
    iid_gap = d.step("gen", iid.centred_subgaussian, by=subgaussian_sum(iid.assumptions[0], iid.sample))
    corrected_bounds(iid, iid_gap, "1234")

with d.assuming(subset.assumptions):
    each_pair = hoeffding_lemma(subset.pair_gap, subset.bit, -1, 1)
    subset_gap = d.step("genhat", subset.centred_subgaussian, by=subgaussian_sum(each_pair, subset.sample))
    corrected_bounds(subset, subset_gap, "5678")
