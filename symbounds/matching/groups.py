"""Sums and products as lists of operands, each added or subtracted, multiplied by or divided by."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import prod
from typing import NamedTuple

from symbounds.terms import ONE, ZERO, Term, add, mul, num

Operand = tuple[int, Term]
"""1 or −1, and a term."""


class Operation(NamedTuple):
    split: Callable[[Term, bool], list[Operand]]
    """The operands of a term. The flag says whether to look inside named terms."""
    join: Callable[[Sequence[Operand]], Term]


def inverse(operands: Sequence[Operand]) -> list[Operand]:
    return [(-sign, node) for sign, node in operands]


def _summands(node: Term, unfold: bool) -> list[Operand]:
    match "" if node.alias and not unfold else node.op:
        case "add":
            return [operand for arg in node.args for operand in _summands(arg, unfold)]
        case "neg":
            return inverse(_summands(node.args[0], unfold))
    return [] if node == ZERO else [(1, node)]


def _sum(operands: Sequence[Operand]) -> Term:
    constant = sum(sign * node.value for sign, node in operands if _is_literal(node))
    rest = [node if sign > 0 else -node for sign, node in operands if not _is_literal(node)]
    return add(*rest, *([num(constant) if constant > 0 or not rest else -num(-constant)] if constant else []))


def _factors(node: Term, unfold: bool) -> list[Operand]:
    match "" if node.alias and not unfold else node.op:
        case "mul":
            return [operand for arg in node.args for operand in _factors(arg, unfold)]
        case "div":
            return [*_factors(node.args[0], unfold), *inverse(_factors(node.args[1], unfold))]
        case "neg":
            return [(1, num(-1)), *_factors(node.args[0], unfold)]
    return [] if node == ONE else [(1, node)]


def _product(operands: Sequence[Operand]) -> Term:
    literals = [operand for operand in operands if _is_literal(operand[1]) and operand[1].value]
    constant = Fraction(prod(node.value**sign for sign, node in literals))
    top, bottom = (
        [*([num(k)] if k != 1 else []), *(o[1] for o in operands if o[0] == sign and o not in literals)]
        for sign, k in ((1, abs(constant.numerator)), (-1, constant.denominator))
    )
    size = num(abs(constant)) if len(literals) == len(operands) else mul(*top) / mul(*bottom) if bottom else mul(*top)
    return size if constant > 0 else -size


def _is_literal(node: Term) -> bool:
    return node.op == "num" and not node.alias


SUMS, PRODUCTS = Operation(_summands, _sum), Operation(_factors, _product)
