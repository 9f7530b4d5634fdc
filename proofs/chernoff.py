"""The multiplicative Chernoff bounds, for a sum of independent variables that are 0 or 1."""

from symbounds import *

n, i = Symbol("n", integer=True, positive=True), Symbol("i", integer=True)
x, X, lam, excess = Reals.point("x"), Reals.sequence("X"), Symbol("lambda", real=True), Symbol("d", positive=True)
P = Distribution("P", x, given=i)
P_X = Independent(X, P, n, index=i)
S, mu = define("S", X, Sum(X[i], (i, 1, n)))(X), define("mu", (), Sum(E(x, P), (i, 1, n)), meaning="the mean")

d = Derivation("The multiplicative Chernoff bound", "A sum of independent bits is rarely far above its mean.")
bits = d.assume(ForAll(i, Implies(And(i >= 1, i <= n), AlmostSurely(Or(Eq(x, 0), Eq(x, 1)), P))))
one = E(exp(lam * x), P) <= exp((exp(lam) - 1) * E(x, P))
moment = d.step("chernoff:moment", E(exp(lam * S), P_X) <= exp((exp(lam) - 1) * mu), by=independent_sum(one))
chernoff = d.step(
    "chernoff",
    Pr(S >= (1 + excess) * mu, P_X) <= exp(-(excess**2) * mu / (2 + excess)),
    by=chernoff_method(choose(moment, {lam: log(1 + excess)})),
)
chernoff_lower = d.step(
    "chernoff:lower-tail",
    Pr(S <= (1 - excess) * mu, P_X) <= exp(-(excess**2) * mu / 2),
    by=chernoff_method(choose(moment, {lam: -excess})),
)
