"""The derivative of a formula, as a formula.

>>> from symbounds.terms import exp, var
>>> x = var("x")
>>> derivative(exp(3 * x), x)
mul(exp(mul(3, x)), 3)
"""

from symbounds.terms.build import ONE, ZERO, add, log, mul
from symbounds.terms.core import Term
from symbounds.terms.functions import FUNCTIONS


def derivative(node: Term, x: Term) -> Term | None:
    """None if x lies under anything but smooth operators.

    On an interval where both the term and the result are defined, the result is its derivative, and is continuous.
    """
    if x not in node.free or node is x:
        return ONE if node is x else ZERO
    op, args = node.op, node.args
    rule = FUNCTIONS[op].derivative if op in FUNCTIONS else None
    if not rule and op not in ("add", "neg", "mul", "div", "ipow", "zpow", "pow"):
        return None
    slopes = [slope for arg in args if (slope := derivative(arg, x)) is not None]
    if len(slopes) < len(args) or (op == "zpow" and x in args[1].free):
        return None
    u, du = args[0], slopes[0]
    match op:
        case "add":
            return add(*(slope for slope in slopes if slope != ZERO))
        case "neg":
            return -du
        case "mul":
            return add(*(_times(*args[:k], slope, *args[k + 1 :]) for k, slope in enumerate(slopes) if slope != ZERO))
        case "div":
            return du / args[1] if slopes[1] == ZERO else du / args[1] - _times(u, slopes[1]) / args[1] ** 2
        case "ipow":
            return _times(node.value * u ** (node.value - 1), du) if node.value else ZERO
        case "zpow":
            return _times(args[1], Term("zpow", (u, args[1] - 1)), du)
        case "pow":  # It divides by the base, and so is undefined at 0, where a real power need not be smooth.
            return node * add(_times(args[1], du) / u, *([] if slopes[1] == ZERO else [_times(slopes[1], log(u))]))
    return _times(rule(u), du) if rule else None


def _times(*factors: Term) -> Term:
    return mul(*(factor for factor in factors if factor != ONE))
