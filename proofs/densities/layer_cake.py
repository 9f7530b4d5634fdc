"""The layer cake formula, and moments from a Gaussian tail."""

from symbounds import *

x, t = Reals.point("x"), Symbol("t", real=True)
p, s, C = symbols("p s C", positive=True)
P = Distribution("P", x)
layers = Integral(p * t ** (p - 1) * Pr(x > t, P), (t, 0, oo))
tail = ForAll(t, Implies(t >= 0, Pr(x > t, P) <= C * exp(-(t**2) / (2 * s**2))))

d = Derivation("The layer cake", "A moment is an integral of the tail.")
d.assume(AlmostSurely(x >= 0, P))
d.step("layer-cake", Eq(E(x**p, P), layers), by=layer_cake, given=Or(Defined(E(x**p, P)), Defined(layers)))
with d.assuming(C >= 1, tail):
    square = d.step("layer-cake:b", E(x**2, P) <= 2 * s**2 * (1 + log(C)))
    d.step("layer-cake:b-mean", E(x, P) <= s * sqrt(2 * (1 + log(C))), by=square)
