"""Cutting the line into intervals on which an integrand is one smooth formula."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from symbounds.prover.context import Context, Reach, unless_stuck
from symbounds.tactics.densities.antiderivatives import Formulas, NoFormula
from symbounds.terms import Term

_RELATIONS = ("le", "lt", "eq", "ne")
MOST_CUTS = 6


class Segment(NamedTuple):
    """A missing end is infinite."""

    low: Term | None
    high: Term | None
    formula: Term


def pieces(
    formulas: Formulas, f: Term, low: Term | None = None, high: Term | None = None, cuts: int = 0
) -> list[Segment]:
    """For |x|, the pieces are −x up to 0, and x from 0 on."""
    x, ctx = formulas.variable, formulas.ctx
    inside = ctx.assuming(*([] if low is None else [low < x]), *([] if high is None else [x < high]))
    try:
        return [Segment(low, high, _smooth(inside, x, f))]
    except _Varies as varies:
        doubts = list[Term]()
        for gap in varies.gaps if cuts < MOST_CUTS else ():
            for root in formulas.roots(gap):
                bounds = (
                    [root <= root] + ([] if low is None else [low <= root]) + ([] if high is None else [root <= high])
                )
                is_end = any(end is not None and formulas.formula(end - root).expand() == 0 for end in (low, high))
                if not is_end and all(ctx.attempt(bound, Reach.DEFINEDNESS) for bound in bounds):
                    return pieces(formulas, f, low, root, cuts + 1) + pieces(formulas, f, root, high, cuts + 1)
                if not is_end and ctx.attempt(bounds[0], Reach.DEFINEDNESS):
                    doubts += (b for b in bounds[1:] if not any(ctx.attempt(s, Reach.DEFINEDNESS) for s in (b, ~b)))
        error = Unordered("it is not known where on the line ", varies.condition, ": order the ends, or take cases")
        error.doubts = doubts
        raise error from None


class Unordered(NoFormula):
    """The points at which an integrand switches are in no known order. Cases on one of the `doubts` may help."""

    doubts: list[Term]


class _Varies(Exception):
    """A condition is not settled on the interval. It can change only where one of the gaps is 0."""

    def __init__(self, condition: Term, gaps: list[Term]) -> None:
        self.condition, self.gaps = condition, gaps


def _smooth(ctx: Context, x: Term, node: Term) -> Term:
    if x not in node.free or not node.args:
        return node
    if node.op == "abs":
        inner = _smooth(ctx, x, node.args[0])
        return inner if _holds(ctx, x, inner >= 0) else -inner
    if node.op in ("min", "max"):
        best, *others = (_smooth(ctx, x, arg) for arg in node.args)
        for other in others:
            best = best if _holds(ctx, x, other <= best if node.op == "max" else best <= other) else other
        return best
    if node.op == "ite":
        return _smooth(ctx, x, node.args[1 if _holds(ctx, x, _smooth(ctx, x, node.args[0])) else 2])
    return Term(node.op, tuple(_smooth(ctx, x, arg) for arg in node.args), node.value)


def _holds(ctx: Context, x: Term, condition: Term) -> bool:
    for answer, statement in ((True, condition), (False, ~condition)):
        # An end such as f(t) is not in the condition, so the facts about it would not be looked at.
        if ctx.attempt(statement, Reach.DEFINEDNESS) or unless_stuck(
            partial(ctx.arithmetic, statement, everything=True)
        ):
            return answer
    raise _Varies(condition, list(_gaps(x, condition)))


def _gaps(x: Term, condition: Term) -> Iterator[Term]:
    for part in condition.walk():
        if part.op in _RELATIONS and x in part.free:
            yield part.args[0] - part.args[1]
