"""The wall-clock backstop, and the ways in which a piece of work is given up."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf
from time import monotonic

_deadline: ContextVar[float] = ContextVar("deadline", default=inf)


class OutOfTime(Exception):
    """The caller's time limit has passed."""


class TooLarge(Exception):
    """An expression would grow past a fixed size."""


class Inapplicable(Exception):
    """A rule's side condition does not hold."""


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    token = _deadline.set(min(_deadline.get(), monotonic() + seconds))
    try:
        yield
    finally:
        _deadline.reset(token)


def seconds_left() -> float:
    """The time that remains. Raises `OutOfTime` if there is none, so long loops call it."""
    left = _deadline.get() - monotonic()
    if left <= 0:
        raise OutOfTime
    return left
