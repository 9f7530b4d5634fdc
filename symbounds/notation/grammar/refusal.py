"""Refusing a text, with a pointer to the place."""

import unicodedata

from symbounds.errors import InputError, printable

_CONTEXT = 50


class Refusal(Exception):
    """The text cannot be read at `position`. The reason says why, and how to write it."""

    def __init__(self, position: int, reason: str) -> None:
        super().__init__(reason)
        self.position = position

    def pointed(self, text: str, place: str) -> InputError:
        """The error for users: the reason, and the line with a caret under the place."""
        before, after = text[: self.position], text[self.position :].partition("\n")[0]
        line = f"line {before.count(chr(10)) + 1}, " if "\n" in text.strip() else ""
        before = before.rpartition("\n")[2]
        left = _shown(before if len(before) <= _CONTEXT else "…" + before[-_CONTEXT:])
        right = _shown(after if len(after) <= _CONTEXT else after[:_CONTEXT] + "…")
        width = sum(not unicodedata.combining(character) for character in left)
        heading = f"{place}, {line}column {len(before) + 1}: {printable(str(self))}"
        return InputError(f"{heading}\n    {left}{right}\n    {' ' * width}^")


def _shown(text: str) -> str:
    return printable("".join(" " if character.isspace() else character for character in text))
