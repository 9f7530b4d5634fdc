"""The binomial test-set bound (Clopper and Pearson; Langford)."""

from symbounds import *

n, (i, j, k) = Symbol("n", integer=True, positive=True), symbols("i j k", integer=True)
(p, q, t), delta = symbols("p q t", real=True), Symbol("delta", positive=True)
x, X, U = Reals.point("x"), Reals.sequence("X"), declare("U", Reals)
sample, K = Independent(X, Bernoulli(x, p), n), Sum(X[i], (i, 1, n))
F = define("F", (k, q), Sum(binomial(n, j) * q**j * (1 - q) ** (n - j), (j, 0, k)))
attained = And(U(k) >= 0, U(k) <= 1, F(k, U(k)) >= delta)
greatest = ForAll(q, Implies(And(q >= 0, q <= 1, F(k, q) >= delta), q <= U(k)))

d = Derivation("The test-set bound", "U(k) is the greatest error rate under which k errors or fewer are not too rare.")
d.assume(delta < 1, ForEach(And(attained, greatest), (k, 0, n)))
with d.assuming(p >= 0, p <= 1):
    mass = binomial(n, j) * p**j * (1 - p) ** (n - j)
    low = d.step(
        "test-set-bound:low",
        ForEach(Implies(p > U(k), F(k, p) < delta), (k, 0, n)),
        by=[Defined(F(k, p)), choose(greatest, {q: p})],
    )
    rare = d.step("test-set-bound:rare", Sum(mass * Indicator(p > U(j)), (j, 0, n)) <= delta, by=[low, small_p_values])
    count = binomial_count(Lambda(t, Indicator(p > U(t))), K, sample, p)
    miss = d.step("test-set-bound:miss", Pr(p > U(K), sample) <= delta, by=[rare, count])
    d.step("test-set-bound", Pr(p <= U(K), sample) >= 1 - delta, by=miss)
d.step(
    "test-set-bound:b",
    kl(k / n, U(k)) <= log(1 / delta) / n,
    given=[k >= 0, k <= n, k / n < U(k), U(k) < 1],
    by=[attained, binomial_lower_tail(n, k, U(k))],
)
root = 1 - delta ** (1 / n)
d.step(
    "test-set-bound:c",
    Eq(U(0), root),
    by=[attained.subs(k, 0), Eq(F(0, root), delta), choose(greatest.subs(k, 0), {q: root})],
)
