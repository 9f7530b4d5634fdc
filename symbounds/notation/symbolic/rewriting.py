"""Rebuilding a term from rewritten parts, with its name kept."""

from collections.abc import Callable

from symbounds.terms import Term, rebuild


def map_parts(node: Term, rewrite: Callable[[Term], Term]) -> Term:
    """Rewrite what is printed of a node: a definition's arguments, or else the operands.

    Measures are left alone, since the rules match them by their form.
    """
    parts = node.alias[1] if node.alias else node.args
    if node.sort.kind == "distribution":
        return node
    changed = tuple(map(rewrite, parts))
    if all(new is old for new, old in zip(changed, parts, strict=True)):
        return node
    return node.alias[0](*changed) if node.alias else rebuild(node.op, changed, node.value, node.flipped)
