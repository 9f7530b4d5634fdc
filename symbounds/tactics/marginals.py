"""Expectations under a law made with Marginal or Law, as expectations under the joint law."""

from functools import partial

from symbounds import kernel
from symbounds.derivation.reasons import Situation, by_theorem, rule
from symbounds.kernel import RuleError, Theorem
from symbounds.prover.context import Context, Reach, both, follows
from symbounds.prover.monotone import equal
from symbounds.tactics.claims import at_claimed_means
from symbounds.terms import (
    ONE,
    Draws,
    Term,
    defined,
    eq,
    expectation,
    integral,
    rebound,
    split_expectation,
    substitute,
    unbind,
)


@rule("the tower rule")
def tower(at: Situation, expression: Term | None = None, coordinate: Term | None = None) -> Theorem:
    """E X = E E[X | the rest]: a marginal law is drawn in its stages, or one independent coordinate is drawn first.

    Either side must converge absolutely.
    """
    if coordinate is not None:
        return at_claimed_means(
            at, expression, lambda mean: by_theorem("redraw", at.ctx, expression=mean, index=coordinate)
        )
    return at_claimed_means(at, expression, partial(_in_stages, at))


def _in_stages(at: Situation, expression: Term) -> Theorem:
    draws, f = split_expectation(expression)
    if not draws or not _is_derived(draws[-1][1]):
        raise RuleError("the rule needs an expectation under a law made with Marginal or Law, not ", expression)
    node = expectation(draws[-1:], f)
    nested = expectation(*unmixed(node))
    if at.ctx.attempt(defined(expression)):
        if at.goal is not None and at.goal.op == "defined" and len(draws) == 1:  # Does the joint mean converge?
            size = at.ctx.apply(kernel.integrability(node))
            return _unfolded(at.ctx.given(size), expectation(draws, abs(f)))
        return equal(at.ctx, draws[:-1], nested, node, pointwise=lambda ctx, here: _unfolded(ctx, here(node)))
    ctx = at.ctx.require(defined(expectation(draws[:-1], expectation(*_absolute(node)))))
    return equal(ctx, draws[:-1], node, nested, pointwise=lambda inner, here: _folded(inner, here(node)))


def unmixed(node: Term) -> tuple[Draws, Term]:
    """The draws behind the law of an expectation, and its integrand in their variables."""
    y, law, f = rebound(node)
    if _is_point_mass(law):
        return (), substitute(f, {y: law.args[1]})
    if law.op != "mixture":
        return ((y, law),), f
    x, outer, inner = rebound(law, node, y)
    draws, g = unmixed(integral(y, inner, f))
    return ((x, outer), *draws), g


def _unfolded(ctx: Context, node: Term) -> Theorem:
    """⊢ An expectation that is defined equals its `unmixed` form."""
    y, law, f = unbind(node)
    if _is_point_mass(law):
        return by_theorem("mean_at_point", ctx, variable=f, law=((y, law),))
    if law.op != "mixture":
        return follows(eq(node, node), ctx.prove(defined(node)))
    step = ctx.given(ctx.prove(defined(node))).apply(kernel.disintegration(node), Reach.ARITHMETIC)
    x, outer, inner = unbind(step.conclusion.args[1])
    if not _is_derived(inner.args[1]):
        return step
    nested = expectation(*unmixed(inner))
    rest = equal(ctx.given(step), ((x, outer),), nested, inner, pointwise=lambda c, here: _unfolded(c, here(inner)))
    return follows(eq(node, integral(x, outer, nested)), step, rest)


def _folded(ctx: Context, node: Term) -> Theorem:
    """⊢ The same equation, where it is the `unmixed` form that is known to converge absolutely."""
    return _unfolded(ctx.given(_convergent(ctx, node)), node)


def _convergent(ctx: Context, node: Term) -> Theorem:
    """⊢ E f is defined, and E|f| equals its `unmixed` form."""
    y, law, f = rebound(node)
    size = integral(y, law, abs(f))
    if law.op != "mixture":
        return both(
            _unfolded(ctx, size),
            ctx.prove(defined(node)) if not _is_point_mass(law) else _unfolded(ctx, node),
        )
    x, outer, inner = rebound(law, node, y)
    rest = integral(y, inner, f)
    if _is_derived(inner):
        sizes = integral(y, inner, abs(f)), expectation(*_absolute(rest))
        ctx = ctx.given(equal(ctx, ((x, outer),), *sizes, pointwise=lambda c, here: _convergent(c, here(rest))))
    signed = ctx.given(ctx.prove(defined(integral(x, outer, integral(y, inner, abs(f))))))
    finite = follows(defined(node), signed.apply(kernel.disintegration(node), Reach.ARITHMETIC))
    return both(finite, _unfolded(ctx.given(follows(defined(size), finite, kernel.integrability(node))), size))


def _absolute(node: Term) -> tuple[Draws, Term]:
    draws, f = unmixed(node)
    return draws, abs(f)


def _is_point_mass(law: Term) -> bool:
    return law.op == "two_point" and law.args[0] == ONE and law.args[1] == law.args[2]


def _is_derived(law: Term) -> bool:
    return law.op == "mixture" or _is_point_mass(law)
