"""Checking several derivations at once, in forked copies of this process. It is for commands, which only print.

A theorem cannot leave the process that proved it, so a worker's results come back without theirs.
"""

import gc
import io
import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, BinaryIO

from symbounds.derivation.results import Section
from symbounds.derivation.steps import Derivation
from symbounds.terms import Term
from symbounds.terms.core import aliased

_MOST_WORKERS = 8
_TICKETS = 256
"""Work is handed out by reading a byte from a pipe. Each stands for one derivation, or a few if there are more."""

Check = Callable[[Derivation], Section]


def usable_cores() -> int:
    """One, except on Linux: elsewhere a fork is missing, or is not safe."""
    return min(len(os.sched_getaffinity(0)), _MOST_WORKERS) if sys.platform == "linux" else 1


def sections(derivations: Sequence[Derivation], check: Check, jobs: int) -> list[Section]:
    """What `map(check, derivations)` gives. Whatever a worker fails at is done here, in order, and so raises here."""
    jobs = min(jobs, len(derivations)) if sys.platform == "linux" and threading.active_count() == 1 else 1
    done = _shared_out(derivations, check, jobs) if jobs > 1 else {}
    return [done.get(position) or check(derivation) for position, derivation in enumerate(derivations)]


def _shared_out(derivations: Sequence[Derivation], check: Check, jobs: int) -> dict[int, Section]:
    count = min(len(derivations), _TICKETS)
    longest_first = sorted(range(len(derivations)), key=lambda position: -len(derivations[position].steps))
    queue, inlet = os.pipe()
    os.write(inlet, bytes(range(count)))
    os.close(inlet)

    def work() -> Iterator[tuple[int, Section]]:
        while ticket := os.read(queue, 1):
            for position in longest_first[ticket[0] :: count]:
                try:
                    yield position, check(derivations[position])
                except Exception:
                    os.read(queue, _TICKETS)  # Nobody starts anything more.
                    return

    workers: dict[int, BinaryIO] = {}
    gc.freeze()  # Or the collector would touch, and so copy, every page.
    try:
        with suppress(OSError):  # The system may have no process to spare.
            workers.update(_forked(work) for _ in range(jobs - 1))
        done = dict(work())
        for outlet in workers.values():
            with suppress(EOFError, pickle.UnpicklingError):
                done |= pickle.load(outlet)
        return done
    finally:
        os.close(queue)
        for worker, outlet in workers.items():
            outlet.close()
            os.kill(worker, signal.SIGKILL)
            os.waitpid(worker, 0)


def _forked(work: Callable[[], Iterator[tuple[int, Section]]]) -> tuple[int, BinaryIO]:
    parent, (outlet, inlet) = os.getpid(), os.pipe()
    if worker := os.fork():
        os.close(inlet)
        return worker, os.fdopen(outlet, "rb")
    try:
        os.close(outlet)
        threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
        done = {k: replace(s, steps=tuple(replace(step, theorem=None) for step in s.steps)) for k, s in work()}
        _KeepingNames(buffer := io.BytesIO()).dump(done)
        with os.fdopen(inlet, "wb") as pipe:
            pipe.write(buffer.getvalue())
    finally:
        os._exit(0)


def _end_with(parent: int) -> None:
    """A parent that is killed cannot stop its workers."""
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)


class _KeepingNames(pickle.Pickler):
    """A term pickles without the definition that it is printed under."""

    def reducer_override(self, value: Any) -> Any:
        if type(value) is Term and value.alias:
            return aliased, (Term(value.op, value.args, value.value, value.flipped), value.alias)
        return NotImplemented
