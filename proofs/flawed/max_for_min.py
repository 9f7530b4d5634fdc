"""The Hoeffding half of the Hoeffding–Bentkus bound, with max(μ, r) written for min(μ, r)."""

from symbounds import *

n, i, r = Symbol("n", integer=True, positive=True), Symbol("i", integer=True), Symbol("r", positive=True)
x, X = Reals.point("x"), Reals.sequence("X")
P = Distribution("P", x)
P_X, mu = Independent(X, P, n), define("mu", (), E(x, P), meaning="the risk")
low, rate = Sum(X[i], (i, 1, n)) / n <= r, Symbol("lambda", real=True)


def tail(clip):
    return Pr(low, P_X) <= exp(-n * kl(clip(mu, r), mu))


d = Derivation("max for min in Hoeffding–Bentkus", "Where an upper confidence limit looks, at μ ≥ r, the bound is 1.")
d.assume(AlmostSurely(And(x >= 0, x <= 1), P), mu > 0, mu < 1, r < 1)
chord = E(exp(rate * x), P) <= 1 + (exp(rate) - 1) * mu
moment = d.step(
    "max-for-min:moment",
    E(exp(rate * Sum(X[i], (i, 1, n))), P_X) <= exp(n * log(1 + (exp(rate) - 1) * mu)),
    by=independent_sum(chord),
)
best = chernoff_method(choose(moment, {rate: log(r * (1 - mu) / (mu * (1 - r)))}))
right = d.step("max-for-min:repaired", tail(Min), by=by_cases(r <= mu, best))
d.step("max-for-min:argument", tail(Max), by=right, expect="invalid")
d.step("max-for-min:any-risk", tail(Max), expect="refuted", witness="witnesses/low-risk.json")
d.step("max-for-min", tail(Max), by=right, given=r <= mu, note="True, so no test of coverage can find the error.")
