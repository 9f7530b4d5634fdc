"""What was found about a step, in one line."""

import re
from collections.abc import Mapping

from symbounds.derivation.results import Message
from symbounds.notation.printing import text
from symbounds.render.outline import Entry

_FORMULA, _LINE = 44, 150


def gist(entry: Entry) -> str:
    step = entry.step
    if entry.proved:
        return _first_sentence(step.warning) if step.ok else f"It was expected to be {step.expected}."
    if step.verdict != "refuted":
        words = _first_sentence(step.reason)
    elif isinstance(step.witness, Mapping):
        words = f"It fails at {entry.point}." if entry.point else "It is false as it stands."
    else:
        words = "".join(line for line in entry.breach if line.startswith("The event fails"))
        words = words or "A finite model meets its hypotheses and breaks it."
    words = words if len(words) <= _LINE else words[:_LINE].rpartition(" ")[0] + " …"
    return words if step.expected in (step.verdict, "proved") else f"{words} It was expected to be {step.expected}."


def _first_sentence(message: Message) -> str:
    """A long formula is left out whole, since a part of one can read as another statement."""
    words = "".join(p if isinstance(p, str) else shown if len(shown := text(p)) <= _FORMULA else "…" for p in message)
    return re.split(r"(?<=[^.][.]) (?=[A-Z])|\n", words)[0]
