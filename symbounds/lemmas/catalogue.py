"""Every public rule."""

from symbounds.lemmas.binary_kl import invert_kl, pinsker, refined_pinsker
from symbounds.lemmas.convexity import jensen
from symbounds.lemmas.coordinates import given_example, redraw
from symbounds.lemmas.decoupling import decoupling, joint_donsker_varadhan
from symbounds.lemmas.densities import unique_density
from symbounds.lemmas.dependent_sums import subgaussian_add, subgaussian_lower_tail
from symbounds.lemmas.deviations import chebyshev, chernoff_method
from symbounds.lemmas.divergence import (
    data_processing,
    golden_formula,
    kl_chain_rule,
    kl_convexity,
    kl_nonnegative,
    kl_self,
)
from symbounds.lemmas.expectations import average, tonelli, vanishing
from symbounds.lemmas.exponential import average_bound, pac_bayes_bound, single_draw_bound
from symbounds.lemmas.held_out import held_out
from symbounds.lemmas.holder import holder
from symbounds.lemmas.independence import independent_sum
from symbounds.lemmas.independent_events import independent_events
from symbounds.lemmas.information import change_of_measure, donsker_varadhan, exact_change_of_measure, reweight
from symbounds.lemmas.logic import by_cases, choose, cite, have, induction
from symbounds.lemmas.maxima import max_below_sum, maximal_inequality
from symbounds.lemmas.mcdiarmid import bounded_differences
from symbounds.lemmas.optimising import optimise, relax
from symbounds.lemmas.pac_bayes import pac_bayes_theorem
from symbounds.lemmas.probability import markov, markov_tail, moment_bound, on_event, union_bound
from symbounds.lemmas.splitting import split_on, tower
from symbounds.lemmas.subgamma import (
    bennett_lemma,
    bernstein_lemma,
    subgamma_affine,
    subgamma_sum,
    subgamma_tail,
    subgaussian_is_subgamma,
)
from symbounds.lemmas.subgaussian import hoeffding_lemma, mgf, subgaussian_square, subgaussian_sum
from symbounds.lemmas.superadditivity import superadditivity
from symbounds.lemmas.symmetrization import flip_signs, ghost_sample, random_signs
from symbounds.lemmas.tails import subgaussian_mean_deviation, subgaussian_tail, subgaussian_variance
from symbounds.lemmas.termwise import cauchy_schwarz_sum, sum_over
from symbounds.lemmas.unions import pick, union_by_prior, union_over
from symbounds.lemmas.variance import cauchy_schwarz, variance_affine, variance_formula, variance_of_sum

__all__ = [
    "average",
    "average_bound",
    "bennett_lemma",
    "bernstein_lemma",
    "bounded_differences",
    "by_cases",
    "cauchy_schwarz",
    "cauchy_schwarz_sum",
    "change_of_measure",
    "chebyshev",
    "chernoff_method",
    "choose",
    "cite",
    "data_processing",
    "decoupling",
    "donsker_varadhan",
    "exact_change_of_measure",
    "flip_signs",
    "ghost_sample",
    "given_example",
    "golden_formula",
    "have",
    "held_out",
    "hoeffding_lemma",
    "holder",
    "independent_events",
    "independent_sum",
    "induction",
    "invert_kl",
    "jensen",
    "joint_donsker_varadhan",
    "kl_chain_rule",
    "kl_convexity",
    "kl_nonnegative",
    "kl_self",
    "markov",
    "markov_tail",
    "max_below_sum",
    "maximal_inequality",
    "mgf",
    "moment_bound",
    "on_event",
    "optimise",
    "pac_bayes_bound",
    "pac_bayes_theorem",
    "pick",
    "pinsker",
    "random_signs",
    "redraw",
    "refined_pinsker",
    "relax",
    "reweight",
    "single_draw_bound",
    "split_on",
    "subgamma_affine",
    "subgamma_sum",
    "subgamma_tail",
    "subgaussian_add",
    "subgaussian_is_subgamma",
    "subgaussian_lower_tail",
    "subgaussian_mean_deviation",
    "subgaussian_square",
    "subgaussian_sum",
    "subgaussian_tail",
    "subgaussian_variance",
    "sum_over",
    "superadditivity",
    "tonelli",
    "tower",
    "union_bound",
    "union_by_prior",
    "union_over",
    "unique_density",
    "vanishing",
    "variance_affine",
    "variance_formula",
    "variance_of_sum",
]
