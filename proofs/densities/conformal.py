"""The coverage of split conformal prediction (Vovk, Gammerman and Shafer; Lei et al.)."""

from symbounds import *

n, (i, k) = Symbol("n", integer=True, positive=True), symbols("i k", integer=True)
(r, r2), R, alpha = Reals.points("r r'"), Reals.sequence("R"), Symbol("alpha", positive=True)
P = Distribution("P", r)
scores, q, score = Independent(R, P, n + 1), OrderStatistic(R, k, n), Lambda(r, r)
coverage, rank = Pr(R[n + 1] <= q, scores), Sum(Indicator(R[i] < R[n + 1]), (i, 1, n + 1))
no_ties = Eq(Pr(Eq(r, r2), P * P.of(r2)), 0)

d = Derivation("Split conformal prediction", "The rank of a new score among n + 1 is uniform, but for ties.")
with d.assuming(k >= 1, k <= n):
    same = d.step(
        "conformal-coverage:rank",
        Eq(coverage, Pr(rank < k, scores)),
        by=average(Eq(Indicator(R[n + 1] <= q), Indicator(rank < k)), scores, next_rank(q)),
    )
    least = d.step(
        "conformal-coverage:k",
        coverage >= k / (n + 1),
        by=on_event(uniform_rank(score, n + 1, k, scores), next_rank(q)),
    )
    exact = d.step(
        "conformal-coverage:exact",
        Eq(coverage, k / (n + 1)),
        given=no_ties,
        by=[same, exact_rank(score, n + 1, k, scores)],
    )
with d.assuming(1 / (n + 1) <= alpha, alpha < 1, Eq(k, ceiling((n + 1) * (1 - alpha)))):
    d.step("conformal-coverage", And(coverage >= k / (n + 1), k / (n + 1) >= 1 - alpha), by=least)
    d.step(
        "conformal-coverage:b",
        And(Eq(coverage, k / (n + 1)), k / (n + 1) < 1 - alpha + 1 / (n + 1)),
        given=no_ties,
        by=exact,
    )
