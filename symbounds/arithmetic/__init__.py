"""Claims about real numbers: proved, refuted with a point, or unknown."""

from symbounds.arithmetic.entailment import contradictory, entails
from symbounds.arithmetic.outcome import Effort, Line, Outcome
from symbounds.arithmetic.trusted import balls
from symbounds.arithmetic.trusted.evaluation import Undecided, Undefined, enclose, truth

__all__ = [
    "Effort",
    "Line",
    "Outcome",
    "Undecided",
    "Undefined",
    "balls",
    "contradictory",
    "enclose",
    "entails",
    "truth",
]
