"""The author's order of terms and factors, which sympy forgets and the proof file still shows."""

import ast
import linecache
from collections import ChainMap
from functools import lru_cache
from types import CodeType, FrameType

from symbounds.notation.symbolic.written import as_written
from symbounds.terms import Term


def as_in_source(claim: Term, frame: FrameType) -> Term:
    """The claim, ordered as in the call that `frame` is making."""
    first, last, start, end = _positions(frame.f_code)[frame.f_lasti // 2]
    if first is None or last is None:
        return claim
    lines = [line.encode() for line in linecache.getlines(frame.f_code.co_filename)[first - 1 : last]]
    if not lines:
        return claim
    lines[-1] = lines[-1][:end]
    lines[0] = lines[0][start:]
    try:
        call = ast.parse(b"".join(lines), mode="eval").body
    except (SyntaxError, ValueError):  # The file has changed since it was run.
        return claim
    written = [*getattr(call, "args", ())[1:], *(k.value for k in getattr(call, "keywords", ()) if k.arg == "claim")]
    if not written:
        return claim
    return as_written(claim, ast.unparse(written[0]), ChainMap(frame.f_locals, frame.f_globals))


@lru_cache(maxsize=64)
def _positions(code: CodeType) -> list[tuple[int | None, int | None, int | None, int | None]]:
    return list(code.co_positions())
