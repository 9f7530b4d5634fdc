"""The parts of a statement that are not arithmetic, such as a divergence or a risk, and what to call them."""

import keyword
import re
from collections.abc import Callable, Collection, Iterator

from symbounds.arithmetic.refutation import is_plain
from symbounds.models.binding import plain_name
from symbounds.rewriting.parts import mapped
from symbounds.terms import FUNCTIONS, PROP, RANGE, Term, event_of, is_numeric, split_expectation, unbind

_OPAQUE = ("integral", "maximum", "density", "app", "index", "first", "second")
_CURVED = (*FUNCTIONS, "pow", "zpow")


def replaced(node: Term, value_of: Callable[[Term], Term | None]) -> Term:
    """The term with a value for each outermost part that has one. It does not enter binders."""
    if (value := value_of(node)) is not None:
        return value
    return node if node.op == "lam" else mapped(node, lambda arg: replaced(arg, value_of))


def is_opaque(node: Term) -> bool:
    """Whether this is a number that the top operator alone keeps arithmetic from working out."""
    if node.op == "ite":
        return is_numeric(node.sort) and any(map(_is_abstract, _surface(node.args[0])))
    return node.op in _OPAQUE and is_numeric(node.sort) and not is_spelled_out(node)


def _is_abstract(node: Term) -> bool:
    return node.op in ("forall", "almost", "continuous") or not (is_numeric(node.sort) or node.sort == PROP)


def _surface(node: Term) -> Iterator[Term]:
    """The parts of a term down to its opaque ones."""
    yield node
    if node.op not in (*_OPAQUE, "lam"):
        for arg in node.args:
            yield from _surface(arg)


def is_spelled_out(node: Term) -> bool:
    """Whether this is a finite sum or maximum whose terms are part of the formula, as in Σ √(2σ² Iᵢ)."""
    if node.op not in ("integral", "maximum"):
        return False
    index, indices, body = unbind(node)
    if indices.sort != RANGE or len(indices.args) != 2:
        return False
    if is_plain(body):
        return True
    outside = replaced(body, lambda part: index if is_quantity(part) else None)
    return not node.alias and any(part.op in _CURVED or part.free - {index} for part in outside.walk())


def is_divergence(node: Term) -> bool:
    """Whether it is a named divergence or leakage between laws, which is never negative."""
    return node.alias is not None and node.alias[0].keyword in ("kl", "renyi", "leakage")


def is_quantity(node: Term) -> bool:
    """Whether this is one input: an opaque number, a norm, or a name such as ℒ for a function of opaque numbers."""
    is_infimum = (
        node.alias is not None and node.op == "neg" and node.args[0].op == "maximum" and is_opaque(node.args[0])
    )
    if is_opaque(node) or is_divergence(node) or is_infimum or _normed(node) is not None:
        return True
    if not node.alias or not is_numeric(node.sort) or is_plain(node.alias[0].body):
        return False
    leaves = [part for part in _surface(node) if part.op in _OPAQUE]
    named = any(part.alias and not is_plain(part) for arg in node.args for part in _surface(arg))
    return bool(leaves) and not named and all(any(x in leaf.free for leaf in leaves) for x in node.free)


def quantities(node: Term, chosen: Collection[Term] = ()) -> list[Term]:
    """The inputs of a term other than its variables, as written. One that holds a `chosen` part is opened."""
    if node in chosen or (is_quantity(node) and not any(part in chosen for part in _surface(node))):
        return [node]
    parts = node.args
    if is_spelled_out(node):
        _, indices, body = unbind(node)
        parts = (body, *indices.args)
    return [] if _is_abstract(node) else list(dict.fromkeys(q for part in parts for q in quantities(part, chosen)))


def _normed(node: Term) -> Term | None:
    """X, if this is (E |X|^t)^(1/t)."""
    if node.op != "pow":
        return None
    (draws, power), root = split_expectation(node.args[0]), node.args[1]
    if not draws or power.op not in ("pow", "zpow", "ipow") or power.args[0].op != "abs":
        return None
    (inside,) = power.args[0].args
    order = power.value if power.op == "ipow" else power.args[1].value
    if root.op == "num" and not isinstance(order, str | None):
        return inside if root.value * order == 1 else None
    return inside if power.op != "ipow" and root == 1 / power.args[1] else None


def keyword_for(node: Term) -> str:
    """The usual name of a variable or quantity, as a Python keyword argument."""
    words = re.sub(r"\W+", "_", plain_name(_name(node)).replace("'", "_prime")).strip("_")
    words = "lam" if words == "lambda" else words if words.isidentifier() else f"x{words}"
    return f"{words}_" if keyword.iskeyword(words) or words == "digits" else words


def _name(node: Term) -> str:
    if node.op == "var":
        return str(node.value)
    if node.alias:
        definition, arguments = node.alias
        orders = [argument for argument in arguments if argument.op == "var" and is_numeric(argument.sort)]
        if definition.keyword == "renyi" and orders:
            return f"renyi_{keyword_for(orders[0])}"
        words = (definition.meaning or "").removeprefix("the ")
        return definition.keyword or (words if 0 < len(words.split()) <= 2 else definition.name)
    draws, body = split_expectation(node)
    normed = body.args[0] if draws and body.op == "abs" else _normed(node)
    if normed is not None:
        named = [part for part in _surface(normed) if part.alias]
        return f"{keyword_for(named[0])}_norm" if named else "norm"
    if draws:
        if body.alias:
            return {"kl": "information", "density": "information"}.get(_name(body), _name(body))
        if event_of(body) is not None:
            return "probability"
        return "second_moment" if body.op == "ipow" and body.value == 2 else "mean"
    if node.op in ("app", "index"):
        return _name(node.args[0])
    return {"integral": "total", "maximum": "maximum", "density": "ratio"}.get(node.op, "value")
