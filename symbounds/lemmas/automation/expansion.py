"""Rewriting one integral in terms of simpler ones."""

from symbounds import kernel
from symbounds.kernel import Theorem
from symbounds.lemmas.automation.context import Context, Reach, tried
from symbounds.lemmas.automation.exchange import coordinate_of, marginal
from symbounds.lemmas.automation.monotone import between
from symbounds.lemmas.automation.shapes import Depth, linear_parts
from symbounds.terms import ONE, RANGE, Term, integral, unbind


def by_linearity(ctx: Context, node: Term, reach: Reach, *, deep: bool) -> Theorem | None:
    """⊢ ∫ Σ a·f = Σ a·∫f, if the integrand is such a sum and its pieces can be shown integrable."""
    x, domain, body = unbind(node)
    if x not in body.free:
        return tried(lambda: ctx.apply(kernel.constant(node), reach))
    plain = (((ONE, body),), *([linear_parts(body, frozenset({x}))] if deep else []))
    options = (linear_parts(body, frozenset({x}), depth) for depth in (list(Depth)[1:] if deep else [Depth.SURFACE]))
    parts = next((option for option in options if option not in plain), None)
    if parts is None:
        return None
    inner = max(reach, Reach.UNFOLDING if deep else Reach.LINEARITY)
    return tried(lambda: between(ctx, ((x, domain),), parts, body, parts, inner))


def by_measure(ctx: Context, node: Term, reach: Reach) -> Theorem | None:
    """⊢ The integral equals what the kind of its measure makes of it."""
    x, domain, body = unbind(node)
    if domain.op == "two_point":
        return tried(lambda: ctx.apply(kernel.two_point_expectation(node), reach))
    if domain.op == "mixture" and not domain.alias:
        return tried(lambda: ctx.apply(kernel.disintegration(node), reach))
    if (j := coordinate_of(node)) is not None:
        return tried(lambda: marginal(ctx, node, j, reach))
    if domain.sort != RANGE and body.op == "integral" and body.args[1].sort == RANGE and x not in body.args[1].free:
        i, indices, summand = unbind(body)
        if i is not x and i not in domain.free:
            return tried(lambda: ctx.apply(kernel.tonelli(integral(i, indices, integral(x, domain, summand))), reach))
    return None
