"""The checks that withdraw an alarm, since the step may well be right."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from symbounds.review.alarms import hedges
from symbounds.review.alarms.failed_steps import BUDGET, Alarm
from symbounds.review.alarms.inquiry import Inquiry
from symbounds.review.alarms.residues import is_mean, with_values
from symbounds.review.context.assertions import fixes_a_letter
from symbounds.review.context.conventions import COUNTS
from symbounds.review.context.knowledge import letters_of
from symbounds.review.context.setting import PaperFact, StepContext
from symbounds.review.evidence.floats import Exhausted, trial_budget
from symbounds.review.evidence.trials import unless_stuck
from symbounds.review.evidence.worlds import is_random
from symbounds.review.reading import CHANCE, letter_of
from symbounds.review.verifying import holds
from symbounds.terms import INT, REAL, ZERO, Term, add, is_numeric, opened

_DIFFERENTIAL = re.compile(r"\\[,;] ?d ?[A-Za-z\\]|\\(?:mathrm|rm)\W*d\b")


class _Withdrawal(NamedTuple):
    """One that `doubts_trials` is only for alarms that rest on drawn values."""

    applies: Callable[[Inquiry, Alarm], bool]
    reason: str
    doubts_trials: bool = False


def why_withdrawn(inquiry: Inquiry, alarm: Alarm, is_from_trials: bool) -> str | None:
    """None if the alarm stands."""
    checks = (one for one in _WITHDRAWALS if is_from_trials or not one.doubts_trials)
    return next((one.reason for one in checks if one.applies(inquiry, alarm)), None)


def _is_cut_short(inquiry: Inquiry, _: Alarm) -> bool:
    """In Pr[X ≤ a ≤ b, whose bracket is not closed, a ≤ b is no step of the author's."""
    before, faults = inquiry.situation.before, inquiry.situation.display.faults
    is_broken = any(fault.kind == "bracket" and fault.place == inquiry.step.place for fault in faults)
    return is_broken and before is not None and before.verdict == "unread"


def _has_an_unread_condition(inquiry: Inquiry, _: Alarm) -> bool:
    return not inquiry.situation.are_conditions_read


def _has_a_loose_constant(inquiry: Inquiry, _: Alarm) -> bool:
    """In a paper that speaks of universal constants, C + C ≤ C is right."""
    if inquiry.claim.op == "eq" or not inquiry.situation.strays.has_loose_constants:
        return False
    left, right = (side.free for side in inquiry.claim.args)
    return any(symbol.value in ("C", "c") and symbol not in inquiry.setting.meanings for symbol in left & right)


def _is_misread(inquiry: Inquiry, _: Alarm) -> bool:
    """Whether values can only mislead: I, i or the d of dx is taken for a number, or one side is an optimum.

    A set that is drawn has a few members, and would lack the best λ > 0.
    """
    claim = inquiry.claim
    left, right = claim.args[0], claim.args[-1]
    domains = (node.args[1] for node in claim.walk() if node.op == "maximum")
    sets = {node.args[1] for one in domains for node in one.walk() if node.op == "app" and node.args[0].value == "size"}
    is_optimised = any((whole in left.walk()) != (whole in right.walk()) for whole in sets)
    if any(node.op == "abs" and not node.free for node in claim.walk()):  # Bars have been paired wrongly.
        return True
    uses_of_i = {node.op for node in claim.walk() for part in node.args if part.op == "var" and part.value == "i"}
    if uses_of_i == {"mul"}:  # It may be the imaginary unit.
        return True
    if "d" in map(letter_of, claim.free) and _DIFFERENTIAL.search(inquiry.step.left.tex + inquiry.step.right.tex):
        return True
    chance = {letter_of(symbol): is_random(symbol) for symbol in claim.free}
    if any(chance.get(letter + "'", is_drawn) != is_drawn for letter, is_drawn in chance.items()):
        return True  # Only one of a sample and its copy was seen to be random.
    return is_optimised or any(symbol.value in ("I", "I_bold") and symbol.sort == REAL for symbol in claim.free)


def _is_another_copy(inquiry: Inquiry, alarm: Alarm) -> bool:
    """Under a mean, one example may stand for another, though the text was not seen to call xᵢ random."""
    repair = alarm.repair
    if repair is None or repair.kind != "symbol" or repair.old.sort != INT or repair.parent.op != "app":
        return False
    return any(repair.parent.args[0] in mean.free for mean in filter(is_mean, inquiry.claim.walk()))


def _may_follow_from_its_reasons(inquiry: Inquiry, _: Alarm) -> bool:
    return not fails_despite_the_reasons(inquiry, inquiry.claim, inquiry.setting)


def fails_despite_the_reasons(inquiry: Inquiry, claim: Term, setting: StepContext) -> bool:
    """A step may need several of the reasons that the author gives for it, all at once; or a letter's value."""
    if reasons := [*inquiry.gatherer.reasons(claim, setting), *inquiry.gatherer.values(claim), *_case(inquiry, claim)]:
        with suppress(Exhausted), trial_budget(BUDGET):
            trial = unless_stuck(claim, setting.given(*reasons).setup(), 12, to_failure=True)
            return bool(trial.failed) and {fact.statement for fact in reasons}.isdisjoint(trial.unmet)
    return not reasons


def _case(inquiry: Inquiry, claim: Term) -> list[PaperFact]:
    """The values that are assumed here for letters inside the step's definitions, as in "for α = 0"."""
    gatherer, memory = inquiry.gatherer, inquiry.gatherer.memory
    hidden = inquiry.setting.reach(claim.free) - claim.free
    heard = (said for said in memory.about(letters_of(hidden)) if said.role in ("assumed", "case"))
    near = sorted((said for said in heard if memory.is_near(said) and memory.standing(said)), key=lambda s: s.order)
    facts = (PaperFact(one, str(said.place), False) for said in near for one in gatherer.statements(said) or ())
    latest = {fact.statement.args[0]: fact for fact in facts if fixes_a_letter(fact.statement)}
    return [fact for letter, fact in latest.items() if letter in hidden]


def _holds_if_centred(inquiry: Inquiry, _: Alarm) -> bool:
    """A mean that an equation drops may be zero, as in Var X = 𝔼 X²."""
    if inquiry.claim.op != "eq":
        return False
    left, right = ({node for node in side.walk() if _is_plain_mean(node)} for side in inquiry.claim.args)
    with suppress(Exhausted), trial_budget(BUDGET // 3):
        zeros = dict.fromkeys(left | right, ZERO)
        return bool(left) != bool(right) and holds(with_values(inquiry.claim, zeros), inquiry.setting)
    return False


def _is_plain_mean(node: Term) -> bool:
    return node.op == "integral" and node.args[1] == CHANCE and opened(node)[1].op == "app"


def _holds_as_usually_tied(inquiry: Inquiry, _: Alarm) -> bool:
    """Exponents p and q are conjugate as a rule, and n₁ and n₂ are the parts of n."""
    claim = inquiry.claim
    numbers = {letter_of(one): one for one in claim.free if is_numeric(one.sort)}
    ties = [{numbers["q"]: numbers["p"] / (numbers["p"] - 1)}] if {"p", "q"} <= numbers.keys() else []
    members = [*dict.fromkeys(node for node in claim.walk() if node.op == "app" and node.free == {node.args[0]})]
    for letter in sorted(COUNTS & numbers.keys()):
        parts = [one for one in members if letter_of(one.args[0]) == letter]
        ties += [{numbers[letter]: add(*parts)}] if len(parts) > 1 else []
    with suppress(Exhausted), trial_budget(BUDGET // 3):
        return any(holds(with_values(claim, tie), inquiry.setting.bare()) for tie in ties)
    return False


_HELD = "It held for all the values tried"
_WITHDRAWALS = (  # Those that try values come last.
    _Withdrawal(_is_cut_short, "A bracket on its line is broken."),
    _Withdrawal(_has_an_unread_condition, "A condition beside it is not read."),
    _Withdrawal(hedges.is_disowned, "The text says that it is not exactly true."),
    _Withdrawal(hedges.is_a_requirement, "The text makes it a condition to be met."),
    _Withdrawal(_has_a_loose_constant, "Its constant may change from line to line."),
    _Withdrawal(hedges.may_use_a_property, "It may rest on a property that the text gives in words."),
    _Withdrawal(_is_misread, "It fails as read, but the reading is in doubt.", doubts_trials=True),
    _Withdrawal(_is_another_copy, "Under a mean, one example may stand for another.", doubts_trials=True),
    _Withdrawal(_may_follow_from_its_reasons, "It may follow from the reasons given for it.", doubts_trials=True),
    _Withdrawal(_holds_if_centred, f"{_HELD} with the means that it drops taken as zero.", doubts_trials=True),
    _Withdrawal(_holds_as_usually_tied, f"{_HELD} with its letters related as they usually are.", doubts_trials=True),
    _Withdrawal(hedges.holds_for_special_values, f"{_HELD} with a negative or discrete symbol.", doubts_trials=True),
    _Withdrawal(hedges.holds_if_alike, f"{_HELD} with the terms of each sequence equal, as the text may say."),
)
