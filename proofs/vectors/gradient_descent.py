"""The regret of projected online gradient descent, after Zinkevich."""

from symbounds import *

t, (n, dim) = Symbol("t", integer=True), symbols("n d", integer=True, positive=True)
(D, G, eta), V, rounds = symbols("D G eta", positive=True), Vectors(dim), (t, 1, n)
(u, v), C, project = V.points("u v"), Subset("C", V), declare("Pi", V, to=V)
w, g, f = declare("w", Integers, to=V), declare("g", Integers, to=V), declare("f", Integers, V)
regret, gap = Sum(f(t, w(t)) - f(t, u), rounds), define("Delta", t, Norm(w(t) - u) ** 2)

d = Derivation("Projected online gradient descent", "Each round's regret is paid for by coming nearer to u.")
d.assume(ConvexSet(C(v), v), Projection(project(v), v, C(v)), C(u), Norm(w(1) - u) <= D)
d.assume(ForEach(And(Eq(w(t + 1), project(w(t) - eta * g(t))), Norm(g(t)) <= G), rounds))
d.assume(ForEach(f(t, w(t)) - f(t, u) <= Inner(g(t), w(t) - u), rounds))
progress = f(t, w(t)) - f(t, u) <= (gap(t) - gap(t + 1)) / (2 * eta) + eta * G**2 / 2
each = d.step("online-gradient-descent:round", ForEach(progress, rounds))
bound = d.step("online-gradient-descent", regret <= D**2 / (2 * eta) + eta * G**2 * n / 2, by=each)
tuned = d.step("online-gradient-descent:tuned", regret <= D * G * sqrt(n), by=bound, given=Eq(eta, D / (G * sqrt(n))))
