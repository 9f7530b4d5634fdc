"""Sums and products as lists of operands, each added or subtracted, multiplied by or divided by.

>>> from symbounds.terms import var
>>> x, y = var("x"), var("y")
>>> summands(x - (y - 2)), factors(-x / (2 * y))
([(1, x), (-1, y), (1, 2)], [(1, -1), (1, x), (-1, 2), (-1, y)])
"""

from collections.abc import Sequence

from symbounds.terms import ONE, ZERO, Term, num

Operand = tuple[int, Term]
"""1 or −1, and a term."""


def inverse(operands: Sequence[Operand]) -> list[Operand]:
    return [(-sign, node) for sign, node in operands]


def summands(node: Term, unfold: bool = False) -> list[Operand]:
    """With `unfold`, it looks inside named terms."""
    match "" if node.alias and not unfold else node.op:
        case "add":
            return [operand for arg in node.args for operand in summands(arg, unfold)]
        case "neg":
            return inverse(summands(node.args[0], unfold))
    return [] if node == ZERO else [(1, node)]


def factors(node: Term, unfold: bool = False) -> list[Operand]:
    """A minus sign is the factor −1."""
    match "" if node.alias and not unfold else node.op:
        case "mul":
            return [operand for arg in node.args for operand in factors(arg, unfold)]
        case "div":
            return [*factors(node.args[0], unfold), *inverse(factors(node.args[1], unfold))]
        case "neg":
            return [(1, num(-1)), *factors(node.args[0], unfold)]
    return [] if node == ONE else [(1, node)]
