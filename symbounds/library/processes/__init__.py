"""Processes: limits of means and probabilities, the mean given the past, and martingales."""

from symbounds.library.processes.limits import all_times, continuity_of_probability, monotone_convergence

__all__ = ["all_times", "continuity_of_probability", "monotone_convergence"]
