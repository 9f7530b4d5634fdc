"""The parts of a bound on a probability or a mean."""

from symbounds.kernel import RuleError
from symbounds.prover.shapes import all_draws
from symbounds.terms import Draws, Term, event_of, split_expectation


def tail_event(statement: Term) -> tuple[Draws, Term] | None:
    """The draws and the event of Pr(A) ≤ p."""
    draws, integrand = all_draws(statement.args[0]) if statement.op == "le" else ((), statement)
    event = event_of(integrand)
    return (draws, event) if draws and event is not None else None


def upper_bound(statement: Term) -> tuple[Draws, Term, Term]:
    """The draws, the integrand and the bound of E f ≤ c."""
    draws, f = split_expectation(statement.args[0]) if statement.op in ("le", "lt", "eq") else ((), statement)
    if not draws:
        raise RuleError("the rule needs a statement of the form E[…] ≤ …, and was given ", statement)
    return draws, f, statement.args[1]
