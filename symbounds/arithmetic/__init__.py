"""Claims about real numbers: proved, refuted with a point, or unknown."""

from symbounds.arithmetic.entailment import contradictory, entails
from symbounds.arithmetic.outcome import Effort, Line, Outcome

__all__ = ["Effort", "Line", "Outcome", "contradictory", "entails"]
