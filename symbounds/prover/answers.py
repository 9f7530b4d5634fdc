"""The prover for a caller with many goals, most of them false: one call, with a budget, that never raises `Stuck`."""

from collections.abc import Iterable
from typing import NamedTuple

from symbounds.kernel import RuleError, Theorem
from symbounds.prover.context import Context, Credit, Session, Stuck
from symbounds.terms import Term

BRIEF_WORK = 400


class Answer(NamedTuple):
    """`theorem` and the library's theorems that it `used`; or else the `missing` fact, if the search can name one."""

    theorem: Theorem | None
    used: tuple[Credit, ...] = ()
    missing: Term | None = None


def try_to_prove(goal: Term, hypotheses: Iterable[Term] = (), work: int = BRIEF_WORK) -> Answer:
    """`work` counts calls to arithmetic, so the answer is the same on every machine. `OutOfTime` passes through.

    >>> from symbounds.terms import var
    >>> x = var("x")
    >>> try_to_prove(x**2 >= 1, [x >= 1, x <= 5]).theorem
    le(1, x) ⊢ le(1, ipow(x, 2))
    """
    ctx = Context(Session(work_limit=work)).assuming(*hypotheses)
    try:
        theorem = ctx.prove(goal)
    except Stuck as stuck:
        return Answer(None, missing=stuck.goal)
    except (RuleError, RecursionError):
        return Answer(None)
    return Answer(theorem, ctx.session.credits(theorem))
