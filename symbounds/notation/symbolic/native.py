"""Terms in sympy's own classes, for lambdify, diff and simplify. These evaluate, so nothing is proved from them."""

from collections.abc import Callable
from typing import Any

import sympy

from symbounds.notation.symbolic.nodes import SYMPY_ARITHMETIC, Table, symbol_for, unwrapped, wrap
from symbounds.terms import PROP, RANGE, Term, is_function, is_numeric, unbind

FUNCTIONS: dict[str, Any] = {
    **{name: getattr(sympy, name) for name in ("exp", "log", "cosh", "sinh", "tanh", "floor")},
    "abs": sympy.Abs,
    "ceil": sympy.ceiling,
    "min": sympy.Min,
    "max": sympy.Max,
    "and": sympy.And,
    "or": sympy.Or,
    "not": sympy.Not,
    "implies": sympy.Implies,
    "iff": sympy.Equivalent,
}
"""The operators that are one sympy class each, with the same arguments."""

_BUILDERS: dict[str, Callable[..., Any]] = {
    **FUNCTIONS,
    **SYMPY_ARITHMETIC,
    "neg": lambda a: sympy.Mul(-1, a),
    "sqrt": sympy.sqrt,
    "pi": lambda: sympy.pi,
    "true": lambda: sympy.true,
    "false": lambda: sympy.false,
    "undefined": lambda: sympy.nan,
    "implies": lambda a, b: sympy.Or(sympy.Not(a), b),
    "ite": lambda condition, a, b: sympy.Piecewise((a, condition), (b, True)),
}
_RELATIONS = {"le": sympy.Le, "lt": sympy.Lt, "eq": sympy.Eq, "ne": sympy.Ne}


def native(node: Term, table: Table) -> Any:
    def is_plain(part: Term) -> bool:
        return is_numeric(part.sort) or part.sort == PROP

    if not is_plain(node) or (node.alias and not all(is_plain(v) or is_function(v.sort) for v in node.free)):
        return wrap(node, table)
    if node.op == "integral" and node.args[1].sort == RANGE:
        index, domain, body = unbind(node)
        low, *high = (native(end, table) for end in domain.args)
        # sympy gives a reversed range a negative sum, where ours is empty.
        limits = symbol_for(index, table), low, sympy.Max(high[0], low - 1) if high else sympy.oo
        return sympy.Sum(native(body, table), limits)
    operands = node.args[1:] if node.op == "app" else node.args
    if not all(map(is_plain, operands)):
        return wrap(node, table)
    parts = [native(operand, table) for operand in operands]
    if node.op == "app" and node.sort != PROP:
        return sympy.Function(node.args[0].value)(*parts)
    if node.op == "ipow":
        return sympy.Pow(parts[0], node.value)
    if node.op in _RELATIONS:
        relation = _RELATIONS[node.op](*parts, evaluate=False)
        return relation.reversed if node.flipped else relation
    if node.op in _BUILDERS:
        return _BUILDERS[node.op](*parts)
    return unwrapped(node, table)
