"""A goal that is linear in integrals over one domain becomes the same goal about their integrands."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from symbounds.kernel import Theorem
from symbounds.prover.averages import weights
from symbounds.prover.bounds import floor_of
from symbounds.prover.clauses import instances_at
from symbounds.prover.context import Context, Fact, Reach, Stuck
from symbounds.prover.directions import shows
from symbounds.prover.monotone import between, integrate
from symbounds.prover.moves.goals import Goal, Reduction, grouped
from symbounds.prover.scopes import Scope, enter
from symbounds.prover.shapes import Combination, aggregates, has_aggregate
from symbounds.prover.theorems import RANGES, recalled
from symbounds.rewriting.parts import replace
from symbounds.rewriting.polynomials import Polynomial, collected, scaled, total, written
from symbounds.terms import (
    INT,
    ONE,
    RANGE,
    ZERO,
    Term,
    add,
    body_at,
    conjuncts,
    defined,
    eq,
    event_of,
    fresh,
    indicator,
    integral,
    is_numeric,
    ordered,
    split_expectation,
    substitute,
    unbind,
    within,
)


class _Linear(NamedTuple):
    """A gap, as the integral over x of a weighted sum, plus the `rest`."""

    x: Term
    domain: Term
    parts: Combination
    rest: Polynomial

    @property
    def cost(self) -> float:
        """Higher if an integral is treated as a constant, or if a lone event would have to be sure."""
        inside = {node for _, piece in self.parts for node in aggregates(piece)}
        closed = (n.args[1].sort for n in aggregates(grouped(self.rest)) if n.op == "integral" and n not in inside)
        lone = len(self.parts) == 1 and event_of(split_expectation(self.parts[0][1])[1]) is not None
        return max(
            [
                1.2 * (lone and (self.domain.sort != RANGE or event_of(self.parts[0][1]) is not None)),
                *(1.6 if sort == self.domain.sort else 1.0 for sort in closed),
            ]
        )


def _as_linear(goal: Goal) -> Iterator[_Linear]:
    linear = {base for monomial in goal.polynomial for base, k in monomial if base.op == "integral" and k == 1}
    domains = dict.fromkeys(node.args[1] for node in aggregates(goal.gap) if node in linear)
    for domain in domains if goal.op != "lt" else ():
        groups = collected(goal.polynomial, {node for node in linear if node.args[1] == domain}.__contains__)
        opened = {node: a for node, a in groups.items() if node in linear}
        for chosen in (opened, *_partly(opened)) if opened else ():
            taken = (goal.algebra.product(a, goal.algebra.polynomial(node)) for node, a in chosen.items())
            x = fresh(unbind(next(iter(chosen)))[0], goal.ctx.variables, goal.gap)
            parts = tuple((written(a), body_at(node, x)) for node, a in chosen.items())
            yield _Linear(x, domain, parts, total([goal.polynomial, *(scaled(part, -1) for part in taken)]))


def _partly(opened: dict[Term, Polynomial]) -> Iterator[dict[Term, Polynomial]]:
    """Leaves part of a mean closed if another integrand mentions it: E X ≤ θ·E X + E[X·1{X > θ·E X}]."""
    for node, coefficient in opened.items():
        if any(node in aggregates(unbind(other)[2]) for other in opened):
            for kept in coefficient:
                rest = {monomial: c for monomial, c in coefficient.items() if monomial != kept}
                yield {other: a for other, a in {**opened, node: rest}.items() if a}


def matched(goal: Goal) -> Iterator[Reduction]:
    """Nothing but integrals over one domain, which is the commonest step of all."""
    for linear in _as_linear(goal):
        if not linear.rest and len(linear.parts) > 1:
            yield _step(goal, linear, (), None)._replace(cost=0.4 * bool(goal.premises))


def pointwise(goal: Goal) -> Iterator[Reduction]:
    """The constant is spread over the domain evenly, or by weights that sum to 1."""
    for linear in _as_linear(goal):
        if not linear.rest and len(linear.parts) == 1:
            yield _step(goal, linear, (), None)
        for weight, whole in weights(goal.ctx, linear.x, linear.domain) if linear.rest else ():
            share = grouped(goal.algebra.quotient(linear.rest, goal.algebra.polynomial(whole)))
            stated = eq(integral(linear.x, linear.domain, weight), whole)
            fact = None if weight is ONE else Fact(stated, partial(goal.ctx.prove, stated, Reach.ARITHMETIC))
            yield _step(goal, linear, ((share, weight),), fact)


def at_one_index(goal: Goal) -> Iterator[Reduction]:
    """The whole constant goes to the one index that a fact leaves out, as in "for all i ≠ k"."""
    guards = (subject for clause in goal.ctx.clauses for kind, subject in clause.route.moves if kind == "if")
    unequal = (part for guard in guards for part in conjuncts(guard) if part.op == "ne")
    indices = dict.fromkeys(k for part in unequal for k in part.args if k.sort == INT and k.free <= goal.ctx.variables)
    for linear in _as_linear(goal) if indices else ():
        for k in indices if linear.rest and linear.domain.sort == RANGE else ():
            stated = eq(integral(linear.x, linear.domain, weight := indicator(eq(linear.x, k))), ONE)
            if shows(goal.ctx, within(k, linear.domain)):
                fact = Fact(stated, partial(goal.ctx.prove, stated, Reach.UNFOLDING))
                yield _step(goal, linear, ((grouped(linear.rest), weight),), fact)


def termwise(goal: Goal) -> Iterator[Reduction]:
    """Compares sums term by term. A constant C(n) is written as C(0) + Σ (C(i) − C(i − 1)), or dropped if C ≥ 0."""
    for linear in _as_linear(goal):
        (x, domain, parts, rest), ctx, tidy = linear, goal.ctx, goal.algebra.tidy
        constant = grouped(rest)
        if domain.sort != RANGE or not rest:
            continue
        if has_aggregate(constant) and not any(has_aggregate(piece) for _, piece in parts):
            continue
        low, high = domain.args[0], domain.args[-1]
        shared = (n for n in ordered((high.free - low.free) & constant.free) if is_numeric(n.sort))
        counts = [n for n in shared if n not in tidy(high - n).free]
        counts = [high] if high.op == "app" and high in constant.walk() else counts
        for n in counts:
            now, before, start = (_at_count(constant, n, tidy(end - high + n)) for end in (x, x - 1, low - 1))
            if base := ctx.attempt(Term(goal.op, (ZERO, start)), Reach.UNFOLDING):
                summed = eq(integral(x, domain, now - before), constant - start)
                fact = Fact(summed, partial(_telescoped, ctx, summed, base, goal.op))
                yield _step(goal, linear, ((ONE, now - before),), fact, is_whole=True)
        if not counts and (spare := ctx.attempt(Term(goal.op, (ZERO, constant)), Reach.COMPARISON)):
            yield _step(goal, linear, (), Fact.of(spare))


def _at_count(formula: Term, count: Term, value: Term) -> Term:
    return substitute(formula, {count: value}) if count.op == "var" else replace(formula, count, value)


def _telescoped(ctx: Context, statement: Term, base: Theorem, op: str) -> Theorem:
    theorem = recalled(ctx, RANGES, statement)
    if theorem is None:
        raise Stuck(statement, False, ctx)
    summed, change = statement.args
    last, _ = change.args
    return ctx.deduce(Term(op, (summed, last)), theorem, base)


def _step(goal: Goal, linear: _Linear, share: Combination, fact: Fact | None, *, is_whole: bool = False) -> Reduction:
    """The fact says why the share adds up to no more than the rest. It `is_whole` if it opens the integrals there."""
    x, domain, parts = linear.x, linear.domain, (*linear.parts, *share)
    statement = Term(goal.op, (ZERO, add(*(a * piece for a, piece in parts))))
    scope = enter(goal.ctx, x, domain, statement)
    assert scope.variable is x
    inner = scope.ctx.given(*instances_at(scope.ctx, x))

    def back(result: Theorem) -> list[Theorem]:
        facts = [fact.theorem] if fact else []
        each = inner.deduce(statement, result)
        ctx = goal.ctx.given(*facts)
        return [integrate(ctx.given(*_squeezed(ctx, scope, parts, each)), scope, each, parts), *facts]

    return Reduction(goal.becoming(statement, inner), back, 0 if is_whole else linear.cost)


def _squeezed(ctx: Context, scope: Scope, parts: Combination, each: Theorem) -> Iterator[Theorem]:
    """An integrand that is not known to be integrable is so if the others bound it above, and a constant below."""
    for position, (a, piece) in enumerate(parts):
        if piece is not ONE and not ctx.attempt(defined(integral(scope.variable, scope.domain, piece))):
            others = tuple((-b / a, other) for b, other in parts[:position] + parts[position + 1 :])
            draws = ((scope.variable, scope.domain),)
            ctx, floor = (ctx, ()) if scope.domain.sort == RANGE else floor_of(ctx, draws, piece)
            lower = others if each.conclusion.op == "eq" else floor or ()
            yield between(ctx.given(scope.leave(each)), draws, lower, piece, others, Reach.UNFOLDING)
            return
