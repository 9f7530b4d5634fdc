"""Drawing one number from a piece of the line: plain, ordinary, of any size, or at an edge."""

import math
from typing import Any, NamedTuple

import numpy as np

from symbounds.testing.choices import Choices
from symbounds.testing.regions import Piece


class Magnitudes(NamedTuple):
    """Sizes lie between 10^−`digits` and 10^`digits`, and an open end other than 0 is approached to 10^−`near`."""

    digits: int
    near: int
    integer_digits: int
    edges: bool = True


ORDINARY = Magnitudes(3, 3, 5, edges=False)
USUAL, EXTREME = Magnitudes(15, 6, 15), Magnitudes(300, 17, 15)
NARROW = Magnitudes(6, 2, 6)  # for floats of fewer than 64 bits

_PLAIN = (1, 2, 0.5, 0, -1, 10, 0.1, -10, 100, 0.05, 1000, 0.01, 0.9, -0.5, 3, -100)


def draw_number(choices: Choices, piece: Piece, whole: bool, reach: Magnitudes, dtype: Any) -> float | None:
    """None if the piece holds no such number. The choices shrink toward small round numbers."""
    kind, choice, digits = choices.below(8 if reach.edges else 4), choices.below(256), choices.below(9000)
    largest = 10.0 ** (reach.integer_digits if whole else reach.digits)
    low, high = _ends(piece, whole, reach, largest)
    if low > high:
        return None
    anchors = [(end, way) for end, way in ((piece.low, 1), (piece.high, -1)) if abs(end) < 1e300]
    anchors += [(0.0, 1), (0.0, -1)] if low < 0 < high else []
    anchor, way = anchors[digits % len(anchors)] if anchors else (low, 1)
    unit = min(1.0, (high - low) / 10)
    mantissa, share = 1 + digits / 1000, choice / 255
    if kind == 0:
        plain = [x for x in _PLAIN if low <= x <= high and not (whole and x % 1)] or [low / 2 + high / 2]
        value = float(plain[choice % len(plain)])
    elif kind == 1 and high - low <= 1000:
        value = _short(low + (high - low) * digits / 8999, low, high)
    elif kind <= 3:
        power = choice % 5 if whole else (0, -1, 1, -2)[choice % 4]
        value = _short(anchor + way * (1 if whole else unit) * mantissa * 10.0**power, low, high)
    elif kind <= 5:
        smallest = 0 if whole else -reach.digits if abs(anchor) < 1e-300 else math.log10(abs(anchor)) - reach.near
        biggest = math.log10(max(min(high - low, largest), 1e-300))
        value = anchor + way * float(f"{mantissa}e{math.floor(smallest + share * (biggest - smallest))}")
    elif kind == 6 and whole:
        value = 2.0 ** (choice % 50) + digits % 3 - 1
    else:
        value = (low, high, min(max(0.0, low), high))[choice % 3]
    value = min(max(float(round(value)) if whole else value, low), high)
    return int(value) if whole else _representable(value, low, high, dtype)


def _ends(piece: Piece, whole: bool, reach: Magnitudes, largest: float) -> tuple[float, float]:
    low, high = piece.low, piece.high
    if whole:
        low, high = math.ceil(low), math.floor(high)
    else:
        room = (high / 2 - low / 2) / 2
        low += min(_margin(low, reach), room) if piece.low_open else 0
        high -= min(_margin(high, reach), room) if piece.high_open else 0
    # A stated limit is reached however large it is; only a missing one gives way to the reach.
    top = high if high < 1e300 else max(largest, min(low * 1000, 1e300))
    bottom = low if low > -1e300 else min(-largest, max(high * 1000, -1e300))
    return bottom, top


def _margin(end: float, reach: Magnitudes) -> float:
    return 10.0**-reach.digits if abs(end) < 1e-300 else abs(end) * 10.0**-reach.near


def _short(value: float, low: float, high: float) -> float:
    short = float(f"{value:.5g}")
    return short if low <= short <= high else value


def _representable(value: float, low: float, high: float, dtype: Any) -> float | None:
    with np.errstate(all="ignore"):
        narrow = dtype(value)
        for candidate in (narrow, np.nextafter(narrow, dtype(math.inf)), np.nextafter(narrow, dtype(-math.inf))):
            if low <= float(candidate) <= high:
                return float(candidate)
    return None
