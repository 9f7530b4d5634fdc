"""Constant bounds on an integrand, found by interval arithmetic on terms and then proved."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial, reduce
from math import inf
from operator import neg
from typing import Any, NamedTuple

from symbounds.arithmetic.range_finding import whole_bounds
from symbounds.kernel import Theorem
from symbounds.prover.clauses import instances
from symbounds.prover.context import Context, Reach, follows, unless_stuck
from symbounds.prover.directions import is_nonnegative, is_positive, shows, sign
from symbounds.prover.maxima import above_terms, at_most, is_finite_maximum, is_supremum, with_known_suprema
from symbounds.prover.monotone import between, integrated
from symbounds.prover.scopes import enter, enter_all, guessing, inside_all, leave_all
from symbounds.prover.shapes import OPAQUE, Combination, atoms, scaled
from symbounds.terms import (
    FUNCTIONS,
    ONE,
    PI,
    RANGE,
    REAL,
    ZERO,
    Draws,
    Function,
    Term,
    add,
    conjuncts,
    greatest,
    is_never_negative,
    least,
    mul,
    num,
    unbind,
    var,
)

INFINITE = Term("undefined", value=REAL)
"""The end of an interval on a side where no bound is known."""


class Enclosure(NamedTuple):
    low: Term = INFINITE
    high: Term = INFINITE
    reasons: tuple[Theorem, ...] = ()

    @property
    def size(self) -> Term:
        if self.high is not INFINITE and self.low == -self.high:
            return self.high
        return _of(greatest, _of(abs, self.low), _of(abs, self.high))


ESTIMATORS: list[Callable[[Context, Term, frozenset[Term], Reach], Enclosure | None]] = []
"""Sharper bounds for one kind of term, such as an inner product. Each gives None at once for any other."""


def _of(operation: Callable[..., Term], *ends: Term) -> Term:
    return INFINITE if any(end is INFINITE for end in ends) else _folded(operation(*ends))


def bounded(ctx: Context, node: Term, reach: Reach, varying: frozenset[Term] = frozenset()) -> Theorem | None:
    """⊢ a ≤ ∫f ≤ b, with a and b free of `varying`, if f lies between two constants."""
    x, domain, body = unbind(node)
    if domain.sort == RANGE and (len(domain.args) == 1 or not varying.isdisjoint(domain.free)):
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
    theorem = unless_stuck(lambda: between(ctx.given(scope.leave(pointwise)), draws, lower, inside, upper, reach))
    if theorem is None or domain.sort == RANGE:
        return theorem and follows((integrated(draws, lower) <= node) & (node <= integrated(draws, upper)), theorem)
    return follows((found.low <= node) & (node <= found.high), theorem)


def floor_of(ctx: Context, draws: Draws, f: Term) -> tuple[Context, Combination | None]:
    """A constant below an integrand, and the context that shows it."""
    scopes = enter_all(ctx, draws, f)
    drawn = frozenset(scope.variable for scope in scopes)
    low, _, reasons = ends_of(scopes[-1].ctx, inside_all(scopes, f), drawn, Reach.COMPARISON)
    return ctx.given(*(leave_all(scopes, reason) for reason in reasons)), None if low is INFINITE else ((low, ONE),)


def interval_of(ctx: Context, node: Term, varying: frozenset[Term], reach: Reach) -> Enclosure | None:
    """Two bounds that are free of `varying`."""
    found = ends_of(ctx, node, varying, reach)
    return None if INFINITE in found[:2] else found


def ends_of(ctx: Context, node: Term, varying: frozenset[Term], reach: Reach) -> Enclosure:
    if node.free.isdisjoint(varying):
        return Enclosure(node, node)
    is_atom = node.op in OPAQUE or node.op == "var" or node.alias
    stated = stated_ends(ctx, node, varying) if is_atom else Enclosure()
    if INFINITE not in stated[:2] or node.op == "var":
        return stated
    found = _by_form(ctx, node, varying, reach)
    if not is_atom and INFINITE in found[:2] and node.op in ("add", "mul", "div", "ipow"):  # As in |f − g| ≤ c.
        stated = stated_ends(ctx, node, varying)
    low, high = (own if own is not INFINITE else other for own, other in zip(stated[:2], found[:2], strict=True))
    return Enclosure(ZERO if low is INFINITE and is_never_negative(node) else low, high, stated.reasons + found.reasons)


def _by_form(ctx: Context, node: Term, varying: frozenset[Term], reach: Reach) -> Enclosure:
    for estimate in ESTIMATORS:
        if found := estimate(ctx, node, varying, reach):
            return found
    if node.op == "integral" and (theorem := bounded(ctx, node, reach, varying)):
        below, above = theorem.conclusion.args
        return Enclosure(below.args[0], above.args[1], (theorem,))
    if is_finite_maximum(node):
        return _of_maximum(ctx, node, varying, reach) or Enclosure()
    if is_supremum(node):
        return of_supremum(ctx, node, varying, reach)
    if node.op in OPAQUE:
        return Enclosure()
    parts = [ends_of(ctx, arg, varying, reach) for arg in (node.args[1:] if node.op == "ite" else node.args)]
    return Enclosure(*_combined(ctx, node, parts), tuple(reason for part in parts for reason in part.reasons))


def _of_maximum(ctx: Context, node: Term, varying: frozenset[Term], reach: Reach) -> Enclosure | None:
    scope = enter(ctx, *unbind(node), node)
    found = interval_of(scope.ctx, scope.inside(unbind(node)[2]), varying | {scope.variable}, reach)
    if found is None:
        return None
    goal = (found.low <= node) & (node <= found.high)
    each = ctx.given(*map(scope.leave, found.reasons))
    theorem = each.attempt(goal, Reach.DEFINEDNESS)
    return None if theorem is None else Enclosure(found.low, found.high, (theorem,))


def of_supremum(ctx: Context, node: Term, varying: frozenset[Term], reach: Reach) -> Enclosure:
    """A bound above all the terms shows that it is finite."""
    scope = enter(with_known_suprema(ctx, node), *unbind(node), node)
    low, high, reasons = ends_of(scope.ctx, scope.inside(unbind(node)[2]), varying | {scope.variable}, reach)
    each = scope.outer.given(*map(scope.leave, reasons))
    above = None if high is INFINITE else unless_stuck(lambda: at_most(each, node, high, Reach.DEFINEDNESS))
    if above is None:
        return Enclosure()
    each = each.given(above)
    below = None if low is INFINITE else each.given(each.apply(above_terms(node))).attempt(low <= node, reach)
    return Enclosure(low, high, (above, below)) if below else Enclosure(INFINITE, high, (above,))


def _combined(ctx: Context, node: Term, parts: list[Enclosure]) -> tuple[Term, Term]:
    first, lows, highs = parts[0], [part.low for part in parts], [part.high for part in parts]
    match node.op:
        case "add":
            return _of(add, *lows), _of(add, *highs)
        case "neg":
            return _of(neg, first.high), _of(neg, first.low)
        case "mul":
            return reduce(partial(_product, ctx), parts)[:2]
        case "div":
            return _product(ctx, first, _reciprocal(ctx, parts[1]))[:2]
        case "ite":
            return _of(least, *lows), _of(greatest, *highs)
        case "min":
            return _of(least, *lows), _of(least, *_plainest(highs))
        case "max":
            return _of(greatest, *_plainest(lows)), _of(greatest, *highs)
        case "abs":
            return ZERO, first.size
        case "ipow" if node.value > 0:
            top = _of(lambda size: size**node.value, first.size)
            return ZERO if is_never_negative(node) or _is_above(ctx, first.low) else _of(neg, top), top
        case "ipow":
            return ZERO, _of(lambda high: high**-node.value, _reciprocal(ctx, first).size)
        case "pow" | "zpow" if lows[1] is highs[1] and _is_above(ctx, lows[1]) and _is_above(ctx, first.low):
            return ZERO, _of(lambda high: Term(node.op, (high, highs[1])), first.high)
    row = FUNCTIONS.get(node.op)
    low, high = _through(ctx, row, first) if row and row.arity == 1 else (INFINITE, INFINITE)
    return _numerically(node.op, parts, low, high) if row and INFINITE in (low, high) else (low, high)


def _numerically(function: str, parts: list[Enclosure], *ends: Term) -> tuple[Term, Term]:
    """The missing ends of a function that is not monotone, such as Γ, of arguments that lie between numbers."""
    arguments = [part.low if part.low is part.high else var(f"u{k}") for k, part in enumerate(parts)]
    pairs = (pair for u, part in zip(arguments, parts, strict=True) for pair in ((part.low, u), (u, part.high)))
    found = whole_bounds(Term(function, tuple(arguments)), (a <= b for a, b in pairs if INFINITE not in (a, b)))
    low, high = (num(new) if end is INFINITE and new is not None else end for end, new in zip(ends, found, strict=True))
    return low, high


def _plainest(ends: list[Term]) -> list[Term]:
    """A clamp is bounded by its constant, whatever is known of the rest."""
    finite = [end for end in ends if end is not INFINITE]
    return [end for end in finite if end.op == "num"] or finite or ends


def _through(ctx: Context, row: Function, argument: Enclosure) -> tuple[Term, Term]:
    """The values at the ends, if the function is monotone between them. Otherwise the ends of its range."""
    scale = PI if row.values.pi else ONE
    widest = [INFINITE if abs(end) == inf else scaled(scale, num(Fraction(end))) for end in row.values[:2]]
    for way, spans in ((1, row.increasing), (-1, row.decreasing)):
        for span in spans:
            inside = [end is not INFINITE and shows(ctx, span.contains(end)) for end in argument[:2]]
            if all(inside) or span == row.usual:
                ends = [Term(row.name, (end,)) if ok else None for end, ok in zip(argument[:2], inside, strict=True)]
                low, high = ends[::way]
                return widest[0] if low is None else low, widest[1] if high is None else high
    return widest[0], widest[1]


def _is_above(ctx: Context, end: Term) -> bool:
    return end is not INFINITE and is_nonnegative(ctx, end)


def _reciprocal(ctx: Context, divisor: Enclosure) -> Enclosure:
    if divisor.low is divisor.high is not INFINITE:
        return Enclosure(inverse := _folded(1 / divisor.low), inverse)
    if divisor.low is INFINITE or not is_positive(ctx, divisor.low):
        return Enclosure()
    return Enclosure(ZERO if divisor.high is INFINITE else _folded(1 / divisor.high), _folded(1 / divisor.low))


def _product(ctx: Context, a: Enclosure, b: Enclosure) -> Enclosure:
    for factor, other in ((a, b), (b, a)):
        if factor.low is factor.high is not INFINITE and (way := sign(ctx, factor.low)):
            low, high = (_of(scaled, factor.low, end) for end in other[:2][::way])
            return Enclosure(low, high)
    if _is_above(ctx, a.low) and _is_above(ctx, b.low):
        return Enclosure(_of(scaled, a.low, b.low), _of(scaled, a.high, b.high))
    corners = list(dict.fromkeys(_of(mul, p, q) for p in a[:2] for q in b[:2]))
    return Enclosure(_of(least, *corners), _of(greatest, *corners))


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


def _unscaled(node: Term, small: Term, large: Term) -> tuple[Term, Term]:
    """4x ≤ 5 as x ≤ 5/4."""
    for side, other, way in ((small, large, 1), (large, small, -1)):
        if side.op == "mul" and side.args[1:] == (node,) and side.args[0].op == "num" and side.args[0].value > 0:
            end = _folded(other / side.args[0])
            return (node, end) if way > 0 else (end, node)
    return small, large


def stated_ends(ctx: Context, node: Term, varying: frozenset[Term]) -> Enclosure:
    """Bounds that a fact states outright."""
    reasons = tuple(instances(ctx, atoms(node)))
    lows, highs = [], []
    for statement in (*ctx.known, *(part for reason in reasons for part in conjuncts(reason.conclusion))):
        options = statement.args if statement.op == "or" else (statement,) if statement.op == "eq" else ()
        if options and all(o.op == "eq" and o.args[0] == node and o.args[1].free.isdisjoint(varying) for o in options):
            values = [option.args[1] for option in options]
            return Enclosure(_folded(least(*values)), _folded(greatest(*values)), reasons)
        if statement.op in ("le", "lt"):
            small, large = _unscaled(node, *statement.args)
            if large == node and small.free.isdisjoint(varying):
                lows.append(small)
            elif small in (node, abs(node)) and large.free.isdisjoint(varying):
                highs.append(large)
                lows += [-large] if small != node else []
    return Enclosure(next(iter(lows), INFINITE), next(iter(highs), INFINITE), reasons)
