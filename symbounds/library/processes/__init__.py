"""Processes: limits of means and probabilities, the mean given the past, and martingales."""

# isort: off
from symbounds.library.processes import cuts, congruence  # noqa: F401
from symbounds.library.processes.limits import all_times, continuity_of_probability, monotone_convergence
from symbounds.library.processes.products import one_more_factor, product_of_positives
from symbounds.library.processes.tower import tower_bound, tower_rule, tower_sum
from symbounds.library.processes.martingales import bounded_stopping, doob, martingale_mean, optional_stopping, ville
from symbounds.library.processes.unbounded import (
    dominated_stopping,
    exit_stopping,
    integrable_stopping,
    mean_time,
    wald,
)
from symbounds.library.processes.hitting import at_first_time, first_time, until_first_time
from symbounds.library.processes.exponential import (
    azuma,
    azuma_martingale,
    conditional_bennett,
    conditional_hoeffding,
    exponential_supermartingale,
    freedman,
    time_uniform_chernoff,
)
from symbounds.library.processes.drift import drift, geometric_drift, total_drift, orthogonal_steps
from symbounds.library.processes import subgaussian_sums  # noqa: F401
from symbounds.library.processes.mixtures import mixture_supermartingale, time_uniform_pac_bayes
from symbounds.library.processes.likelihood_ratios import path_privacy
from symbounds.library.processes.weights import exponential_weights, hoeffding_weights
from symbounds.library.processes.bandits import comparison_tail, index_policy
from symbounds.library.processes.basel import inverse_squares
from symbounds.notation.symbolic.processes import (
    Adapted,
    AtEachTime,
    E_before,
    FirstTime,
    LogRatio,
    Martingale,
    Past,
    Predictable,
    Process,
    Product,
    StoppingTime,
    Submartingale,
    Supermartingale,
    Var_before,
    adapted,
    predictable,
    random_time,
)
from symbounds.tactics.processes.next_draws import given_the_past

__all__ = [
    "Adapted",
    "AtEachTime",
    "E_before",
    "FirstTime",
    "LogRatio",
    "Martingale",
    "Past",
    "Predictable",
    "Process",
    "Product",
    "StoppingTime",
    "Submartingale",
    "Supermartingale",
    "Var_before",
    "adapted",
    "all_times",
    "at_first_time",
    "azuma",
    "azuma_martingale",
    "bounded_stopping",
    "comparison_tail",
    "conditional_bennett",
    "conditional_hoeffding",
    "continuity_of_probability",
    "dominated_stopping",
    "doob",
    "drift",
    "exit_stopping",
    "exponential_supermartingale",
    "exponential_weights",
    "first_time",
    "freedman",
    "geometric_drift",
    "given_the_past",
    "hoeffding_weights",
    "index_policy",
    "integrable_stopping",
    "inverse_squares",
    "martingale_mean",
    "mean_time",
    "mixture_supermartingale",
    "monotone_convergence",
    "one_more_factor",
    "optional_stopping",
    "orthogonal_steps",
    "path_privacy",
    "predictable",
    "product_of_positives",
    "random_time",
    "time_uniform_chernoff",
    "time_uniform_pac_bayes",
    "total_drift",
    "tower_bound",
    "tower_rule",
    "tower_sum",
    "until_first_time",
    "ville",
    "wald",
]
