"""What would close a step that is stuck: a hypothesis, or a lemma."""

from collections.abc import Iterator

from symbounds.derivation.results import Message
from symbounds.lemmas.automation.context import Context, OutOfWork, Reach, Session, Stuck
from symbounds.lemmas.automation.shapes import integrals
from symbounds.terms import FALSE, INT, Term, is_numeric, ordered, split_confidence


def suggestion_for(stuck: Stuck, claim: Term | None) -> Message:
    goal, ctx = stuck.goal, Context(Session()).given(*stuck.ctx.sources)
    if goal.op == "continuous":
        return ("Assume the absolute continuity ", goal, ", in this direction.")
    if goal.op == "defined" and goal.args[0].op == "integral":
        return ("If it may be infinite, assume ", goal, " with Defined, or put that before the bound with Implies.")
    try:
        for hypothesis in _usual_hypotheses(goal, claim):
            inner = ctx.assuming(hypothesis)
            possible = not ctx.attempt(~hypothesis, Reach.ARITHMETIC) and not inner.attempt(FALSE, Reach.ARITHMETIC)
            if possible and inner.attempt(goal, Reach.DEFINEDNESS):
                return ("The hypothesis ", hypothesis, " would give what is left.")
    except OutOfWork:
        pass
    return _lemma_for(goal, ctx)


def _usual_hypotheses(goal: Term, claim: Term | None) -> Iterator[Term]:
    """The weakest first."""
    parameters = [v for v in ordered(goal.free) if is_numeric(v.sort) and (claim is None or v in claim.free)][:6]
    for v in parameters:
        yield from (v >= 1, v >= 2) if v.sort == INT else (v >= 0, v > 0, v <= 1, v < 1, v >= 1, v > 1)


def _lemma_for(goal: Term, ctx: Context) -> Message:
    if split_confidence(goal):
        return ("A statement of high probability comes from markov, chernoff, union_bound or on_event.",)
    means = integrals(goal, False)
    if (
        goal.op in ("le", "lt")
        and any(node not in goal.args for node in means)
        and len({n.args[1] for n in (*means, *ctx.integrals)}) < len({*means, *ctx.integrals})
    ):
        return ("To move a convex or concave function across an expectation, use jensen.",)
    return ()
