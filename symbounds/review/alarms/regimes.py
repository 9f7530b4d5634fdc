"""An inequality of plain algebra that fails wherever its author could have meant it, though no one change mends it.

Bounds are meant for large samples and small errors, which often goes unsaid, and so does that a letter is below 1.
"""

from contextlib import suppress
from fractions import Fraction

from symbounds.review.alarms.failed_steps import BUDGET, FEWEST_WORLDS, Alarm, atoms
from symbounds.review.alarms.near_misses import is_self_contained, unread_parts
from symbounds.review.context.conventions import COUNTS
from symbounds.review.context.setting import ADDED, PaperFact, StepContext
from symbounds.review.evidence.floats import Exhausted, trial_budget
from symbounds.review.evidence.trials import Trial, unless_stuck
from symbounds.review.evidence.witnesses import certified
from symbounds.review.reading import letter_of
from symbounds.terms import INT, Term, ordered

_SMALL = ("delta", "epsilon", "eta")
_HORIZONS = ("n", "T", "t")
_FEWEST_FAILURES = 3


def in_every_regime(claim: Term, setting: StepContext) -> Alarm | None:
    whole = setting.unfolded(claim)
    letters = ordered(whole.free)
    is_plain = all(one.op == "var" for side in whole.args for one in atoms(side)) and not unread_parts(whole)
    if setting.unexplained or not (is_plain and is_self_contained(claim, setting)):
        return None
    usual = [bound for letter in letters if (bound := _usual_range(letter)) is not None]
    others = [letter for letter in letters if _usual_range(letter) is None]
    with suppress(Exhausted), trial_budget(BUDGET):
        small, large = [one < Fraction(1, 2) for one in others], [one > 2 for one in others]
        near_one = [bound for one in others for bound in (one >= Fraction(9, 10), one < 1)]
        regimes = (small, near_one, large) if others else ([],)
        trials = [trial for ranges in regimes if (trial := _tried(claim, setting, usual + ranges))]
        if trials and all(len(trial.failed) >= _FEWEST_FAILURES for trial in trials):
            witness = certified(claim, trials[0].failed)
            return witness and Alarm(setting, witness)
    return None


def _usual_range(letter: Term) -> Term | None:
    name = letter_of(letter)
    if name in _HORIZONS:
        return letter >= 1000
    if name in COUNTS or letter.sort == INT:
        return letter >= 3
    return letter <= Fraction(1, 5) if name in _SMALL else None


def _tried(claim: Term, setting: StepContext, ranges: list[Term]) -> Trial | None:
    """None if the paper rules these ranges out."""
    trial = unless_stuck(claim, setting.given(*(PaperFact(one, ADDED, False) for one in ranges)).setup(), 12)
    return None if trial.unmet or len(trial.worlds) < FEWEST_WORLDS else trial
