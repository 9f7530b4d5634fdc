"""What the size of a vector says of its coordinates, and of its inner products."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import permutations

from symbounds import kernel
from symbounds.kernel import Theorem
from symbounds.matching import Match
from symbounds.prover import null_sets
from symbounds.prover.bounds import INFINITE, Enclosure, ends_of, stated_ends
from symbounds.prover.context import Context, Fact, Reach, both, unless_stuck
from symbounds.prover.scopes import enter
from symbounds.prover.shapes import has_aggregate, scaled
from symbounds.prover.theorems import Instance, forms, matches
from symbounds.rewriting.polynomials import written
from symbounds.tactics.by_letters import in_sight
from symbounds.tactics.vectors.coordinate_sums import TAG, by_lemma, factors, is_product, is_square, spans, square_of
from symbounds.tactics.vectors.coordinates import Coordinates
from symbounds.tactics.vectors.universal_facts import ground_facts, instances_about
from symbounds.terms import (
    ONE,
    RANGE,
    ZERO,
    Term,
    add,
    almost,
    body_at,
    eq,
    fresh,
    integral,
    lam,
    maximum,
    opened,
    rebound,
    sqrt,
    within,
)

Consequence = tuple[Term, Callable[[Context], Theorem]]
"""A statement about one coordinate, and its proof where the fact about the vector is known."""


def of_coordinates(ctx: Context, index: Term, span: Term) -> Iterator[Fact]:
    """A vector that is bounded, or has a finite moment, has coordinates that are or do."""
    for statement in ctx.known if span.sort == RANGE else ():
        if span in spans(statement) and (found := _consequence(statement, index, span)) and in_sight(TAG, "coordinate"):
            yield Fact(almost(index, span, found[0]), partial(_for_each, ctx, index, span, found[1]))
        elif span in spans(statement) and statement.op == "defined":
            yield from _moments(ctx, statement)


def _for_each(ctx: Context, index: Term, span: Term, proof: Callable[[Context], Theorem]) -> Theorem:
    theorem = proof(ctx.assuming(within(index, span)))
    return kernel.almost_surely(theorem, index, span, [null_sets.in_range(ctx, index, span)])


def _square_in(size: Term, span: Term) -> Term | None:
    square = size.args[0] if size.op == "sqrt" else size
    return square if is_square(square) and square.args[1] == span else None


def _below(ctx: Context, square: Term, index: Term) -> Theorem:
    own, span, body = rebound(square, index)
    return by_lemma(ctx, "coordinate", span, own, U=body.args[0], k=index)


def _consequence(statement: Term, index: Term, span: Term) -> Consequence | None:
    if statement.op in ("le", "lt", "eq") and (square := _square_in(statement.args[0], span)) is not None:
        size, bound = statement.args
        value = body_at(square, index).args[0]
        goal = eq(value, 0) if bound == ZERO else abs(value) <= (sqrt(bound) if size is square else bound)
        return None if has_aggregate(bound) else (goal, lambda ctx: ctx.conclude(goal, _below(ctx, square, index)))
    if statement.op in ("almost", "forall") and statement.args[1:] != (span,):
        x = fresh(opened(statement)[0], statement, index)
        inner = _consequence(body_at(statement, x), index, span)
        return inner and (
            Term(statement.op, (lam(x, inner[0]), *statement.args[1:])),
            partial(_inside, statement, index, span),
        )
    return None


def _inside(statement: Term, index: Term, span: Term, ctx: Context) -> Theorem:
    x = fresh(opened(statement)[0], statement, ctx.variables)
    inner = _consequence(body_at(statement, x), index, span)
    assert inner
    if statement.op == "forall":
        return kernel.generalise(inner[1](ctx.given(ctx.instance(ctx.prove(statement), x))), x)
    scope = enter(ctx, x, statement.args[1], body_at(statement, x))
    return scope.leave(inner[1](scope.ctx))


def _moments(ctx: Context, statement: Term) -> Iterator[Fact]:
    """What the library says of the coordinates of a vector with a finite moment."""
    for form in forms(TAG, statement):
        for found in matches(ctx, Match(form), form.hypotheses[0], statement) if form.conclusion.op == "almost" else ():
            yield from filter(None, [Instance(found, {}).checked(ctx, Reach.ARITHMETIC)])


def estimate(ctx: Context, node: Term, varying: frozenset[Term], reach: Reach) -> Enclosure | None:
    """The range of a norm or an inner product, from bounds on the norms of its parts."""
    total = node.args[0] if node.op == "sqrt" else node
    if not is_product(total) or not in_sight(TAG, "triangle"):
        return None
    ctx = ctx.given(*instances_about(ctx, node))
    frame = Coordinates(ctx, total.args[1], [node, *ground_facts(ctx)])
    if (pair := factors(total, frame.index)) is None or (node is not total and not is_square(total)):
        return None
    first, second = (_size(frame, vector, varying, reach) for vector in pair)
    if first is INFINITE or second is INFINITE:
        return _by_dual_norms(frame, pair, node, varying) if node is total else None
    high = first if node is not total else first**2 if is_square(total) else first * second
    low = ZERO if is_square(total) else -high
    shown = [ctx.attempt(goal, Reach.COMPARISON) for goal in (low <= node, node <= high)]
    return Enclosure(low, high, (both(shown[0], shown[1]),)) if shown[0] and shown[1] else None


def _by_dual_norms(
    frame: Coordinates, pair: tuple[Term, Term], node: Term, varying: frozenset[Term]
) -> Enclosure | None:
    """By Hölder's inequality, where one vector is bounded in ℓ₁ and the other in ℓ∞."""
    index, span = frame.index, frame.span
    for u, v in permutations(pair):
        norms = integral(index, span, abs(u)), maximum(index, span, abs(v))
        first, second = (_bound_on(frame.ctx, norm, varying) for norm in norms)
        if first.high is not INFINITE and second.high is not INFINITE:
            ctx, high = frame.ctx.given(*first.reasons, *second.reasons), first.high * second.high
            holder = unless_stuck(partial(by_lemma, ctx, "inner_below_dual_norms", span, index, U=u, V=v))
            ctx = ctx.given(*filter(None, [holder, *(ctx.attempt(norm >= 0) for norm in norms)]))
            if holder and (shown := ctx.attempt((-high <= node) & (node <= high), Reach.COMPARISON)):
                return Enclosure(-high, high, (shown,))
    return None


def _bound_on(ctx: Context, norm: Term, varying: frozenset[Term]) -> Enclosure:
    stated = stated_ends(ctx, norm, varying)
    return Enclosure(ZERO, norm) if stated.high is INFINITE and norm.free.isdisjoint(varying) else stated


def _size(frame: Coordinates, vector: Term, varying: frozenset[Term], reach: Reach) -> Term:
    square, form = square_of(vector, frame.index, frame.span), frame.linear(vector)
    for statement in frame.ctx.known:
        if statement.op in ("le", "lt", "eq") and statement.args[1].free.isdisjoint(varying):
            size, bound = statement.args
            other = _square_in(size, frame.span)
            if other is not None and frame.polynomial(body_at(other, frame.index)) == frame.polynomial(vector**2):
                return sqrt(bound) if size is other else bound
    if vector.free.isdisjoint(varying):
        return sqrt(square)
    if ONE in form or list(form) == [vector]:
        return INFINITE
    weights = (ends_of(frame.ctx, abs(written(weight)), varying, reach).high for weight in form.values())
    parts = [(weight, _size(frame, piece, varying, reach)) for weight, piece in zip(weights, form, strict=True)]
    if any(end is INFINITE for part in parts for end in part):
        return INFINITE
    return add(*(scaled(weight, size) for weight, size in parts))
