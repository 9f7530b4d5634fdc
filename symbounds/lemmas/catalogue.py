"""Every public rule."""

from symbounds.lemmas.convexity import jensen
from symbounds.lemmas.expectations import average, tonelli, vanishing
from symbounds.lemmas.exponential import average_bound, pac_bayes_bound, single_draw_bound
from symbounds.lemmas.holder import holder
from symbounds.lemmas.independence import independent_sum
from symbounds.lemmas.information import change_of_measure, donsker_varadhan, exact_change_of_measure, reweight
from symbounds.lemmas.logic import by_cases, choose, cite, have, induction
from symbounds.lemmas.optimising import optimise, relax
from symbounds.lemmas.probability import markov, markov_tail, moment_bound, on_event, union_bound
from symbounds.lemmas.subgaussian import hoeffding_lemma, mgf, subgaussian_square, subgaussian_sum
from symbounds.lemmas.tails import subgaussian_tail
from symbounds.lemmas.unions import union_over

__all__ = [
    "average",
    "average_bound",
    "by_cases",
    "change_of_measure",
    "choose",
    "cite",
    "donsker_varadhan",
    "exact_change_of_measure",
    "have",
    "hoeffding_lemma",
    "holder",
    "independent_sum",
    "induction",
    "jensen",
    "markov",
    "markov_tail",
    "mgf",
    "moment_bound",
    "on_event",
    "optimise",
    "pac_bayes_bound",
    "relax",
    "reweight",
    "single_draw_bound",
    "subgaussian_square",
    "subgaussian_sum",
    "subgaussian_tail",
    "tonelli",
    "union_bound",
    "union_over",
    "vanishing",
]
