"""Relating two integrals under one measure through their integrands."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial, reduce
from itertools import product

from symbounds.arithmetic import Effort
from symbounds.kernel import Theorem
from symbounds.lemmas.automation.context import Context, Reach, Stuck, tried
from symbounds.lemmas.automation.integrability import in_other_order
from symbounds.lemmas.automation.monotone import between, common_draws, equal, integrated, only
from symbounds.lemmas.automation.scopes import enter_all, guessing, inside_all, leave_all
from symbounds.lemmas.automation.shapes import Combination, integrals, linear_parts, related, varying_atoms
from symbounds.terms import ONE, RANGE, Draws, Term, body_at, eq, event_of, is_function, is_numeric, var


def comparisons(ctx: Context, nodes: Iterable[Term], reach: Reach, *, alike_only: bool = False) -> list[Theorem]:
    """How each of these integrals compares with the others in sight."""
    nodes, found, seen = list(nodes), list[Theorem](), set()
    for node in nodes:
        seen.add(node)
        for other in dict.fromkeys((*reversed(ctx.integrals), *nodes)):
            if other in seen or not related(node, other) or not ctx.in_focus(other) or _nested(node, other):
                continue
            if other.args[1] == node.args[1] and _points(node) == _points(other):
                found += _compared(ctx, node, other, reach, alike_only)
            found += filter(None, [in_other_order(ctx, other, node, max(reach, Reach.LINEARITY))])
    return found


def _nested(first: Term, second: Term) -> bool:
    return first in integrals(second.args[0].args[1]) or second in integrals(first.args[0].args[1])


def _points(node: Term) -> set[Term]:
    return {v for v in node.free if not (is_numeric(v.sort) or is_function(v.sort) or v.sort.kind == "distribution")}


def _compared(ctx: Context, node: Term, other: Term, reach: Reach, alike_only: bool) -> Iterator[Theorem]:
    draws, f, g = common_draws(node, other)
    if alike_only and (f.op != g.op or varying_atoms(f, draws) != varying_atoms(g, draws)):
        return
    means = [[n for n in integrals(body, False) if n.free.isdisjoint(dict(draws))] for body in (f, g)]
    for first, second in product(*means):  # As inside two variances.
        if first != second and first.args[1] == second.args[1]:
            ctx = ctx.given(*_compared(ctx, first, second, reach, alike_only=True))
    scopes = enter_all(ctx, draws, f, g)
    candidates = [only(g)]
    if event_of(f) is not None and event_of(g) is not None:
        candidates.append(((ONE, ONE), (-ONE, g)))
    for parts in candidates:
        bound = g if len(parts) == 1 else 1 - g
        relations = (eq(f, bound),) * 2 if alike_only and event_of(f) is None else (bound <= f, f <= bound)
        below, above = (guessing(scopes).attempt(inside_all(scopes, s), reach) for s in relations)
        if below or above:
            lower, upper = (parts if below else only(f)), (parts if above else only(f))
            yield from filter(None, [tried(lambda: between(ctx, draws, lower, f, upper, reach))])  # noqa: B023
            return


def integrated_goal(ctx: Context, goal: Term, reach: Reach) -> list[Theorem]:
    """For a goal that is linear in integrals under one measure: the same relation between the integrands."""
    nodes = [node for node in integrals(goal, False) if ctx.in_focus(node)] if goal.op in ("le", "eq") else []
    if not nodes:
        return []
    nodes = [node for node in nodes if node.args[1] == nodes[0].args[1]]
    draws = min((common_draws(nodes[0], node)[0] for node in nodes), key=len)
    stand_ins, bodies = {node: var(f"∫{position}") for position, node in enumerate(nodes)}, {ONE: ONE}
    for node, stand_in in stand_ins.items():
        bodies[stand_in] = reduce(body_at, dict(draws), node)
    small, large = goal.args
    # An integral on both sides may stand for its integrand on one, and be a mere constant on the other.
    twice = set(integrals(small, False)) & set(integrals(large, False))
    once = {node: stand_in for node, stand_in in stand_ins.items() if node not in twice}
    for left, right in [(stand_ins, stand_ins), *([(stand_ins, once), (once, stand_ins)] if twice else [])]:
        gap = _outside_integrals(large, right) - _outside_integrals(small, left)
        if found := _integrated_gap(ctx, goal, draws, gap, bodies, reach):
            return found
    return []


def _outside_integrals(node: Term, stand_ins: dict[Term, Term]) -> Term:
    if node.op == "integral" or not integrals(node, False):
        return stand_ins.get(node, node)
    return Term(node.op, tuple(_outside_integrals(arg, stand_ins) for arg in node.args), node.value)


def _integrated_gap(
    ctx: Context, goal: Term, draws: Draws, gap: Term, bodies: dict[Term, Term], reach: Reach
) -> list[Theorem]:
    parts = linear_parts(gap, frozenset(bodies))
    if any(piece not in bodies or not a.free.isdisjoint(dict(draws)) for a, piece in parts):
        return []
    if draws[0][1].sort == RANGE and any(piece is ONE for _, piece in parts):
        parts = tuple((a, piece) for a, piece in parts if piece is not ONE)
    weighted = tuple((a, bodies[piece]) for a, piece in parts)
    body = integrated((), weighted)
    scopes = enter_all(ctx, draws, body)
    inner, pointwise = guessing(scopes), inside_all(scopes, eq(body, 0) if goal.op == "eq" else body >= 0)
    shown = inner.attempt(pointwise, Reach.DEFINEDNESS) or tried(
        partial(inner.arithmetic, pointwise, effort=Effort.FULL)
    )
    if not shown:
        return []
    ctx = ctx.given(leave_all(scopes, shown))
    sides = [((), weighted), *([(weighted, ())] if goal.op == "eq" else [])]
    found = [tried(partial(between, ctx, draws, lower, body, upper, reach)) for lower, upper in sides]
    return [theorem for theorem in found if theorem]


def rearranged(ctx: Context, goal: Term, reach: Reach) -> Theorem | None:
    """E f ≤ d from a fact E g ≤ c, where f is at most g, or at most g·d/c. `Stuck` tells what was missing."""
    if (
        goal.op != "le"
        or goal.args[0].op != "integral"
        or goal.args[1].op == "integral"
        or goal.args[0] in ctx.integrals
    ):
        return None
    node, bound = goal.args
    failure = None
    for fact in reversed(ctx.facts):
        stated = fact.statement
        if (
            stated.op == "le"
            and stated.args[0].op == "integral"
            and stated.args[0] != node
            and not stated.args[0].alias
        ):
            draws, f, g = common_draws(node, stated.args[0])
            if draws and f.op != "integral" and g.op != "integral" and related(f, g):
                efforts = (Reach.COMPARISON, Reach.FULL) if reach == Reach.FULL else (Reach.COMPARISON,)
                for route in (r for e in efforts for r in _routes(ctx, draws, f, g, stated.args[1], bound, e)):
                    try:
                        return ctx.given(route()).prove(goal, Reach.ARITHMETIC if reach < Reach.FULL else reach)
                    except Stuck as stuck:
                        failure = stuck
                if failure and stated.args[1] != bound and tried(partial(equal, ctx, draws, f, g, Reach.COMPARISON)):
                    failure = Stuck(stated.args[1] <= bound, failure.decided, ctx)
                break
    if failure:
        raise failure
    return None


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
