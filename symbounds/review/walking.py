"""Going through a paper from the top: remembering its prose, to know what is in force at each display."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from symbounds.review.context.announcements import Announcement
from symbounds.review.context.glosses import glosses_at
from symbounds.review.context.memory import Memory
from symbounds.review.context.sentences import Role, Sentence, role_of_display, sentences
from symbounds.review.context.usage import usages
from symbounds.review.reading.letters import Letters
from symbounds.review.source.document import Display, Document, Prose

_MOST_REASONS = 8


class Scene(NamedTuple):
    """`role` is what the words before the display do with its first step. `memory` holds until the walk goes on.

    `words` are the sentence that leads to it, and the rest of that sentence after it.
    """

    display: Display
    role: Role
    memory: Memory
    usage: Letters
    words: list[Sentence]


def walk(document: Document) -> Iterator[Scene]:
    blocks = document.blocks
    memory, letters = Memory(blocks), usages(blocks)
    announcement = Announcement(memory)
    lead: Sentence | None = None
    for position, block in enumerate(blocks):
        memory.enter(block)
        if isinstance(block, Prose):
            for lead in sentences(block.text):
                announcement.hear(lead)
                memory.attached, memory.cited = set(memory.hear(lead)), set()
                memory.cite(lead)
            if lead and not lead.is_open:
                memory.attached = set()
            continue
        after = blocks[position + 1] if position + 1 < len(blocks) else None
        trailing = sentences(after.text) if isinstance(after, Prose) and after.within == block.within else []
        ahead = [said for one in trailing[:1] if one.goes_on for said in memory.hear(one, before_its_time=True)]
        for sentence in (one for one in trailing[:_MOST_REASONS] if one.explains(block.labels)):
            memory.cite(sentence)
            ahead += memory.hear_reasons(sentence)
        memory.attached.update(ahead)
        words = [*filter(None, [lead]), *(one for one in trailing[:1] if one.goes_on)]
        usage = replace(letters[position], glosses={**letters[position].glosses, **dict(glosses_at(block, words))})
        yield Scene(block, role_of_display(lead), memory, usage, words)
        memory.forget(ahead)
        announcement.see(block, lead)
        lead = None
