"""The names that `from symbounds import …` gives."""

from symbounds import lemmas
from symbounds.derivation.loading import check, load
from symbounds.derivation.results import Report, StepResult
from symbounds.derivation.steps import Derivation, NotProved, Step
from symbounds.lemmas.catalogue import *  # noqa: F403
from symbounds.notation import symbolic
from symbounds.notation.symbolic import *  # noqa: F403
from symbounds.precise import ProvedBound, bound_of
from symbounds.settings.examples import ExampleInformation, GivenExample, HeldOutExample, TrueGap
from symbounds.settings.iid import standard
from symbounds.settings.learning import Setting
from symbounds.settings.subset import random_subset

__all__ = [
    "Derivation",
    "ExampleInformation",
    "GivenExample",
    "HeldOutExample",
    "NotProved",
    "ProvedBound",
    "Report",
    "Setting",
    "Step",
    "StepResult",
    "TrueGap",
    "bound_of",
    "check",
    "load",
    "random_subset",
    "standard",
]
__all__ += symbolic.__all__
__all__ += lemmas.catalogue.__all__
