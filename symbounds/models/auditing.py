"""Holding a list of bounds against one model."""

from __future__ import annotations

import difflib
import itertools
import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from flint import fmpq

from symbounds.errors import InputError
from symbounds.limits import OutOfTime, seconds_left, time_limit
from symbounds.models import patterns, subsets
from symbounds.models.binding import free_variables, plain_name, sorts_in, uses_supersample
from symbounds.models.certification import MOST_GUESSES, guesses, is_enumerable, unmet
from symbounds.models.evaluation import Evaluation
from symbounds.models.exact.evaluator import ExactEvaluator
from symbounds.models.exact.quantifiers import chances
from symbounds.models.files.roles import roles
from symbounds.models.model import Model
from symbounds.models.readings import to_break, to_meet
from symbounds.models.reals import Imprecise, Number, RealBall, Undefined, ball
from symbounds.models.stated_limits import derivable
from symbounds.models.tabulating import show_number, term_text
from symbounds.models.values import UNDEFINED
from symbounds.notation.confidence import Confidence, split_confidence
from symbounds.terms import REAL, Term, conjuncts, finite_meaning, is_numeric, pair_of, sequence_of, substitute, var
from symbounds.terms.caching import cached_property

MOST_SUBSET_OUTCOMES = 600_000


@dataclass(frozen=True)
class AuditedStatement:
    label: str
    claim: Term
    hypotheses: Sequence[Term]
    worded: Sequence[Term] = ()
    """The hypotheses as the author has them, if these differ."""

    @cached_property
    def assumed(self) -> dict[Term, Term]:
        """Each part that a model must meet, with its wording."""
        parts, words = ([part for h in some for part in conjuncts(h)] for some in (self.hypotheses, self.worded))
        wording = dict(zip(parts, words if len(words) == len(parts) else parts, strict=True))
        return {meant: wording[part] for meant, part in to_meet(parts, literal=False).items()}


@dataclass(frozen=True)
class Finding:
    """What one model says about one statement. None stands for what could not be worked out.

    `failure` is the probability that the event of a tail bound fails, and `allowed` what the bound permits. If the
    event speaks of all posteriors, only some are tried, and `partial` says that the probability may be higher.
    `margin` is the least amount, over the outcomes, by which the event's inequality holds.
    """

    applies: bool | None
    holds: bool | None = None
    reason: str | None = None
    needs: tuple[str, ...] = ()
    failure: Number | None = None
    allowed: Number | None = None
    partial: bool = False
    margin: float | None = None

    @property
    def slack(self) -> Number | None:
        return None if self.failure is None or self.allowed is None or self.partial else self.allowed - self.failure

    @property
    def refutes(self) -> bool:
        return self.applies is True and self.holds is False

    @property
    def says_something(self) -> bool:
        return self.holds is not None or self.failure is not None

    def to_json(self) -> dict[str, Any]:
        failure = {"failure": None, "failure_at_least": _exactly(self.failure)} if self.partial else {}
        return {
            "failure": _exactly(self.failure),
            "failure_decimal": None if self.failure is None or self.partial else float(ball(self.failure)),
            "applies": self.applies,
            "holds": self.holds,
            "allowed": _exactly(self.allowed),
            "slack": _exactly(self.slack),
            "margin": self.margin,
            "needs": list(self.needs),
            "reason": self.reason,
        } | failure


def _exactly(number: Number | None) -> str | None:
    return None if number is None else str(number) if isinstance(number, fmpq) else show_number(number)


def is_gap_bound(claim: Term) -> bool:
    """Whether the claim says that, with some probability, a quantity is at most a square root."""
    confidence = split_confidence(claim)
    relation = confidence and patterns.guards(confidence.event)[1]
    return relation is not None and relation.op == "le" and relation.args[1].op == "sqrt"


def in_setting(statements: Sequence[AuditedStatement], model: Model) -> list[AuditedStatement]:
    """Those that speak of a supersample if the model does, and the others if it does not."""
    return [one for one in statements if uses_supersample(sorts_in([one.claim])) == model.subset]


def audit(
    statements: Sequence[AuditedStatement], model: Model, seconds: float = math.inf
) -> Iterator[tuple[str, Finding]]:
    """The finding on each statement, within `seconds` each. They share an evaluation, to work common parts out once."""
    if model.subset and any(uses_supersample(sorts_in([one.claim])) for one in statements):
        statements, model = _on_training_half(statements, model)
    bound = model.bound_to(term for one in statements for term in (one.claim, *one.hypotheses))
    shared = Evaluation(bound)
    for statement in statements:
        try:
            with time_limit(seconds):
                evaluations = _evaluations(statement, model, shared)
                finding = _worst([_finding(statement, evaluation, model) for evaluation in evaluations])
        except OutOfTime:
            finding = Finding(None, reason="undecided: the time limit was reached")
        yield statement.label, finding


def _evaluations(statement: AuditedStatement, model: Model, shared: Evaluation) -> Iterator[Evaluation]:
    """One for each value of the points that the statement leaves free, such as a fixed hypothesis w."""
    assumed, evaluation = list(statement.assumed), shared
    variables = free_variables([statement.claim, *assumed])
    if any(variable in shared.supplied and shared.supplied[variable] not in assumed for variable in variables):
        evaluation = Evaluation(shared.model)
    evaluation.complete(assumed)
    if any(not is_numeric(variable.sort) and variable not in evaluation.values for variable in variables):
        evaluation = Evaluation(model.bound_to([statement.claim, *assumed]))
    bound = evaluation.model
    free = [variable for variable in variables if variable not in evaluation.values and is_enumerable(variable)]
    if math.prod(bound.frame.count(variable.sort) for variable in free) > MOST_GUESSES or not free:
        yield evaluation
        return
    for points in itertools.product(*(guesses(variable, bound) for variable in free)):
        seconds_left()
        yield Evaluation(bound.updated(dict(zip(free, points, strict=True))))


def _worst(findings: list[Finding]) -> Finding:
    def gravity(found: Finding) -> tuple[Any, ...]:
        failure = 0.0 if found.failure is None else float(ball(found.failure))
        doubt = {True: 0, None: 1, False: 2}[found.holds]
        return found.refutes, found.applies is not False, doubt, failure, -(found.margin or 0)

    return max(findings, key=gravity)


def _on_training_half(statements: Sequence[AuditedStatement], model: Model) -> tuple[Sequence[AuditedStatement], Model]:
    """With the model's algorithm written into the statements, so that supersamples can go by type classes."""
    found, frame = roles(model), model.frame
    if found is None or found.algorithm is None or found.sees_supersample:
        return statements, model
    table = subsets.by_type_if_symmetric(model.values[found.algorithm], sequence_of(found.data), frame)
    supersamples = frame.count(sequence_of(pair_of(found.data, found.data)), table.by_type)
    if supersamples * 2 ** min(frame.length, 64) * frame.size(found.hypotheses) > MOST_SUBSET_OUTCOMES:
        raise InputError(
            f"this random-subset model is too large: with n = {frame.length:,} it has more than "
            f"{MOST_SUBSET_OUTCOMES:,} outcomes of the supersample, the selector and W"
            + (
                ", even by type classes"
                if table.by_type
                else "; an algorithm that ignores the sample's order has fewer"
            )
        )

    def written_in(one: AuditedStatement) -> AuditedStatement:
        kernels = {
            kernel: subsets.on_training_half(var(kernel.value, sort), kernel.sort)
            for kernel in free_variables([one.claim, *one.hypotheses])
            if (sort := subsets.algorithm_sort(kernel.sort)) and sort.parts[-1].kind == "distribution"
        }
        hypotheses = [substitute(hypothesis, kernels) for hypothesis in one.hypotheses]
        return AuditedStatement(one.label, substitute(one.claim, kernels), hypotheses, one.hypotheses)

    return list(map(written_in, statements)), model.updated({found.algorithm: table})


def _finding(statement: AuditedStatement, evaluation: Evaluation, source: Model) -> Finding:
    claim, hypotheses = statement.claim, list(statement.assumed)
    met = evaluation.complete(hypotheses)
    missing = [variable for variable in free_variables([claim, *hypotheses]) if variable not in evaluation.values]
    derived = derivable(missing, hypotheses)
    needs = tuple(plain_name(v.value) for v in [v for v in missing if v not in derived] or missing)
    applies: bool | None
    if missing:
        key = '"parameters"' if all(is_numeric(variable.sort) for variable in missing) else "the model"
        applies, reason = False, f"needs {' and '.join(needs)} in {key}{_near_miss(needs, evaluation, source)}"
    elif failed := unmet([part for part in hypotheses if part not in met], evaluation):
        applies, shown = failed[1], term_text(statement.assumed[failed[0]])
        reason = f"this hypothesis fails: {shown}" if applies is False else f"undecided ({evaluation.doubt}): {shown}"
    else:
        applies, reason = True, None
    if not claim.free.isdisjoint(missing):
        return Finding(applies, reason=reason, needs=needs)
    # The two readings differ where an infinity leaves a relation open, as in D − D ≥ 0.
    lenient, strict = to_break(claim, literal=False), finite_meaning(claim)
    holds = evaluation.truth(lenient)
    if holds is None and reason is None:
        reason = f"undecided: {evaluation.doubt}"
    if holds and strict != lenient and not evaluation.truth(strict):
        holds, reason = None, reason or "undecided: it turns on a form such as ∞ − ∞"
    typed, confidence = split_confidence(claim), split_confidence(lenient)
    if typed and confidence:
        failure, partial = _failure(lenient, confidence, evaluation)
        allowed = _number(evaluation.value(1 - confidence.level, bits=0))
        return Finding(applies, holds, reason, needs, failure, allowed, partial, _margin(typed, evaluation))
    if lenient.op == "le" and split_confidence(lenient.args[1] <= lenient.args[0]):  # Pr(bad) ≤ δ
        failure, allowed = (_number(evaluation.value(side)) for side in lenient.args)
        return Finding(applies, holds, reason, needs, failure, allowed)
    return Finding(applies, holds, reason, needs)


def _near_miss(needs: Sequence[str], evaluation: Evaluation, source: Model) -> str:
    used = {plain_name(variable.value).casefold() for variable in evaluation.values}
    spare = [v.value for v in source.values if v.sort == REAL and plain_name(v.value).casefold() not in used]
    close = [match for name in needs for match in difflib.get_close_matches(name, spare, n=1, cutoff=0.7)]
    return f", which has {close[0]!r}" if close else ""


def _number(value: Any) -> Number | None:
    return None if value is UNDEFINED else value


def _failure(claim: Term, confidence: Confidence, evaluation: Evaluation) -> tuple[Number | None, bool]:
    if confidence.event.measurable:
        success = _number(evaluation.value(claim.args[1], bits=30))
        if success is not None and not (isinstance(success, RealBall) and success.ball.rad() > 1e-9):
            return 1 - success, False
    try:
        least, most = evaluation.settle(lambda evaluator: chances(evaluator, confidence, {})) or (None, None)
    except Undefined:
        return None, False
    return least, least is not None and not (isinstance(least, fmpq) and least == most)


def _margin(confidence: Confidence, evaluation: Evaluation) -> float | None:
    """Taken over the outcomes at which the event's inequality is in force and has both sides defined."""
    conditions, relation = patterns.guards(confidence.event)
    if relation.op not in ("le", "lt"):
        return None

    def gaps(evaluator: ExactEvaluator) -> Iterator[float]:
        for scope, _ in evaluator.outcomes(confidence.draws, confidence.event, {}):
            with suppress(Undefined):
                if all(evaluator.truth(condition, scope) for condition in conditions):
                    left, right = evaluator.arguments(relation.args, scope)
                    if not (gap := ball(right - left)).rad() < 1e-12 * (1 + abs(gap.mid())):
                        raise Imprecise("a margin is known to only a few digits")
                    yield float(gap)

    try:
        if evaluation.arrays:
            least = evaluation.arrays.least_margin(confidence.draws, confidence.event)
        else:
            least = evaluation.settle(lambda evaluator: min(gaps(evaluator), default=math.inf))
    except Undefined:
        return None
    return float(f"{least:.4g}") if least is not None and math.isfinite(least) else None
