"""Sums over the rounds of an algorithm, in which a potential such as ‖w_t − u‖² telescopes.

The general search would multiply each norm out, and lose sight of the potential. Here the norms are kept whole.
"""

from collections.abc import Iterator
from functools import partial

from symbounds.kernel import Theorem
from symbounds.matching import links, normal
from symbounds.prover.algebra import Algebra, collected, total, written
from symbounds.prover.clauses import instances_at
from symbounds.prover.context import Context, both, unless_stuck
from symbounds.prover.monotone import integrate
from symbounds.prover.scopes import Scope, enter
from symbounds.prover.shapes import OPAQUE, Combination, aggregates
from symbounds.prover.theorems import RANGES, recalled
from symbounds.tactics.vectors.sums import is_product
from symbounds.terms import (
    INT,
    ONE,
    RANGE,
    ZERO,
    Term,
    add,
    body_at,
    eq,
    fresh,
    integral,
    substitute,
    var,
)

_algebra = Algebra()


def sums_over_rounds(statement: Term) -> list[Term]:
    found = (node for node in aggregates(statement) if node.op == "integral" and node.args[1].sort == RANGE)
    return [node for node in found if len(node.args[1].args) == 2 and not is_product(node)]


def telescoped(ctx: Context, goal: Term) -> list[Theorem]:
    """The sums in sight term by term, and the facts about each round added up; or nothing, if nothing telescopes."""
    found: list[Theorem] = []
    stated = [
        node
        for fact in ctx.facts
        if fact.statement.op in ("le", "lt", "eq")
        for node in sums_over_rounds(fact.statement)
    ]
    for rounds in dict.fromkeys(node.args[1] for node in sums_over_rounds(goal)):
        scope = enter(ctx, fresh(var("t", INT), goal), rounds)
        t, inside = scope.variable, scope.ctx.given(*instances_at(scope.ctx, scope.variable))
        facts = (fact for fact in inside.facts if fact.statement.op == "le" and fact.statement not in ctx.known)
        gaps = [
            fact.statement.args[1] - fact.statement.args[0]
            for fact in facts
            if aggregates(fact.statement) or _varies(fact.statement, t)
        ]
        sums = dict.fromkeys(node for node in (*sums_over_rounds(goal), *stated) if node.args[1] == rounds)
        wanted = [*(("eq", body_at(node, t)) for node in sums), *(("le", gap) for gap in gaps)]
        split = [_split(term, t) for _, term in wanted]
        for (relation, term), (drops, parts) in zip(wanted, split, strict=True) if any(d for d, _ in split) else ():
            found += filter(None, [unless_stuck(partial(_added_up, scope, inside, relation, term, drops, parts))])
    return found


def _varies(statement: Term, t: Term) -> bool:
    return any(part.op == "app" and t in part.free for part in statement.walk())


def _split(term: Term, t: Term) -> tuple[list[tuple[Term, int]], Combination]:
    """The term as the changes Φ(t ± 1) − Φ(t) in some potentials, each given with its shift, and a weighted sum."""
    groups = collected(_algebra.polynomial(term), lambda base: base.op in OPAQUE and t in base.free)
    drops: list[tuple[Term, int]] = []
    for piece, shift in ((piece, shift) for piece in list(groups) for shift in (1, -1) if piece is not ONE):
        if piece in groups:
            potential = -(written(groups[piece]) * piece)
            moved = normal(substitute(potential, {t: t + 1 if shift > 0 else t - 1}))
            if twins := [
                other for other in groups if other != piece and normal(written(groups[other]) * other) == moved
            ]:
                drops.append((potential, shift))
                del groups[piece], groups[twins[0]]
    rest = total(_algebra.product(weight, _algebra.polynomial(piece)) for piece, weight in groups.items())
    return drops, tuple((written(a), piece) for piece, a in collected(rest, lambda base: t in base.free).items())


def _added_up(
    scope: Scope, inside: Context, relation: str, term: Term, drops: list[tuple[Term, int]], parts: Combination
) -> Theorem:
    ctx, t = scope.outer, scope.variable
    changes = [substitute(potential, {t: t + 1 if shift > 0 else t - 1}) - potential for potential, shift in drops]
    parts = (*((ONE, change) for change in changes), *parts)
    whole = add(*(a * piece for a, piece in parts))
    each = inside.deduce(
        eq(term, whole) if relation == "eq" else ZERO <= whole, *links(term, whole), *_known(inside, term)
    )
    ends = [theorem for change, drop in zip(changes, drops, strict=True) for theorem in _ends(scope, change, *drop)]
    return both(integrate(ctx.given(*ends), scope, each, parts), *ends)


def _known(inside: Context, term: Term) -> Iterator[Theorem]:
    yield from (
        fact.theorem
        for fact in inside.facts
        if fact.statement.op == "le" and fact.statement.args[1] - fact.statement.args[0] == term
    )


def _ends(scope: Scope, change: Term, potential: Term, shift: int) -> Iterator[Theorem]:
    t, (low, high) = scope.variable, scope.domain.args
    first, last = (_algebra.tidy(end) for end in ((low, high + 1) if shift > 0 else (high, low - 1)))
    statement = eq(
        integral(t, scope.domain, change), substitute(potential, {t: last}) - substitute(potential, {t: first})
    )
    yield from filter(None, [recalled(scope.outer, RANGES, statement)])
