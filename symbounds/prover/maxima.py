"""A maximum is at least each of its terms, and is one of them. A supremum is only at most what they all are."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import NamedTuple

from symbounds import kernel
from symbounds.kernel import Theorem
from symbounds.prover.clauses import at_every_index, instances
from symbounds.prover.context import Context, Reach, antecedent, consequent, follows, unless_stuck
from symbounds.prover.directions import sign
from symbounds.prover.scopes import enter
from symbounds.prover.shapes import aggregates, atoms, range_ends
from symbounds.rewriting.polynomials import Algebra, collected, scaled, written
from symbounds.terms import ONE, ZERO, Term, body_at, defined, eq, ordered, unbind


def is_finite_maximum(node: Term) -> bool:
    return node.op == "maximum" and len(range_ends(node)) == 2


def is_supremum(node: Term) -> bool:
    return node.op == "maximum" and len(range_ends(node)) == 1


def about_maxima(ctx: Context, goal: Term, reach: Reach) -> Iterator[Context]:
    """Terms are at most their maximum: for those of the goal, and those that a fact has of the goal's functions."""
    functions = {atom.args[0] for atom in atoms(goal) if atom.op == "app"}
    stated = (node for fact in ctx.facts if fact.statement.op in ("le", "lt") for node in aggregates(fact.statement))
    nodes = (*filter(ctx.in_focus, atoms(goal)), *(node for node in stated if not functions.isdisjoint(node.free)))
    if goal.op != "defined" and (maxima := dict.fromkeys(filter(is_finite_maximum, nodes))):
        ctx = ctx.given(*filter(None, (unless_stuck(partial(_meaning, ctx, node, reach)) for node in maxima)))
        yield ctx.given(*instances(ctx, (*atoms(goal), *ordered(goal.free))))


class Attainment(NamedTuple):
    """A context with an index whose term equals the maximum. `leave` takes a proof of the goal out of it."""

    ctx: Context
    position: Term
    equation: Term
    leave: Callable[[Theorem], Theorem]

    @property
    def term(self) -> Term:
        return self.equation.args[0]


def attainment(ctx: Context, node: Term, goal: Term, reach: Reach) -> Attainment:
    meaning = _meaning(ctx, node, reach)
    scope = enter(ctx.given(meaning), *unbind(node), goal)
    term = scope.inside(unbind(node)[2])

    def leave(theorem: Theorem) -> Theorem:
        at_most, if_equal = scope.ctx.prove(term <= node, Reach.ARITHMETIC), kernel.discharge(theorem, eq(term, node))
        all_smaller = scope.leave(follows(term < node, at_most, if_equal, kernel.assume(~goal)))
        return follows(goal, kernel.discharge(all_smaller, ~goal), meaning)

    return Attainment(scope.ctx.assuming(eq(term, node)), scope.variable, eq(term, node), leave)


def below_greatest(ctx: Context, node: Term, index: Term) -> Theorem:
    """⊢ The term at an index of the range is at most the maximum."""
    meaning = _meaning(ctx, node, Reach.UNFOLDING)
    each, _ = meaning.conclusion.args
    return ctx.use(at_every_index(follows(each, meaning)), index, reach=Reach.ARITHMETIC)


def of_defined_terms(ctx: Context, node: Term, reach: Reach) -> Theorem | None:
    """⊢ A maximum is defined, since it has terms and each is."""
    rule = kernel.greatest_term(node)
    _, conditions = antecedent(rule).args
    shown = ctx.attempt(conditions, reach)
    return shown and follows(defined(node), rule, shown)


def _meaning(ctx: Context, node: Term, reach: Reach) -> Theorem:
    """⊢ No term exceeds the maximum, and not all are smaller."""
    rule = kernel.greatest_term(node)
    _, meaning = consequent(rule).args
    return follows(meaning, rule, ctx.prove(defined(node), reach))


def at_most(ctx: Context, node: Term, bound: Term, reach: Reach) -> Theorem:
    """⊢ sup u ≤ c, since each term is. So the supremum is finite."""
    rule = kernel.least_upper_bound(node, bound)
    each, _ = consequent(rule).args
    return follows(node <= bound, rule, ctx.prove(each, reach))


@lru_cache(maxsize=1 << 8)
def above_terms(node: Term) -> Theorem:
    """⊢ A finite supremum is at least each term, and in particular the first."""
    rule = kernel.least_upper_bound(node, ZERO)
    (_, each), (first,) = antecedent(rule).args, range_ends(node)
    instance = kernel.discharge(kernel.specialise(at_every_index(kernel.assume(each)), first), each)
    return follows(defined(node) >> (each & (body_at(node, first) <= node)), rule, instance)


def with_known_suprema(ctx: Context, goal: Term) -> Context:
    """The context that bounds the terms of each supremum that is known to be finite."""
    finite = (s for s in ctx.known if s.op == "defined" and is_supremum(s.args[0]) and not s.free.isdisjoint(goal.free))
    rules = (above_terms(statement.args[0]) for statement in finite)
    return ctx.given(*(ctx.apply(rule) for rule in rules if consequent(rule).args[0] not in ctx.known))


def about_suprema(ctx: Context, goal: Term, reach: Reach) -> Iterator[Context]:
    """Terms are at most their supremum; and a bound that the goal asks of it is shown of each term."""
    nodes = [node for node in atoms(goal) if is_supremum(node) and ctx.in_focus(node)]
    if goal.op == "defined" or ((inner := with_known_suprema(ctx, goal)) is ctx and not nodes):
        return
    finite = (inner.attempt(defined(node), min(reach, Reach.UNFOLDING)) for node in nodes)
    ctx = with_known_suprema(inner.given(*filter(None, finite)), goal)
    yield (ctx := ctx.given(*instances(ctx, (*atoms(goal), *ordered(goal.free)))))
    for small, large in _comparisons(ctx, goal) if nodes else ():
        bound = next(_upper_bounds(ctx, small - large, nodes), None)
        if not bound or not (found := unless_stuck(partial(at_most, ctx, *bound, reach))):
            break
        ctx = ctx.given(found)
    yield ctx


def _comparisons(ctx: Context, goal: Term) -> list[tuple[Term, ...]]:
    """The goal as pairs (a, b) with a ≤ b. Two finite suprema that are to be equal are left to congruence."""
    if goal.op == "eq":
        are_finite = all(is_supremum(side) and defined(side) in ctx.known for side in goal.args)
        return [] if are_finite else [goal.args, goal.args[::-1]]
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
