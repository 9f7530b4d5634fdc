"""Vectors in ℝᵈ: norms and inner products, convexity, projections, and Gaussian vectors."""

# isort: off
from symbounds.library.vectors import norms as norms
from symbounds.library.vectors import convexity as convexity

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

__all__ = ["Convex", "ConvexSet", "Lipschitz", "Projection", "Smooth", "StronglyConvex", "Subgradient", "Subset"]
