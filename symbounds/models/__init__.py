"""What a term means in a finite model, and the search for a model that breaks a claim. Nothing here makes a theorem."""

from collections.abc import Iterable

from symbounds.errors import InputError
from symbounds.models.certification import Certification, certify
from symbounds.models.display import CaptionedTable, describe
from symbounds.models.drawing import draw_model
from symbounds.models.evaluation import UNDEFINED, evaluate
from symbounds.models.files.reading import read_model
from symbounds.models.model import Model
from symbounds.terms import Term

__all__ = [
    "UNDEFINED",
    "CaptionedTable",
    "Certification",
    "Model",
    "certify",
    "describe",
    "draw_model",
    "evaluate",
    "find_counterexample",
    "read_model",
]


def find_counterexample(
    claim: Term, hypotheses: Iterable[Term] = (), seconds: float = 2, seed: int = 0
) -> Model | None:
    """A small model, certified to meet the hypotheses and break the claim, or None if none was found.

    `seconds` sets a budget of work, so that the answer is the same on every run; the clock ends the search only on a
    machine too slow or busy to do that work in the time.
    """
    from symbounds.models.search.driver import Search

    if not 0 <= seconds < float("inf"):
        raise InputError(f"seconds must be a finite number that is not negative, not {seconds}")
    return Search(claim, list(hypotheses), seconds, seed).run()
