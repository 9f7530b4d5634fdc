"""Relating two integrals under one measure through their integrands."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from symbounds.kernel import Theorem
from symbounds.prover.context import Context, Reach, Stuck, unless_stuck
from symbounds.prover.monotone import between, common_draws, equal, integrated, only
from symbounds.prover.scopes import enter_all, guessing, inside_all
from symbounds.prover.shapes import RELATIONS, Combination, aggregates, integrals, opposite, related, varying_atoms
from symbounds.terms import ONE, ZERO, Draws, Term, eq, event_of, is_function, is_numeric, opened


def comparisons(ctx: Context, nodes: Iterable[Term], reach: Reach, *, only_twins: bool = False) -> list[Theorem]:
    """How each of these integrals compares with the others in sight."""
    nodes, found, seen = list(nodes), list[Theorem](), set()
    for node in nodes:
        seen.add(node)
        for other in dict.fromkeys((*reversed(ctx.integrals), *nodes)):
            if other in seen or not related(node, other) or not ctx.in_focus(other) or _nested(node, other):
                continue
            if (
                other.args[1] == node.args[1]
                and _points(node) == _points(other)
                and (not only_twins or _are_twins(node, other))
            ):
                found += _compared(ctx, node, other, reach)
    return found


def _are_twins(first: Term, second: Term) -> bool:
    """Whether the integrands are about the same sums and maxima, as Pr(Σ ≥ a) and Pr(Σ ≥ b) are."""
    _, f, g = common_draws(first, second)
    return bool(aggregates(f)) and set(aggregates(f)) == set(aggregates(g))


def _nested(first: Term, second: Term) -> bool:
    return first in integrals(opened(second)[1]) or second in integrals(opened(first)[1])


def _points(node: Term) -> set[Term]:
    return {v for v in node.free if not (is_numeric(v.sort) or is_function(v.sort) or v.sort.kind == "distribution")}


def _compared(ctx: Context, node: Term, other: Term, reach: Reach) -> Iterator[Theorem]:
    """Equal integrands give equal integrals. An event may also imply another, or its complement."""
    draws, f, g = common_draws(node, other)
    if f.op != g.op or varying_atoms(f, draws) != varying_atoms(g, draws):
        return
    scopes = enter_all(ctx, draws, f, g)
    inner, first, second = guessing(scopes), event_of(f), event_of(g)
    candidates = [only(g)] if first is None or second is None else [only(g), ((ONE, ONE), (-ONE, g))]
    is_opposite = first is not None and first.op in ("le", "lt") and opposite(first) == second
    for parts in candidates[:: -1 if is_opposite else 1]:
        bound = g if len(parts) == 1 else 1 - g
        same = inside_all(scopes, eq(f, integrated((), parts)))
        below = above = inner.attempt(same, reach) if first is None else None
        # One inclusion seldom comes with its converse, so both get a short reach first.
        for effort in dict.fromkeys((min(reach, Reach.DEFINEDNESS), reach)) if first is not None else ():
            if not (below or above):
                below, above = (inner.attempt(inside_all(scopes, s), effort) for s in (bound <= f, f <= bound))
        if below or above:
            lower, upper = (parts if below else only(f)), (parts if above else only(f))
            yield from filter(None, [unless_stuck(partial(between, ctx, draws, lower, f, upper, reach))])
            return


def from_stated_bound(ctx: Context, goal: Term, reach: Reach) -> Iterator[Context]:
    """E f ≤ d from a fact E g ≤ c, where f is at most g, or at most g·d/c. E f need not be known to be finite."""
    if goal.op != "le" or ctx.session.searching:
        return
    node, bound = goal.args
    if node.op != "integral" or bound.op == "integral" or node in ctx.integrals:
        return
    for other, known in (fact.statement.args for fact in reversed(ctx.facts) if fact.statement.op == "le"):
        draws, f, g = common_draws(node, other)
        if not draws or other.alias or "integral" in (f.op, g.op) or not related(f, g):
            continue
        failure, efforts = None, (Reach.COMPARISON, Reach.FULL)[: 1 + (reach == Reach.FULL)]
        with ctx.session.guessing():
            for route in (route for effort in efforts for route in _routes(ctx, draws, f, g, known, bound, effort)):
                try:
                    ctx = ctx.given(ctx.given(route()).prove(goal, reach if reach == Reach.FULL else Reach.ARITHMETIC))
                    break
                except Stuck as stuck:
                    failure = stuck
        if goal in ctx.known:
            yield ctx
        if failure and known != bound and unless_stuck(partial(equal, ctx, draws, f, g, Reach.COMPARISON)):
            failure = Stuck(known <= bound, failure.decided, ctx)
        # Otherwise it was only a guess that they compare, or that the integrand is not negative.
        if failure and f.op == g.op and failure.goal.args[:1] != (ZERO,) and is_recognisable(failure.goal):
            raise failure
        return


def is_recognisable(missing: Term) -> bool:
    """The reader wrote a probability, and would not know it as an inequality between indicators."""
    return missing.op not in RELATIONS or not any(event_of(part) is not None for part in _outside_binders(missing))


def _outside_binders(node: Term) -> Iterator[Term]:
    yield node
    for arg in () if node.op == "lam" else node.args:
        yield from _outside_binders(arg)


def _routes(
    ctx: Context, draws: Draws, f: Term, g: Term, known: Term, wanted: Term, reach: Reach
) -> Iterator[Callable[[], Theorem]]:
    nothing: Combination = ()
    enough = known == wanted or ctx.attempt(known <= wanted, reach)
    if enough:
        yield lambda: equal(ctx, draws, f, g, reach)
        yield lambda: between(ctx, draws, nothing, f, only(g), reach)
    if known != wanted and ctx.attempt(known > 0, reach):
        yield lambda: between(ctx, draws, nothing, f, ((wanted / known, g),), reach)
