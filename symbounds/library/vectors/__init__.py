"""Vectors in ℝᵈ: norms and inner products, convexity, projections, and Gaussian vectors."""

# isort: off
from symbounds.library.vectors import norms as norms
from symbounds.library.vectors.convexity import stochastic_descent, quadratic_growth
from symbounds.library.vectors.gaussians import gaussian_projection
from symbounds.library.vectors.linear_classes import l1_rademacher, linear_rademacher
from symbounds.library.vectors.step_sizes import summation_by_parts
from symbounds.library.vectors.online import online_to_batch

# isort: on
from symbounds.notation.symbolic.vectors_convexity import (
    Convex,
    ConvexSet,
    Lipschitz,
    Projection,
    Smooth,
    StronglyConvex,
    Subgradient,
    Subset,
)

__all__ = [
    "Convex",
    "ConvexSet",
    "Lipschitz",
    "Projection",
    "Smooth",
    "StronglyConvex",
    "Subgradient",
    "Subset",
    "gaussian_projection",
    "l1_rademacher",
    "linear_rademacher",
    "online_to_batch",
    "quadratic_growth",
    "stochastic_descent",
    "summation_by_parts",
]
