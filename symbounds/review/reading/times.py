"""Whether the time of a process runs over integers."""

from symbounds.notation.grammar.tree import Node
from symbounds.review.reading.binders import BoundLetter, free_letters, free_names
from symbounds.review.reading.names import name_of, written
from symbounds.review.reading.surroundings import Surroundings


def is_discrete_time(bound: BoundLetter, body: Node, scope: Surroundings) -> bool:
    """The t of X_t is an integer if it runs from 1 or up to n. From 0, it may be."""
    subscripts = free_names(*(letter.sub for letter in free_letters(body) if letter.sub))
    if name_of(bound.target) != "t" or bound.members or "t" not in subscripts:
        return False
    low, high = (written(end) if end else "" for end in (bound.low, bound.high))
    if low == "1" or high in ("n", "N") or not scope.letters.integers.isdisjoint(("t", high)):
        return True
    return low == "0" and scope.averaged and scope.either("t is an integer", "t is any time", likelier=False)
