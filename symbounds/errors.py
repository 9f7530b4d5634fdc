"""The exceptions that users can meet. All derive from `SymboundsError`."""


class SymboundsError(Exception):
    """Base class of every error that symbounds raises on purpose."""


class InputError(SymboundsError, ValueError):
    """A claim, model, file or argument cannot be read. The message names the cause and the place."""
