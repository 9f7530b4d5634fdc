"""The Rademacher complexity of a ball of linear functions."""

from symbounds import *

i, (n, dim) = Symbol("i", integer=True), symbols("n d", integer=True, positive=True)
(B, R), V, points = symbols("B R", nonnegative=True), Vectors(dim), (i, 1, n)
w, x, s = V.point("w"), V.sequence("x"), Reals.sequence("s")
complexity, squares = Rademacher(Inner(w, x[i]), (w, Norm(w) <= B), points), Sum(Norm(x[i]) ** 2, points)
size = E(Norm(Sum(s[i] * x[i], points)), Signs(s, n))

d = Derivation("Linear classes", "The complexity does not depend on the dimension.")
d.step("linear-rademacher:exact", Eq(complexity, B / n * size), by=linear_rademacher)
d.step("linear-rademacher:jensen", B / n * size <= B / n * sqrt(squares))
d.assume(ForEach(Norm(x[i]) <= R, points))
d.step("linear-rademacher", complexity <= B * R / sqrt(n), by=linear_rademacher)
