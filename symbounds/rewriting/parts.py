"""The parts of a term: finding them, and building the term again with others in their place."""

import operator
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from symbounds.errors import SortError
from symbounds.terms import Term, opened, rebuild


def subterms(node: Term) -> Iterator[tuple[Term, tuple[Term, ...]]]:
    """Each part once, outermost first, with those of its variables that the term binds."""
    seen = {node}
    pending: list[tuple[Term, tuple[Term, ...]]] = [(node, ())]
    for part, bound in pending:
        yield part, tuple(variable for variable in dict.fromkeys(bound) if variable in part.free)
        inner = (*bound, *part.args[:-1]) if part.op == "lam" else bound
        for arg in part.args[-1:] if part.op == "lam" else part.args:
            if arg not in seen:
                seen.add(arg)
                pending.append((arg, inner))


def mapped(node: Term, change: Callable[[Term], Term]) -> Term:
    """The node with each argument changed. It keeps its name only if none is."""
    args = tuple(map(change, node.args))
    return node if all(map(operator.is_, args, node.args)) else Term(node.op, args, node.value, node.flipped)


def mapped_as_printed(node: Term, change: Callable[[Term], Term]) -> Term:
    """As `mapped`, but a named term keeps its name, and it is the name's arguments that are changed."""
    parts = node.alias[1] if node.alias else node.args
    changed = tuple(map(change, parts))
    if all(map(operator.is_, changed, parts)):
        return node
    return node.alias[0](*changed) if node.alias else rebuild(node.op, changed, node.value, node.flipped)


def replace(node: Term, old: Term, new: Term, *, under_binders: bool = False) -> Term:
    """Each occurrence of a subterm replaced. One with a bound variable counts only with `under_binders`."""
    if node == old:
        return new
    if not under_binders and not old.free <= node.free:
        return node
    inside = partial(replace, old=old, new=new, under_binders=under_binders)
    changed = mapped(node, inside)
    if node.alias and changed is not node:
        with suppress(SortError):  # A named term may not take the new argument, though its body does.
            if (named := mapped_as_printed(node, inside)) == changed:
                return named
    return changed


def unquantified(statement: Term) -> Term:
    while statement.op == "forall":
        statement = opened(statement)[1]
    return statement
