"""Terms in sympy's own classes, for lambdify, diff and simplify. These evaluate, so nothing is proved from them."""

from collections.abc import Callable
from typing import Any

import sympy

from symbounds.terms import FUNCTIONS, PROP, RANGE, Term, is_function, is_numeric, unbind

SYMPY_CLASSES: dict[str, Any] = {
    **{name: getattr(sympy, row.sympy) for name, row in FUNCTIONS.items() if row.sympy},
    "abs": sympy.Abs,
    "floor": sympy.floor,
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

SYMPY_ARITHMETIC: dict[str, Callable[..., Any]] = {
    "add": sympy.Add,
    "sub": lambda a, b: sympy.Add(a, sympy.Mul(-1, b)),
    "mul": sympy.Mul,
    "div": lambda a, b: sympy.Mul(a, sympy.Pow(b, -1)),
    "pow": sympy.Pow,
    "neg": lambda a: sympy.Mul(-1, a),
}
_BUILDERS: dict[str, Callable[..., Any]] = {
    **SYMPY_CLASSES,
    **SYMPY_ARITHMETIC,
    "zpow": sympy.Pow,
    "pi": lambda: sympy.pi,
    "true": lambda: sympy.true,
    "false": lambda: sympy.false,
    "undefined": lambda: sympy.nan,
    "implies": lambda a, b: sympy.Or(sympy.Not(a), b),
    "ite": lambda condition, a, b: sympy.Piecewise((a, condition), (b, True)),
}
_RELATIONS = {"le": sympy.Le, "lt": sympy.Lt, "eq": sympy.Eq, "ne": sympy.Ne}


def native(node: Term, leaf: Callable[[Term], Any]) -> Any:
    """`leaf` gives the object for a variable, and for what sympy has no class for."""

    def is_plain(part: Term) -> bool:
        return is_numeric(part.sort) or part.sort == PROP

    if not is_plain(node) or (node.alias and not all(is_plain(v) or is_function(v.sort) for v in node.free)):
        return leaf(node)
    if node.op == "integral" and node.args[1].sort == RANGE:
        index, domain, body = unbind(node)
        low, *high = (native(end, leaf) for end in domain.args)
        # sympy gives a reversed range a negative sum, where ours is empty.
        limits = leaf(index), low, sympy.Max(high[0], low - 1) if high else sympy.oo
        return sympy.Sum(native(body, leaf), limits)
    operands = node.args[1:] if node.op == "app" else node.args
    if not all(map(is_plain, operands)):
        return leaf(node)
    parts = [native(operand, leaf) for operand in operands]
    if node.op == "app" and node.sort != PROP:
        return sympy.Function(node.args[0].value)(*parts)
    if node.op == "ipow":
        return sympy.Pow(parts[0], node.value)
    if node.op in _RELATIONS:
        relation = _RELATIONS[node.op](*parts, evaluate=False)
        return relation.reversed if node.flipped else relation
    if node.op in _BUILDERS:
        return _BUILDERS[node.op](*parts)
    if node.op in FUNCTIONS and (expansion := FUNCTIONS[node.op].expansion):
        return native(expansion(*node.args), leaf)
    return sympy.Rational(node.value.numerator, node.value.denominator) if node.op == "num" else leaf(node)
