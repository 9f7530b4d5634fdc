"""The sign of a term in a context, and the way in which a function moves with its argument there."""

from collections.abc import Callable
from functools import partial

from symbounds.prover.context import Context, Reach
from symbounds.prover.shapes import has_aggregate
from symbounds.rewriting.polynomials import Algebra, Polynomial
from symbounds.terms import TRUE, Term, is_never_negative
from symbounds.terms.functions import FUNCTIONS


def shows(ctx: Context, statement: Term) -> bool:
    """Whether a brief look proves a statement about signs."""
    reach = Reach.COMPARISON if has_aggregate(statement) else Reach.ARITHMETIC
    return statement is TRUE or ctx.attempt(statement, reach) is not None


def is_positive(ctx: Context, node: Term) -> bool:
    return bool(node.value > 0) if node.op == "num" else shows(ctx, node > 0)


def is_nonnegative(ctx: Context, node: Term) -> bool:
    return is_never_negative(node) or (node.op != "num" and shows(ctx, node >= 0))


def sign(ctx: Context, node: Term, *, strict: bool = False) -> int:
    """1 or −1, or 0 if neither is shown."""
    if node.op == "neg":
        return -sign(ctx, node.args[0], strict=strict)
    if node.op == "num":
        return int(node.value > 0) - int(node.value < 0)
    test = is_positive if strict else is_nonnegative
    return 1 if test(ctx, node) else -1 if test(ctx, -node) else 0


def direction(ctx: Context, node: Term, position: int) -> int:
    """1 if the term grows with this argument near its present value, −1 if it falls, and 0 if that is not shown.

    >>> from symbounds.terms import var
    >>> x = var("x")
    >>> direction(Context().assuming(x < 0), x**2, 0), direction(Context(), x**2, 0)
    (-1, 0)
    """
    argument, others = node.args[position], node.args[:position] + node.args[position + 1 :]
    match node.op:
        case "add" | "min" | "max":
            return 1
        case "neg":
            return -1
        case "mul":
            return sign(ctx, others[0] if len(others) == 1 else Term("mul", others)) if others else 1
        case "div" if position == 0:
            return sign(ctx, others[0])
        case "div":
            return -sign(ctx, others[0]) * abs(sign(ctx, argument))
        case "abs":
            return sign(ctx, argument)
        case "ipow":
            side = 1 if node.value > 0 and node.value % 2 else sign(ctx, argument)
            return (side * side if node.value % 2 else side) * (1 if node.value > 0 else -1)
        case "pow" | "zpow" if position == 0:
            return sign(ctx, others[0]) if node.op == "pow" or is_nonnegative(ctx, argument) else 0
        case "pow" | "zpow":
            return sign(ctx, others[0] - 1) if is_positive(ctx, others[0]) else 0
    row = FUNCTIONS.get(node.op)
    for way, spans in ((1, row.increasing), (-1, row.decreasing)) if row else ():
        if any((row and span == row.usual) or shows(ctx, span.contains(argument)) for span in spans):
            return way
    return 0


def algebra_in(
    ctx: Context, *, keeping: bool = False, value: Callable[[Term], Polynomial | None] | None = None
) -> Algebra:
    """With `keeping`, a square such as (E f − E g)² is not multiplied out."""
    algebra = Algebra(partial(is_positive, ctx), partial(is_nonnegative, ctx), value=value)
    return Algebra(algebra.positive, algebra.nonnegative, has_aggregate, value) if keeping else algebra
