"""Words round a step which say that it is not meant to hold exactly, or not for all values of its symbols."""

import re
from collections.abc import Iterator
from contextlib import suppress

from symbounds.review.alarms.failed_steps import Alarm
from symbounds.review.alarms.inquiry import Inquiry
from symbounds.review.alarms.neighbours import NEIGHBOUR_BUDGET
from symbounds.review.context.conventions import Range, everywhere
from symbounds.review.context.sentences import Sentence, sentences
from symbounds.review.context.setting import ADDED, PaperFact
from symbounds.review.evidence.floats import Exhausted, trial_budget
from symbounds.review.evidence.worlds import is_indexed, is_random
from symbounds.review.reading import CHANCE, letter_of
from symbounds.review.verifying import holds
from symbounds.rewriting.parts import mapped
from symbounds.terms import INT, ONE, REAL, ZERO, Term, eq, floor, ordered


def _words(*cues: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(cues)})", re.IGNORECASE)


_LIMIT = re.compile(r"\\(?:to|rightarrow|downarrow) ?\+?(?:\\infty|0)")
_REQUIRED = _words(
    r"(?:we|one) (?:\w+ ){0,2}(?:want|need|require|wish|like|demand|impose)s?\b",
    r"(?:suffices|enough|sufficient) (?:to|that|if)\b|provided|as long as|must satisfy|to (?:ensure|guarantee)",
)
_SOLVED = _words(r"to zero\b|equating|balancing|equality (?:holds|in)\b")
_ASSERTED = _words(r"show|prove|verify|check|establish|bound\b|inequality|lemma|fact\b|we (?:\w+ )?(?:have|get|obtain)")
_ALIKE = _words(r"(?:symmetry|identical(?:ly)?|i\.?i\.?d|same|all equal|constant (?:step|learning))\b")
_SYMMETRIC = _words(r"(?:symmetric|(?:same|identical) (?:law|distribution))\b")
_EQUATIONAL = _words(r"(?:is|are) (?:an? )?(?:even|odd|periodic|idempotent|unitary|(?:orthogonal )?projection)\b")
_NEGATIVE = _words(r"(?:is|are|being) (?:\w+ly |always )?(?:negative|non-?positive)\b")
_DISCRETE: tuple[tuple[re.Pattern[str], Range], ...] = (
    (_words(r"binary|Bernoulli|Boolean|indicator|zero-one|projection|idempotent"), lambda x: eq(x, 0) | eq(x, 1)),
    (_words(r"binary|Rademacher|signs\b|labels?\b"), lambda x: eq(x, 1) | eq(x, -1)),
    (_words(r"integer|counts?\b|number of"), lambda x: eq(x, floor(x))),
)
_DATA = re.compile(r"(?:[A-Zxyz]|ell|Pi|xi)(?![a-z])")
"""Letters that may take only a few values. The p of a Bernoulli variable does not."""


def _says(inquiry: Inquiry, cues: re.Pattern[str]) -> bool:
    return any(cues.search(one.words) for one in _remarks(inquiry))


def _remarks(inquiry: Inquiry) -> list[Sentence]:
    """The sentence round the display, and the words beside the step."""
    return [*inquiry.words, *(one for note in inquiry.step.notes for one in sentences(note))]


def is_disowned(inquiry: Inquiry, _: Alarm) -> bool:
    """Or is a last equation that is meant in a limit."""
    has_limit = any(_LIMIT.search(formula.tex) for one in inquiry.words for formula in one.formulas)
    is_limit = has_limit and inquiry.claim.op == "eq" and not inquiry.situation.is_followed
    return is_limit or any(one.disowns for one in _remarks(inquiry))


def is_eventual(inquiry: Inquiry, alarm: Alarm) -> bool:
    return any(one.is_eventual for one in _remarks(inquiry)) and not is_near_an_identity(alarm)


def is_near_an_identity(alarm: Alarm) -> bool:
    """Whether it is an equation that is proved with another number, sign or power, and not by dropping a term."""
    repair = alarm.repair if alarm.proof else None
    if repair is None or repair.claim.op != "eq":
        return False
    return repair.kind in ("number", "sign", "power") and repair.new != ZERO


def is_a_requirement(inquiry: Inquiry, alarm: Alarm) -> bool:
    """After "we need", a chain's last inequality is a condition on its letters. So is an equation to be solved."""
    claim, situation = inquiry.claim, inquiry.situation
    is_equation = claim.op == "eq" and claim.args[0].op != "var" and not situation.before and alarm.rewritten is None
    leads = [one.words for one in inquiry.words[:1] if one.is_open]
    if situation.is_followed or not leads or not (is_equation or claim.op in ("le", "lt")):
        return False
    if cue := _REQUIRED.search(leads[0]):
        return not _ASSERTED.search(leads[0], cue.end())
    return is_equation and bool(_SOLVED.search(leads[0]))


def may_use_a_property(inquiry: Inquiry, alarm: Alarm) -> bool:
    """Whether it is an equation whose sentence gives a map or a law a property that is itself one, and is not read."""
    is_mirrored = alarm.repair is not None and alarm.repair.kind == "sign" and CHANCE in inquiry.claim.free
    return inquiry.claim.op == "eq" and (_says(inquiry, _EQUATIONAL) or (is_mirrored and _says(inquiry, _SYMMETRIC)))


def holds_for_special_values(inquiry: Inquiry, alarm: Alarm) -> bool:
    """The words may call something negative, binary or whole without giving its letter, or a formula for its values."""
    claim, setting = (inquiry.claim, inquiry.setting) if alarm.part is None else (alarm.part, alarm.setting)
    indices = (one for one in ordered(claim.free) if one.sort == REAL and one.value in ("i", "j", "k"))
    setting = setting.given(*(PaperFact(eq(one, floor(one)), ADDED, False) for one in indices))
    with suppress(Exhausted), trial_budget(NEIGHBOUR_BUDGET):
        cases = (PaperFact(one, ADDED, False) for one in _special_values(inquiry, claim) if one is not None)
        return any(holds(claim, setting.given(case)) for case in cases)
    return False


def _special_values(inquiry: Inquiry, claim: Term) -> Iterator[Term | None]:
    for symbol in ordered(claim.free):
        if _says(inquiry, _NEGATIVE):
            yield everywhere(symbol, lambda value: value < 0, claim)
        traits = inquiry.gatherer.traits.get(letter_of(symbol), ())
        names = " ".join(trait.detail for trait, _ in traits if trait.kind == "named")
        for cues, values in _DISCRETE if is_random(symbol) or _DATA.match(letter_of(symbol)) else ():
            if _says(inquiry, cues) or cues.search(names):
                yield everywhere(symbol, values, claim)


def holds_if_alike(inquiry: Inquiry, _: Alarm) -> bool:
    """Where the sentence speaks of symmetry or sameness, an equation may use that all terms of a sequence are equal."""
    if inquiry.claim.op != "eq" or not _says(inquiry, _ALIKE):
        return False
    with suppress(Exhausted), trial_budget(NEIGHBOUR_BUDGET):
        return holds(_at_first_terms(inquiry.claim), inquiry.setting.bare())
    return False


def _at_first_terms(node: Term) -> Term:
    if node.op == "app" and len(node.args) == 2 and node.args[1].sort == INT and is_indexed(node.args[0]):
        return node.args[0](ONE)
    return mapped(node, _at_first_terms)
