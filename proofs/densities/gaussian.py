"""Divergences between Gaussians, and the Gaussian tail."""

from symbounds import *

x, (m0, m1, t) = Reals.point("x"), symbols("m_0 m_1 t", real=True)
s, s0, s1, a = symbols("s s_0 s_1 a", positive=True)
P, Q = Gaussian(x, m1, s), Gaussian(x, m0, s)
T, phi = Pr(x > t, Gaussian(x)), exp(-(t**2) / 2) / sqrt(2 * pi)

d = Derivation("Gaussian divergences and tails", "Each integral has a closed form.")
d.step(
    "gaussian-kl",
    Eq(KL(Gaussian(x, m1, s1), Gaussian(x, m0, s0)), log(s0 / s1) + (s1**2 + (m1 - m0) ** 2) / (2 * s0**2) - 0.5),
)
d.step("gaussian-kl:b", Eq(log(E(Density(P, Q) ** a, Q)) / (a - 1), a * (m1 - m0) ** 2 / (2 * s**2)), given=a > 1)
d.step("gaussian-kl:c", And(t * phi / (1 + t**2) <= T, T <= phi / t), given=t > 0)
d.step("gaussian-kl:d", T <= exp(-(t**2) / 2) / 2, given=t >= 0)
