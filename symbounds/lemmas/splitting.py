"""Splitting an expectation or a probability on an event, and the tower rule."""

from symbounds.derivation.reasons import Situation, rule
from symbounds.kernel import RuleError, Theorem
from symbounds.lemmas.coordinates import redraw
from symbounds.lemmas.marginals import under_joint
from symbounds.prover.context import Context, both, follows
from symbounds.prover.monotone import between, only
from symbounds.terms import (
    ONE,
    Draws,
    Term,
    defined,
    eq,
    event_of,
    expectation,
    indicator,
    probability,
    split_expectation,
)


@rule("splitting on an event")
def split_on(at: Situation, expression: Term, event: Term) -> Theorem:
    """E X = E[X 1(A)] + E[X 1(not A)], and Pr(B) = Pr(B and A) + Pr(B and not A) ≤ Pr(B and A) + Pr(not A)."""
    draws, f = split_expectation(expression)
    if not draws:
        raise RuleError("the rule needs an expectation or a probability, and was given ", expression)
    ctx, inside = at.ctx.require(defined(expression)), event_of(f)
    if inside is None:
        pieces = [f * indicator(event), f * indicator(~event)]
        ctx = ctx.given(*(_restricted(ctx, draws, f, piece) for piece in pieces))
    else:
        pieces = [indicator(inside & event), indicator(inside & ~event)]
    parts = tuple((ONE, piece) for piece in pieces)
    on, off = (expectation(draws, piece) for piece in pieces)
    split = follows(eq(expression, on + off), between(ctx, draws, parts, f, parts))
    if inside is None:
        return split
    rare = between(ctx, draws, (), pieces[1], only(indicator(~event)))
    return both(split, follows(expression <= on + probability(draws, ~event), split, rare))


def _restricted(ctx: Context, draws: Draws, f: Term, piece: Term) -> Theorem:
    """⊢ A part of an integrable function is integrable. Under several draws, E|f| has to be shown finite."""
    return between(ctx, draws, ((-ONE, abs(f)),), piece, only(abs(f)))


@rule("the tower rule")
def tower(at: Situation, expression: Term, coordinate: Term | None = None) -> Theorem:
    """E X = E E[X | the rest]: a marginal law is drawn in its stages, or one independent coordinate is drawn first."""
    if coordinate is None:
        return under_joint.function(at, expression)
    return redraw.function(at, expression, coordinate)
