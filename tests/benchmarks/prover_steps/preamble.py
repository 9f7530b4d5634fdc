"""The notation that the sets share. A label that starts with "false:" is that of a false twin."""

from symbounds import *

Omega, H = Space("Omega"), Space("H")
z, h, z2 = Omega.point("z"), H.point("h"), Omega.point("z2")
Z = Omega.sequence("Z")
P, Q = Distribution("P", z), Distribution("Q", z)
rho, kernel = Distribution("rho", h), Distribution("A", h, given=z)
X_, Y_ = declare("X", Omega), declare("Y", Omega)
X, Y = X_(z), Y_(z)
loss, arm = declare("ell", H, Omega)(h, z), declare("G", Integers, Omega)
p, q, a, b, w, gap = (declare(name, Integers) for name in ("p", "q", "a", "b", "w", "Delta"))
cell, pulls = declare("c", Integers, Integers), declare("T", Integers, Omega)
n, K = symbols("n K", integer=True, positive=True)
i, j, star = symbols("i j k", integer=True)
mu, theta = symbols("mu theta", real=True)
t, lam, eta, eps, delta, sigma, v, B, gamma = symbols("t lambda eta epsilon delta sigma v B gamma", positive=True)
sample = Independent(Z, P, n)


def S(body, last=n, index=i):
    return Sum(body, (index, 1, last))


def each(statement, last=n, index=i):
    return ForAll(index, Implies(And(1 <= index, index <= last), statement))


def within(low, term, high):
    return And(Le(low, term), Le(term, high))


def claims_in(derivation):
    def claim(label, statement, *given):
        given = [part for item in given for part in (item if isinstance(item, list) else [item])]
        derivation.step(label, statement, given=given, expect="refuted" if label.startswith("false:") else "proved")

    return claim


def finite(*terms):
    return And(*map(Defined, terms))


mean, unit, centred = S(X_(Z[i])) / n, ForAll(z, within(0, X, 1)), Eq(E(X, P), 0)
simplex, other = [each(p(i) > 0), Eq(S(p(i)), 1)], [each(q(i) > 0), Eq(S(q(i)), 1)]
ratio = Density(Q, P)
