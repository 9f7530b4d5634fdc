"""Fano's inequality, for a guess that is drawn from any kernel of the data."""

from symbounds import *

x, (V, V_hat), M = Space("X").point("X"), symbols("V V_hat", integer=True), Symbol("M", integer=True)
index, data, Q = Uniform(V, 1, M), Distribution("P_{X|V}", x, given=V), Distribution("Q", x)
joint = index * data
I, mean = MutualInformation(V, x, joint), Sum(KL(data, Q), (V, 1, M)) / M
error = Pr(Ne(V_hat, V), joint * Distribution("P_{V_hat|X}", V_hat, given=x))

d = Derivation("Fano's inequality", "An index is hard to guess from data that tell little of it.")
d.assume(M >= 2, ForEach(Defined(KL(data, Q)), (V, 1, M)))
radius = d.step("fano:radius", I <= mean, by=information_radius(joint, Q))
d.step("fano", error >= 1 - (I + log(2)) / log(M), by=[radius, fano])
d.step("fano:prior", 1 - (I + log(2)) / log(M) >= 1 - (mean + log(2)) / log(M), by=radius)
