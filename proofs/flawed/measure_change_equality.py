"""A change of measure, stated as an equality with absolute continuity in one direction only."""

from symbounds import *

from ..xu_raginsky import gap

s = standard()
n, W, Z, f = s.n, s.W, s.Z, declare("f", Space("W"), Space("Z").sequences)
changed, plain = E(f(W, Z) * exp(-s.density), s.joint), E(f(W, Z), s.product)

d = Derivation(
    "Change of measure as an equality", "It loses the mass where the density is 0. The inequality is enough."
)
d.assume(s.absolute_continuity)
with d.assuming(ForAll((W, Z), f(W, Z) >= 0), Defined(plain)):
    argument = exact_change_of_measure(plain, to=s.joint)
    d.step("measure-change-equality:argument", Eq(changed, plain), by=argument, expect="invalid")
    d.step(
        "measure-change-equality",
        Eq(changed, plain),
        expect="refuted",
        witness="../corrigendum/witnesses/copied-bit.json",
    )
with d.assuming(s.assumptions):
    d.step(
        "measure-change-equality:conclusion",
        E(exp((n - 1) * s.gen(W) ** 2 / (2 * s.sigma**2) - log(sqrt(n)) - s.density), s.joint) <= 1,
        by=change_of_measure(average(subgaussian_square(gap, 1 - 1 / n), s.prior)),
        note="What the equality was used for is true all the same.",
    )
