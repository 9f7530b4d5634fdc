"""Expectations under a law made with Marginal or Law, as expectations under the joint law."""

from functools import cache

from symbounds import kernel
from symbounds.derivation.reasons import Situation, rule
from symbounds.kernel import RuleError, Theorem
from symbounds.lemmas.subgaussian import arbitrary_variable
from symbounds.prover.context import Context, Reach, both, follows, lemma
from symbounds.prover.monotone import equal
from symbounds.prover.null_sets import null, surely
from symbounds.terms import (
    ONE,
    Draws,
    Sort,
    Term,
    defined,
    eq,
    expectation,
    integral,
    lam,
    probability,
    rebound,
    split_expectation,
    substitute,
    two_point,
    unbind,
    var,
)


@rule("the definition of the marginal law")
def under_joint(at: Situation, expression: Term) -> Theorem:
    """An expectation under Marginal or Law equals that under the joint law, if either converges absolutely."""
    draws, f = split_expectation(expression)
    if not draws or not _is_derived(draws[-1][1]):
        raise RuleError("the rule needs an expectation under a law made with Marginal or Law, not ", expression)
    node = expectation(draws[-1:], f)
    nested = expectation(*unmixed(node))
    if at.ctx.attempt(defined(expression)):
        return equal(at.ctx, draws[:-1], nested, node, pointwise=lambda ctx, here: unfolded(ctx, here(node)))
    ctx = at.ctx.require(defined(expectation(draws[:-1], expectation(*_absolute(node)))))
    return equal(ctx, draws[:-1], node, nested, pointwise=lambda inner, here: folded(inner, here(node)))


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


def unfolded(ctx: Context, node: Term) -> Theorem:
    """⊢ An expectation that is defined equals its `unmixed` form."""
    y, law, f = unbind(node)
    if _is_point_mass(law):
        return ctx.use(_at_point(y.sort), law.args[1], lam(y, f))
    if law.op != "mixture":
        return follows(eq(node, node), ctx.prove(defined(node)))
    step = ctx.given(ctx.prove(defined(node))).apply(kernel.disintegration(node), Reach.ARITHMETIC)
    x, outer, inner = unbind(step.conclusion.args[1])
    if not _is_derived(inner.args[1]):
        return step
    nested = expectation(*unmixed(inner))
    rest = equal(ctx.given(step), ((x, outer),), nested, inner, pointwise=lambda c, here: unfolded(c, here(inner)))
    return follows(eq(node, integral(x, outer, nested)), step, rest)


def folded(ctx: Context, node: Term) -> Theorem:
    """⊢ The same equation, where it is the `unmixed` form that is known to converge absolutely."""
    return unfolded(ctx.given(_convergent(ctx, node)), node)


def _convergent(ctx: Context, node: Term) -> Theorem:
    """⊢ E f is defined, and E|f| equals its `unmixed` form."""
    y, law, f = rebound(node)
    size = integral(y, law, abs(f))
    if law.op != "mixture":
        return both(unfolded(ctx, size), ctx.prove(defined(node)) if not _is_point_mass(law) else unfolded(ctx, node))
    x, outer, inner = rebound(law, node, y)
    rest = integral(y, inner, f)
    if _is_derived(inner):
        sizes = integral(y, inner, abs(f)), expectation(*_absolute(rest))
        ctx = ctx.given(equal(ctx, ((x, outer),), *sizes, pointwise=lambda c, here: _convergent(c, here(rest))))
    signed = ctx.given(ctx.prove(defined(integral(x, outer, integral(y, inner, abs(f))))))
    finite = follows(defined(node), signed.apply(kernel.disintegration(node), Reach.ARITHMETIC))
    return both(finite, unfolded(ctx.given(follows(defined(size), finite, kernel.integrability(node))), size))


def _absolute(node: Term) -> tuple[Draws, Term]:
    draws, f = unmixed(node)
    return draws, abs(f)


def _is_point_mass(law: Term) -> bool:
    return law.op == "two_point" and law.args[0] == ONE and law.args[1] == law.args[2]


def _is_derived(law: Term) -> bool:
    return law.op == "mixture" or _is_point_mass(law)


@cache
def _at_point(points: Sort) -> Theorem:
    x, _, f, _ = arbitrary_variable(points)
    a = var("a", points)
    law = two_point(1, a, a)
    mean = integral(x, law, f(x))

    def proof(ctx: Context) -> Theorem:
        finite = ctx.assuming(defined(mean))
        never = null(finite, ((x, law),), defined(f(x)))
        value = follows(defined(f(a)), never, kernel.two_point_expectation(never.conclusion.args[0]))
        facts = kernel.discharge(value, defined(mean)), kernel.two_point_expectation(mean)
        return follows(eq(mean, f(a)), *facts, *ctx.sources)

    return lemma([a, f], [defined(f(a)) | defined(mean)], proof)


def surely_before_mixing(ctx: Context, x: Term, law: Term, statement: Term) -> Theorem:
    """⊢ What holds almost surely under a mixture holds almost surely under its `unmixed` draws."""
    never = null(ctx, ((x, law),), statement)
    draws, failure = unmixed(never.conclusion.args[0])
    zero = follows(eq(expectation(draws, failure), 0), never, unfolded(ctx.given(never), never.conclusion.args[0]))
    return surely(ctx.given(zero), draws, failure.args[0].args[0])


def surely_after_mixing(ctx: Context, x: Term, law: Term, statement: Term) -> Theorem:
    """⊢ The converse of `surely_before_mixing`."""
    chance = probability(((x, law),), ~statement)
    draws, failure = unmixed(chance)
    zero = follows(eq(chance, 0), null(ctx, draws, failure.args[0].args[0]), unfolded(ctx, chance))
    return surely(ctx.given(zero), ((x, law),), statement)
