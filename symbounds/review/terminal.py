"""A review as text, with the findings first."""

from collections.abc import Iterator

from symbounds.errors import printable
from symbounds.review.results import Judgement, Review, ReviewedStep


def report(review: Review, every_step: bool = False) -> str:
    others = [step for step in review.steps if step.verdict != "suspect"] if every_step else []
    paragraphs = ["\n".join(_lines(step)) for step in (*review.findings, *others)]
    return printable("\n\n".join((*paragraphs, review.summary)))


def counterexample(found: Judgement) -> str | None:
    """The witness and the two sides, as a phrase."""
    if found.witness is None:
        return None
    values = "; ".join(
        f"{name}{': ' if 'probability' in value else ' = '}{value}" for name, value in found.witness.items()
    )
    sides = f"the left side is {found.sides[0]} and the right side is {found.sides[1]}" if found.sides else ""
    return f"{values}. Then {sides}" if values and sides else values or sides


def _lines(step: ReviewedStep) -> Iterator[str]:
    found = step.judgement
    headline = found.repair or found.reason
    yield f"{step.place}: {step.verdict}{f': {headline}' if headline else ''} [{step.id}]"
    is_of_another_claim = found.repair and (found.reason or "").startswith(("It comes down", "With the equations"))
    rows = [
        ("read as", step.read_as),
        ("why", is_of_another_claim and found.reason),
        ("false at", counterexample(found)),
    ]
    rows += [("given", f"{condition.text}  ({condition.source})") for condition in found.conditions]
    yield from (f"    {name:<9}{value}" for name, value in rows if value)
