"""Reads arguments as float64 and refuses those outside a bound's hypotheses."""

import math
import reprlib
import sys
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np

from symbounds.errors import InputError
from symbounds.numeric.containers import require_whole

# A number or an array of numbers. Each formula is written once, for both.
Floats: TypeAlias = Any

TINY = math.ulp(0.0)
HUGE = sys.float_info.max
BELOW_ONE = math.nextafter(1.0, 0.0)


def as_array(name: str, value: object) -> Floats:
    """`value` as a float64 array, without a copy where it is one already."""
    if type(value) is not np.ndarray:
        require_whole(name, value)
    try:
        array = np.asarray(value)
        if array.dtype.kind in "iufO":
            return array.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError(f"{name} must be a float64 number or a rectangular array of them, got {reprlib.repr(value)}")


def first_place(name: str, wrong: Floats) -> tuple[str, tuple[int, ...]]:
    """The first true entry of `wrong`: as a user would write it, and as an index."""
    index = tuple(int(i) for i in np.unravel_index(np.argmax(wrong), np.shape(wrong)))
    return name + "".join(f"[{i}]" for i in index), index


def common_shape(shapes: Mapping[str, tuple[int, ...]]) -> tuple[int, ...]:
    """The shape to which the named shapes broadcast."""
    try:
        return np.broadcast_shapes(*shapes.values())
    except ValueError:
        listed = ", ".join(f"{name} {shape}" for name, shape in shapes.items() if shape)
        raise InputError(f"the shapes do not broadcast together: {listed}") from None


def plain(value: Floats) -> Floats:
    """A Python float for a scalar, and an array as it is."""
    return value if isinstance(value, np.ndarray) and value.ndim else float(value)


@dataclass(frozen=True, slots=True)
class FloatRange:
    """The floats from `low` to `high`, both included, that an argument may take."""

    words: str
    low: float
    high: float
    integer: bool = False
    vector: bool = False  # the last axis is summed over, not broadcast
    rising: bool = False  # along that axis

    def read(self, name: str, value: Any) -> Floats:
        """`value` as a float64 scalar or array, or an `InputError` that names the entry at fault."""
        if (
            type(value) in (float, int, np.float64)
            and self.low <= value <= self.high
            and -HUGE <= value <= HUGE
            and not (self.integer and value % 1)
            and not self.vector
        ):
            return np.float64(value)
        array = as_array(name, value)
        if self.vector and (array.ndim == 0 or array.shape[-1] == 0):
            raise InputError(f"{name} must be a list with at least one entry")
        allowed = (array >= self.low) & (array <= self.high)
        if self.integer:
            allowed &= array == np.floor(array)
        if not allowed.all():
            place, index = first_place(name, ~allowed)
            raise InputError(f"{place} must be {self.words}, got {str(array[index]).removesuffix('.0')}")
        if self.rising and (falls := np.diff(array) < 0).any():
            raise InputError(f"{name} must not fall, and does after {first_place(name, falls)[0]}")
        return array[()]


def read_all(domains: Mapping[str, FloatRange], arguments: dict[str, Any]) -> None:
    """Replace each argument by its checked float64 value, and check that they broadcast."""
    shapes = {}
    for name, value in arguments.items():
        if domain := domains.get(name):
            value = arguments[name] = domain.read(name, value)
            if type(value) is np.ndarray:
                shapes[name] = value.shape[:-1] if domain.vector else value.shape
    if len(shapes) > 1:
        common_shape(shapes)


def require_at_most(small: str, large: str, arguments: Mapping[str, Floats]) -> None:
    pairs = np.broadcast_arrays(arguments[small], arguments[large])
    if (wrong := pairs[0] > pairs[1]).any():
        first, second = (str(array[wrong][0]).removesuffix(".0") for array in pairs)
        raise InputError(f"{small} must be at most {large}, got {first} and {second}")


def require_same_length(**lists: Floats) -> None:
    if len({entries.shape[-1] for entries in lists.values()}) > 1:
        listed = " and ".join(f"{name} has {entries.shape[-1]}" for name, entries in lists.items())
        raise InputError(f"the lists must have as many entries as each other: {listed}")


# The cap keeps products such as k (k + 1), and quotients by n, inside the float64 range.
FROM_ONE = FloatRange("an integer from 1 to 1e100", 1, 1e100, integer=True)
FROM_TWO = FloatRange("an integer from 2 to 1e100", 2, 1e100, integer=True)
POSITIVE = FloatRange("positive and finite", TINY, HUGE)
FINITE = FloatRange("finite", -HUGE, HUGE)
OPEN_UNIT = FloatRange("in (0, 1)", TINY, BELOW_ONE)
UNIT = FloatRange("in [0, 1]", 0, 1)
NON_NEGATIVE = FloatRange("at least 0", 0, math.inf)
EXTENDED_REAL = FloatRange("a number", -math.inf, math.inf)
SIZE = FloatRange("finite and at least 0", 0, HUGE)
NON_NEGATIVE_LIST = replace(NON_NEGATIVE, vector=True)
FINITE_LIST = replace(SIZE, vector=True)
