"""The meaning of statements about the Gaussian and about series, which no finite model has, by mpmath."""

import operator
from functools import reduce

import mpmath

from symbounds.terms import unbind

mp = mpmath.mp.clone()
mp.dps = 20
TIE = 1e-12
WINDOW = range(-2, 40)
"""The integers that stand for all of them. The examples are chosen so that nothing new happens beyond."""
OPERATORS = {
    "add": lambda *parts: mp.fsum(parts),
    "mul": lambda *parts: reduce(operator.mul, parts),
    "neg": operator.neg,
    "div": operator.truediv,
    "pow": mp.power,
    "exp": mp.exp,
    "sqrt": mp.sqrt,
    "le": operator.le,
    "lt": operator.lt,
    "eq": lambda a, b: mp.almosteq(a, b, TIE),
    "and": lambda *parts: all(parts),
    "iff": operator.eq,
    "defined": mp.isfinite,
    "ite": lambda condition, a, b: a if condition else b,
}


def meaning(node, scope):
    match node.op:
        case "num":
            return mp.mpf(node.value.numerator) / node.value.denominator
        case "var":
            return mp.mpf(scope[node])
        case "ipow":
            return meaning(node.args[0], scope) ** node.value
        case "implies":
            return not meaning(node.args[0], scope) or meaning(node.args[1], scope)
        case "forall":
            variable, body = node.args[0].args
            return all(meaning(body, {**scope, variable: k}) for k in WINDOW)
        case "almost":
            variable, domain, body = unbind(node)
            low = meaning(domain.args[0], scope)
            return all(meaning(body, {**scope, variable: k}) for k in WINDOW if k >= low)
        case "integral":
            return _integral(*unbind(node), scope)
    return OPERATORS[node.op](*(meaning(arg, scope) for arg in node.args))


def _integral(variable, domain, body, scope):
    def at(point):
        return meaning(body, {**scope, variable: point})

    if domain.op == "gaussian":
        return mp.quad(lambda g: at(g) * mp.npdf(g), [-mp.inf, -8, 0, 8, mp.inf])
    low, *high = (int(meaning(end, scope)) for end in domain.args)
    head = mp.fsum(map(at, range(low, high[0] + 1 if high else low + 5)))
    return head if high else head + mp.nsum(at, [low + 5, mp.inf])
