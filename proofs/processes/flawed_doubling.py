"""Optional stopping as an equality, for the gambler who doubles until the first loss."""

from symbounds import *

b, B, (j, t) = Reals.point("b"), Reals.sequence("B"), symbols("j t", integer=True)
n, P = Symbol("n", integer=True, positive=True), Process(B, Bernoulli(b, Rational(1, 2)), t)
M, loses = Product(2 * B[j], (j, 1, t)), Eq(B[t], 0)
tau, ends = define("tau", B, FirstTime(loses, P))(B), Or(loses, t >= n)
early, last = define("tau_n", (n, B), FirstTime(ends, P))(n, B), M.subs(t, tau)

d = Derivation("The doubling strategy", "The mean is 1 at each horizon, and the wealth at the first loss is 0.")
fair = d.step("doubling:martingale", Martingale(M, P))
stopping = [fair, first_time(ends, P), bounded_stopping(M, P, early, n)]
each = d.step("doubling:horizon", Eq(E(M.subs(t, early), P), 1), by=stopping)
d.assume(AlmostSurely(tau < oo, P))
d.step("doubling", Eq(E(last, P), 1), by=algebra(each), expect="invalid")
lost = d.step("doubling:lost", AlmostSurely(And(tau >= 1, loses.subs(t, tau)), P), by=first_time(loses, P))
ruin = d.step("doubling:ruin", AlmostSurely(Eq(last, 0), P), by=[lost, one_more_factor(2 * B[j], (j, 1, tau))])
d.step("doubling:false", Eq(E(last, P), 0), by=ruin, note="No model with a last time shows this.")
