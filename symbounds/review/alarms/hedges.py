"""Words round a step which say that it is not meant to hold exactly, or not for all values of its symbols."""

import re
from collections.abc import Iterator
from dataclasses import replace

from symbounds.review.alarms.failed_steps import Alarm
from symbounds.review.alarms.inquiry import Inquiry
from symbounds.review.alarms.residues import has_event
from symbounds.review.context.conventions import everywhere
from symbounds.review.context.sentences import Sentence, sentences
from symbounds.review.context.setting import ADDED, NOTATION, PaperFact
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
_SYMMETRIC = _words(r"(?:symmetr(?:ic|y)|(?:same|identical) (?:law|distribution))\b")
_EQUATIONAL = _words(r"(?:is|are) (?:an? )?(?:even|odd|periodic|idempotent|unitary|(?:orthogonal )?projection)\b")
_DUAL = _words(r"minimax theorem|duality|saddle")
_DEPARTS = _words(r"improv|sharper|tighter|better|stronger|instead|in place of|in fact\b|repeating|replacing")
_NEGATIVE = _words(r"(?:is|are|being) (?:\w+ly |always )?(?:negative|non-?positive)\b")
_BINARY = _words(r"binary|Bernoulli|Boolean|bits\b|indicator|zero-one|projection matri|idempotent")
_SIGNS = _words(r"binary|Rademacher|signs\b|labels?\b")
_WHOLE = _words(r"integer|counts?\b|number of")
_DATA = re.compile(r"(?:[A-JLO-SU-Zxyz]|ell|Pi|xi)(?![a-z])")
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
    """Whether its sentence gives a map or a law a property that is itself an equation, and is not read."""
    claim, repair = inquiry.claim, alarm.repair
    operations = {node.op for node in claim.walk()}
    is_mirrored = claim.op == "eq" and repair is not None and repair.kind == "sign"
    is_one_tail = has_event(claim) and "abs" in operations and repair is not None and repair.kind == "number"
    if CHANCE in claim.free and (is_mirrored or is_one_tail) and _says(inquiry, _SYMMETRIC):
        return True
    return (claim.op == "eq" and _says(inquiry, _EQUATIONAL)) or ("maximum" in operations and _says(inquiry, _DUAL))


def departs_from_its_premise(inquiry: Inquiry, alarm: Alarm) -> bool:
    """Whether it is held against an earlier fact, though it is said to improve on that."""
    if not _says(inquiry, _DEPARTS):
        return False
    bare = alarm.setting.bare()
    premises = (fact for fact in alarm.setting.facts if fact not in bare.facts and fact.source != NOTATION)
    alone = replace(alarm.setting, facts=bare.facts)
    return any(premises) and not (alarm.mended is not None and holds(alarm.mended, alone))


def holds_for_special_values(inquiry: Inquiry, alarm: Alarm) -> bool:
    """The words may call something negative, binary or whole without giving its letter, or a formula for its values."""
    if alarm.repair and alarm.repair.kind == "bracket":
        return False
    claim, setting = (inquiry.claim, inquiry.setting) if alarm.part is None else (alarm.part, alarm.setting)
    indices = (one for one in ordered(claim.free) if one.sort == REAL and one.value in ("i", "j", "k"))
    setting = setting.given(*(PaperFact(eq(one, floor(one)), ADDED, False) for one in indices))
    cases = (PaperFact(one, ADDED, False) for one in _special_values(inquiry, alarm, claim) if one is not None)
    return any(holds(claim, setting.given(case)) for case in cases)


def _special_values(inquiry: Inquiry, alarm: Alarm, claim: Term) -> Iterator[Term | None]:
    """With no repair to explain a failed equation, it is no accident if it holds at 0 and 1."""
    strays = inquiry.situation.strays
    position = strays.positions[id(inquiry.situation.display)]
    paragraph = " ".join(block.text.tex for block in strays.blocks[max(position - 1, 0) : position])
    for symbol in ordered(claim.free):
        if _says(inquiry, _NEGATIVE):
            yield everywhere(symbol, lambda value: value < 0, claim)
        if not (is_random(symbol) or _DATA.match(letter_of(symbol))):
            continue
        traits = inquiry.gatherer.traits.get(letter_of(symbol), ())
        names = " ".join(trait.detail for trait, _ in traits if trait.kind == "named")
        is_unexplained = claim.op == "eq" and not alarm.repair and len(claim.free) > 1 and CHANCE not in claim.free
        if is_unexplained or _says(inquiry, _BINARY) or _BINARY.search(f"{names} {paragraph}"):
            yield everywhere(symbol, lambda value: eq(value, 0) | eq(value, 1), claim)
        if _says(inquiry, _SIGNS) or _SIGNS.search(names):
            yield everywhere(symbol, lambda value: eq(value, 1) | eq(value, -1), claim)
        if _says(inquiry, _WHOLE) or _WHOLE.search(names):
            yield everywhere(symbol, lambda value: eq(value, floor(value)), claim)


def holds_if_alike(inquiry: Inquiry, _: Alarm) -> bool:
    """Where the sentence speaks of symmetry or sameness, an equation may use that all terms of a sequence are equal."""
    if inquiry.claim.op != "eq" or not _says(inquiry, _ALIKE):
        return False
    return holds(_at_first_terms(inquiry.claim), inquiry.setting.bare())


def _at_first_terms(node: Term) -> Term:
    if node.op == "app" and len(node.args) == 2 and node.args[1].sort == INT and is_indexed(node.args[0]):
        return node.args[0](ONE)
    return mapped(node, _at_first_terms)
