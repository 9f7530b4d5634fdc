"""Maurer's bound on the exponential moment of the binary divergence."""

from symbounds import *

n, (i, k), mu = Symbol("n", integer=True, positive=True), symbols("i k", integer=True), Symbol("mu", positive=True)
x, X = Reals.point("x"), Reals.sequence("X")
P = Distribution("P", x)
moment = E(exp(n * kl(Sum(X[i], (i, 1, n)) / n, mu)), Independent(X, P, n))
xi = define("xi", n, Sum(binomial(n, k) * (k / n) ** k * (1 - k / n) ** (n - k), (k, 0, n)))

d = Derivation("Maurer's lemma", "The moment is greatest for coin tosses, where Stirling's formula bounds it.")
d.assume(AlmostSurely(And(x >= 0, x <= 1), P), Eq(E(x, P), mu), mu < 1)
d.step("maurer", And(moment <= xi(n), xi(n) <= 2 * sqrt(n)), by=[kl_moment(moment), maurer_sum_bound(n)])
