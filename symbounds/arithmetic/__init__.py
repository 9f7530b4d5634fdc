"""Claims about real numbers: proved, refuted with a point, or unknown."""

from symbounds.arithmetic.entailment import contradictory, entails
from symbounds.arithmetic.outcome import Effort, Line, Outcome
from symbounds.certificates import balls
from symbounds.certificates.evaluation import Undecided, Undefined, enclose, truth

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
