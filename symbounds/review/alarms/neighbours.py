"""What the lines and words beside a step say of it. One wrong line breaks two steps, and is one finding."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from symbounds.errors import SortError
from symbounds.review.context.gathering import Gatherer
from symbounds.review.context.sentences import Sentence
from symbounds.review.context.setting import PaperFact
from symbounds.review.evidence.floats import Exhausted, trial_budget
from symbounds.review.evidence.trials import unless_stuck
from symbounds.review.reading.result import Reading
from symbounds.review.results import Judgement
from symbounds.review.source.document import Display, Fault, SourceStep
from symbounds.review.verifying import holds
from symbounds.terms import Term

NEIGHBOUR_BUDGET = 200_000
_ATTAINED = re.compile(r"(?i)\b(?:equal|tight|sharp|attain|achiev|disjoint|exclusive|iff?\b|when|unless|must)")
_BY_AN_INEQUALITY = re.compile(
    r"\b(?:by|using|applying|from) (?:[\w'’-]+ ){0,3}(?:inequality|union bound|Cauchy\W+Schwarz|Jensen)"
    r"[ ,]*(?:again[ ,]*)?(?:we (?:have|get|obtain|see)|gives|yields|it follows)?(?: that)?[ ,:]*$",
    re.IGNORECASE,
)
_SOLVING = re.compile(
    r"\b(?:solv|solution|satisf|root|fixed.point|balanc|equat(?:e|ing)|such that|so that|iff?\b|when)"
)
_CHOICE = re.compile(r"\W*(?:With|Set|Take|Choose|Pick) (?:the choice )?§")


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


def lacks_its_inequality(display: Display, words: Sequence[Sentence]) -> bool:
    """Whether the sentence cites an inequality, and not its case of equality, for a display of equations alone."""
    is_cited = any(_BY_AN_INEQUALITY.search(one.words.strip()) for one in words[:1])
    is_cited = is_cited and not any(_ATTAINED.search(one.words) for one in words)
    return is_cited and all(step.relation == "=" for step in display.steps)


def is_among_bounds(step: SourceStep, display: Display, words: Sequence[Sentence]) -> bool:
    """Whether it is an equation in a chain that has an inequality, and nothing is said of a case of equality."""
    has_bound = any(one.chain == step.chain and one.relation in ("<", "<=", ">", ">=") for one in display.steps)
    return step.relation == "=" and has_bound and not any(_ATTAINED.search(one.words) for one in words)


def makes_a_choice(sentence: Sentence) -> bool:
    """As "With η = 1/√T," does."""
    return bool(_CHOICE.match(sentence.words)) and "=" in sentence.formulas[0].tex


def solves(words: Sequence[Sentence]) -> bool:
    """Whether the sentence may set up an equation to be solved."""
    return any(_SOLVING.search(one.words) for one in words)


def stands(doubt: Fault, found: Judgement) -> bool:
    """Unless the step holds, or another finding accounts for it. A bound may hold with any limit."""
    if found.claim is None or found.verdict == "definition" or doubt.kind == "nonsense":
        return True
    if doubt.kind == "limit" and found.claim.op != "eq":
        return True
    with suppress(Exhausted), trial_budget(NEIGHBOUR_BUDGET):
        is_held = holds(found.claim, found.setting) and (doubt.kind == "direction" or not found.setting.unexplained)
        return found.verdict == "unchecked" and not is_held and not found.carried
    return found.verdict == "unchecked"
