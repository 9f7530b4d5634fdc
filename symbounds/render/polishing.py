"""Undoing what sympy does to the look of a formula. Under the hypotheses, value and domain stay just as they were."""

from collections.abc import Iterable
from fractions import Fraction

from symbounds.notation.symbolic.rewriting import map_parts
from symbounds.notation.symbolic.signs import Signs
from symbounds.terms import ONE, Term, add, mul, num


def polished(term: Term, hypotheses: Iterable[Term]) -> Term:
    """n/2 − 1/2 as (n − 1)/2, −1 + n as n − 1, and x/(a/b) as (b/a)·x where b is known not to be zero.

    a·x/b becomes (a/b)·x too, where x is bulky.
    """
    return _polished(term, Signs(hypotheses), {})


def _polished(node: Term, signs: Signs, done: dict[int, Term]) -> Term:
    if node.args and id(node) not in done:
        inner, memo = (signs.without(node.args[:-1]), {}) if node.op == "lam" else (signs, done)
        result = map_parts(node, lambda part: _polished(part, inner, memo))
        done[id(node)] = _sum(result) if _is(result, "add") else _quotient(result, signs)
    return done.get(id(node), node)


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


def _quotient(node: Term, signs: Signs) -> Term:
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
    if not signs.nonzero(over):
        return node
    return over / under if top == ONE else (over / under) * top
