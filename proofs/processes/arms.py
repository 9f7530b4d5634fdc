"""Arms whose rewards are drawn in advance: X[i][s] is what pull number s of arm i pays."""

from symbounds import *

(a, i, r, s, t, u, best), (n, k) = symbols("a i r s t u b", integer=True), symbols("n k", integer=True, positive=True)
x, row, X, tables = Reals.point("x"), Reals.sequence("Y"), Reals.sequences.sequence("X"), Reals.sequences.sequences
mu, reward, arms, is_arm = declare("mu", Integers), Distribution("P", x, given=i), (i, 1, k), And(i >= 1, i <= k)
P = Independent(X, Independent(row, reward, n, index=r), k, index=i)
pulled, pulls = declare("A", Integers, tables, to=Integers), declare("N", Integers, Integers, tables, to=Integers)
mean = define("m", (i, s, X), Sum(X[i][r], (r, 1, s)) / s, meaning="the mean of the first rewards")
gap = define("Delta", i, mu(best) - mu(i), meaning="the gap")
counted = Implies(t >= 0, Eq(pulls(i, t + 1, X), pulls(i, t, X) + Indicator(Eq(pulled(t + 1, X), i))))
bandit = [
    ForAll(i, Implies(is_arm, And(SubGaussian(x, reward, 1), Eq(E(x, reward), mu(i)), gap(i) >= 0))),
    is_arm.subs(i, best),
    ForAll((i, X), Eq(pulls(i, 0, X), 0)),
    ForAll((i, t, X), counted),
]
