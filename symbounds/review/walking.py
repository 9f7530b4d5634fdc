"""Going through a paper from the top: remembering its prose, and judging each display by what is then in force."""

from collections.abc import Iterator, Sequence

from symbounds.review.context.memory import Memory
from symbounds.review.context.sentences import Sentence, role_of_display, sentences
from symbounds.review.context.usage import usages
from symbounds.review.displays import judged_display
from symbounds.review.notes import Note
from symbounds.review.results import ReviewedStep
from symbounds.review.source.document import Document, Prose


def walk(document: Document, notes: Sequence[Note]) -> Iterator[list[ReviewedStep]]:
    """The steps of each display in turn."""
    blocks = document.blocks
    memory, letters = Memory(blocks), usages(blocks)
    lead: Sentence | None = None
    for position, block in enumerate(blocks):
        memory.enter(block)
        if isinstance(block, Prose):
            for lead in sentences(block.text):
                memory.attached, memory.cited = set(memory.hear(lead)), set()
                memory.cite(lead)
            if lead and not lead.is_open:
                memory.attached = set()
            continue
        after = blocks[position + 1] if position + 1 < len(blocks) else None
        trailing = sentences(after.text)[:1] if isinstance(after, Prose) and after.within == block.within else []
        ahead = [said for one in trailing if one.goes_on for said in memory.hear(one, before_its_time=True)]
        memory.attached.update(ahead)
        yield judged_display(block, role_of_display(lead), memory, letters[position], notes)
        memory.forget(ahead)
        lead = None
