"""The bounds that an exponential inequality gives: in the mean, for all posteriors, and for a single draw."""

from symbounds.library.binary_kl import binary_kl_nonnegative
from symbounds.library.subgaussian import mgf
from symbounds.library.tails import markov
from symbounds.library.variational import transport, variational_bound
from symbounds.tactics import exponential, posteriors

average_bound = exponential.average_bound
pac_bayes_bound = exponential.pac_bayes_bound.using(markov=markov)
single_draw_bound = exponential.single_draw_bound.using(markov=markov)
pac_bayes_theorem = posteriors.pac_bayes_theorem.using(
    markov=markov, variational=variational_bound, kl_sign=binary_kl_nonnegative
)
decoupling = posteriors.decoupling.using(mgf=mgf, transport=transport)
