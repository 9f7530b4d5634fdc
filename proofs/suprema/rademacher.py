"""The Rademacher bound on the uniform deviation of a separable class."""

from symbounds import *

from .setting import Z, complexity, data, delta, gen, loss, n, w, z

d = Derivation("The Rademacher bound")
d.assume(Separable(loss(w, z), w, z), ForAll((w, z), And(loss(w, z) >= 0, loss(w, z) <= 1)), delta < 1)
F, R = Sup(gen(w, Z), w), E(complexity, data)
d.step("rademacher", E(F, data) <= 2 * R, by=symmetrization)
d.step("rademacher:b", Pr(F <= 2 * R + sqrt(log(1 / delta) / (2 * n)), data) >= 1 - delta, by=rademacher_bound)
bound = 2 * complexity + 3 * sqrt(log(2 / delta) / (2 * n))
likely = d.step("rademacher:c", Pr(F <= bound, data) >= 1 - delta, by=empirical_rademacher_bound)
d.step("rademacher:every-member", Pr(ForAll(w, gen(w, Z) <= bound), data) >= 1 - delta, by=likely)
