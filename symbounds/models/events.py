"""A statement about all events, which is written with a function A and its events A(x) > 0, as privacy is."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symbounds.terms import (
    RANGE,
    REAL,
    Term,
    almost,
    conj,
    eq,
    fresh,
    function,
    ite,
    lam,
    opened,
    substitute,
    unbind,
    var,
)


class AllEvents(NamedTuple):
    """The body only compares the function with the threshold, at points that these laws draw."""

    function: Term
    body: Term
    laws: tuple[Term, ...]
    threshold: Term

    def at(self, points: Sequence[Term], signs: Sequence[int], elsewhere: int = 0) -> Term:
        """The body where the function is above, at or below the threshold at each point."""
        x, value = fresh(var("x", self.function.sort.parts[0]), *points), self.threshold + elsewhere
        for point, sign in zip(points, signs, strict=True):
            value = ite(eq(x, point), self.threshold + sign, value)
        return substitute(self.body, {self.function: lam(x, value / 1)})

    def at_single_points(self) -> Term:
        """The body for each point that is drawn, and for its complement. Among three points, no event is left out."""
        point = fresh(var("a", self.function.sort.parts[0]), self.body)
        return conj(*(almost(point, law, self.at([point], [sign], -sign)) for law in self.laws for sign in (1, -1)))


def all_events(statement: Term) -> AllEvents | None:
    variable, body = opened(statement)
    if len(variable.sort.parts) != 2 or variable.sort != function(variable.sort.parts[0], REAL):
        return None
    uses = list(_uses(body, variable, {}))
    laws, thresholds = (tuple(dict.fromkeys(use[k] for use in uses if use)) for k in (0, 1))
    if not all(uses) or len(thresholds) != 1:
        return None
    return AllEvents(variable, body, laws, thresholds[0])


def _uses(
    node: Term, function: Term, drawn: dict[Term, Term], is_outer: bool = True
) -> Iterator[tuple[Term, Term] | None]:
    """The law and the threshold of each comparison, and None for any other use of the function."""
    if function not in node.free:
        return
    for value, other in (node.args, node.args[::-1]) if node.op in ("le", "lt") else ():
        if value.op == "app" and value.args[0] is function and value.args[1] in drawn and other.op == "num":
            yield drawn[value.args[1]], other
            return
    if node.op == "integral" and is_outer and node.args[1].sort != RANGE and function not in node.args[1].free:
        x, law, body = unbind(node)
        yield from _uses(body, function, {x: law}, False)
    elif node.op in ("var", "lam"):
        yield None
    else:
        for arg in node.args:
            yield from _uses(arg, function, drawn, is_outer)
