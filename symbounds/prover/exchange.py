"""Exchanging the order of integrals, and expectations under products and mixtures."""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from symbounds import kernel
from symbounds.kernel import Theorem
from symbounds.matching import replace
from symbounds.prover.context import Context, Reach, consequent, follows, lemma, unless_stuck
from symbounds.prover.monotone import Rename, equal
from symbounds.prover.shapes import unused
from symbounds.terms import (
    INT,
    ONE,
    RANGE,
    REAL,
    Draws,
    Sort,
    Term,
    body_at,
    defined,
    eq,
    expectation,
    function,
    integral,
    is_never_negative,
    lam,
    measure_on,
    mul,
    operands,
    product,
    rebound,
    sequence_of,
    unbind,
    var,
)


def reordered(ctx: Context, draws: Draws, f: Term, order: Sequence[Term], reach: Reach = Reach.FULL) -> Theorem:
    """⊢ The integral of f is the same with its variables drawn in another order. It must be defined as given."""
    start, current, steps = expectation(draws, f), list(draws), list[Theorem]()
    for target, variable in enumerate(order):
        for position in range(next(k for k, draw in enumerate(current) if draw[0] is variable), target, -1):
            before = expectation(tuple(current[position - 1 :]), f)
            current[position - 1], current[position] = current[position], current[position - 1]
            steps.append(_swap_under(ctx.given(*steps), tuple(current[: position - 1]), before, reach))
    return ctx.given(*steps).prove(eq(start, expectation(tuple(current), f)), reach)


def _swap_under(ctx: Context, outer: Draws, before: Term, reach: Reach) -> Theorem:
    _, after = consequent(kernel.tonelli(before)).args
    return equal(ctx, outer, after, before, reach, lambda inner, here: inner.apply(kernel.tonelli(here(before)), reach))


def coordinate_of(node: Term) -> Term | None:
    """The index j, if this is an expectation under a product of a function of the j-th coordinate alone."""
    sample, law, body = unbind(node)
    for part in body.walk() if law.op == "product" else ():
        if part.op == "index" and part.args[0] is sample and part.args[1].free <= node.free:
            return part.args[1] if sample not in replace(body, part, _point(node)).free else None
    return None


def marginal(ctx: Context, node: Term, j: Term, reach: Reach = Reach.FULL) -> Theorem:
    """⊢ E g(X_j) under a product is E g under its j-th factor."""
    sample, law, body = unbind(node)
    x = _point(node)
    return ctx.use(_marginal(x.sort), *law.args, j, lam(x, replace(body, sample[j], x)), reach=reach)


def _point(node: Term) -> Term:
    return unused(var("x", unbind(node.args[1])[2].sort.parts[0]), node)


@lru_cache(maxsize=64)
def _marginal(points: Sort) -> Theorem:
    i, j, n, x, sample = var("i", INT), var("j", INT), var("n", INT), var("x", points), var("X", sequence_of(points))
    factor = var("P", function(INT, measure_on(points), partial=True))
    g = var("g", function(points, REAL, partial=True))
    law = product(i, n, factor(i))
    whole, single = integral(sample, law, g(sample[j])), integral(x, factor(j), g(x))

    def proof(ctx: Context) -> Theorem:
        rule = kernel.independence(whole, j)
        _, redrawn = consequent(rule).args
        draws = ((sample, law), (x, factor(j)))
        f = unbind(unbind(redrawn)[2])[2]
        ctx = ctx.given(equal(ctx, draws, abs(f), abs(g(x))), equal(ctx, draws, f, g(x)))
        value = ctx.apply(kernel.constant(expectation(draws, g(x))))
        return follows(eq(whole, single), ctx.apply(rule), value, *ctx.sources)

    return lemma([factor, n, j, g], [j >= 1, j <= n, defined(law), defined(single)], proof)


class Nested(NamedTuple):
    """The integral over `outer` of factor · (the integral over `inner` of body)."""

    outer: tuple[Term, Term]
    factor: Term
    inner: tuple[Term, Term]
    body: Term

    @property
    def integrand(self) -> Term:
        return self.body if self.factor is ONE else self.factor * self.body

    @property
    def swapped(self) -> Term:
        return expectation((self.inner, self.outer), self.integrand)


def inner_integral(node: Term) -> Nested | None:
    """The parts of a double integral whose inner domain does not depend on the outer variable."""
    x, domain, body = rebound(node)
    factors = operands(body, "mul")
    inner = [factor for factor in factors if factor.op == "integral" and x in factor.free]
    if len(inner) != 1 or x in inner[0].args[1].free:
        return None
    y, law, f = rebound(inner[0], body, x, domain)
    return Nested((x, domain), mul(*(factor for factor in factors if factor is not inner[0])), (y, law), f)


def _tonelli(ctx: Context, node: Term) -> Theorem:
    if node.args[1].sort != RANGE and is_never_negative(node):
        ctx = ctx.given(ctx.prove(defined(node), Reach.UNFOLDING))
    return ctx.apply(kernel.tonelli(node), Reach.UNFOLDING)


def exchanged(ctx: Context, node: Term) -> Theorem | None:
    """⊢ A double integral equals the one in the other order, if it converges absolutely."""
    found = inner_integral(node)
    if found is None:
        return None
    (x, domain), (y, law) = found.outer, found.inner
    merged, body = integral(y, law, found.integrand), body_at(node, x)
    orders = [integral(x, domain, merged), found.swapped][:: -1 if law.sort == RANGE else 1]
    swaps = filter(None, (unless_stuck(partial(_tonelli, ctx, order)) for order in orders))
    swap = ctx.session.once(("exchange", domain, law), partial(next, swaps, None))

    def moved_inside(inner: Context, here: Rename) -> Theorem:
        variable, own, integrand = unbind(here(merged))
        return inner.apply(kernel.linearity(variable, own, [(integrand.args[0], integrand.args[1])]), Reach.UNFOLDING)

    def proof(swap: Theorem) -> Theorem:
        draws, inside = (found.outer,), found.factor is not ONE
        same = [equal(ctx.given(swap), draws, body, merged, Reach.DEFINEDNESS, moved_inside)] if inside else []
        return follows(eq(node, found.swapped), swap, *same)

    return swap and unless_stuck(partial(proof, swap))
