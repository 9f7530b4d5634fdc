"""Tries the checker's rules. Only the search reads what is remembered here."""

from typing import Any
from weakref import WeakKeyDictionary

from symbounds.certificates import checker
from symbounds.certificates.cases import Case

_derived: WeakKeyDictionary[Case, dict[object, list[Case]]] = WeakKeyDictionary()


def apply(case: Case, rule: str, arguments: tuple[Any, ...] = ()) -> list[Case]:
    """The cases that a rule leaves."""
    known = _derived.setdefault(case, {})
    if (rule, arguments) not in known:
        known[rule, arguments] = checker.apply(case, rule, arguments)
    return known[rule, arguments]
