"""Facts that the reader has no term for."""

from symbounds.review.context.setting import PaperFact
from symbounds.review.placeholders import IN_WORDS
from symbounds.terms import PROP, var


def in_words(words: str, source: str, firm: bool = False) -> PaperFact:
    """It prints as these words, and only its translation has a meaning."""
    return PaperFact(var(IN_WORDS + words, PROP), source, firm)
