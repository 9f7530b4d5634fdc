"""Where a drawn variable lies because of the kind of its law: in its range, at one of two points, and so on."""

from collections.abc import Callable, Iterable, Iterator

from symbounds import kernel
from symbounds.kernel import Theorem
from symbounds.prover import null_sets
from symbounds.prover.bounds import interval_of
from symbounds.prover.clauses import instances_at
from symbounds.prover.context import Context, Fact, Reach
from symbounds.prover.scopes import Scope, enter, leave_all, stated_under
from symbounds.prover.shapes import integrals
from symbounds.terms import (
    RANGE,
    Term,
    almost,
    body_at,
    density,
    eq,
    integers,
    is_numeric,
    is_total,
    rebound,
    unbind,
    var,
    within,
)

SUPPORTS: list[Callable[[Context, Term, Term], Iterable[Fact]]] = []
"""The same for other kinds of law."""


def support(ctx: Context, x: Term, domain: Term) -> Iterator[Fact]:
    """What the kind of measure implies, and what carries over from a measure that dominates it."""

    def fact(body: Term, proof: Callable[..., Theorem], *arguments: object) -> Fact:
        return Fact(almost(x, domain, body), lambda: proof(ctx, *arguments))

    for more in SUPPORTS:
        yield from more(ctx, x, domain)
    if domain.sort == RANGE:
        yield fact(within(x, domain), null_sets.in_range, x, domain)
    elif domain.op == "two_point":
        yield fact(eq(x, domain.args[1]) | eq(x, domain.args[2]), null_sets.two_points, x, domain)
    elif (
        domain.op == "mixture" and is_numeric(x.sort) and (within_ends := _range_of_values(ctx, x, domain)) is not None
    ):
        yield fact(within_ends, null_sets.in_mixture, x, domain, within_ends)
    elif domain.op == "product":
        for coordinate in _of_coordinates(ctx, x, domain):
            i, indices, each = rebound(coordinate.statement, x)
            yield fact(almost(i, indices, body_at(each, x[i])), null_sets.in_coordinates, coordinate, domain)
    for statement, continuity in ctx.known.items():
        if statement.op == "continuous" and statement.args[0] == domain:
            yield fact(density(domain, statement.args[1], x) > 0, null_sets.positive_density, statement)
            for sure in stated_under(ctx, statement.args[1]):
                yield fact(body_at(sure.statement, x), null_sets.transferred, continuity, sure)


def _range_of_values(ctx: Context, x: Term, law: Term) -> Term | None:
    """Under the law of a bounded variable, its bounds."""
    scopes: list[Scope] = []
    while law.op == "mixture":
        scopes.append(enter(scopes[-1].ctx if scopes else ctx.reserving(x), *unbind(law)))
        law = scopes[-1].inside(unbind(law)[2])
    if law.op != "two_point" or law.args[1] != law.args[2]:
        return None
    found = interval_of(scopes[-1].ctx, law.args[1], frozenset(scope.variable for scope in scopes), Reach.COMPARISON)
    return None if found is None else (found.low <= x) & (x <= found.high)


def _of_coordinates(ctx: Context, sample: Term, law: Term) -> Iterator[Fact]:
    """Facts of the form "for each i, almost surely under the i-th factor"."""
    i, count, factor = unbind(law)
    leaves = (*ctx.known, *(clause.route.leaf for clause in ctx.clauses))
    stated = any(s.op == "almost" and s.args[1].sort == factor.sort for s in leaves)
    implied = any(node.args[1].sort == factor.sort and _is_partial(node) for s in leaves for node in integrals(s))
    if factor.op not in ("two_point", "weighted") and not stated and not implied:
        return
    index = enter(ctx.reserving(sample), i, integers(1, count), factor)
    inside = index.ctx.given(*instances_at(index.ctx, index.variable)) if implied else index.ctx
    coordinate = enter(inside, var("x", factor.sort.parts[0]), index.inside(factor))
    for statement in coordinate.granted:
        yield _lifted(index, coordinate, statement)


def _is_partial(node: Term) -> bool:
    """Whether an integral, in being defined, says something of its integrand."""
    return not is_total(unbind(node)[2])


def _lifted(index: Scope, coordinate: Scope, statement: Term) -> Fact:
    whole = almost(index.variable, index.domain, almost(coordinate.variable, coordinate.domain, statement))
    return Fact(whole, lambda: leave_all([index, coordinate], kernel.assume(statement)))
