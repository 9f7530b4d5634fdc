"""Integrals on the line, densities and the classical laws."""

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

__all__ = ["Binomial", "Exponential", "Gaussian", "Integral", "Laplace", "Uniform", "WithDensity", "WithMass"]
