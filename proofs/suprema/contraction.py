"""Talagrand's contraction lemma, for any bounded set of vectors a(w, ·)."""

from symbounds import *

i, n, members = Symbol("i", integer=True), Symbol("n", integer=True, positive=True), Space("A")
x, y, B, rho = *symbols("x y B", real=True), Symbol("rho", nonnegative=True)
w, a, h, coordinates = members.point("w"), declare("a", members, Integers), declare("h", Integers, Reals), (i, 1, n)

d = Derivation("Contraction")
d.assume(ForAll(w, ForEach(Abs(a(w, i)) <= B, coordinates)))
d.assume(ForEach(ForAll((x, y), Abs(h(i, x) - h(i, y)) <= rho * Abs(x - y)), coordinates))
composed, plain = (Rademacher(value, w, coordinates) for value in (h(i, a(w, i)), a(w, i)))
d.step("contraction", composed <= rho * plain, by=contraction)
