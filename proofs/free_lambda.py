"""Past the corrigendum: its four bounds for any λ in (0, 1), and over a grid of λ at once.

With λ = 1 − 1/n the correction costs log √n. On the grid λ = 1 − exp(−k) it costs k/2 + log k(k + 1) for a k
that may be chosen after seeing the data, and n has gone from it.
"""

from symbounds.proofs.corrigendum import corrected
from symbounds.proofs.corrigendum.notation import delta, hypotheses, iid, lam, n, subset

from symbounds import *

d = Derivation("The corrected bounds for a free λ", "The bounds (3), (4), (7) and (8) with λ left free, and on a grid.")
d.assume(delta < 1)
k = Symbol("k", integer=True)


def free_and_grid(s, moment, pac_bayes, single_draw):
    D, gap = s.divergence, s.gen(s.W)
    with d.assuming(lam > 0, lam < 1):
        exponential = d.step(
            f"{pac_bayes}:free-lambda:exponential",
            E(exp(lam * n * gap**2 / (2 * s.sigma**2) - s.density), s.joint) <= 1 / sqrt(1 - lam),
            by=change_of_measure(average(corrected.d[f"{moment}:any-lambda"], s.reference)),
        )
    forms = {
        pac_bayes: (pac_bayes_bound, s.data, D, lambda bound: Implies(Defined(D), Abs(s.mean_gap) <= bound)),
        single_draw: (single_draw_bound, s.joint, s.density, lambda bound: Abs(gap) <= bound),
    }
    for label, (rule, law, information, event) in forms.items():
        radius = sqrt(2 * s.sigma**2 / (lam * n) * (information + log(1 / (delta * sqrt(1 - lam)))))
        free = d.step(
            f"{label}:free-lambda",
            Pr(event(radius), law) >= 1 - delta,
            by=rule(exponential),
            given=[lam > 0, lam < 1],
        )
        radius = sqrt(2 * s.sigma**2 / ((1 - exp(-k)) * n) * (information + k / 2 + log(k * (k + 1) / delta)))
        d.step(
            f"{label}:grid",
            Pr(ForAll(k, Implies(k >= 1, event(radius))), law) >= 1 - delta,
            by=union_over(choose(free, {lam: 1 - exp(-k), delta: delta / (k * (k + 1))})),
        )


with d.assuming(hypotheses(iid)):
    free_and_grid(iid, "1", "3", "4")
with d.assuming(hypotheses(subset)):
    free_and_grid(subset, "5", "7", "8")
