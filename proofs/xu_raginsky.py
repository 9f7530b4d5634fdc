"""The bound of Xu and Raginsky."""

from symbounds import *

s = standard()
n, sigma, I = s.n, s.sigma, s.information

d = Derivation("The Xu–Raginsky bound", "The mean gap is small if the output tells little of the sample.")
d.assume(s.assumptions, Defined(I))
gap = d.step("xu-raginsky:gap", s.centred_subgaussian)
xu_raginsky = d.step("xu-raginsky", Abs(E(s.gen(s.W), s.joint)) <= sqrt(2 * sigma**2 * I / n), by=decoupling(gap))
