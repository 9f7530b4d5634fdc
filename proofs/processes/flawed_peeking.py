"""A bound for a fixed time, used at a time that is chosen by watching the data."""

from symbounds import *

x, X, (j, t) = Reals.point("x"), Reals.sequence("X"), symbols("j t", integer=True)
n, delta = Symbol("n", integer=True, positive=True), Symbol("delta", positive=True)
P = Process(X, TwoPoint(x, Rational(1, 2), 1, -1), t)
radius = sqrt(2 * t * log(1 / delta))
crosses = Sum(X[j], (j, 1, t)) >= radius
tau = define("tau", X, FirstTime(Or(crosses, t >= n), P))(X)

d = Derivation("Peeking", "A fair walk is stopped when it first crosses the bound, or else at time n.")
d.assume(delta < 1)
fixed = d.step("peeking:fixed", Pr(crosses, P) <= delta, by=azuma(X[t], P, -1, 2, t, radius), given=t >= 1)
d.step("peeking", Pr(crosses.subs(t, tau), P) <= delta, by=choose(fixed, {t: tau}), expect="invalid")
d.step(
    "peeking:false",
    Pr(Exists(t, And(t >= 1, t <= n, crosses)), P) <= delta,
    expect="refuted",
    witness="witnesses/twelve-steps.json",
)
