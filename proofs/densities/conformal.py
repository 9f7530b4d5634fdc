"""The coverage of split conformal prediction (Vovk, Gammerman and Shafer; Lei et al.)."""

from symbounds import *

n, k, alpha = Symbol("n", integer=True, positive=True), Symbol("k", integer=True), Symbol("alpha", positive=True)
(r, r2), R = Reals.points("r r'"), Reals.sequence("R")
P = Distribution("P", r)
scores, no_ties = Independent(R, P, n + 1), Eq(Pr(Eq(r, r2), P * P.of(r2)), 0)
coverage, ranks = Pr(R[n + 1] <= OrderStatistic(R, k, n), scores), conformal_coverage(Lambda(r, r), k, n, scores)

d = Derivation("Split conformal prediction", "The rank of a new score among n + 1 is uniform, but for ties.")
d.step("conformal-coverage:k", coverage >= k / (n + 1), given=[k >= 1, k <= n], by=ranks)
d.assume(1 / (n + 1) <= alpha, alpha < 1, Eq(k, ceiling((n + 1) * (1 - alpha))))
d.step("conformal-coverage", And(coverage >= k / (n + 1), k / (n + 1) >= 1 - alpha), by=ranks)
exact = And(Eq(coverage, k / (n + 1)), k / (n + 1) < 1 - alpha + 1 / (n + 1))
d.step("conformal-coverage:b", exact, given=no_ties, by=ranks)
