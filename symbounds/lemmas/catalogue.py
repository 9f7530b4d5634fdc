"""Every public rule."""

from symbounds.lemmas.convexity import jensen
from symbounds.lemmas.expectations import average, tonelli, vanishing
from symbounds.lemmas.holder import holder
from symbounds.lemmas.independence import independent_sum
from symbounds.lemmas.information import change_of_measure, donsker_varadhan, exact_change_of_measure, reweight
from symbounds.lemmas.logic import by_cases, choose, cite, have, induction
from symbounds.lemmas.probability import markov, markov_tail, on_event, union_bound
from symbounds.lemmas.subgaussian import hoeffding_lemma, mgf, subgaussian_square, subgaussian_sum
from symbounds.lemmas.tails import subgaussian_tail

__all__ = [
    "average",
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
    "on_event",
    "reweight",
    "subgaussian_square",
    "subgaussian_sum",
    "subgaussian_tail",
    "tonelli",
    "union_bound",
    "vanishing",
]
