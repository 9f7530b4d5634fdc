"""Chains: a short one, one too wide for its reasons to stand beside it, and one with a false link."""

from symbounds import Derivation, Symbol, exp, log, symbols

x = Symbol("x", real=True)
total = sum(k * v**2 for k, v in enumerate(symbols("a:p", real=True), 2))

d = Derivation("Chains")
d.assume(x > 0)
tangent = d.step("tangent & 100%", log(x) <= x - 1)
d.chain("short", log(x), ("<=", x - 1, tangent), ("<", x), ("<=", exp(x)))
d.chain("long", total + exp(x), (">=", total + 1 + x), (">", total + 1), (">=", 1))
d.chain("false", log(x), ("<=", x - 1), ("<=", x / 2), ("<=", x), expect={"false.2": "refuted"})
