"""The Donsker–Varadhan inequality, and the posterior that attains it."""

from symbounds import *

space = Space("X")
x, f = space.point("x"), declare("f", space)
P, Q = Distribution("P", x), Distribution("Q", x)
moment = E(exp(f(x)), P)

d = Derivation("The Donsker–Varadhan inequality", "A change of measure costs at most the divergence.")
d.assume(AbsolutelyContinuous(Q, P), Defined(moment), Defined(E(f(x), Q)))
variational_inequality = d.step(
    "donsker-varadhan",
    E(f(x), Q) <= KL(Q, P) + log(moment),
    given=Defined(KL(Q, P)),
    note="If the divergence is infinite, there is nothing to prove.",
)
gibbs_equality = d.step(
    "donsker-varadhan:equality",
    Eq(E(f(x), Q), KL(Q, P) + log(moment)),
    given=AlmostSurely(Eq(Density(Q, P), exp(f(x)) / moment), P),
)
