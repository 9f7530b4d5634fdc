"""The time-uniform PAC-Bayes bound of Chugg, Wang and Ramdas."""

from symbounds import *

examples, models = Space("Z"), Space("W")
z, Z, w = examples.point("z"), examples.sequence("Z"), models.point("w")
(j, t), delta, loss = symbols("j t", integer=True), Symbol("delta", positive=True), declare("ell", models, examples)
example, prior, Q = Distribution("D", z), Distribution("P", w), Distribution("Q", w)
stream = Process(Z, example, t)
lam = predictable("lambda", stream)
risk = define("L", w, E(loss(w, z), example), meaning="the population risk", keyword="risk")
gaps, price = Sum(lam(j) * (risk(w) - loss(w, Z[j])), (j, 1, t)), Sum(lam(j) ** 2, (j, 1, t)) / 8
mean_gaps = Sum(lam(j) * E(risk(w) - loss(w, Z[j]), Q), (j, 1, t))
bound = Implies(And(t >= 1, KL(Q, prior) < oo), mean_gaps <= price + KL(Q, prior) + log(1 / delta))

d = Derivation("Time-uniform PAC-Bayes", "One event on which the bound holds at every time, for every posterior.")
d.assume(ForAll((w, z), And(loss(w, z) >= 0, loss(w, z) <= 1)), AtEachTime(lam(t) > 0, stream))
each = d.step("time-uniform-pac-bayes:each", ForAll(w, Supermartingale(exp(gaps - price), stream)))
likely = time_uniform_pac_bayes(gaps - price, prior, stream, delta)
d.step("time-uniform-pac-bayes", Pr(ForAll((t, Q), bound), stream) >= 1 - delta, by=[each, on_event(likely)])
