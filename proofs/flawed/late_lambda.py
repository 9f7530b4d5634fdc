"""λ optimised after the data are seen. It is the error behind the bounds that the corrigendum withdraws."""

from symbounds import *

from ..corrigendum.fixed_lambda import in_iid
from ..corrigendum.notation import delta, hypotheses, iid, lam, n, radius
from ..corrigendum.withdrawn import pac_bayes

_, _, fixed_pac_bayes, fixed_single_draw = in_iid


def best(information):
    return {lam: sqrt(2 * n * (information + log(1 / delta))) / iid.sigma}


d = Derivation("λ chosen after the data", "What is likely for each λ is not likely for all λ at once.")
d.assume(hypotheses(iid), delta < 1)

two_sided = pac_bayes(iid, Abs(iid.mean_gap))
d.step("late-lambda:argument", two_sided, by=choose(fixed_pac_bayes, best(iid.divergence)), expect="invalid")
d.step("late-lambda", two_sided, expect="refuted", witness="../corrigendum/witnesses/two-tails.json")

one_sided = Pr(iid.gen(iid.W) <= radius(iid, iid.density + log(1 / delta)), iid.joint) >= 1 - delta
d.step("late-lambda-single-draw:argument", one_sided, by=choose(fixed_single_draw, best(iid.density)), expect="invalid")
d.step(
    "late-lambda-single-draw",
    one_sided,
    expect="refuted",
    witness="witnesses/two-densities.json",
    note="One tail is enough: the density takes two values, and each spends about half of δ at its own best λ.",
)
