"""Vectors in ℝᵈ: norms and inner products, convexity, projections, and Gaussian vectors."""

# isort: off
from symbounds.library.vectors import norms as norms
from symbounds.library.vectors import convexity as convexity
from symbounds.library.vectors.gaussians import gaussian_projection
from symbounds.library.vectors.linear_classes import linear_rademacher
from symbounds.library.vectors.step_sizes import summation_by_parts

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
    "linear_rademacher",
    "summation_by_parts",
]
