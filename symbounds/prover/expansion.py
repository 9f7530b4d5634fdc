"""Rewriting one integral in terms of simpler ones."""

from collections.abc import Iterator

from symbounds import kernel
from symbounds.kernel import Theorem
from symbounds.prover.context import Context, Reach, follows, tried
from symbounds.prover.exchange import coordinate_of, marginal
from symbounds.prover.monotone import between
from symbounds.prover.shapes import Depth, linear_parts
from symbounds.terms import FALSE, ONE, RANGE, Term, defined, eq, integers, integral, num, unbind

FEW_TERMS = 10


def by_linearity(ctx: Context, node: Term, reach: Reach, *, deep: bool) -> Theorem | None:
    """⊢ ∫ Σ a·f = Σ a·∫f, if the integrand is such a sum and its pieces can be shown integrable."""
    x, domain, body = unbind(node)
    if x not in body.free:
        return tried(lambda: ctx.apply(kernel.constant(node), reach))
    whole = integrands(ctx) - set(_bodies(node))
    plain = (((ONE, body),), *([linear_parts(body, frozenset({x}), whole=whole)] if deep else []))
    depths = list(Depth)[1:] if deep else [Depth.SURFACE]
    options = (linear_parts(body, frozenset({x}), depth, kept) for depth in depths for kept in (whole, ()))
    parts = next((option for option in options if option not in plain), None)
    if parts is None:
        return None
    inner = max(reach, Reach.UNFOLDING if deep else Reach.LINEARITY)
    return tried(lambda: between(ctx, ((x, domain),), parts, body, parts, inner))


def integrands(ctx: Context) -> set[Term]:
    """Those of the integrals known to be defined. Their own parts may not be integrable."""
    known = (statement.args[0] for statement in ctx.known if statement.op == "defined")
    return {body for node in known for body in _bodies(node) if body.op in ("add", "integral")}


def _bodies(node: Term) -> Iterator[Term]:
    while node.op == "integral":
        node = unbind(node)[2]
        yield node


def unrolls(ctx: Context, node: Term) -> bool:
    """Whether this is a sum with few terms, or with one more than another in sight."""
    return _one_fewer(ctx, node) is not None


def _one_fewer(ctx: Context, node: Term) -> Term | None:
    ends = node.args[1].args
    if node.args[1].sort != RANGE or len(ends) != 2:
        return None
    if ends[0].op == ends[1].op == "num":
        return num(ends[1].value - 1) if ends[1].value - ends[0].value < FEW_TERMS else None
    highs = (other.args[1].args[-1] for other in ctx.integrals if other.args[0] == node.args[0])
    return next((high for high in highs if ends[1] in (high + 1, 1 + high) or high == ends[1] - 1), None)


def _unrolled(ctx: Context, node: Term) -> Theorem:
    low, high = node.args[1].args
    if ctx.attempt(high < low, Reach.ARITHMETIC):
        return empty_sum(ctx, node)
    rule, _ = last_term(ctx, node, _one_fewer(ctx, node))
    return ctx.apply(rule, Reach.COMPARISON)


def last_term(ctx: Context, node: Term, high: Term | None) -> tuple[Theorem, Term]:
    """⊢ A sum is its last term plus the sum up to `high`, where that is defined; and that shorter sum."""
    rule = ctx.apply(kernel.last_term(node), Reach.ARITHMETIC)
    first, last = rule.conclusion.args[1].args[1].args
    shorter = first if high is None else Term("integral", (first.args[0], integers(first.args[1].args[0], high)))
    renamed = [ctx.apply(kernel.congruence(first, shorter), Reach.ARITHMETIC)] if shorter != first else []
    return follows(defined(shorter + last) >> eq(node, shorter + last), rule, *renamed), shorter


def empty_sum(ctx: Context, node: Term) -> Theorem:
    """⊢ A sum with no terms is 0."""
    index, domain, body = unbind(node)
    return between(
        ctx,
        ((index, domain),),
        (),
        body,
        (),
        pointwise=lambda inner, here: follows(here(eq(body, 0)), inner.arithmetic(FALSE)),
    )


def by_measure(ctx: Context, node: Term, reach: Reach) -> Theorem | None:
    """⊢ The integral equals what the kind of its measure makes of it."""
    x, domain, body = unbind(node)
    if unrolls(ctx, node):
        return tried(lambda: _unrolled(ctx, node))
    if domain.op == "two_point":
        return tried(lambda: ctx.apply(kernel.two_point_expectation(node), reach))
    if domain.op == "mixture" and not domain.alias:
        return tried(lambda: ctx.apply(kernel.disintegration(node), reach))
    if (j := coordinate_of(node)) is not None:
        return tried(lambda: marginal(ctx, node, j, reach))
    if domain.op == "product" and body.op == "integral" and body.args[1] == integers(1, domain.args[1]):
        from symbounds.lemmas.independence import mean_of_coordinates

        if found := tried(lambda: mean_of_coordinates(ctx, node, reach)):
            return found
    if domain.sort != RANGE and body.op == "integral" and body.args[1].sort == RANGE and x not in body.args[1].free:
        i, indices, summand = unbind(body)
        if i is not x and i not in domain.free:
            return tried(lambda: ctx.apply(kernel.tonelli(integral(i, indices, integral(x, domain, summand))), reach))
    return None
