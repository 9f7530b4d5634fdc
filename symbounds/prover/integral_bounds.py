"""The sign and the range of an integral, from those of its integrand."""

from collections.abc import Iterator
from functools import lru_cache, partial

from symbounds import kernel
from symbounds.kernel import Theorem
from symbounds.prover.bounds import bounded
from symbounds.prover.context import Context, Reach, consequent, follows, unless_stuck
from symbounds.prover.monotone import between, integrate, only
from symbounds.prover.scopes import enter
from symbounds.prover.shapes import all_draws
from symbounds.prover.theorems import SIGN, about
from symbounds.terms import (
    ONE,
    RANGE,
    ZERO,
    Term,
    defined,
    eq,
    fresh,
    integral,
    is_never_negative,
    is_total,
    unbind,
    var,
)


def bounds_of(ctx: Context, node: Term, reach: Reach) -> Iterator[Theorem | None]:
    stated = stated_sign(ctx, node, reach)
    yield stated
    if stated and node.alias:
        return
    x, domain, body = unbind(node)
    known = None if body.op == "exp" and domain.sort != RANGE and reach < Reach.UNFOLDING else bounded(ctx, node, reach)
    yield known
    if body.op == "ite" and known:
        return
    above = partial(between, ctx, ((x, domain),), (), body, only(body), Reach.COMPARISON)
    if sign := plain_sign(ctx, ZERO <= node) or unless_stuck(above):
        yield sign
        if body.op == "exp" or (reach >= Reach.UNFOLDING and ctx.focus is None) or domain.sort == RANGE:
            yield unless_stuck(partial(_positive, ctx.given(sign), node, sign))
    elif not known:
        yield unless_stuck(partial(between, ctx, ((x, domain),), only(body), body, (), Reach.COMPARISON))


def plain_sign(ctx: Context, goal: Term) -> Theorem | None:
    """0 ≤ E exp f is asked so often that it goes before any other look at the facts."""
    node = goal.args[1] if goal.op == "le" and goal.args[0] == ZERO else ZERO
    rule = _never_negative(node) if is_total(node) or defined(node) in ctx.known else None
    return rule and follows(goal, ctx.apply(rule, Reach.ARITHMETIC))


@lru_cache(maxsize=1 << 9)
def _never_negative(node: Term) -> Theorem | None:
    """⊢ ∫f is defined → 0 ≤ ∫f, if the form of f shows its sign."""
    draws, f = all_draws(node)
    if not draws or not is_never_negative(f):
        return None
    proof = partial(between, Context().assuming(defined(node)), draws, (), f, only(f), Reach.COMPARISON)
    theorem = unless_stuck(proof)
    return theorem and kernel.discharge(follows(ZERO <= node, theorem), defined(node))


@lru_cache(maxsize=512)
def density_sign(atom: Term) -> Theorem:
    """⊢ A density is not negative where it is defined."""
    p, q, point = atom.args
    rule = kernel.radon_nikodym(integral(fresh(var("x", p.sort.parts[0]), atom), p, 0), q)
    assumption = kernel.assume(defined(atom))
    signs, _ = consequent(rule).args
    everywhere = follows(signs, rule, assumption)
    return kernel.discharge(follows(atom >= 0, kernel.specialise(everywhere, point), assumption), defined(atom))


def stated_sign(ctx: Context, node: Term, reach: Reach) -> Theorem | None:
    """What a theorem says of it, as of a divergence."""
    return next(about(ctx, SIGN, node, reach), None)


def _positive(ctx: Context, node: Term, sign: Theorem) -> Theorem:
    """⊢ ∫f > 0, for f > 0. Were the integral 0, f would vanish almost everywhere, and the domain have no mass."""
    x, domain, body = unbind(node)
    scope = enter(ctx, x, domain, body)
    above = scope.leave(scope.ctx.prove(scope.inside(body) > 0, Reach.DEFINEDNESS))
    zero = ctx.given(above).assuming(eq(node, 0))
    zero = zero.given(zero.apply(kernel.vanishing(node), Reach.DEFINEDNESS))
    scope = enter(zero, x, domain, body)
    f = scope.inside(body)
    absurd = follows(ZERO <= -ONE * ONE, *(scope.ctx.prove(s, Reach.ARITHMETIC) for s in (f > 0, eq(f, 0))))
    massless = integrate(zero, scope, absurd, ((-ONE, ONE),))
    return ctx.deduce(node > 0, sign, kernel.discharge(massless, eq(node, 0)))
