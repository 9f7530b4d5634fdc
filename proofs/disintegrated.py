"""The disintegrated PAC-Bayes bound of Blanchard and Fleuret, and of Rivasplata and others."""

from symbounds import *

from .mcallester import delta, moment, n, prior, s, scale

d = Derivation("The disintegrated bound", "The gap of one hypothesis drawn from the posterior, by its density.")
d.assume(s.assumptions, n >= 2, s.absolute_continuity)
exponential = d.step(
    "disintegrated:exponential",
    E(exp(s.gen(s.W) ** 2 / scale - s.density), s.joint) <= sqrt(n),
    by=change_of_measure(average(moment, prior)),
)
disintegrated = d.step(
    "disintegrated",
    Pr(s.gen(s.W) ** 2 <= scale * (s.density + log(sqrt(n) / delta)), s.joint) >= 1 - delta,
    by=markov(exponential),
    note="It is stated for the square, as the bracket can be negative off the event.",
)
