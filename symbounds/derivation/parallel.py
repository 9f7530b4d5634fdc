"""Checking several steps at once, in forked copies of this process. It is for commands, which only print.

A theorem cannot leave the process that proved it, so a worker's results come back without theirs.
"""

import atexit
import gc
import io
import mmap
import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial, reduce
from itertools import chain
from operator import or_
from typing import Any, BinaryIO, TypeVar

from symbounds.kernel import Theorem
from symbounds.terms import Term
from symbounds.terms.core import aliased

_MOST_WORKERS = 8
_ended: list[int] = []
"""Workers that are yet to be reaped. Their memory takes a while to free, and the report need not wait for that."""

Result = TypeVar("Result")


def usable_cores() -> int:
    """One, except on Linux: elsewhere a fork is missing, or is not safe."""
    return min(len(os.sched_getaffinity(0)), _MOST_WORKERS) if sys.platform == "linux" else 1


def shared_out(
    items: Sequence[Any], check: Callable[[Any], Result], jobs: int, needs: Sequence[int] | None = None
) -> dict[int, Result]:
    """Some of the results, by position. The caller does the rest in order, and so meets any error that a worker met.

    `needs` has for each item the bits of its own position and of those that checking it takes in, as from `closures`.
    """
    _reap()
    jobs = min(jobs, len(items))
    if jobs < 2 or sys.platform != "linux" or threading.active_count() > 1:
        return {}
    claims = Claims(needs or [1 << position for position in range(len(items))], jobs)

    def work(worker: int) -> Iterator[tuple[int, Result]]:
        try:
            yield from ((position, check(items[position])) for position in claims.turns(worker))
        except Exception:
            claims.stop()

    workers: dict[int, BinaryIO] = {}
    gc.freeze()  # Or the collector would touch, and so copy, every page.
    try:
        with suppress(OSError):  # The system may have no process to spare.
            workers.update(_forked(partial(work, worker)) for worker in range(1, jobs))
        done = dict(work(0))
        for outlet in workers.values():
            with suppress(EOFError, pickle.UnpicklingError):
                done |= pickle.load(outlet)
        return done
    finally:
        for worker, outlet in workers.items():
            outlet.close()
            os.kill(worker, signal.SIGKILL)
            _ended.append(worker)


class Claims:
    """Which steps each worker has taken on, as sets of bits in memory that they all share.

    A worker must prove a step's premises itself, so each keeps to the steps whose premises it has. There is no
    lock: at worst two workers take one step, or none does.
    """

    def __init__(self, needs: Sequence[int], jobs: int) -> None:
        self._needs, self._width = needs, len(needs) // 8 + 1
        self._memory = mmap.mmap(-1, jobs * (self._width + 1))
        self._memory[:jobs], self._jobs = b"\1" * jobs, jobs  # One byte each says that it is still at work.
        self._seconds = memoryview(mmap.mmap(-1, 8 * len(needs))).cast("d")

    def turns(self, worker: int) -> Iterator[int]:
        """The positions for a worker to check. Each starts at a place of its own, and goes on from there."""
        position = worker * len(self._needs) // self._jobs
        while self._memory[worker]:
            held = [int.from_bytes(self._memory[self._place(each)]) for each in range(self._jobs)]
            rivals = [mask for each, mask in enumerate(held) if each != worker and self._memory[each]]
            taken = reduce(or_, held)
            if (chosen := self._next(position, held[worker], rivals, taken)) is None:
                break
            position, needs = chosen, self._needs[chosen]
            self._memory[self._place(worker)] = (held[worker] | needs).to_bytes(self._width)
            for member in _members(needs & ~taken):
                start = time.process_time()
                yield member
                self._seconds[member] = time.process_time() - start
        self._memory[worker] = 0

    def stop(self) -> None:
        self._memory[: self._jobs] = bytes(self._jobs)

    def _place(self, worker: int) -> slice:
        return slice(start := self._jobs + worker * self._width, start + self._width)

    def _next(self, start: int, own: int, rivals: list[int], taken: int) -> int | None:
        """One for which nothing is proved again; or else where that costs least beside what it costs a rival."""
        left = []
        for position in chain(range(start, len(self._needs)), range(start)):
            if not taken >> position & 1:
                if not self._needs[position] & taken & ~own:
                    return position
                left.append(position)
        if not left:
            return None
        timed = [seconds for seconds in self._seconds if seconds] or [1]
        usual = sum(timed) / len(timed)

        @cache
        def cost(repeated: int) -> float:
            return sum(self._seconds[position] or usual for position in _members(repeated))

        def loss(position: int) -> float:
            mine, *theirs = (cost(self._needs[position] & taken & ~held) for held in (own, *rivals))
            return mine - min(theirs, default=mine)

        best = min(left, key=lambda position: (loss(position), self._needs[position].bit_count()))
        beside = sum(not self._needs[position] >> best & 1 for position in left)
        return best if loss(best) <= beside * usual else None


def closures(steps: Sequence[Any], premises: Callable[[Any], Sequence[Any]]) -> list[int]:
    """For each step, the bits of its position and of those of all that it rests on."""
    own, found = {step: 1 << position for position, step in enumerate(steps)}, dict[Any, int]()
    pending = list(reversed(steps))
    while pending:  # Not recursion: a chain of premises may be thousands long.
        direct = premises(step := pending[-1])
        if waiting := [premise for premise in direct if premise not in found]:
            pending += waiting
        else:
            found[pending.pop()] = reduce(or_, map(found.__getitem__, direct), own.get(step, 0))
    return [found[step] for step in steps]


def _members(bits: int) -> Iterator[int]:
    while bits:
        yield (bits & -bits).bit_length() - 1
        bits &= bits - 1


def _forked(work: Callable[[], Iterator[tuple[int, Any]]]) -> tuple[int, BinaryIO]:
    parent, (outlet, inlet) = os.getpid(), os.pipe()
    if worker := os.fork():
        os.close(inlet)
        return worker, os.fdopen(outlet, "rb")
    try:
        os.close(outlet)
        threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
        _KeepingNames(buffer := io.BytesIO()).dump(dict(work()))
        with os.fdopen(inlet, "wb") as pipe:
            pipe.write(buffer.getvalue())
    finally:
        os._exit(0)


@atexit.register
def _reap() -> None:
    while _ended:
        with suppress(ChildProcessError):
            os.waitpid(_ended.pop(), 0)


def _end_with(parent: int) -> None:
    """A parent that is killed cannot stop its workers."""
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)


class _KeepingNames(pickle.Pickler):
    """A term pickles without the definition that it is printed under, and a theorem not at all."""

    def reducer_override(self, value: Any) -> Any:
        if type(value) is Theorem:
            return type(None), ()
        if type(value) is Term and value.alias:
            return aliased, (Term(value.op, value.args, value.value, value.flipped), value.alias)
        return NotImplemented
