"""Undoing what sympy does to the look of a formula. The kernel proves that value and domain stay as they were."""

from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache

from symbounds import kernel
from symbounds.arithmetic import Effort
from symbounds.kernel import RuleError, Theorem
from symbounds.terms import ONE, PROP, RANGE, Term, add, iff, mul, num, same

_Change = tuple[Term, Theorem]
"""A new term, and the theorem that it agrees with the old one."""


def polished(term: Term, hypotheses: Iterable[Term]) -> Term:
    """n/2 − 1/2 as (n − 1)/2, −1 + n as n − 1, and x/(a/b) as (b/a)·x where b is known not to be zero.

    a·x/b becomes (a/b)·x too, where x is bulky. Each round rewrites the innermost such parts, and counts only if the
    kernel proves from these hypotheses that the whole formula is as before.
    """
    known = frozenset(hypotheses)
    while change := _round(term, known, {}):
        new, theorem = change
        agreement = iff(term, new) if term.sort == PROP else same(term, new)
        if theorem.conclusion != agreement or not theorem.hypotheses <= known:
            break
        term = new
    return term


def _round(node: Term, hypotheses: frozenset[Term], done: dict[int, _Change | None]) -> _Change | None:
    if not node.args or node.alias or node.sort == RANGE or node.sort.kind == "distribution":
        return None
    if id(node) not in done:
        done[id(node)] = None
        with suppress(RuleError):
            done[id(node)] = _inside(node, hypotheses, done) or _at_the_top(node, hypotheses)
    return done[id(node)]


def _inside(node: Term, hypotheses: frozenset[Term], done: dict[int, _Change | None]) -> _Change | None:
    if node.op == "lam":
        *variables, body = node.args
        change = _round(body, frozenset(h for h in hypotheses if h.free.isdisjoint(variables)), {})
        return change and (Term("lam", (*variables, change[0])), kernel.generalise(change[1], *variables))
    changes = [_round(part, hypotheses, done) for part in node.args]
    if not any(changes):
        return None
    parts = tuple(change[0] if change else part for part, change in zip(node.args, changes, strict=True))
    new = Term(node.op, parts, node.value, node.flipped)
    rule = kernel.congruence(node, new)
    agreed = kernel.arithmetic(rule.conclusion.args[0], [change[1] for change in changes if change], Effort.QUICK)
    return new, kernel.modus_ponens(rule, agreed)


def _at_the_top(node: Term, hypotheses: frozenset[Term]) -> _Change | None:
    new = _sum(node) if node.op == "add" else _quotient(node) if node.op == "div" else node
    if new is node:
        return None
    divisor = below.args[1].free if node.op == "div" and _is(below := node.args[1], "div") else frozenset()
    limits = frozenset(h for h in hypotheses if h.free & divisor and not _has_binder(h))
    theorem = _proved(same(node, new), limits)
    return None if theorem is None else (new, theorem)


@lru_cache(maxsize=1024)
def _proved(goal: Term, hypotheses: frozenset[Term]) -> Theorem | None:
    try:
        return kernel.arithmetic(goal, map(kernel.assume, sorted(hypotheses, key=repr)), Effort.QUICK)
    except RuleError:
        return None


def _is(node: Term, op: str) -> bool:
    return node.op == op and not node.alias


def _sum(node: Term) -> Term:
    parts = node.args
    if len(parts) == 2 and _is(parts[0], "neg") and _is(parts[0].args[0], "num") and not _is(parts[1], "neg"):
        parts = parts[::-1]
    tops, bottoms = zip(*map(_over_integer, parts), strict=True)
    if len(set(bottoms)) == 1 and bottoms[0] != 1 and any(not top.free for top in tops):
        return add(*tops) / num(bottoms[0])
    return node if parts is node.args else add(*parts)


def _over_integer(node: Term) -> tuple[Term, Fraction]:
    if _is(node, "neg"):
        top, bottom = _over_integer(node.args[0])
        return -top, bottom
    if _is(node, "num"):
        return num(node.value.numerator), Fraction(node.value.denominator)
    if _is(node, "div") and _is(node.args[1], "num"):
        return node.args[0], node.args[1].value
    return node, Fraction(1)


def _has_binder(node: Term) -> bool:
    return any(part.op == "lam" for part in node.walk())


def _is_bulky(node: Term) -> bool:
    """A sum or a root with a divergence or an expectation in it, which is hard to read above a fraction's bar."""
    base = node.args[0] if _is(node, "ipow") else node
    return (_is(base, "add") or _is(base, "sqrt")) and _has_binder(base)


def _quotient(node: Term) -> Term:
    if _is(node, "div") and _is(node.args[1], "num") and node.args[1] == ONE:
        return node.args[0]
    if _is(node, "div") and _is(node.args[0], "num") and node.args[0].value.denominator != 1:
        top, bottom = _over_integer(node.args[0])
        return top / (num(bottom) * node.args[1])
    if _is(node, "div") and _is(node.args[0], "mul"):
        *short, last = node.args[0].args
        if short and _is_bulky(last) and not any(map(_has_binder, (*short, node.args[1]))):
            return (mul(*short) / node.args[1]) * last
    if not _is(node, "div") or not _is(node.args[1], "div"):
        return node
    top, (under, over) = node.args[0], node.args[1].args
    return over / under if top == ONE else (over / under) * top
