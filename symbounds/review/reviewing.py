"""`review`: from a path to a verdict for each step."""

import math
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from symbounds.collecting import seldom_collecting
from symbounds.errors import InputError
from symbounds.review.context.assertions import is_range
from symbounds.review.displays import FAULT, is_target
from symbounds.review.notes import Note, beside, read_notes
from symbounds.review.printing import text
from symbounds.review.results import Judgement, Review, ReviewedStep
from symbounds.review.scheduling import SPENT, judgements
from symbounds.review.source import Place, load


@seldom_collecting()
def review(
    path: str | os.PathLike[str],
    notes: str | os.PathLike[str] | None = None,
    progress: Callable[[int, int], None] | None = None,
    effort: float = 1.0,
    jobs: int = 1,
) -> Review:
    """Judge each displayed step of a `.tex` or Markdown file, a folder or a source archive.

    `notes` is the side file; by default it is `paper.review` beside `paper.tex`, if that exists.
    `progress` is called with the number of steps judged so far, and the number in all.
    `effort` multiplies the budget of work. With `jobs` above 1 a forked process does half, and its theorems are lost.
    """
    if not 0 < effort < math.inf:
        raise InputError(f"the effort must be a positive number, and is {effort}")
    document = load(os.fspath(path))
    if notes is None and beside(path).is_file():
        notes = beside(path)
    amendments = [] if notes is None else read_notes(notes)
    places = [(step, display) for display in document.displays for step in display.steps]
    if not places:
        raise InputError(
            "; ".join((f"{path} has no displayed equation or inequality to review", *document.warnings[:3]))
        )
    found = judgements(document, amendments, progress, effort, jobs)
    steps = tuple(_apart_from_findings(ReviewedStep(*place, one) for place, one in zip(places, found, strict=True)))
    return Review(document.entry, steps, (*document.warnings, *_stale(amendments, steps), *_shortfalls(steps)))


def _apart_from_findings(steps: Iterable[ReviewedStep]) -> Iterator[ReviewedStep]:
    """Neither a proof nor a second alarm may rest on a step that is false, or on a chain that runs through one."""
    findings: dict[str, Place] = {}
    broken_chains: dict[tuple[int, int], Place] = {}
    for step in steps:
        found, chain = step.judgement, (id(step.display), step.source.chain)
        is_false = step.verdict == "suspect" and (found.witness is not None or found.mended is not None)
        # A range that is written beside a false step is not at fault.
        ranges = {text(fact.statement) for fact in found.setting.facts if is_false and is_range(fact.statement)}
        sources = (one.source for one in found.conditions if one.text not in ranges)
        cause = next((findings[source] for source in sources if source in findings), None)
        if cause and (step.verdict == "conditional" or (is_false and cause != step.place and not found.broken)):
            found = Judgement("unchecked", f"It rests on the finding at {cause}.", found.claim, setting=found.setting)
        elif is_false:
            findings[str(step.place)] = broken_chains[chain] = step.place
        if chain in broken_chains and step.source.chain >= 0:
            findings.setdefault(str(step.place), broken_chains[chain])
        yield replace(step, judgement=found)


def _shortfalls(steps: Sequence[ReviewedStep]) -> Iterator[str]:
    yield from (f"{one.place}: {one.judgement.reason}" for one in steps if FAULT in (one.judgement.reason or ""))
    if count := sum(step.judgement.reason == SPENT for step in steps):
        yield f"the budget of work ran out, and {count} of the steps had less than a full check: raise --effort"


def _stale(notes: Sequence[Note], steps: Sequence[ReviewedStep]) -> Iterator[str]:
    for note in notes:
        if note.target and not any(is_target(note.target, step.source, step.display) for step in steps):
            yield f"{note.text.place}: no step has the id or label {note.target}; editing a step changes its id"
