"""The smallest sample size at which a bound reaches a target."""

from collections.abc import Callable

import numpy as np

from symbounds.errors import InputError
from symbounds.numeric.arguments import NON_NEGATIVE, POSITIVE, Floats, common_shape
from symbounds.numeric.containers import entrywise
from symbounds.numeric.registry import find_bound
from symbounds.numeric.rounding import where

_LARGEST = 2**53  # past this, float64 skips integers


@entrywise
def smallest_n(bound: str | Callable[..., Floats], /, *, target: Floats, **arguments: Floats) -> Floats:
    """The smallest n at which `bound` (a function, name or label) is at most `target`.

    The other arguments, the information term among them, are held fixed. Gives an int, or an int array.
    """
    entry = find_bound(bound if isinstance(bound, str) else bound.__name__)
    entry.require_proved()
    if "n" not in entry.parameters:
        raise InputError(f"{entry.name} has no parameter n to solve for")
    if not entry.falls_with_n:
        raise InputError(f"{entry.name} can rise with n, so there is no smallest n to solve for")
    if "n" in arguments:
        raise InputError("give either n or a target, not both")
    entry.check_names(["n", *arguments])
    target = POSITIVE.read("target", target)
    if "density" in arguments:  # a negative one makes the bound rise with n before it falls
        NON_NEGATIVE.read("to solve for n, density", arguments["density"])

    high: Floats = int(entry.parameters["n"].low)
    largest = int(min(entry.parameters["n"].high, _LARGEST))
    if entry.at_most and entry.at_most[1] == "n":
        least = entry.parameters[entry.at_most[0]].read(entry.at_most[0], arguments[entry.at_most[0]])
        high = np.clip(least, high, largest).astype(np.int64)
    value = entry.function(n=high, **arguments)
    common_shape({"target": np.shape(target), "the other arguments": np.shape(value)})
    # Each bound falls with n between one power of two and the next, so doubling skips no solution.
    low = high - 1
    while np.any(short := value > target):
        if np.any(short & (high >= largest)):
            least = np.max(where(short, value, 0.0))
            raise InputError(f"{entry.name} does not reach the target: at n = {largest:,} it is still {least:.6g}")
        low, high = where(short, high, low), where(short, np.minimum(2 * high, largest), high)
        value = entry.function(n=high, **arguments)
    while np.any(high - low > 1):
        middle = (low + high + 1) // 2
        reached = entry.function(n=middle, **arguments) <= target
        low, high = where(reached, low, middle), where(reached, middle, high)
    return high if np.ndim(high) else int(high)
