"""The ways in which a step's reasons fail. `diagnosis` puts each into words."""

from symbounds.kernel import RuleError
from symbounds.notation.confidence import Confidence
from symbounds.prover.context import Context, Stuck
from symbounds.terms import Term


class WrongForm(RuleError):
    """An argument, a premise or the claim does not have the form that the theorem asks for."""


class Undetermined(WrongForm):
    """An argument was left out, and the matcher did not find it. The argument may yet be right."""


class UndeterminedNumber(Undetermined):
    """Only numbers were not found, so the theorem does fit the laws and functions that it was given."""


class Unmet(Stuck):
    """A hypothesis of a theorem was not shown. `goal` is the part of it at which the search stopped.

    `general` is the hypothesis as the theorem states it.
    """

    is_guess = False
    """Whether it fails at values that were read off a mere part of the claim, which the author may not have meant."""

    def __init__(self, hypothesis: Term, general: Term, stuck: Stuck) -> None:
        super().__init__(stuck.goal, stuck.decided, stuck.ctx)
        self.hypothesis, self.general = hypothesis, general


class MissingHypothesis(Stuck):
    """A premise was proved under a hypothesis that is not in force where it is used."""


class Unproved(Stuck):
    """A theorem, or a step of one, was used, and its own proof fails. Check the theorem to see why."""


class OverBudget(RuleError):
    """The events that a step relies on may fail more often, together, than its statement allows."""

    def __init__(self, events: list[Confidence], allowed: Term, ctx: Context) -> None:
        super().__init__("the failure probabilities add up to more than ", allowed)
        self.events, self.allowed, self.ctx = events, allowed, ctx
