"""Occam's razor: one bound for every hypothesis to which a prior gives mass."""

from symbounds import *

s, delta = standard(bounded=True), Symbol("delta", positive=True)
n, w, gen, P_Z = s.n, s.w, s.gen, s.sample
prior = Distribution("P_0", w)
radius = sqrt((log(1 / Mass(prior, w)) + log(1 / delta)) / (2 * n))

d = Derivation("Occam's razor", "Hoeffding's inequality for each hypothesis, at a level in proportion to its prior.")
d.assume(s.assumptions, delta < 1)
gap = d.step("occam:gap", s.centred_subgaussian)
each = d.step(
    "occam:each",
    Pr(gen(w) <= radius, P_Z) >= 1 - delta * Mass(prior, w),
    by=subgaussian_tail(gap),
    given=Mass(prior, w) > 0,
)
occam = d.step(
    "occam", Pr(ForAll(w, Implies(Mass(prior, w) > 0, gen(w) <= radius)), P_Z) >= 1 - delta, by=union_by_prior(each)
)
