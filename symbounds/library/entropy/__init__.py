"""Entropy and divergences: total variation, f-divergences, Fano's inequality, and divergences along a process."""

# isort: off
from symbounds.library.entropy.separation import binary_data_processing, information_radius, rare_event, strong_converse
from symbounds.library.entropy.fano import fano_packing, fano
from symbounds.library.entropy.paths import (
    divergence_decomposition,
    kl_tensorization,
    path_data_processing,
    path_information,
)
from symbounds.library.entropy.arms import by_arms
from symbounds.library.entropy.variation import (
    two_point_risk,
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
from symbounds.library.entropy.f_processing import f_data_processing, renyi_data_processing
from symbounds.library.entropy.comparisons import (
    bernoulli_kl,
    bernoulli_ratio,
    chi_square_as_variance,
    chi_square_change_of_measure,
    hellinger_and_tv,
    hellinger_below_kl,
    hellinger_by_densities,
    hellinger_by_ratio,
    renyi_change_of_measure,
    renyi_composition,
    renyi_privacy,
    tv_data_processing,
)
from symbounds.library.entropy.orders import (
    renyi_by_ratio,
    kl_of_bounded_ratio,
    renyi_below_kl,
    renyi_monotone,
    renyi_of_bounded_ratio,
    kl_below_renyi,
)
from symbounds.library.entropy.tensorization import (
    chi_square_tensorization,
    hellinger_tensorization,
    renyi_tensorization,
    tv_tensorization,
    product_density,
)
from symbounds.library.entropy.shannon import (
    entropy_by_code,
    fano_entropy,
    entropy_of_function,
    entropy_of_range,
    submodularity,
)
from symbounds.library.entropy.channels import (
    information_of_range,
    entropy_in_stages,
    information_as_entropies,
    information_below_input,
    information_by_output,
    kl_by_masses,
)
from symbounds.library.entropy.independent_entropy import entropy_of_sample, information_of_bits
from symbounds.library.entropy.samplewise import evaluated_decoupling, information_processing, sum_of_roots
from symbounds.library.entropy.risk_bounds import information_bound, pac_bayes_kl
from symbounds.library.entropy import relations  # noqa: F401
from symbounds.library.routine.reindexing import telescope
from symbounds.notation.symbolic.divergences import TV, ChiSquare, FDivergence, KL_before, Renyi, SquaredHellinger, UpTo
from symbounds.notation.symbolic.entropy import Entropy, MutualInformation

__all__ = [
    "TV",
    "ChiSquare",
    "Entropy",
    "FDivergence",
    "KL_before",
    "MutualInformation",
    "Renyi",
    "SquaredHellinger",
    "UpTo",
    "bernoulli_kl",
    "bernoulli_ratio",
    "binary_bretagnolle_huber",
    "binary_data_processing",
    "bretagnolle_huber",
    "by_arms",
    "chi_square_as_variance",
    "chi_square_change_of_measure",
    "chi_square_tensorization",
    "divergence_decomposition",
    "entropy_by_code",
    "entropy_in_stages",
    "entropy_of_function",
    "entropy_of_range",
    "entropy_of_sample",
    "evaluated_decoupling",
    "f_data_processing",
    "fano",
    "fano_entropy",
    "fano_packing",
    "hellinger_and_tv",
    "hellinger_below_kl",
    "hellinger_by_densities",
    "hellinger_by_ratio",
    "hellinger_tensorization",
    "information_as_entropies",
    "information_below_input",
    "information_bound",
    "information_by_output",
    "information_of_bits",
    "information_of_range",
    "information_processing",
    "information_radius",
    "kl_below_renyi",
    "kl_by_masses",
    "kl_of_bounded_ratio",
    "kl_tensorization",
    "le_cam",
    "pac_bayes_kl",
    "path_data_processing",
    "path_information",
    "product_density",
    "rare_event",
    "renyi_below_kl",
    "renyi_by_ratio",
    "renyi_change_of_measure",
    "renyi_composition",
    "renyi_data_processing",
    "renyi_monotone",
    "renyi_of_bounded_ratio",
    "renyi_privacy",
    "renyi_tensorization",
    "strong_converse",
    "submodularity",
    "sum_of_roots",
    "telescope",
    "tv_bound",
    "tv_by_densities",
    "tv_by_events",
    "tv_by_ratio",
    "tv_data_processing",
    "tv_pinsker",
    "tv_symmetric",
    "tv_tensorization",
    "tv_triangle",
    "two_point_risk",
]
