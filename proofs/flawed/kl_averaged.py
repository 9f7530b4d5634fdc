"""A PAC-Bayesian bound with the mean of the coordinates' divergences in place of their sum."""

from symbounds import *

d = Derivation("The divergence averaged over coordinates", "It adds up over independent coordinates.")

x, y, both = *Reals.points("x y"), (Reals * Reals).point("v")
Q1, Q2, P1, P2 = Distribution("Q1", x), Distribution("Q2", y), Distribution("P1", x), Distribution("P2", y)
Q, P = Law(both, Pair(x, y), Q1 * Q2, name="Q"), Law(both, Pair(x, y), P1 * P2, name="P")
with d.assuming(Defined(KL(Q1, P1)), Defined(KL(Q2, P2))):
    total, argument = KL(Q1, P1) + KL(Q2, P2), kl_chain_rule(Q, P)
    d.step("kl-averaged:argument", Eq(KL(Q, P), total / 2), by=argument, expect="invalid")
    d.step("kl-averaged:repaired", Eq(KL(Q, P), total), by=argument)

# A hypothesis is a string of m bits, and the loss on an example is the bit at that example's place.
n, m = symbols("n m", integer=True, positive=True)
i, j, delta, bit = *symbols("i j", integer=True), Symbol("delta", positive=True), Reals.point("b")
examples, W = Space("Z"), Reals.sequence("W")
z, Z, place = examples.point("z"), examples.sequence("Z"), declare("place", examples, to=Integers)
example, q = Distribution("mu", z), declare("q", Integers, examples.sequences)
posterior = Independent(W, Bernoulli(bit, q(j, Z)), m, index=j)
gen = E(W[place(z)], example) - Sum(W[place(Z[i])], (i, 1, n)) / n
mean_kl = Sum(KL(Bernoulli(bit, q(j, Z)), Bernoulli(bit, Rational(1, 2))), (j, 1, m)) / m
d.step(
    "kl-averaged",
    Pr(E(gen, posterior) <= sqrt((mean_kl + log(2 * sqrt(n) / delta)) / (2 * n)), Independent(Z, example, n))
    >= 1 - delta,
    given=[
        delta < 1,
        ForAll(z, And(place(z) >= 1, place(z) <= m)),
        ForAll((j, Z), And(q(j, Z) >= 0, q(j, Z) <= 1)),
    ],
    expect="refuted",
    witness="witnesses/memoriser.json",
)
