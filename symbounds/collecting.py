"""Keeping the garbage collector out of the way while many terms are built."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def seldom_collecting() -> Iterator[None]:
    """Terms are many and long-lived. At the usual pace, collecting takes a third of a check, and more of a long one."""
    usual = gc.get_threshold()
    gc.set_threshold(1_000_000 if usual[0] else 0, 50, 100)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
