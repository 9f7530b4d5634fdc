"""The value of an integral on the line: piece by piece, term by term, and out to infinity."""

from typing import Any

import sympy

from symbounds import kernel
from symbounds.kernel import Theorem
from symbounds.notation.symbolic.densities import between_ends
from symbounds.prover.context import Context, Reach, follows
from symbounds.prover.monotone import between
from symbounds.tactics.by_letters import used
from symbounds.tactics.densities.antiderivatives import Formulas, NoFormula
from symbounds.tactics.densities.line_rules import by_primitive, line_between, on_line, restated_integral
from symbounds.tactics.densities.pieces import Segment, Unordered, pieces
from symbounds.terms import (
    GAUSSIAN,
    ONE,
    PI,
    ZERO,
    Term,
    add,
    body_at,
    eq,
    fresh,
    ite,
    lam,
    line_integral,
    substitute,
    var,
)

MOST_CASES = 3


def gaussian_mean(ctx: Context, node: Term, depth: int = 0) -> Theorem:
    """⊢ node = a formula, for a mean under the standard normal law. An integral on the line is one."""
    try:
        return _piece_by_piece(ctx, node)
    except Unordered as unordered:
        if depth == MOST_CASES or not unordered.doubts:
            raise
        cases = (unordered.doubts[0], ~unordered.doubts[0])
    values = [gaussian_mean(ctx.assuming(case), node, depth + 1) for case in cases]
    either = ite(cases[0], *(value.conclusion.args[1] for value in values))
    return follows(eq(node, either), *map(kernel.discharge, values, cases))


def _piece_by_piece(ctx: Context, node: Term) -> Theorem:
    x = fresh(var("x"), ctx.variables, node)
    ctx, body = ctx.reserving(x), body_at(node, x)
    formulas = Formulas(ctx, x)
    density = sympy.exp(-(formulas.x**2) / 2) / sympy.sqrt(2 * sympy.pi)
    intervals = [half for piece in pieces(formulas, body) for half in _with_an_end(piece)]
    parts, values, facts = [], [], []
    for low, high, formula in intervals:
        for constant, function in formulas.summands(formulas.formula(formula) * density):
            exact, weight = _over(formulas, function, low, high), formulas.term(constant)
            parts.append((weight, on_line(x, between_ends(x, formulas.term(function), low, high))))
            values.append(weight * exact.conclusion.args[1])
            facts.append(exact)
    missed = [
        used("null_point", ctx, c=end) for end in dict.fromkeys(low for low, _, _ in intervals) if end is not None
    ]
    linear = tuple(parts)
    whole = between(ctx.given(*facts, *missed), ((x, GAUSSIAN),), linear, body, linear)
    return ctx.conclude(eq(node, formulas.tidied(add(*values))), whole, *facts)


def _with_an_end(piece: Segment) -> list[Segment]:
    is_whole = piece.low is None and piece.high is None
    return [piece._replace(high=ZERO), piece._replace(low=ZERO)] if is_whole else [piece]


def _over(formulas: Formulas, function: Any, low: Term | None, high: Term | None) -> Theorem:
    if low is not None:
        return _onwards(formulas, function, low) if high is None else _finite(formulas, function, low, high)
    assert high is not None
    ctx, x = formulas.ctx, formulas.variable
    (constant, mirrored), *others = formulas.summands(function.subs(formulas.x, -formulas.x))
    if others:
        raise NoFormula("no antiderivative was found of ", formulas.term(function))
    exact, left = _onwards(formulas, mirrored, -high), between_ends(x, formulas.term(function), None, high)
    weight, right = formulas.term(constant), between_ends(x, formulas.term(mirrored), -high, None)
    parts = ((weight, right),)
    turned = line_between(ctx.given(exact), x, parts, substitute(left, {x: -ONE * x + ZERO}), parts)
    rule = kernel.affine_substitution(x, left, -ONE, ZERO)
    return follows(eq(line_integral(x, left), weight * exact.conclusion.args[1]), exact, turned, rule)


def _finite(formulas: Formulas, function: Any, low: Term, high: Term) -> Theorem:
    ctx, x, f = formulas.ctx, formulas.variable, formulas.term(function)
    base, exponent = function.as_base_exp()
    if base == formulas.x and not exponent.is_integer and ctx.attempt(eq(low, 0), Reach.ARITHMETIC):
        exact = used("power_integral", ctx, p=formulas.term(exponent + 1), b=high)
        return restated_integral(ctx, x, between_ends(x, f, low, high), exact)
    return by_primitive(ctx, x, f, formulas.term(formulas.primitive(function)), low, high)


def _onwards(formulas: Formulas, function: Any, low: Term) -> Theorem:
    """The integral from a point on is the remainder there: the antiderivative's limit less itself."""
    ctx, x, f = formulas.ctx, formulas.variable, formulas.term(function)
    remainder, fading = ZERO, used("zero_fades", ctx)
    for constant, summand in formulas.summands(formulas.primitive(function)):
        if summand != 1:
            (gap, own), weight = _gap_to_limit(formulas, summand), formulas.term(constant)
            fading = used("sum_fades", ctx.given(fading, own), f=lam(x, remainder), c=weight, G=lam(x, gap))
            remainder += weight * gap
    end = fresh(var("v"), ctx.variables, f, low)
    so_far = by_primitive(ctx.assuming(end >= low), x, f, -remainder, low, end)
    change = substitute(remainder, {x: low}) - substitute(remainder, {x: end})
    each = kernel.generalise(kernel.discharge(follows(eq(so_far.conclusion.args[0], change), so_far), end >= low), end)
    return used("improper_integral", ctx.given(fading, each), a=low, f=lam(x, f), G=lam(x, remainder))


def _gap_to_limit(formulas: Formulas, function: Any) -> tuple[Term, Theorem]:
    """The function's limit at infinity less itself; and ⊢ that tends to 0."""
    ctx, x, term = formulas.ctx, formulas.variable, formulas.term
    if shape := formulas.bell(function):
        p, a, b = map(term, shape)
        return -term(function), used("bell_fades", ctx, G=lam(x, -term(function)), p=p, a=a, b=b)
    inner = function.args[0] if function.args else function
    slope = inner.diff(formulas.x)
    if slope != 0 and not slope.has(formulas.x):
        values = {"a": term(slope), "b": term(inner.subs(formulas.x, 0))}
        rises = bool(ctx.attempt(values["a"] > 0, Reach.DEFINEDNESS))
        sign, name = 1 if rises else -1, type(function).__name__.lower()
        if name in ("erfc", "atan"):
            gap = (sign * PI / 2 if name == "atan" else ONE - sign) - term(function)
            return gap, used(f"{name}_fades", ctx, rises, G=lam(x, gap), **values)
        if name == "pow" and rises and not function.exp.has(formulas.x):
            return -term(function), used("power_fades", ctx, G=lam(x, -term(function)), p=term(-function.exp), **values)
    raise NoFormula("no limit at infinity is known of ", term(function))
