"""The entry points. The searches only propose: "proved" is said here alone, and only once the checker has accepted."""

from collections.abc import Iterator, Sequence

from symbounds.arithmetic.outcome import Effort, Line, Outcome
from symbounds.arithmetic.quick_search import by_algebra, deduced, is_opaque, problem
from symbounds.arithmetic.stored import stored_proofs
from symbounds.certificates.checker import Proof, check
from symbounds.certificates.refusals import TooLarge
from symbounds.errors import SortError
from symbounds.limits import OutOfTime, seconds_left, time_limit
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
            for found in _findings(premises, goal, effort):
                if isinstance(found, Outcome):
                    if not found.proved:
                        return found
                elif support := check(premises, goal, found):
                    return _proved(premises, goal, found, support.used)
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


def _findings(premises: tuple[Term, ...], goal: Term, effort: Effort) -> Iterator[Proof | Outcome]:
    """Proofs to check, and counterexamples, from the cheapest search to the dearest."""
    facts = problem(premises, goal)
    yield from stored_proofs(premises, goal, facts)
    # For a plain claim, the full search has a better place for z3.
    if proof := deduced(facts, by_algebra if effort is Effort.QUICK or is_opaque(facts) else None):
        yield proof
    if effort is Effort.FULL:
        from symbounds.arithmetic.full_search import findings

        yield from findings(premises, goal)


def _proved(premises: tuple[Term, ...], goal: Term, proof: Proof, used: tuple[int, ...]) -> Outcome:
    def explain() -> tuple[Line, ...]:
        from symbounds.arithmetic.full_search import explained

        return explained(premises, goal, proof)

    return Outcome("proved", used, proof, explain=explain)
