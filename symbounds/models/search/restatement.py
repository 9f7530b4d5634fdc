"""A claim and its hypotheses, restated so that an optimiser has as little as possible to stumble on."""

import itertools
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from random import Random
from typing import NamedTuple

from flint import fmpq

from symbounds.errors import InputError
from symbounds.models import patterns
from symbounds.models.binding import free_variables, sample_sizes, sorts_in, spaces_in, uses_supersample
from symbounds.models.drawing import MOST_MENDS, WORK, Drawer, Drawn
from symbounds.models.evaluation import Evaluation
from symbounds.models.exact.quantifiers import denied_confidence, is_finite
from symbounds.models.localising import cell_relations, mended
from symbounds.models.model import Model
from symbounds.models.reals import RealBall
from symbounds.models.stated_limits import derivable, plain_ranges
from symbounds.models.values import FiniteLaw, Frame, Table, Value
from symbounds.terms import (
    INT,
    ONE,
    RANGE,
    REAL,
    ZERO,
    Sort,
    Term,
    conjuncts,
    eq,
    expectation,
    fits,
    forall,
    fresh,
    integral,
    is_function,
    lam,
    mixture,
    opened,
    ordered,
    sequence_of,
    substitute,
    two_point,
    unbind,
    var,
)

REPAIRS = 6
FINE_LEVELS = (fmpq(-1), fmpq(0), fmpq(1, 2), fmpq(1), fmpq(2))


class Proxy(NamedTuple):
    """A hypothesis that bounds a moment generating function by a power of a variable, as σ-sub-Gaussian does."""

    hypothesis: Term
    variable: Term
    power: int


class Restatement:
    """`goal` is to be made false and the `constraints` true.

    A leading "for all" becomes a free variable, and a premise a constraint. An equation is met by definition, since no
    search would hit it: `definitions` gives each such variable in terms of those that are searched.
    """

    def __init__(self, claim: Term, hypotheses: list[Term]) -> None:
        self.claim, self.hypotheses = claim, hypotheses
        self.goal, self.constraints = claim, [part for hypothesis in hypotheses for part in conjuncts(hypothesis)]
        self._open_goal()
        self.definitions: dict[Term, Term] = {}
        self._solve_equations()
        statements = [self.goal, *self.constraints]
        self.variables = free_variables([*statements, *self.definitions.values()])
        self.ranges = plain_ranges(self.variables, self.constraints)
        self.integers = [variable for variable in self.variables if variable.sort == INT]
        self.lengths = [size for size in sample_sizes(statements) if size in self.integers] or self.integers[:1]
        self.sorts = sorts_in([claim, *hypotheses])
        self.spaces, self.subset = spaces_in(self.sorts), uses_supersample(self.sorts)
        self.proxy = next(filter(None, map(_proxy, self.constraints)), None)
        self.notes = patterns.Notes()
        self._recurrences = [part for part in self.constraints if "eq" in cell_relations(part)]
        self._shifts = any(_shifts_an_index(node) for statement in statements for node in statement.walk())
        slots = {part for variable in self.variables if is_function(variable.sort) for part in variable.sort.parts[:-1]}
        self.has_indices = INT in slots or any(map(has_sequence, self.sorts))
        # More levels would multiply the rows of a table that reads a whole sequence of reals.
        self.levels = Frame().levels
        if REAL in slots and sequence_of(REAL) not in slots:
            ends = [
                (allowed[side], 1 - 2 * side) for v, allowed in self.ranges.items() if v.sort == REAL for side in (0, 1)
            ]
            far = [end + way * step for end, way in ends if end is not None and way * end >= 1 for step in (1, 2, 3)]
            self.levels = tuple(sorted({*FINE_LEVELS, *far[:6]}))

    def frame(self, sizes: Mapping[str, int], length: int, integers: Collection[int]) -> Frame:
        """One whose tables tell apart the indices that the statements can reach, as u(0) and u(n + 1)."""
        if not self.has_indices:
            return Frame(sizes, levels=self.levels)
        last = max([length, *integers])
        if self._shifts:
            return Frame(sizes, length, max(last, sum(integers)) + 2, self.levels, first_index=0)
        return Frame(sizes, length, last, self.levels)

    def attempts(self, random: Random, plain: bool = True, work: int = WORK) -> Iterator[Drawn]:
        """The plainest models, and then small ones drawn at random, each held against the constraints and the goal.

        Unless `plain`, there are none of the first kind, and no space has just one point.
        """
        drawer = Drawer([*self.variables], [*self.constraints, ~self.goal], work)

        def frame() -> Frame:
            length = drawer.shortest + random.choice((0, 0, 1) if self.subset else (0, 1, 1, 2))
            return self.frame(
                {name: random.choice((2, 2, 1 if plain else 2, 3)) for name in drawer.spaces}, length, [length, 3]
            )

        with suppress(InputError):  # A table would be too large.
            for attempt in itertools.chain(drawer.plainest() if plain else (), drawer.attempts(frame, random, REPAIRS)):
                yield attempt._replace(model=replace(attempt.model, subset=self.subset))

    def resampled(self, random: Random) -> Iterator[Drawn]:
        """Small models in which the hypotheses are met one by one, for those that few models meet all at once."""
        drawer = Drawer([*self.variables], [*self.constraints, ~self.goal])

        def frame() -> Frame:
            length = drawer.shortest + random.choice((0, 0, 1))
            return self.frame(dict.fromkeys(drawer.spaces, 2), length, [length, 2])

        with suppress(InputError):  # A table would be too large.
            yield from drawer.resampled(frame, random)

    def _open_goal(self) -> None:
        while True:
            premises, self.goal = patterns.guards(self.goal)
            self.constraints += premises
            if self.goal.op != "forall" or patterns.moment_bound(self.goal) or denied_confidence(self.goal):
                return
            variable, body = opened(self.goal)
            if any(variable in part.free for part in self.constraints) or (
                is_finite(variable.sort) and body.op != "forall"
            ):
                return
            self.goal = body

    def _solve_equations(self) -> None:
        implied = [part for part in map(_implied_centring, self.constraints) if part is not None]
        for hypothesis in [*self.constraints, *implied]:
            hypothesis = substitute(hypothesis, self.definitions) if hypothesis.op == "eq" else hypothesis
            solved = [v for v in derivable(free_variables([hypothesis]), [hypothesis]) if v.sort == REAL]
            found = (
                (solved[0], patterns.equation_for(hypothesis, solved[0]))
                if solved
                else _pointwise(hypothesis) or _centring(hypothesis)
            )
            if found and found[1] is not None and found[0] not in self.definitions:
                change = {found[0]: found[1]}
                self.definitions = {v: substitute(t, change) for v, t in self.definitions.items()} | change
                self.goal = substitute(self.goal, change)
                self.constraints = [substitute(part, change) for part in self.constraints]

    def realised(self, searched: Model) -> Model | None:
        """The model with its defined variables worked out, if its tables come out rational."""
        evaluation, values = Evaluation(searched), {}
        for variable, definition in self.definitions.items():
            if is_function(variable.sort):
                *arguments, body = definition.args
                cells = itertools.product(*(searched.frame.representatives(argument.sort) for argument in arguments))
                entries = [evaluation.value(body, dict(zip(arguments, cell, strict=True))) for cell in cells]
            else:
                entries = [evaluation.value(definition)]
            kinds = (fmpq, RealBall) if variable.sort == REAL else (fmpq,)
            if not all(isinstance(number, kinds) for entry in entries for number in _numbers(entry)):
                return None
            values[variable] = Table(entries) if is_function(variable.sort) else entries[0]
        model = searched.updated(values)
        for _ in range(MOST_MENDS if self._recurrences else 0):
            evaluation = Evaluation(model, WORK)
            broken = next((part for part in self._recurrences if evaluation.truth(part) is False), None)
            if broken is None or (better := mended(broken, evaluation)) is None:
                break
            model = better
        return model


def has_sequence(sort: Sort) -> bool:
    return sort.kind == "sequence" or any(map(has_sequence, sort.parts))


def _shifts_an_index(node: Term) -> bool:
    if node.op == "range":
        return node.args[0] != ONE or node.args[-1].op != "var"
    return node.op in ("app", "index") and any(arg.sort == INT and arg.op != "var" for arg in node.args[1:])


def _numbers(value: Value) -> Iterator[Value]:
    return itertools.chain(value.points, value.weights) if isinstance(value, FiniteLaw) else iter([value])


def _unquantified(statement: Term) -> tuple[list[Term], Term]:
    variables = []
    while statement.op == "forall" and not patterns.moment_bound(statement):
        variable, body = opened(statement)
        variables.append(variable)
        statement = patterns.guards(body)[1]
    return variables, statement


def _proxy(hypothesis: Term) -> Proxy | None:
    quantified, statement = _unquantified(hypothesis)
    bound = patterns.moment_bound(statement) if statement.op == "forall" else None
    for variable in ordered(bound.half_proxy.free - bound.deviation.free - {*quantified}) if bound else []:
        powers = list(patterns.coefficients(bound.half_proxy, variable) or []) if bound else []
        if variable.sort == REAL and len(powers) == 1:
            return Proxy(hypothesis, variable, powers[0])
    return None


def _implied_centring(hypothesis: Term) -> Term | None:
    """E X = 0, if the hypothesis bounds E exp(λX) on both sides of zero."""
    variables, statement = _unquantified(hypothesis)
    bound = patterns.moment_bound(statement) if statement.op == "forall" else None
    if bound is None or bound.centred or len(bound.signs) < 2:
        return None
    plain = (
        bound.deviation.args[1]
        if bound.deviation.op == "mul" and bound.deviation.args[0].op == "num"
        else bound.deviation
    )
    return forall(variables, eq(expectation(bound.draws, plain), ZERO))


def _pointwise(hypothesis: Term) -> tuple[Term, Term] | None:
    """A function and its formula, if the hypothesis is "for all x, f(x) = …"."""
    quantified, equation = _unquantified(hypothesis)
    for value, formula in itertools.permutations(equation.args) if equation.op == "eq" and quantified else []:
        if value.op == "app" and value.sort == REAL and value.args[0] not in formula.free:
            function, *arguments = value.args
            if sorted(map(id, arguments)) == sorted(map(id, quantified)) and fits(
                lam(*arguments, formula).sort, function.sort
            ):
                return function, lam(*arguments, formula)
    return None


def _centring(hypothesis: Term) -> tuple[Term, Term] | None:
    """A variable, and the shift or multiple of it that meets a hypothesis "E X = c" or "Σ p = c" whatever its value."""
    quantified, statement = _unquantified(hypothesis)
    for equation in conjuncts(statement):
        for mean, target in itertools.permutations(equation.args) if equation.op == "eq" else []:
            if mean.op != "integral":
                continue
            point, law, value = unbind(mean)
            shifted = law if value is point else value
            owner, *arguments = shifted.args if shifted.op == "app" else (shifted,)
            others = target.free | (frozenset() if value is point else law.free)
            if owner.op != "var" or owner in others or len(set(arguments)) < len(arguments):
                continue
            if is_function(owner.sort) and [part.sort for part in arguments] != list(owner.sort.parts[:-1]):
                continue
            if not set(arguments) <= {point, *quantified} or not (mean.free | target.free) & {*quantified} <= {
                *arguments
            }:
                continue
            if value is point and point.sort == REAL:
                x = fresh(var("x"), equation)
                body = mixture(x, law, two_point(1, x - mean + target, x - mean + target))
            elif point in arguments and point not in target.free and value.sort == REAL:
                count = integral(point, law, ONE) if law.sort == RANGE else ONE
                # Weights that sum to 1 keep their signs if they are scaled.
                body = value * target / mean if target == ONE else value + (target - mean) / count
            else:
                continue
            return owner, lam(*arguments, body) if arguments else body
    return None
