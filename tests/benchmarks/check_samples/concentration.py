"""The lower tail of a non-negative sum. Nothing is stored for the steps of this proof."""

from symbounds import *

n, i = Symbol("n", integer=True, positive=True), Symbol("i", integer=True)
t, delta, lam = symbols("t delta lambda", positive=True)
u = Symbol("u", real=True)
x, X = Reals.point("x"), Reals.sequence("X")
P = Distribution("P", x)
P_X = Independent(X, P, n)
mu, S = E(x, P), Sum(X[i], (i, 1, n))

d = Derivation("The lower tail of a non-negative sum")
quadratic = d.step("quadratic", exp(-u) <= 1 - u + u**2 / 2, given=u >= 0)
v = Symbol("v", positive=True)
d.assume(AlmostSurely(x >= 0, P), E(x**2, P) <= v, delta < 1)
one = d.step(
    "one", E(exp(-lam * x), P) <= 1 - lam * mu + lam**2 * v / 2, by=average(choose(quadratic, {u: lam * x}), P)
)
smooth = d.step("smooth", E(exp(-lam * x), P) <= exp(-lam * mu + lam**2 * v / 2), by=one)
whole = d.step("whole", E(exp(-lam * S), P_X) <= exp(n * (-lam * mu + lam**2 * v / 2)), by=independent_sum(smooth, P_X))
tail = d.step("tail", Pr(S <= n * (mu - t), P_X) <= exp(-n * t**2 / (2 * v)), by=choose(whole, {lam: t / v}))
radius = sqrt(2 * v * log(1 / delta) / n)
d.step("radius", Pr(S / n >= mu - radius, P_X) >= 1 - delta, by=choose(tail, {t: radius}))
