"""What the other lines of a chain say of a step: one wrong line breaks two steps, and is one finding."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from symbounds.errors import SortError
from symbounds.review.alarms.accusations import accusation
from symbounds.review.alarms.failed_steps import FEWEST_WORLDS, Alarm
from symbounds.review.alarms.near_misses import fails_mostly
from symbounds.review.context.gathering import Gatherer
from symbounds.review.context.setting import PaperFact, StepContext
from symbounds.review.evidence.floats import Exhausted, trial_budget
from symbounds.review.evidence.repairs import changes_nothing
from symbounds.review.evidence.trials import unless_stuck
from symbounds.review.evidence.witnesses import certified
from symbounds.review.reading.result import Reading
from symbounds.review.results import Judgement
from symbounds.review.source.document import Fault
from symbounds.review.verifying import holds
from symbounds.terms import Term, eq

CARRIED = "It fails only because of the finding at"
NEIGHBOUR_BUDGET = 200_000


def wrong_line_between(
    first: Reading, second: Reading, gatherer: Gatherer, conditions: Sequence[PaperFact]
) -> Judgement | None:
    if first.term.op != "eq" or second.term.op != "eq":
        return None
    both = Reading(first.term & second.term, facts=first.facts + second.facts, opaque=first.opaque + second.opaque)
    setting = gatherer.setting(both, conditions)
    if (middle := _wrong_middle(first.term, second.term, setting)) is None:
        return None
    found = accusation(middle)
    reason = f"{found.reason} So is the next step, while the chain holds without the expression between them."
    return replace(found, reason=reason, claim=first.term, setting=setting)


def is_same_fault(before: Judgement, reading: Reading, gatherer: Gatherer, conditions: Sequence[PaperFact]) -> bool:
    """Whether the step holds once the side that it shares with a suspect step is mended, or is left out."""
    claim = reading.term
    if before.verdict != "suspect" or before.claim is None or claim.op not in ("le", "lt", "eq", "iff"):
        return False
    mended = before.mended if before.mended is not None else before.claim
    shared = mended.args[1 - mended.flipped if before.mended is not None else int(mended.flipped)]
    sides = [shared if position == claim.flipped else side for position, side in enumerate(claim.args)]
    with suppress(SortError):
        joined = Term(claim.op, tuple(sides), flipped=claim.flipped)
        if before.mended is None and claim.op == "eq" and before.claim.op != "eq":
            joined = Term(before.claim.op, tuple(sides[::-1] if before.claim.flipped else sides))
        setting = gatherer.setting(replace(reading, term=claim & joined), conditions)
        return bool(unless_stuck(claim, setting.setup()).failed) and holds(joined, setting)
    return False


def stands(doubt: Fault, found: Judgement) -> bool:
    """Unless the step holds, or another finding accounts for it. A bound may hold with any limit."""
    if found.claim is None or found.verdict == "definition" or (doubt.kind == "limit" and found.claim.op != "eq"):
        return True
    with suppress(Exhausted), trial_budget(NEIGHBOUR_BUDGET):
        is_held = holds(found.claim, found.setting) and (doubt.kind == "direction" or not found.setting.unexplained)
        return found.verdict == "unchecked" and not is_held and CARRIED not in (found.reason or "")
    return found.verdict == "unchecked"


def _wrong_middle(first: Term, second: Term, setting: StepContext) -> Alarm | None:
    """Two equations in a row that both fail, while the chain holds without the expression between them."""
    if first.op != "eq" or second.op != "eq" or first.args[1] != second.args[0] or setting.unexplained:
        return None
    ends = eq(first.args[0], second.args[1])
    if not setting.reach(first.args[1].free) <= setting.reach(ends.free) or changes_nothing(ends):
        return None
    trial = unless_stuck(first, setting.setup())
    if trial.unmet or len(trial.worlds) < 2 * FEWEST_WORLDS or not fails_mostly(trial):
        return None
    witness = certified(first, trial.failed) if holds(ends, setting, count=24) else None
    return witness and Alarm(setting, witness)
