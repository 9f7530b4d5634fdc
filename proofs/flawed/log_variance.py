"""The Gaussian divergence, with the log-variance read as a log-deviation."""

from symbounds import *

m, v, s = Symbol("m", real=True), Symbol("v", real=True), Symbol("s", positive=True)
divergence = define("KL_N", (m, s), (s**2 + m**2 - 1) / 2 - log(s), meaning="the divergence of N(m, s²) from N(0, 1)")
actual, coded = divergence(m, exp(v / 2)), -v + (exp(2 * v) + m**2 - 1) / 2

d = Derivation("Log-variance read as log-deviation", "With variance exp(v), the deviation is exp(v/2), not exp(v).")
formula = d.step("log-variance:deviation", Eq(divergence(m, exp(v)), coded), note="Right if v is the log-deviation.")
d.step("log-variance:argument", Eq(actual, coded), by=formula, expect="invalid")
d.step("log-variance", Eq(actual, coded), expect="refuted")
d.step("log-variance:repaired", Eq(actual, -v / 2 + (exp(v) + m**2 - 1) / 2))
d.step("log-variance:upper-bound", actual <= coded, note="The error never lowers the divergence, so bounds stay true.")
