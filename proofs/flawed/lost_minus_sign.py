"""The lower Chernoff tail, copied without the minus sign in its exponent."""

from symbounds import *

from ..chernoff import P_X, S, bits, chernoff_lower, excess, mu

d = Derivation("A lost minus sign", "The bound is true, as it is at least 1.")
d.assume(bits, excess < 1)
d.step("lost-minus-sign", Pr(S <= (1 - excess) * mu, P_X) <= exp(mu * excess**2 / 2), by=chernoff_lower)
