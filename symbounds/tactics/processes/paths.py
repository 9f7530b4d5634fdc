"""The simplest way to write a path that has been cut and drawn again several times, with proof."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from symbounds import kernel
from symbounds.kernel import Theorem
from symbounds.prover.context import discharged, follows
from symbounds.terms import (
    INT,
    ZERO,
    Sort,
    Term,
    body_at,
    conjuncts,
    eq,
    forall,
    fresh,
    past,
    sequence,
    substitute,
    var,
    with_coordinate,
)

Shows = Callable[[Term], Theorem | None]
"""Proves a comparison of times, if it can."""


class HistoryChange(NamedTuple):
    """The history cut at `time`; or, with a `value`, drawn again at that time."""

    earlier: Term
    time: Term
    value: Term | None = None

    def applied(self) -> Term:
        path = fresh(var("X", self.earlier.sort), *(part for part in self if part is not None))
        made = past(path, self.time) if self.value is None else with_coordinate(path, self.time, self.value)
        return substitute(made, {path: self.earlier})


@lru_cache(maxsize=1 << 11)
def change_in(node: Term) -> HistoryChange | None:
    match node:
        case Term(op="sequence", args=(Term(args=(i, Term(op="ite", args=(condition, then, otherwise)))),)):
            time = conjuncts(condition)[-1].args[-1:]
            is_cut = condition.op == "and"
            kept = then if is_cut else otherwise
            earlier = kept.args[0] if kept.op == "index" and kept.args[1] is i else sequence(i, kept)
            if time and time[0].sort == INT and earlier.sort == node.sort:
                change = HistoryChange(earlier, time[0], None if is_cut else then)
                return change if change.applied() == node else None
    return None


def follows_at(theorem: Theorem, *values: Term) -> Theorem:
    """A universal theorem at values that are plainly defined."""
    instance = kernel.specialise(theorem, *values)
    return kernel.modus_ponens(instance, follows(instance.conclusion.args[0]))


def simplest(path: Term, shows: Shows) -> tuple[Term, Theorem | None]:
    """The path in its simplest form; and, if that is another, ⊢ the two are equal."""
    change = change_in(path)
    if change is None:
        return path, None
    A, s, x = change
    if x is not None:
        B, same = simplest(A, shows)
        return HistoryChange(B, s, x).applied(), same and _use("redraw both", [same], A, B, s, s, s, x)
    B, alike = visible(A, s, shows)
    inner = change_in(B)
    if inner and inner.value is None and (shorter := shows(inner.time <= s)):
        return B, _use("cut twice", [alike or _alike_itself(A, s), shorter], A, inner.earlier, s, inner.time, s)
    return HistoryChange(B, s).applied(), alike and _use("cut both", [alike], A, B, s, s, s)


def visible(path: Term, h: Term, shows: Shows) -> tuple[Term, Theorem | None]:
    """The simplest path with the same coordinates 0 to h; and, if that is another, ⊢ it has them."""
    change = change_in(path)
    if change is None:
        return path, None
    A, s, x = change
    if idle := shows(h <= s if x is None else (h < s) & (s >= 1)):
        B, alike = visible(A, h, shows)
        rule = "late cut" if x is None else "late draw"
        return B, _use(rule, [alike or _alike_itself(A, h), idle], A, B, s, s, h, x)
    if x is None:
        B, same = simplest(path, shows)
        return B, same and _use("equal", [same], path, B, s, s, h)
    r = s - 1 if shows(h <= s) else h
    B, alike = visible(A, r, shows)
    enough = shows((h <= r) | ((h <= s) & (s <= r + 1)))
    return HistoryChange(B, s, x).applied(), alike and enough and _use("same draw", [alike, enough], A, B, s, r, h, x)


def _alike_itself(path: Term, h: Term) -> Theorem:
    return _use("itself", [], path, path, h, h, h)


def _use(
    name: str, premises: list[Theorem], A: Term, B: Term, s: Term, r: Term, h: Term, x: Term | None = None
) -> Theorem:
    rule = follows_at(_rule(name, A.sort), A, B, s, r, h, Term("index", (var("A", A.sort), ZERO)) if x is None else x)
    return kernel.modus_ponens(rule, follows(rule.conclusion.args[0], *premises))


@lru_cache(maxsize=256)
def _rule(name: str, sort: Sort) -> Theorem:
    A, B, x = var("A", sort), var("B", sort), var("x", sort.parts[0])
    i, s, r, h = (var(letter, INT) for letter in "isrh")

    def alike(first: Term, second: Term, time: Term) -> Term:
        return substitute(forall(i, (eq(i, 0) | ((i >= 1) & (i <= time))) >> eq(A[i], B[i])), {A: first, B: second})

    new_A, new_B = with_coordinate(A, s, x), with_coordinate(B, s, x)
    *premises, conclusion = {
        "itself": [alike(A, A, h)],
        "equal": [eq(A, B), alike(A, B, h)],
        "late cut": [alike(A, B, h), h <= s, alike(past(A, s), B, h)],
        "late draw": [alike(A, B, h), h < s, s >= 1, alike(new_A, B, h)],
        "same draw": [alike(A, B, r), (h <= r) | ((h <= s) & (s <= r + 1)), alike(new_A, new_B, h)],
        "cut both": [alike(A, B, s), eq(past(A, s), past(B, s))],
        "cut twice": [alike(A, past(B, r), s), r <= s, eq(past(A, s), past(B, r))],
        "redraw both": [eq(A, B), eq(new_A, new_B)],
    }[name]
    facts = [kernel.assume(premise) for premise in premises]
    if premises and premises[0].op == "forall":
        facts += [follows_at(facts[0], index) for index in (i, ZERO)]
    facts += [kernel.congruence(A[i], other) for other in ([A[ZERO]] if name == "late cut" else [B[i]])]
    pointwise = [kernel.congruence(*conclusion.args)] if conclusion.op == "eq" else []
    each = pointwise[0].conclusion.args[0] if pointwise else conclusion
    proof = follows(conclusion, kernel.generalise(follows(body_at(each, i), *facts), i), *pointwise)
    return kernel.generalise(discharged(proof, *premises), A, B, s, r, h, x)
