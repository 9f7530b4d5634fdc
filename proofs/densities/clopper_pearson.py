"""The binomial test-set bound (Clopper and Pearson; Langford)."""

from symbounds import *

n, (i, j, k) = Symbol("n", integer=True, positive=True), symbols("i j k", integer=True)
(p, q, t), delta = symbols("p q t", real=True), Symbol("delta", positive=True)
x, X, U = Reals.point("x"), Reals.sequence("X"), declare("U", Reals)
sample, K, root = Independent(X, Bernoulli(x, p), n), Sum(X[i], (i, 1, n)), 1 - delta ** (1 / n)
F = define("F", (k, q), Sum(binomial(n, j) * q**j * (1 - q) ** (n - j), (j, 0, k)))
attained = And(U(k) >= 0, U(k) <= 1, F(k, U(k)) >= delta)
greatest = ForAll(q, Implies(And(q >= 0, q <= 1, F(k, q) >= delta), q <= U(k)))

d = Derivation("The test-set bound", "U(k) is the greatest error rate under which k errors or fewer are not too rare.")
d.assume(delta < 1, ForEach(And(attained, greatest), (k, 0, n)))
with d.assuming(p >= 0, p <= 1):
    low = ForEach(Implies(p > U(k), F(k, p) < delta), (k, 0, n))
    low = d.step("test-set-bound:low", low, by=choose(greatest, {q: p}))
    rare = binomial_test(Lambda(t, p > U(t)), K, sample, p, delta)
    d.step("test-set-bound", Pr(p <= U(K), sample) >= 1 - delta, by=[low, rare])
with d.assuming(k >= 0, k <= n, k / n < U(k), U(k) < 1):
    d.step("test-set-bound:b", kl(k / n, U(k)) <= log(1 / delta) / n, by=binomial_lower_tail(n, k, U(k)))
at_zero = [attained.subs(k, 0), Eq(F(0, root), delta), choose(greatest.subs(k, 0), {q: root})]
d.step("test-set-bound:c", Eq(U(0), root), by=at_zero)
