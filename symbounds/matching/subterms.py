"""The parts of a term, with the variables that are bound around each."""

import operator
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from symbounds.errors import SortError
from symbounds.terms import Term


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


def replace(node: Term, old: Term, new: Term, *, under_binders: bool = False) -> Term:
    """Each occurrence of a subterm replaced, to guess a statement. What is guessed still has to be proved.

    An occurrence in which one of its variables is bound counts only with `under_binders`.
    """
    if node == old:
        return new
    if not under_binders and not old.free <= node.free:
        return node
    inside = partial(replace, old=old, new=new, under_binders=under_binders)
    args = tuple(map(inside, node.args))
    if all(map(operator.is_, args, node.args)):
        return node
    changed = Term(node.op, args, node.value, node.flipped)
    if node.alias:
        with suppress(SortError):  # A named term may not take the new argument, though its body does.
            if (named := node.alias[0](*map(inside, node.alias[1]))) == changed:
                return named
    return changed
