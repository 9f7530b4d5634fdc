"""What stochastic gradient Langevin dynamics tells of its sample, after Pensia, Jog and Loh."""

from symbounds import *

(k, t), (n, m, dim) = symbols("k t", integer=True), symbols("n m d", integer=True, positive=True)
(G, sigma), V, examples, steps = symbols("G sigma", positive=True), Vectors(dim), Space("Z"), (t, 1, m)
(w, start), W, z, Z = V.points("w w_0"), V.sequence("W"), examples.point("z"), examples.sequence("Z")
a, c, i = declare("a", Integers), declare("c", Integers), declare("i", Integers, to=Integers)
loss, g, P = declare("ell", V, examples), declare("g", V, examples, to=V), Distribution("P", z)
sample, ratio = Independent(Z, P, n), (a(t) * G / c(t)) ** 2
moved = Gaussian(w, W[t - 1] - a(t) * g(W[t - 1], Z[i(t)]), c(t))
idle = Gaussian(w, W[t - 1], c(t) * sqrt(1 + ratio / dim))
run, walk = Process(W, moved, t, start=start, name="SGLD"), Process(W, idle, t, start=start, name="Walk")
output, prior, cost = Law(w, W[m], run, "A"), Law(w, W[m], walk, "Q"), dim / 2 * log(1 + ratio / dim)
joint, gen = sample * output, define("gen", (w, Z), E(loss(w, z), P) - Sum(loss(w, Z[k]), (k, 1, n)) / n)(w, Z)

d = Derivation("SGLD", "The iterates are close to a random walk that does not see the sample.")
d.assume(ForAll((w, z), Norm(g(w, z)) <= G), ForAll(t, And(a(t) > 0, c(t) > 0)))
each = sum_over(average(KL(moved, idle) <= cost, run), steps)
path = d.step("sgld:path", KL(output, prior) <= Sum(cost, steps), by=[each, path_data_processing(output, prior, m)])
bound = d.step("sgld", MutualInformation(w, Z, joint) <= Sum(cost, steps), by=[path, information_radius(joint, prior)])
simple = d.step("sgld:simple", Sum(cost, steps) <= Sum(ratio / 2, steps))
d.assume(ForAll(w, SubGaussian(loss(w, z), P, sigma)))
radius = sqrt(sigma**2 * G**2 / n * Sum((a(t) / c(t)) ** 2, steps))
d.step("sgld:gen", Abs(E(gen, joint)) <= radius, by=[bound, simple, information_bound(gen, joint, sigma)])
