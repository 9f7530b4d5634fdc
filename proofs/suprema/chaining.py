"""Dudley's chaining, as a finite sum. Cover t has N(t) points v(t, q, ·), of which p(t, k) is near member k."""

from symbounds import *

i, k, t = symbols("i k t", integer=True)
n, M, c = *symbols("n M", integer=True, positive=True), Symbol("c", positive=True)
a, v = declare("a", Integers, Integers), declare("v", Integers, Integers, Integers)
N, p = declare("N", Integers, to=Integers), declare("p", Integers, Integers, to=Integers)
members, coordinates, levels = (k, 1, oo), (i, 1, n), (t, 1, M)

d = Derivation("Chaining")
near = sqrt(Sum((a(k, i) - v(t, p(t, k), i)) ** 2, coordinates)) <= c / 2**t
d.assume(ForEach(sqrt(Sum(a(k, i) ** 2, coordinates)) <= c, members), ForEach(N(t) <= N(t + 1), (t, 1, M - 1)))
d.assume(ForEach(ForEach(And(p(t, k) >= 1, p(t, k) <= N(t), near), members), levels))
bound = c / 2**M / sqrt(n) + 6 * c / n * Sum(sqrt(log(N(t))) / 2**t, levels)
d.step("chaining", Rademacher(a(k, i), members, coordinates) <= bound, by=chaining(v, p, N, c, M))
