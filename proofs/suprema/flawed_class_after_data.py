"""The Rademacher bound for the class {W}, which is chosen after the data and has complexity 0."""

from .setting import *

W = declare("A", examples.sequences, to=models)(Z)
alone, slack = (w, Eq(w, W)), 3 * sqrt(log(2 / delta) / (2 * n))
uniform = Pr(Sup(gen(w, Z), alone) <= 2 * Rademacher(loss(w, Z[i]), alone, coordinates) + slack, data) >= 1 - delta

d = Derivation("A class chosen after the data", "The ghost sample and the bounded differences need a fixed class.")
d.assume(ForAll((w, z), And(loss(w, z) >= 0, loss(w, z) <= 1)), delta < 1)
d.step("class-after-data", uniform, by=empirical_rademacher_bound, expect="invalid")
by_the_mean = Pr(gen(W, Z) <= sqrt(log(1 / delta) / (2 * n)), data) >= 1 - delta
d.step("class-after-data:b", by_the_mean, expect="refuted", witness="witnesses/copied-point.json")

# The constant 3 takes some 35 points to break, too many to tabulate. So the kernel shows it, of 100 memorised examples.
j, x = Symbol("j", integer=True), examples.point("x")
unseen = 1 - Min(1, Sum(Indicator(Eq(z, Z[i])), (i, 1, 100)))
gap, sample = E(unseen, P) - Sum(unseen.subs(z, Z[j]), (j, 1, 100)) / 100, Independent(Z, P, 100)
covered = gap <= slack.subs({delta: Rational(1, 20), n: 100})

memoriser = Derivation("A learner that memorises its sample")
memoriser.assume(ForAll(x, Pr(Eq(z, x), P) <= Rational(1, 1000)))
risky = memoriser.step("class-after-data:risk", E(unseen, P) >= Rational(9, 10))
large = memoriser.step("class-after-data:gap", gap >= Rational(9, 10), by=risky)
never = termwise(Indicator(covered), 0, sample, have(Not(covered), algebra(large)))
memoriser.step("class-after-data:false", Eq(Pr(covered, sample), 0), by=never)
