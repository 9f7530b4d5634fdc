"""The Rademacher bound on the uniform deviation of a separable class."""

from symbounds import *

from .setting import Z, complexity, data, delta, gen, k, loss, members, n, u, w, z

d = Derivation("The Rademacher bound")
d.assume(ForAll((u, z), And(loss(u, z) >= 0, loss(u, z) <= 1)), delta < 1)
F, R = Sup(gen(w(k), Z), members), E(complexity, data)
d.step("rademacher", E(F, data) <= 2 * R, by=symmetrization)
d.step("rademacher:b", Pr(F <= 2 * R + sqrt(log(1 / delta) / (2 * n)), data) >= 1 - delta, by=rademacher_bound)
bound = 2 * complexity + 3 * sqrt(log(2 / delta) / (2 * n))
likely = d.step("rademacher:c", Pr(F <= bound, data) >= 1 - delta, by=empirical_rademacher_bound)
with d.assuming(separable := Separable(loss(u, z), u, z, w)):
    each = d.step("rademacher:separable", ForAll((u, Z), gen(u, Z) <= F), by=every_member(separable, data))
    d.step("rademacher:every-member", Pr(ForAll(u, gen(u, Z) <= bound), data) >= 1 - delta, by=[each, on_event(likely)])
