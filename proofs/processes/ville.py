"""Optional stopping, and Ville's inequality."""

from symbounds import *

states, t = Space("X"), Symbol("t", integer=True)
x, X = states.point("x"), states.sequence("X")
m, a = Symbol("m"), Symbol("a", positive=True)
P = Process(X, Distribution("K", x, given=(t, X)), t)
M, tau = adapted("M", P), random_time("tau", P)

d = Derivation("Ville's inequality", "A supermartingale that is never negative rarely ever gets large.")
d.assume(AtEachTime(M(t) >= 0, P, 0), AlmostSurely(Eq(M(0), m), P), AtEachTime(E_before(M(t), P) <= M(t - 1), P))
fair = d.step("ville:supermartingale", Supermartingale(M(t), P))
stopped = d.step(
    "ville:a",
    E(If(tau < oo, M(tau), 0), P) <= m,
    by=[fair, optional_stopping(M(t), P, tau)],
    given=StoppingTime(tau, P),
)
d.step("ville", Pr(Exists(t, And(t >= 0, M(t) >= a)), P) <= m / a, by=[fair, ville(M(t), P, a)])
