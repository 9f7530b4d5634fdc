"""The PAC-Bayes-λ bound of Thiemann, Igel, Wintenberger and Seldin."""

from symbounds import *

from .seeger_maurer import Q, complexity, delta, empirical_risk, for_all_posteriors, n, prior, risk, s, seeger_maurer

lam = Symbol("lambda", real=True)


def bound(rate):
    return empirical_risk / (1 - rate / 2) + complexity / (n * rate * (1 - rate / 2))


d = Derivation("The PAC-Bayes-λ bound", "It holds for all λ on one event, so λ may be chosen after seeing the data.")
d.assume(s.assumptions)
pac_bayes_lambda = d.step(
    "pac-bayes-lambda",
    Pr(ForAll((lam, Q), Implies(And(lam > 0, lam < 2, Defined(KL(Q, prior))), risk <= bound(lam))), s.sample)
    >= 1 - delta,
    by=refined_pinsker(seeger_maurer),
)
best = 2 / (1 + sqrt(1 + 2 * n * empirical_risk / complexity))
best_lambda = d.step(
    "pac-bayes-lambda:best",
    for_all_posteriors(risk <= bound(best)),
    by=on_event(pac_bayes_lambda, pick({lam: best})),
    given=delta < 1,
    note="This λ depends on the sample and on the posterior.",
)
