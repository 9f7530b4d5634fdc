"""What holds for a λ that is fixed before the data are drawn: (32), (33) and (9), and the corrigendum's last step."""

from symbounds import *

from .corrected import iid_gap, subset_gap
from .notation import delta, hypotheses, iid, lam, n, radius, subset, t

d = Derivation("Bounds for a fixed λ")
d.assume(delta < 1)


def exponent(s, lam=lam):
    return lam * s.gen(s.W) - lam**2 * s.sigma**2 / (2 * n) - s.density


def fixed_lambda(s, subgaussian, suffix):
    """The exponential inequality behind the 2020 paper, and its PAC-Bayesian and single-draw forms."""
    D, spread = s.divergence, lam**2 * s.sigma**2 / (2 * n)
    exponential = d.step(
        f"exponential{suffix}",
        E(exp(exponent(s)), s.joint) <= 1,
        by=change_of_measure(average(mgf(subgaussian, lam), s.reference), to=s.joint),
    )
    above, below = (exp(exponent(s, sign)) + s.sigma**2 / (2 * n) + s.density for sign in (1, -1))
    mean = d.step(
        f"mean-gap{suffix}",
        AlmostSurely(Implies(Defined(D), Defined(s.mean_gap)), s.data),
        by=[*(choose(exponential, {lam: sign}) for sign in (1, -1)), sandwich(-below, s.gen(s.W), above, s.posterior)],
        note="A finite divergence makes the gap integrable under the posterior.",
    )
    pac_bayes = d.step(
        f"2020:32{suffix}",
        Pr(Implies(Defined(D), lam * s.mean_gap <= spread + D + log(1 / delta)), s.data) >= 1 - delta,
        by=on_event(markov(exponential, delta, over=s.data), mean, jensen(exp, exponent(s), s.posterior)),
    )
    single_draw = d.step(
        f"2020:32:single-draw{suffix}",
        Pr(lam * s.gen(s.W) <= spread + s.density + log(1 / delta), s.joint) >= 1 - delta,
        by=markov(exponential, delta),
    )
    return exponential, mean, pac_bayes, single_draw


with d.assuming(hypotheses(iid)):
    in_iid = fixed_lambda(iid, iid_gap, "")
with d.assuming(hypotheses(subset)):
    in_subset = fixed_lambda(subset, subset_gap, ":subset")

a, b, x = symbols("a b x", positive=True)
d.step("9:optimal", a / x + b * x >= 2 * sqrt(a * b), note="No positive λ = x does better than √(a/b).")
d.step("9:value", Eq(a / sqrt(a / b) + b * sqrt(a / b), 2 * sqrt(a * b)))

eq32, D, G, P_Z = in_iid[2], iid.divergence, iid.mean_gap, iid.data
d.assume(hypotheses(iid), Defined(Norm(D, P_Z, t)))


def relaxed(share):
    """The a of the corrigendum, when each event may fail with probability `share`."""
    return Norm(D, P_Z, t) / share ** (1 / t) + log(1 / share)


# √(a/b). Neither a nor b depends on Z, which is why the scope check lets it through.
best_lambda = define(
    "best", delta, sqrt(relaxed(delta) / (iid.sigma**2 / (2 * n))), text="λ*(#1)", latex=r"\lambda^*(#1)"
)


def both_signs(share):
    signs = [choose(eq32, {lam: sign * best_lambda(share), delta: share}) for sign in (1, -1)]
    return union_bound(*signs, choose(eq33, {delta: share}))


def two_sided(share):
    return Pr(Abs(G) <= radius(iid, relaxed(share)), P_Z) >= 1 - delta


eq33 = d.step(
    "2020:33", Pr(D <= Norm(D, P_Z, t) / delta ** (1 / t), P_Z) >= 1 - delta, by=markov(E(Abs(D) ** t, P_Z), delta)
)
eq9 = d.step(
    "9",
    Pr(lam**2 * iid.sigma**2 / (2 * n) - lam * G + relaxed(delta) >= 0, P_Z) >= 1 - 2 * delta,
    by=union_bound(eq32, eq33),
)
d.step(
    "2020:27:one-sided",
    Pr(G <= radius(iid, relaxed(delta / 2)), P_Z) >= 1 - delta,
    by=choose(eq9, {lam: best_lambda(delta / 2), delta: delta / 2}),
    note="Here a is the sum of the last two terms of (9), and b = σ²/2n. The choice is legal, as neither depends on Z.",
)
d.step("2020:27:printed-proof", two_sided(delta / 2), by=both_signs(delta / 2), expect="invalid")
d.step("2020:27:thirds", two_sided(delta / 3), by=both_signs(delta / 3))
d.step("2020:27:small-t", two_sided(delta / 2), expect="refuted", witness="witnesses/small-t.json")
