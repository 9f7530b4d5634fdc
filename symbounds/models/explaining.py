"""A failure as lines that a reader can check by hand."""

from __future__ import annotations

from symbounds.models import patterns
from symbounds.models.evaluation import Evaluation
from symbounds.models.exact.evaluator import Bindings
from symbounds.models.exact.quantifiers import denied_confidence
from symbounds.models.localising import failing_part
from symbounds.models.model import Model
from symbounds.models.readings import to_break
from symbounds.models.reals import Undefined, ball, total
from symbounds.models.tabulating import show, show_number, term_text
from symbounds.models.values import UNDEFINED
from symbounds.notation.confidence import Confidence, split_confidence
from symbounds.terms import Term, is_numeric, probability

MOST_OUTCOMES = 10


def describe(claim: Term, model: Model, *, literal: bool = False, otherwise: Term | None = None) -> list[str]:
    """Where a claim fails in a model: the case, each outcome with its probability, and the values of both sides.

    Pass the `model` of a `Certification`, which has a value for everything. `otherwise` is the statement to describe if
    the claim does not fail.
    """
    evaluation, meant = Evaluation(model.bound_to([claim])), to_break(claim, literal)
    truth = evaluation.truth(meant)
    if truth is not False and otherwise is not None and otherwise != claim:
        return describe(otherwise, model, literal=literal)
    if truth is not False:
        return ["The claim holds in this model." if truth else f"The claim could not be decided: {evaluation.doubt}."]
    return _explained(meant, evaluation, {})


def _explained(claim: Term, evaluation: Evaluation, scope: Bindings) -> list[str]:
    case, claim, scope = _failing_part(claim, evaluation, scope)
    lines = [f"Take {', '.join(case)}."] if case else []
    confidence = denied_confidence(claim.args[0]) if claim.op == "not" and claim.args[0].op == "forall" else None
    if confidence := confidence or (split_confidence(claim) if claim.op == "le" else None):
        return lines + _outcome_lines(confidence, evaluation, scope)
    if claim.op not in ("le", "lt", "eq", "ne"):
        return [*lines, f"{term_text(claim)} is false."]
    for side in claim.args[::-1] if claim.flipped else claim.args:
        if side.op != "num":
            value = evaluation.value(side, scope, bits=20)
            shown = show(value, side.sort, evaluation.model.frame)
            lines.append(
                f"{term_text(side)} is {shown}"
                + (
                    f", as {term_text(culprit)} is."
                    if value is UNDEFINED and (culprit := _undefined_part(side, evaluation, scope)) is not side
                    else "."
                )
            )
    return [*lines, f"So {term_text(claim)} is false."]


def _undefined_part(term: Term, evaluation: Evaluation, scope: Bindings) -> Term:
    for part in () if term.alias or term.op == "ite" else term.args:
        if is_numeric(part.sort) and evaluation.value(part, scope, bits=0) is UNDEFINED:
            return _undefined_part(part, evaluation, scope)
    return term


def _failing_part(claim: Term, evaluation: Evaluation, scope: Bindings) -> tuple[list[str], Term, Bindings]:
    relation, inner = failing_part(claim, evaluation, scope)
    taken = ((variable, value) for variable, value in inner.items() if scope.get(variable) is not value)
    return [f"{term_text(v)} = {show(value, v.sort, evaluation.model.frame)}" for v, value in taken], relation, inner


def _outcome_lines(confidence: Confidence, evaluation: Evaluation, scope: Bindings) -> list[str]:
    draws, event, level = confidence
    allowed = show_number(evaluation.value(1 - level, scope))
    outcomes = None
    try:
        if not (evaluation.arrays and event.measurable):
            outcomes = evaluation.settle(lambda evaluator: list(evaluator.outcomes(draws, event, scope)))
    except Undefined:
        return ["The distribution that the probability is taken under is undefined."]
    if not outcomes:
        failed = show_number(evaluation.value(1 - probability(draws, event), scope) if event.measurable else None)
        return [f"The event fails with probability {failed}, and the claim allows {allowed}."]
    judged = [(evaluation.truth(event, inner), inner, weight) for inner, weight in outcomes]
    judged.sort(key=lambda outcome: (outcome[0] is not False, -ball(outcome[2]).mid()))
    lines = []
    for truth, inner, weight in judged[:MOST_OUTCOMES]:
        drawn = ", ".join(f"{term_text(v)} = {show(inner[v], v.sort, evaluation.model.frame)}" for v, _ in draws)
        verdict = {True: "holds", False: "fails", None: "no failure found"}[truth]
        lines.append(
            f"{drawn} has probability {show_number(weight)}: {_sides(event, truth, evaluation, inner)}{verdict}."
        )
    if rest := judged[MOST_OUTCOMES:]:
        lines.append(f"Of the other {len(rest):,} outcomes, {sum(truth is False for truth, _, _ in rest):,} fail.")
    failed = show_number(total(weight for truth, _, weight in judged if truth is False))
    least = "at least " if any(truth is None for truth, _, _ in judged) else ""
    return [*lines, f"The event fails with probability {least}{failed}, and the claim allows {allowed}."]


def _sides(event: Term, truth: bool | None, evaluation: Evaluation, scope: Bindings) -> str:
    case, relation, scope = (
        _failing_part(event, evaluation, scope)
        if truth is False
        else ([], patterns.guards(patterns.as_typed(event))[1], scope)
    )
    if relation.op not in ("le", "lt"):
        return ""
    left, right = (show_number(evaluation.value(side, scope, bits=20)) for side in relation.args)
    signs = "≤≥" if relation.op == "le" else "<>"
    compared = f"{right} {signs[1]} {left}" if relation.flipped else f"{left} {signs[0]} {right}"
    return (f"at {', '.join(case)}, " if case else "") + compared + " "
