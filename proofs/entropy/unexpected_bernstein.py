"""The un-expected Bernstein bound of Mhammedi, Grünwald and Guedj."""

from symbounds import *

s, i, u = standard(), Symbol("i", integer=True), Symbol("u", real=True)
n, w, W, L, Lhat, loss = s.n, s.w, s.W, s.risk, s.empirical_risk, s.loss(s.w, s.z)
b, eta, delta = symbols("b eta delta", positive=True)
prior, Q = Distribution("P_0", W), Distribution("Q", W)
h = define("h", u, (-log(1 - u) - u) / u**2)
V, c = define("V", (w, s.Z), Sum(s.loss(w, s.Z[i]) ** 2, (i, 1, n)) / n), eta * h(eta * b)

d = Derivation("The un-expected Bernstein bound", "The second moment that it needs is the sample's own.")
d.assume(ForAll((w, s.z), Abs(loss) <= b), eta * b < 1)
line = d.step("unexpected-bernstein:line", exp(-eta * (u + c * u**2)) <= 1 - eta * u, given=u <= b)
each = E(exp(-eta * (loss + c * loss**2)), s.example) <= exp(-eta * L(w))
one = d.step("unexpected-bernstein:example", each, by=average(choose(line, {u: loss}), s.example))
exponent = eta * n * (s.gen(w) - c * V(w, s.Z))
moment = d.step("unexpected-bernstein:moment", E(exp(exponent), s.sample) <= 1, by=independent_sum(one, s.sample))
bound = E(s.gen(W), Q) <= c * E(V(W, s.Z), Q) + (KL(Q, prior) + log(1 / delta)) / (eta * n)
d.step(
    "unexpected-bernstein",
    Pr(ForAll(Q, Implies(Defined(KL(Q, prior)), bound)), s.sample) >= 1 - delta,
    by=pac_bayes_theorem(moment, prior, delta),
)
