"""Bousquet and Elisseeff: an algorithm that one example barely moves generalizes."""

from symbounds import *

from .setting import Z, coordinates, data, delta, examples, gen, i, loss, models, n, u, z

M, g, x = Symbol("M", positive=True), Symbol("gamma", nonnegative=True), examples.point("x")
A = declare("A", examples.sequences, to=models)
W, other = A(Z), A(Replaced(Z, i, x))

d = Derivation("Uniform stability")
d.assume(ForAll((u, z), And(loss(u, z) >= 0, loss(u, z) <= M)), SeesOnly(W, Z, n), delta < 1)
d.assume(ForEach(ForAll((Z, x, z), Abs(loss(W, z) - loss(other, z)) <= g), coordinates))
mean = d.step("uniform-stability", Abs(E(gen(W, Z), data)) <= g, by=stable_mean(gen(W, Z), data, g, 0, M))
tails = stable_tails(gen(W, Z), data, g, 0, M)
t = (2 * n * g + M) * sqrt(log(1 / delta) / (2 * n))
d.step("uniform-stability:b", Pr(gen(W, Z) <= g + t, data) >= 1 - delta, by=[mean, subgaussian_tail(tails, t)])
