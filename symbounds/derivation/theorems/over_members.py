"""Lets a function of a set's member, or a premise about each, stand for one about its place in a dense sequence."""

from typing import Any

from symbounds import kernel
from symbounds.derivation.reasons import Proved, Reason, Situation
from symbounds.notation.symbolic.set_suprema import Members, as_supremum
from symbounds.prover.scopes import enter
from symbounds.terms import INT, ONE, Term, fresh, integers, is_function, lam, var


def numbered(at: Situation, arguments: dict[str, Any]) -> dict[str, Any]:
    """The arguments for the set of the first supremum among them, or in the goal."""
    terms = (value for value in (*arguments.values(), at.goal) if isinstance(value, Term))
    among = next((found[1] for whole in terms for node in whole.walk() if (found := as_supremum(node))), None)
    return arguments if among is None else {name: _along(at, value, among) for name, value in arguments.items()}


def _for_each(at: Situation, premise: Reason, among: Members) -> Reason:
    """A premise about an arbitrary member, as one about each term of the dense sequence."""
    theorem = at.get(premise)
    arbitrary = theorem.conclusion.free.difference(*(hypothesis.free for hypothesis in theorem.hypotheses))
    points = [variable for variable in arbitrary if variable.sort == among.point.sort]
    if len(points) != 1:
        return premise
    k = fresh(var("k", INT), at.ctx.variables, theorem.conclusion)
    scope = enter(at.ctx, k, integers(ONE), keep_name=True)
    one = scope.ctx.instance(kernel.generalise(theorem, *points), among.member(k))
    return Proved(scope.leave(scope.ctx.apply(one) if one.conclusion.op == "implies" else one))


def _along(at: Situation, value: Any, among: Members) -> Any:
    """A function whose last argument is a member, as one of its place in the dense sequence."""
    if isinstance(value, Reason):
        return _for_each(at, value, among)
    if not isinstance(value, Term) or not is_function(value.sort) or value.sort.parts[-2] != among.point.sort:
        return value
    *others, k = (
        fresh(var(f"k{place}", sort), value, among.condition)
        for place, sort in enumerate((*value.sort.parts[:-2], INT))
    )
    return lam(*others, k, value(*others, among.member(k)))
