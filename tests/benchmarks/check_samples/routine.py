"""Routine steps with no reasons. Nothing is stored for the steps of this proof."""

from symbounds import *

points = Space("X")
x = points.point("x")
lam, t, B = symbols("lambda t B", positive=True)
P, Q = Distribution("P", x), Distribution("Q", x)
f, g = declare("f", points)(x), declare("g", points)(x)
d = Derivation("Routine steps with no reasons")
d.assume(ForAll(x, And(f >= 0, f <= 1)), Defined(KL(Q, P)), E(g**2, P) <= B)
d.step("variance", Var(f, P) <= E(f, P) * (1 - E(f, P)))
d.step("quarter", Var(f, P) <= Rational(1, 4))
d.step("markov", Pr(f >= t, P) <= E(f, P) / t)
d.step("chebyshev", Pr(Abs(g) >= t, P) <= B / t**2)
d.step("schwarz", E(f * g, P) <= sqrt(B * E(f**2, P)))
transport = d.step("transport", E(f, Q) - E(f, P) <= KL(Q, P) / lam + lam / 8)
d.step(
    "pinsker",
    E(f, Q) - E(f, P) <= sqrt(KL(Q, P) / 2),
    by=choose(transport, {lam: sqrt(8 * KL(Q, P))}),
    given=KL(Q, P) > 0,
)
d.step("jensen", exp(E(f, P)) <= E(exp(f), P))
