"""What a term means in a finite model, and the search for a model that breaks a claim. Nothing here makes a theorem."""

from collections.abc import Iterable

from symbounds.errors import InputError
from symbounds.models.certification import Certification, certify
from symbounds.models.dimensions import cut_at
from symbounds.models.drawing import draw_model
from symbounds.models.evaluation import evaluate
from symbounds.models.explaining import describe
from symbounds.models.files.cells import UnknownKey
from symbounds.models.model import Model, read_model
from symbounds.models.readings import to_break, to_meet
from symbounds.models.search.finding import counterexample, model_of
from symbounds.models.tabulating import CaptionedTable
from symbounds.models.values import UNDEFINED
from symbounds.terms import Term

__all__ = [
    "UNDEFINED",
    "CaptionedTable",
    "Certification",
    "Model",
    "UnknownKey",
    "certify",
    "cut_at",
    "describe",
    "draw_model",
    "evaluate",
    "find_counterexample",
    "find_model",
    "read_model",
]


def find_counterexample(
    claim: Term,
    hypotheses: Iterable[Term] = (),
    seconds: float = 2,
    seed: int = 0,
    *,
    literal: bool = False,
    patience: float = 1,
) -> Model | None:
    """A small model, certified to meet the hypotheses and break the claim, or None if none was found.

    `seconds` sets a budget of work, so that the answer is the same on every run. On a machine too slow or busy to do
    that work, the clock ends the search at `patience` times `seconds`, as does any `time_limit`. Shrinking a witness
    may take a second more. For `literal`, see `certify`.
    """
    return counterexample(
        to_break(claim, literal), list(to_meet(hypotheses, literal)), _checked(seconds), seed, patience
    )


def find_model(
    hypotheses: Iterable[Term], seconds: float = 0.5, seed: int = 0, *, literal: bool = False
) -> Model | None:
    """A model in which every hypothesis is certified true, or None if none was found.

    The simplest models come first. With `seconds=0` only they are tried, and NumPy is not imported.
    """
    return model_of(list(to_meet(hypotheses, literal)), _checked(seconds), seed)


def _checked(seconds: float) -> float:
    if not 0 <= seconds < float("inf"):
        raise InputError(f"seconds must be a finite number that is not negative, not {seconds}")
    return seconds
