"""Bennett's inequality."""

from symbounds import *

n, i = Symbol("n", integer=True, positive=True), Symbol("i", integer=True)
x, X, u, (b, t, lam) = Reals.point("x"), Reals.sequence("X"), Symbol("u"), symbols("b t lambda", positive=True)
P = Distribution("P", x, given=i)
P_X = Independent(X, P, n, index=i)
S, v = define("S", X, Sum(X[i], (i, 1, n)))(X), define("v", (), Sum(E(x**2, P), (i, 1, n)), meaning="the variance")
h = define("h", u, (1 + u) * log(1 + u) - u)
hypotheses = ForAll(i, Implies(And(i >= 1, i <= n), And(Eq(E(x, P), 0), AlmostSurely(x <= b, P)))), v > 0

d = Derivation("Bennett's inequality", "A tail bound from the variance, for independent variables bounded above.")
d.assume(hypotheses)
moment = d.step(
    "bennett:moment",
    E(exp(lam * S), P_X) <= exp(v / b**2 * (exp(lam * b) - 1 - lam * b)),
    by=independent_sum(bennett_lemma(x, P, b, lam)),
)
bennett = d.step(
    "bennett",
    Pr(S >= t, P_X) <= exp(-v / b**2 * h(b * t / v)),
    by=chernoff_method(choose(moment, {lam: log(1 + b * t / v) / b})),
)
