"""One pass of stochastic gradient descent: the regret bound, turned into one on the risk of the average iterate."""

from symbounds.proofs.vectors import gradient_descent as online
from symbounds.proofs.vectors.gradient_descent import C, D, G, V, eta, n, project, rounds, t, u, v

from symbounds import *

examples = Space("Z")
z, Z, loss = examples.point("z"), examples.sequence("Z"), declare("ell", V, examples)
P, g = Distribution("P", z), declare("g", V, examples, to=V)
data, L = Process(Z, P, t), define("L", v, E(loss(v, z), P), meaning="the risk")
w = predictable("w", data, to=V)
w_bar, slope, gap = Sum(w(t), rounds) / n, g(w(t), Z[t]), loss(w(t), Z[t]) - loss(u, Z[t])
each_round = And(Eq(w(t + 1), project(w(t) - eta * slope)), Norm(slope) <= G, gap <= Inner(slope, w(t) - u))
run = {online.w: Lambda(t, w(t)), online.g: Lambda(t, slope), online.f: Lambda((t, v), loss(v, Z[t]))}

d = Derivation("Stochastic gradient descent", "The iterate w(t) has not seen the example on which it is tested.")
d.assume(ConvexSet(C(v), v), Projection(project(v), v, C(v)), C(u), Eq(eta, D / (G * sqrt(n))))
d.assume(AlmostSurely(And(C(w(1)), Norm(w(1) - u) <= D, ForEach(each_round, rounds)), data))
d.assume(ForAll(z, Convex(loss(v, z), v, C(v))), ForAll(v, Implies(C(v), Defined(L(v)))))
d.assume(ForEach(Defined(E(loss(w(t), Z[t]), data)), rounds), Defined(E(L(w_bar), data)))
batch = online_to_batch(have(AlmostSurely(Sum(gap, rounds) <= D * G * sqrt(n), data), choose(online.tuned, run)))
inside, convex = have(AlmostSurely(ForEach(C(w(t)), rounds), data), induction(t, 1)), Convex(L(v), v, C(v))
mixed = d.step("sgd:jensen", AlmostSurely(L(w_bar) <= Sum(L(w(t)), rounds) / n, data), by=[inside, convex])
d.step("online-gradient-descent:b", E(L(w_bar), data) <= L(u) + D * G / sqrt(n), by=[batch, average(mixed, data)])
