"""What would close a step that is stuck: a hypothesis or an earlier step. Each is tried before it is named."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from symbounds.derivation.reasons import Situation
from symbounds.derivation.results import Message
from symbounds.kernel import RuleError, Theorem
from symbounds.prover.context import Context, Reach, Session, Stuck
from symbounds.prover.shapes import atoms
from symbounds.terms import INT, ScopeError, Term, eq, is_numeric, ordered

WORK_FOR_EACH = 60


def suggestion_for(stuck: Stuck, claim: Term | None, earlier: Iterable[tuple[str, Theorem]]) -> Message:
    goal = stuck.goal
    if goal.op == "continuous":
        return ("Assume the absolute continuity ", goal, ", in this direction.")
    for hypothesis in _usual_hypotheses(goal, claim):
        if _holds(stuck, partial(_under, hypothesis, goal)):
            return ("The hypothesis ", hypothesis, " would give what is left.")
    for label, theorem in earlier:
        if _holds(stuck, partial(_after, theorem, goal)):
            return (f"Step ({label}) would give what is left: add it to the reasons.",)
    if goal.op == "defined" and goal.args[0].op == "integral":
        return ("If it may be infinite, assume ", goal, " with Defined, or put that before the bound with Implies.")
    return ()


def _holds(stuck: Stuck, test: Callable[[Context], Theorem | None]) -> bool:
    try:
        return test(Context(Session(work_limit=WORK_FOR_EACH)).given(*stuck.ctx.sources)) is not None
    except (RuleError, ScopeError):
        return False


def _under(hypothesis: Term, goal: Term, ctx: Context) -> Theorem | None:
    """A hypothesis is no help if it leaves the variable one value or none, or makes a claim on means trivial."""
    inner = ctx.assuming(hypothesis)
    if ctx.attempt(hypothesis, Reach.ARITHMETIC) or inner.attempt(eq(*hypothesis.args), Reach.ARITHMETIC):
        return None
    theorem = inner.attempt(goal, Reach.ARITHMETIC)
    is_trivial = theorem and atoms(goal) and Context(ctx.session).assuming(hypothesis).attempt(goal, Reach.COMPARISON)
    return None if is_trivial else theorem


def _after(theorem: Theorem, goal: Term, ctx: Context) -> Theorem | None:
    return ctx.given(Situation(ctx).adopt(theorem)).attempt(goal, Reach.LINEARITY)


def _usual_hypotheses(goal: Term, claim: Term | None) -> Iterator[Term]:
    """The weakest first."""
    parameters = [v for v in ordered(goal.free) if is_numeric(v.sort) and (claim is None or v in claim.free)][:6]
    for v in parameters:
        yield from (v >= 0, v >= 1, v >= 2) if v.sort == INT else (v >= 0, v > 0, v <= 1, v < 1, v >= 1, v > 1)
