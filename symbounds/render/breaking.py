"""Breaking a long formula into lines, at the places where a typesetter would."""

import math
from collections.abc import Mapping
from itertools import pairwise, starmap

from symbounds.notation.printing import Piece, latex, latex_pieces
from symbounds.render.widths import ems
from symbounds.terms import Term

INDENT = 2.0
"""Ems by which each line after the first is set in."""

_LINE, _DEPTH, _ELSEWHERE = 6.0, 3.0, 7.0
_BEFORE = {
    (r"\implies", r"\iff", r"\text", "\\ "): 0.0,
    (r"\le", r"\ge", "<", ">", "=", r"\ne", r"\ll"): 1.0,
    ("+", "-", "/"): 3.0,
}


def broken(term: Term, width: float, macros: Mapping[str, str]) -> list[str]:
    """LaTeX lines of at most `width` ems, but for a part that cannot be broken."""
    whole = latex(term, macros)
    if ems(whole) <= width:
        return [whole]
    pieces = latex_pieces(term, macros, too_wide=lambda source: ems(source) > width - 2 * INDENT - 1)
    penalties = [0.0, *starmap(_penalty, pairwise(pieces))]
    widths = [ems(piece.latex) for piece in pieces]
    # The least cost of the first k pieces, and where their last line starts.
    best = [(0.0, 0), *[(math.inf, 0)] * len(pieces)]
    for end in range(1, len(pieces) + 1):
        used = 0.0
        for start in reversed(range(end)):
            used += widths[start]
            room = width - (INDENT if start else 0)
            if used > room and start < end - 1:
                break
            cost = best[start][0] + _LINE + 4 * max(0, 1 - used / room) ** 2 + penalties[start]
            best[end] = min(best[end], (cost, start))
    lines, end = [], len(pieces)
    while end:
        start = best[end][1]
        lines.append(_line(pieces[start:end]))
        end = start
    return lines[::-1]


def _penalty(before: Piece, piece: Piece) -> float:
    if before.latex.rstrip().endswith(r"\colon"):
        return _DEPTH * piece.depth
    source = piece.latex.lstrip()
    kinds = (cost for starts, cost in _BEFORE.items() if source.startswith(starts) and not source.startswith(r"\left"))
    return _DEPTH * piece.depth + next(kinds, _ELSEWHERE)


def _line(pieces: list[Piece]) -> str:
    """A product that is broken needs its sign."""
    source = "".join(piece.latex for piece in pieces).strip()
    return r"\times" + source[2:] if source.startswith(r"\,") else source
