"""The Efron–Stein inequality."""

from symbounds import *

points, i, n = Space("X"), Symbol("i", integer=True), Symbol("n", integer=True, positive=True)
x, X, f = points.point("x"), points.sequence("X"), declare("f", points.sequences)
P = Distribution("P", x, given=i)
law, changed = Independent(X, P, n, index=i), f(Replaced(X, i, x))

d = Derivation("The Efron–Stein inequality")
d.assume(SeesOnly(f(X), X, n), Defined(E(f(X) ** 2, law)))
variances = Sum(E(Var(changed, P), law), (i, 1, n))
d.step("efron-stein", Var(f(X), law) <= variances, by=efron_stein(f(X), law))
changes = Sum(E((f(X) - changed) ** 2, law * P), (i, 1, n))
d.step("efron-stein:copies", Eq(variances, changes / 2), by=efron_stein(f(X), law))
