"""The conditional mutual information bound of Steinke and Zakynthinou."""

from symbounds import *

s, i = random_subset(training_half_only=True), Symbol("i", integer=True)
n, W, I = s.n, s.W, s.information
gen, risk, test_loss = TrueGap(W), standard().risk(W), s.loss(W, HeldOutExample(i))

d = Derivation(
    "The Steinke–Zakynthinou bound", "The mean gap is small if the output hides which half it was trained on."
)
d.assume(s.assumptions, Defined(I))
gap = d.step("steinke-zakynthinou:gap", s.centred_subgaussian, by=s.why_subgaussian)
test_gap = d.step("steinke-zakynthinou:test-gap", Abs(E(s.gen(W), s.joint)) <= sqrt(2 * I / n), by=decoupling(gap))
unbiased = d.step(
    "steinke-zakynthinou:unbiased",
    Eq(E(Sum(test_loss, (i, 1, n)), s.joint), n * E(risk, s.joint)),
    by=sum_over(held_out(E(test_loss, s.joint))),
)
steinke_zakynthinou = d.step("steinke-zakynthinou", Abs(E(gen, s.joint)) <= sqrt(2 * I / n), by=[test_gap, unbiased])
