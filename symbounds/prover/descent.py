"""The places in a term where a bound may be put in, as in mathlib's `gcongr`.

To bound √(a + E|f + g|) above, it is enough to bound E|f + g| above, as √ and + are increasing; or, inside the
integral, |f + g|. Each such place is a `Site`, and `lifted` carries a bound there back out to the whole term.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from symbounds.kernel import Theorem
from symbounds.prover.context import Context, Reach, Stuck
from symbounds.prover.directions import direction
from symbounds.prover.monotone import between, only
from symbounds.prover.scopes import Scope, enter_as
from symbounds.prover.shapes import OPAQUE, has_aggregate
from symbounds.terms import Term, body_at, defined, integral, is_numeric, unbind


class Frame(NamedTuple):
    """One step down from `node`: to an argument, or into the scope of an integral."""

    ctx: Context
    node: Term
    upper: bool
    step: int | Scope

    def around(self, part: Term) -> Term:
        if isinstance(self.step, Scope):
            return integral(self.step.variable, self.step.domain, part)
        args = self.node.args
        return Term(self.node.op, (*args[: self.step], part, *args[self.step + 1 :]), self.node.value)


class Site(NamedTuple):
    """A part that needs an `upper` bound, or a lower one. `path` leads to it from the outside."""

    ctx: Context
    node: Term
    upper: bool
    path: tuple[Frame, ...] = ()

    @property
    def scopes(self) -> list[Scope]:
        return [frame.step for frame in self.path if isinstance(frame.step, Scope)]

    @property
    def outermost(self) -> "Site":
        """The site of the outermost integral around this one, or else this one."""
        for position, (ctx, node, upper, step) in enumerate(self.path):
            if isinstance(step, Scope):
                return Site(ctx, node, upper, self.path[:position])
        return self

    def relation(self, bound: Term) -> Term:
        return self.node <= bound if self.upper else bound <= self.node

    def whole(self, part: Term) -> Term:
        for frame in reversed(self.path):
            part = frame.around(part)
        return part


def sites(site: Site, wanted: Callable[[Term], bool], depth: int) -> Iterator[Site]:
    """This site and those below it, under at most `depth` integrals. Outside them, only `wanted` parts are visited."""
    yield site
    ctx, node, upper, path = site
    if node.op == "integral" and depth:
        scope = enter_as(ctx, unbind(node)[0], node)
        inner = Site(scope.ctx, body_at(node, scope.variable), upper, (*path, Frame(ctx, node, upper, scope)))
        yield from sites(inner, lambda part: scope.variable in part.free or has_aggregate(part), depth - 1)
    for position, part in enumerate(() if node.op in OPAQUE or node.op == "ite" else node.args):
        if is_numeric(part.sort) and wanted(part) and (way := direction(ctx, node, position)):
            below = Site(ctx, part, upper == (way > 0), (*path, Frame(ctx, node, upper, position)))
            yield from sites(below, wanted, depth)


def lifted(path: Sequence[Frame], theorem: Theorem, bound: Term, *finite: Theorem) -> tuple[Theorem, Term]:
    """From the bound at the end of a path, the bound at its start. `finite` may show what else is defined."""
    for frame in reversed(path):
        ctx, bound = frame.ctx.given(*finite), frame.around(bound)
        small, large = (frame.node, bound) if frame.upper else (bound, frame.node)
        if isinstance(frame.step, Scope):
            theorem = _under_integral(ctx.given(frame.step.leave(theorem)), small, large)
        else:
            theorem = _under_operator(ctx, frame, theorem, small <= large)
    return theorem, bound


def _under_operator(ctx: Context, frame: Frame, theorem: Theorem, goal: Term) -> Theorem:
    try:
        return ctx.deduce(goal, theorem)
    except Stuck:
        if frame.node.op in ("add", "neg", "mul"):
            raise
    ctx = ctx.given(theorem)
    return ctx.given(*(ctx.prove(defined(side), Reach.COMPARISON) for side in goal.args)).analysis(goal)


def _under_integral(ctx: Context, small: Term, large: Term) -> Theorem:
    """If the smaller integrand is not negative, it need not be known to be integrable."""
    x, domain, f = unbind(small)
    lower = only(f) if ctx.attempt(defined(small)) else ()
    return ctx.deduce(small <= large, between(ctx, ((x, domain),), lower, f, only(body_at(large, x)), Reach.UNFOLDING))
