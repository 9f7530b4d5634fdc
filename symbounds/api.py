"""The names that `from symbounds import …` gives."""

from symbounds.derivation.loading import check, load
from symbounds.derivation.results import Report, StepResult, Typeset
from symbounds.derivation.steps import Derivation, NotProved, Step
from symbounds.derivation.theorems import theorem
from symbounds.derivation.theorems.bodies import Proof, given, shows, step
from symbounds.derivation.theorems.parameters import (
    Domain,
    Event,
    ForEach,
    Integer,
    Premise,
    Range,
    Real,
    Terms,
    Variable,
)
from symbounds.library import areas, catalogue
from symbounds.library.areas import *  # noqa: F403
from symbounds.library.catalogue import *  # noqa: F403
from symbounds.notation import symbolic
from symbounds.notation.symbolic import *  # noqa: F403
from symbounds.precise import ProvedBound, bound_of
from symbounds.settings.examples import ExampleInformation, GivenExample, HeldOutExample, TrueGap
from symbounds.settings.iid import standard
from symbounds.settings.learning import Setting
from symbounds.settings.subset import random_subset


def _as_html(result: Report | StepResult) -> str:
    """The renderer is loaded only when Jupyter asks for a display."""
    from symbounds.render.notebook import html

    return html(result)


Typeset.as_html = _as_html

__all__ = [
    "Derivation",
    "Domain",
    "Event",
    "ExampleInformation",
    "ForEach",
    "GivenExample",
    "HeldOutExample",
    "Integer",
    "NotProved",
    "Premise",
    "Proof",
    "ProvedBound",
    "Range",
    "Real",
    "Report",
    "Setting",
    "Step",
    "StepResult",
    "Terms",
    "TrueGap",
    "Variable",
    "bound_of",
    "check",
    "given",
    "load",
    "random_subset",
    "shows",
    "standard",
    "step",
    "theorem",
]
__all__ += symbolic.__all__
__all__ += catalogue.__all__
__all__ += areas.__all__
