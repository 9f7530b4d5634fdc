"""A tail bound with the mutual information in place of the information density."""

from symbounds import *

s, delta, lam = standard(bounded=True), Symbol("delta", positive=True), Symbol("lambda", real=True)
n, gen, I = s.n, s.gen(s.W), s.information


def likely(event):
    return Pr(event, s.joint) >= 1 - delta


d = Derivation("Mutual information inside a tail bound", "A random quantity cannot give way to its mean in an event.")
d.assume(s.assumptions, s.absolute_continuity, Defined(I), delta < 1)
gap = d.step("information-in-tail:gap", s.centred_subgaussian, by=s.why_subgaussian)
with_density = d.step(
    "information-in-tail:density",
    likely(lam * gen <= lam**2 / (8 * n) + s.density + log(1 / delta)),
    by=markov(change_of_measure(average(mgf(gap, lam), s.prior), s.joint)),
)
mean = d.step("information-in-tail:mean", Eq(E(s.density, s.joint), I))
d.step(
    "information-in-tail:argument",
    likely(lam * gen <= lam**2 / (8 * n) + I + log(1 / delta)),
    by=[mean, with_density],
    expect="invalid",
    note="The information density is random, and may far exceed its mean. Choosing λ from I would be legal.",
)
d.step(
    "information-in-tail",
    likely(Abs(gen) <= sqrt((I + log(2 / delta)) / (2 * n))),
    expect="refuted",
    witness="witnesses/occasional-memoriser.json",
)
