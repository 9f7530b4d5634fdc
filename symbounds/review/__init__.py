"""Reviewing a paper from its source: a verdict for each displayed step, and the few that deserve a second look."""

from symbounds.review.results import Condition, Judgement, Review, ReviewedStep
from symbounds.review.reviewing import review

__all__ = ["Condition", "Judgement", "Review", "ReviewedStep", "review"]
