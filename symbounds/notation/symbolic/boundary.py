"""The boundary: the users' expressions into terms, and back."""

from typing import Any

from symbounds.notation.symbolic.from_sympy import TermReader
from symbounds.notation.symbolic.nodes import unwrapped, wrap
from symbounds.terms import Term


class Reader(TermReader):
    """Reads the statements of one derivation, and gives terms back over the user's own Symbols."""

    def write(self, term: Term) -> Any:
        return wrap(term, self.symbols)


def to_term(expr: Any) -> Term:
    """The term that a sympy expression, number, measure or function stands for."""
    return Reader().read(expr)


def assumptions_of(expr: Any) -> tuple[Term, ...]:
    """The hypotheses that the free Symbols of an expression carry."""
    reader = Reader()
    return reader.assumptions(reader.read(expr))


def to_sympy(term: Term) -> Any:
    """A sympy object that means just what the term does. `Reader.write` gives it over the user's own Symbols."""
    return unwrapped(term, {})
