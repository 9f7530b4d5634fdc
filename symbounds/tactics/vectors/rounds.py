"""Sums over the rounds of an algorithm, in which a potential such as ‖w_t − u‖² telescopes.

The general search would multiply each norm out, and lose sight of the potential. Here the norms are kept whole.
"""

from collections.abc import Iterator
from functools import partial

from symbounds.kernel import Theorem
from symbounds.matching import links, normal
from symbounds.prover.algebra import Algebra, collected, total, written
from symbounds.prover.clauses import instances_at
from symbounds.prover.context import Context, Fact, both, unless_stuck
from symbounds.prover.monotone import integrate
from symbounds.prover.scopes import Scope, enter
from symbounds.prover.shapes import OPAQUE, Combination, aggregates, atoms
from symbounds.prover.theorems import RANGES, recalled
from symbounds.tactics.vectors.coordinate_sums import is_product, spans
from symbounds.terms import INT, ONE, RANGE, ZERO, Term, add, body_at, eq, fresh, integral, substitute, var

_algebra = Algebra()


def sums_over_rounds(statement: Term) -> list[Term]:
    found = (node for node in aggregates(statement) if node.op == "integral" and node.args[1].sort == RANGE)
    return [node for node in found if len(node.args[1].args) == 2 and not is_product(node)]


def telescoped(ctx: Context, goal: Term) -> list[Theorem]:
    """The sums in sight term by term, and the facts about each round added up; or nothing, if nothing telescopes."""
    ranges = [node.args[1] for node in sums_over_rounds(goal)] or list(_ranges_to(ctx, goal))
    return [theorem for rounds in dict.fromkeys(ranges) for theorem in _over(ctx, goal, rounds)]


def _ranges_to(ctx: Context, goal: Term) -> Iterator[Term]:
    """Those of the facts about each round, where the goal speaks of the last."""
    for statement in (s for s in ctx.known if s.op == "almost" and s.args[1].sort == RANGE and spans(s)):
        rounds = statement.args[1]
        if len(rounds.args) == 2 and rounds not in spans(statement) and not goal.free.isdisjoint(rounds.args[1].free):
            yield rounds


def _over(ctx: Context, goal: Term, rounds: Term) -> Iterator[Theorem]:
    scope = enter(ctx, fresh(var("t", INT), goal), rounds)
    t, inside = scope.variable, scope.ctx.given(*instances_at(scope.ctx, scope.variable))
    comparisons = (fact.statement for fact in ctx.facts if fact.statement.op in ("le", "lt", "eq"))
    sums = (node for statement in (goal, *comparisons) for node in sums_over_rounds(statement))
    terms: dict[Term, Fact | None] = {body_at(node, t): None for node in sums if node.args[1] == rounds}
    for fact in (fact for fact in inside.facts if fact.statement.op == "le"):
        if any(t in atom.free for atom in atoms(fact.statement)):
            terms[fact.statement.args[1] - fact.statement.args[0]] = fact
    split = {term: _split(term, t) for term in terms}
    for term, sign in terms.items() if any(drops for drops, _ in split.values()) else ():
        if split[term][0] or sums_over_rounds(goal):
            yield from filter(None, [unless_stuck(partial(_added_up, scope, term, sign, *split[term]))])


def _split(term: Term, t: Term) -> tuple[list[tuple[Term, int]], Combination]:
    """The term as the changes Φ(t ± 1) − Φ(t) in some potentials, each given with its shift, and a weighted sum."""
    groups = collected(_algebra.polynomial(term), lambda base: base.op in OPAQUE and t in base.free)
    drops: list[tuple[Term, int]] = []
    for piece, shift in ((piece, shift) for piece in list(groups) for shift in (1, -1) if piece is not ONE):
        if piece in groups:
            potential = -(written(groups[piece]) * piece)
            moved = normal(_shifted(potential, t, shift))
            if twins := [
                other for other in groups if other != piece and normal(written(groups[other]) * other) == moved
            ]:
                drops.append((potential, shift))
                del groups[piece], groups[twins[0]]
    rest = total(_algebra.product(weight, _algebra.polynomial(piece)) for piece, weight in groups.items())
    return drops, tuple((written(a), piece) for piece, a in collected(rest, lambda base: t in base.free).items())


def _added_up(
    scope: Scope, term: Term, sign: Fact | None, drops: list[tuple[Term, int]], parts: Combination
) -> Theorem:
    """The sum of the term over the rounds; or that it is not negative, given the `sign` of the term."""
    t = scope.variable
    changes = [_shifted(potential, t, shift) - potential for potential, shift in drops]
    parts = (*((ONE, change) for change in changes), *parts)
    whole = add(*(a * piece for a, piece in parts))
    reasons = [*links(term, whole), *([sign.theorem] if sign else [])]
    each = scope.ctx.deduce(ZERO <= whole if sign else eq(term, whole), *reasons)
    ends = [theorem for change, drop in zip(changes, drops, strict=True) for theorem in _ends(scope, change, *drop)]
    return both(integrate(scope.outer.given(*ends), scope, each, parts), *ends)


def _shifted(potential: Term, t: Term, shift: int) -> Term:
    return substitute(potential, {t: t + 1 if shift > 0 else t - 1})


def _ends(scope: Scope, change: Term, potential: Term, shift: int) -> Iterator[Theorem]:
    t, (low, high) = scope.variable, scope.domain.args
    first, last = (_algebra.tidy(end) for end in ((low, high + 1) if shift > 0 else (high, low - 1)))
    statement = eq(
        integral(t, scope.domain, change), substitute(potential, {t: last}) - substitute(potential, {t: first})
    )
    yield from filter(None, [recalled(scope.outer, RANGES, statement)])
