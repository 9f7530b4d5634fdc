"""The Gaussian mechanism with the classical noise level, used for every ε."""

from symbounds import *

y, (c, eps, delta, r) = Reals.point("y"), symbols("c epsilon delta r", positive=True)
k = sqrt(2 * log(1.25 / delta))
t = k - eps / (2 * k)


def private(threshold, eps, delta):
    """For inputs 1 and 0, and the event that the output passes a threshold."""
    noise = Gaussian(y, 0, sqrt(2 * log(1.25 / delta)) / eps)
    return Pr(1 + y > threshold, noise) <= exp(eps) * Pr(y > threshold, noise) + delta


d = Derivation(
    "The Gaussian mechanism at a large ε", "The tail bound costs a factor exp(ε/2), which only a small ε absorbs."
)
d.assume(delta <= 0.9)
d.step("large-epsilon:small", exp(-(t**2) / 2) / 2 <= delta, given=eps <= 1)
d.step("large-epsilon:argument", exp(-(t**2) / 2) / 2 <= delta, expect="refuted")
d.step("large-epsilon", private(2.85, 10, Rational(1, 10**5)), expect="refuted", note="The least valid δ is 2.27e-5.")
