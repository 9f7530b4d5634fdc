"""Conformal prediction with the plain empirical quantile of the calibration scores."""

from symbounds import *

n, k, alpha = Symbol("n", integer=True, positive=True), Symbol("k", integer=True), Symbol("alpha", positive=True)
r, R = Reals.point("r"), Reals.sequence("R")
scores, q = Independent(R, Distribution("P", r), n + 1), OrderStatistic(R, k, n)
coverage, swap = Pr(R[n + 1] <= q, scores), exchangeable(Indicator(R[1] <= q), 1, n + 1, scores, low=0, high=1)

d = Derivation("The plain quantile", "The new score has one of n + 1 ranks, not one of n.")
d.assume(alpha < 1, Eq(k, ceiling(n * (1 - alpha))))
d.step("plain-quantile:fraction", k / n >= 1 - alpha, note="So it covers that fraction of the calibration scores.")
as_often = Eq(coverage, Pr(R[1] <= q, scores))
d.step("plain-quantile:argument", as_often, by=algebra(swap), expect="refuted", witness="witnesses/fair-score.json")
d.step("plain-quantile", coverage >= 1 - alpha, expect="refuted", witness="witnesses/fair-score.json")
