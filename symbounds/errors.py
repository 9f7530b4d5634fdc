"""The exceptions that users can meet. All derive from `SymboundsError`."""


class SymboundsError(Exception):
    """Base class of every error that symbounds raises on purpose."""


class InputError(SymboundsError, ValueError):
    """A claim, model, file or argument cannot be read. The message names the cause and the place."""


class SortError(InputError):
    """An expression is ill-formed: a measure where a number belongs, say, or a quantifier inside an event."""


def printable(text: str) -> str:
    """Text with control characters escaped, so that what users wrote cannot drive a terminal."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)
