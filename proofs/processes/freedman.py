"""Freedman's inequality."""

from symbounds import *

from .azuma import P, S, Y, j, t, x

b, v = symbols("b v", positive=True)
V = Sum(E_before(Y(j) ** 2, P, j), (j, 1, t))
hypotheses = [AtEachTime(each, P) for each in (Eq(E_before(Y(t), P), 0), Y(t) <= b, E_before(Y(t) ** 2, P) < oo)]
bound = exp(-(x**2) / (2 * (v + b * x / 3)))

d = Derivation("Freedman's inequality", "Bernstein's bound for a martingale, while its predictable variance is small.")
d.assume(hypotheses)
d.step("freedman", Pr(Exists(t, And(t >= 1, S >= x, V <= v)), P) <= bound, by=freedman(Y(t), P, b, v, x))
