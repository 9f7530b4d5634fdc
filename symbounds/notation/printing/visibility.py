"""What a printed formula shows of its term: a definition hides its body, and a template may leave an argument out."""

from collections.abc import Iterable, Iterator

from symbounds.notation.printing.templates import left_out
from symbounds.terms import Definition, Term
from symbounds.terms.core import aliased


def visible(terms: Iterable[Term]) -> Iterator[Term]:
    """The nodes that get printed, in reading order: a definition's arguments, and not its body."""
    seen, stack = set(), list(terms)[::-1]
    while stack:
        node = stack.pop()
        if id(node) not in seen:
            seen.add(id(node))
            yield node
            stack.extend(reversed(node.alias[1] if node.alias else node.args))


def unshown(definition: Definition) -> set[int]:
    """The positions of the arguments that one of its templates leaves out."""
    count = len(definition.parameters)
    return {*left_out(definition.text, count), *left_out(definition.latex, count)}


def _hides(node: Term, bound: frozenset[Term]) -> bool:
    if not node.alias:
        return False
    definition, arguments = node.alias
    return bool(bound & definition.hidden) or any(bound & arguments[k].free for k in unshown(definition))


def uncovered(term: Term) -> Term:
    """The term without the names that hide a variable which it binds: "for all x: x² ≤ c" must have c constant."""
    shown = list(visible([term]))
    binders = frozenset(variable for node in shown if node.op == "lam" for variable in node.args[:-1])
    if not binders or not any(_hides(node, binders) for node in shown):
        return term
    done: dict[tuple[int, frozenset[Term]], Term] = {}

    def opened(node: Term, bound: frozenset[Term]) -> Term:
        key = id(node), bound
        if key not in done:
            inner = bound.union(node.args[:-1]) if node.op == "lam" else bound
            if node.alias and not _hides(node, bound):
                done[key] = aliased(node, (node.alias[0], tuple(opened(arg, bound) for arg in node.alias[1])))
            elif node.op == "var":
                done[key] = node
            else:
                done[key] = Term(node.op, tuple(opened(arg, inner) for arg in node.args), node.value, node.flipped)
        return done[key]

    return opened(term, frozenset())
