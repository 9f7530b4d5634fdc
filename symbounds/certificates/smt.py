"""The one door to z3. It runs in a thread of its own, so that Ctrl-C and time limits reach the caller at once."""

from collections.abc import Mapping
from functools import lru_cache
from threading import Event, Thread
from time import perf_counter, thread_time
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
    abandoned = Event()
    worker = Thread(target=_serve, args=(answers, abandoned, context, script, attempt), daemon=True)
    try:
        worker.start()
        while worker.is_alive():
            seconds_left(0)
            worker.join(_POLL_SECONDS)
    except BaseException:
        abandoned.set()
        context.interrupt()
        raise
    if isinstance(answers[0], Exception):
        raise answers[0]
    if uses < _USES_OF_A_CONTEXT:
        _idle.append((context, uses + 1))
    return answers[0]


def _serve(answers: list[Result | Exception], abandoned: Event, context: Any, script: str, attempt: Attempt) -> None:
    """z3's limit is on wall time. If a busy machine gave it little of that, it runs again with more."""
    seconds = attempt.seconds
    try:
        while not answers and not abandoned.is_set():
            started, worked = perf_counter(), thread_time()
            result = _run(context, script, attempt, seconds)
            starved = perf_counter() - started >= seconds and thread_time() - worked < 0.8 * attempt.seconds
            if result != (False, None) or not starved:
                answers.append(result)
            seconds *= 3
    except Exception as error:
        answers.append(error)


def _run(context: Any, script: str, attempt: Attempt, seconds: float) -> Result:
    import z3

    tactic = z3.Tactic("smt" if attempt.strategy == 1 else "qfnra-nlsat", context)
    if attempt.strategy > 1:
        tactic = z3.With(tactic, shuffle_vars=True, seed=attempt.strategy)
    solver = tactic.solver()
    # With ctrl_c, z3 would take the signal for itself and answer "unknown".
    solver.set(rlimit=attempt.work, timeout=max(1, int(1000 * seconds)), ctrl_c=False)
    solver.from_string(script)
    handle = context.ref()
    status = z3.Z3_solver_check(handle, solver.solver)
    if status != z3.Z3_L_TRUE:
        return status == z3.Z3_L_FALSE, None
    model = solver.model()
    values = {}
    for position in range(z3.Z3_model_get_num_consts(handle, model.model)):
        constant = z3.Z3_model_get_const_decl(handle, model.model, position)
        name = z3.Z3_get_symbol_string(handle, z3.Z3_get_decl_name(handle, constant))
        value = z3.Z3_model_get_const_interp(handle, model.model, constant)
        truth = z3.Z3_get_bool_value(handle, value)
        values[name] = float(truth or z3.Z3_get_numeral_decimal_string(handle, value, 30).rstrip("?"))
    return False, values
