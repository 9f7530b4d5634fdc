"""Jensen's inequality, as monotonicity against a tangent plane."""

from collections.abc import Callable
from functools import lru_cache, partial
from itertools import product

from symbounds import kernel
from symbounds.kernel import RuleError, Theorem
from symbounds.lemmas.automation.bounds import bounded
from symbounds.lemmas.automation.context import Context, Reach, Stuck, follows, tried
from symbounds.lemmas.automation.monotone import between, only
from symbounds.lemmas.automation.null_sets import fixed, vanishes
from symbounds.lemmas.automation.scopes import enter_all, inside_all, leave_all
from symbounds.lemmas.automation.shapes import Combination
from symbounds.lemmas.rules import Situation, rule
from symbounds.lemmas.slopes import derivative
from symbounds.terms import (
    ONE,
    ZERO,
    Draws,
    Term,
    add,
    almost,
    defined,
    eq,
    expectation,
    is_total,
    ite,
    iterated,
    substitute,
    var,
)


@rule("Jensen's inequality")
def jensen(at: Situation, function: Callable[..., Term], variables: tuple[Term, ...], law: Draws) -> Theorem:
    """φ(E X) ≤ E φ(X) if φ is convex where X lies, and the reverse if it is concave. X may be several variables."""
    phi: Term = function  # type: ignore[assignment]
    *points, body = phi.args
    if len(points) != len(variables):
        raise RuleError(f"the function takes {len(points)} arguments, and is given {len(variables)}")
    means = [expectation(law, variable) for variable in variables]
    ctx = at.ctx.require(*map(defined, means))
    at_mean = dict(zip(points, means, strict=True))
    value, spread = _applied(phi, means), _applied(phi, list(variables))
    slopes = [substitute(derivative(body, point), at_mean) for point in points]
    if not _tangent_everywhere(phi):
        for variable, mean in zip(variables, means, strict=True):
            ctx = ctx.given(*_range_of(ctx, law, variable, mean))
    # At the edge of the domain there may be no tangent, but there X is constant and any slope will do.
    slopes = [s if ctx.attempt(defined(s)) else ite(defined(s), s, ZERO) for s in slopes]
    tangent = add(value, *(s * (x - mean) for s, x, mean in zip(slopes, variables, means, strict=True)))
    offset = add(value, *(-s * mean for s, mean in zip(slopes, means, strict=True)))
    line: Combination = (*zip(slopes, variables, strict=True), (offset, ONE))
    scopes = enter_all(ctx, law, spread, tangent)
    inner, arguments = scopes[-1].ctx, [inside_all(scopes, node) for node in (*variables, *means)]
    failure: Stuck | None = None
    everywhere = _tangent_everywhere(phi)
    for reach, convex in (
        [(Reach.FULL, everywhere[0])] if everywhere else product((Reach.DEFINEDNESS, Reach.FULL), (True, False))
    ):
        goal = inside_all(scopes, tangent <= spread if convex else spread <= tangent)
        try:
            pointwise = (inner.given(inner.instance(everywhere[1], *arguments)) if everywhere else inner).prove(
                goal, reach
            )
        except Stuck as stuck:
            failure = stuck if convex else failure
            continue
        return _integrated(ctx.given(leave_all(scopes, pointwise)), law, line, value, spread, convex)
    raise failure or RuleError("the function is neither convex nor concave")


@lru_cache(maxsize=256)
def _tangent_everywhere(phi: Term) -> tuple[bool, Theorem] | None:
    """Whether the function is convex, and its tangent inequality, if that holds on the whole line with no hypothesis."""
    *points, body = phi.args
    if phi.free or not is_total(body):
        return None
    centres = [var(f"m{k}") for k in range(len(points))]
    at_centre = dict(zip(points, centres, strict=True))
    steps = (substitute(derivative(body, x), at_centre) * (x - m) for x, m in at_centre.items())
    tangent = add(substitute(body, at_centre), *steps)
    for convex in (True, False):
        if theorem := tried(partial(follows, tangent <= body if convex else body <= tangent)):
            return convex, kernel.generalise(theorem, *points, *centres)
    return None


def _applied(phi: Term, arguments: list[Term]) -> Term:
    return substitute(phi.args[-1], dict(zip(phi.args[:-1], arguments, strict=True)))


def _integrated(ctx: Context, law: Draws, line: Combination, value: Term, spread: Term, convex: bool) -> Theorem:
    mean = expectation(law, spread)
    if convex:
        return ctx.conclude(value <= mean, between(ctx, law, line, spread, only(spread)))
    found = tried(partial(between, ctx, law, (), spread, line, Reach.UNFOLDING))
    return ctx.conclude(mean <= value, found or between(ctx, law, only(spread), spread, line))


def _range_of(ctx: Context, law: Draws, variable: Term, mean: Term) -> list[Theorem]:
    """The mean lies where the variable does, and is at an end only if the variable always is."""
    found = bounded(ctx, mean, Reach.UNFOLDING)
    ends = [(found.conclusion.args[0].args[0], True), (found.conclusion.args[1].args[1], False)] if found else []
    if not any(end == ZERO for end, _ in ends) and ctx.attempt(iterated(almost, law, variable >= 0)):
        ends.append((ZERO, True))
    facts = [found] if found else []
    for end, lower in ends:
        gap = variable - end if lower else end - variable
        parts = ((ONE if lower else -ONE, variable), (-end if lower else end, ONE))
        ctx = ctx.given(*facts)
        sign = between(ctx, law, parts, gap, parts)
        facts += [sign, between(ctx.given(sign), law, (), gap, only(gap))]
        at_end = ctx.given(*facts).assuming(eq(mean, end))
        constant = vanishes(at_end, law, gap)
        sure = iterated(almost, law, eq(mean, end) >> eq(variable, end))
        facts.append(ctx.cases(eq(mean, end), lambda c: c.given(constant).prove(sure), lambda c: c.prove(sure)))  # noqa: B023
        inside = ctx.given(*facts).attempt(iterated(almost, law, ~eq(mean, end)), Reach.DEFINEDNESS)
        if inside and len(law) == 1:
            facts.append(fixed(ctx, inside))
    return facts
