"""The noun phrase that a letter is said to be. Only a noun that is known lets the letter keep its conventions."""

import re

from symbounds.review.context.sentences import Sentence

_DESCRIBES = re.compile(
    r"(?:,? (?:and )?§)*,? (?:(?:be|is|are|denotes?|represents?|stands for|(?P<counts>counts)) |(?=the ))"
    r"(?P<words>(?:(?! (?:and|where|such that|if|then|while) )[^,;.])*)"
)
_NOUN_PHRASE = re.compile(r"(?:the|an?|any|some|its|our|two) |(?:[\w-]+ ){0,2}\w+[^s\W]s\b")
_HEAD = re.compile(r"(?:(?! (?:of|on|in|for|that|with|at|from|over|between) ).)*")
SCALAR = re.compile(
    r"\b(?:constant|number|integer|real|scalar|variable|parameter|size|bound|rate|probabilit|mean|variance|deviation"
    r"|value|length|dimension|horizon|radi|diameter|index|indices|time|round|level|weight|loss|risk|regret|reward|cost"
    r"|error|gap|coefficient|factor|threshold|densit|norm|sum|count|step|confidence|accuracy|tolerance|precision|budget)",
    re.IGNORECASE,
)
_OF_A_LAW = re.compile(r"\b(?:mean|expect|variance|deviation|distribution|law|density|support|range|dimension|domain)")


def description(sentence: Sentence, at: int) -> str:
    """What the formula at this place is said to be, as in "N is the number of heads", or else nothing."""
    found = _DESCRIBES.match(sentence.words, at + 1)
    is_elided = found and found.start("words") == at + 2
    if not found or (is_elided and not re.search(r"(?:,| and) $", sentence.words[:at])):
        return ""
    return f"the number of {found['words']}" if found["counts"] else found["words"]


def is_noun_phrase(words: str) -> bool:
    return bool(_NOUN_PHRASE.match(words))


def is_number(words: str) -> bool:
    head = _HEAD.match(words)
    return bool(head and (SCALAR.search(head[0]) or re.search("function|distribution|measure|set|event", head[0])))


def is_of_a_law(words: str) -> bool:
    """The mean of X does not vary with X."""
    return bool(_OF_A_LAW.search(words))
