"""The PAC-Bayes-kl bound of Seeger and Maurer, and what the two Pinsker inequalities make of it."""

from symbounds import *

s = standard(bounded=True)
n, w, W, L, Lhat, delta = s.n, s.w, s.W, s.risk, s.empirical_risk, Symbol("delta", positive=True)
prior, Q = Distribution("P_0", W), Distribution("Q", W)
risk, empirical_risk = E(L(W), Q), E(Lhat(W), Q)
complexity = KL(Q, prior) + log(2 * sqrt(n) / delta)


def for_all_posteriors(statement):
    return Pr(ForAll(Q, Implies(Defined(KL(Q, prior)), statement)), s.sample) >= 1 - delta


d = Derivation("The Seeger–Maurer bound", "The empirical risk of every posterior is close to its risk, in kl.")
d.assume(s.assumptions)
maurer = d.step("seeger-maurer:moment", E(exp(n * kl(Lhat(w), L(w))), s.sample) <= 2 * sqrt(n), by=maurer_moment)
seeger_maurer = d.step(
    "seeger-maurer",
    for_all_posteriors(kl(empirical_risk, risk) <= complexity / n),
    by=on_event(pac_bayes_theorem(maurer), jensen(kl, (Lhat(W), L(W)), Q)),
)
square_root_form = d.step(
    "seeger-maurer:pinsker",
    for_all_posteriors(Abs(risk - empirical_risk) <= sqrt(complexity / (2 * n))),
    by=pinsker(seeger_maurer),
)
