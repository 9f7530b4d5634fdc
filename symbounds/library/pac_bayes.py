"""The bounds that an exponential inequality gives: in the mean, for all posteriors, and for a single draw."""

from symbounds.tactics.exponential import average_bound as average_bound
from symbounds.tactics.exponential import pac_bayes_bound as pac_bayes_bound
from symbounds.tactics.exponential import single_draw_bound as single_draw_bound
from symbounds.tactics.posteriors import decoupling as decoupling
from symbounds.tactics.posteriors import pac_bayes_theorem as pac_bayes_theorem
