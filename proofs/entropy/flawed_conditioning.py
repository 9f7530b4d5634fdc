"""The claim that conditioning reduces information, which would put I(W; S) in the place of I(W; S | Z̃)."""

from symbounds import *
from symbounds.settings.subset import S

s = random_subset(training_half_only=True)
plain, copier = MutualInformation(s.W, S, s.joint), "witnesses/copier.json"

d = Derivation("Conditioning reduces information", "It reduces entropy. Given Z̃, the output tells more of S.")
d.assume(s.assumptions)
d.step("conditioning:argument", s.information <= plain, by=submodularity(s.information, plain), expect="invalid")
d.step("conditioning", s.information <= plain, expect="refuted", witness=copier)
d.step("conditioning:bound", Abs(E(TrueGap(s.W), s.joint)) <= sqrt(2 * plain / s.n), expect="refuted", witness=copier)
