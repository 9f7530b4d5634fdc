"""A model as tables of strings, and a failure as lines that a reader can check by hand."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from flint import fmpq

from symbounds.errors import printable
from symbounds.models import patterns
from symbounds.models.evaluation import UNDEFINED, Evaluation
from symbounds.models.exact.evaluator import Scope
from symbounds.models.exact.quantifiers import cases, denied_confidence
from symbounds.models.model import Model
from symbounds.models.reals import Real, Undefined, ball, total
from symbounds.models.values import Frame, Law, Listed, Table, TypeClass, Value
from symbounds.terms import Confidence, Sort, Term, is_function, is_numeric, ordered, probability, split_confidence

MOST_ROWS, MOST_COLUMNS, MOST_OUTCOMES = 40, 12, 10


class CaptionedTable(NamedTuple):
    """Plain text, not yet escaped for any format. A table that is cut short ends in a row or a column of "…"."""

    caption: str
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


def show_number(number: Value) -> str:
    """A short fraction as it is, and anything else to six digits."""
    if number is None or number is UNDEFINED:
        return "undecided" if number is None else "undefined"
    if not isinstance(number, Real) and number.height_bits() <= 34:
        return str(number)
    near = ball(number).mid()
    return "≈" + (f"{float(near):.6g}" if near == 0 or 1e-300 < abs(near) < 1e300 else near.str(6, radius=False))


def show(value: Value, sort: Sort, frame: Frame) -> str:
    """A value on one line. The points of a space Z are z0, z1, …."""
    if value is None or value is UNDEFINED or is_numeric(sort):
        return show_number(value)
    if isinstance(value, Table):
        return _listing((show(entry, sort.parts[-1], frame) for entry in value.entries), "[]")
    if isinstance(value, Law):
        return _listing(
            (f"{show(point, sort.parts[0], frame)}: {show_number(weight)}" for point, weight in value), "{}"
        )
    if isinstance(value, TypeClass):
        tally = zip(value.points, value.counts, strict=True)
        return _listing((f"{count}×{show(point, sort.parts[0], frame)}" for point, count in tally if count), "{}")
    if sort.kind == "sequence":
        length = max(frame.length, len(value.items) if isinstance(value, Listed) else 0)
        return _listing((show(value.at(i), sort.parts[0], frame) for i in range(1, length + 1)), "()")
    if sort.kind == "pair":
        return _listing((show(part, inner, frame) for part, inner in zip(value, sort.parts, strict=True)), "()")
    return f"{printable(sort.name.lower())}{value}" if sort.kind == "space" else str(value).lower()


def _cut(items: Iterator[str], most: int = MOST_COLUMNS) -> list[str]:
    kept = list(itertools.islice(items, most + 1))
    return kept if len(kept) <= most else [*kept[:most], "…"]


def _listing(items: Iterator[str], brackets: str) -> str:
    return brackets[0] + ", ".join(_cut(items)) + brackets[1]


def term_text(term: Term) -> str:
    from symbounds.notation.printing import text

    return printable(text(term))


def tables(model: Model) -> list[CaptionedTable]:
    frame, found = model.frame, []
    variables = sorted(ordered(model.values), key=lambda v: (is_function(v.sort), v.sort.parts[-1:] != (Sort("real"),)))
    simple = [v for v in variables if not is_function(v.sort) and v.sort.kind != "distribution"]
    if simple:
        cells = tuple(show(model.values[v], v.sort, frame) for v in simple)
        found.append(CaptionedTable("Parameters", tuple(map(term_text, simple)), (cells,)))
    for variable in variables:
        value = model.values[variable]
        if isinstance(value, Law):
            points = _cut(show(point, variable.sort.parts[0], frame) for point in value.points)
            row = ("probability", *_cut(map(show_number, value.weights)))
            found.append(CaptionedTable(f"The distribution {term_text(variable)}", ("point", *points), (row,)))
        elif isinstance(value, Table):
            found.append(_function_table(variable, value, frame))
    return found


def _function_table(variable: Term, table: Table, frame: Frame) -> CaptionedTable:
    *arguments, result = variable.sort.parts
    caption = f"The function {term_text(variable)}"
    rows: Iterator[Iterator[str]]
    across: Sort | None
    if result.kind == "distribution" and result.parts[0].kind == "space":
        across = result.parts[0]
        caption = f"The kernel {term_text(variable)}: each row is a distribution"
        rows = ((show_number(law and law.mass(point)) for point in range(frame.size(across))) for law in table.entries)
    else:
        across = arguments.pop() if len(arguments) > 1 else None
        width = frame.count(across, table.by_type) if across else 1
        starts = range(0, len(table.entries), width)
        rows = ((show(entry, result, frame) for entry in table.entries[start : start + width]) for start in starts)

    def labels(sort: Sort) -> list[str]:
        points = itertools.islice(frame.representatives(sort, table.by_type), MOST_ROWS + 1)
        return [show(point, sort, frame) for point in points]

    header = ("", *(_cut(iter(labels(across))) if across else ["value"]))
    body = [
        (", ".join(label), *_cut(row))
        for label, row in zip(
            itertools.islice(itertools.product(*map(labels, arguments)), MOST_ROWS + 1), rows, strict=False
        )
    ]
    return CaptionedTable(
        caption, header, tuple(body if len(body) <= MOST_ROWS else [*body[:-1], ("…",) * len(header)])
    )


def describe(claim: Term, model: Model) -> list[str]:
    """Where a claim fails in a model: the case, each outcome with its probability, and the values of both sides.

    Pass the `model` of a `Certification`, which has a value for everything.
    """
    evaluation = Evaluation(model.bound_to([claim]))
    truth = evaluation.truth(claim)
    if truth is not False:
        return ["The claim holds in this model." if truth else f"The claim could not be decided: {evaluation.doubt}."]
    return _explained(claim, evaluation, {})


def _explained(claim: Term, evaluation: Evaluation, scope: Scope) -> list[str]:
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


def _undefined_part(term: Term, evaluation: Evaluation, scope: Scope) -> Term:
    for part in () if term.alias or term.op == "ite" else term.args:
        if is_numeric(part.sort) and evaluation.value(part, scope, bits=0) is UNDEFINED:
            return _undefined_part(part, evaluation, scope)
    return term


def _failing_part(claim: Term, evaluation: Evaluation, scope: Scope) -> tuple[list[str], Term, Scope]:
    """Go down a false statement to the relation that fails, naming the case taken at each "for all"."""
    case = []
    while True:
        if claim.op == "implies":
            claim = claim.args[1]
        elif claim.op == "and":
            claim = next(part for part in claim.args if evaluation.truth(part, scope) is False)
        elif claim.op in ("forall", "almost") and (value := _failing_case(claim, evaluation, scope)) is not None:
            variable, claim = claim.args[0].args
            case.append(f"{term_text(variable)} = {show(value, variable.sort, evaluation.model.frame)}")
            scope = {**scope, variable: value}
        else:
            return case, claim, scope


def _failing_case(binder: Term, evaluation: Evaluation, scope: Scope) -> Value:
    variable, body = binder.args[0].args
    try:
        if binder.op == "almost":
            values = evaluation.settle(lambda evaluator: [point for point, _ in evaluator.law_of(binder, scope)])
        else:
            values = evaluation.settle(lambda evaluator: list(cases(evaluator, variable, body, scope)[0]))
    except Undefined:
        return None
    if binder.op == "forall" and patterns.moment_bound(binder):
        values = [*(values or []), *(fmpq(sign * k, 20) for k in range(1, 200) for sign in (1, -1))]
    return next((value for value in values or [] if evaluation.truth(body, {**scope, variable: value}) is False), None)


def _outcome_lines(confidence: Confidence, evaluation: Evaluation, scope: Scope) -> list[str]:
    draws, event, level = confidence
    allowed = show_number(evaluation.value(1 - level, scope))
    if evaluation.arrays and event.measurable:
        failed = show_number(evaluation.value(1 - probability(draws, event), scope))
        return [f"The event fails with probability {failed}, and the claim allows {allowed}."]
    try:
        outcomes = evaluation.settle(lambda evaluator: list(evaluator.outcomes(draws, event, scope))) or []
    except Undefined:
        return ["The distribution that the probability is taken under is undefined."]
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


def _sides(event: Term, truth: bool | None, evaluation: Evaluation, scope: Scope) -> str:
    case, relation, scope = (
        _failing_part(event, evaluation, scope) if truth is False else ([], patterns.guards(event)[1], scope)
    )
    if relation.op not in ("le", "lt"):
        return ""
    left, right = (show_number(evaluation.value(side, scope, bits=20)) for side in relation.args)
    signs = "≤≥" if relation.op == "le" else "<>"
    compared = f"{right} {signs[1]} {left}" if relation.flipped else f"{left} {signs[0]} {right}"
    return (f"at {', '.join(case)}, " if case else "") + compared + " "
