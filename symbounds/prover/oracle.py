"""Most guesses are false, and a few finite models show that far sooner than the search can give up."""

from __future__ import annotations

from typing import TYPE_CHECKING

from symbounds.prover.context import Context
from symbounds.rewriting.polynomials import rank
from symbounds.terms import Draws, Term, almost, conj, iterated
from symbounds.terms.caching import cached_property

if TYPE_CHECKING:
    from symbounds.models.examples import Examples

WORK_BEFORE_MODELS = 30
"""Most goals are proved for less than the models would cost."""
STEPS_FOR_EACH_WORK = 30
"""This keeps the models to about a third of the time."""


class Oracle:
    """Models of the context of one goal, for all the guesses that its search makes. It only ever stops a search."""

    def __init__(self, ctx: Context, goal: Term) -> None:
        self.ctx, self.goal, self.start = ctx, goal, ctx.session.work
        self.answers: dict[tuple[Term, frozenset[Term], Draws], bool] = {}

    @cached_property
    def examples(self) -> Examples:
        from symbounds.models.examples import Examples

        cited = (theorem.conclusion for theorem in self.ctx.sources if theorem.citations)
        return Examples(self.goal, [*sorted(self.ctx.hypotheses, key=rank), *cited])

    def __call__(self, hypotheses: frozenset[Term], draws: Draws, statement: Term) -> bool:
        """Whether a statement, in a context inside the goal's, is seen not to follow."""
        outer, drawn = draws[: len(self.ctx.draws)], draws[len(self.ctx.draws) :]
        work = self.ctx.session.work - self.start
        if work < WORK_BEFORE_MODELS or outer != self.ctx.draws:
            return False
        if (key := (statement, hypotheses, drawn)) not in self.answers:
            if self.examples.steps > STEPS_FOR_EACH_WORK * (work + 100):
                return False
            whole = conj(*sorted(hypotheses - self.ctx.hypotheses, key=rank)) >> statement
            self.answers[key] = (whole.measurable or not drawn) and self.examples.refute(iterated(almost, drawn, whole))
        return self.answers[key]
