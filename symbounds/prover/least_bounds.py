"""A supremum is at least each of its terms, and at most what they all are."""

from collections.abc import Iterator
from functools import lru_cache, partial

from symbounds import kernel
from symbounds.kernel import Theorem
from symbounds.prover.clauses import instances
from symbounds.prover.context import Context, Reach, follows, unless_stuck
from symbounds.prover.directions import sign
from symbounds.prover.shapes import atoms
from symbounds.rewriting.polynomials import Algebra, collected, scaled, written
from symbounds.terms import ONE, ZERO, Term, body_at, defined, ordered


def is_supremum(node: Term) -> bool:
    return node.op == "maximum" and len(node.args[1].args) == 1


def at_most(ctx: Context, node: Term, bound: Term, reach: Reach) -> Theorem:
    """⊢ sup u ≤ c, since each term is. So the supremum is finite."""
    rule = kernel.least_upper_bound(node, bound)
    return follows(node <= bound, rule, ctx.prove(rule.conclusion.args[1].args[0], reach))


@lru_cache(maxsize=1 << 8)
def above_terms(node: Term) -> Theorem:
    """⊢ A finite supremum is at least each term, and in particular the first."""
    rule = kernel.least_upper_bound(node, ZERO)
    each, first = rule.conclusion.args[0].args[1], node.args[1].args[0]
    counted = kernel.counting(each)
    every = follows(counted.conclusion.args[1].args[1], counted, kernel.assume(each))
    instance = kernel.discharge(kernel.specialise(every, first), each)
    return follows(defined(node) >> (each & (body_at(node, first) <= node)), rule, counted, instance)


def with_known_suprema(ctx: Context, goal: Term) -> Context:
    """The context that bounds the terms of each supremum that is known to be finite."""
    finite = (s for s in ctx.known if s.op == "defined" and is_supremum(s.args[0]) and not s.free.isdisjoint(goal.free))
    rules = (above_terms(statement.args[0]) for statement in finite)
    return ctx.given(*(ctx.apply(rule) for rule in rules if rule.conclusion.args[1].args[0] not in ctx.known))


def about_suprema(ctx: Context, goal: Term, reach: Reach) -> list[Theorem]:
    if goal.op == "defined":
        return []
    inner = with_known_suprema(ctx, goal)
    nodes = [node for node in atoms(goal) if is_supremum(node) and ctx.in_focus(node)]
    if inner is ctx and not nodes:
        return []
    finite = (inner.attempt(defined(node), min(reach, Reach.UNFOLDING)) for node in nodes)
    inner = with_known_suprema(inner.given(*filter(None, finite)), goal)
    inner = inner.given(*instances(inner, (*atoms(goal), *ordered(goal.free))))
    if nodes and not unless_stuck(partial(inner.arithmetic, goal)):
        for small, large in _comparisons(goal):
            bound = next(_upper_bounds(inner, small - large, nodes), None)
            found = bound and unless_stuck(partial(at_most, inner, *bound, reach))
            if not found:
                break
            inner = inner.given(found)
    return list(inner.sources)


def _comparisons(goal: Term) -> list[tuple[Term, ...]]:
    """The goal as pairs (a, b) with a ≤ b."""
    if goal.op == "eq":
        return [goal.args, goal.args[::-1]]
    if goal.op != "le":
        return []
    small, large = goal.args
    return [(small.args[0], large), (-small.args[0], large)] if small.op == "abs" else [goal.args]


def _upper_bounds(ctx: Context, excess: Term, nodes: list[Term]) -> Iterator[tuple[Term, Term]]:
    """Each supremum with the c for which "excess ≤ 0" says that it is at most c."""
    algebra = Algebra()
    for node in nodes:
        parts = collected(algebra.polynomial(excess), node.__eq__)
        if parts.keys() - {ONE} == {node} and sign(ctx, written(parts[node]), strict=True) > 0:
            yield node, written(algebra.quotient(scaled(parts.get(ONE, {}), -1), parts[node]))
