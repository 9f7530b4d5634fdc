"""Information bounds. Nothing is stored for the steps of this proof."""

from symbounds import *

s = standard(bounded=True)
n, W, w, gen, I, i = s.n, s.W, s.w, s.gen, s.information, s.density
delta, lam, C = symbols("delta lambda C", positive=True)
d = Derivation("Information bounds")
d.assume(s.assumptions, s.absolute_continuity, Defined(I), delta < 1)
gap = d.step("gap", s.centred_subgaussian, by=s.why_subgaussian)
mean = d.step("mean", Abs(E(gen(W), s.joint)) <= sqrt(I / (2 * n)), by=decoupling(gap))
d.step("rate", Abs(E(gen(W), s.joint)) <= sqrt(C * log(n) / (2 * n)), by=mean, given=I <= C * log(n))
exponent = lam * gen(W) - lam**2 / (8 * n) - i
exponential = d.step(
    "exponential",
    E(exp(exponent), s.joint) <= 1,
    by=change_of_measure(average(mgf(gap, lam), s.reference), to=s.joint),
)
single = d.step(
    "single",
    Pr(gen(W) <= lam / (8 * n) + (i + log(1 / delta)) / lam, s.joint) >= 1 - delta,
    by=markov(exponential, delta),
)
d.step(
    "root-n",
    Pr(gen(W) <= (Rational(1, 8) + i + log(1 / delta)) / sqrt(n), s.joint) >= 1 - delta,
    by=choose(single, {lam: sqrt(n)}),
)
