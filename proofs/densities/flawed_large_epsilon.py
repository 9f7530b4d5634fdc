"""The Gaussian mechanism with the classical noise level, used for every ε."""

from symbounds import *

from .mechanisms import c, delta, eps, gaussian_scale, private, s, t, x, x2, y
from .mechanisms import d as mechanisms

noise = Gaussian(y, 0, gaussian_scale.subs({c: 1, eps: 10, delta: Rational(1, 10**5)}))
instance = Pr(1 + y > 2.85, noise) <= exp(10) * Pr(y > 2.85, noise) + Rational(1, 10**5)

d = Derivation("The Gaussian mechanism at a large ε", "The tail costs a factor exp(ε/2), which only a small ε absorbs.")
d.assume(Abs(x - x2) <= c, delta <= 0.9, Eq(s, gaussian_scale))
d.step("large-epsilon:argument", private, by=algebra(mechanisms["gaussian-mechanism"]), expect="invalid")
d.step("large-epsilon:tail", exp(-(t**2) / 2) / 2 <= delta, expect="refuted", note="The step that needs ε ≤ 1.")
d.step("large-epsilon", instance, expect="refuted", note="At ε = 10 the least valid δ is 2.27e-5, and not 1e-5.")
