"""What follows "we claim". It is a fact only where the text uses it or has proved it, and never in its own proof."""

import re
from dataclasses import dataclass, field

from symbounds.review.context.memory import Memory, Said
from symbounds.review.context.sentences import FORMULA, Mention, Sentence
from symbounds.review.source import Display, SourceStep, Text
from symbounds.review.source.document import Environment

_CLAIMS = re.compile(r"\b[Ww]e(?: \w+)? claim(?: that)?:?(?: (?P<formula>§)\.)?$")
_THE_CLAIM = r"(?:the|this|our)(?: above)? claim"
_GRANTED = re.compile(
    rf"\b(?:assuming|given|granting|by|using|from|proves|establishes) {_THE_CLAIM}|{_THE_CLAIM} (?:follows|is proved)",
    re.IGNORECASE,
)
_OWN_PROOF = re.compile(r"\b(?:prove|proving|proof|show|see|verify|check|establish|justify|indeed)\b", re.IGNORECASE)


@dataclass
class Announcement:
    """The latest claim of this kind. `heard` is what the memory has of it."""

    memory: Memory
    parts: tuple[Text | SourceStep, ...] = ()
    labels: frozenset[str] = frozenset()
    within: tuple[Environment, ...] = ()
    heard: list[Said] = field(default_factory=list)

    def hear(self, sentence: Sentence) -> None:
        if (found := _CLAIMS.search(sentence.words)) and found["formula"]:
            self._announce((sentence.formulas[sentence.words.count(FORMULA) - 1],), frozenset())
            return
        is_cited = not self.labels.isdisjoint(sentence.references)
        is_denied = sentence.disowns or sentence.is_eventual or re.search(r"\bnot\b|\bfail", sentence.words)
        if _OWN_PROOF.search(sentence.words) and (is_cited or re.search(r"\b[Cc]laim\b", sentence.words)):
            self.memory.forget(self.heard)
            self.heard = []
        elif (is_cited or _GRANTED.search(sentence.words)) and not is_denied and self.within == self.memory.within:
            self.heard = self.heard or [said for part in self.parts for said in self._claimed(part)]

    def see(self, display: Display, lead: Sentence | None) -> None:
        if lead and lead.is_open and _CLAIMS.search(lead.words):
            self._announce(tuple(step for step in display.steps if step.claimed), frozenset(display.labels))

    def _announce(self, parts: tuple[Text | SourceStep, ...], labels: frozenset[str]) -> None:
        self.parts, self.labels, self.within, self.heard = parts, labels, self.memory.within, []

    def _claimed(self, part: Text | SourceStep) -> list[Said]:
        if isinstance(part, SourceStep):
            return [self.memory.hear_step(part, "claimed")]
        return self.memory.hear_formula(Mention(part, "claimed"))
