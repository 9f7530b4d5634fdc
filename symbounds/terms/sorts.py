"""Sorts: what kind of thing a term denotes. Every space is standard Borel and not empty."""

from typing import NamedTuple


class Sort(NamedTuple):
    kind: str
    name: str = ""
    parts: tuple["Sort", ...] = ()

    def __str__(self) -> str:
        if self.kind in FUNCTION_KINDS:
            return f"function ({', '.join(map(str, self.parts[:-1]))}) → {self.parts[-1]}"
        if self.parts:
            return f"{self.kind} of {' and '.join(map(str, self.parts))}"
        return f"point of {self.name}" if self.name else self.kind


REAL = Sort("real")
INT = Sort("integer")
PROP = Sort("statement")
RANGE = Sort("range of integers")
FUNCTION_KINDS = ("function", "partial function")
POINT_KINDS = ("real", "integer", "space", "sequence", "pair", "distribution")


def space(name: str) -> Sort:
    return Sort("space", name)


def sequence_of(element: Sort) -> Sort:
    """Sequences indexed by all the integers."""
    return Sort("sequence", parts=(widen(element),))


def pair_of(first: Sort, second: Sort) -> Sort:
    return Sort("pair", parts=(widen(first), widen(second)))


def measure_on(points: Sort) -> Sort:
    """Probability measures."""
    return Sort("distribution", parts=(points,))


def function(*parts: Sort, partial: bool = False) -> Sort:
    """Jointly measurable functions; the last part is the result. A partial one may be undefined anywhere."""
    return Sort("partial function" if partial else "function", parts=parts)


def widen(sort: Sort) -> Sort:
    return REAL if sort == INT else sort


def is_numeric(sort: Sort) -> bool:
    return sort.kind in ("real", "integer")


def is_point(sort: Sort) -> bool:
    return sort.kind in POINT_KINDS


def is_function(sort: Sort) -> bool:
    return sort.kind in FUNCTION_KINDS


def is_borel(sort: Sort) -> bool:
    """Whether this is a sort of points all the way down: there are no measures on functions, say."""
    if type(sort) is not Sort or type(sort.parts) is not tuple or not all(map(is_borel, sort.parts)):
        return False
    if sort.kind == "space":
        return type(sort.name) is str and not sort.parts
    if sort.kind in ("sequence", "pair"):
        return not sort.name and INT not in sort.parts and len(sort.parts) == (2 if sort.kind == "pair" else 1)
    return sort in (REAL, INT) or (sort.kind == "distribution" and not sort.name and len(sort.parts) == 1)


def points_of(domain: Sort) -> Sort | None:
    """What a measure or a range is over, or None if the sort is neither."""
    if domain == RANGE:
        return INT
    return domain.parts[0] if domain.kind == "distribution" else None


def fits(value: Sort, slot: Sort) -> bool:
    """Whether a term of one sort may stand where the other is wanted. Totality is checked elsewhere."""
    if is_function(value) and is_function(slot):
        return value.parts[:-1] == slot.parts[:-1] and fits(value.parts[-1], slot.parts[-1])
    return slot in (value, widen(value))
