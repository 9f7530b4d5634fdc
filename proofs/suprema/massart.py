"""Massart's finite class lemma."""

from symbounds import *

i, k = symbols("i k", integer=True)
n, N = symbols("n N", integer=True, positive=True)
a, c, r = declare("a", Integers, Integers), declare("c", Integers), Symbol("r", real=True)
complexity = Rademacher(a(k, i), (k, 1, N), (i, 1, n))

d = Derivation("Massart's lemma")
d.assume(ForEach(sqrt(Sum((a(k, i) - c(i)) ** 2, (i, 1, n))) <= r, (k, 1, N)))
radius = d.step("massart:radius", r >= 0, by=sqrt(Sum((a(1, i) - c(i)) ** 2, (i, 1, n))) <= r)
d.step("massart", complexity <= r * sqrt(2 * log(N)) / n, by=[radius, massart(complexity, r, c(i))])
