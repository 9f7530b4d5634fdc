"""Markov's inequality, applied to a variable or a threshold of either sign."""

from symbounds import *

x, a = Reals.point("x"), Symbol("a", real=True)
P = Distribution("P", x)
claim, argument = Pr(x >= a, P) <= E(x, P) / a, markov_tail(E(x, P), a)

d = Derivation("Markov's inequality without a sign", "It needs X ≥ 0, and dividing by a needs a > 0.")
d.assume(Defined(E(x, P)))
with d.assuming(a > 0):
    d.step("markov-without-sign:argument", claim, by=argument, expect="invalid")
    d.step("markov-without-sign", claim, expect="refuted", witness="witnesses/fair-sign.json")
with d.assuming(AlmostSurely(x >= 0, P)):
    d.step("markov-without-sign:threshold", claim, by=argument, given=Ne(a, 0), expect="invalid")
    d.step("markov-without-sign:repaired", claim, by=argument, given=a > 0)
