"""Contraction for the complexity with an absolute value, without Ledoux and Talagrand's factor 2."""

from symbounds import *

i, k = symbols("i k", integer=True)
n, N = symbols("n N", integer=True, positive=True)
x, y, s = *symbols("x y", real=True), Reals.sequence("s")
a, h = declare("a", Integers, Integers), declare("h", Integers, Reals)
composed, plain = (
    E(Maximum(Abs(Sum(s[i] * value, (i, 1, n))), (k, 1, N)), Signs(s, n)) for value in (h(i, a(k, i)), a(k, i))
)

d = Derivation("Contraction with absolute values", "The pairing of two members fails under the absolute value.")
d.assume(ForEach(And(Eq(h(i, 0), 0), ForAll((x, y), Abs(h(i, x) - h(i, y)) <= Abs(x - y))), (i, 1, n)))
d.step("absolute-contraction:argument", composed <= plain, by=contraction(composed, plain), expect="invalid")

# Two of these maps: h(1, x) = x and h(2, x) = |x|.
instance = E(Maximum(Abs(s[1] * a(k, 1) + s[2] * Abs(a(k, 2))), (k, 1, N)), Signs(s, 2))
whole = E(Maximum(Abs(s[1] * a(k, 1) + s[2] * a(k, 2)), (k, 1, N)), Signs(s, 2))
two_maps = Derivation("Contraction with absolute values, at two maps")
two_maps.step("absolute-contraction", instance <= whole, expect="refuted", witness="witnesses/opposite-points.json")
