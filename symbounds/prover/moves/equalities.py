"""Moves that lose nothing: the normal form, another order of two integrals, other ends for a sum."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from symbounds.kernel import Theorem
from symbounds.matching import normal, replace
from symbounds.prover.clauses import instances_at
from symbounds.prover.context import Context, Reach, unless_stuck
from symbounds.prover.exchange import exchanged
from symbounds.prover.moves.goals import Goal, Reduction, gap_of, grouped, rewriting
from symbounds.prover.normal_form import in_stages, normalised
from symbounds.prover.scopes import Scope, enter
from symbounds.prover.shapes import aggregates, atoms, has_aggregate, range_ends, related, size
from symbounds.prover.sum_ends import is_few, towards
from symbounds.rewriting.polynomials import Polynomial, rank, total, written
from symbounds.terms import ONE, ZERO, Term, add, body_at, eq, integers, is_numeric, unbind


def normal_form(goal: Goal) -> Iterator[Reduction]:
    """Of the goal, and of the premises that speak of the same functions."""
    ctx, facts, respelt = goal.ctx, list[Theorem](), list[Term]()
    for premise in goal.premises:
        if related(premise.statement, goal.gap):
            found = normalised(ctx, gap_of(premise.statement), keeping=True)
            statement = Term(premise.statement.op, (ZERO, grouped(found.polynomial)))
            if found.equations and statement not in ctx.known:
                facts += filter(None, [unless_stuck(partial(ctx.deduce, statement, premise.theorem, *found.equations))])
                respelt += [premise.statement] * (normal(found.term) == normal(gap_of(premise.statement)))
    own = normalised(ctx, goal.gap, keeping=True)
    if own.equations or facts:
        step = rewriting(goal.with_gap(goal.gap, ctx.given(*facts), *respelt), own.term, own.equations)
        yield step._replace(replaces=normal(step.goal.gap) == normal(goal.gap))


def congruence(goal: Goal) -> Iterator[Reduction]:
    """Two maxima are equal if their terms are, and two values of a function if the arguments are."""
    pieces = list(goal.parts)
    if goal.op != "eq" or len(pieces) != 2 or total(goal.parts.values()):
        return
    ctx, (first, second) = goal.ctx, pieces
    if (first.op, first.value, len(first.args)) != (second.op, second.value, len(second.args)):
        return
    apart = [(a, b) for a, b in zip(first.args, second.args, strict=True) if a != b]
    if len(apart) == 1 and is_numeric(apart[0][0].sort):
        yield Reduction(goal.becoming(eq(*apart[0])), partial(_agreeing, ctx, None, eq(*apart[0]), eq(first, second)))
    elif first.op == "maximum" and first.args[1] == second.args[1]:
        scope = enter(ctx, *unbind(first), second)
        inner = eq(body_at(first, scope.variable), body_at(second, scope.variable))
        inside = scope.ctx.given(*instances_at(scope.ctx, scope.variable))
        yield Reduction(goal.becoming(inner, inside), partial(_agreeing, inside, scope, inner, eq(first, second)))


def _agreeing(ctx: Context, scope: Scope | None, inner: Term, outer: Term, result: Theorem) -> list[Theorem]:
    theorem = ctx.deduce(inner, result)
    if scope is None:
        return [ctx.given(theorem).prove(outer, Reach.DEFINEDNESS)]
    ctx, (first, second) = scope.outer.given(scope.leave(theorem)), outer.args
    return [ctx.prove(first <= second, Reach.COMPARISON), ctx.prove(second <= first, Reach.COMPARISON)]


def cleared(goal: Goal) -> Iterator[Reduction]:
    """Multiplied through by a positive denominator that has an integral in it."""
    below = {
        base
        for monomial in goal.polynomial
        for base, k in monomial
        if k == -1 and base.op != "exp" and has_aggregate(base)
    }
    for base in sorted(below, key=rank):
        if positive := goal.ctx.attempt(base > 0, Reach.COMPARISON):
            factor: Polynomial = {frozenset({(base, 1)}): Fraction(1)}
            terms = (written(goal.algebra.product({m: c}, factor)) for m, c in goal.polynomial.items())
            new = goal.with_gap(add(*terms), goal.ctx.given(positive), positive.conclusion)
            yield Reduction(new, partial(lambda fact, result: [result, fact], positive))


def other_order(goal: Goal) -> Iterator[Reduction]:
    """Two integrals are exchanged, or a mean under a marginal law is taken in its stages."""
    for node in aggregates(goal.gap):
        for rewrite in (in_stages, exchanged) if node.op == "integral" else ():
            if equation := rewrite(goal.ctx, node):
                yield by_equation(goal, equation)


def common_range(goal: Goal) -> Iterator[Reduction]:
    """Sums whose ends differ by a few terms are all brought to one range: a premise's, or else the plainest."""
    gap, equations, ranges = goal.gap, list[Theorem](), _ranges(goal)
    stated = {node.args[1] for premise in goal.premises for node in aggregates(premise.statement)}
    ranges.sort(key=lambda domain: (domain not in stated, size(domain), domain.args[0] != ONE))
    for node in filter(_is_long_sum, aggregates(goal.gap)):
        domain = next(domain for domain in ranges if _is_near(domain, node.args[1]))
        while node.args[1] != domain and (equation := towards(goal.ctx.given(*equations), node, domain)):
            old, new = equation.conclusion.args
            gap, equations = replace(gap, old, new), [*equations, equation]
            if (node := next(filter(_is_long_sum, aggregates(new)), node)) == old:
                break
    if equations:
        found = normalised(goal.ctx.given(*equations), gap, keeping=True)
        yield rewriting(goal, found.term, (*equations, *found.equations))


def other_ends(goal: Goal) -> Iterator[Reduction]:
    """A sum is split where another in sight ends. One with no unknown in it may also give up its first term."""
    for node in filter(_is_long_sum, aggregates(goal.gap)):
        low, high = range_ends(node)
        others = [domain for domain in _ranges(goal) if not _is_near(domain, node.args[1])]
        for domain in others or ([] if atoms(unbind(node)[2]) else [integers(goal.algebra.tidy(low + 1), high)]):
            if equation := towards(goal.ctx, node, domain):
                yield by_equation(goal, equation, 0 if others else 1.5)


def _ranges(goal: Goal) -> list[Term]:
    return list(dict.fromkeys(node.args[1] for node in goal.in_sight if _is_long_sum(node)))


def _is_near(first: Term, second: Term) -> bool:
    return all(is_few(*ends) for ends in zip(first.args, second.args, strict=True))


def _is_long_sum(node: Term) -> bool:
    return node.op == "integral" and len(range_ends(node)) == 2 and not is_few(*range_ends(node))


def by_equation(goal: Goal, equation: Theorem, cost: float = 0) -> Reduction:
    return rewriting(goal, replace(goal.gap, *equation.conclusion.args), (equation,), cost)
