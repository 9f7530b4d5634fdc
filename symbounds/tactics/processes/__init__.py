"""What the search does under a process: it simplifies histories, and carries facts from one time to another."""

from symbounds.tactics.processes.process_rules import at_value, upper_bound

__all__ = ["at_value", "upper_bound"]
