"""The meaning of statements about the line, series and processes, by mpmath. An undefined number is NaN."""

import operator
from functools import reduce
from itertools import product

import mpmath

from symbounds.terms import INT, REAL, unbind

mp = mpmath.mp.clone()
mp.dps = 20
TIE = 1e-12
WINDOW = range(-2, 40)
"""The integers that stand for all of them. The examples are chosen so that nothing new happens beyond."""
GRID = [k / 4 for k in range(-8, 13)]
"""The reals that stand for all of them. An integrand may jump only at the integers among these."""
HORIZON = 3
OPERATORS = {
    "add": lambda *parts: mp.fsum(parts),
    "mul": lambda *parts: reduce(operator.mul, parts),
    "neg": operator.neg,
    "div": lambda a, b: a / b if b else mp.nan,
    "pow": mp.power,
    "exp": mp.exp,
    "sqrt": lambda a: mp.sqrt(a) if a >= 0 else mp.nan,
    "log": lambda a: mp.log(a) if a > 0 else mp.nan,
    "abs": abs,
    "pi": lambda: mp.pi,
    "le": operator.le,
    "lt": operator.lt,
    "eq": lambda a, b: mp.isfinite(a - b) and mp.almosteq(a, b, TIE),
    "ne": lambda a, b: mp.isfinite(a - b) and a != b,
    "true": lambda: True,
    "or": lambda *parts: any(parts),
    "index": lambda path, position: path(position),
    "and": lambda *parts: all(parts),
    "iff": operator.eq,
    "ite": lambda condition, a, b: a if condition else b,
}


def meaning(node, scope):
    match node.op:
        case "num":
            return mp.mpf(node.value.numerator) / node.value.denominator
        case "var":
            return scope[node] if callable(scope[node]) else mp.mpf(scope[node])
        case "ipow":
            return meaning(node.args[0], scope) ** node.value
        case "implies":
            return not meaning(node.args[0], scope) or meaning(node.args[1], scope)
        case "forall":
            variable, body = node.args[0].args
            values = {INT: WINDOW, REAL: GRID}.get(variable.sort) or map(_path, product((0, 1), repeat=HORIZON + 1))
            return all(meaning(body, {**scope, variable: value}) for value in values)
        case "defined" if node.args[0].sort.kind == "distribution":
            return mp.isfinite(_mean(node.args[0], lambda _: 1, scope))
        case "defined":
            value = meaning(node.args[0], scope)
            return callable(value) or mp.isfinite(value)
        case "almost":
            variable, domain, body = unbind(node)
            if domain.op != "range":
                chance = _mean(domain, lambda x: int(meaning(body, {**scope, variable: x})), scope)
                return OPERATORS["eq"](chance, 1)
            low = meaning(domain.args[0], scope)
            return all(meaning(body, {**scope, variable: k}) for k in WINDOW if k >= low)
        case "integral":
            variable, domain, body = unbind(node)
            return _mean(domain, lambda x: meaning(body, {**scope, variable: x}), scope)
        case "maximum":
            variable, domain, body = unbind(node)
            low = meaning(domain.args[0], scope)
            values = [meaning(body, {**scope, variable: k}) for k in WINDOW if k >= low]
            return max(values) if all(map(mp.isfinite, values)) else mp.nan
        case "sequence":
            variable, body = node.args[0].args
            return lambda position: meaning(body, {**scope, variable: position})
    return OPERATORS[node.op](*(meaning(arg, scope) for arg in node.args))


def _path(values):
    """Coordinate 0 and those after it. Any other is as coordinate 0."""
    return lambda position: mp.mpf(values[int(position) if 0 < position < len(values) else 0])


def _mean(domain, at, scope):
    match domain.op:
        case "gaussian":
            return mp.quad(lambda g: at(g) * mp.npdf(g), [-mp.inf, -8, -2, -1, 0, 1, 2, 8, mp.inf], maxdegree=4)
        case "two_point":
            p, first, second = (meaning(arg, scope) for arg in domain.args)
            return mp.fsum(w * at(x) for w, x in ((p, first), (1 - p, second)) if w) if 0 <= p <= 1 else mp.nan
        case "weighted":
            return _weighed(domain, at, scope) if mp.almosteq(_weighed(domain, lambda _: 1, scope), 1, TIE) else mp.nan
        case "process":
            origin = meaning(domain.args[1], scope)
            return _continued(domain.args[0], (origin,), at, scope) if mp.isfinite(origin) else mp.nan
    low, *high = (int(meaning(end, scope)) for end in domain.args)
    head = mp.fsum(map(at, range(low, high[0] + 1 if high else low + 5)))
    return head if high else head + mp.nsum(at, [low + 5, mp.inf])


def _weighed(law, at, scope):
    variable, base, density = unbind(law)
    return _mean(base, lambda x: (weight := meaning(density, {**scope, variable: x})) and weight * at(x), scope)


def _continued(step, drawn, at, scope):
    if len(drawn) > HORIZON:
        return at(_path(drawn))
    time, history, law = step.args
    seen = {**scope, time: len(drawn), history: _path(drawn)}
    return _mean(law, lambda x: _continued(step, (*drawn, x), at, scope), seen)
