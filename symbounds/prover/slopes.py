"""Slopes of terms that may have corners, to suggest a tangent plane. The kernel checks what comes of them."""

from collections import Counter
from fractions import Fraction

from symbounds.kernel import RuleError
from symbounds.terms import ONE, ZERO, Term, add, conj, derivative, eq, indicator, ite, mul, num, substitute, var


def slope_of(node: Term, x: Term) -> Term:
    """Where the term has a corner, one of its one-sided derivatives."""
    if x not in node.free:
        return ZERO
    if node is x:
        return ONE
    args = node.args
    if node.op == "ite":
        return ite(args[0], slope_of(args[1], x), slope_of(args[2], x))
    if node.op in ("integral", "maximum", "app"):
        raise RuleError("there is no derivative to take of ", node)
    varying = [position for position, arg in enumerate(args) if x in arg.free]
    return add(*(_cancelled(_partial(node, position) * slope_of(args[position], x)) for position in varying))


def _cancelled(product: Term) -> Term:
    """With its numbers multiplied out and its common factors gone. Arithmetic is far quicker on the result."""
    number, powers, pending = Fraction(1), Counter[Term](), [(product, 1)]
    while pending:
        node, power = pending.pop()
        if node.op == "num" and (node.value or power > 0):
            number *= node.value**power
        elif node.op in ("mul", "div"):
            pending += [(arg, -power if node.op == "div" and k else power) for k, arg in enumerate(node.args)][::-1]
        elif node.op == "neg":
            pending += [(node.args[0], power), (num(-1), power)]
        elif node.op == "ipow":
            pending.append((node.args[0], power * node.value))
        else:
            powers[node] += power
    above, below = ([node if k == 1 else node**k for node, k in side.items()] for side in (+powers, -powers))
    top = mul(*([] if number == 1 else [num(number)]), *above)
    return top / mul(*below) if below else top


def _partial(node: Term, position: int) -> Term:
    u = node.args[0]
    match node.op:
        case "pow" if not position:
            return ite(u > 0, node.args[1] * node / u, ZERO)
        case "abs":
            return ite(u >= 0, 1, -1)
        case "min" | "max":
            attains = [eq(arg, node) for arg in node.args]
            return indicator(conj(*(~earlier for earlier in attains[:position]), attains[position]))
    holes = {var(f"u{k}∙", arg.sort): arg for k, arg in enumerate(node.args)}
    smooth = derivative(Term(node.op, tuple(holes), node.value), list(holes)[position])
    if smooth is None:
        raise RuleError("there is no derivative to take of ", node)
    return substitute(smooth, holes)
