"""The excess risk of an approximate empirical risk minimiser, in a class of VC dimension d.

On each sample, members with one label p(Z, w) have the same losses, and there are at most (en/d)ᵈ labels.
"""

from .setting import *

dim, eta = Symbol("d", integer=True, positive=True), Symbol("eta", nonnegative=True)
W, p = models.point("W"), declare("p", examples.sequences, models, to=Integers)
joint, count = data * Distribution("P_{W|Z}", W, given=Z), (exp(1) * n / dim) ** dim
F, size, t = Sup(gen(w, Z), w), sqrt(2 * dim * log(exp(1) * n / dim) / n), sqrt(log(2 / delta) / (2 * n))
bound = Inf(risk(w), w) + eta + size + sqrt(2 * log(2 / delta) / n)

d = Derivation("Empirical risk minimisation in a VC class")
d.assume(Separable(loss(w, z), w, z), ForAll((w, z), Or(Eq(loss(w, z), 0), Eq(loss(w, z), 1))), n >= dim, delta < 1)
d.assume(ForAll((Z, w, u), Implies(Eq(p(Z, w), p(Z, u)), ForEach(Eq(loss(w, Z[i]), loss(u, Z[i])), coordinates))))
d.assume(ForAll((Z, w), And(p(Z, w) >= 1, p(Z, w) <= count)))
d.assume(AlmostSurely(empirical_risk(W, Z) <= Inf(empirical_risk(w, Z), w) + eta, joint))
massart_bound = few_values(complexity, Lambda(w, p(Z, w)), count, sqrt(n) / 2, Rational(1, 2))
small = d.step("vc-erm:complexity", ForAll(Z, complexity <= size / 2), by=massart_bound)
above = d.step(
    "vc-erm:uniform", Pr(F <= size + t, data) >= 1 - delta / 2, by=[small, rademacher_bound(F, data, delta / 2)]
)
least = empirical_infimum(Inf(empirical_risk(w, Z), w), data, delta / 2)
d.step("vc-erm", Pr(risk(W) <= bound, joint) >= 1 - delta, by=on_event([above, least]))
