"""Integrals on the line, densities and the classical laws."""

# The order is that of the topics: a proof may use the tagged theorems before it.
# isort: off
from symbounds.library.densities.line import standardised
from symbounds.library.densities.ratios import as_integral, density_ratio, evaluate
from symbounds.library.densities.laws import bounded_density, gaussian_kl, laplace_shift
from symbounds.library.densities.layers import integrate_tail, layer_cake
from symbounds.library.densities.masses import mean_by_masses, uniform_mean
from symbounds.library.densities.trials import below_binomial, binomial_count, kl_moment, maurer_moment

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

__all__ = [
    "Binomial",
    "Exponential",
    "Gaussian",
    "Integral",
    "Laplace",
    "Uniform",
    "WithDensity",
    "WithMass",
    "as_integral",
    "below_binomial",
    "binomial_count",
    "bounded_density",
    "density_ratio",
    "evaluate",
    "gaussian_kl",
    "integrate_tail",
    "kl_moment",
    "laplace_shift",
    "layer_cake",
    "maurer_moment",
    "mean_by_masses",
    "standardised",
    "uniform_mean",
]
