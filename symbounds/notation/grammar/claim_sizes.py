"""The limits on the size of a claim, and on the time to read it."""

import decimal
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import reduce
from time import monotonic
from typing import TypeVar

from symbounds.errors import InputError
from symbounds.terms import Term

MAX_LENGTH = 20_000
MAX_BRACKETS = 100
MAX_DEPTH = 100
MAX_DIGITS = 4000
MAX_EXPONENT = 1_000_000

TOO_LARGE = f"a number may have at most {MAX_DIGITS} digits before or after the point"
_UNKNOWN = Decimal("nan")
_Item = TypeVar("_Item")


def in_time(items: Iterable[_Item], deadline: float) -> Iterator[_Item]:
    """The items, for as long as there is time. The first always comes."""
    for count, item in enumerate(items):
        if count and monotonic() > deadline:
            raise TimeoutError
        yield item


def check_size(statement: Term, place: str) -> None:
    """Refuse a term that is too deep, or has a constant such as 9**9**9 that is too large to write out."""
    context = decimal.Context(prec=20, Emax=MAX_DIGITS, Emin=-MAX_DIGITS, traps=[decimal.Overflow, decimal.Subnormal])
    estimates: dict[int, Decimal] = {}

    def estimate(node: Term, depth: int) -> Decimal:
        if depth > MAX_DEPTH:
            raise InputError(f"{place}: operations are nested more than {MAX_DEPTH} deep")
        if node.op == "ipow" and abs(node.value) > MAX_EXPONENT:
            raise InputError(f"{place}: an integer exponent may be at most {MAX_EXPONENT}")
        if id(node) not in estimates:
            estimates[id(node)] = _value(node, [estimate(arg, depth + 1) for arg in node.args], context)
        return estimates[id(node)]

    try:
        estimate(statement, 0)
    except (decimal.Overflow, decimal.Subnormal):
        raise InputError(f"{place}: a constant is too large or too small: {TOO_LARGE}") from None


def _value(node: Term, args: list[Decimal], context: decimal.Context) -> Decimal:
    match node.op:
        case "num":
            return context.divide(node.value.numerator, node.value.denominator)
        case "neg":
            return context.minus(args[0])
        case "add":
            return reduce(context.add, args)
        case "mul":
            return reduce(context.multiply, args)
        case "div":
            return context.divide(*args)
        case "ipow":
            return context.power(args[0], node.value)
        case "factorial" | "Gamma" if args[0].is_finite() and args[0] > 1:
            return context.power(context.divide(args[0], 3), args[0])
        case "pow" | "zpow":
            return context.power(*args)
    return _UNKNOWN
