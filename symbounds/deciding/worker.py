"""The engine in a process of its own, so that the time limit holds even inside a long call into C."""

import atexit
import faulthandler
import importlib
import os
import pickle
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from queue import SimpleQueue
from threading import Thread
from time import monotonic
from types import TracebackType
from typing import IO, Any, cast

from symbounds.deciding.decision import Decision
from symbounds.errors import SymboundsError
from symbounds.terms import Term

_RECURSION_LIMIT = 5000


def _spare(seconds: float) -> float:
    """The part of a time limit that is kept for stopping."""
    return min(seconds / 8, 0.4)


class Worker:
    """Answers one claim at a time. It starts at once and loads the engine while the caller reads the claim."""

    def __init__(self) -> None:
        command = [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"]
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
        # In a session of its own it gets no Ctrl-C from the terminal. The caller does, and stops it.
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment, start_new_session=True
        )
        self.questions, self.answers = cast(IO[bytes], self.process.stdin), cast(IO[bytes], self.process.stdout)
        self.owner, self.ready = os.getpid(), False

    @property
    def usable(self) -> bool:
        return self.owner == os.getpid() and self.process.poll() is None

    def ask(self, claim: Term, givens: Sequence[Term], seconds: float, explain: bool) -> Decision:
        """The answer, with the time that it took. Loading the engine does not count."""
        if not self.ready:
            self.ready = bool(self.answers.read(1))
            if not self.ready:
                raise SymboundsError("the arithmetic engine could not be started: check the installation")
        start = monotonic()
        try:
            pickle.dump((claim, givens, seconds, explain), self.questions)
            self.questions.flush()
            decision: Decision = pickle.load(self.answers)
        except (EOFError, OSError, pickle.UnpicklingError):
            self.stop()
            # Not told by the exit status: the watchdog can crash while it reads the stack of a running thread.
            late = monotonic() - start >= seconds - _spare(seconds)
            decision = Decision("unknown", reason="the time limit was reached" if late else "the engine stopped")
        except BaseException:
            self.stop()
            raise
        return replace(decision, seconds=monotonic() - start)

    def stop(self) -> None:
        if self.owner == os.getpid():
            self.process.kill()
            self.process.wait()
            self.answers.close()
            with suppress(OSError):
                self.questions.close()


_idle: list[Worker] = []


def take_worker() -> Worker:
    """A worker that no other thread is using. Hand it back with `release`."""
    with suppress(IndexError):
        while not (worker := _idle.pop()).usable:
            worker.stop()
        return worker
    return Worker()


def release(worker: Worker) -> None:
    _idle.append(worker)


@atexit.register
def _stop_workers() -> None:
    for worker in _idle:
        worker.stop()


def _listen(questions: SimpleQueue[Any]) -> None:
    """Standard input closes when the caller ends, however it ends. The worker then ends too, even in mid-claim."""
    try:
        while True:
            questions.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def _crash(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """Python's own way out can abort, since the listener holds the lock of standard input."""
    sys.__excepthook__(kind, error, trace)
    os._exit(2)


def serve() -> None:
    """The worker's side: answers the questions on standard input until it closes."""
    questions: SimpleQueue[tuple[Term, Sequence[Term], float, bool]] = SimpleQueue()
    Thread(target=_listen, args=(questions,), daemon=True).start()
    sys.excepthook = _crash
    sys.setrecursionlimit(_RECURSION_LIMIT)
    with suppress(BrokenPipeError), open(os.dup(1), "wb") as answers, open(os.devnull, "w") as nowhere:
        os.dup2(nowhere.fileno(), 1)
        from symbounds.deciding.answering import answer

        # The engine loads z3 on first use, which would use up a short time limit.
        importlib.import_module("z3")
        answers.write(b"!")
        while True:
            answers.flush()
            claim, givens, seconds, explain = questions.get()
            # This watchdog is a C thread: it ends the process whatever holds the interpreter.
            faulthandler.dump_traceback_later(seconds - _spare(seconds) / 2, exit=True, file=nowhere)
            try:
                # The engine gives up a little sooner, which saves starting it again.
                decision = answer(claim, givens, seconds - _spare(seconds), explain)
            except Exception as error:
                decision = Decision("unknown", reason=f"the engine failed, which is a bug: {error!r}")
            faulthandler.cancel_dump_traceback_later()
            pickle.dump(decision, answers)
    os._exit(0)
