"""Alquier's bound, and a ball of posteriors. Nothing is stored for the steps of this proof."""

from symbounds import *

s = standard()
n, sigma, W, gen = s.n, s.sigma, s.W, s.gen
delta, lam, K = symbols("delta lambda K", positive=True)
prior, Q = Distribution("P_0", W), Distribution("Q", W)
D = KL(Q, prior)


def whp(event):
    return Pr(ForAll(Q, Implies(Defined(D), event)), s.sample) >= 1 - delta


d = Derivation("Alquier's bound, and a ball of posteriors")
d.assume(s.assumptions, delta < 1)
gap = d.step("gap", s.centred_subgaussian, by=s.why_subgaussian)
moment = d.step("moment", E(exp(lam * gen(s.w)), s.sample) <= exp(lam**2 * sigma**2 / (2 * n)), by=mgf(gap, lam))
linear = d.step(
    "linear", whp(E(gen(W), Q) <= lam * sigma**2 / (2 * n) + (D + log(1 / delta)) / lam), by=pac_bayes_theorem(moment)
)
best = sqrt(2 * n * (K + log(1 / delta))) / sigma
ball = d.step(
    "ball",
    whp(Implies(D <= K, E(gen(W), Q) <= sqrt(2 * sigma**2 * (K + log(1 / delta)) / n))),
    by=choose(linear, {lam: best}),
)
d.step("root-n", whp(E(gen(W), Q) <= (sigma**2 / 2 + D + log(1 / delta)) / sqrt(n)), by=choose(linear, {lam: sqrt(n)}))
square = d.step(
    "square", E(exp(n * gen(s.w) ** 2 / (4 * sigma**2)), s.sample) <= sqrt(2), by=subgaussian_square(gap, 0.5)
)
d.step(
    "two-sided",
    whp(Abs(E(gen(W), Q)) <= 2 * sigma * sqrt((D + log(sqrt(2) / delta)) / n)),
    by=on_event(pac_bayes_theorem(square), jensen(lambda x: x**2, gen(W), Q)),
)
