"""A goal that is linear in integrals under one law, tried as a relation between their integrands."""

from collections.abc import Iterator
from functools import partial

from symbounds.arithmetic import Effort
from symbounds.kernel import Theorem
from symbounds.prover.context import Context, Fact, Reach, tried
from symbounds.prover.monotone import between, integrated
from symbounds.prover.scopes import enter_all, guessing, inside_all, leave_all
from symbounds.prover.shapes import Combination, integrals, linear_parts
from symbounds.terms import ONE, RANGE, Draws, Term, body_at, eq, expectation, split_expectation, unbind, var

MOST_FACTS = 3


def integrated_goal(ctx: Context, goal: Term, reach: Reach, stated: list[Fact]) -> list[Theorem]:
    """The goal may first have one of the latest `stated` facts about that law subtracted from it."""
    nodes = [node for node in integrals(goal, False) if ctx.in_focus(node)] if goal.op in ("le", "eq") else []
    if not nodes:
        return []
    integrands = _Integrands(max((split_expectation(node)[0] or (unbind(node)[:2],) for node in nodes), key=len))
    for gap in _gaps(stated, goal, integrands):
        parts = integrands.weighted(gap)
        if parts and (found := _integrated(ctx, integrands.draws, parts, goal.op == "eq", reach)):
            lifted = (ctx.attempt(eq(*pair)) for pair in integrands.lifted.items())
            return [*found, *filter(None, lifted)]
    return []


class _Integrands:
    """Variables that stand in for the integrals under some draws, or under the first of those draws."""

    def __init__(self, draws: Draws) -> None:
        self.draws, self.bodies = draws, {ONE: ONE}
        self.lifted: dict[Term, Term] = {}
        self._stand_ins: dict[Term, Term] = {}

    def hidden(self, node: Term, constants: set[Term] | None = None) -> Term:
        if node.op == "integral":
            return node if node in (constants or ()) else self._stand_in(node)
        if not integrals(node, False):
            return node
        return Term(node.op, tuple(self.hidden(arg, constants) for arg in node.args), node.value)

    def weighted(self, gap: Term) -> Combination:
        parts = linear_parts(gap, frozenset(self.bodies))
        if any(piece not in self.bodies or not a.free.isdisjoint(dict(self.draws)) for a, piece in parts):
            return ()
        summed = self.draws[0][1].sort == RANGE
        return tuple((a, self.bodies[piece]) for a, piece in parts if not (summed and piece is ONE))

    def _stand_in(self, node: Term) -> Term:
        if node not in self._stand_ins:
            body, depth = node, 0
            while depth < len(self.draws) and body.op == "integral" and body.args[1] == self.draws[depth][1]:
                body, depth = body_at(body, self.draws[depth][0]), depth + 1
            self._stand_ins[node] = var(f"∫{len(self.bodies)}") if depth else node
            if depth:
                self.bodies[self._stand_ins[node]] = body
            if 0 < depth < len(self.draws):
                self.lifted[expectation(self.draws, body)] = node
        return self._stand_ins[node]


def _gaps(stated: list[Fact], goal: Term, integrands: _Integrands) -> Iterator[Term]:
    small, large = goal.args
    yield (gap := integrands.hidden(large) - integrands.hidden(small))
    # An integral on both sides may stand for its integrand on one, and be a mere constant on the other.
    if twice := set(integrals(small, False)) & set(integrals(large, False)):
        yield integrands.hidden(large, twice) - integrands.hidden(small)
        yield integrands.hidden(large) - integrands.hidden(small, twice)
    relations = (fact.statement for fact in reversed(stated) if fact.statement.op in ("le", "eq"))
    ours = set(integrals(goal, False))
    useful = [
        s for s in relations if any(n.args[1] == integrands.draws[0][1] and n not in ours for n in integrals(s, False))
    ]
    for statement in useful[:MOST_FACTS] if goal.op == "le" else ():
        slack = integrands.hidden(statement.args[1]) - integrands.hidden(statement.args[0])
        yield from (gap - slack, gap + slack) if statement.op == "eq" else (gap - slack,)


def _integrated(ctx: Context, draws: Draws, parts: Combination, equation: bool, reach: Reach) -> list[Theorem]:
    body = integrated((), parts)
    scopes = enter_all(ctx, draws, body)
    inner, pointwise = guessing(scopes), inside_all(scopes, eq(body, 0) if equation else body >= 0)
    shown = inner.attempt(pointwise, reach) or tried(partial(inner.arithmetic, pointwise, effort=Effort.FULL))
    if not shown:
        return []
    ctx = ctx.given(leave_all(scopes, shown))
    sides = [((), parts), *([(parts, ())] if equation else [])]
    return list(filter(None, (tried(partial(between, ctx, draws, low, body, high, reach)) for low, high in sides)))
