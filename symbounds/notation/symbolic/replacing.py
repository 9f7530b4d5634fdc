"""`subs` for nodes: of variables, and of whole subexpressions such as a divergence."""

from collections.abc import Mapping
from typing import Any

from symbounds import terms
from symbounds.notation.symbolic.from_sympy import TermReader
from symbounds.terms import Term
from symbounds.terms.core import aliased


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
            term = _abstracted(term, part, variable)
        value = reader.read(new)
        if variable.sort == terms.INT and value.sort == terms.REAL:
            # An integer may become real, as it does in lambdify, unless it is an index or a limit.
            whole, variable = variable, terms.fresh(terms.var("_"), term, *values)
            term = _abstracted(term, whole, variable)
        values[variable] = value
    if term.free.isdisjoint(values):
        return node, dict(table)
    reader.include({v.value: table[v.value] for v in term.free.difference(values) if v.value in table})
    return terms.substitute(term, values), reader.symbols


def _abstracted(node: Term, part: Term, hole: Term) -> Term:
    """The node with `hole` for each occurrence of `part` whose variables are not bound there."""
    if node == part:
        return hole
    if not part.free <= node.free or (node.op == "lam" and not part.free.isdisjoint(node.args[:-1])):
        return node
    args = tuple(_abstracted(arg, part, hole) for arg in node.args)
    if all(new is old for new, old in zip(args, node.args, strict=True)):
        return node
    result = terms.rebuild(node.op, args, node.value, node.flipped)
    if node.alias:
        arguments = tuple(_abstracted(argument, part, hole) for argument in node.alias[1])
        fitting = all(terms.fits(a.sort, p.sort) for a, p in zip(arguments, node.alias[0].parameters, strict=True))
        if fitting and node.alias[0](*arguments) == result:
            return aliased(result, (node.alias[0], arguments))
    return result
