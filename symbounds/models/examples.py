"""A few random models of some hypotheses, in which a search can see at a glance that a guess is false.

>>> from symbounds.terms import var
>>> x = var("x")
>>> examples = Examples(x >= 1, [x >= 1])
>>> examples.refute(x**2 <= x), examples.refute(x <= x**2)
(True, False)
"""

from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from random import Random

from symbounds.limits import OutOfWork, work_limit
from symbounds.models.evaluation import Evaluation
from symbounds.models.search.restatement import Restatement, has_sequence
from symbounds.terms import FALSE, REAL, Term, is_function, sequence_of

MOST_MODELS, MOST_ATTEMPTS, MOST_STEPS = 8, 60, 4000
STEPS_OF_A_GLANCE, MOST_UNDECIDED = 1500, 2
MOST_TURNS = 1000
"""For arithmetic, which decides what is stated for all numbers."""


class Examples:
    """The models give values to the `variables`, those of the hypotheses and of the statement that they are `about`."""

    def __init__(self, about: Term, hypotheses: Iterable[Term]) -> None:
        hypotheses = list(hypotheses)
        self.variables = about.free.union(*[hypothesis.free for hypothesis in hypotheses])
        self.steps = 0
        """The work that `refute` has done."""
        self._models: list[Evaluation] = []
        if not any(_is_dear(node) for statement in (about, *hypotheses) for node in statement.walk()):
            self._draw(Restatement(FALSE & about, hypotheses))

    def _draw(self, problem: Restatement) -> None:
        steps = 0
        attempts, undecided = problem.attempts(Random(0), plain=False, work=STEPS_OF_A_GLANCE), 0
        with suppress(OutOfWork), work_limit(MOST_TURNS):
            for attempt in islice(attempts, MOST_ATTEMPTS):
                if attempt.truth and (model := problem.realised(attempt.model)):
                    self._models.append(Evaluation(model))
                steps, undecided = steps + attempt.steps, undecided + (attempt.truth is None)
                if len(self._models) == MOST_MODELS or steps > MOST_STEPS or undecided == MOST_UNDECIDED:
                    break

    def refute(self, statement: Term) -> bool:
        """Whether it is plainly false in one of them. That one is tried first the next time."""
        for evaluation in self._models if statement.free <= self.variables else ():
            before = evaluation.steps
            evaluation.work = before + STEPS_OF_A_GLANCE
            # An answer in a list is never None, so a tie is not tried again at higher precision.
            answer = None
            with suppress(OutOfWork), work_limit(MOST_TURNS):
                answer = evaluation.settle(lambda evaluator: [evaluator.truth(statement, {})])
            self.steps += evaluation.steps - before
            if answer is None or evaluation.steps >= evaluation.work:
                self._models.remove(evaluation)  # It is too large to be of use.
                return False
            if answer == [False]:
                self._models.remove(evaluation)
                self._models.insert(0, evaluation)
                return True
        return False


def _is_dear(node: Term) -> bool:
    """A table that reads a whole sequence is large, and a Gaussian or a process takes long to evaluate."""
    if node.op == "var":
        return node.sort == sequence_of(REAL) or (is_function(node.sort) and has_sequence(node.sort))
    return node.op in ("gaussian", "process")
