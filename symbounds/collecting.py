"""Keeping Python's management of memory out of the way while many terms are built."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Lock
from typing import TypeVar

T = TypeVar("T")
_lock = Lock()
_entered: list[tuple[int, int, int]] = []
"""The thresholds at each entry that has not ended, in any thread. The first are the program's own."""


@contextmanager
def seldom_collecting(objects: int = 200_000) -> Iterator[None]:
    """Terms are many and long-lived. At the usual pace, collecting takes a third of a check, and more of a long one.

    Inside, the collector waits until there are this many new `objects`, or as many as an enclosing block asks.
    """
    with _lock:
        _entered.append(gc.get_threshold())
        gc.set_threshold(max(objects, _entered[-1][0]) if _entered[0][0] else 0, 10, 10)
    try:
        yield
    finally:
        with _lock:
            gc.set_threshold(*_entered.pop())


def on_one_stack(run: Callable[[], T]) -> T:
    """CPython maps memory for frames 16 kB at a time, and unmaps it on return: a tenth of a deeply recursive search.

    This frame claims a megabyte, which CPython rounds up to two. The frames of `run` go in the second.
    """
    return run()


on_one_stack.__code__ = on_one_stack.__code__.replace(co_stacksize=1 << 17)
