"""The divergence of two processes, or of two products, is a sum over their steps."""

from symbounds import *

x, X = Space("X").point("x"), Space("X").sequence("X")
t, n = Symbol("t", integer=True), Symbol("n", integer=True, positive=True)
P, Q = (Process(X, Distribution(law, x, given=(t, X)), t, name=name) for law, name in (("K", "P"), ("K'", "Q")))
gain, times = E(KL_before(P, Q), P), (t, 1, n)

d = Derivation("The divergence decomposition", "The divergence of two paths adds up along them.")
with d.assuming(ForEach(Defined(gain), times)):
    d.step("kl-tensorization", Eq(KL(UpTo(P, n), UpTo(Q, n)), Sum(gain, times)), by=divergence_decomposition)

mu, nu = (Distribution(name, x, given=t) for name in ("mu", "nu"))
products = [Independent(X, law, n, index=t, name=name) for law, name in ((mu, "M"), (nu, "N"))]
with d.assuming(ForEach(Defined(KL(mu, nu)), times)):
    d.step("kl-tensorization:b", Eq(KL(*products), Sum(KL(mu, nu), times)))

one, other = Distribution("P_1", x), Distribution("Q_1", x)
samples = [Independent(X, law, n, name=name) for law, name in ((one, "P_1^n"), (other, "Q_1^n"))]
d.step("kl-tensorization:iid", Eq(KL(*samples), n * KL(one, other)), given=Defined(KL(one, other)))
