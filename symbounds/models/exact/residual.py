"""A statement about all reals, with the model's values put in, is a claim of arithmetic."""

from __future__ import annotations

from symbounds.certificates.limits import seconds_left
from symbounds.models.exact.evaluator import Bindings, ExactEvaluator, Truth
from symbounds.models.reals import Real, Undecided, Undefined, to_fraction
from symbounds.terms import FALSE, PROP, REAL, TRUE, Term, add, conj, is_numeric, num, unbind

MOST_NODES = 600
SECONDS = 2.0
_OPAQUE = frozenset({"var", "app", "index", "first", "second", "density", "maximum", "forall", "continuous"})


def decide_over_reals(evaluator: ExactEvaluator, node: Term, scope: Bindings) -> Truth:
    unknowns = set()
    while node.op == "forall" and node.args[0].args[0].sort == REAL:
        variable, node = node.args[0].args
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
        if term.op in _OPAQUE or not all(is_numeric(arg.sort) or arg.sort == PROP for arg in term.args):
            raise Undecided("a statement about all reals is beyond arithmetic")
        return Term(term.op, tuple(residual(arg, scope, unknowns) for arg in term.args), term.value)

    try:
        claim = residual(node, scope, frozenset(unknowns))
    except Undefined:
        raise Undecided("a statement about all reals has a part that is undefined") from None
    from symbounds.arithmetic import entails

    outcome = entails([], claim, timeout=min(SECONDS, seconds_left()))
    if outcome.verdict not in ("proved", "refuted"):
        raise Undecided("a statement about all reals was neither proved nor refuted")
    return outcome.verdict == "proved"
