"""The binary divergence of the mean risks is at most the mean information about one example."""

from symbounds import *

s, i = standard(bounded=True), Symbol("i", integer=True)
n, W, Z, z, examples = s.n, s.W, s.Z, s.z, (i, 1, s.n)
q, p = define("q", (), E(s.empirical_risk(W), s.joint)), define("p", (), E(s.risk(W), s.joint))
I, I_i, q_i = s.information, ExampleInformation(s.joint, i, z), E(s.loss(W, Z[i]), s.joint)

d = Derivation("The average binary kl bound", "In the mean there is no log(2√n), as the best tilt is not random.")
d.assume(s.assumptions, p > 0, p < 1, Defined(I))
shared = d.step("average-kl:shared", Sum(I_i, examples) / n <= I / n, by=superadditivity(s.joint))
fresh = d.step("average-kl:fresh", Eq(E(s.loss(W, z), s.example * s.prior), p))
processing = [given_example(q_i), binary_data_processing(s.loss(W, z), GivenExample(s.joint, i, z), s.prior)]
each = d.step("average-kl:each", ForEach(kl(q_i, p) <= I_i, examples), by=[shared, fresh, processing])
convex = d.step(
    "average-kl:convex", kl(q, p) <= Sum(kl(q_i, p), examples) / n, by=[each, jensen(kl, (q_i, p), Uniform(i, 1, n))]
)
average_kl = d.step("average-kl", kl(q, p) <= Sum(I_i, examples) / n, by=[convex, sum_over(each)])
d.step("average-kl:interpolating", p <= 1 - exp(-I / n), by=[average_kl, shared], given=Eq(q, 0))
