"""A goal that is linear in integrals over one domain becomes the same goal about their integrands."""

from collections.abc import Iterator
from functools import partial

from symbounds.kernel import Theorem
from symbounds.prover.algebra import Polynomial, collected, scaled, total, written
from symbounds.prover.clauses import instances_at
from symbounds.prover.context import Context, Fact, Reach, Stuck
from symbounds.prover.monotone import between, integrate, mass
from symbounds.prover.moves.goals import Goal, Step, grouped
from symbounds.prover.scopes import Scope, enter
from symbounds.prover.shapes import Combination, aggregates
from symbounds.prover.signs import is_positive
from symbounds.prover.theorems import RANGES, recalled
from symbounds.terms import (
    INT,
    ONE,
    RANGE,
    ZERO,
    Term,
    add,
    body_at,
    defined,
    eq,
    event_of,
    fresh,
    integral,
    ordered,
    split_expectation,
    substitute,
    unbind,
)


def pointwise(goal: Goal) -> Iterator[Step]:
    bases = (base for monomial in goal.polynomial for base, k in monomial if base.op == "integral" and k == 1)
    linear = set(bases)
    nodes = [node for node in goal.in_sight if node in linear]
    for domain in dict.fromkeys(node.args[1] for node in nodes) if goal.op != "lt" else ():
        groups = collected(goal.polynomial, lambda base, domain=domain: base in linear and base.args[1] == domain)  # type: ignore[misc]
        opened = {node: written(a) for node, a in groups.items() if node in linear}
        if not opened:
            continue
        taken = (goal.algebra.product(groups[node], goal.algebra.polynomial(node)) for node in opened)
        rest = total([goal.polynomial, *(scaled(part, -1) for part in taken)])
        x = fresh(unbind(next(iter(opened)))[0], goal.ctx.variables, goal.gap)
        parts = tuple((a, body_at(node, x)) for node, a in opened.items())
        # What is left closed, such as a mean under another law, is seldom a mere constant.
        closed = [node for node in aggregates(grouped(rest)) if node.op == "integral"]
        cost = max([0, *(1.6 if node.args[1].sort == domain.sort else 1.0 for node in closed)])
        # A lone probability is seldom bounded because its event is certain.
        cost += 1.2 * (len(opened) == 1 and not closed and event_of(split_expectation(min(opened))[1]) is not None)
        for extra, fact in _shares(goal, x, domain, rest):
            yield _step(goal, x, domain, (*parts, *extra), fact, cost)
            cost += 0.3


def _shares(goal: Goal, x: Term, domain: Term, rest: Polynomial) -> Iterator[tuple[Combination, Fact | None]]:
    """Ways to spread the constant over the domain; and why their integral is no more than it, if that is not plain."""
    ctx, constant = goal.ctx, grouped(rest)
    if not rest:
        yield (), None
    elif domain.sort != RANGE:
        yield ((constant, ONE),), None
    elif len(domain.args) == 2:
        if is_positive(ctx, count := mass(ctx, domain)):
            share = goal.algebra.quotient(rest, goal.algebra.polynomial(count))
            yield ((grouped(share), ONE),), None
        yield from _increments(goal, x, domain, constant)
    if rest and domain.sort == RANGE and (slack := ctx.attempt(Term(goal.op, (ZERO, constant)), Reach.COMPARISON)):
        yield (), Fact.of(slack)


def _increments(goal: Goal, x: Term, domain: Term, constant: Term) -> Iterator[tuple[Combination, Fact]]:
    """C(n) is C(0) plus the sum of C(i) − C(i − 1). This is induction on the number of terms."""
    ctx, (low, high), tidy = goal.ctx, domain.args, goal.algebra.tidy
    for n in ordered((high.free - low.free) & constant.free):
        if n.sort != INT or n in (offset := tidy(high - n)).free:
            continue
        now, before, start = (substitute(constant, {n: tidy(end - offset)}) for end in (x, x - 1, low - 1))
        if base := ctx.attempt(Term(goal.op, (ZERO, start)), Reach.COMPARISON):
            summed = eq(integral(x, domain, now - before), constant - start)
            yield ((ONE, now - before),), Fact(summed, partial(_telescoped, ctx, summed, base, goal.op))


def _telescoped(ctx: Context, statement: Term, base: Theorem, op: str) -> Theorem:
    theorem = recalled(ctx, RANGES, statement)
    if theorem is None:
        raise Stuck(statement, False, ctx)
    summed, (last, _) = statement.args[0], statement.args[1].args
    return ctx.deduce(Term(op, (summed, last)), theorem, base)


def _step(goal: Goal, x: Term, domain: Term, parts: Combination, fact: Fact | None, cost: float) -> Step:
    statement = Term(goal.op, (ZERO, add(*(a * piece for a, piece in parts))))
    scope = enter(goal.ctx, x, domain, statement)
    assert scope.variable is x
    inner = scope.ctx.given(*instances_at(scope.ctx, x))

    def back(result: Theorem) -> list[Theorem]:
        facts = [fact.theorem] if fact else []
        each = inner.deduce(statement, result)
        ctx = goal.ctx.given(*facts)
        return [integrate(ctx.given(*_squeezed(ctx, scope, parts, each)), scope, each, parts), *facts]

    return Step(goal.becoming(statement, inner), back, cost)


def _squeezed(ctx: Context, scope: Scope, parts: Combination, each: Theorem) -> Iterator[Theorem]:
    """An integrand that is not known to be integrable is so if the others bound it above, and 0 below."""
    for position, (a, piece) in enumerate(parts):
        if piece is not ONE and not ctx.attempt(defined(integral(scope.variable, scope.domain, piece))):
            others = tuple((-b / a, other) for b, other in parts[:position] + parts[position + 1 :])
            lower = others if each.conclusion.op == "eq" else ()
            draws = ((scope.variable, scope.domain),)
            yield between(ctx.given(scope.leave(each)), draws, lower, piece, others, Reach.UNFOLDING)
            return
