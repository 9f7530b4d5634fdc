"""A class of hypotheses with an enumeration w(1), w(2), …, and an independent sample."""

from symbounds import *

examples, models = Space("Z"), Space("W")
z, Z, u = examples.point("z"), examples.sequence("Z"), models.point("u")
i, k, n = *symbols("i k", integer=True), Symbol("n", integer=True, positive=True)
delta = Symbol("delta", positive=True)
loss, w = declare("ell", models, examples), declare("w", Integers, to=models)
P = Distribution("P", z)
data, members, coordinates = Independent(Z, P, n), (k, 1, oo), (i, 1, n)
risk = define("L", u, E(loss(u, z), P))
empirical_risk = define("Lhat", (u, Z), Sum(loss(u, Z[i]), coordinates) / n)
gen = define("gen", (u, Z), risk(u) - empirical_risk(u, Z))
complexity = Rademacher(loss(w(k), Z[i]), members, coordinates)
