"""The excess risk of an approximate empirical risk minimiser, in a class of VC dimension d.

On each sample, members with one label p(Z, k) have the same losses, and there are at most (en/d)ᵈ labels.
"""

from symbounds import *

from .setting import *

dim, eta, j = Symbol("d", integer=True, positive=True), Symbol("eta", nonnegative=True), Symbol("j", integer=True)
W, p = models.point("W"), declare("p", examples.sequences, Integers, to=Integers)
joint, count = data * Distribution("P_{W|Z}", W, given=Z), (exp(1) * n / dim) ** dim
F, size, t = Sup(gen(w(k), Z), members), sqrt(2 * dim * log(exp(1) * n / dim) / n), sqrt(log(2 / delta) / (2 * n))

d = Derivation("Empirical risk minimisation in a VC class")
d.assume(separable := Separable(loss(u, z), u, z, w), ForAll((u, z), Or(Eq(loss(u, z), 0), Eq(loss(u, z), 1))))
d.assume(ForAll((Z, k), And(p(Z, k) >= 1, p(Z, k) <= count)), n >= dim, delta < 1)
d.assume(ForAll((Z, j, k), Implies(Eq(p(Z, j), p(Z, k)), ForEach(Eq(loss(w(j), Z[i]), loss(w(k), Z[i])), coordinates))))
d.assume(AlmostSurely(empirical_risk(W, Z) <= Inf(empirical_risk(w(k), Z), members) + eta, joint))
massart_bound = few_values(complexity, Lambda(k, p(Z, k)), count, sqrt(n) / 2, Rational(1, 2))
small = d.step("vc-erm:complexity", ForAll(Z, complexity <= size / 2), by=massart_bound)
mean = d.step("vc-erm:mean", E(complexity, data) <= size / 2, by=small)
uniform = on_event(rademacher_bound(F, data, delta / 2))
above = d.step("vc-erm:uniform", Pr(F <= size + t, data) >= 1 - delta / 2, by=[mean, uniform])
below = d.step("vc-erm:fixed", Pr(-gen(w(j), Z) <= t, data) >= 1 - delta / 2)
excess = ForEach(Pr(risk(W) <= risk(w(j)) + eta + size + 2 * t, joint) >= 1 - delta, (j, 1, oo))
split = algebra(gen(W, Z) <= F, Inf(empirical_risk(w(k), Z), members) <= empirical_risk(w(j), Z))
each = d.step("vc-erm:each", excess, by=[every_member(separable, data), on_event([above, below], split)])
bound = Inf(risk(w(k)), members) + eta + size + sqrt(2 * log(2 / delta) / n)
d.step("vc-erm", Pr(risk(W) <= bound, joint) >= 1 - delta, by=below_infimum(each, joint))
