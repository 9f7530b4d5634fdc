"""Which file made which derivation, so that no step is missed however its `Derivation` is kept.

The file that makes a step is the one whose top level is running: a helper's function works for its caller.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from types import FrameType
from typing import Any

Made = dict[str, dict[Any, None]]
"""For each file's path, what `record` was given, in order."""

BUNDLED: Made = defaultdict(dict)
"""What the package's own modules made. They are imported once, perhaps before any recording."""

_NOT_THE_AUTHORS = {"symbounds", *sys.stdlib_module_names}
_recordings: dict[int, Made] = {}
_paused = ContextVar("paused", default=False)


def record(proof: object) -> None:
    """Note a `Derivation` that has gained a step, or a function of no arguments that gives one when it is wanted."""
    maker = None if _paused.get() else _maker(sys._getframe(1))
    if maker is not None:
        is_bundled = str(maker.get("__name__")).startswith("symbounds.") and maker["__name__"] != "symbounds.__main__"
        for made in [BUNDLED] if is_bundled else list(_recordings.values()):
            made[maker["__file__"]][proof] = None


@contextmanager
def recording() -> Iterator[Made]:
    """Collects what is recorded inside the block. Outside one, nothing of a user's is kept alive."""
    made: Made = defaultdict(dict)
    _recordings[id(made)] = made
    try:
        yield made
    finally:
        del _recordings[id(made)]


@contextmanager
def unrecorded() -> Iterator[None]:
    """For steps that are no part of the running file, such as those of a library theorem that it uses."""
    token = _paused.set(True)
    try:
        yield
    finally:
        _paused.reset(token)


def _maker(frame: FrameType | None) -> dict[str, Any] | None:
    """The globals of the innermost file whose top level is running or, in a worker thread, of its first function."""
    outermost = None
    while frame:
        names, code = frame.f_globals, frame.f_code
        if isinstance(names.get("__file__"), str):
            if code.co_name == "<module>":
                return names
            if str(names.get("__name__")).partition(".")[0] not in _NOT_THE_AUTHORS:
                outermost = names
        frame = frame.f_back
    return outermost
