"""Every public rule."""

from symbounds.library.binary_kl import invert_kl, pinsker, refined_pinsker
from symbounds.library.changes_of_law import change_of_measure, exact_change_of_measure, reweight, unique_density
from symbounds.library.differences import bounded_differences
from symbounds.library.divergence import (
    data_processing,
    golden_formula,
    kl_chain_rule,
    kl_convexity,
    kl_nonnegative,
    kl_self,
)
from symbounds.library.expectations import split_on
from symbounds.library.independence import independent_events, independent_sum, redraw, tower, variance_of_sum
from symbounds.library.information import given_example, superadditivity
from symbounds.library.maxima import ghost_sample, maximal_inequality
from symbounds.library.moments import cauchy_schwarz, cauchy_schwarz_sum, holder, variance_affine, variance_formula
from symbounds.library.pac_bayes import average_bound, pac_bayes_bound, pac_bayes_theorem, single_draw_bound
from symbounds.library.subgamma import (
    bennett_lemma,
    bernstein_lemma,
    subgamma_affine,
    subgamma_sum,
    subgamma_tail,
    subgaussian_is_subgamma,
)
from symbounds.library.subgaussian import (
    hoeffding_lemma,
    mgf,
    subgaussian_add,
    subgaussian_lower_tail,
    subgaussian_mean_deviation,
    subgaussian_square,
    subgaussian_sum,
    subgaussian_tail,
    subgaussian_variance,
)
from symbounds.library.sums import max_below_sum
from symbounds.library.supersample import held_out
from symbounds.library.symmetry import flip_signs, random_signs
from symbounds.library.tails import chebyshev, chernoff_method, markov, markov_tail, moment_bound
from symbounds.library.unions import union_by_prior, union_over
from symbounds.library.variational import decoupling, donsker_varadhan, joint_donsker_varadhan
from symbounds.tactics.choices import algebra, by_cases, by_definition, choose, cite, have, induction
from symbounds.tactics.integration import average, sandwich, sum_over, termwise, tonelli, vanishing
from symbounds.tactics.jensen import jensen
from symbounds.tactics.likely_events import on_event, pick, union_bound
from symbounds.tactics.optimising import optimise, relax

__all__ = [
    "algebra",
    "average",
    "average_bound",
    "bennett_lemma",
    "bernstein_lemma",
    "bounded_differences",
    "by_cases",
    "by_definition",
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
    "sandwich",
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
    "termwise",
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
