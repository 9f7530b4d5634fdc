"""The meaning of each operator on finite domains. A statement is True, False, or None where it could not be decided."""

from __future__ import annotations

import itertools
import math
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, reduce
from typing import TypeAlias

from flint import arb, fmpq, fmpz

from symbounds.limits import seconds_left
from symbounds.models import patterns, reals
from symbounds.models.reals import ONE, ZERO, Imprecise, Number, OutOfReach, RealBall, Undefined, sign
from symbounds.models.values import (
    Computed,
    FiniteLaw,
    Frame,
    Listed,
    Table,
    TypeClass,
    Value,
    coordinate,
    equal,
    listed,
    origin,
    timed,
    type_classes,
    whole,
)
from symbounds.terms import Draws, Sort, Term, domain_condition, is_numeric, opened, ordered, unbind
from symbounds.terms.functions import FUNCTIONS

Bindings: TypeAlias = "Mapping[Term, Value]"
Truth: TypeAlias = "bool | None"
# Past this many bits, the probability of a type class is kept as a ball.
EXACT_WEIGHT_BITS = 4096
STEPS_PER_LOOK = 128
_REMEMBERED = frozenset({"integral", "maximum", "mixture", "product", "range", "weighted"})


class ExactEvaluator:
    """One pass at one precision. `work` limits the outcomes visited; `doubt` says why an answer was None.

    If `lenient`, a relation holds where a side is undefined. `steps` counts the operations done.
    """

    def __init__(self, frame: Frame, values: Bindings, *, symbolic: bool, lenient: bool) -> None:
        self.frame, self.values, self.lenient = frame, values, lenient
        self.work = self.steps = 0
        self.functions = reals.Transcendentals(symbolic)
        self.doubt: OutOfReach | None = None
        self.imprecise = False
        # Whether a ball has been widened for a cause that no precision would remove.
        self.blurred = False
        # Arrays may answer for a term that has no bound variable free in it; None means that they cannot.
        self.shortcut: Callable[[Term], Value] = lambda term: None
        self._continuous, self._type_classes = cache(_dominated), cache(self._list_type_classes)
        self.note = patterns.Notes()
        self._memories: dict[Term, dict[tuple[Value, ...], Value]] = {}

    def spend(self, work: int) -> None:
        if work > self.work:
            raise OutOfReach("there are too many outcomes to go through")
        self.work -= work

    def _step(self) -> None:
        self.steps += 1
        if not self.steps % STEPS_PER_LOOK:
            seconds_left()

    def give_up(self, error: OutOfReach) -> None:
        self.doubt = error
        self.imprecise |= isinstance(error, Imprecise)

    def truth(self, term: Term, scope: Bindings) -> Truth:
        try:
            known = self.shortcut(term) if term.op in ("forall", "almost") and term.free.isdisjoint(scope) else None
            result: Truth = self._statement(term, scope) if known is None else known
        except Undefined:
            return self.lenient and term.op in ("le", "lt", "eq", "ne")
        except OutOfReach as error:
            self.give_up(error)
            return None
        return result

    def value(self, term: Term, scope: Bindings) -> Value:
        """The value of a term that is no statement, or `Undefined` or `OutOfReach` raised."""
        if term.op == "var":
            if term in scope:
                return scope[term]
            if term not in self.values:
                raise OutOfReach(f"the model gives no value for {term.value}")
            return self.values[term]
        if term.op not in _REMEMBERED and not term.alias:
            return self._compute(term, scope)
        variables, memory = self.note(term, self._memory)
        values: Iterator[Value] = map(scope.get, variables)
        # A pair of integers is eight times quicker to hash than their fraction.
        key = tuple([(x.p, x.q) if type(x) is fmpq else x for x in values])
        result = memory.get(key)
        if result is None:
            try:
                if term.op == "integral" and term.free.isdisjoint(scope):
                    result = self.shortcut(term)
                result = self._compute(term, scope) if result is None else result
            except (Undefined, OutOfReach) as error:
                result = error
            memory[key] = result
        if isinstance(result, Exception):
            raise result.with_traceback(None)
        return result

    def _memory(self, term: Term) -> tuple[list[Term], dict[tuple[Value, ...], Value]]:
        return ordered(term.free), self._memories.setdefault(term, {})

    def arguments(self, terms: Iterable[Term], scope: Bindings) -> list[Value]:
        """Values of strict arguments: one that is undefined settles the matter, even if another is undecided."""
        found, doubt = [], None
        for term in terms:
            try:
                found.append(self.value(term, scope))
            except OutOfReach as error:
                doubt = error
        if doubt:
            raise doubt
        return found

    def _statement(self, term: Term, scope: Bindings) -> Truth:
        self._step()
        args = term.args
        match term.op:
            case "le" | "lt":
                left, right = self.arguments(args, scope)
                return term.op == "le" if left is right else sign(right - left) >= (term.op == "lt")
            case "eq" | "ne":
                return equal(*self.arguments(args, scope)) == (term.op == "eq")
            case "true" | "false":
                return term.op == "true"
            case "not":
                return negated(self.truth(args[0], scope))
            case "and":
                return every(self.truth(arg, scope) for arg in self.note(term, patterns.cheapest_first))
            case "or":
                return negated(every(negated(self.truth(arg, scope)) for arg in args))
            case "implies":
                premise = self.truth(args[0], scope)
                return premise is False or negated(every([premise, negated(self.truth(args[1], scope))]))
            case "iff":
                left, right = (self.truth(arg, scope) for arg in args)
                return None if None in (left, right) else left == right
            case "defined":
                if args[0].op == "range":
                    self.arguments(args[0].args, scope)
                elif args[0].op != "gaussian":
                    self.value(args[0], scope)
                return True
            case "continuous":
                return self._continuous(*self.arguments(args, scope))
            case "almost":
                return self.almost(term, scope)
            case "forall":
                return self.for_all(term, scope)
        return bool(self.value(term, scope))

    def for_all(self, term: Term, scope: Bindings) -> Truth:
        raise NotImplementedError

    def almost(self, term: Term, scope: Bindings) -> Truth:
        variable, _, body = unbind(term)
        return every(self.truth(body, {**scope, variable: point}) for point, _ in self.law_of(term, scope))

    def _compute(self, term: Term, scope: Bindings) -> Value:
        self._step()
        op = term.op
        match op:
            case "num":
                return self.note(term, _literal)
            case "integral":
                return self.integral(term, scope)
            case "ite":
                return self._choice(term, scope)
            case "app":
                return self._entry(term, scope)
            case "maximum":
                return self.maximum(term, scope)
            case "mixture":
                return self.mixture(term, scope)
            case "product":
                return self._product(term, scope)
            case "sequence":
                return self._sequence(term, scope)
            case "undefined":
                raise Undefined
            case "gaussian" | "process":
                raise OutOfReach("a Gaussian or a process is not a finite distribution")
            case "weighted":
                return self._weighted(term, scope)
        args = self.arguments(term.args, scope)
        match op:
            case "add":
                return sum(args[1:], args[0])
            case "mul":
                return math.prod(args[1:], start=args[0])
            case "neg":
                return -args[0]
            case "div":
                return args[0] * reals.inverse(args[1])
            case "index":
                return coordinate(*args)
            case "abs":
                return reals.absolute(args[0])
            case "ipow":
                return reals.integer_power(args[0], term.value)
            case "zpow":
                return reals.integer_power(args[0], whole(args[1]))
            case "max":
                return reduce(reals.greater, args)
            case "min":
                return -reduce(reals.greater, [-arg for arg in args])
            case "floor":
                return reals.floor(args[0])
            case "ceil":
                return -reals.floor(-args[0])
            case "pair":
                return tuple(args)
            case "first" | "second":
                return args[0][op == "second"]
            case "density":
                return self._density(*args)
            case "two_point":
                signs = [sign(args[0]), sign(1 - args[0])]
                if min(signs) < 0:
                    raise Undefined
                return FiniteLaw.of(itertools.compress([(args[1], args[0]), (args[2], 1 - args[0])], signs))
            case "range":
                if len(args) == 1:
                    raise OutOfReach("a range has infinitely many integers")
                points = range(whole(args[0]), whole(args[1]) + 1)
                self.spend(points.stop - points.start if points else 0)
                return FiniteLaw(list(timed(map(fmpq, points))), [ONE] * len(points))
        basic = self.functions.basic.get(op)
        return basic(*args) if basic else self._function(term, args, scope)

    def _function(self, term: Term, args: list[Number], scope: Bindings) -> Value:
        """A function of the table. Its expansion may show a tie, or have a value where its enclosure has none."""
        row, inside = FUNCTIONS[term.op], self.truth(self.note(term, domain_condition), scope)
        if not inside:
            raise Undefined if inside is False else Imprecise(f"an argument is too close to a pole of {row.name}")
        value = self.functions.tabled(row, args)
        if row.expansion and isinstance(value, RealBall) and (self.functions.symbolic or not value.ball.is_finite()):
            return self.value(self.note(term, patterns.expansion), scope)
        return value

    def _spent(self, law: FiniteLaw) -> FiniteLaw:
        self.spend(len(law.weights))
        return law

    def condition(self, term: Term, scope: Bindings) -> Truth:
        return self.truth(term, scope)

    def _choice(self, term: Term, scope: Bindings) -> Value:
        condition = self.condition(term.args[0], scope)
        if condition is not None:
            return self.value(term.args[1 if condition else 2], scope)
        try:
            if is_numeric(term.sort):
                first, second = (reals.ball(self.value(branch, scope)) for branch in term.args[1:])
                self.blurred |= not self.imprecise
                return RealBall(first.union(second))
        except Undefined:
            pass
        raise self.doubt or OutOfReach("a condition could not be decided")

    def _entry(self, term: Term, scope: Bindings) -> Value:
        table, *points = self.arguments(term.args, scope)
        position = self.frame.position(points, term.args[0].sort, table.by_type)
        if table.entries[position] is None:
            raise Undefined
        return table.entries[position]

    def _density(self, first: FiniteLaw, second: FiniteLaw, point: Value) -> Number:
        if not self._continuous(first, second):
            raise Undefined
        below = second.mass(point)
        return first.mass(point) * reals.inverse(below) if below else ZERO

    def integral(self, term: Term, scope: Bindings) -> Number:
        variable, domain, body = unbind(term)
        sequence = scope.get(self.note(term, patterns.summed_sequence))
        if isinstance(sequence, TypeClass) and whole(self.value(domain.args[1], scope)) == sum(sequence.counts):
            law = FiniteLaw(list(map(fmpq, itertools.accumulate(sequence.counts))), list(map(fmpq, sequence.counts)))
        else:
            law = self.law_of(term, scope)
        return reals.total(weight * self.value(body, {**scope, variable: point}) for point, weight in law)

    def maximum(self, term: Term, scope: Bindings) -> Number:
        variable, _, body = unbind(term)
        law = self.law_of(term, scope)
        if not law.points:
            raise Undefined
        return reduce(reals.greater, [self.value(body, {**scope, variable: point}) for point, _ in law])

    def mixture(self, term: Term, scope: Bindings) -> FiniteLaw:
        variable, _, body = unbind(term)
        return FiniteLaw.of(
            (point, outer * weight)
            for drawn, outer in self.law_of(term, scope)
            for point, weight in self._spent(self.value(body, {**scope, variable: drawn}))
        )

    def _weighted(self, term: Term, scope: Bindings) -> FiniteLaw:
        shares = self.shares(term, scope)
        signs = [sign(share) for _, share in shares]
        if -1 in signs or sign(reals.total(share for _, share in shares) - ONE):
            raise Undefined
        return FiniteLaw.of(itertools.compress(shares, signs))

    def shares(self, term: Term, scope: Bindings) -> list[tuple[Value, Number]]:
        """Each point of a binder's domain, with its weight times the body there."""
        variable, domain, body = unbind(term)
        base = self._spent(self.value(domain, scope))
        return [(point, weight * self.value(body, {**scope, variable: point})) for point, weight in base]

    def _product(self, term: Term, scope: Bindings) -> FiniteLaw:
        index, length, body = unbind(term)
        count = whole(self.value(length, scope))
        self.spend(max(count, 0))
        factors = [list(self.value(body, {**scope, index: fmpq(i)})) for i in timed(range(1, count + 1))]
        self.spend(math.prod(map(len, factors)) * max(count // 16, 1))
        weights = [ONE]
        for factor in factors:
            weights = [weight * other for weight in timed(weights) for _, other in factor]
        outside = origin(body.sort.parts[0])
        rows = itertools.product(*([point for point, _ in factor] for factor in factors))
        return FiniteLaw([listed(items, outside) for items in timed(rows)], weights)

    def _sequence(self, term: Term, scope: Bindings) -> Computed | Listed:
        index, body = opened(term)
        total = self.truth(self.note(term, domain_condition), scope)
        if not total:
            raise Undefined if total is False else OutOfReach("a sequence may have an undefined coordinate")
        sequence = Computed(lambda position: self.value(body, {**scope, index: fmpq(position)}))
        end = self.note(term, patterns.last_coordinate)
        if end is None or not isinstance(last := self.value(end, scope), fmpq):
            return sequence
        self.spend(max(whole(last), 0))
        try:  # Listed, it can be compared with another, as the points of a law must be.
            return listed([sequence.at(position) for position in range(1, whole(last) + 1)], sequence.at(0))
        except OutOfReach:
            return sequence

    def law_of(self, binder: Term, scope: Bindings) -> FiniteLaw:
        variable, domain, body = unbind(binder)
        return self.law(((variable, domain),), body, scope)

    def tables_by_type(self, terms: Iterable[Term], scope: Bindings) -> frozenset[Term]:
        names = (name for term in terms for name in term.free)
        return frozenset(
            name
            for name in names
            if isinstance(table := scope.get(name, self.values.get(name)), Table) and table.by_type
        )

    def is_exchangeable(self, draws: Draws, body: Term, scope: Bindings) -> bool:
        domain = draws[0][1]
        if not patterns.is_iid(domain) or (length := whole(self.value(domain.args[1], scope))) <= 1:
            return False
        followers = [body, *(later for _, later in draws[1:])] if length == self.frame.length else []
        return bool(self.note(body, patterns.is_exchangeable, draws, self.tables_by_type(followers, scope)))

    def law(self, draws: Draws, body: Term, scope: Bindings) -> FiniteLaw:
        """The first domain, as type classes if nothing that follows can tell the members of a class apart."""
        variable, domain = draws[0]
        if self.is_exchangeable(draws, body, scope):
            length = whole(self.value(domain.args[1], scope))
            factor = self.value(unbind(domain)[2], scope)
            return self._spent(self._type_classes(factor, length, variable.sort.parts[0]))
        return self._spent(self.value(domain, scope))

    def _list_type_classes(self, factor: FiniteLaw, length: int, element: Sort) -> FiniteLaw:
        points, chances = zip(*factor, strict=True)
        self.spend(length + math.comb(length + len(points) - 1, min(length, len(points) - 1, 64)))
        classes = list(timed(type_classes(length, len(points))))
        if all(isinstance(p, fmpq) and p.height_bits() * length <= EXACT_WEIGHT_BITS for p in chances):
            factorials = [fmpq(fmpz.fac_ui(count)) for count in range(length + 1)]
        else:
            factorials = [RealBall(arb(count + 1).gamma()) for count in timed(range(length + 1))]
            chances = tuple(RealBall(reals.ball(chance)) for chance in chances)
        shares = []
        for chance in chances:
            powers = itertools.accumulate(timed([chance] * length), operator.mul, initial=ONE)
            shares.append([power * reals.inverse(size) for power, size in zip(powers, factorials, strict=True)])
        weights = [math.prod(map(operator.getitem, shares, counts), start=factorials[-1]) for counts in timed(classes)]
        return FiniteLaw([TypeClass(points, counts, origin(element)) for counts in timed(classes)], weights)

    def outcomes(self, draws: Draws, body: Term, scope: Bindings) -> Iterator[tuple[Bindings, Number]]:
        """Each outcome of the draws that `body` can tell apart, with its probability."""
        if not draws:
            yield scope, ONE
            return
        for point, weight in self.law(draws, body, scope):
            for inner, rest in self.outcomes(draws[1:], body, {**scope, draws[0][0]: point}):
                yield inner, weight * rest


def _literal(term: Term) -> fmpq:
    return reals.from_fraction(term.value)


def _dominated(first: FiniteLaw, second: FiniteLaw) -> bool:
    return all(second.mass(point) for point, _ in first)


def negated(truth: Truth) -> Truth:
    return None if truth is None else not truth


def every(truths: Iterable[Truth]) -> Truth:
    result: Truth = True
    for truth in truths:
        if truth is False:
            return False
        result = None if truth is None else result
    return result
