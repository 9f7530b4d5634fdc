"""What is known of a step when an alarm on it is looked for, or weighed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from symbounds.review.alarms.rearrangements import is_comparison
from symbounds.review.alarms.strays import Strays
from symbounds.review.context.gathering import Gatherer
from symbounds.review.context.sentences import Sentence
from symbounds.review.context.setting import ADDED, PaperFact, StepContext
from symbounds.review.evidence.trials import Trial
from symbounds.review.reading import Reading
from symbounds.review.results import Judgement
from symbounds.review.source.document import Display, SourceStep
from symbounds.terms import Term


@dataclass(frozen=True)
class Situation:
    """A step in its place in the paper, however it is read."""

    step: SourceStep
    display: Display
    words: Sequence[Sentence]
    gatherer: Gatherer
    strays: Strays
    conditions: Sequence[PaperFact]
    """Those that are written beside the step."""
    are_conditions_read: bool
    before: Judgement | None
    """The verdict on the step that it carries on from."""
    is_followed: bool
    solves_for_a_letter: bool

    @property
    def is_link(self) -> bool:
        """A link of a longer chain may cite an earlier claim word for word."""
        return self.is_followed or self.before is not None


class Inquiry:
    """Into one reading of a step. `found` is the verdict so far. There is no `trial` if that accounts for the step."""

    def __init__(
        self, situation: Situation, reading: Reading, setting: StepContext, trial: Trial | None, found: Judgement
    ) -> None:
        self.situation, self.reading, self.claim, self.found = situation, reading, reading.term, found
        self.step, self.words, self.gatherer = situation.step, situation.words, situation.gatherer
        # The term is the formula only under its needs, such as that an integral's limits are in order.
        stated = {fact.statement for fact in setting.facts}
        needs = [need for need in reading.needs if is_comparison(need) and need.free and need not in stated]
        self.setting = setting.given(*(PaperFact(need, ADDED, False) for need in needs)) if needs else setting
        self.trial = Trial() if trial is None or needs else trial
        self.has_failed = trial is not None and bool(trial.failed)
        self.may_fail = trial is not None and not trial.passed

    def setting_of(self, claim: Term, equations: Sequence[PaperFact] = ()) -> StepContext:
        """For another claim in the step's place."""
        return self.gatherer.setting(replace(self.reading, term=claim), self.situation.conditions, equations)
