"""Catoni's PAC-Bayes bound."""

from symbounds import *

s = standard(bounded=True)
n, w, W, L, Lhat, loss = s.n, s.w, s.W, s.risk, s.empirical_risk, s.loss(s.w, s.z)
b, delta = symbols("b delta", positive=True)
prior, Q = Distribution("P_0", W), Distribution("Q", W)
p = Symbol("p", real=True)
F = define("F", p, -log(1 - (1 - exp(-b)) * p))

d = Derivation("Catoni's bound", "The risk of every posterior, for a rate b that is fixed before the data are drawn.")
d.assume(s.assumptions)
one = d.step("catoni:example", E(exp(-b * loss), s.example) <= exp(-F(L(w))))
moment = d.step("catoni:moment", E(exp(n * (F(L(w)) - b * Lhat(w))), s.sample) <= 1, by=independent_sum(one))
bound = (1 - exp(-b * E(Lhat(W), Q) - (KL(Q, prior) + log(1 / delta)) / n)) / (1 - exp(-b))
catoni = d.step(
    "catoni",
    Pr(ForAll(Q, Implies(Defined(KL(Q, prior)), E(L(W), Q) <= bound)), s.sample) >= 1 - delta,
    by=on_event(pac_bayes_theorem(moment), jensen(F, L(W), Q)),
)
