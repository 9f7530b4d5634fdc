"""A statement about all reals, or all vectors, with the model's values put in, is a claim of arithmetic."""

from __future__ import annotations

from flint import fmpq

from symbounds.limits import seconds_left
from symbounds.models.exact.evaluator import Bindings, ExactEvaluator, Truth
from symbounds.models.formulas import VECTOR, ClosedForm, example_place, vector_place
from symbounds.models.reals import OutOfReach, RealBall, Undefined, to_fraction
from symbounds.models.values import Table, Value, coordinate, whole
from symbounds.terms import (
    FALSE,
    PROP,
    REAL,
    TRUE,
    ZERO,
    Term,
    add,
    body_at,
    conj,
    domain_condition,
    fresh,
    is_numeric,
    is_total,
    ite,
    num,
    opened,
    unbind,
    var,
)

MOST_NODES = 600
SECONDS = 2.0
BEYOND = "a statement about all reals is beyond arithmetic"
_OPAQUE = frozenset({"var", "app", "index", "first", "second", "density", "maximum", "forall", "continuous"})


def decide_over_reals(evaluator: ExactEvaluator, node: Term, scope: Bindings) -> Truth:
    try:
        claim = _Residual(evaluator).asserted(node, scope, frozenset())
    except Undefined:
        raise OutOfReach("a statement about all reals has a part that is undefined") from None
    from symbounds.arithmetic import entails

    outcome = entails([], claim, timeout=min(SECONDS, seconds_left()))
    if outcome.verdict not in ("proved", "refuted"):
        raise OutOfReach("a statement about all reals was neither proved nor refuted")
    return outcome.verdict == "proved"


class _Residual:
    """Each method gives a term in the `unknowns`, where a vector's coordinates are real variables of their own."""

    def __init__(self, evaluator: ExactEvaluator) -> None:
        self.evaluator, self.budget = evaluator, iter(range(MOST_NODES))

    def asserted(self, term: Term, scope: Bindings, unknowns: frozenset[Term]) -> Term:
        """A statement that is to hold, so that its quantifiers may be dropped."""
        if term.op == "forall" and opened(term)[0].sort in (REAL, VECTOR):
            variable = fresh(opened(term)[0], term, unknowns)
            return self.asserted(body_at(term, variable), scope, unknowns | {variable})
        if term.free.isdisjoint(unknowns):
            return self.of(term, scope, unknowns)
        if term.op == "forall" and (variable := opened(term)[0]).sort.kind == "space":
            points = self.evaluator.frame.representatives(variable.sort)
            return conj(*(self.asserted(opened(term)[1], {**scope, variable: point}, unknowns) for point in points))
        if term.op == "and":
            return conj(*(self.asserted(part, scope, unknowns) for part in term.args))
        if term.op == "implies":
            return self.of(term.args[0], scope, unknowns) >> self.asserted(term.args[1], scope, unknowns)
        return self.of(term, scope, unknowns)

    def of(self, term: Term, scope: Bindings, unknowns: frozenset[Term]) -> Term:
        evaluator = self.evaluator
        self._spend()
        if term in unknowns and term.sort == REAL:
            return term
        if term.free.isdisjoint(unknowns):
            if term.sort == PROP and (truth := evaluator.truth(term, scope)) is not None:
                return TRUE if truth else FALSE
            if is_numeric(term.sort) and not isinstance(value := evaluator.value(term, scope), RealBall):
                return num(to_fraction(value))
        if term.op in ("integral", "almost") and term.args[1].free.isdisjoint(unknowns):
            variable, _, body = unbind(term)
            law = list(evaluator.law_of(term, scope))
            parts = [self.of(body, {**scope, variable: point}, unknowns - {variable}) for point, _ in law]
            if term.op == "almost":
                return conj(*parts)
            if not any(isinstance(weight, RealBall) for _, weight in law):
                return add(*(to_fraction(weight) * part for (_, weight), part in zip(law, parts, strict=True)))
        if term.op == "index" and term.args[0].sort == VECTOR and term.args[1].free.isdisjoint(unknowns):
            return self._coordinate(term.args[0], whole(evaluator.value(term.args[1], scope)), scope, unknowns)
        if term.op == "defined" and term.args[0].op == "sequence":
            self._require_defined(term.args[0], scope, unknowns)
            return TRUE
        if term.op == "app" and term.args[0].sort.kind == "function":
            if isinstance(formula := evaluator.value(term.args[0], scope), ClosedForm):
                return self._by_formula(formula, term, scope, unknowns)
            if is_numeric(term.sort):
                return self._stepped(term, scope, unknowns, [])
        if (
            term.op == "ite"
            and is_numeric(term.sort)
            and (test := self.of(term.args[0], scope, unknowns)) in (TRUE, FALSE)
        ):
            return self.of(term.args[1 if test == TRUE else 2], scope, unknowns)
        if term.op in _OPAQUE or not all(is_numeric(arg.sort) or arg.sort == PROP for arg in term.args):
            raise OutOfReach(BEYOND)
        return Term(term.op, tuple(self.of(arg, scope, unknowns) for arg in term.args), term.value)

    def _spend(self) -> None:
        if next(self.budget, None) is None:
            raise OutOfReach("a statement about all reals is too large to decide")

    def _require_defined(self, point: Term, scope: Bindings, unknowns: frozenset[Term]) -> None:
        if point.free.isdisjoint(unknowns):
            self.evaluator.value(point, scope)
        elif not is_total(point):
            condition = domain_condition(point) if point.op == "sequence" else FALSE
            if not condition.free.isdisjoint(unknowns) or not self.evaluator.truth(condition, scope):
                raise OutOfReach(BEYOND)

    def _coordinate(self, vector: Term, position: int, scope: Bindings, unknowns: frozenset[Term]) -> Term:
        evaluator = self.evaluator
        if vector in unknowns:
            return var(f"coordinate {position} of {vector.value}")
        if vector.free.isdisjoint(unknowns):
            return _exactly(coordinate(evaluator.value(vector, scope), fmpq(position)))
        if vector.op == "ite" and (test := self.of(vector.args[0], scope, unknowns)) in (TRUE, FALSE):
            return self._coordinate(vector.args[1 if test == TRUE else 2], position, scope, unknowns)
        if vector.op == "sequence":
            self._require_defined(vector, scope, unknowns)
            return self.of(body_at(vector, num(position)), scope, unknowns)
        if vector.op != "app":
            raise OutOfReach(BEYOND)
        if isinstance(function := evaluator.value(vector.args[0], scope), ClosedForm):
            first = self._by_formula(function, vector, scope, unknowns)
            return first if position == 1 else ZERO
        return _exactly(coordinate(self._constant(function, vector, scope, unknowns), fmpq(position)))

    def _by_formula(self, formula: ClosedForm, term: Term, scope: Bindings, unknowns: frozenset[Term]) -> Term:
        function, *arguments = term.args
        for argument in arguments:
            self._require_defined(argument, scope, unknowns)
        x = self._coordinate(arguments[vector_place(function.sort)], 1, scope, unknowns)
        if not formula.noise:
            return formula.at(x, term.sort)
        if not (example := arguments[example_place(function.sort)]).free.isdisjoint(unknowns):
            raise OutOfReach(BEYOND)
        return formula.at(x, term.sort, formula.noise_at(self.evaluator.value(example, scope)))

    def _constant(self, table: Table, term: Term, scope: Bindings, unknowns: frozenset[Term]) -> Value:
        """The value of a table at a vector that is not known, if it has only one."""
        for argument in term.args[1:]:
            self._require_defined(argument, scope, unknowns)
        if table.entries[0] is None or any(entry != table.entries[0] for entry in table.entries):
            raise OutOfReach(BEYOND)
        return table.entries[0]

    def _stepped(self, term: Term, scope: Bindings, unknowns: frozenset[Term], points: list[Value]) -> Term:
        """A table at unknown reals, as cases on their levels. `points` are the arguments settled so far."""
        evaluator, (function, *arguments) = self.evaluator, term.args
        table = evaluator.value(function, scope)
        if len(points) == len(arguments):
            self._spend()
            return _exactly(table.entries[evaluator.frame.position(points, function.sort, table.by_type)])
        argument = arguments[len(points)]
        if argument.free.isdisjoint(unknowns):
            return self._stepped(term, scope, unknowns, [*points, evaluator.value(argument, scope)])
        if function.sort.parts[len(points)] != REAL or not is_total(argument):
            return _exactly(self._constant(table, term, scope, unknowns))
        x, (first, *levels) = self.of(argument, scope, unknowns), evaluator.frame.levels
        result = self._stepped(term, scope, unknowns, [*points, first])
        for level in levels:
            above = self._stepped(term, scope, unknowns, [*points, level])
            result = result if above == result else ite(x >= to_fraction(level), above, result)
        return result


def _exactly(number: Value) -> Term:
    if isinstance(number, RealBall):
        raise OutOfReach(BEYOND)
    return num(to_fraction(number))
