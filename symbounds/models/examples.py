"""A few random models of some hypotheses, in which a search can see at a glance that a guess is false.

>>> from symbounds.terms import var
>>> x = var("x")
>>> examples = Examples(x >= 1, [x >= 1])
>>> examples.refute(x**2 <= x), examples.refute(x <= x**2)
(True, False)
"""

from collections.abc import Iterable
from itertools import islice
from random import Random

from symbounds.models.evaluation import Evaluation
from symbounds.models.search.restatement import Restatement
from symbounds.terms import FALSE, Term

MOST_MODELS, MOST_ATTEMPTS, MOST_STEPS = 8, 60, 4000
STEPS_OF_A_GLANCE = 1500


class Examples:
    """The models give values to the `variables`, those of the hypotheses and of the statement that they are `about`."""

    def __init__(self, about: Term, hypotheses: Iterable[Term]) -> None:
        problem, steps = Restatement(FALSE & about, list(hypotheses)), 0
        self.variables = about.free.union(*[hypothesis.free for hypothesis in problem.hypotheses])
        self.steps = 0
        """The work that `refute` has done."""
        self._models: list[Evaluation] = []
        for attempt in islice(problem.attempts(Random(0), plain=False), MOST_ATTEMPTS):
            if attempt.truth and (model := problem.realised(attempt.model)):
                self._models.append(Evaluation(model))
            if len(self._models) == MOST_MODELS or (steps := steps + attempt.steps) > MOST_STEPS:
                break

    def refute(self, statement: Term) -> bool:
        """Whether it is plainly false in one of them. That one is tried first the next time."""
        for evaluation in self._models if statement.free <= self.variables else ():
            before = evaluation.steps
            evaluation.work = before + STEPS_OF_A_GLANCE
            # An answer in a list is never None, so a tie is not tried again at higher precision.
            answer = evaluation.settle(lambda evaluator: [evaluator.truth(statement, {})])
            self.steps += evaluation.steps - before
            if evaluation.steps >= evaluation.work:
                self._models.remove(evaluation)  # It is too large to be of use.
                return False
            if answer == [False]:
                self._models.remove(evaluation)
                self._models.insert(0, evaluation)
                return True
        return False
