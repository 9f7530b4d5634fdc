"""The regret of exponential weights, after Cesa-Bianchi and Lugosi."""

from symbounds import *

j, k, t = symbols("j k t", integer=True)
(n, N), eta = symbols("n N", integer=True, positive=True), Symbol("eta", positive=True)
c, experts, rounds = declare("c", Integers, Integers), (k, 1, N), (t, 1, n)
C = define("C", (t, k), Sum(c(j, k), (j, 1, t)), meaning="the loss so far")
U = define("U", t, Sum(exp(-eta * C(t, k)), experts), meaning="the total weight")
p = define("p", (t, k), exp(-eta * C(t - 1, k)) / U(t - 1))
loss = define("l", t, Sum(p(t, k) * c(t, k), experts), meaning="the forecaster's loss")
regret = Sum(loss(t), rounds) + Maximum(-C(n, k), experts)

d = Derivation("Exponential weights", "The forecaster does almost as well as the best expert.")
d.assume(N >= 2, ForAll((t, k), And(c(t, k) >= 0, c(t, k) <= 1)))
positive = d.step("exponential-weights:positive", ForAll(t, U(t) > 0))
ratio = d.step(
    "exponential-weights:ratio",
    Eq(Sum(p(t, k) * exp(-eta * c(t, k)), experts), U(t) / U(t - 1)),
    by=positive,
    given=t >= 1,
)
drop = d.step(
    "exponential-weights:round",
    log(U(t)) - log(U(t - 1)) <= eta**2 / 8 - eta * loss(t),
    given=t >= 1,
    by=[positive, ratio, hoeffding_weights(p(t, k), c(t, k), experts, 0, 1, -eta)],
)
total = d.chain(
    "exponential-weights:total",
    log(U(n)) - log(U(0)),
    ("=", Sum(log(U(t)) - log(U(t - 1)), rounds), positive),
    ("<=", Sum(eta**2 / 8 - eta * loss(t), rounds), sum_over(drop, rounds)),
    ("=", n * eta**2 / 8 - eta * Sum(loss(t), rounds)),
)
best = d.step("exponential-weights:best", eta * Maximum(-C(n, k), experts) <= log(U(n)))
bound = d.step("exponential-weights", regret <= log(N) / eta + eta * n / 8, by=[Eq(U(0), N), total, best])
d.step("exponential-weights:tuned", regret <= sqrt(n * log(N) / 2), by=bound, given=Eq(eta, sqrt(8 * log(N) / n)))
