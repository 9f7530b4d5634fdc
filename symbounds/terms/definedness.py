"""Where a term is defined. Every operator but `ite` and the binders is undefined if an argument is."""

from symbounds.terms.build import (
    FALSE,
    TRUE,
    almost,
    conj,
    continuous,
    defined,
    eq,
    event_of,
    forall,
    integers,
    integral,
    ne,
    opened,
    unbind,
)
from symbounds.terms.core import Term
from symbounds.terms.functions import FUNCTIONS, Function
from symbounds.terms.sorts import PROP, RANGE, is_function


def domain_condition(node: Term) -> Term:
    """What the top operator asks of its arguments, beyond their being defined.

    The result is `defined(node)` itself where only the rules of integration, or a hypothesis, can tell.
    """
    args = node.args
    match node.op:
        case "div":
            return _nonzero(args[1])
        case "ipow" if node.value < 0:
            return _nonzero(args[0])
        case "zpow":
            base = _nonzero(args[0])
            return TRUE if base is TRUE or (args[1].op == "num" and args[1].value >= 0) else base | (args[1] >= 0)
        case name if name in FUNCTIONS:
            return _function_domain(FUNCTIONS[name], args)
        case "pow":
            return TRUE if _literal_above_zero(args[0]) else (args[0] > 0) | (eq(args[0], 0) & (args[1] > 0))
        case "two_point":
            in_range = args[0].op == "num" and 0 <= args[0].value <= 1
            return TRUE if in_range else (args[0] >= 0) & (args[0] <= 1)
        case "density":
            return continuous(args[0], args[1])
        case "undefined":
            return FALSE
        case "integral" if args[1].op == "range" and len(args[1].args) == 2:
            variable, domain, body = unbind(node)
            return TRUE if is_total(body) else almost(variable, domain, defined(body))
        case "integral":
            return TRUE if _is_probability(node) else defined(node)
        case "maximum":
            return defined(node)
        case "app" if args[0].sort.kind == "partial function":
            return defined(node)
        case "product" | "mixture" if not is_total(opened(node)[1]):
            variable, domain, body = unbind(node)
            return almost(variable, integers(1, domain) if node.op == "product" else domain, defined(body))
        case "process":
            *_, law = args[0].args
            return TRUE if is_total(law) else defined(node)
        case "weighted":
            variable, domain, body = unbind(node)
            return almost(variable, domain, body >= 0) & eq(integral(variable, domain, body), 1)
        case "sequence" if not is_total(opened(node)[1]):
            index, body = opened(node)
            return forall(index, defined(body))
    return TRUE


def strict_arguments(node: Term) -> tuple[Term, ...]:
    """The arguments that must be defined for the node to be."""
    if node.op == "ite":
        return ()
    return tuple(arg for arg in node.args if not is_function(arg.sort))


def definedness(node: Term) -> Term:
    """A statement equivalent to `defined(node)`, unfolded as far as the operators alone allow."""
    known = node._definedness
    if known is None:
        if node.op == "ite":
            condition, then, otherwise = node.args[0], definedness(node.args[1]), definedness(node.args[2])
            total = then.op == otherwise.op == "true"
            known = TRUE if total else (condition >> then) & (~condition >> otherwise)
        else:
            known = conj(*map(definedness, strict_arguments(node)), domain_condition(node))
        object.__setattr__(node, "_definedness", known)
    return known


def is_total(node: Term) -> bool:
    """Whether the term is defined whatever its variables are, as far as its form shows."""
    return node.sort == PROP or definedness(node).op == "true"


def is_strict_in(node: Term, variable: Term) -> bool:
    """Whether the form shows the node to be undefined, or false, wherever `variable` is undefined."""
    if variable not in node.free or node.op in ("or", "not", "implies", "iff", "forall", "ite"):
        return False
    if node.op == "integral" and node.args[1].sort != RANGE and variable in node.args[0].free:
        return is_strict_in(opened(node)[1], variable)
    return node is variable or any(is_strict_in(arg, variable) for arg in strict_arguments(node))


def _is_probability(node: Term) -> bool:
    _, domain, body = unbind(node)
    nested = body.op == "integral" and is_total(body.args[1]) and _is_probability(body)
    return domain.sort != RANGE and (nested or event_of(body) is not None)


def _function_domain(row: Function, args: tuple[Term, ...]) -> Term:
    low, high = row.usual[:2]
    if row.domain is None or (not row.usual.pi and all(arg.op == "num" and low < arg.value < high for arg in args)):
        return TRUE
    condition: Term = row.domain(*args)
    return condition


def _literal_above_zero(node: Term) -> bool:
    return node.op == "num" and node.value > 0


def _nonzero(node: Term) -> Term:
    return TRUE if node.op == "num" and node.value != 0 else ne(node, 0)
