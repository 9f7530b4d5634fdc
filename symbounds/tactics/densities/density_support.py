"""Where a law with a density, or with masses, draws its points."""

from collections.abc import Iterator
from functools import partial

from symbounds import kernel
from symbounds.kernel import Theorem
from symbounds.prover.context import Context, Fact, follows
from symbounds.prover.monotone import between
from symbounds.prover.null_sets import NOTHING
from symbounds.tactics.densities.line_rules import right_side
from symbounds.terms import (
    RANGE,
    ZERO,
    Term,
    almost,
    body_at,
    conj,
    conjuncts,
    defined,
    eq,
    indicator,
    integral,
    line_integrand,
    substitute,
    unbind,
    within,
)


def support(ctx: Context, x: Term, law: Term) -> Iterator[Fact]:
    """A law with a density or with masses draws only points where that is positive."""
    if law.op == "weighted":
        own, density = line_integrand(Term("integral", law.args)) or (x, body_at(law, x))
        inside = within(x, law.args[1]) if law.args[1].sort == RANGE else conj()
        density = substitute(density, {own: x})
        limits = conjuncts(density.args[0]) if density.op == "ite" and density.args[2] == ZERO else []
        statement = conj(density > 0, *conjuncts(inside), *limits)
        yield Fact(almost(x, law, statement), partial(_never_outside, ctx, x, law, statement))


def _never_outside(ctx: Context, x: Term, law: Term, statement: Term) -> Theorem:
    miss = integral(x, law, indicator(~statement))
    rule = ctx.apply(kernel.weighting(miss))
    own, base, weighed = unbind(right_side(rule))
    ctx = ctx.given(follows(almost(own, base, body_at(law, own) >= 0), ctx.prove(defined(law))))
    zero = follows(eq(miss, 0), rule, between(ctx, ((own, base),), NOTHING, weighed, NOTHING))
    sure = kernel.almost_surely(follows(indicator(~statement) >= 0), x, law, [ctx.prove(defined(law))])
    vanished = follows(almost(x, law, eq(indicator(~statement), 0)), kernel.vanishing(miss), sure, zero)
    return kernel.almost_surely(follows(statement, kernel.assume(eq(indicator(~statement), 0))), x, law, [vanished])
