"""A statement about all reals, with the model's values put in, is a claim of arithmetic."""

from __future__ import annotations

from symbounds.certificates.limits import seconds_left
from symbounds.models.exact.evaluator import Bindings, ExactEvaluator, Truth
from symbounds.models.reals import Real, Undecided, Undefined, to_fraction
from symbounds.models.values import Value
from symbounds.terms import FALSE, PROP, REAL, TRUE, Term, add, conj, is_numeric, is_total, ite, num, opened, unbind

MOST_NODES = 600
SECONDS = 2.0
_OPAQUE = frozenset({"var", "app", "index", "first", "second", "density", "maximum", "forall", "continuous"})


def decide_over_reals(evaluator: ExactEvaluator, node: Term, scope: Bindings) -> Truth:
    unknowns = set()
    while node.op == "forall" and opened(node)[0].sort == REAL:
        variable, node = opened(node)
        unknowns.add(variable)
    budget = iter(range(MOST_NODES))

    def residual(term: Term, scope: Bindings, unknowns: frozenset[Term]) -> Term:
        if next(budget, None) is None:
            raise Undecided("a statement about all reals is too large to decide")
        if term in unknowns:
            return term
        if term.free.isdisjoint(unknowns):
            if term.sort == PROP and (truth := evaluator.truth(term, scope)) is not None:
                return TRUE if truth else FALSE
            if is_numeric(term.sort) and not isinstance(value := evaluator.value(term, scope), Real):
                return num(to_fraction(value))
        if term.op in ("integral", "almost") and term.args[1].free.isdisjoint(unknowns):
            variable, _, body = unbind(term)
            law = list(evaluator.law_of(term, scope))
            parts = [residual(body, {**scope, variable: point}, unknowns - {variable}) for point, _ in law]
            if term.op == "almost":
                return conj(*parts)
            if not any(isinstance(weight, Real) for _, weight in law):
                return add(*(to_fraction(weight) * part for (_, weight), part in zip(law, parts, strict=True)))
        if term.op == "app" and is_numeric(term.sort) and term.args[0].sort.kind == "function":
            return stepped(term, scope, unknowns, [])
        if term.op in _OPAQUE or not all(is_numeric(arg.sort) or arg.sort == PROP for arg in term.args):
            raise Undecided("a statement about all reals is beyond arithmetic")
        return Term(term.op, tuple(residual(arg, scope, unknowns) for arg in term.args), term.value)

    def stepped(term: Term, scope: Bindings, unknowns: frozenset[Term], points: list[Value]) -> Term:
        """A table at unknown reals, as cases on their levels. `points` are the arguments settled so far."""
        function, *arguments = term.args
        if len(points) == len(arguments):
            table = evaluator.value(function, scope)
            entry = table.entries[evaluator.frame.position(points, function.sort, table.by_type)]
            if isinstance(entry, Real) or next(budget, None) is None:
                raise Undecided("a statement about all reals is beyond arithmetic")
            return num(to_fraction(entry))
        argument = arguments[len(points)]
        if argument.free.isdisjoint(unknowns):
            return stepped(term, scope, unknowns, [*points, evaluator.value(argument, scope)])
        if function.sort.parts[len(points)] != REAL or not is_total(argument):
            raise Undecided("a statement about all reals is beyond arithmetic")
        x, (first, *levels) = residual(argument, scope, unknowns), evaluator.frame.levels
        result = stepped(term, scope, unknowns, [*points, first])
        for level in levels:
            above = stepped(term, scope, unknowns, [*points, level])
            result = result if above == result else ite(x >= to_fraction(level), above, result)
        return result

    try:
        claim = residual(node, scope, frozenset(unknowns))
    except Undefined:
        raise Undecided("a statement about all reals has a part that is undefined") from None
    from symbounds.arithmetic import entails

    outcome = entails([], claim, timeout=min(SECONDS, seconds_left()))
    if outcome.verdict not in ("proved", "refuted"):
        raise Undecided("a statement about all reals was neither proved nor refuted")
    return outcome.verdict == "proved"
