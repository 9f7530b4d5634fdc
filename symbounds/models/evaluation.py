"""Evaluating terms in a model, with more precision until the answer is settled."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from typing import TYPE_CHECKING, TypeVar

from flint import fmpq

from symbounds.certificates.balls import precision
from symbounds.errors import InputError
from symbounds.limits import OutOfTime
from symbounds.models import patterns, reals
from symbounds.models.exact.evaluator import Bindings, ExactEvaluator, Truth
from symbounds.models.exact.infinite import FullEvaluator
from symbounds.models.model import Model
from symbounds.models.reals import Imprecise, OutOfReach, RealBall, Undefined
from symbounds.models.values import UNDEFINED, Table, Value
from symbounds.terms import PROP, REAL, Term, defined, is_function, ordered
from symbounds.terms.caching import cached_property

if TYPE_CHECKING:
    from symbounds.models.arrays.shortcut import Shortcut

Result = TypeVar("Result")
PASSES = ((128, False), (256, True), (4096, True))
"""Bits of precision, and whether normal forms are kept."""
LARGE = 3000
"""From this many table cells or outcomes, arrays are tried first."""
WORK = 6_000_000


class Evaluation:
    """Evaluates terms in one model, whose variables are the terms' own, and remembers what they share.

    Once the time limit has passed, what is left is undecided. For `lenient`, see `ExactEvaluator`.
    """

    def __init__(self, model: Model, work: int = WORK, lenient: bool = False) -> None:
        self.model, self.work, self.lenient = model, work, lenient
        self.values = dict(model.values)
        self.supplied: dict[Term, Term] = {}
        self._met: set[Term] = set()
        self.doubt = "it could not be decided"
        self._truths: dict[Term, tuple[Truth, str]] = {}
        self._evaluators: dict[int, ExactEvaluator] = {}

    @property
    def steps(self) -> int:
        return sum(evaluator.steps for evaluator in self._evaluators.values())

    @cached_property
    def arrays(self) -> Shortcut | None:
        tables = [table.entries for table in self.values.values() if isinstance(table, Table)]
        cells = sum(len(entries) * len(getattr(entries[0], "weights", "1")) for entries in tables)
        length = self.model.frame.length
        if self.lenient or max(cells, 8 ** min(length, 8) if self.model.subset else length) < LARGE:
            return None
        from symbounds.models.arrays.shortcut import Shortcut

        return Shortcut(self.model.frame, self.values, self.truth)

    def settle(self, question: Callable[[ExactEvaluator], Result | None]) -> Result | None:
        """The first answer that is not None. `Undefined` passes through; `doubt` says why there was no answer."""
        passes = [(*PASSES[0], True)] if self.arrays else []
        for number, (bits, symbolic, quick) in enumerate(passes + [(*one, False) for one in PASSES], 1 - len(passes)):
            if number not in self._evaluators:
                self._evaluators[number] = FullEvaluator(
                    self.model.frame, self.values, symbolic=symbolic, lenient=self.lenient
                )
            evaluator = self._evaluators[number]
            evaluator.work = self.work // (10 if symbolic else 1)
            if quick and self.arrays:
                evaluator.shortcut = self.arrays.answer
            with precision(bits):
                try:
                    if (answer := question(evaluator)) is not None:
                        return answer
                except OutOfReach as error:
                    evaluator.give_up(error)
                except OutOfTime:
                    self.doubt = "the time limit was reached"
                    return None
            self.doubt = str(evaluator.doubt or self.doubt)
            if evaluator.blurred or not evaluator.imprecise:
                break
        return None

    def truth(self, statement: Term, scope: Bindings | None = None) -> Truth:
        if scope:
            return self.settle(lambda evaluator: evaluator.truth(statement, scope))
        if statement not in self._truths:
            self._truths[statement] = self.settle(lambda evaluator: evaluator.truth(statement, {})), self.doubt
        truth, doubt = self._truths[statement]
        self.doubt = doubt if truth is None else self.doubt
        return truth

    def found_true(self) -> list[Term]:
        return [statement for statement, (truth, _) in self._truths.items() if truth]

    def value(self, term: Term, scope: Bindings | None = None, bits: int = 30) -> Value:
        """A value, `UNDEFINED` or None. A ball is made good to `bits` bits if that can be done.

        In a small model, normal forms are tried before a ball is accepted, since they may show a rational.
        """
        balls = []

        def attempt(evaluator: ExactEvaluator) -> Value:
            found = evaluator.value(term, scope or {})
            patient = bits > 0 and not self.arrays and not evaluator.functions.symbolic
            if isinstance(found, RealBall) and (patient or (bits > 0 and found.ball.rel_accuracy_bits() < bits)):
                balls.append(found)
                if not patient and reals.sign(found) == 0:
                    return reals.ZERO
                raise Imprecise("a value is known to only a few digits")
            return found

        try:
            found = self.settle(attempt)
        except Undefined:
            return UNDEFINED
        return balls[-1] if found is None and balls and balls[-1].ball.is_finite() else found

    def complete(self, hypotheses: list[Term]) -> set[Term]:
        """Supply what the hypotheses determine: a number that an equation fixes, and the least envelope.

        Returns the hypotheses that hold by construction.
        """
        waiting = list(hypotheses)
        while ready := [part for part in waiting if len(part.free.difference(self.values)) == 1]:
            waiting.remove(ready[0])
            self._supply(ready[0], *ready[0].free.difference(self.values))
        return set(self._met)

    def _supply(self, hypothesis: Term, variable: Term) -> None:
        shape, formula = patterns.envelope(hypothesis), patterns.equation_for(hypothesis, variable)
        if shape and shape.function is variable:
            with suppress(Undefined, OutOfTime):
                if table := self._least_envelope(shape):
                    self.values[variable], self.supplied[variable] = table, hypothesis
                    self._met.add(hypothesis)
        elif formula is not None:
            value = self.value(formula)
            if (isinstance(value, fmpq) and value.q == 1) or (
                isinstance(value, fmpq | RealBall) and variable.sort == REAL
            ):
                self.values[variable], self.supplied[variable] = value, hypothesis
                # Balls cannot confirm the equation, but undoing it was exact if both sides are defined.
                if isinstance(value, RealBall) and all(self.truth(defined(side)) for side in hypothesis.args):
                    self._met.add(hypothesis)

    def _least_envelope(self, shape: patterns.Envelope) -> Table | None:
        frame, sort = self.model.frame, shape.function.sort
        # If the order of a sample does not matter to what is bounded, it does not to the least bound.
        sample, domain = shape.draws[0]
        by_type = [argument for argument in shape.arguments if argument.sort.kind == "sequence"] == [sample] and bool(
            self.settle(
                lambda evaluator: (
                    evaluator.is_exchangeable(shape.draws, shape.lower, {})
                    and evaluator.value(domain.args[1], {}) == frame.length
                )
            )
        )
        body = shape.lower if by_type else shape.lower <= shape.function(*shape.arguments)
        size = math.prod(frame.shape(sort, by_type))

        def heights(evaluator: ExactEvaluator) -> Iterator[tuple[int, Value]]:
            for scope, _ in evaluator.outcomes(shape.draws, body, {}):
                position = frame.position((scope[argument] for argument in shape.arguments), sort, by_type)
                yield position, evaluator.value(shape.lower, scope)

        def highest(evaluator: ExactEvaluator) -> Table:
            found: dict[int, Value] = {}
            for position, height in heights(evaluator):
                found[position] = reals.greater(found.get(position, height), height)
            return Table([found.get(position, reals.ZERO) for position in range(size)], by_type)

        quick = self.arrays.least_envelope(shape, body, by_type) if self.arrays else None
        return quick or (self.settle(highest) if size <= self.work else None)


def evaluate(term: Term, model: Model) -> Value:
    """The meaning of a term in a model.

    A statement gives True, False, or None if it cannot be decided. A number gives a Fraction, or an Arb ball if it
    is not known to be rational. Any other term gives a point. `UNDEFINED` and None may come instead.
    """
    model = model.bound_to([term])
    if missing := ordered(term.free.difference(model.values)):
        raise InputError(f"the model gives no value for {', '.join(variable.value for variable in missing)}")
    if is_function(term.sort):
        raise InputError("a function has a value only where it is applied")
    if term.sort == PROP:
        return Evaluation(model).truth(term)
    return public(Evaluation(model).value(term))


def public(value: Value) -> Fraction | Value:
    return reals.to_fraction(value) if isinstance(value, fmpq) else value.ball if isinstance(value, RealBall) else value
