"""The meaning of each operator, over arrays."""

from __future__ import annotations

import operator
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any

import numpy as np

from symbounds.limits import seconds_left
from symbounds.models import patterns
from symbounds.models.arrays import array_laws
from symbounds.models.arrays.layout import (
    TRUE,
    Array,
    Cloud,
    Numbers,
    Rows,
    Unsupported,
    Values,
    axis,
    check_cells,
    check_size,
    looked_up,
    padded,
    rearranged,
    stacked,
    taken,
)
from symbounds.models.exact.quantifiers import is_finite
from symbounds.models.reals import from_fraction
from symbounds.models.values import Frame
from symbounds.terms import PROP, Draws, Sort, Term, continuous, domain_condition, is_numeric, is_total, opened, unbind

LONGEST_LIST = 2000


@dataclass(eq=False)
class Axes:
    """One more bound variable. `memory` holds the terms whose innermost variable it is."""

    parent: Axes | None = None
    variable: Term | None = None
    value: Array = None
    rank: int = 1
    memory: dict[Any, Array] = field(default_factory=dict)

    def bind(self, variable: Term, value: Array, axes: int = 1) -> Axes:
        return Axes(self, variable, value, self.rank + axes)


@dataclass(frozen=True)
class Slot:
    """The index of a sum that runs over the letters of a sequence, not its positions."""

    letters: Array


class ArrayEvaluator:
    def __init__(self, frame: Frame, values: Values, numbers: Numbers, notes: patterns.Notes) -> None:
        self.frame, self.values, self.numbers, self.note = frame, values, numbers, notes
        self.root = Axes()

    def value(self, term: Term, scope: Axes) -> Array:
        while scope.parent and scope.variable not in term.free:
            scope = scope.parent
        if term.op == "var":
            return scope.value if scope.parent else self.values.get(term)
        if not (term.alias or term.op in _REMEMBERED):
            return self._compute(term, scope)
        key = self.note.number(term)
        if key not in scope.memory:
            scope.memory[key] = self._compute(term, scope)
        return scope.memory[key]

    def _compute(self, term: Term, scope: Axes) -> Array:
        seconds_left()
        if term.sort == PROP and term.op != "app":
            return self.statement(term, scope)
        if special := _SPECIAL.get(term.op):
            return special(self, term, scope)
        numbers, args = self.numbers, [self.value(arg, scope) for arg in term.args]
        if term.op == "pair":
            return tuple(args)
        if term.op in ("first", "second"):
            if not is_total(term):
                raise Unsupported
            return args[0][term.op == "second"]
        check_size(*args)
        match term.op:
            case "num":
                return self.note(term, _literal, numbers)
            case "add" | "mul":
                return reduce(getattr(operator, term.op), args)
            case "neg":
                return -args[0]
            case "max":
                return reduce(lambda a, b: numbers.apply("max", a, b), args)
            case "min":
                return -reduce(lambda a, b: numbers.apply("max", a, b), [-arg for arg in args])
            case "ceil":
                return -numbers.apply("floor", -args[0])
            case "ipow":
                return self._power(args[0], term.value)
            case "zpow":
                return self._powers(args[0], numbers.integers(args[1]))
            case "undefined" if is_numeric(term.sort):
                return numbers.only_where(-TRUE, self._constant(0))
            case "undefined" | "gaussian" | "lam":
                raise Unsupported
        if numbers.prefers_expansion(term.op):
            return self.guarded(
                self.value(self.note(term, domain_condition), scope),
                self.value(self.note(term, patterns.expansion), scope),
                term.sort,
            )
        return numbers.apply(term.op, *args)

    def _constant(self, value: int) -> Array:
        return self.numbers.of_integers(np.array([value]))

    def _power(self, base: Array, exponent: int) -> Array:
        if exponent == 0:
            return self.numbers.only_where(self.numbers.defined(base), self._constant(1))
        if exponent < 0:
            return self._power(self.numbers.apply("div", self._constant(1), base), -exponent)
        if exponent % 2:
            return base if exponent == 1 else base * self._power(base, exponent - 1)
        half = self.numbers.apply("abs", self._power(base, exponent // 2))
        return half * half

    def _powers(self, base: Array, exponents: Array) -> Array:
        """By repeated squaring, with an exponent for each cell."""

        def where(mask: Array, yes: Array, no: Array) -> Array:
            return rearranged(lambda a, b: np.where(mask, a, b), yes, no)

        result, left = self._power(base, 0), np.abs(exponents)
        if (exponents < 0).any():
            base = where(exponents < 0, self._power(base, -1), base)
        while left.any():
            result, left = where(left % 2 == 1, result * base, result), left // 2
            base = self._power(base, 2) if left.any() else base
        return result

    def statement(self, term: Term, scope: Axes) -> Array:
        if term.op == "forall":
            return self.for_all(term, scope)
        if term.op == "almost":
            cloud, inner = self.opened(term, scope)
            truth = self.value(unbind(term)[2], inner)
            return np.minimum(np.where(cloud.positive, truth, 1.0).min(0), cloud.defined)
        args = [self.value(arg, scope) for arg in term.args]
        match term.op:
            case "le" | "lt":
                check_size(*args)
                return self.numbers.below(args[0], args[1], term.op == "lt")
            case "eq":
                return array_laws.equal(args[0], args[1], term.args[0].sort, self.numbers)
            case "ne":
                both = np.minimum(*(self.defined(arg, term.args[0].sort) for arg in args))
                return np.minimum(both, -array_laws.equal(args[0], args[1], term.args[0].sort, self.numbers))
            case "defined":
                return self.defined(args[0], term.args[0].sort)
            case "continuous":
                return array_laws.continuous(args[0], args[1], term.args[0].sort.parts[0], self.numbers, scope.rank)
        check_size(*args)
        return _CONNECTIVES[term.op](*args)

    def for_all(self, term: Term, scope: Axes) -> Array:
        variable, body = opened(term)
        if not is_finite(variable.sort):
            raise Unsupported
        return self.over(variable, self.every(variable.sort, scope.rank), body, scope)

    def every(self, sort: Sort, rank: int) -> Array:
        """One value of each class, along a new axis."""
        count = 2 if sort == PROP else self.frame.count(sort)
        check_cells(8 * count)
        if sort.kind == "sequence" and self.frame.length > 32:
            raise Unsupported
        return array_laws.representatives(sort, axis(np.arange(count), rank), self.frame, self.numbers)

    def over(self, variable: Term, values: Array, body: Term, scope: Axes) -> Array:
        """The worst that the body is over values that run along a new axis."""
        return padded(self.value(body, scope.bind(variable, values)), scope.rank + 1).min(0)

    def defined(self, value: Array, sort: Sort) -> Array:
        if isinstance(value, Cloud):
            return value.defined + np.zeros(1)
        if sort.kind == "pair":
            return np.minimum(*map(self.defined, value, sort.parts))
        return self.numbers.defined(value) if is_numeric(sort) else TRUE

    def opened(self, binder: Term, scope: Axes) -> tuple[Cloud, Axes]:
        variable, domain, body = unbind(binder)
        return self._open(((variable, domain),), body, scope)

    def _open(self, draws: Draws, body: Term, scope: Axes) -> tuple[Cloud, Axes]:
        """The first measure along a new axis, and the scope in which the variable runs over its points."""
        variable, domain = draws[0]
        symmetric = patterns.is_iid(domain) and self._is_exchangeable(draws, body, scope)
        key = (variable, self.note.number(domain), symmetric)
        if key not in scope.memory:
            if symmetric:
                factor = self.value(unbind(domain)[2], scope).at_rank(scope.rank)
                outside = array_laws.origin(variable.sort.parts[0], self.numbers)
                cloud = array_laws.by_type(factor, self.integer(domain.args[1], scope), outside, self.numbers)
            else:
                cloud = self.value(domain, scope).at_rank(scope.rank)
            scope.memory[key] = cloud, scope.bind(variable, cloud.points)
        opened: tuple[Cloud, Axes] = scope.memory[key]
        return opened

    def _is_exchangeable(self, draws: Draws, body: Term, scope: Axes) -> bool:
        domain = draws[0][1]
        length = self.integer(domain.args[1], scope)
        if length < 1 or not array_laws.prefers_type_classes(self.value(unbind(domain)[2], scope).size, length):
            return False
        tables = self.values.by_type() if length == self.frame.length else frozenset()
        return bool(self.note(body, patterns.is_exchangeable, draws, tables))

    def drawn(self, draws: Draws, body: Term, scope: Axes) -> tuple[list[Cloud], Axes]:
        clouds = []
        for start in range(len(draws)):
            cloud, scope = self._open(draws[start:], body, scope)
            clouds.append(cloud)
        return clouds, scope

    def integer(self, term: Term, scope: Axes) -> int:
        values = self.numbers.integers(self.value(term, scope))
        if values.min() != values.max():
            raise Unsupported
        return int(values.flat[0])

    def guarded(self, truth: Array, value: Array, sort: Sort) -> Array:
        """The value where the statement is true; elsewhere undefined, or false."""
        if np.all(truth > 0):
            return value
        if isinstance(value, Cloud):
            return replace(value, defined=np.minimum(value.defined, truth))
        if sort == PROP:
            return np.minimum(value, truth)
        if not is_numeric(sort):
            raise Unsupported
        return self.numbers.only_where(truth + np.zeros(1), value)

    def _integral(self, term: Term, scope: Axes) -> Array:
        variable, domain, body = unbind(term)
        sequence = self.note(term, patterns.summed_sequence)
        rows = None if sequence is None else self.value(sequence, scope)
        if rows is not None and rows.counts is not None and rows.length == self.integer(domain.args[1], scope):
            counts = stacked(rows.counts, scope.rank)
            cloud = Cloud(None, self.numbers.of_integers(counts), counts > 0, scope.rank)
            inner = scope.bind(variable, Slot(stacked(rows.letters, scope.rank)))
        else:
            cloud, inner = self.opened(term, scope)
        mean = self.numbers.expect(cloud.weights, cloud.positive, self.value(body, inner), scope.rank)
        return self.guarded(cloud.defined, mean, term.sort)

    def _maximum(self, term: Term, scope: Axes) -> Array:
        cloud, inner = self.opened(term, scope)
        if not cloud.positive.all() or cloud.size > LONGEST_LIST:
            raise Unsupported
        values = self.value(unbind(term)[2], inner)
        parts = (taken(values, np.array([position]), scope.rank) for position in range(cloud.size))
        return reduce(lambda a, b: self.numbers.apply("max", a, b), parts)

    def _range(self, term: Term, scope: Axes) -> Cloud:
        ends = [self.numbers.integers(self.value(arg, scope)) for arg in term.args]
        if len(ends) == 1:
            raise Unsupported
        check_cells(8 * int(ends[1].max() - ends[0].min()) * max(ends[0].size, ends[1].size))
        points = axis(np.arange(ends[0].min(), max(ends[1].max(), ends[0].min()) + 1), scope.rank)
        inside = (ends[0] <= points) & (points <= ends[1])
        return Cloud(self.numbers.of_integers(points), self.numbers.of_integers(inside), inside, scope.rank)

    def _two_point(self, term: Term, scope: Axes) -> Cloud:
        chance, *points = (self.value(arg, scope) for arg in term.args)
        zero, one, sort, below = self._constant(0), self._constant(1), term.sort.parts[0], self.numbers.below
        conditions = [below(zero, chance, False), below(chance, one, False), *(self.defined(p, sort) for p in points)]
        weights, signs = [chance, one + -chance], [below(zero, chance, True), below(chance, one, True)]
        kept = 1 if term.args[0].op == "num" and term.args[0].value == 1 else 2
        columns = (stacked(part[:kept], scope.rank) for part in (points, weights, list(map(array_laws.decided, signs))))
        return Cloud(*columns, scope.rank, False, np.sign(reduce(np.minimum, conditions)))  # type: ignore[call-arg]

    def _mixture(self, term: Term, scope: Axes) -> Cloud:
        outer, inner = self.opened(term, scope)
        return array_laws.mixed(outer, self.value(unbind(term)[2], inner), self.numbers)

    def _weighted(self, term: Term, scope: Axes) -> Cloud:
        variable, domain, body = unbind(term)
        base = self.value(domain, scope).at_rank(scope.rank)
        density = self.value(body, scope.bind(variable, base.points))
        check_size(base.weights, density)
        charged = array_laws.decided(
            np.where(base.positive, self.numbers.below(self._constant(0), density, True), -1.0)
        )
        weights = rearranged(lambda a, b: np.where(charged, a, b), base.weights * density, self._constant(0))
        defined = np.sign(self.value(self.note(term, domain_condition), scope))
        return Cloud(base.points, weights, charged, scope.rank, base.dense, defined)

    def _each(self, term: Term, length: int, scope: Axes) -> list[Array]:
        index, body = opened(term)
        if length > LONGEST_LIST:
            raise Unsupported
        return [self.value(body, scope.bind(index, self._constant(i), axes=0)) for i in range(1, length + 1)]

    def _product(self, term: Term, scope: Axes) -> Cloud:
        factors = self._each(term, self.integer(term.args[1], scope), scope)
        return array_laws.product(
            factors, array_laws.origin(term.sort.parts[0].parts[0], self.numbers), scope.rank, self.numbers
        )

    def _application(self, term: Term, scope: Axes) -> Array:
        by_type, position, defined = term.args[0] in self.values.by_type(), np.zeros(1, int), TRUE
        for argument, sort in zip(term.args[1:], term.args[0].sort.parts, strict=False):
            if argument.op == "sequence" and is_total(argument):
                point = Rows(tuple(self._each(argument, self.frame.length, scope)), None, self.frame.length)
            else:
                point = self.value(argument, scope)
            code = array_laws.classify(point, sort, self.frame, self.numbers, by_type)
            check_size(position, code)
            position = position * self.frame.count(sort, by_type) + code
            defined = defined if is_total(argument) else np.minimum(defined, self.defined(point, sort))
        return self.guarded(defined, looked_up(self.value(term.args[0], scope), position, scope.rank), term.sort)

    def _index(self, term: Term, scope: Axes) -> Array:
        position = self.value(term.args[1], scope)
        if isinstance(position, Slot):
            return position.letters
        return array_laws.coordinate(self.value(term.args[0], scope), self.numbers.integers(position), scope.rank)

    def _choice(self, term: Term, scope: Axes) -> Array:
        truth, first, second = (self.value(arg, scope) for arg in term.args)
        if not isinstance(first, Cloud):
            return self.numbers.choose(truth, first, second)
        first, second = first.at_rank(scope.rank), second.at_rank(scope.rank)
        if first.size != second.size:
            raise Unsupported
        fields = [(one.points, one.weights, one.positive, one.defined + np.zeros(1)) for one in (first, second)]
        points, weights, positive, defined = self.numbers.choose(truth, *fields)
        dense = first.dense and second.dense
        return Cloud(first.points if dense else points, weights, positive, scope.rank, dense, defined)

    def _density(self, term: Term, scope: Axes) -> Array:
        first, second, point = (self.value(arg, scope) for arg in term.args)
        sort, numbers = term.args[0].sort.parts[0], self.numbers
        (above, _), (below, possible) = (
            array_laws.mass(one, point, sort, numbers, scope.rank) for one in (first, second)
        )
        if not possible.all():
            below = rearranged(lambda a, b: np.where(possible, a, b), below, self._constant(1))
        check_size(above, below)
        dominated = self.value(self.note(term, _domination), scope)
        return self.guarded(
            np.minimum(dominated, self.defined(point, sort)), numbers.apply("div", above, below), term.sort
        )

    def _unlisted(self, term: Term, scope: Axes) -> Array:
        raise Unsupported


def _literal(term: Term, numbers: Numbers) -> Array:
    return numbers.of([from_fraction(term.value)])


def _domination(density: Term) -> Term:
    return continuous(*density.args[:2])


_REMEMBERED = frozenset(
    {"integral", "mixture", "product", "continuous", "range", "app", "two_point", "density", "sqrt", "weighted"}
)
_SPECIAL: dict[str, Callable[[ArrayEvaluator, Term, Axes], Array]] = {
    "integral": ArrayEvaluator._integral,
    "maximum": ArrayEvaluator._maximum,
    "range": ArrayEvaluator._range,
    "two_point": ArrayEvaluator._two_point,
    "mixture": ArrayEvaluator._mixture,
    "product": ArrayEvaluator._product,
    "app": ArrayEvaluator._application,
    "index": ArrayEvaluator._index,
    "ite": ArrayEvaluator._choice,
    "density": ArrayEvaluator._density,
    "weighted": ArrayEvaluator._weighted,
    "sequence": ArrayEvaluator._unlisted,
    "process": ArrayEvaluator._unlisted,
}
_CONNECTIVES: dict[str, Callable[..., Array]] = {
    "true": lambda: TRUE,
    "false": lambda: -TRUE,
    "not": np.negative,
    "and": lambda *parts: reduce(np.minimum, parts),
    "or": lambda *parts: reduce(np.maximum, parts),
    "implies": lambda a, b: np.maximum(-a, b),
    "iff": lambda a, b: np.minimum(np.maximum(-a, b), np.maximum(a, -b)),
}
