"""Slopes of terms that may have corners, to suggest a tangent plane. The kernel checks what comes of them."""

from symbounds.kernel import RuleError
from symbounds.rewriting.polynomials import Algebra
from symbounds.terms import ONE, ZERO, Term, add, conj, derivative, eq, indicator, ite, substitute, var


def slope_of(node: Term, x: Term) -> Term:
    """Where the term has a corner, one of its one-sided derivatives.

    >>> x = var("x")
    >>> slope_of(x**3 / 3, x)
    ipow(x, 2)
    """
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
    return add(*(Algebra().tidy(_partial(node, position) * slope_of(args[position], x)) for position in varying))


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
