"""Talagrand's contraction lemma, for the complexity with no absolute value."""

from symbounds import *

i, k, n = *symbols("i k", integer=True), Symbol("n", integer=True, positive=True)
x, y, B, rho = *symbols("x y B", real=True), Symbol("rho", nonnegative=True)
a, h = declare("a", Integers, Integers), declare("h", Integers, Reals)
members, coordinates = (k, 1, oo), (i, 1, n)

d = Derivation("Contraction")
d.assume(ForEach(ForEach(Abs(a(k, i)) <= B, coordinates), members))
d.assume(ForEach(ForAll((x, y), Abs(h(i, x) - h(i, y)) <= rho * Abs(x - y)), coordinates))
composed, plain = (Rademacher(value, members, coordinates) for value in (h(i, a(k, i)), a(k, i)))
d.step("contraction", composed <= rho * plain, by=contraction)
