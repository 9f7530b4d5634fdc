"""The regret of UCB, after Lattimore and Szepesvári. Ties may be broken in any way."""

from symbounds import *

(a, i, r, s, t, u, best), (n, k) = symbols("a i r s t u b", integer=True), symbols("n k", integer=True, positive=True)
x, row, X, eps = Reals.point("x"), Reals.sequence("Y"), Reals.sequences.sequence("X"), Symbol("epsilon", positive=True)
tables = Reals.sequences.sequences
mu, reward, arms = declare("mu", Integers), Distribution("P", x, given=i), (i, 1, k)
P = Independent(X, Independent(row, reward, n, index=r), k, index=i)
pulled, pulls = declare("A", Integers, tables, to=Integers), declare("N", Integers, Integers, tables, to=Integers)
mean = define("m", (i, s, X), Sum(X[i][r], (r, 1, s)) / s)
index = define("U", (i, s, X), mean(i, s, X) + sqrt(4 * log(n) / s))
A, N, gap = pulled(t + 1, X), pulls(i, t, X), mu(best) - mu(i)
leader, total = pulls(best, t, X), pulls(i, n, X)
beats = Or(Eq(pulls(a, t, X), 0), And(N >= 1, index(i, N, X) <= index(a, pulls(a, t, X), X)))
is_arm, counts = And(i >= 1, i <= k), Eq(pulls(i, t + 1, X), N + Indicator(Eq(A, i)))

d = Derivation(
    "The regret of UCB", "An arm is pulled often only if its mean is overrated or the best one's is underrated."
)
d.assume(n >= 2, k >= 2, is_arm.subs(i, best))
d.assume(ForAll(i, Implies(is_arm, And(SubGaussian(x, reward, 1), Eq(E(x, reward), mu(i)), gap >= 0))))
d.assume(ForAll((i, X), Eq(pulls(i, 0, X), 0)), ForAll((i, t, X), Implies(t >= 0, counts)))
d.assume(ForAll((a, i, t, X), Implies(And(is_arm, t >= 0, t < n, Eq(A, a)), beats)))
so_far = d.step("ucb-regret:count", And(N >= 0, N <= t), given=t >= 0, by=induction(t, 0))
some, sums = [is_arm, s >= 1, s <= n], Sum(row[r], (r, 1, s))
own = Independent(row, reward, n, index=r)
spread = d.step("ucb-regret:sum", And(SubGaussian(sums, own, sqrt(s)), Eq(E(sums, own), s * mu(i))), given=some)
over = d.step(
    "ucb-regret:over",
    Pr(mean(i, s, X) >= mu(i) + eps, P) <= exp(-s * eps**2 / 2),
    given=some,
    by=[spread, subgaussian_tail(spread, s * eps)],
)
under = d.step(
    "ucb-regret:under",
    Pr(mean(i, s, X) <= mu(i) - eps, P) <= exp(-s * eps**2 / 2),
    given=some,
    by=[spread, subgaussian_lower_tail(spread, s * eps)],
)
one = d.step(
    "ucb-regret:one",
    Pr(index(best, s, X) <= mu(best), P) <= 1 / n**2,
    given=some[1:],
    by=choose(under, {i: best, eps: sqrt(4 * log(n) / s)}),
)
hopeful = ForAll(s, Implies(And(s >= 1, s <= n), index(best, s, X) > mu(best)))
likely = d.step("ucb-regret:optimism", Pr(hopeful, P) >= 1 - 1 / n, by=union_over(one, (s, 1, n)))
most = d.step(
    "ucb-regret:most", And(E(total, P) >= 0, E(total, P) <= n), given=is_arm, by=average(choose(so_far, {t: n}), P)
)
with d.assuming(is_arm, gap > 0, u >= 1, u <= n, 16 * log(n) / gap**2 <= u):
    doubted = index(i, u, X) < mu(best)
    rare = d.step("ucb-regret:rare", Pr(Not(doubted), P) <= 1 / n**2, by=choose(over, {s: u, eps: gap / 2}))
    ahead = d.step(
        "ucb-regret:ahead",
        Or(Eq(leader, 0), index(best, leader, X) > mu(best)),
        given=[hopeful, t >= 0, t < n],
        by=[choose(so_far, {i: best}), by_cases(leader >= 1, pick({s: leader}))],
    )
    behind = d.step("ucb-regret:behind", index(i, N, X) < mu(best), given=[doubted, Eq(N, u)])
    rule = Implies(Eq(A, i), beats.subs(i, best).subs(a, i))
    full = d.step(
        "ucb-regret:full", Ne(A, i), given=[hopeful, doubted, Eq(N, u), t >= 0, t < n], by=[ahead, behind, rule]
    )
    few = d.step(
        "ucb-regret:few",
        N <= u,
        given=[hopeful, doubted, t >= 0, t <= n],
        by=induction(t, 0, step=[counts, by_cases(Eq(N, u), full)]),
    )
    worst = u + n * (1 - Indicator(hopeful)) + n * Indicator(Not(doubted))
    cases = by_cases(And(hopeful, doubted), choose(few, {t: n}))
    each = d.step("ucb-regret:path", And(total >= 0, total <= worst), by=[choose(so_far, {t: n}), cases])
    pulled_often = d.step("ucb-regret:pulls", E(total, P) <= u + 1 + 1 / n, by=[most, likely, rare, average(each, P)])
enough = ceiling(16 * log(n) / gap**2)
arm = d.step(
    "ucb-regret:arm",
    E(total, P) <= 3 + 16 * log(n) / gap**2,
    given=[is_arm, gap > 0],
    by=[most, by_cases(enough <= n, choose(pulled_often, {u: enough}))],
)
price = If(gap > 0, 16 * log(n) / gap, 0)
term = d.step(
    "ucb-regret:term", gap * E(total, P) <= 3 * gap + price, given=is_arm, by=[most, by_cases(gap > 0, arm, gap >= 0)]
)
d.step("ucb-regret", Sum(gap * E(total, P), arms) <= 3 * Sum(gap, arms) + Sum(price, arms), by=sum_over(term, arms))
