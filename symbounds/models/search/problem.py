"""A claim and its hypotheses, restated so that an optimiser has as little as possible to stumble on."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from flint import fmpq

from symbounds.models import patterns
from symbounds.models.binding import free_variables, sample_sizes, sorts_in, spaces_in, uses_supersample
from symbounds.models.evaluation import Evaluation
from symbounds.models.exact.quantifiers import denied_confidence, is_finite
from symbounds.models.model import Model
from symbounds.models.ranges import derivable, plain_ranges
from symbounds.models.values import Law, Table, Value
from symbounds.terms import (
    INT,
    REAL,
    ZERO,
    Term,
    conjuncts,
    eq,
    expectation,
    forall,
    fresh,
    is_function,
    lam,
    mixture,
    ordered,
    substitute,
    two_point,
    var,
)


class Proxy(NamedTuple):
    """A hypothesis that bounds a moment generating function by a power of a variable, as σ-sub-Gaussian does."""

    hypothesis: Term
    variable: Term
    power: int


class Problem:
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

    def _open_goal(self) -> None:
        while True:
            premises, self.goal = patterns.guards(self.goal)
            self.constraints += premises
            if self.goal.op != "forall" or patterns.moment_bound(self.goal) or denied_confidence(self.goal):
                return
            variable, body = self.goal.args[0].args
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
            found = (solved[0], patterns.equation_for(hypothesis, solved[0])) if solved else _centring(hypothesis)
            if found and found[1] is not None and found[0] not in self.definitions:
                change = {found[0]: found[1]}
                self.definitions = {v: substitute(t, change) for v, t in self.definitions.items()} | change
                self.goal = substitute(self.goal, change)
                self.constraints = [substitute(part, change) for part in self.constraints]

    def realised(self, searched: Model) -> Model | None:
        """The model with its defined variables worked out, if they come out rational."""
        evaluation, values = Evaluation(searched), {}
        for variable, definition in self.definitions.items():
            if is_function(variable.sort):
                *arguments, body = definition.args
                cells = itertools.product(*(searched.frame.representatives(argument.sort) for argument in arguments))
                entries = [evaluation.value(body, dict(zip(arguments, cell, strict=True))) for cell in cells]
            else:
                entries = [evaluation.value(definition)]
            if not all(isinstance(number, fmpq) for entry in entries for number in _numbers(entry)):
                return None
            values[variable] = Table(entries) if is_function(variable.sort) else entries[0]
        return searched.updated(values)


def _numbers(value: Value) -> Iterator[Value]:
    return itertools.chain(value.points, value.weights) if isinstance(value, Law) else iter([value])


def _unquantified(statement: Term) -> tuple[list[Term], Term]:
    variables = []
    while statement.op == "forall" and not patterns.moment_bound(statement):
        variables.append(statement.args[0].args[0])
        statement = patterns.guards(statement.args[0].args[1])[1]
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


def _centring(hypothesis: Term) -> tuple[Term, Term] | None:
    """A variable, and the shift of it that meets a hypothesis "E X = c" whatever its value."""
    quantified, statement = _unquantified(hypothesis)
    for equation in conjuncts(statement):
        for mean, target in itertools.permutations(equation.args) if equation.op == "eq" else []:
            draws, value = patterns.nest(mean, "integral")
            if len(draws) != 1:
                continue
            ((point, law),) = draws
            shifted = law if value is point else value
            owner, *arguments = shifted.args if shifted.op == "app" else (shifted,)
            others = target.free | (frozenset() if value is point else law.free)
            if owner.op != "var" or owner in others or len(set(arguments)) < len(arguments):
                continue
            if not set(arguments) <= {point, *quantified} or not (mean.free | target.free) & {*quantified} <= {
                *arguments
            }:
                continue
            if value is point:
                x = fresh(var("x"), equation)
                body = mixture(x, law, two_point(1, x - mean + target, x - mean + target))
            elif point in arguments and point not in target.free and value.sort == REAL:
                body = value - mean + target
            else:
                continue
            return owner, lam(*arguments, body) if arguments else body
    return None
