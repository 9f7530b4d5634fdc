"""Claims about real numbers: proved, refuted with a point, or unknown."""

from symbounds.arithmetic.entailment import contradictory, entails
from symbounds.arithmetic.outcome import Effort, Line, Outcome
from symbounds.certificates import balls
from symbounds.certificates.evaluation import Undecided, Undefined, enclose, truth
from symbounds.limits import OutOfTime, OutOfWork, seconds_left, time_limit, work_limit

__all__ = [
    "Effort",
    "Line",
    "OutOfTime",
    "OutOfWork",
    "Outcome",
    "Undecided",
    "Undefined",
    "balls",
    "contradictory",
    "enclose",
    "entails",
    "seconds_left",
    "time_limit",
    "truth",
    "work_limit",
]
