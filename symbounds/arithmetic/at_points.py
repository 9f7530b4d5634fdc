"""Terms at one point, in exact rationals as far as they go and then in balls. A refutation rests on this."""

import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import partial, reduce
from math import ceil, floor

from symbounds.certificates import balls
from symbounds.certificates.polynomials import bits
from symbounds.errors import SymboundsError
from symbounds.limits import seconds_left
from symbounds.terms import Term, domain_condition, eq, num, strict_arguments, substitute
from symbounds.terms.functions import FUNCTIONS, Function

Value = Fraction | balls.Ball
Point = Mapping[Term, Fraction | Term]
PRECISIONS = (128, 1024, 8192)
_MAX_BITS = 100_000
_RELATIONS = {"le": (-1, 0), "lt": (-1,), "eq": (0,), "ne": (-1, 1)}


class Undefined(SymboundsError):
    """The top operator of `term` is applied outside its domain."""

    def __init__(self, term: Term) -> None:
        super().__init__(f"{term!r} is undefined")
        self.term = term


class Undecided(SymboundsError):
    """The precision is too low to tell, or the term is not plain arithmetic."""


class Evaluator:
    """Use it inside `balls.precision`. `equal` may prove a closed equation, which balls never can."""

    def __init__(self, point: Point, equal: Callable[[Term], bool] | None = None) -> None:
        self._point, self._equal = point, equal
        self._values: dict[int, tuple[Value, Term]] = {}

    def holds(self, statement: Term) -> bool:
        seconds_left()
        op, args = statement.op, statement.args
        if op in _RELATIONS:
            return self._all(lambda side: self.undefined_part(side) is None, args) and (
                self._compare(*args) in _RELATIONS[op]
            )
        match op:
            case "true" | "false":
                return op == "true"
            case "defined":
                return self.undefined_part(args[0]) is None
            case "not":
                return not self.holds(args[0])
            case "and":
                return self._all(self.holds, args)
            case "or":
                return not self._all(lambda part: not self.holds(part), args)
            case "implies":
                return self.holds(~args[0] | args[1])
            case "iff":
                return self.holds(args[0]) == self.holds(args[1])
        raise Undecided(op)

    @staticmethod
    def _all(test: Callable[[Term], bool], parts: tuple[Term, ...]) -> bool:
        """One part that fails settles it, even if another is undecided."""
        doubt = None
        for part in parts:
            try:
                if not test(part):
                    return False
            except Undecided as error:
                doubt = error
        if doubt:
            raise doubt
        return True

    def undefined_part(self, node: Term) -> Term | None:
        try:
            self.value(node)
        except Undefined as error:
            return error.term
        return None

    def value(self, node: Term) -> Value:
        if id(node) not in self._values:
            seconds_left()
            value = self._value(node)
            if isinstance(value, Fraction) and bits(value) > _MAX_BITS:
                value = balls.ball(value)
            self._values[id(node)] = value, node
        return self._values[id(node)][0]

    def _compare(self, left: Term, right: Term) -> int:
        a, b = _alike(self.value(left), self.value(right))
        if a < b or a > b:
            return -1 if a < b else 1
        if isinstance(a, Fraction) or left == right:
            return 0
        values = {x: num(v) if isinstance(v, Fraction) else v for x, v in self._point.items()}
        if self._equal and self._equal(substitute(eq(left, right), values)):
            return 0
        raise Undecided("two values are too close to compare")

    def _value(self, node: Term) -> Value:
        op = node.op
        if op == "var" and node in self._point:
            given = self._point[node]
            return given if isinstance(given, Fraction) else self.value(given)
        if op == "ite":
            return self.value(node.args[1 if self.holds(node.args[0]) else 2])
        if op not in _OPERATIONS and op not in ("num", "undefined", "ipow", "pow", "floor", "ceil"):
            raise Undecided(op)
        args = [self.value(arg) for arg in strict_arguments(node)]
        if not self.holds(domain_condition(node)):
            raise Undefined(node)
        if op == "num":
            return node.value
        if op in ("floor", "ceil"):
            return self._rounded(node, args[0])
        if op in ("pow", "sqrt") and self._compare(node.args[0], num(0)) == 0:
            return Fraction(0)
        if op in ("ipow", "pow"):
            return _power(args[0], args[1] if op == "pow" else Fraction(node.value))
        return _OPERATIONS[op](*args)

    def _rounded(self, node: Term, value: Value) -> Fraction:
        if isinstance(value, Fraction):
            return Fraction(floor(value) if node.op == "floor" else ceil(value))
        if not (value.rad() < balls.ball(Fraction(1, 4)) and abs(value) < 2**8192):
            raise Undecided("the integer part is not known")
        nearest = int((value + balls.ball(Fraction(1, 2))).mid().floor().unique_fmpz())
        if not abs(value - nearest) < 1:
            raise Undecided("the integer part is not known")
        side = self._compare(node.args[0], num(nearest))
        return Fraction(nearest + (min(side, 0) if node.op == "floor" else max(side, 0)))


def as_ball(value: Value) -> balls.Ball:
    return balls.ball(value) if isinstance(value, Fraction) else value


def _alike(a: Value, b: Value) -> tuple[Value, Value]:
    return (a, b) if isinstance(a, Fraction) and isinstance(b, Fraction) else (as_ball(a), as_ball(b))


def _power(base: Value, exponent: Value) -> Value:
    if isinstance(exponent, Fraction) and exponent.denominator == 1:
        whole = exponent.numerator
        if isinstance(base, Fraction) and (base in (0, 1, -1) or bits(base) * abs(whole) <= _MAX_BITS):
            return base ** (whole if base not in (0, 1, -1) or not whole else 2 - whole % 2)
        if 0 < whole <= 8:
            return reduce(operator.mul, [as_ball(base)] * whole)  # Arb has no power of a ball around zero.
        if bits(exponent) <= 1024:
            return as_ball(base) ** whole
    return (as_ball(exponent) * as_ball(base).log()).exp()


def _folded(exact: Callable[..., Value], method: str | None = None) -> Callable[..., Value]:
    def step(a: Value, b: Value) -> Value:
        a, b = _alike(a, b)
        return exact(a, b) if method is None or isinstance(a, Fraction) else getattr(a, method)(b)

    return lambda *values: reduce(step, values)


def _applied(row: Function, *args: Value) -> Value:
    exact = row.exact(*args) if all(isinstance(arg, Fraction) for arg in args) else None
    return row.enclosure(*map(as_ball, args)) if exact is None else exact


_OPERATIONS: dict[str, Callable[..., Value]] = {
    "pi": balls.pi,
    "add": _folded(operator.add),
    "mul": _folded(operator.mul),
    "div": _folded(operator.truediv),
    "min": _folded(min, "min"),
    "max": _folded(max, "max"),
    "zpow": _power,
    "neg": operator.neg,
    "abs": abs,
    **{name: partial(_applied, row) for name, row in FUNCTIONS.items()},
}


def truth(statement: Term, point: Point | None = None, equal: Callable[[Term], bool] | None = None) -> bool | None:
    """Whether a statement is true at a point, or None if that cannot be told."""
    for precision in PRECISIONS:
        with balls.precision(precision):
            try:
                return Evaluator(point or {}, equal).holds(statement)
            except Undecided:
                continue
    return None


def enclose(node: Term, point: Point | None = None, precision: int = 128) -> balls.Ball:
    """An Arb ball around the value of a term. Raises `Undefined` or `Undecided`."""
    with balls.precision(precision):
        return as_ball(Evaluator(point or {}).value(node))
