"""The maximal-leakage tail bound of Esposito, Gastpar and Issa."""

from symbounds import *

s, t = standard(), Symbol("t", positive=True)
h, large, tail = s.envelope, Abs(s.gen(s.W)) >= t, 2 * exp(-s.n * t**2 / (2 * s.sigma**2))

d = Derivation(
    "The leakage tail bound", "Adaptivity multiplies the probability of a large gap by at most exp(leakage)."
)
d.assume(s.assumptions, s.absolute_continuity, s.has_envelope)
each = d.step("leakage-tail:each", Pr(large, s.sample) <= tail)
leakage_tail = d.step(
    "leakage-tail",
    Pr(large, s.joint) <= 2 * exp(s.leakage - s.n * t**2 / (2 * s.sigma**2)),
    by=[
        each,
        average(Indicator(large) * s.ratio <= Indicator(large) * h, s.product),
        reweight(Pr(large, s.joint), to=s.product),
    ],
    note="For countable W, h(w) = max P(w | z)/P(w) is an envelope, and the leakage is then log Σ max P(w | z).",
)
