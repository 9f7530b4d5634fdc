"""Keeping the garbage collector out of the way while many terms are built."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

_lock = Lock()
_entered: list[tuple[int, int, int]] = []
"""The thresholds at each entry that has not ended, in any thread. The first are the program's own."""


@contextmanager
def seldom_collecting() -> Iterator[None]:
    """Terms are many and long-lived. At the usual pace, collecting takes a third of a check, and more of a long one."""
    with _lock:
        _entered.append(gc.get_threshold())
        gc.set_threshold(200_000 if _entered[0][0] else 0, 10, 10)
    try:
        yield
    finally:
        with _lock:
            gc.set_threshold(*_entered.pop())
