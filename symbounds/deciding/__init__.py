"""`decide`: whether a claim about real numbers follows from some givens."""

from dataclasses import replace
from numbers import Real
from time import monotonic

from symbounds.deciding.decision import Decision
from symbounds.deciding.worker import release, take_worker
from symbounds.errors import InputError
from symbounds.terms import INT

__all__ = ["Decision", "decide"]

DEFAULT_TIMEOUT = 10.0
MAX_TIMEOUT = 86_400
_NOT_READ = Decision("unknown", reason="the time limit was reached before the input was read")


def decide(
    claim: object, given: object = (), integers: object = (), timeout: float = DEFAULT_TIMEOUT, *, explain: bool = False
) -> Decision:
    """Whether the claim is defined and holds at every point where all the givens are defined and hold.

    The claim and each given is plain text, LaTeX or a sympy relation, whose Symbols' assumptions count as givens.
    Variables are real unless `integers` names them. After `timeout` seconds the verdict is "unknown".
    Raises `InputError` if the input is unreadable or ambiguous.
    """
    check_timeout(timeout)
    worker = take_worker()
    try:
        # Imported here so that the grammar loads while the worker starts.
        from symbounds.deciding.problem import read_problem
        from symbounds.notation.grammar import in_time
        from symbounds.notation.grammar.engine import parser
        from symbounds.notation.printing import text

        parser()
        start = monotonic()
        try:
            problem = read_problem(claim, given, integers, start + timeout)
            echo = [text(statement) for statement in in_time((problem.claim, *problem.givens), start + timeout)]
        except TimeoutError:
            return replace(_NOT_READ, seconds=monotonic() - start)
        reading = monotonic() - start
        left = timeout - reading
        decision = worker.ask(problem.claim, problem.givens, left, explain) if left > 0 else _NOT_READ
    finally:
        release(worker)
    return replace(
        decision,
        seconds=reading + decision.seconds,
        claim=echo[0],
        given=tuple(echo[1:]),
        integers=tuple(variable.value for variable in problem.variables if variable.sort == INT),
        notes=() if decision.proved else tuple(problem.doubts()),
    )


def check_timeout(timeout: object) -> None:
    if isinstance(timeout, bool) or not isinstance(timeout, Real) or not 0 < float(timeout) <= MAX_TIMEOUT:
        raise InputError(f"the timeout is a number of seconds above 0 and at most {MAX_TIMEOUT}, not {timeout!r}")
