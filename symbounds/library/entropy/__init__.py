"""Entropy and divergences: total variation, f-divergences, Fano's inequality, and divergences along a process."""

# isort: off
from symbounds.library.entropy.events import binary_data_processing, information_radius, rare_event, strong_converse
from symbounds.library.entropy.paths import (
    divergence_decomposition,
    kl_tensorization,
    path_data_processing,
    path_information,
)
from symbounds.library.entropy.variation import (
    binary_bretagnolle_huber,
    bretagnolle_huber,
    le_cam,
    tv_bound,
    tv_by_densities,
    tv_by_events,
    tv_by_ratio,
    tv_pinsker,
    tv_symmetric,
    tv_triangle,
)
from symbounds.library.entropy.convexity import f_data_processing, renyi_data_processing
from symbounds.notation.symbolic.divergences import (
    TV,
    ChiSquare,
    Convex,
    FDivergence,
    KL_before,
    Renyi,
    SquaredHellinger,
    UpTo,
)

__all__ = [
    "TV",
    "ChiSquare",
    "Convex",
    "FDivergence",
    "KL_before",
    "Renyi",
    "SquaredHellinger",
    "UpTo",
    "binary_bretagnolle_huber",
    "binary_data_processing",
    "bretagnolle_huber",
    "divergence_decomposition",
    "f_data_processing",
    "information_radius",
    "kl_tensorization",
    "le_cam",
    "path_data_processing",
    "path_information",
    "rare_event",
    "renyi_data_processing",
    "strong_converse",
    "tv_bound",
    "tv_by_densities",
    "tv_by_events",
    "tv_by_ratio",
    "tv_pinsker",
    "tv_symmetric",
    "tv_triangle",
]
