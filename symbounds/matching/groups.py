"""Sums and products as the matcher takes them apart and puts them together."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import prod
from typing import NamedTuple

from symbounds.rewriting.operands import Operand, factors, summands
from symbounds.terms import Term, add, mul, num


class Operation(NamedTuple):
    split: Callable[[Term, bool], list[Operand]]
    """The operands of a term. The flag says whether to look inside named terms."""
    join: Callable[[Sequence[Operand]], Term]


def _sum(operands: Sequence[Operand]) -> Term:
    constant = sum(sign * node.value for sign, node in operands if _is_literal(node))
    rest = [node if sign > 0 else -node for sign, node in operands if not _is_literal(node)]
    return add(*rest, *([num(constant) if constant > 0 or not rest else -num(-constant)] if constant else []))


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


SUMS, PRODUCTS = Operation(summands, _sum), Operation(factors, _product)
