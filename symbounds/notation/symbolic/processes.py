"""Processes, what is known at a time, and the mean given the past."""

from typing import Any

from symbounds import terms
from symbounds.notation.symbolic.boundary import Reader


def variable_about(name: str, *variables: Any) -> Any:
    """An arbitrary measurable function of these variables, perhaps undefined in places."""
    reader = Reader()
    points = tuple(map(reader.variable, variables))
    return reader.write(terms.var(name, terms.function(*(p.sort for p in points), terms.REAL, partial=True))(*points))


def supremum(body: Any, limits: Any) -> Any:
    """The least upper bound over (i, first, oo)."""
    reader = Reader()
    return reader.write(terms.maximum(*terms.unbind(reader.over_range("integral", body, limits))))
