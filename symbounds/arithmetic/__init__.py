"""Claims about real numbers: proved, refuted with a point, or unknown."""

from symbounds.arithmetic.at_points import Evaluator, Undecided, Undefined, as_ball, enclose, truth
from symbounds.arithmetic.entailment import contradictory, entails
from symbounds.arithmetic.outcome import Effort, Line, Outcome
from symbounds.certificates import balls
from symbounds.limits import OutOfTime, OutOfWork, seconds_left, time_limit, work_limit

__all__ = [
    "Effort",
    "Evaluator",
    "Line",
    "OutOfTime",
    "OutOfWork",
    "Outcome",
    "Undecided",
    "Undefined",
    "as_ball",
    "balls",
    "contradictory",
    "enclose",
    "entails",
    "seconds_left",
    "time_limit",
    "truth",
    "work_limit",
]
