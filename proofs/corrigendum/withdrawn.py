"""The four bounds that the corrigendum withdraws: the arguments given for them in 2020, and whether they are true."""

from symbounds import *

from .fixed_lambda import in_iid, in_subset
from .notation import delta, hypotheses, iid, lam, n, radius, same_support, subset

d = Derivation("The withdrawn bounds")
d.assume(delta < 1)


def pac_bayes(s, gap):
    D = s.divergence
    return Pr(Implies(Defined(D), gap <= radius(s, D + log(1 / delta))), s.data) >= 1 - delta


def single_draw(s):
    return Pr(Abs(s.gen(s.W)) <= radius(s, s.density + log(1 / delta)), s.joint) >= 1 - delta


def argument(label, claim, s, fixed, information):
    """Minimise the bound over λ, as the 2020 paper does."""
    best = sqrt(2 * n * (information + log(1 / delta))) / s.sigma
    d.step(f"{label}:printed-proof", claim, by=choose(fixed, {lam: best}), expect="invalid")


def refutation(label, claim, s, witness):
    d.step(label, claim, expect="refuted", witness=witness)
    d.step(f"{label}:same-support", claim, given=same_support(s), expect="refuted", witness=witness)


with d.assuming(hypotheses(iid)):
    argument("2020:26", pac_bayes(iid, Abs(iid.mean_gap)), iid, in_iid[2], iid.divergence)
    refutation("2020:26", pac_bayes(iid, Abs(iid.mean_gap)), iid, "witnesses/two-tails.json")
    argument("2020:34", single_draw(iid), iid, in_iid[3], iid.density)
    refutation("2020:34", single_draw(iid), iid, "witnesses/two-tails.json")

with d.assuming(hypotheses(subset)):
    argument("2020:95", pac_bayes(subset, subset.mean_gap), subset, in_subset[2], subset.divergence)
    d.step(
        "2020:95", pac_bayes(subset, subset.mean_gap), expect="unknown", note="Open: no proof and no witness is known."
    )
    argument("2020:98", single_draw(subset), subset, in_subset[3], subset.density)
    refutation("2020:98:any-kernel", single_draw(subset), subset, "witnesses/any-kernel.json")

half = random_subset(training_half_only=True)
d.step(
    "2020:98",
    single_draw(half),
    given=hypotheses(half),
    expect="unknown",
    note="Open for an algorithm that sees only its training half: no proof and no witness is known.",
)
