"""Property tests that tie a user's code to a theorem, on Hypothesis."""

from symbounds.testing.conformance import Mismatch, assert_matches, assert_never_below
from symbounds.testing.coverage import Uncovered, assert_covers
from symbounds.testing.learning import Problem, problems
from symbounds.testing.selections import Selection
from symbounds.testing.strategies import inputs

__all__ = [
    "Mismatch",
    "Problem",
    "Selection",
    "Uncovered",
    "assert_covers",
    "assert_matches",
    "assert_never_below",
    "inputs",
    "problems",
]
