"""Comparing two integrals on the line, and the fundamental theorem of calculus."""

from symbounds import kernel
from symbounds.derivation.reasons import Reason, Situation, rule
from symbounds.kernel import Theorem
from symbounds.notation.symbolic.densities import between_ends
from symbounds.prover.context import Context, Reach, follows
from symbounds.prover.monotone import Pointwise, between, equal, only
from symbounds.prover.shapes import Combination
from symbounds.tactics.integration import pointwise_by, summands
from symbounds.terms import (
    GAUSSIAN,
    ONE,
    ZERO,
    Draws,
    Term,
    eq,
    fresh,
    line_integral,
    line_integrand,
    substitute,
    unbind,
)


def right_side(theorem: Theorem) -> Term:
    """b, in ⊢ a = b if either is defined."""
    _, equation = theorem.conclusion.args
    return equation.args[1]


def on_line(x: Term, f: Term) -> Term:
    """What has the integral of f for its Gaussian mean."""
    return unbind(line_integral(x, f))[2]


def line_between(
    ctx: Context, x: Term, lower: Combination, f: Term, upper: Combination, pointwise: Pointwise | None = None
) -> Theorem:
    """`between`, for integrals over the whole line."""
    low = tuple((a, on_line(x, g)) for a, g in lower)
    high = low if lower is upper else tuple((a, on_line(x, g)) for a, g in upper)
    return between(ctx, ((x, GAUSSIAN),), low, on_line(x, f), high, Reach.FULL, pointwise)


@rule("monotonicity")
def line_sandwich(at: Situation, low: Term, f: Term, high: Term, x: Term, *by: Reason) -> Theorem:
    """As `sandwich`, for integrals in x over the whole line. If the two sides are one, the result is an equation."""
    lower = ((ONE, f),) if low == f else summands(low, [x])
    upper = lower if high == low else ((ONE, f),) if high == f else summands(high, [x])
    return line_between(at.ctx.without(x), x, lower, f, upper, pointwise_by(at, by))


def restated_integral(ctx: Context, x: Term, f: Term, exact: Theorem) -> Theorem:
    """⊢ ∫f has the value of a known integral, whose integrand is f up to arithmetic."""
    known, value = exact.conclusion.args
    point, integrand = line_integrand(known) or (x, ZERO)
    parts, wanted = only(integrand), substitute(f, {x: point})
    same = line_between(ctx.given(exact), point, parts, wanted, parts)
    return follows(eq(line_integral(point, wanted), value), exact, same)


def by_primitive(ctx: Context, x: Term, f: Term, primitive: Term, low: Term, high: Term) -> Theorem:
    """⊢ The integral of f over [low, high] is the change in a function whose derivative is f there."""
    exact = ctx.apply(kernel.fundamental_theorem(x, primitive, low, high))
    point = fresh(x, f.free - {x}, low, high)
    return restated_integral(ctx, point, between_ends(point, substitute(f, {x: point}), low, high), exact)


@rule("the fundamental theorem of calculus")
def antiderivative(at: Situation, primitive: Term, f: Term, x: Term, low: Term, high: Term) -> Theorem:
    """The integral of f over a finite range is the change in a function whose derivative is f on all of it."""
    return by_primitive(at.ctx, x, f, primitive, low, high)


@rule("congruence")
def same_mean(at: Situation, f: Term, g: Term, law: Draws) -> Theorem:
    """E f = E g, where f = g almost surely and g is integrable. Unlike `termwise`, it takes no factor out of g."""
    return equal(at.ctx, law, f, g)


@rule("linearity")
def scaled_mean(at: Situation, f: Term, factor: Term, g: Term, law: Draws) -> Theorem:
    """E f = factor·E g, where f = factor·g almost surely and g is integrable."""
    parts = ((factor, g),)
    return between(at.ctx, law, parts, f, parts)
