"""The Rademacher bound for the class {W}, which is chosen after the data and has complexity 0."""

from symbounds import *

from .setting import P, Z, coordinates, data, delta, examples, gen, i, loss, models, n, u, z

W, k = declare("A", examples.sequences, to=models)(Z), Symbol("k", integer=True)
alone, slack = (k, 1, 1), 3 * sqrt(log(2 / delta) / (2 * n))

d = Derivation("A class chosen after the data", "The ghost sample and the bounded differences need a fixed class.")
d.assume(ForAll((u, z), And(loss(u, z) >= 0, loss(u, z) <= 1)), delta < 1)
d.step(
    "class-after-data",
    Pr(Sup(gen(W, Z), alone) <= 2 * Rademacher(loss(W, Z[i]), alone, coordinates) + slack, data) >= 1 - delta,
    by=empirical_rademacher_bound,
    expect="invalid",
)

# The claim is false of a learner that memorises 100 examples, where no point has mass above 1/1000.
j, seen = Symbol("j", integer=True), (i, 1, 100)
unseen = 1 - Min(1, Sum(Indicator(Eq(z, Z[i])), seen))
gap = E(unseen, P) - Sum(unseen.subs(z, Z[j]), (j, 1, 100)) / 100

memoriser = Derivation("A learner that memorises its sample")
memoriser.assume(ForAll(x := examples.point("x"), Pr(Eq(z, x), P) <= Rational(1, 1000)))
fitted = memoriser.step("class-after-data:fitted", ForEach(Eq(unseen.subs(z, Z[j]), 0), (j, 1, 100)))
risky = memoriser.step("class-after-data:risk", E(unseen, P) >= Rational(9, 10))
large = memoriser.step("class-after-data:gap", gap >= Rational(9, 10), by=[fitted, risky])
covered, sample = gap <= slack.subs({delta: Rational(1, 20), n: 100}), Independent(Z, P, 100)
memoriser.step(
    "class-after-data:false",
    Eq(Pr(covered, sample), 0),
    by=algebra(termwise(Indicator(covered), 0, sample, have(Not(covered), algebra(large)))),
)
