"""Total variation, and the inequalities of Pinsker and of Bretagnolle and Huber."""

from symbounds import *

points = Space("X")
x = points.point("x")
P, Q, A = Distribution("P", x), Distribution("Q", x), declare("A", points)(x) > 0
r, D, distance = Density(P, Q), KL(P, Q), TV(P, Q)

d = Derivation("Pinsker's inequality", "A small divergence leaves no event much likelier under one law.")
d.assume(Defined(D))
d.step("pinsker:density", Eq(distance, E(Abs(r - 1), Q) / 2), by=tv_by_ratio)
d.step("pinsker:a", Abs(Pr(A, P) - Pr(A, Q)) <= distance, by=tv_bound)
d.step("pinsker:attained", Eq(Pr(r > 1, P) - Pr(r > 1, Q), distance), by=tv_by_ratio)
d.step("pinsker", distance <= sqrt(D / 2), by=tv_pinsker)
d.chain("pinsker:c", Pr(A, P) + Pr(Not(A), Q), (">=", 1 - distance, le_cam), (">=", exp(-D) / 2, bretagnolle_huber))
