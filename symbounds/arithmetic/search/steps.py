"""Tries the checker's rules. Only the search reads what is remembered here."""

from collections.abc import Callable
from typing import Any
from weakref import WeakKeyDictionary

from symbounds.certificates import checker
from symbounds.certificates.cases import Case
from symbounds.certificates.checker import Certificate

EMPTY = Certificate("signs")
_derived: WeakKeyDictionary[Case, dict[object, list[Case]]] = WeakKeyDictionary()


def apply(case: Case, rule: str, arguments: tuple[Any, ...] = ()) -> list[Case]:
    """The cases that a rule leaves."""
    known = _derived.setdefault(case, {})
    if (rule, arguments) not in known:
        known[rule, arguments] = checker.apply(case, rule, arguments)
    return known[rule, arguments]


def followed(
    case: Case, step: tuple[str, tuple[Any, ...]], close: Callable[[int, Case], Certificate | None]
) -> Certificate | None:
    """Applies a rule, and closes each case that it leaves. `close` is given its position too."""
    children = []
    for position, child in enumerate(apply(case, *step)):
        if (found := EMPTY if child.empty else close(position, child)) is None:
            return None
        children.append(found)
    return Certificate(*step, tuple(children))
