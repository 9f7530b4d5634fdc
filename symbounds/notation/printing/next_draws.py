"""Recognises a mean over one coordinate of a path, so that it prints as 𝔼_{X_t∼K}[f(X)]."""

from symbounds.terms import Term, substitute, unbind, with_coordinate
from symbounds.terms.core import aliased


def as_next_draw(mean: Term) -> tuple[Term, Term] | None:
    """The coordinate X_t and the term f, if this is the mean of f with X_t drawn again."""
    x, _, body = unbind(mean)
    choices = (node for node in body.walk() if node.op == "ite" and node.args[1] is x and node.args[0].op == "eq")
    choice = next((node for node in choices if node.args[2].op == "index"), None)
    if choice is None:
        return None
    is_now, _, otherwise = choice.args
    path, time = otherwise.args[0], is_now.args[1]
    if path.op != "var" or time.sort.kind != "integer" or not time.free | {path} <= mean.free:
        return None

    def restored(node: Term) -> Term:
        if x not in node.free or node is x:
            return node
        if node.op == "ite" and node.args[1] is x:
            return restored(node.args[2])
        if node == with_coordinate(path, time, x):
            return path
        plain = Term(node.op, tuple(map(restored, node.args)), node.value, node.flipped)
        return aliased(plain, (node.alias[0], tuple(map(restored, node.alias[1])))) if node.alias else plain

    value = restored(body)
    is_faithful = x not in value.free and substitute(value, {path: with_coordinate(path, time, x)}) == body
    return (path[time], value) if is_faithful else None
