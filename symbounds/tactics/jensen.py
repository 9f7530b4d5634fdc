"""Jensen's inequality as a rule: it finds where the variables lie, and whether the function is convex there."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import permutations, product
from typing import cast

from symbounds import kernel
from symbounds.arithmetic import Effort
from symbounds.derivation.reasons import Situation, rule
from symbounds.kernel import RuleError, Theorem
from symbounds.prover.averages import Average, by_tangent, ends_kept, mean_within
from symbounds.prover.bounds import bounded
from symbounds.prover.clauses import instances
from symbounds.prover.context import Context, Reach, follows, unless_stuck
from symbounds.prover.monotone import Pointwise, between
from symbounds.prover.scopes import enter_all, inside_all, leave_all
from symbounds.prover.shapes import Combination, presupposed
from symbounds.prover.tangents import End, applied, on_side, plain_arguments, tangent_everywhere, tangent_within
from symbounds.tactics.claims import claimed_function, claimed_law
from symbounds.terms import ONE, ZERO, Draws, Term, almost, conj, defined, eq, expectation, greatest, iterated, least


@rule("Jensen's inequality")
def jensen(
    at: Situation,
    function: Callable[..., Term] | None = None,
    variables: tuple[Term, ...] | None = None,
    law: Draws | None = None,
) -> Theorem:
    """φ(E X) ≤ E φ(X) if φ is convex where X lies, and the reverse if it is concave. X may be several variables."""
    phi = cast("Term | None", function)
    if phi is None or variables is None:
        claimed, variables = claimed_function(at)
        phi = claimed if phi is None else phi
    law = claimed_law(at) if law is None else law
    if len(phi.args) - 1 != len(variables):
        raise RuleError(f"the function takes {len(phi.args) - 1} arguments, and is given {len(variables)}")
    for drawn in phi.free.intersection(dict(law)):
        raise RuleError("the function must not depend on ", drawn, ", which is averaged over")
    average = Average(law, variables, tuple(expectation(law, variable) for variable in variables))
    mean = average.sides(phi)[1]
    ctx = at.ctx.given(*instances(at.ctx, [mean, *average.means])).require(*map(defined, average.means))
    ends: Sequence[End] = ()
    tangent = tangent_everywhere(phi, True) or tangent_everywhere(phi, False)
    if tangent is None:
        ctx, ends = _range_of(ctx, average, phi)
        tangent = tangent_within(ctx, phi, ends)
    cap = _cap(ctx, average, phi, ends, tangent.convex) if ends and defined(mean) not in ctx.known else None
    return by_tangent(ctx if cap else ctx.require(defined(mean)), average, phi, tangent, cap=cap)


def _range_of(ctx: Context, average: Average, phi: Term) -> tuple[Context, list[End]]:
    """Ends that φ's arguments keep to, and the context that says so of them and of their means. There φ is defined."""
    parameters = (c for c in presupposed(defined(phi.args[-1])) if c.free.isdisjoint(phi.args[:-1]))
    ctx = ctx.given(*filter(None, map(ctx.attempt, parameters)))
    ends = ends_kept(ctx, average, phi, Reach.UNFOLDING, _by_intervals(ctx, average))
    ctx = ctx.given(*(fact.theorem for facts in ends.values() for fact in facts))
    ctx = ctx.given(*(theorem for end in ends for theorem in mean_within(ctx, average, end, ())))
    ctx = ctx.require(iterated(almost, average.draws, defined(applied(phi, average.values))))
    return ctx.given(_defined_at_means(ctx, average, phi, list(ends))), list(ends)


def _by_intervals(ctx: Context, average: Average) -> Iterator[End]:
    for position, mean in enumerate(average.means):
        if interval := bounded(ctx, mean, Reach.UNFOLDING):
            (low, _), (_, high) = (relation.args for relation in interval.conclusion.args)
            yield from (End(position, _simplified(ctx, low), True), End(position, _simplified(ctx, high), False))


def _simplified(ctx: Context, end: Term) -> Term:
    """Interval arithmetic on a mean of n terms leaves 0 and 1 in disguise."""
    return next((c for c in (ZERO, ONE, -ONE) if end.args and unless_stuck(partial(ctx.arithmetic, eq(end, c)))), end)


def _defined_at_means(ctx: Context, average: Average, phi: Term, ends: list[End]) -> Theorem:
    """kl(q ‖ 0) needs q = 0. So where one mean is at an end another may have to be, and is as its variable is."""
    means, points = average.means, plain_arguments(ctx, phi, "x")
    within, finite = conj(*(end.holds(points) for end in ends)), defined(applied(phi, points))
    links = []
    for first, second in permutations((end for end in ends if not end.strict), 2):
        link = first.reached(points) >> second.reached(points)
        if first.position != second.position and (
            forced := unless_stuck(partial(ctx.arithmetic, conj(within, finite, first.reached(points)) >> link.args[1]))
        ):
            at_end = ctx.assuming(first.reached(means))
            scopes = enter_all(at_end, average.draws, *average.values)
            arguments = [inside_all(scopes, value) for value in average.values]
            sure = leave_all(scopes, scopes[-1].ctx.use(kernel.generalise(forced, *points), *arguments))
            constant: Combination = ((second.value, ONE),)
            same = between(at_end.given(sure), average.draws, constant, average.values[second.position], constant)
            ctx = ctx.given(kernel.discharge(follows(second.reached(means), same), first.reached(means)))
            links.append(link)
    general = kernel.generalise(ctx.prove(conj(within, *links) >> finite), *points)
    return ctx.use(general, *means)


def _cap(ctx: Context, average: Average, phi: Term, ends: Sequence[End], convex: bool) -> tuple[Term, Pointwise] | None:
    """A constant on the other side of φ from its tangents, from its values at the corners of the range."""
    points = plain_arguments(ctx, phi, "x")
    corners = product(*([end.value for end in ends if end.position == k] for k in range(len(points))))
    values = (applied(phi, corner) for corner in corners)
    finite = [value for value in values if unless_stuck(partial(ctx.arithmetic, defined(value)))]
    bound, value = (greatest if convex else least)(ZERO, *finite), applied(phi, points)
    claim = conj(*(end.holds(points) for end in ends), defined(value)) >> on_side(convex, value, bound)
    theorem = unless_stuck(partial(ctx.arithmetic, claim, effort=Effort.FULL))
    if theorem is None:
        return None
    general = kernel.generalise(theorem, *points)
    return bound, lambda inner, here: inner.use(general, *map(here, average.values))
