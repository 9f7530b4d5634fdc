"""The expected maximum of sub-Gaussian variables."""

from symbounds import *

N, i, sigma = Symbol("N", integer=True), Symbol("i", integer=True), Symbol("sigma", positive=True)
X = Reals.sequence("X")
P, greatest = Distribution("P_X", X), Maximum(X[i], (i, 1, N))

d = Derivation("The sub-Gaussian maximum", "The largest of N sub-Gaussian variables, which may be dependent.")
d.assume(ForAll(i, Implies(And(i >= 1, i <= N), And(Eq(E(X[i], P), 0), SubGaussian(X[i], P, sigma)))), N >= 2)
subgaussian_maximum = d.step("subgaussian-maximum", E(greatest, P) <= sigma * sqrt(2 * log(N)))
