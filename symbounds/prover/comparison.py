"""Relating two integrals under one measure through their integrands."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import product

from symbounds.kernel import Theorem
from symbounds.prover.context import Context, Reach, Stuck, unless_stuck
from symbounds.prover.integrability import in_other_order
from symbounds.prover.monotone import between, common_draws, equal, integrated, only
from symbounds.prover.outlines import by_outline
from symbounds.prover.scopes import enter_all, guessing, inside_all
from symbounds.prover.shapes import RELATIONS, Combination, integrals, related, varying_atoms
from symbounds.terms import ONE, ZERO, Draws, Term, defined, eq, event_of, is_function, is_numeric


def comparisons(ctx: Context, nodes: Iterable[Term], reach: Reach) -> list[Theorem]:
    """How each of these integrals compares with the others in sight."""
    nodes, found, seen = list(nodes), list[Theorem](), set()
    for node in nodes:
        seen.add(node)
        for other in dict.fromkeys((*reversed(ctx.integrals), *nodes)):
            if other in seen or not related(node, other) or not ctx.in_focus(other) or _nested(node, other):
                continue
            if other.args[1] == node.args[1] and _points(node) == _points(other):
                found += _compared(ctx, node, other, reach)
            found += filter(None, [in_other_order(ctx, other, node, max(reach, Reach.LINEARITY))])
    return found


def _opposed(first: Term, second: Term) -> bool:
    return {first.op, second.op} == {"le", "lt"} and first.args[::-1] == second.args


def _complement(ctx: Context, equation: Term, reach: Reach) -> Theorem | None:
    """⊢ 1{a ≤ b} = 1 − 1{b < a}, where a and b are defined."""
    event = event_of(equation.args[0])
    sides = event.args if event is not None else ()
    finite = [ctx.attempt(defined(side), reach) for side in sides]
    return by_outline(equation, *filter(None, finite), whole=sides) if all(finite) else None


def _nested(first: Term, second: Term) -> bool:
    return first in integrals(second.args[0].args[1]) or second in integrals(first.args[0].args[1])


def _points(node: Term) -> set[Term]:
    return {v for v in node.free if not (is_numeric(v.sort) or is_function(v.sort) or v.sort.kind == "distribution")}


def _compared(ctx: Context, node: Term, other: Term, reach: Reach) -> Iterator[Theorem]:
    draws, f, g = common_draws(node, other)
    if f.op != g.op or varying_atoms(f, draws) != varying_atoms(g, draws):
        return
    means = [[n for n in integrals(body, False) if n.free.isdisjoint(dict(draws))] for body in (f, g)]
    for first, second in product(*means):  # As inside two variances.
        if first != second and first.args[1] == second.args[1]:
            ctx = ctx.given(*_compared(ctx, first, second, reach))
    lone = [m for m in (*means[0], *means[1]) if (m in means[0]) != (m in means[1]) and not m.alias]
    ctx = ctx.given(*filter(None, (ctx.attempt(eq(mean, 0)) for mean in lone if ctx.focus is None)))
    scopes = enter_all(ctx, draws, f, g)
    candidates = [only(g)]
    if event_of(f) is not None and event_of(g) is not None:
        candidates.append(((ONE, ONE), (-ONE, g)))
        if f.args[0].args[::-1] == g.args[0].args:
            candidates.reverse()
    for parts in candidates:
        bound = g if len(parts) == 1 else 1 - g
        inner = partial(guessing(scopes).attempt, reach=reach)
        same = inside_all(scopes, eq(f, integrated((), parts)))
        below = above = inner(same) if event_of(f) is None else None
        if len(parts) > 1 and _opposed(f.args[0], g.args[0]) and (exact := _complement(guessing(scopes), same, reach)):
            below = above = exact
            ctx.session.proved.setdefault(same, []).append(exact)
        if event_of(f) is not None and not below:
            # The converse of what holds is seldom true too, so both get a brief look first.
            for effort in dict.fromkeys((min(reach, Reach.DEFINEDNESS), reach)):
                if not (below or above):
                    below, above = (inner(inside_all(scopes, s), reach=effort) for s in (bound <= f, f <= bound))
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
