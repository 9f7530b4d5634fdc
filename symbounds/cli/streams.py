"""Standard output and error, made safe for every command to `print` to."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from time import monotonic
from typing import Any, TextIO

from symbounds.errors import SymboundsError

_BROKEN_PIPE = 141


class _Outlet(io.RawIOBase):
    """A reader who has left does not change the verdict. Only a command that goes on printing to nobody is stopped."""

    def __init__(self, stream: io.TextIOWrapper, is_essential: bool) -> None:
        self.stream, self.is_essential = stream, is_essential
        self.failed_at: float | None = None

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self.stream.fileno()

    def isatty(self) -> bool:
        return self.stream.isatty()

    def write(self, data: Any) -> int:
        if not data:  # Typer probes a stream with an empty write, and ignores any error.
            return 0
        if self.is_essential and self.failed_at is not None and monotonic() > self.failed_at + 1:
            self.is_essential = False
            raise SystemExit(_BROKEN_PIPE)
        try:
            self.stream.buffer.write(data)
            self.stream.buffer.flush()
        except OSError as error:
            self.failed_at = monotonic()
            os.dup2(os.open(os.devnull, os.O_WRONLY), self.fileno())  # Or Python fails again as it exits.
            if self.is_essential and not isinstance(error, BrokenPipeError):
                raise SymboundsError(f"cannot write to standard output: {error.strerror}") from None
        return len(data)


def _guarded(stream: TextIO, is_essential: bool) -> TextIO:
    if not isinstance(stream, io.TextIOWrapper):
        return stream
    outlet: Any = _Outlet(stream, is_essential)
    return io.TextIOWrapper(outlet, stream.encoding, "backslashreplace", write_through=True)


@contextmanager
def guarded_streams() -> Iterator[None]:
    """What the encoding lacks is escaped, and a full disk is an error with a message."""
    usual = sys.stdout, sys.stderr
    sys.stdout, sys.stderr = _guarded(sys.stdout, True), _guarded(sys.stderr, False)
    try:
        yield
    finally:
        sys.stdout, sys.stderr = usual


@contextmanager
def output_to_stderr() -> Iterator[None]:
    """For running a user's file. The descriptor is moved too, for the sake of C libraries and child processes."""
    saved = os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        if sys.__stdout__:
            sys.__stdout__.flush()
        os.dup2(saved, 1)
        os.close(saved)
