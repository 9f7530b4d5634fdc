"""Jensen's inequality for any function of one number, under a law or with weights, by its tangent at the mean."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from symbounds import kernel
from symbounds.kernel import Theorem
from symbounds.prover.algebra import Algebra, collected
from symbounds.prover.context import Context, Credit, Fact, Reach, discharged, unless_stuck
from symbounds.prover.monotone import integrate, mass
from symbounds.prover.scopes import Scope, enter
from symbounds.prover.shapes import Combination, scaled, size
from symbounds.prover.signs import is_nonnegative, is_positive, shows
from symbounds.terms import (
    FALSE,
    ONE,
    RANGE,
    TRUE,
    ZERO,
    Term,
    add,
    body_at,
    conj,
    conjuncts,
    defined,
    definedness,
    derivative,
    eq,
    indicator,
    integral,
    substitute,
    var,
)
from symbounds.terms.functions import FUNCTIONS

POINT, CENTRE = var("y∙"), var("m∙")
"""A function is given by its value at `POINT`."""
LARGEST = 10
"""Arithmetic is slow to decide whether a function with more nodes is convex."""
CREDIT = Credit("jensen", "Jensen's inequality")


@dataclass(frozen=True)
class Average:
    """A weighted mean in a scope: weight·value is the sum of `parts`, whose integral is mass·mean."""

    scope: Scope
    weight: Term
    mass: Term
    value: Term
    parts: Combination
    mean: Term

    def linear(self, offset: Term, slope: Term) -> Combination:
        """weight·(offset + slope·value)."""
        return (offset, self.weight), *((scaled(slope, a), piece) for a, piece in self.parts)


def weights(ctx: Context, x: Term, domain: Term) -> Iterator[tuple[Term, Term]]:
    """Weights for a mean, each with its integral: those that are known to sum to 1, and equal ones."""
    for fact in reversed(ctx.facts) if domain.sort == RANGE else ():
        if fact.statement.op == "eq" and ONE in fact.statement.args:
            for side in fact.statement.args:
                if side.op == "integral" and side.args[1] == domain:
                    yield body_at(side, x), ONE
    if is_positive(ctx, count := mass(ctx, domain)):
        yield ONE, count


def at(function: Term, value: Term) -> Term:
    return substitute(function, {POINT: value})


def sides(average: Average, function: Term) -> tuple[Term, Term]:
    """mass·φ(mean), and the integral of weight·φ(value)."""
    scope, spread = average.scope, scaled(average.weight, at(function, average.value))
    return scaled(average.mass, at(function, average.mean)), integral(scope.variable, scope.domain, spread)


def jensen(ctx: Context, average: Average, function: Term, *, convex: bool) -> Fact | None:
    """That the first of the `sides` is the smaller, if the function is convex where the values lie; or the reverse."""
    inside = average.scope.ctx
    if size(function) > LARGEST or (slope := _slope(function)) is None:
        return None
    for region in _regions(function):
        tangent = _tangent(ctx, function, slope, region, convex)
        if tangent and shows(inside, at(conj(region, definedness(function)), average.value)):
            if not is_nonnegative(inside, average.weight):
                return None
            small, large = sides(average, function)[:: 1 if convex else -1]
            proof = _Proof(average, function, slope, region, tangent, small <= large, 1 if convex else -1)
            return Fact(proof.goal, partial(proof.run, ctx))
        if tangent and region is TRUE:
            return None
    return None


def _slope(function: Term) -> Term | None:
    """At a corner, either one-sided derivative will do."""
    if function.op == "abs" and function.args[0] is POINT:
        return 2 * indicator(POINT >= 0) - 1
    if function.op in ("min", "max") and POINT in function.args:
        return indicator(eq(POINT, function))
    smooth = derivative(function, POINT)
    return smooth if smooth is None or function.op == "pow" else Algebra().tidy(smooth)


def _regions(function: Term) -> Iterator[Term]:
    """Intervals to try, the widest first. Its whole domain will do only if that is plainly an interval."""
    if all(map(_is_half_line, _conditions(function))):
        yield TRUE
    rows = [FUNCTIONS[node.op] for node in function.walk() if node.op in FUNCTIONS and node.args[0] is POINT]
    spans = (span.contains(POINT) for row in rows for span in (*row.convex, *row.concave) if span != row.usual)
    yield from dict.fromkeys((POINT > 0, POINT >= 0, *spans, POINT < 0))


def _conditions(function: Term) -> list[Term]:
    return [condition for condition in conjuncts(definedness(function)) if POINT in condition.free]


def _is_half_line(condition: Term) -> bool:
    if condition.op not in ("le", "lt"):
        return False
    gap = Algebra().polynomial(condition.args[1] - condition.args[0])
    return collected(gap, lambda base: POINT in base.free).keys() <= {POINT, ONE}


def _tangent(ctx: Context, function: Term, slope: Term, region: Term, convex: bool) -> Theorem | None:
    """⊢ For two points of the region, the tangent at the second is on one side of the function at the first."""
    key = function, region, convex
    if key not in ctx.session.tangents:
        line = at(function, CENTRE) + at(slope, CENTRE) * (POINT - CENTRE)
        within = conj(region, defined(function))
        conditions = (within, at(within, CENTRE), defined(at(slope, CENTRE)))
        plain = Context(ctx.session) if function.free == {POINT} else ctx
        found = unless_stuck(
            partial(plain.assuming(*conditions).analysis, line <= function if convex else function <= line)
        )
        ctx.session.tangents[key] = found and kernel.generalise(discharged(found, *conditions), POINT, CENTRE)
    found = ctx.session.tangents[key]
    return found if found and found.hypotheses <= ctx.hypotheses else None


@dataclass(frozen=True)
class _Proof:
    average: Average
    function: Term
    slope: Term
    region: Term
    tangent: Theorem
    goal: Term
    side: int

    def run(self, ctx: Context) -> Theorem:
        average, needed = self.average, conj(self.region, defined(self.function), defined(self.slope))
        ends = [c for c in (*conjuncts(self.region), *_conditions(self.function)) if _is_half_line(c)]
        for end in ends if not ctx.attempt(at(needed, average.mean), Reach.ARITHMETIC) else ():
            ctx = ctx.given(self._mean_within(ctx, end))
        theorem = self._between_ends(ctx, [end for end in ends if end.op == "le"])
        ctx.session.credited[theorem] = CREDIT
        return theorem

    def _between_ends(self, ctx: Context, ends: list[Term]) -> Theorem:
        """There may be no tangent at an end. But a mean is at an end only if all the weight is."""
        if not ends or ctx.attempt(defined(at(self.slope, self.average.mean)), Reach.ARITHMETIC):
            return self._by_tangent(ctx)
        reached = at(eq(*ends[0].args), self.average.mean)
        return ctx.cases(reached, partial(self._at_end, end=ends[0]), partial(self._between_ends, ends=ends[1:]))

    def _inside(self, ctx: Context, *sure: Theorem) -> Scope:
        own = self.average.scope
        scope = enter(ctx.given(*sure), own.variable, own.domain, self.average.value, self.average.weight)
        assert scope.variable is own.variable
        return scope

    def _gap(self, ctx: Context, end: Term) -> tuple[Term, Theorem, Theorem]:
        """The weighted distance from an end; that it is not negative; and its integral."""
        average, scope = self.average, self._inside(ctx)
        distance = end.args[1] - end.args[0]
        parts = average.linear(at(distance, ZERO), Algebra().tidy(at(distance, ONE) - at(distance, ZERO)))
        gap = scaled(average.weight, at(distance, average.value))
        facts = [scope.ctx.prove(c, Reach.COMPARISON) for c in (at(end, average.value), average.weight >= 0)]
        linear = scope.ctx.deduce(eq(gap, add(*(a * piece for a, piece in parts))), *facts)
        return gap, scope.ctx.deduce(gap >= 0, *facts), integrate(ctx, scope, linear, parts)

    def _mean_within(self, ctx: Context, end: Term) -> Theorem:
        average, scope = self.average, self._inside(ctx)
        gap, sign, value = self._gap(ctx, end)
        weighted = scope.ctx.deduce(ZERO <= add(ONE * gap), sign)
        total = integrate(ctx.given(value), scope, weighted, ((ONE, gap),))
        small, large = at(end, average.mean).args
        weak = ctx.given(value, total).prove(small <= large, Reach.COMPARISON)
        if end.op == "le":
            return weak
        edge = ctx.assuming(eq(small, large))
        scope = self._inside(edge, self._vanishing(edge, end))
        inside = [scope.ctx.prove(fact, Reach.COMPARISON) for fact in (eq(gap, 0), at(end, average.value))]
        nothing = scope.ctx.deduce(ZERO <= -ONE * average.weight, *inside)
        massless = integrate(edge, scope, nothing, ((-ONE, average.weight),))
        positive = ctx.prove(average.mass > 0, Reach.COMPARISON)
        absurd = kernel.discharge(edge.deduce(FALSE, massless, positive, *self._mass(edge)), eq(small, large))
        return ctx.deduce(small < large, weak, absurd)

    def _mass(self, ctx: Context) -> list[Theorem]:
        scope, weight = self.average.scope, self.average.weight
        stated = eq(integral(scope.variable, scope.domain, weight), self.average.mass)
        return [] if weight is ONE else [ctx.prove(stated, Reach.ARITHMETIC)]

    def _vanishing(self, ctx: Context, end: Term) -> Theorem:
        _, sign, value = self._gap(ctx, end)
        sure = self._inside(ctx).leave(sign)
        return ctx.given(sure, value).apply(kernel.vanishing(value.conclusion.args[0]), Reach.COMPARISON)

    def _at_end(self, ctx: Context, end: Term) -> Theorem:
        ctx = ctx.given(self._vanishing(ctx, end))
        return self._integrated(ctx, self._inside(ctx), ZERO)

    def _by_tangent(self, ctx: Context) -> Theorem:
        average, scope = self.average, self._inside(ctx)
        line = scope.ctx.use(self.tangent, average.value, average.mean, reach=Reach.COMPARISON)
        return self._integrated(ctx, scope, at(self.slope, average.mean), line)

    def _integrated(self, ctx: Context, scope: Scope, slope: Term, *facts: Theorem) -> Theorem:
        average = self.average
        height = at(self.function, average.mean)
        spread = scaled(average.weight, at(self.function, average.value))
        line = average.linear(height - slope * average.mean, slope)
        parts = ((self.side * ONE, spread), *((-self.side * a, piece) for a, piece in line))
        facts += (scope.ctx.prove(average.weight >= 0, Reach.COMPARISON),)
        pointwise = scope.ctx.deduce(ZERO <= add(*(a * piece for a, piece in parts)), *facts)
        return ctx.deduce(self.goal, integrate(ctx, scope, pointwise, parts), *self._mass(ctx))
