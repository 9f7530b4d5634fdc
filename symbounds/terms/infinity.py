"""Where an undefined term is +∞ or −∞ to a reader, as a divergence may be.

The kernel has only finite numbers. These are the statements, in its language, that a term is infinite.
"""

from functools import lru_cache
from typing import NamedTuple

from symbounds.terms.build import (
    FALSE,
    TRUE,
    almost,
    ceil,
    conj,
    conjuncts,
    defined,
    disj,
    eq,
    integers,
    integral,
    ite,
    least,
    log,
    maximum,
    unbind,
)
from symbounds.terms.core import Term
from symbounds.terms.definedness import is_total
from symbounds.terms.functions import FUNCTIONS
from symbounds.terms.sorts import INT, RANGE, is_numeric

_remembered = lru_cache(maxsize=1 << 11)


def every(*parts: Term) -> Term:
    return FALSE if FALSE in parts else conj(*parts)


def some(*parts: Term) -> Term:
    return TRUE if TRUE in parts else disj(*dict.fromkeys(part for part in parts if part != FALSE))


def is_finite(node: Term) -> Term:
    return TRUE if is_total(node) else defined(node)


def is_scaled(node: Term, position: int) -> bool:
    """Whether the node is this argument plus the others, or times or over positive numbers."""
    others = node.args[:position] + node.args[position + 1 :]
    is_factor = node.op == "mul" or (node.op == "div" and position == 0)
    return node.op == "add" or (is_factor and all(other.op == "num" and other.value > 0 for other in others))


class Extended(NamedTuple):
    """KL, kl and times may be +∞; with `renyi`, E (dP/dQ)^α too; with `moments`, any mean that is never negative."""

    moments: bool
    renyi: bool = True

    @_remembered
    def sources(self, node: Term) -> tuple[Term, ...]:
        """The outermost parts that may be infinite of themselves."""
        if not is_numeric(node.sort) or is_total(node):
            return ()
        if self._overflow(node) != FALSE:
            return (node,)
        if node.op in ("integral", "maximum"):
            return (node,) if self.sources(unbind(node)[2]) else ()
        return self._in_arguments(node)

    def _in_arguments(self, node: Term) -> tuple[Term, ...]:
        """A process has no value at time ∞, and a branch has no infinity that its condition rules out."""
        found = [self.sources(arg) for arg in node.args]
        if node.op == "ite":
            found[1] = tuple(source for source in found[1] if defined(source) not in conjuncts(node.args[0]))
        is_opaque = node.op in ("app", "index")
        return tuple(dict.fromkeys(source for each in found for source in each if not (is_opaque and _is_time(source))))

    def strays(self, source: Term) -> Term:
        """That one of `sources` has an infinity in it, whether or not its own value can be told."""
        own = self._overflow(source)
        return own if own != FALSE and self.grows(source) else ~defined(source)

    def grows(self, node: Term) -> bool:
        """Whether its form shows that any infinity in the term makes it +∞."""
        if not self.sources(node) or _compared_chances(node) or _is_time(node):
            return True
        if node.op in ("integral", "maximum"):
            return self.grows(unbind(node)[2])
        if node.op == "ite":
            return self._grows_in_each_case(node)
        rises = node.op in ("log", "sqrt", "exp", "abs", "max") or (node.op == "ipow" and node.value > 0)
        return all(
            self.grows(arg) if rises or is_scaled(node, position) else not self.sources(arg)
            for position, arg in enumerate(node.args)
        )

    def _grows_in_each_case(self, choice: Term) -> bool:
        """A branch may divide by what the condition says is positive."""
        condition, then, otherwise = choice.args
        if then.op == "div" and (then.args[1] > 0) in conjuncts(condition) and not self.sources(then.args[1]):
            then = then.args[0]
        return self.grows(then) and self.grows(otherwise)

    def has_value(self, node: Term) -> Term:
        return some(is_finite(node), self.tends(node, 1), self.tends(node, -1))

    @_remembered
    def tends(self, node: Term, sign: int) -> Term:
        """That the term is +∞, or −∞ if `sign` is −1. It is false for such forms as ∞ − ∞ and 0·∞."""
        if not self.sources(node):
            return FALSE
        if (own := self._overflow(node)) != FALSE:
            return own if sign > 0 else FALSE
        args = node.args
        match node.op:
            case "neg":
                return self.tends(args[0], -sign)
            case "add":
                beside = (some(is_finite(arg), self.tends(arg, sign)) for arg in args)
                return every(some(*(self.tends(arg, sign) for arg in args)), *beside)
            case "mul" | "div":
                return some(*(self._scaled(node, position, sign) for position in range(len(args))))
            case "log" | "sqrt" | "exp" if sign > 0:
                return self.tends(args[0], 1)
            case "pow" | "zpow" if sign > 0:
                return every(self.tends(args[0], 1), args[1] > 0)
            case "abs" | "ipow" if node.op == "abs" or node.value > 0:
                if node.op == "ipow" and node.value % 2:
                    return self.tends(args[0], sign)
                return some(self.tends(args[0], 1), self.tends(args[0], -1)) if sign > 0 else FALSE
            case "max" | "min" if (node.op == "max") == (sign > 0):
                return every(some(*(self.tends(arg, sign) for arg in args)), *map(self.has_value, args))
        return FALSE

    def _scaled(self, node: Term, position: int, sign: int) -> Term:
        """That one factor is infinite, and the others are finite with the sign that this needs."""
        factor, others = node.args[position], node.args[:position] + node.args[position + 1 :]
        if node.op == "div" and position == 1:
            return FALSE
        scale = others[0] if len(others) == 1 else Term("mul", others) if others else Term("pi")
        above, below = self.tends(factor, sign), self.tends(factor, -sign)
        if scale.op == "num":
            return above if scale.value > 0 else below if scale.value < 0 else FALSE
        return some(every(above, scale > 0), every(below, scale < 0))

    @_remembered
    def _overflow(self, node: Term) -> Term:
        """That the node is a divergence or a time, or a mean, sum or choice of such, and is +∞."""
        if chances := _compared_chances(node):
            return conj(*((0 <= p) & (p <= 1) for p in chances), ~defined(node))
        if _is_time(node):
            return ~defined(node)
        if node.op == "ite" and self._in_arguments(node):
            (condition, then, otherwise), each = node.args, self._replace(renyi=True)
            cases = every(condition, each.tends(then, 1)), every(~condition, each.tends(otherwise, 1))
            return some(*cases) if each._grows_in_each_case(node) else FALSE
        if node.op != "integral" or is_total(node):
            return FALSE
        x, domain, body = unbind(node)
        if (laws := _compared_laws(node)) is not None and (self.renyi or body.op == "log"):
            return conj(laws, ~defined(node))
        unbounded = self.tends(body, 1)
        is_signed = not is_never_negative(body)
        finite_sum = domain.sort == RANGE and len(domain.args) == 2
        if unbounded == FALSE and (is_signed or finite_sum or not self.moments):
            return FALSE
        valued = some(is_finite(body), unbounded)
        below = defined(integral(x, domain, ite(is_finite(body), least(body, 0), 0))) if is_signed else TRUE
        return conj(is_finite(domain) if valued == TRUE else almost(x, domain, valued), below, ~defined(node))


def binary_divergence(q: Term, p: Term) -> Term:
    """kl(q ‖ p), with 0 log 0 = 0."""
    return ite(eq(q, 0), 0, q * log(q / p)) + ite(eq(q, 1), 0, (1 - q) * log((1 - q) / (1 - p)))


def _compared_chances(node: Term) -> tuple[Term, ...]:
    """q and p, if the node is kl(q ‖ p), whose first part is q·log(q/p) unless q = 0."""
    ratio = node
    for op, position in (("add", 0), ("ite", 2), ("mul", 1), ("log", 0)):
        if ratio.op != op or len(ratio.args) <= position:
            return ()
        ratio = ratio.args[position]
    return ratio.args if ratio.op == "div" and binary_divergence(*ratio.args) == node else ()


def _is_time(node: Term) -> bool:
    """An arbitrary time of a path, or the first time of an event, which is ⌈1/sup of 1/t where the event holds⌉."""
    if node.op == "app":
        function, path, *_ = (arg.sort.kind for arg in node.args)
        return node.sort == INT and (function, path) == ("partial function", "sequence")
    match node:
        case Term(op="ceil", args=(Term(op="div", args=(_, Term(op="maximum") as nearest)),)):
            now, _, body = unbind(nearest)
            return body.op == "ite" and node == ceil(1 / maximum(now, integers(1), ite(body.args[0], 1 / now, 0)))
    return False


def _compared_laws(node: Term) -> Term | None:
    """For E_P log dP/dQ, and for E_Q (dP/dQ)^α, the condition under which each is finite or +∞."""
    x, law, body = unbind(node)
    ratio = body.args[0] if body.op in ("log", "ipow", "zpow", "pow") else body
    if ratio is body or ratio.op != "density" or ratio.args[2] is not x:
        return None
    p, q, _ = ratio.args
    if law != (p if body.op == "log" else q) or any(x in part.free for part in (p, q, *body.args[1:])):
        return None
    if body.op == "ipow" and body.value < 2:
        return None
    return conj(is_finite(p), is_finite(q), *(order > 1 for order in body.args[1:]))


def is_never_negative(node: Term) -> bool:
    """By its form alone."""
    if node.op == "integral":
        return _compared_laws(node) is not None or is_never_negative(unbind(node)[2])
    if node.op in ("add", "mul", "div", "ite"):
        return all(map(is_never_negative, node.args[node.op == "ite" :]))
    if node.op in ("ipow", "zpow"):
        return (node.op == "ipow" and node.value % 2 == 0) or is_never_negative(node.args[0])
    if node.op in FUNCTIONS:
        return bool(FUNCTIONS[node.op].values.low >= 0)
    return node.op in ("abs", "pow", "density", "pi") or (node.op == "num" and node.value >= 0)
