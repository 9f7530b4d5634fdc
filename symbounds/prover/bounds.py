"""Constant bounds on an integrand, found by interval arithmetic on terms and then proved."""

from collections.abc import Callable
from functools import reduce
from typing import Any, NamedTuple

from symbounds.kernel import Theorem
from symbounds.prover.clauses import instances
from symbounds.prover.context import Context, Reach, follows, tried
from symbounds.prover.greatest import at_greatest
from symbounds.prover.monotone import between, integrated
from symbounds.prover.scopes import enter, guessing
from symbounds.prover.shapes import OPAQUE, atoms, never_negative
from symbounds.terms import (
    ONE,
    RANGE,
    ZERO,
    Term,
    add,
    conjuncts,
    exp,
    greatest,
    least,
    log,
    num,
    sqrt,
    unbind,
)


class Interval(NamedTuple):
    low: Term
    high: Term
    reasons: tuple[Theorem, ...] = ()

    @property
    def size(self) -> Term:
        return _folded(greatest(_folded(abs(self.low)), _folded(abs(self.high))))


def bounded(ctx: Context, node: Term, reach: Reach, varying: frozenset[Term] = frozenset()) -> Theorem | None:
    """⊢ a ≤ ∫f ≤ b, with a and b free of `varying`, if f lies between two constants."""
    x, domain, body = unbind(node)
    if domain.sort == RANGE and len(domain.args) == 1:
        return None
    scope = enter(ctx, x, domain, body)
    found = interval_of(scope.ctx, scope.inside(body), varying | {scope.variable}, reach)
    if found is None:
        return None
    lower, upper, draws = ((found.low, ONE),), ((found.high, ONE),), ((scope.variable, domain),)
    inside = scope.inside(body)
    pointwise = guessing([scope]).given(*found.reasons).attempt((found.low <= inside) & (inside <= found.high), reach)
    if pointwise is None:
        return None
    theorem = tried(lambda: between(ctx.given(scope.leave(pointwise)), draws, lower, inside, upper, reach))
    if theorem is None or domain.sort == RANGE:
        return theorem and follows((integrated(draws, lower) <= node) & (node <= integrated(draws, upper)), theorem)
    return follows((found.low <= node) & (node <= found.high), theorem)


def interval_of(ctx: Context, node: Term, varying: frozenset[Term], reach: Reach) -> Interval | None:
    if node.free.isdisjoint(varying):
        return Interval(node, node)
    stated = _stated(ctx, node, varying) if node.op in OPAQUE or node.op == "var" or node.alias else None
    if stated or node.op == "var":
        return stated
    if node.op == "integral":
        theorem = bounded(ctx, node, reach, varying)
        if theorem is None:
            return None
        below, above = theorem.conclusion.args
        return Interval(below.args[0], above.args[1], (theorem,))
    if node.op == "maximum":
        return _of_maximum(ctx, node, varying, reach)
    if node.op in OPAQUE:
        return None
    parts = []
    for arg in node.args[1:] if node.op == "ite" else node.args:
        part = interval_of(ctx, arg, varying, reach)
        if part is None:
            return _clipped(node, varying)
        parts.append(part)
    ends = _combined(node, parts)
    reasons = tuple(reason for part in parts for reason in part.reasons)
    return None if ends is None else Interval(_folded(ends[0]), _folded(ends[1]), reasons)


def _clipped(node: Term, varying: frozenset[Term]) -> Interval | None:
    """min(b, max(a, x)) lies between a and b whatever x is, as a ramp loss does."""
    for inner in node.args if node.op in ("min", "max") else ():
        if {node.op, inner.op} == {"min", "max"}:
            own, other = ([arg for arg in part.args if arg.free.isdisjoint(varying)] for part in (node, inner))
            if own and other and len(own) == len(node.args) - 1:
                return Interval(_folded(least(*own, *other)), _folded(greatest(*own, *other)))
    return None


def _of_maximum(ctx: Context, node: Term, varying: frozenset[Term], reach: Reach) -> Interval | None:
    scope = enter(ctx, *unbind(node), node)
    found = interval_of(scope.ctx, scope.inside(unbind(node)[2]), varying | {scope.variable}, reach)
    if found is None:
        return None
    goal = (found.low <= node) & (node <= found.high)
    each = ctx.given(*map(scope.leave, found.reasons))
    theorem = tried(lambda: at_greatest(each, node, goal, lambda inner, _: inner.prove(goal, Reach.DEFINEDNESS), reach))
    return None if theorem is None else Interval(found.low, found.high, (theorem,))


def _combined(node: Term, parts: list[Interval]) -> tuple[Term, Term] | None:
    first, lows, highs = parts[0], [part.low for part in parts], [part.high for part in parts]
    match node.op:
        case "add":
            return add(*lows), add(*highs)
        case "neg":
            return -first.high, -first.low
        case "mul":
            return reduce(_product, parts)[:2]
        case "div" if parts[1].low is parts[1].high:
            return _product(first, Interval(inverse := _folded(1 / parts[1].low), inverse))[:2]
        case "ite" | "min" | "max":
            return least(*lows), greatest(*highs)
        case "abs":
            return ZERO, first.size
        case "ipow" if node.value > 0:
            return ZERO if never_negative(node) else -(first.size**node.value), first.size**node.value
        case "exp":
            return ZERO, exp(first.high)
        case "sqrt":
            return ZERO, sqrt(first.high)
        case "log":
            return log(first.low), log(first.high)
    return None


def _product(a: Interval, b: Interval) -> Interval:
    corners = dict.fromkeys(_folded(p * q) for p in a[:2] for q in b[:2])
    return Interval(_folded(least(*corners)), _folded(greatest(*corners)))


def _folded(node: Term) -> Term:
    """A literal for an operation on literals, which keeps the usual bounds, 0 and 1, simple."""
    values = [arg.value for arg in map(_folded, node.args) if arg.op == "num"] if node.op in _FOLD else []
    if values and len(values) == len(node.args) and not (node.op == "div" and values[1] == 0):
        return num(_FOLD[node.op](values))
    return node


_FOLD: dict[str, Callable[[list[Any]], Any]] = {
    "add": sum,
    "neg": lambda v: -v[0],
    "abs": lambda v: abs(v[0]),
    "mul": lambda v: reduce(lambda a, b: a * b, v),
    "div": lambda v: v[0] / v[1],
    "min": min,
    "max": max,
}


def _stated(ctx: Context, node: Term, varying: frozenset[Term]) -> Interval | None:
    """Bounds that a fact states outright."""
    reasons = tuple(instances(ctx, atoms(node)))
    lows, highs = [], []
    for statement in (*ctx.known, *(part for reason in reasons for part in conjuncts(reason.conclusion))):
        options = statement.args if statement.op == "or" else ()
        if options and all(o.op == "eq" and o.args[0] == node and o.args[1].free.isdisjoint(varying) for o in options):
            values = [option.args[1] for option in options]
            return Interval(_folded(least(*values)), _folded(greatest(*values)), reasons)
        if statement.op in ("le", "lt"):
            small, large = statement.args
            if large == node and small.free.isdisjoint(varying):
                lows.append(small)
            elif small in (node, abs(node)) and large.free.isdisjoint(varying):
                highs.append(large)
                lows += [-large] if small != node else []
    return Interval(lows[0], highs[0], reasons) if lows and highs else None
