"""The regret of UCB, after Lattimore and Szepesvári. Ties may be broken in any way."""

from .arms import *

U, N, total = define("U", (i, s, X), mean(i, s, X) + sqrt(4 * log(n) / s)), pulls(i, t, X), E(pulls(i, n, X), P)
beats = Or(Eq(pulls(a, t, X), 0), And(N >= 1, U(i, N, X) <= U(a, pulls(a, t, X), X)))
greedy = ForAll((a, i, t, X), Implies(And(is_arm, t >= 0, t < n, Eq(pulled(t + 1, X), a)), beats))
own, lead = ([Lambda((t, X), pulls(arm, t, X)), Lambda((s, X), U(arm, s, X))] for arm in (i, best))
eps, price, some = Symbol("epsilon", positive=True), If(gap(i) > 0, 16 * log(n) / gap(i), 0), [is_arm, s >= 1, s <= n]

d = Derivation("The regret of UCB", "An arm is pulled often only if it is overrated, or the best one underrated.")
d.assume(bandit, n >= 2, k >= 2, greedy)
over = d.step("ucb-regret:over", Pr(mean(i, s, X) >= mu(i) + eps, P) <= exp(-s * eps**2 / 2), given=some)
under = d.step("ucb-regret:under", Pr(mean(i, s, X) <= mu(i) - eps, P) <= exp(-s * eps**2 / 2), given=some)
low = ForEach(Pr(U(best, s, X) <= mu(best), P) <= 1 / n**2, (s, 1, n))
low = d.step("ucb-regret:low", low, by=under)
enough, policy = ceiling(16 * log(n) / gap(i) ** 2), lambda u: index_policy(*own, *lead, P, n, u, mu(best))
with d.assuming(is_arm, gap(i) > 0, u >= 1, u <= n, 16 * log(n) / gap(i) ** 2 <= u):
    high = d.step("ucb-regret:high", Pr(U(i, u, X) > mu(best), P) <= 1 / n**2, by=choose(over, {s: u, eps: gap(i) / 2}))
    few = d.step("ucb-regret:pulls", total <= u + 1 + 1 / n, by=[low, high, policy(u)])
cases = [policy(1), by_cases(And(gap(i) > 0, enough <= n), choose(few, {u: enough}), gap(i) >= 0)]
term = d.step("ucb-regret:term", gap(i) * total <= 3 * gap(i) + price, given=is_arm, by=cases)
d.step("ucb-regret", Sum(gap(i) * total, arms) <= 3 * Sum(gap(i), arms) + Sum(price, arms), by=sum_over(term, arms))
