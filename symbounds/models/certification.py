"""Confirming that a model meets every hypothesis of a claim and breaks the claim."""

import itertools
import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache

from flint import fmpq

from symbounds.limits import OutOfTime, seconds_left
from symbounds.models.evaluation import WORK, Evaluation
from symbounds.models.exact.quantifiers import is_finite
from symbounds.models.model import Model
from symbounds.models.patterns import is_about_all_paths
from symbounds.models.readings import to_break, to_meet
from symbounds.models.values import Table, origin
from symbounds.terms import Term, is_function, opened, ordered

MOST_GUESSES = 4096


@dataclass(frozen=True)
class Certification:
    """True if the claim is refuted. `model` is under the claim's own names, with what was left out filled in."""

    refuted: bool
    model: Model
    reason: str | None = None
    hypothesis: Term | None = None
    """The hypothesis that failed or could not be decided, if that is the reason."""

    def __bool__(self) -> bool:
        return self.refuted


def certify(
    claim: Term, hypotheses: Iterable[Term], model: Model, work: int = WORK, *, literal: bool = False
) -> Certification:
    """Whether every hypothesis is certainly true in the model, and the claim certainly false.

    A variable that the model leaves out is derived from the hypotheses if they fix it. Failing that, a point is
    tried at every value, and a variable that the claim does not mention at a few.

    Statements are judged by their `finite_meaning` or, if `literal`, as the kernel reads them.
    """
    wordings = to_meet(hypotheses, literal)
    found = _certified(to_break(claim, literal), list(wordings), model, work)
    return found if found.hypothesis is None else replace(found, hypothesis=wordings[found.hypothesis])


def _certified(claim: Term, assumed: list[Term], model: Model, work: int) -> Certification:
    try:
        bound = model.rational_part().bound_to([claim, *assumed])
    except OutOfTime:
        return Certification(False, model, "the time limit was reached")
    first = Evaluation(bound, work)
    met = first.complete(assumed)
    bound = bound.updated(first.values)
    missing = ordered(claim.free.union(*(part.free for part in assumed)).difference(bound.values))
    if needed := [v for v in missing if v in claim.free and not is_enumerable(v)]:
        return Certification(False, bound, f"the model gives no value for {', '.join(v.value for v in needed)}")
    results = []
    for guess in itertools.islice(itertools.product(*(guesses(v, bound) for v in missing)), MOST_GUESSES):
        evaluation = Evaluation(bound.updated(dict(zip(missing, guess, strict=True))), work) if missing else first
        results.append(_judge(claim, [part for part in assumed if part not in met], evaluation))
        if results[-1] or not has_time():
            return results[-1]
    return results[0] if results else Certification(False, bound, "the model leaves out too much")


def has_time() -> bool:
    try:
        return seconds_left() > 0
    except OutOfTime:
        return False


def is_enumerable(variable: Term) -> bool:
    return is_finite(variable.sort.parts[0] if variable.sort.kind == "sequence" else variable.sort)


def guesses(variable: Term, model: Model) -> list[object]:
    sort, frame = variable.sort, model.frame
    if sort.kind == "statement":
        return [False, True]
    if is_enumerable(variable):
        return list(itertools.islice(frame.representatives(sort), MOST_GUESSES if frame.length <= 64 else 4))
    if sort.kind in ("real", "integer"):
        return [x for x in (fmpq(1), fmpq(1, 2), fmpq(2), fmpq(0)) if sort.kind == "real" or x.q == 1]
    if is_function(sort):
        cells = math.prod(frame.shape(sort, by_type=True))
        entry = False if sort.parts[-1].kind == "statement" else origin(sort.parts[-1])
        return [Table([entry] * cells, by_type=True)] if cells <= WORK else []
    return [origin(sort)]


@lru_cache(maxsize=256)
def _cost(statement: Term) -> tuple[bool, bool, int]:
    """What is said of all integers or all vectors is slow to decide."""
    is_general = statement.op == "forall" and not is_finite(opened(statement)[0].sort)
    return is_about_all_paths(statement), is_general, len(statement.free)


def unmet(hypotheses: list[Term], evaluation: Evaluation) -> tuple[Term, bool | None] | None:
    """A hypothesis that is false or, failing that, one that is undecided, with its truth."""
    undecided = None
    for hypothesis in sorted(hypotheses, key=_cost):
        truth = evaluation.truth(hypothesis)
        if truth is False:
            return hypothesis, False
        if truth is None and undecided is None:
            undecided = hypothesis, None
    return undecided


def _judge(claim: Term, hypotheses: list[Term], evaluation: Evaluation) -> Certification:
    model = evaluation.model.updated(evaluation.values)
    if failed := unmet(hypotheses, evaluation):
        why = "is false in the model" if failed[1] is False else f"could not be decided: {evaluation.doubt}"
        return Certification(False, model, f"a hypothesis {why}", failed[0])
    truth = evaluation.truth(claim)
    if truth is False:
        return Certification(True, model)
    why = "holds in the model" if truth else f"could not be decided: {evaluation.doubt}"
    return Certification(False, model, f"the claim {why}")
