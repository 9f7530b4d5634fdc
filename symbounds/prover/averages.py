"""Jensen's inequality: a tangent at the means, integrated under a law or with weights."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from symbounds import kernel
from symbounds.kernel import Theorem
from symbounds.prover.context import Context, Fact, Reach, follows, unless_stuck
from symbounds.prover.directions import is_positive
from symbounds.prover.monotone import Pointwise, Rename, between, integrated, mass, only
from symbounds.prover.null_sets import vanishes
from symbounds.prover.scopes import enter_all, guessing, inside_all, leave_all
from symbounds.prover.shapes import Combination, leaves, linear_parts, scaled
from symbounds.prover.tangents import End, Tangent, applied, on_side
from symbounds.terms import (
    FALSE,
    ONE,
    RANGE,
    ZERO,
    Draws,
    Term,
    add,
    almost,
    body_at,
    defined,
    definedness,
    eq,
    expectation,
    is_total,
    iterated,
    substitute,
)

_REACH = Reach.UNFOLDING


@dataclass(frozen=True)
class Average:
    """The `means` of some `values`, with a `weight` whose integral is `mass`.

    If there are `parts`, the one mean is not written as an integral, and weight·value is their sum.
    """

    draws: Draws
    values: tuple[Term, ...]
    means: tuple[Term, ...]
    weight: Term = ONE
    mass: Term = ONE
    parts: Combination = ()

    def sides(self, phi: Term) -> tuple[Term, Term]:
        """mass·φ(means), and the integral of weight·φ(values)."""
        spread = scaled(self.weight, applied(phi, self.values))
        return scaled(self.mass, applied(phi, self.means)), expectation(self.draws, spread)

    def facts(self, ctx: Context) -> list[Theorem]:
        """What makes these the means."""
        found = [] if self.mass is ONE else [ctx.prove(self.mass > 0, Reach.COMPARISON)]
        if self.weight is not ONE:
            found.append(ctx.prove(eq(expectation(self.draws, self.weight), self.mass), Reach.ARITHMETIC))
        if self.parts:
            found.append(between(ctx, self.draws, self.parts, scaled(self.weight, self.values[0]), self.parts, _REACH))
        return found


def weights(ctx: Context, x: Term, domain: Term) -> Iterator[tuple[Term, Term]]:
    """Weights for a mean, each with its integral: those that are known to sum to 1, and equal ones."""
    for fact in reversed(ctx.facts) if domain.sort == RANGE else ():
        if fact.statement.op == "eq" and ONE in fact.statement.args:
            for side in fact.statement.args:
                if side.op == "integral" and side.args[1] == domain:
                    yield body_at(side, x), ONE
    if is_positive(ctx, count := mass(ctx, domain)):
        yield ONE, count


def ends_kept(
    ctx: Context, average: Average, phi: Term, reach: Reach, more: Iterable[End] = ()
) -> dict[End, list[Fact]]:
    """Ends that the values keep to almost surely: of those stated, `more`, zero, and the edges of φ's domain."""
    scopes = enter_all(ctx, average.draws, *average.values)
    inner, arguments = guessing(scopes), [inside_all(scopes, value) for value in average.values]
    drawn = frozenset(scope.variable for scope in scopes)
    relations = (statement for statement in inner.known if statement.op in ("le", "lt"))
    stated = (
        End(position, relation.args[not lower], lower)
        for relation in relations
        for position, own in enumerate(arguments)
        for lower in (True, False)
        if relation.args[lower] == own and drawn.isdisjoint(relation.args[not lower].free)
    )
    zeros = (End(position, ZERO, lower) for lower in (True, False) for position in range(len(arguments)))
    found: dict[End, list[Fact]] = {}
    for end in dict.fromkeys((*stated, *more, *zeros, *_edges_of_domain(phi))):
        if not any(_makes_idle(ctx, known, end) for known in found) and (
            weak := inner.attempt(end.holds(arguments), reach)
        ):
            strict = end._replace(strict=True)
            is_edge = not is_total(applied(phi, [end.value] * len(arguments)))
            better = inner.attempt(strict.holds(arguments), min(reach, Reach.DEFINEDNESS)) if is_edge else None
            own = [(end, weak), (strict, better)] if better else [(end, weak)]
            found[own[-1][0]] = [
                Fact(iterated(almost, average.draws, e.holds(average.values)), partial(leave_all, scopes, theorem))
                for e, theorem in own
            ]
    return found


def _makes_idle(ctx: Context, known: End, other: End) -> bool:
    """Whether the other end lies at or beyond one that is kept, so that it need not be tried."""
    inside = other.value <= known.value if known.lower else known.value <= other.value
    return known.position == other.position and bool(unless_stuck(partial(ctx.arithmetic, inside)))


def _edges_of_domain(phi: Term) -> Iterator[End]:
    """The points where a condition for φ to be defined changes, if it is linear in one argument."""
    *points, body = phi.args
    for condition in leaves(definedness(body)):
        if condition.op in ("le", "lt", "ne"):
            parts = {piece: a for a, piece in linear_parts(condition.args[0] - condition.args[1], frozenset(points))}
            for position, point in enumerate(points):
                if set(parts) - {ONE} == {point}:
                    root = -parts[ONE] / parts[point] if ONE in parts else ZERO
                    yield from (End(position, root, lower) for lower in (True, False))


def mean_within(ctx: Context, average: Average, end: End, facts: Sequence[Theorem]) -> list[Theorem]:
    """⊢ The mean keeps to an end, as the values do. It is at the end only if all the weight is."""
    draws, weight, value = average.draws, average.weight, average.values[end.position]
    gap, reached = scaled(weight, value - end.value if end.lower else end.value - value), end.reached(average.means)
    weighted = scaled(weight, value)
    parts = ((ONE, weighted), (-end.value, weight)) if end.lower else ((-ONE, weighted), (end.value, weight))
    linear = between(ctx, draws, parts, gap, parts, _REACH)
    sign = between(ctx.given(linear), draws, (), gap, only(gap), _REACH)
    weak = ctx.deduce(end._replace(strict=False).holds(average.means), linear, sign, *facts)
    at_end = ctx.assuming(reached)
    at_end = at_end.given(at_end.deduce(eq(expectation(draws, gap), 0), linear, *facts))
    at_end = at_end.given(vanishes(at_end, draws, gap))
    if not end.strict:
        each = reached >> eq(gap, 0)

        def idle(other: Context) -> Theorem:
            scopes = enter_all(other, draws, each)
            return leave_all(scopes, follows(inside_all(scopes, each), kernel.assume(~reached)))

        return [weak, ctx.cases(reached, lambda _: at_end.prove(iterated(almost, draws, each), _REACH), idle)]

    def weightless(inner: Context, here: Rename) -> Theorem:
        known = (inner.prove(here(fact), _REACH) for fact in (eq(gap, 0), end.holds(average.values)))
        return follows(here(integrated((), only(weight))) <= 0, *known)

    absurd = at_end.deduce(FALSE, between(at_end, draws, only(weight), ZERO, (), _REACH, weightless), *facts)
    return [follows(end.holds(average.means), weak, kernel.discharge(absurd, reached))]


def by_tangent(
    ctx: Context,
    average: Average,
    phi: Term,
    tangent: Tangent,
    facts: Sequence[Theorem] = (),
    cap: tuple[Term, Pointwise] | None = None,
) -> Theorem:
    """⊢ The first of the `sides` is the smaller if φ is convex, and else the greater. The means must be in its range.

    A `cap` is a constant on the other side of φ, with its proof at a point. It makes φ(values) integrable.
    """
    weight, means, (height, mean) = average.weight, average.means, average.sides(phi)
    slopes = [substitute(slope, dict(zip(tangent.centres, means, strict=True))) for slope in tangent.slopes]
    offset = add(applied(phi, means), *(-(s * m) for s, m in zip(slopes, means, strict=True)))
    line = (*((s, scaled(weight, value)) for s, value in zip(slopes, average.values, strict=True)), (offset, weight))
    spread = scaled(weight, applied(phi, average.values))

    def at_each_draw(inner: Context, here: Rename) -> Theorem:
        arguments, own = (*map(here, average.values), *means), here(weight)
        goal = here(on_side(tangent.convex, integrated((), line), spread))
        known = [cap[1](inner, here)] if cap else []
        if own is ONE or not tangent.edges:
            known.append(inner.use(tangent.theorem, *arguments, reach=_REACH))
        else:
            known.append(
                kernel.discharge(inner.assuming(own > 0).use(tangent.theorem, *arguments, reach=_REACH), own > 0)
            )
            known += [inner.prove(defined(side), _REACH) for side in goal.args]
        known += [] if own is ONE else [inner.prove(own >= 0, Reach.COMPARISON)]
        found = inner.deduce(goal, *known)
        return follows(goal & known[0].conclusion, found, known[0]) if cap else found

    ctx = ctx.given(*facts)
    beyond = ((cap[0], ONE),) if cap else only(spread)
    lower, upper = (line, beyond) if tangent.convex else (beyond, line)
    theorem = between(ctx, average.draws, lower, spread, upper, _REACH, at_each_draw)
    return ctx.deduce(on_side(tangent.convex, height, mean), theorem, *facts)
