"""The user's own tagged theorems and steps that are in sight where a step is written.

They are found among the names of the file, as any Python name is, so one file's tags never reach another's steps.
"""

from collections.abc import Iterable, Iterator
from types import FrameType, ModuleType
from typing import Any

from symbounds.errors import InputError
from symbounds.matching import Lemma


class Tagging:
    """What may put lemmas in the hands of the search: a theorem, a step or a derivation."""

    def tagged_lemmas(self) -> Iterable[Lemma]:
        raise NotImplementedError


def checked_tags(tags: Any) -> frozenset[str]:
    listed = [tags] if isinstance(tags, str) else tags
    if not isinstance(listed, list | tuple | set | frozenset) or not all(isinstance(t, str) and t for t in listed):
        raise InputError(f"tags are a list of words, not {tags!r}")
    return frozenset(listed)


def in_sight(frame: FrameType) -> tuple[Lemma, ...]:
    """The lemmas of all that the frame has a name for, directly or in a module of the user's that it has imported."""
    holders = (*_holders(frame.f_globals.values()), *_holders(frame.f_locals.values()))
    return tuple(dict.fromkeys(lemma for holder in holders for lemma in holder.tagged_lemmas()))


def _holders(values: Iterable[Any]) -> Iterator[Tagging]:
    for value in list(values):
        if type(value) is ModuleType and not value.__name__.startswith(("symbounds", "sympy", "numpy")):
            yield from (inner for inner in list(vars(value).values()) if issubclass(type(inner), Tagging))
        elif issubclass(type(value), Tagging):
            yield value
