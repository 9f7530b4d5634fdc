"""Integrals on the line, densities and the classical laws."""

# The order is that of the topics: a proof may use the tagged theorems before it.
# isort: off
from symbounds.library.densities.improper_integrals import standardised
from symbounds.library.densities import decay, ratios  # noqa: F401
from symbounds.library.densities.gaussians import gaussian_kl, gaussian_shift, gaussian_sum
from symbounds.library.densities.privacy import bounded_density, gaussian_mechanism, laplace_mechanism, laplace_shift
from symbounds.library.densities.layers import layer_cake
from symbounds.library.densities.masses import binomial_lower_tail, mean_by_masses, small_p_values, uniform_mean
from symbounds.library.densities.trials import (
    below_binomial,
    binomial_count,
    binomial_test,
    kl_moment,
    maurer_moment,
    maurer_sum_bound,
)

from symbounds.library.densities.ranks import (
    OrderStatistic,
    below_order_statistic,
    exact_rank,
    exchangeable,
    next_rank,
    pair_of_draws,
    uniform_rank,
)
from symbounds.library.densities.order_statistics import (
    above_order_statistic,
    conformal_coverage,
    conformal_p_value,
    order_statistic_tail,
    rank_p_value,
)
from symbounds.library.densities.indistinguishable import private_density, private_mean
from symbounds.library.densities import subgamma_laws  # noqa: F401

# isort: on
from symbounds.notation.symbolic.densities import (
    Binomial,
    Exponential,
    Gaussian,
    Integral,
    Laplace,
    Uniform,
    WithDensity,
    WithMass,
)
from symbounds.tactics.densities.closed_forms import as_integral, closed_form, density_ratio
from symbounds.tactics.densities.line_rules import antiderivative
from symbounds.tactics.densities.tail_integrals import integrate_tail

__all__ = [
    "Binomial",
    "Exponential",
    "Gaussian",
    "Integral",
    "Laplace",
    "OrderStatistic",
    "Uniform",
    "WithDensity",
    "WithMass",
    "above_order_statistic",
    "antiderivative",
    "as_integral",
    "below_binomial",
    "below_order_statistic",
    "binomial_count",
    "binomial_lower_tail",
    "binomial_test",
    "bounded_density",
    "closed_form",
    "conformal_coverage",
    "conformal_p_value",
    "density_ratio",
    "exact_rank",
    "exchangeable",
    "gaussian_kl",
    "gaussian_mechanism",
    "gaussian_shift",
    "gaussian_sum",
    "integrate_tail",
    "kl_moment",
    "laplace_mechanism",
    "laplace_shift",
    "layer_cake",
    "maurer_moment",
    "maurer_sum_bound",
    "mean_by_masses",
    "next_rank",
    "order_statistic_tail",
    "pair_of_draws",
    "private_density",
    "private_mean",
    "rank_p_value",
    "small_p_values",
    "standardised",
    "uniform_mean",
    "uniform_rank",
]
