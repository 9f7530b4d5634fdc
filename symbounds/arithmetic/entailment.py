"""The entry points. "proved" rests on a contradiction in `trusted.deduction`, on a certificate that `trusted.checker`
accepts, or on the value of a goal that has no variables."""

from collections.abc import Sequence

from symbounds.arithmetic.deducing import by_algebra, deduced, is_opaque, problem
from symbounds.arithmetic.outcome import Effort, Line, Outcome
from symbounds.certificates.limits import OutOfTime, TooLarge, seconds_left, time_limit
from symbounds.certificates.translation import OPEN
from symbounds.errors import SortError
from symbounds.terms import FALSE, PROP, Term

_BACKSTOP_SECONDS = 60.0


def entails(
    premises: Sequence[Term], goal: Term, effort: Effort = Effort.FULL, timeout: float | None = None
) -> Outcome:
    """Whether the goal is true wherever all the premises are.

    After `timeout` seconds the verdict is "unknown". An enclosing `time_limit` or `work_limit` raises `OutOfTime`.
    """
    premises = tuple(premises)
    if any(statement.sort != PROP for statement in (*premises, goal)):
        raise SortError("the premises and the goal must be statements")
    reason = "No proof and no counterexample was found."
    try:
        with time_limit(_BACKSTOP_SECONDS if timeout is None else timeout):
            facts = problem(premises, goal, OPEN)
            # For a plain claim, the full search has a better place for z3.
            used = deduced(facts, by_algebra if effort is Effort.QUICK or is_opaque(facts) else None)
            if used is not None:
                return Outcome("proved", used, explain=lambda: _explained([premises[k] for k in used], goal))
            if effort is Effort.FULL:
                from symbounds.arithmetic.thorough import settle

                if outcome := settle(premises, goal):
                    return outcome
    except OutOfTime:
        seconds_left()  # A limit of the caller's that has run out is the caller's to handle.
        reason = "The time limit was reached."
    except (TooLarge, RecursionError, OverflowError):
        reason = "The claim is too large or too deeply nested."
    return Outcome("unknown", explain=lambda: ((reason,),))


def contradictory(premises: Sequence[Term]) -> tuple[int, ...] | None:
    """The positions of some premises that cannot all be true, if a quick look finds any."""
    outcome = entails(premises, FALSE, Effort.QUICK)
    return outcome.used if outcome.proved else None


def _explained(premises: Sequence[Term], goal: Term) -> tuple[Line, ...]:
    from symbounds.arithmetic.thorough import explained

    return explained(premises, goal)
