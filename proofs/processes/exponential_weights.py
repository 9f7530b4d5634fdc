"""The regret of exponential weights, after Cesa-Bianchi and Lugosi."""

from symbounds import *

j, k, t = symbols("j k t", integer=True)
(n, N), eta = symbols("n N", integer=True, positive=True), Symbol("eta", positive=True)
c, experts, rounds = declare("c", Integers, Integers), (k, 1, N), (t, 1, n)
C = define("C", (t, k), Sum(c(j, k), (j, 1, t)), meaning="the loss so far")
U = define("U", t, Sum(exp(-eta * C(t, k)), experts), meaning="the total weight")
p = define("p", (t, k), exp(-eta * C(t - 1, k)) / U(t - 1))
loss = define("l", t, Sum(p(t, k) * c(t, k), experts), meaning="the forecaster's loss")
regret, mixed = Sum(loss(t), rounds) - Minimum(C(n, k), experts), Sum(p(t, k) * exp(-eta * c(t, k)), experts)

d = Derivation("Exponential weights", "The forecaster does almost as well as the best expert.")
d.assume(N >= 2, ForAll((t, k), And(c(t, k) >= 0, c(t, k) <= 1)))
lemma = hoeffding_weights(p(t, k), c(t, k), experts, 0, 1, -eta)
each = d.step("exponential-weights:round", mixed <= exp(eta**2 / 8 - eta * loss(t)), by=lemma)
bound = d.step("exponential-weights", regret <= log(N) / eta + eta * n / 8, by=exponential_weights(each, eta, n))
d.step("exponential-weights:tuned", regret <= sqrt(n * log(N) / 2), by=bound, given=Eq(eta, sqrt(8 * log(N) / n)))
