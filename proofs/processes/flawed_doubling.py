"""Optional stopping as an equality, for the gambler who doubles until the first loss."""

from symbounds import *

b, B, (j, t) = Reals.point("b"), Reals.sequence("B"), symbols("j t", integer=True)
n, P = Symbol("n", integer=True, positive=True), Process(B, Bernoulli(b, Rational(1, 2)), t)
M, loses = Product(2 * B[j], (j, 1, t)), Eq(B[t], 0)
tau, ends = define("tau", B, FirstTime(loses, P))(B), Or(loses, t >= n)
early = define("tau_n", (n, B), FirstTime(ends, P))(n, B)

d = Derivation("The doubling strategy", "The mean is 1 at each horizon, and the wealth at the first loss is 0.")
fair = d.step("doubling:martingale", Martingale(M, P))
each = d.step(
    "doubling:horizon", Eq(E(M.subs(t, early), P), 1), by=[fair, first_time(ends, P), bounded_stopping(M, P, early, n)]
)
d.assume(AlmostSurely(tau < oo, P))
d.step("doubling", Eq(E(M.subs(t, tau), P), 1), by=each, expect="invalid")
d.step("doubling:true", E(M.subs(t, tau), P) <= 1, by=[fair, first_time(loses, P), optional_stopping(M, P, tau)])
