"""Which tagged theorems the search may use. That depends on where a proof is written, not on when it is run."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache

from symbounds.matching.lemmas import Lemma

_library: list[Lemma] = []
_visible: ContextVar[tuple[int | None, tuple[Lemma, ...]]] = ContextVar("visible", default=(None, ()))
"""How many of the library's lemmas, if not all; and the user's own."""


def register(lemma: Lemma) -> None:
    """Add one of the library's lemmas, after all those that its proof may use."""
    _library.append(lemma)


def tagged(*tags: str) -> tuple[Lemma, ...]:
    """The lemmas in sight that have one of these tags, or any tag if none is given, in the order stated."""
    count, own = _visible.get()
    return _in_library(tags, len(_library) if count is None else count) + _with_tags(own, tags)


@lru_cache(maxsize=256)
def _in_library(tags: tuple[str, ...], count: int) -> tuple[Lemma, ...]:
    return _with_tags(_library[:count], tags)


def _with_tags(lemmas: Iterable[Lemma], tags: tuple[str, ...]) -> tuple[Lemma, ...]:
    return tuple(lemma for lemma in lemmas if lemma.tags and (not tags or not lemma.tags.isdisjoint(tags)))


def before(lemma: Lemma) -> int | None:
    """How many of the library's lemmas come before this one. None if it is a user's."""
    return _library.index(lemma) if lemma in _library else None


@contextmanager
def offering(own: Iterable[Lemma], count: int | None = None) -> Iterator[None]:
    """Inside, the search sees the library, or its first `count` lemmas, and these of the user's, and no others."""
    token = _visible.set((count, tuple(own)))
    try:
        yield
    finally:
        _visible.reset(token)
