"""McAllester's PAC-Bayes bound for a sub-Gaussian loss, and its form for a single draw from the posterior."""

from symbounds import *

prior = Distribution("P_0", standard().W)
s = standard(prior=prior)
n, sigma, w, W, gen, delta = s.n, s.sigma, s.w, s.W, s.gen, Symbol("delta", positive=True)
Q = Distribution("Q", W)
scale = 2 * sigma**2 / (n - 1)

d = Derivation("McAllester's bound", "The gap of every posterior is small if the posterior is close to the prior.")
d.assume(s.assumptions, n >= 2)
gap = d.step("mcallester:gap", s.centred_subgaussian)
moment = d.step(
    "mcallester:moment", E(exp(gen(w) ** 2 / scale), s.sample) <= sqrt(n), by=subgaussian_square(gap, 1 - 1 / n)
)
within = Abs(E(gen(W), Q)) <= sqrt(scale * (KL(Q, prior) + log(sqrt(n) / delta)))
mcallester = d.step(
    "mcallester",
    Pr(ForAll(Q, Implies(Defined(KL(Q, prior)), within)), s.sample) >= 1 - delta,
    by=on_event(pac_bayes_theorem(moment), jensen(lambda x: x**2, gen(W), Q)),
)
