"""The single-draw bound of Hellström and Durisi, from the strong converse."""

from symbounds import *

s, gamma, delta = standard(), Symbol("gamma", real=True), Symbol("delta", positive=True)
n, sigma, w, W = s.n, s.sigma, s.w, s.W
p = define("p", (), Pr(s.density > gamma, s.joint))
level = gamma + log(2 / (delta - p))
radius = sqrt(2 * sigma**2 / n * level)

d = Derivation("The strong converse bound", "Where the information density is small, the sample is nearly fresh.")
d.assume(s.assumptions, s.absolute_continuity, p < delta, delta < 1)
whole = d.step("strong-converse:whole", 1 <= p + exp(gamma), by=strong_converse(Eq(W, W), s.joint, s.prior, gamma))
sign = d.step("strong-converse:sign", level > 0, by=whole)
gap = d.step("strong-converse:gap", s.centred_subgaussian)
share = (delta - p) * exp(-gamma)
both = subgaussian_tail(gap, radius, two_sided=True)
tail = d.step("strong-converse:tail", Pr(Abs(s.gen(w)) > radius, s.sample) <= share, by=[sign, both])
rare = d.step("strong-converse:rare", Pr(Abs(s.gen(W)) > radius, s.product) <= share, by=tail)
d.step(
    "strong-converse",
    Pr(Abs(s.gen(W)) <= radius, s.joint) >= 1 - delta,
    by=[sign, rare, strong_converse(Abs(s.gen(W)) > radius, s.joint, s.prior, gamma)],
)
