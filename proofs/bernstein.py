"""Bernstein's inequality, from Bennett's."""

from symbounds import *

from .bennett import P_X, S, b, bennett, h, hypotheses, t, u, v

d = Derivation("Bernstein's inequality", "Bennett's bound, with a ratio of polynomials in the exponent.")
ratio = d.step("bernstein:h", h(u) >= u**2 / (2 * (1 + u / 3)), given=u >= 0)
d.assume(hypotheses)
bernstein = d.step("bernstein", Pr(S >= t, P_X) <= exp(-(t**2) / (2 * (v + b * t / 3))), by=[bennett, ratio])
