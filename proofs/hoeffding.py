"""Hoeffding's inequality."""

from symbounds import *

n, i, t = Symbol("n", integer=True, positive=True), Symbol("i", integer=True), Symbol("t", positive=True)
x, X, a, b = Reals.point("x"), Reals.sequence("X"), declare("a", Integers), declare("b", Integers)
P = Distribution("P", x, given=i)
P_X = Independent(X, P, n, index=i)
B = define(
    "B", (), Sum((b(i) - a(i)) ** 2, (i, 1, n)), meaning="the sum of the squared ranges", keyword="squared_ranges"
)

d = Derivation("Hoeffding's inequality", "A sum of independent bounded variables is rarely far above its mean.")
d.assume(ForAll(i, Implies(And(i >= 1, i <= n), AlmostSurely(And(a(i) <= x, x <= b(i)), P))), B > 0)
total = d.step("hoeffding:sum", by=subgaussian_sum(hoeffding_lemma(x, P), P_X))
hoeffding = d.step(
    "hoeffding", Pr(Sum(X[i] - E(x, P), (i, 1, n)) >= t, P_X) <= exp(-2 * t**2 / B), by=subgaussian_tail(total, t)
)
