"""Formulas that mean nothing, or nothing that an author could want, whatever their letters stand for."""

import re
from collections.abc import Iterator
from itertools import pairwise

from symbounds.notation.grammar.symbols import ALL_FUNCTIONS
from symbounds.notation.grammar.tree import Node, factors_of
from symbounds.review.alarms.sides import Side, fault_at, shown, tokens_in
from symbounds.review.reading.binders import bound_by, chance_kind, free_letters, is_binder
from symbounds.review.reading.names import is_letter, name_of, written
from symbounds.review.source.document import Fault, SourceStep

_NO_EQUALS_SIGN = re.compile(r"[a-z][ -][01]")
_INEXACT = re.compile(r"lim|\b[Oo]\b|\\(?:sup|inf|max|min|sum|int|big[cu])(?![a-z]?ty)")
"""A side with one of these may bind the letter of a limit, or need not."""


def nonsense(step: SourceStep, before: Side, side: Side, is_last: bool) -> Iterator[Fault]:
    """Unless the step `is_last` in its display, an operator that ends it may go on in the next column."""
    for one in (side, before):
        for node in one.tree.walk():
            yield from (
                fault_at(one, node, message, "nonsense") for message in _in_a_part(node, is_last and node is side.tree)
            )
    limit = factors_of(before.tree)[0][0]
    if limit.value == "lim" and limit.sub and "∞" in tokens_in(limit.sub) and not _INEXACT.search(side.text.tex):
        indices = {node.sub for node in side.tree.walk()}  # An index may stand for the whole sequence.
        loose = {name_of(node) for node in free_letters(side.tree) if node not in indices} - before.free
        is_plain = not (side.means or step.conditions)
        for name in bound_by([limit], 0) & loose if step.relation != "other" and is_plain else ():
            yield fault_at(side, side.tree, f"the limit is over {shown(name)}, which is free on the other side")
    if step.relation in ("=", ":="):
        yield from (fault_at(side, side.tree, message, "nonsense") for message in _optimum_for_point(before, side))


def _in_a_part(node: Node, ends_display: bool) -> Iterator[str]:
    factors, _ = factors_of(node)
    last = factors[-1]
    is_operator = last.kind == "name" and not is_letter(last) and (is_binder(last) or last.value in ALL_FUNCTIONS)
    if is_operator and last.sub and (factors[1:] or ends_display):
        yield f"{written(last)} has nothing after it"
    if node.value in ("∑", "∏") and node.sup and node.sub and _NO_EQUALS_SIGN.fullmatch(written(node.sub)):
        yield f"the lower limit of {written(node)} lacks its equals sign"


def _optimum_for_point(before: Side, side: Side) -> Iterator[str]:
    """f̂ = min over f names a value after a point; and an argmin of means is a point, and no mean."""
    factors, _ = factors_of(side.tree)
    sign, named = factors[0], before.tree
    names = bound_by(factors, 0) if factors[1:] else set()
    is_point = "hat" in named.marks or ("*" in named.marks and named.value in ("w", "theta", "h"))  # f* is a value.
    is_best = is_letter(named) and is_point and name_of(named).split("_")[0] in names
    has_objective = factors[2:] and factors[-1].value != r"\{"
    if is_best and sign.value in ("min", "max") and has_objective:
        yield f"{shown(name_of(named))} is named as a point, but {sign.value} gives a value: arg{sign.value} is meant"
    means = [chance_kind(*pair) for run in (factors_of(named)[0], factors[1:]) for pair in pairwise(run[:2])]
    if sign.value in ("argmin", "argmax") and means == ["E", "E"]:
        yield f"{sign.value} gives a point, but the other side is a value: {sign.value[3:]} is meant"
