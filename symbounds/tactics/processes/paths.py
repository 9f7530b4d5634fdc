"""The simplest way to write a path that has been cut and drawn again several times, with proof."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

from symbounds import kernel
from symbounds.kernel import Theorem
from symbounds.prover.context import antecedent, follows
from symbounds.tactics.by_letters import at_letters, lemma_named
from symbounds.terms import INT, Term, conjuncts, fresh, past, sequence, substitute, var, with_coordinate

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


def simplest(path: Term, shows: Shows) -> tuple[Term, Theorem | None]:
    """The path in its simplest form; and, if that is another, ⊢ the two are equal."""
    change = change_in(path)
    if change is None:
        return path, None
    A, s, x = change
    if x is not None:
        B, same = simplest(A, shows)
        return HistoryChange(B, s, x).applied(), same and _use("redraw_both", [same], A=A, B=B, s=s, x=x)
    B, alike = visible(A, s, shows)
    inner = change_in(B)
    if inner and inner.value is None and (shorter := shows(inner.time <= s)):
        return B, _use("cut_twice", [alike or _alike_itself(A, s), shorter], A=A, B=inner.earlier, s=s, r=inner.time)
    return HistoryChange(B, s).applied(), alike and _use("cut_both", [alike], A=A, B=B, s=s)


def visible(path: Term, h: Term, shows: Shows) -> tuple[Term, Theorem | None]:
    """The simplest path with the same coordinates 0 to h; and, if that is another, ⊢ it has them."""
    change = change_in(path)
    if change is None:
        return path, None
    A, s, x = change
    if idle := shows(h <= s if x is None else (h < s) & (s >= 1)):
        B, alike = visible(A, h, shows)
        name = "late_cut" if x is None else "late_draw"
        return B, _use(name, [alike or _alike_itself(A, h), idle], A=A, B=B, s=s, h=h, x=x)
    if x is None:
        B, same = simplest(path, shows)
        return B, same and _use("equal_paths_are_alike", [same], A=path, B=B, h=h)
    r = s - 1 if shows(h <= s) else h
    B, alike = visible(A, r, shows)
    enough = alike and shows((h <= r) | ((h <= s) & (s <= r + 1)))
    proof = alike and enough and _use("same_draw", [alike, enough], A=A, B=B, s=s, r=r, h=h, x=x)
    return HistoryChange(B, s, x).applied(), proof


def _alike_itself(path: Term, h: Term) -> Theorem:
    return _use("equal_paths_are_alike", [], A=path, B=path, h=h)


def _use(name: str, premises: list[Theorem], /, **values: Any) -> Theorem:
    rule = at_letters(lemma_named(name), values, points=values["A"].sort.parts[0])
    rule = kernel.modus_ponens(rule, follows(antecedent(rule)))
    return kernel.modus_ponens(rule, follows(antecedent(rule), *premises))
