"""Derivatives of terms, to suggest a tangent line or an optimum. The kernel checks what comes of them."""

from collections import Counter
from fractions import Fraction

from symbounds.kernel import RuleError
from symbounds.terms import ONE, ZERO, Term, add, conj, cosh, eq, indicator, ite, log, mul, num, sinh, tanh


def derivative(node: Term, x: Term) -> Term:
    """Where the term has a corner, one of its one-sided derivatives."""
    if x not in node.free:
        return ZERO
    if node is x:
        return ONE
    args = node.args
    if node.op == "ite":
        return ite(args[0], derivative(args[1], x), derivative(args[2], x))
    varying = [position for position, arg in enumerate(args) if x in arg.free]
    return add(*(_cancelled(_partial(node, position) * derivative(args[position], x)) for position in varying))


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
    u, others = node.args[0], node.args[:position] + node.args[position + 1 :]
    match node.op:
        case "add":
            return ONE
        case "neg":
            return num(-1)
        case "mul":
            return mul(*others)
        case "div":
            return -u / node.args[1] ** 2 if position else 1 / node.args[1]
        case "ipow":
            return ONE if node.value == 1 else node.value * u ** (node.value - 1)
        case "pow":
            return node * log(u) if position else ite(u > 0, node.args[1] * node / u, ZERO)
        case "exp":
            return node
        case "log":
            return 1 / u
        case "sqrt":
            return 1 / (2 * node)
        case "abs":
            return ite(u >= 0, 1, -1)
        case "cosh":
            return sinh(u)
        case "sinh":
            return cosh(u)
        case "tanh":
            return 1 - tanh(u) ** 2
        case "min" | "max":
            attains = [eq(arg, node) for arg in node.args]
            return indicator(conj(*(~earlier for earlier in attains[:position]), attains[position]))
    raise RuleError("there is no derivative to take of ", node)
