"""Limits on time and on work. Long loops call `seconds_left` on each turn."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import count, islice
from math import inf
from time import monotonic

_deadline: ContextVar[float] = ContextVar("deadline", default=inf)
_turns: ContextVar[Iterator[int] | None] = ContextVar("turns", default=None)


class OutOfTime(Exception):
    """The caller's time limit has passed."""


class OutOfWork(OutOfTime):
    """The turns that `work_limit` allows are spent."""


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    token = _deadline.set(min(_deadline.get(), monotonic() + seconds))
    try:
        yield
    finally:
        _deadline.reset(token)


@contextmanager
def work_limit(turns: int) -> Iterator[None]:
    """Counts the turns of all long loops, which unlike time are the same on every machine. Limits nest."""
    token = _turns.set(islice(_turns.get() or count(), turns))
    try:
        yield
    finally:
        _turns.reset(token)


@contextmanager
def own_work() -> Iterator[None]:
    """Lifts the enclosing `work_limit`, for work whose result is kept and must not depend on who asked first."""
    token = _turns.set(None)
    try:
        yield
    finally:
        _turns.reset(token)


@contextmanager
def counted_work() -> Iterator[Callable[[], int]]:
    """Gives a function to call once, at the end, for the number of turns spent inside."""
    turns = count()
    token = _turns.set(turns)
    try:
        yield turns.__next__
    finally:
        _turns.reset(token)


def seconds_left(weight: int = 1) -> float:
    """The time that remains. Raises `OutOfTime` if there is none, so long loops call it on each turn."""
    turns = _turns.get()
    if weight and turns is not None and next(islice(turns, weight - 1, None), None) is None:
        raise OutOfWork
    left = _deadline.get() - monotonic()
    if left <= 0:
        raise OutOfTime
    return left
