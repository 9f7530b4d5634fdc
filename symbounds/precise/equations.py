"""Solving a hypothesis such as 1/α + 1/γ = 1 for one of its variables."""

from functools import lru_cache

from symbounds.terms import ONE, ZERO, Term, add, exp, log, mul, substitute


@lru_cache(maxsize=256)
def solution(equation: Term, unknown: Term) -> Term:
    """A candidate for the unknown, to be tried in the equation.

    It is right if the unknown occurs once under invertible operators, or if the equation is linear in it.
    """
    side, other = equation.args[0] - equation.args[1], ZERO
    while side is not unknown:
        holders = [k for k, part in enumerate(side.args) if unknown in part.free]
        undone = _undone(side, holders[0], other) if len(holders) == 1 else None
        if undone is None:
            at_zero, at_one = (substitute(side, {unknown: value}) for value in (ZERO, ONE))
            return (other - at_zero) / (at_one - at_zero)
        side, other = side.args[holders[0]], undone
    return other


def _undone(node: Term, position: int, value: Term) -> Term | None:
    """The argument at `position` that gives the node this value."""
    rest = [part for k, part in enumerate(node.args) if k != position]
    match node.op:
        case "add":
            return value - add(*rest)
        case "mul":
            return value / mul(*rest)
        case "div":
            return rest[0] / value if position else value * rest[0]
        case "pow" | "zpow":
            return log(value) / log(rest[0]) if position else value ** (1 / rest[0])
        case "ipow" if node.value:
            return 1 / value if node.value == -1 else value ** (ONE / node.value)
    return {"neg": -value, "exp": log(value), "log": exp(value), "sqrt": value**2}.get(node.op)
