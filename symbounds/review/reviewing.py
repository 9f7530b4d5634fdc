"""`review`: from a path to a verdict for each step."""

import os
from collections.abc import Callable, Iterator, Sequence

from symbounds.collecting import seldom_collecting
from symbounds.errors import InputError
from symbounds.review.displays import FAULT, is_target
from symbounds.review.notes import Note, beside, read_notes
from symbounds.review.results import Review, ReviewedStep
from symbounds.review.source import load
from symbounds.review.walking import walk


@seldom_collecting()
def review(
    path: str | os.PathLike[str],
    notes: str | os.PathLike[str] | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Review:
    """Judge each displayed step of a `.tex` or Markdown file, a folder or a source archive.

    `notes` is the side file; by default it is `paper.review` beside `paper.tex`, if that exists.
    `progress` is called with the number of steps judged so far, and the number in all.
    """
    document = load(os.fspath(path))
    if notes is None and beside(path).is_file():
        notes = beside(path)
    amendments = [] if notes is None else read_notes(notes)
    total = sum(len(display.steps) for display in document.displays)
    if not total:
        raise InputError(
            "; ".join((f"{path} has no displayed equation or inequality to review", *document.warnings[:3]))
        )
    steps: list[ReviewedStep] = []
    for judged in walk(document, amendments):
        steps += judged
        if progress:
            progress(len(steps), total)
    faults = [f"{one.place}: {one.judgement.reason}" for one in steps if (one.judgement.reason or "").startswith(FAULT)]
    return Review(document.entry, tuple(steps), (*document.warnings, *_stale(amendments, steps), *faults))


def _stale(notes: Sequence[Note], steps: Sequence[ReviewedStep]) -> Iterator[str]:
    for note in notes:
        if note.target and not any(is_target(note.target, step.source, step.display) for step in steps):
            yield f"{note.text.place}: no step has the id or label {note.target}; editing a step changes its id"
