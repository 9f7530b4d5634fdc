"""The one door to z3. It runs in a thread of its own, so that Ctrl-C and time limits reach the caller at once."""

from collections.abc import Mapping
from functools import lru_cache
from threading import Thread
from time import process_time
from typing import Any, NamedTuple

from symbounds.limits import seconds_left

Result = tuple[bool, Mapping[str, float] | None]
"""Whether there is no solution, and one if z3 found it."""

_POLL_SECONDS, _USES_OF_A_CONTEXT = 0.02, 200
_idle: list[tuple[Any, int]] = []
"""Contexts that no thread is using, each with the number of its uses. A context only grows, so old ones are dropped."""


class Attempt(NamedTuple):
    """How z3 is run. `work` is its resource limit; `seconds` of CPU are the backstop, as that does not bound time."""

    work: int
    seconds: float
    strategy: int = 0


def start_afresh() -> None:
    """z3's models depend on what its context has seen before. A new one costs milliseconds, so this is done rarely."""
    _idle.clear()


@lru_cache(maxsize=512)
def ask(script: str, attempt: Attempt) -> Result:
    """Runs z3 on SMT-LIB text. A run that the caller's limit or Ctrl-C cuts short raises, and so is not remembered."""
    import z3

    try:
        context, uses = _idle.pop()
    except IndexError:
        context, uses = z3.Context(), 0
    answers: list[Result | Exception] = []
    worker = Thread(target=_run, args=(answers, context, script, attempt), daemon=True)
    deadline, is_late = process_time() + attempt.seconds, False
    try:
        worker.start()
        while worker.is_alive():
            seconds_left(0)
            if is_late := process_time() > deadline:
                context.interrupt()
            worker.join(_POLL_SECONDS)
    except BaseException:
        context.interrupt()
        raise
    if isinstance(answers[0], Exception):
        if not is_late:
            raise answers[0]
        return False, None
    if uses < _USES_OF_A_CONTEXT and not is_late:
        _idle.append((context, uses + 1))
    return answers[0]


def _run(answers: list[Result | Exception], context: Any, script: str, attempt: Attempt) -> None:
    import z3

    try:
        tactic = z3.Tactic("smt" if attempt.strategy == 1 else "qfnra-nlsat", context)
        shuffled = attempt.strategy > 1
        solver = (z3.With(tactic, shuffle_vars=True, seed=attempt.strategy) if shuffled else tactic).solver()
        solver.set(rlimit=attempt.work, ctrl_c=False)  # With ctrl_c, z3 would take the signal and answer "unknown".
        solver.from_string(script)
        model = solver.model() if (status := solver.check()) == z3.sat else None
        answers.append((status == z3.unsat, None if model is None else {x.name(): _as_float(model[x]) for x in model}))
    except Exception as error:
        answers.append(error)


def _as_float(value: Any) -> float:
    return float(value.as_decimal(30).rstrip("?")) if hasattr(value, "as_decimal") else 2.0 * bool(value) - 1
