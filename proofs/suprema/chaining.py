"""Dudley's chaining, as a finite sum, for any set of vectors a(w, ·). Cover t has the N(t) points v(t, q, ·)."""

from symbounds import *

(i, q, t), members = symbols("i q t", integer=True), Space("A")
n, M, c = *symbols("n M", integer=True, positive=True), Symbol("c", positive=True)
w, a, v = members.point("w"), declare("a", members, Integers), declare("v", Integers, Integers, Integers)
N, coordinates, levels = declare("N", Integers, to=Integers), (i, 1, n), (t, 1, M)

d = Derivation("Chaining")
d.assume(ForAll(w, sqrt(Sum(a(w, i) ** 2, coordinates)) <= c), ForEach(N(t) <= N(t + 1), (t, 1, M - 1)))
distance = Minimum(sqrt(Sum((a(w, i) - v(t, q, i)) ** 2, coordinates)), (q, 1, N(t)))
d.assume(ForEach(ForAll(w, distance <= c / 2**t), levels))
bound = c / 2**M / sqrt(n) + 6 * c / n * Sum(sqrt(log(N(t))) / 2**t, levels)
d.step("chaining", Rademacher(a(w, i), w, coordinates) <= bound, by=dudley(v, N, c, M))
