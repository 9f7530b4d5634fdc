"""Suprema over a class: Rademacher complexity, symmetrization, chaining, and replacing one coordinate."""

from symbounds.library.suprema.absolute import absolute_contraction, absolute_symmetrization, ghost_deviation
from symbounds.library.suprema.complexity import contraction, rademacher_affine, rademacher_of_sum, subclass
from symbounds.library.suprema.coverings import covering_bound, dudley
from symbounds.library.suprema.deviations import empirical_rademacher_bound, rademacher_bound, symmetrization
from symbounds.library.suprema.dudley_sum import chaining, rademacher_of_ball
from symbounds.library.suprema.finite_classes import few_values, massart, thresholds
from symbounds.library.suprema.hulls import convex_hull
from symbounds.library.suprema.infima import below_infimum, empirical_infimum
from symbounds.library.suprema.replacement import efron_stein, jackknife, one_sided_efron_stein
from symbounds.library.suprema.separable import every_member
from symbounds.library.suprema.signs_and_classes import Rademacher, Signs
from symbounds.library.suprema.stability import replace_one, stable_mean, stable_tails
from symbounds.notation.symbolic.suprema import Inf, Minimum, Replaced, SeesOnly, Separable, Sup
from symbounds.tactics.members import at_member

__all__ = [
    "Inf",
    "Minimum",
    "Rademacher",
    "Replaced",
    "SeesOnly",
    "Separable",
    "Signs",
    "Sup",
    "absolute_contraction",
    "absolute_symmetrization",
    "at_member",
    "below_infimum",
    "chaining",
    "contraction",
    "convex_hull",
    "covering_bound",
    "dudley",
    "efron_stein",
    "empirical_infimum",
    "empirical_rademacher_bound",
    "every_member",
    "few_values",
    "ghost_deviation",
    "jackknife",
    "massart",
    "one_sided_efron_stein",
    "rademacher_affine",
    "rademacher_bound",
    "rademacher_of_ball",
    "rademacher_of_sum",
    "replace_one",
    "stable_mean",
    "stable_tails",
    "subclass",
    "symmetrization",
    "thresholds",
]
