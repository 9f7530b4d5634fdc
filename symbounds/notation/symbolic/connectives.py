"""Relations, connectives and quantifiers that never evaluate."""

from typing import Any

from symbounds import terms
from symbounds.errors import SortError
from symbounds.notation.printing import text
from symbounds.notation.symbolic.assumptions import hypotheses_of
from symbounds.notation.symbolic.boundary import Reader
from symbounds.notation.symbolic.distributions import Measure
from symbounds.notation.symbolic.nodes import combine, symbol_for
from symbounds.notation.symbolic.unevaluated import lifted
from symbounds.notation.symbolic.vectors import equal_vectors, space_of
from symbounds.terms import Term

Le = lifted("Le", Term.__le__, "left ≤ right. It keeps two plain numbers from being compared at once.", 2)
Lt = lifted("Lt", Term.__lt__, "left < right. It keeps two plain numbers from being compared at once.", 2)
Ge = lifted("Ge", Term.__ge__, "left ≥ right. It keeps two plain numbers from being compared at once.", 2)
Gt = lifted("Gt", Term.__gt__, "left > right. It keeps two plain numbers from being compared at once.", 2)


def Eq(left: Any, right: Any) -> Any:
    """Both sides are defined, and they are the same number, point, vector or measure."""
    return equal_vectors(left, right) if space_of(left, right) else combine(terms.eq, left, right)


def Ne(left: Any, right: Any) -> Any:
    """Both sides are defined, and they differ."""
    return equal_vectors(left, right, negated=True) if space_of(left, right) else combine(terms.ne, left, right)


def And(*statements: Any) -> Any:
    """All the statements hold."""
    return combine(lambda *parts: terms.conj(*map(_statement, parts)), *statements)


def Or(*statements: Any) -> Any:
    """At least one of the statements holds."""
    return combine(lambda *parts: terms.disj(*map(_statement, parts)), *statements)


def Not(statement: Any) -> Any:
    """The statement fails. Not(x <= y) holds where y is undefined, and x > y does not."""
    return combine(Term.__invert__, statement)


def Implies(premise: Any, conclusion: Any) -> Any:
    """The conclusion holds wherever the premise does."""
    return combine(Term.__rshift__, premise, conclusion)


def Equivalent(left: Any, right: Any) -> Any:
    """Both hold, or neither does."""
    return combine(terms.iff, left, right)


def Defined(value: Any) -> Any:
    """The value exists and is finite: an expectation converges absolutely, a divergence is not infinite."""
    return combine(terms.defined, value)


def ForAll(variables: Any, statement: Any) -> Any:
    """The statement holds for all values of the symbols, points, distributions or functions.

    A symbol ranges over the values that its assumptions allow.
    """
    reader = Reader()
    body = _statement(reader.read(statement))
    listed = variables if isinstance(variables, list | tuple) else [variables]
    bound = [v.unknown(reader) if isinstance(v, Measure) else reader.variable(v) for v in listed]
    guards = [h for variable in bound for h in hypotheses_of(symbol_for(variable, reader.symbols))]
    return reader.write(terms.forall(bound, terms.conj(*guards) >> body if guards else body))


def Exists(variables: Any, statement: Any) -> Any:
    """The statement holds for some values. Inside an event they must be integers, as in "for some t"."""
    return Not(ForAll(variables, Not(statement)))


def _statement(term: Term) -> Term:
    if term.sort != terms.PROP:
        raise SortError(f"a statement is needed here, and {text(term)} is a {term.sort}")
    return term
