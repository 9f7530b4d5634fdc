"""Plain floats, for searching. NaN is undefined, and a truth value is a margin between −1 and 1."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from symbounds.models.arrays.layout import Array, Numbers, Unsupported
from symbounds.terms.functions import FUNCTIONS

TIE = 1e-10
"""How far a strict inequality fails by, when its sides agree to rounding error.

One that is not strict then holds outright: a tie is usually an identity, and a margin near zero would hide the others.
"""


def _exp(x: Array) -> Array:
    """Never zero, so that its logarithm is defined."""
    return np.exp(np.maximum(x, -700.0))


def _log(x: Array) -> Array:
    """Exactly 0 near 1: a small power would make much of the rounding error in a divergence that is 0."""
    logs = np.log(np.where(x > 0, x, np.nan))
    return np.where(np.abs(logs) < 1e-14, 0.0, logs)


def _forgiven(x: Array) -> Array:
    """A divergence that should be 0 may round to just below it."""
    return np.where(x > -1e-15, np.maximum(x, 0.0), x)


def _pow(base: Array, exponent: Array) -> Array:
    return np.where((_forgiven(base) == 0) & (exponent > 0), 0.0, _exp(exponent * _log(base)))


_OPERATIONS: dict[str, Callable[..., Array]] = {
    "pi": lambda: np.full(1, np.pi),
    "div": lambda a, b: a / np.where(b == 0, np.nan, b),
    "abs": np.abs,
    "max": np.maximum,
    "floor": lambda x: np.floor(x + 1e-12),
    "exp": _exp,
    "log": _log,
    "sqrt": lambda x: np.sqrt(_forgiven(x)),
    "pow": _pow,
}


def margin(gap: Array, scale: Array, strict: bool) -> Array:
    """How clearly a gap is positive, mostly relative to the size of the terms that make it up."""
    gap, scale = np.minimum(np.maximum(gap, -1e300), 1e300), np.minimum(scale, 1e300)
    size = np.abs(gap)
    clear = 0.95 * gap / (scale + 1e-9) + 0.05 * gap / (1 + size)
    return np.fmax(np.where(size <= 1e-11 * scale + 1e-14, -TIE if strict else 1.0, clear), -1.0)


class Floats(Numbers):
    def of(self, rationals: Sequence[Any]) -> Array:
        return np.array(list(map(float, rationals)))

    def of_integers(self, integers: Array) -> Array:
        return integers.astype(float)

    def integers(self, numbers: Array) -> Array:
        if not (np.abs(numbers) < 1e15).all():
            raise Unsupported
        return np.rint(numbers).astype(int)

    def below(self, left: Array, right: Array, strict: bool) -> Array:
        return margin(right - left, np.abs(left) + np.abs(right), strict)

    def apply(self, op: str, *arguments: Array) -> Array:
        return _OPERATIONS[op](*arguments) if op in _OPERATIONS else FUNCTIONS[op].on_arrays(*arguments)

    def defined(self, numbers: Array) -> Array:
        return np.where(np.isnan(numbers), -1.0, 1.0)

    def only_where(self, truth: Array, numbers: Array) -> Array:
        return np.where(truth > 0, numbers, np.nan)

    def log_factorials(self, top: int) -> Array:
        return np.cumsum(np.log(np.maximum(np.arange(top + 1), 1)))
