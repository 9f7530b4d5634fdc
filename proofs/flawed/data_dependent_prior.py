"""A PAC-Bayes bound holds for any prior, so why not for the posterior itself?"""

from symbounds import *

from ..seeger_maurer import delta, n, prior, s, square_root_form

claim = Pr(s.mean_gap <= sqrt(log(2 * sqrt(n) / delta) / (2 * n)), s.sample) >= 1 - delta

d = Derivation("A prior that depends on the data", "Any prior will do, if it is fixed before the sample is drawn.")
d.assume(s.assumptions, delta < 1)
d.step("data-dependent-prior:argument", claim, by=choose(square_root_form, {prior: s.posterior}), expect="invalid")
d.step("data-dependent-prior", claim, expect="refuted", witness="witnesses/memorised-example.json")
