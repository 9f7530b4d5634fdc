"""Jensen's inequality, as monotonicity against a tangent plane."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from symbounds.derivation.reasons import Situation, rule
from symbounds.kernel import RuleError, Theorem
from symbounds.prover.clauses import instances
from symbounds.prover.context import Context, Reach, follows, lemma
from symbounds.prover.monotone import between, only
from symbounds.prover.scopes import enter_all, inside_all, leave_all
from symbounds.prover.shapes import Combination
from symbounds.tactics.integration import claimed_law
from symbounds.tactics.jensen_ends import arbitrary_draws, as_values, range_of
from symbounds.tactics.jensen_planes import End, applied, cap, on_side, plane, tangent_everywhere, tangent_within
from symbounds.terms import (
    ONE,
    Draws,
    Sort,
    Term,
    add,
    almost,
    defined,
    expectation,
    iterated,
    substitute,
    var,
)


@rule("Jensen's inequality")
def jensen(
    at: Situation, function: Callable[..., Term], variables: tuple[Term, ...], law: Draws | None = None
) -> Theorem:
    """φ(E X) ≤ E φ(X) if φ is convex where X lies, and the reverse if it is concave. X may be several variables."""
    phi: Term = function  # type: ignore[assignment]
    law = claimed_law(at) if law is None else law
    if len(phi.args) - 1 != len(variables):
        raise RuleError(f"the function takes {len(phi.args) - 1} arguments, and is given {len(variables)}")
    for drawn in phi.free.intersection(dict(law)):
        raise RuleError("the function must not depend on ", drawn, ", which is averaged over")
    means, spread = [expectation(law, variable) for variable in variables], applied(phi, variables)
    value, mean = applied(phi, means), expectation(law, spread)
    ctx = at.ctx.given(*instances(at.ctx, [mean, *means])).require(*map(defined, means))
    ends: Sequence[End] = ()
    tangent = tangent_everywhere(phi)
    if tangent is None:
        ctx, ends = range_of(ctx, phi, variables, law)
        tangent = tangent_within(ctx, phi, ends)
    ctx = ctx.given(_at_each_draw(ctx, law, tangent.theorem, *variables, *means))
    slopes = [substitute(slope, dict(zip(tangent.centres, means, strict=True))) for slope in tangent.slopes]
    capped = cap(ctx, phi, ends, tangent.convex) if ends and defined(mean) not in ctx.known else None
    ctx = ctx.given(_at_each_draw(ctx, law, capped[1], *variables)) if capped else ctx.require(defined(mean))
    general = _integrated(tuple(drawn.sort for drawn, _ in law), len(variables), tangent.convex, bool(capped))
    values = (*as_values(law, spread, *variables), value, *slopes, *(capped[:1] if capped else ()))
    return follows(on_side(tangent.convex, value, mean), ctx.apply(ctx.instance(general, *values)))


def _at_each_draw(ctx: Context, law: Draws, theorem: Theorem, *values: Term) -> Theorem:
    scopes = enter_all(ctx, law, *values)
    inner = scopes[-1].ctx
    return leave_all(scopes, inner.apply(inner.instance(theorem, *(inside_all(scopes, node) for node in values))))


@lru_cache(maxsize=64)
def _integrated(points: tuple[Sort, ...], count: int, convex: bool, capped: bool) -> Theorem:
    """If g is on one side of a plane through (E X, v), then E g is on that side of v. A cap makes g integrable."""
    unknowns, law, (g, *variables) = arbitrary_draws(points, count + 1)
    value, bound, slopes = var("v"), var("c"), [var(f"s{k}") for k in range(count)]
    means, mean = [expectation(law, variable) for variable in variables], expectation(law, g)
    offset = add(value, *(-s * m for s, m in zip(slopes, means, strict=True)))
    line: Combination = (*zip(slopes, variables, strict=True), (offset, ONE))
    beyond: Combination = ((bound, ONE),) if capped else only(g)

    def proof(ctx: Context) -> Theorem:
        lower, upper = (line, beyond) if convex else (beyond, line)
        return follows(on_side(convex, value, mean), between(ctx, law, lower, g, upper, Reach.DEFINEDNESS))

    assumptions = [
        *map(defined, means),
        iterated(almost, law, on_side(convex, plane(value, slopes, variables, means), g)),
        iterated(almost, law, on_side(convex, g, bound)) if capped else defined(mean),
    ]
    return lemma([*unknowns, value, *slopes, *([bound] if capped else [])], assumptions, proof)
