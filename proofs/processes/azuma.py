"""The Azuma–Hoeffding inequality, for the maximum."""

from symbounds import *

from .ville import P, t

j, n, x = Symbol("j", integer=True), Symbol("n", integer=True, positive=True), Symbol("r", positive=True)
Y, A, c = adapted("Y", P), predictable("A", P), declare("c", Integers)
C = define("C", (), Sum(c(j) ** 2, (j, 1, n)), meaning="the sum of the squared widths")
S = Sum(Y(j), (j, 1, t))

d = Derivation("The Azuma–Hoeffding inequality", "A martingale with bounded steps stays near its start.")
d.assume(AtEachTime(Eq(E_before(Y(t), P), 0), P), AtEachTime(And(A(t) <= Y(t), Y(t) <= A(t) + c(t)), P), C > 0)
d.step("azuma", Pr(Maximum(S, (t, 1, n)) >= x, P) <= exp(-2 * x**2 / C), by=azuma(Y(t), P, A(t), c(t), n, x))
