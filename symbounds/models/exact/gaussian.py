"""Means under a Gaussian, and so integrals on the line, of what is piecewise a polynomial times exp of a quadratic.

The integrand is expanded on an interval. A comparison that changes inside the interval splits it, and both halves start
again. Ends do not matter, since single points are null.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from functools import reduce
from typing import NamedTuple, TypeVar

from flint import fmpq

from symbounds.models import reals
from symbounds.models.exact.evaluator import Bindings, ExactEvaluator, Truth
from symbounds.models.patterns import bound_variables
from symbounds.models.reals import ONE, ZERO, Number, OutOfReach, Undefined, inverse, sign, total
from symbounds.models.values import Table, Value
from symbounds.terms import (
    FUNCTIONS,
    GAUSSIAN,
    INT,
    REAL,
    Term,
    body_at,
    domain_condition,
    eq,
    fresh,
    greatest,
    indicator,
    ite,
    lam,
    num,
    ordered,
    rebound,
    sequence,
    unbind,
    var,
)
from symbounds.terms import integral as mean

MOST_TERMS, MOST_PIECES = 200, 200
Result = TypeVar("Result")
_HALF = fmpq(1, 2)


class ExponentialTerm(NamedTuple):
    """factor · x^power · exp(slope · x + curvature · x²)"""

    factor: Number
    power: int = 0
    slope: Number = ZERO
    curvature: Number = ZERO


class _Split(Exception):
    def __init__(self, point: Number) -> None:
        self.point = point


def is_built_on(law: Term) -> bool:
    """Whether the law is the Gaussian, or comes from it by weighting and mixing."""
    return law == GAUSSIAN or (law.op in ("weighted", "mixture") and is_built_on(law.args[1]))


def draws_from(law: Term) -> bool:
    """Whether it is a sample or a process of independent draws from one law that is built on the Gaussian."""
    if law.op not in ("product", "process"):
        return False
    *places, step = law.args[0].args
    return step.sort == GAUSSIAN.sort and is_built_on(step) and step.free.isdisjoint(places)


def total_mass(law: Term) -> Term:
    """That one of those draws has a law."""
    step = law.args[0].args[-1]
    return mean(fresh(var("x"), step), step, num(1)) >= 1


def by_first_draw(node: Term) -> Term:
    """A mean or a sure statement under such a law, as one under its first draw. To read another is out of reach."""
    x, i = fresh(var("x"), node, *bound_variables(node)), var("i", INT)
    path = sequence(i, ite(eq(i, 1), x, var("a later draw")))
    return Term(node.op, (lam(x, body_at(node, path)), node.args[1].args[0].args[-1]))


def integral(evaluator: ExactEvaluator, node: Term, scope: Bindings) -> Number:
    x, body = _under_gaussian(evaluator, node, scope)
    pieces = _Pieces(evaluator, x).each(lambda piece: piece.expanded(body, scope))
    return total(_integrated(evaluator.functions, one, low, high) for low, high, terms in pieces for one in terms)


def almost(evaluator: ExactEvaluator, node: Term, scope: Bindings) -> Truth:
    variable, law, body = unbind(node)
    if law == GAUSSIAN:
        return all(holds for _, _, holds in _Pieces(evaluator, variable).each(lambda piece: piece.holds(body, scope)))
    return sign(integral(evaluator, mean(variable, law, indicator(~body)), scope)) == 0


def _under_gaussian(evaluator: ExactEvaluator, node: Term, scope: Bindings) -> tuple[Term, Term]:
    """The variable and the integrand of the same mean, taken under the Gaussian itself."""
    while (law := node.args[1]) != GAUSSIAN:
        if not (is_defined := evaluator.truth(domain_condition(law), scope)):
            raise Undefined if is_defined is False else OutOfReach("a law may be undefined")
        x, base, inner = rebound(law, node)
        node = mean(
            x, base, inner * body_at(node, x) if law.op == "weighted" else Term("integral", (node.args[0], inner))
        )
    x, _, body = unbind(node)
    return x, body


class _Pieces:
    """`low` and `high` are the ends of the interval at hand, or None where it has none."""

    def __init__(self, evaluator: ExactEvaluator, x: Term) -> None:
        self.evaluator, self.x = evaluator, x
        self.low: Number | None = None
        self.high: Number | None = None
        # Balls cannot show that a root found twice is the same, so what a term gave on a wider interval is kept.
        self._roots: dict[tuple[object, ...], tuple[int, list[Number]]] = {}
        self._signs: list[int] = []

    def each(self, ask: Callable[[_Pieces], Result]) -> Iterator[tuple[Number | None, Number | None, Result]]:
        waiting: list[tuple[Number | None, Number | None]] = [(None, None)]
        for _ in range(MOST_PIECES):
            self.low, self.high = waiting.pop()
            try:
                yield self.low, self.high, ask(self)
            except _Split as split:
                waiting += [(self.low, split.point), (split.point, self.high)]
            except Undefined:
                raise OutOfReach("a part of an integrand on the line is undefined") from None
            if not waiting:
                return
        raise OutOfReach("an integrand on the line has too many pieces")

    def expanded(self, term: Term, scope: Bindings) -> list[ExponentialTerm]:
        if self.x not in term.free:
            return _merged([ExponentialTerm(self.evaluator.value(term, scope))])
        args = term.args

        def part(inner: Term) -> list[ExponentialTerm]:
            return self.expanded(inner, scope)

        match term.op:
            case "var":
                return [ExponentialTerm(ONE, 1)]
            case "add":
                return _merged([one for arg in args for one in part(arg)])
            case "mul" | "neg":
                return reduce(_product, map(part, args), [ExponentialTerm(-ONE if term.op == "neg" else ONE)])
            case "ipow" if 0 <= term.value <= MOST_TERMS:
                return reduce(_product, [part(args[0])] * term.value, [ExponentialTerm(ONE)])
            case "div" if len(below := part(args[1])) == 1 and not below[0].power:
                factor, _, slope, curvature = below[0]
                return _product(part(args[0]), [ExponentialTerm(inverse(factor), 0, -slope, -curvature)])
            case "exp":
                constant, slope, curvature = _quadratic(part(args[0]))
                return [ExponentialTerm(self.evaluator.functions.exp(constant), 0, slope, curvature)]
            case "ite":
                return part(args[1 if self.holds(args[0], scope) else 2])
            case "abs":
                return part(-args[0] if self._sign(args[0], scope) < 0 else args[0])
            case "min" | "max":
                return part(reduce(lambda a, b: ite(a <= b if term.op == "min" else b <= a, a, b), args))
            case "maximum" if self.x not in args[1].free and len(places := self.evaluator.value(args[1], scope).points):
                return part(greatest(*(body_at(term, num(int(place))) for place in places)))
            case "sqrt" if len(square := part(args[0])) == 1 and square[0][1:] == (2, ZERO, ZERO):
                size = self.evaluator.functions.sqrt(square[0].factor)
                return [ExponentialTerm(size * fmpq(self._sign(self.x, scope)), 1)]
            case "integral":
                return self._inner_mean(term, scope)
            case "app":
                return _merged([ExponentialTerm(self._entry(term, scope))])
        raise OutOfReach(f"a mean under a Gaussian has no closed form here, because of {term.op}")

    def _entry(self, term: Term, scope: Bindings) -> Value:
        """A table is a step function of each real argument, so it is constant between the points where one steps."""
        (function, *arguments), frame = term.args, self.evaluator.frame
        table, points = self.evaluator.value(function, scope), []
        for argument in arguments:
            if self.x not in argument.free:
                points.append(self.evaluator.value(argument, scope))
            elif argument.sort == REAL:
                passed = sum(self._sign(argument - num(reals.to_fraction(c)), scope) >= 0 for c in frame.levels[1:])
                points.append(frame.levels[passed])
        if not isinstance(table, Table) or len(points) < len(arguments):
            raise OutOfReach("a function of a Gaussian variable is not a step function of it")
        if (entry := table.entries[frame.position(points, function.sort, table.by_type)]) is None:
            raise Undefined
        return entry

    def _inner_mean(self, term: Term, scope: Bindings) -> list[ExponentialTerm]:
        variable, law, body = rebound(term, self.x)
        if self.x not in law.free:
            outcomes = self.evaluator.value(law, scope)
            parts = (
                _product([ExponentialTerm(weight)], self.expanded(body, {**scope, variable: point}))
                for point, weight in outcomes
            )
            return _merged([one for terms in parts for one in terms])
        if law.op != "two_point" or law.args[0].op != "num" or law.args[0].value != 1 or law.args[1] != law.args[2]:
            raise OutOfReach("a law depends on a Gaussian variable")
        self.expanded(law.args[1], scope)
        return self.expanded(body_at(term, law.args[1]), scope)

    def holds(self, statement: Term, scope: Bindings) -> bool:
        args, op = statement.args, statement.op
        if self.x not in statement.free and (truth := self.evaluator.truth(statement, scope)) is not None:
            return truth
        if op in ("le", "lt", "eq", "ne") and all(arg.sort.kind in ("real", "integer") for arg in args):
            return self._sign(args[1] - args[0], scope) in {"le": (0, 1), "lt": (1,), "eq": (0,), "ne": (-1, 1)}[op]
        if op == "app":
            return bool(self._entry(statement, scope))
        if op in ("and", "or"):
            return (all if op == "and" else any)(self.holds(arg, scope) for arg in args)
        if op in ("not", "implies"):
            return not self.holds(args[0], scope) or (op == "implies" and self.holds(args[1], scope))
        if op == "defined" and args[0].op == "two_point":
            return self.holds(domain_condition(args[0]), scope) and all(
                self.expanded(arg, scope) is not None for arg in args[0].args
            )
        raise OutOfReach(f"an event under a Gaussian has no closed form here, because of {op}")

    def _sign(self, term: Term, scope: Bindings) -> int:
        """Throughout the interval, but for single points."""
        key = (term, *(scope.get(name) for name in ordered(term.free)))
        start = len(self._signs)
        terms = self.expanded(term, scope)
        # The expansion is the same wherever the comparisons inside the term come out the same.
        key += tuple(self._signs[start:])
        if key not in self._roots:
            self._roots[key] = self._factored(terms)
        result, roots = self._roots[key]
        for root in roots:
            if self.high is not None and (root is self.high or (root is not self.low and sign(root - self.high) >= 0)):
                result = -result
            elif self.low is None or (root is not self.low and sign(root - self.low) > 0):
                raise _Split(root)
        self._signs.append(result)
        return result

    def _factored(self, terms: list[ExponentialTerm]) -> tuple[int, list[Number]]:
        """The sign far to the right, and the points at which it changes."""
        c, b, a = _quadratic([ExponentialTerm(terms[0].factor, terms[0].power % 2)] if len(terms) == 1 else terms)
        if not sign(a):
            return (sign(b), [-c * inverse(b)]) if sign(b) else (sign(c), [])
        if sign(square := b * b - a * c * fmpq(4)) <= 0:
            return sign(a), []
        root = self.evaluator.functions.sqrt(square)
        return sign(a), [(side - b) * inverse(a) * _HALF for side in (root, -root)]


def _merged(terms: list[ExponentialTerm]) -> list[ExponentialTerm]:
    if len(terms) > MOST_TERMS:
        raise OutOfReach("an integrand on the line has too many terms")
    factors: dict[tuple[int, Number, Number], Number] = {}
    for one in terms:
        factors[one[1:]] = factors.get(one[1:], ZERO) + one.factor
    return [ExponentialTerm(factor, *shape) for shape, factor in factors.items() if factor]


def _product(first: list[ExponentialTerm], second: list[ExponentialTerm]) -> list[ExponentialTerm]:
    return _merged(
        [
            ExponentialTerm(a.factor * b.factor, a.power + b.power, a.slope + b.slope, a.curvature + b.curvature)
            for a, b in itertools.product(first, second)
        ]
    )


def _quadratic(terms: list[ExponentialTerm]) -> tuple[Number, Number, Number]:
    if any(one.power > 2 or one.slope or one.curvature for one in terms):
        raise OutOfReach("an exponent or a comparison under a Gaussian is not quadratic")
    constant, linear, square = (total(one.factor for one in terms if one.power == power) for power in range(3))
    return constant, linear, square


def _integrated(
    functions: reals.Transcendentals, one: ExponentialTerm, low: Number | None, high: Number | None
) -> Number:
    """Against the Gaussian density, by parts from the power 0 upward."""
    factor, power, slope, curvature = one
    precision, norm = ONE - curvature * fmpq(2), inverse(functions.sqrt(functions.pi() * fmpq(2)))
    falls = sign(precision)
    endless = [way for end, way in ((low, -1), (high, 1)) if end is None]
    if falls < 0 or (not falls and any(sign(slope) != -way for way in endless)):
        raise OutOfReach("an integral on the line may diverge")

    def rise(k: int) -> Number:
        """That of x^k · exp(slope · x − precision · x²/2) over the interval."""
        ends = [(end, way) for end, way in ((low, -ONE), (high, ONE)) if end is not None]
        return total(
            way * reals.integer_power(x, k) * functions.exp(slope * x - precision * x * x * _HALF) for x, way in ends
        )

    if not falls and not sign(slope):
        return factor * norm * rise(power + 1) * fmpq(1, power + 1)
    if not falls:
        moment: Number = ZERO
        for k in range(power + 1):
            moment = (rise(k) - moment * fmpq(k)) * inverse(slope)
        return factor * norm * moment
    centre, scale = slope * inverse(precision), functions.sqrt(precision)
    below, above = (
        limit if end is None else functions.tabled(FUNCTIONS["Phi"], [(end - centre) * scale])
        for end, limit in ((low, ZERO), (high, ONE))
    )
    before, moment = ZERO, (above - below) * functions.exp(slope * centre * _HALF) * inverse(scale)
    for k in range(power):
        before, moment = moment, (slope * moment + before * fmpq(k) - norm * rise(k)) * inverse(precision)
    return factor * moment
