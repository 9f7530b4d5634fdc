"""`subs` for nodes: of variables, and of whole subexpressions such as a divergence."""

from collections.abc import Mapping
from typing import Any

from symbounds import terms
from symbounds.notation.symbolic.from_sympy import TermReader, as_integer
from symbounds.rewriting.parts import replace
from symbounds.terms import Term


def replaced(node: Term, table: Mapping[str, Any], replacements: Mapping[Any, Any]) -> tuple[Term, dict[str, Any]]:
    """The term and its symbols after all the replacements at once. A symbol is matched by its name."""
    free = {variable.value: variable for variable in node.free}
    reader, term = TermReader(), node
    values: dict[Term, Term] = {}
    for old, new in replacements.items():
        if old is new:
            continue
        if isinstance(old, str) or hasattr(old, "name"):
            variable = free.get(old if isinstance(old, str) else old.name)
            if variable is None:
                continue
        else:
            part = TermReader().read(old)
            variable = terms.fresh(terms.var("_", part.sort), node, *values)
            term = replace(term, part, variable)
        value = reader.read(new)
        if variable.sort == terms.INT and _is_an_index(variable, term):
            value = as_integer(value)
        if variable.sort == terms.INT and value.sort == terms.REAL:
            # An integer may become real, as it does in lambdify, unless it is an index or a limit.
            whole, variable = variable, terms.fresh(terms.var("_"), term, *values)
            term = replace(term, whole, variable)
        values[variable] = value
    if term.free.isdisjoint(values):
        return node, dict(table)
    reader.include({v.value: table[v.value] for v in term.free.difference(values) if v.value in table})
    return terms.substitute(term, values), reader.symbols


def _is_an_index(variable: Term, node: Term) -> bool:
    places = (
        part.args[1:] if part.op == "index" else part.args for part in node.walk() if part.op in ("index", "range")
    )
    return any(variable in place.free for each in places for place in each)
