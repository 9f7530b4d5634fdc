"""A class of hypotheses w, and an independent sample."""

from symbounds import *

examples, models = Space("Z"), Space("W")
z, Z, (w, u) = examples.point("z"), examples.sequence("Z"), models.points("w u")
i, n, delta = Symbol("i", integer=True), Symbol("n", integer=True, positive=True), Symbol("delta", positive=True)
loss, P = declare("ell", models, examples), Distribution("P", z)
data, coordinates = Independent(Z, P, n), (i, 1, n)
risk = define("L", w, E(loss(w, z), P))
empirical_risk = define("Lhat", (w, Z), Sum(loss(w, Z[i]), coordinates) / n)
gen = define("gen", (w, Z), risk(w) - empirical_risk(w, Z))
complexity = Rademacher(loss(w, Z[i]), w, coordinates)
