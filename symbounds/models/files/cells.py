"""Reading the numbers, lists and rows of a model file. `place` names the cell for a message."""

import difflib
import itertools
import operator
import re
import warnings
from collections.abc import Sequence
from fractions import Fraction
from functools import partial, reduce
from typing import Any

from flint import fmpq

from symbounds.errors import InputError
from symbounds.models.reals import ONE, total

MOST_DIGITS, MOST_UNKNOWN_KEYS = 1000, 20
_RATIO = re.compile(r"([-+]?[0-9]+)(?: */ *([0-9]+))?")
_DECIMAL = re.compile(r"([-+]?)(?=\.?[0-9])([0-9]*)\.?([0-9]*)(?:[eE]([-+]?[0-9]+))?")


def quoted(data: Any) -> str:
    """A short account of what a cell holds."""
    if isinstance(data, list | tuple | dict):
        return "an object" if isinstance(data, dict) else "a list"
    if data is None or isinstance(data, bool):
        return {None: "null", True: "true", False: "false"}[data]
    text = "a very large integer" if isinstance(data, int) and data.bit_length() > 4000 else str(data)
    return repr(text if len(text) <= 40 else text[:37] + "...")


def _parsed(text: str) -> fmpq:
    if len(text) > 2 * MOST_DIGITS:
        raise ValueError(f"has more than {MOST_DIGITS} digits")
    above, _, under = text.partition("/")
    if above.isdigit() and under.isdigit() and text.isascii() and under[0] != "0":
        return fmpq(int(above), int(under))
    text = text.strip().replace("−", "-")
    if found := _RATIO.fullmatch(text):
        if not (below := int(found[2] or 1)):
            raise ValueError("divides by zero")
        return fmpq(int(found[1]), below)
    if not (found := _DECIMAL.fullmatch(text)):
        raise ValueError('is not a number: write an integer, a decimal with a point, or a fraction such as "1/3"')
    exponent = int(found[4] or 0) - len(found[3])
    if abs(exponent) > MOST_DIGITS:
        raise ValueError(f"has more than {MOST_DIGITS} digits")
    digits = int(found[1] + found[2] + found[3])
    return fmpq(digits * 10**exponent) if exponent >= 0 else fmpq(digits, 10**-exponent)


def read_number(data: Any, place: str) -> fmpq:
    """Exactly; a Python float is its shortest decimal."""
    if isinstance(data, int | Fraction | fmpq) and not isinstance(data, bool):
        return fmpq(data.numerator, data.denominator)
    try:
        return _parsed(str(data) if isinstance(data, str | float) else "")
    except ValueError as error:
        raise InputError(f"{place}: {quoted(data)} {error}") from None


def read_integer(data: Any, place: str, low: int, high: int) -> int:
    number = read_number(data, place)
    if number.q != 1 or not low <= number <= high:
        raise InputError(f"{place}: {quoted(data)} is not an integer from {low:,} to {high:,}")
    return int(number.p)


def read_list(data: Any, place: str, length: int | None = None, each: str = "") -> Sequence[Any]:
    """A list that is not empty. `each` says what there is one entry for."""
    if not isinstance(data, list | tuple):
        raise InputError(f"{place}: a list is needed here, not {quoted(data)}")
    if length is not None and len(data) != length:
        wanted = f"{length:,}" if length < 2**63 else "far more"
        entries = "1 entry" if len(data) == 1 else f"{len(data):,} entries"
        raise InputError(f"{place} has {entries} and needs {wanted}" + (f", one for each {each}" if each else ""))
    if not data:
        raise InputError(f"{place} is empty")
    return data


class UnknownKey(UserWarning):
    """A model file has a key that is not read. It may be a note, or a key that is misspelt."""


def read_mapping(data: Any, place: str) -> dict[str, Any]:
    if not isinstance(data, dict):
        raise InputError(f"{place}: an object is needed here, not {quoted(data)}")
    return data


def folded(word: Any) -> Any:
    return word.strip().casefold() if isinstance(word, str) else word


def read_object(data: Any, place: str, *required: str, optional: Sequence[str] = ()) -> dict[str, Any]:
    """The known keys, whatever their letter case. One that is spelt exactly comes first, and the rest are named."""
    known, given = (*required, *optional), read_mapping(data, place)
    found, unknown = {key: given[key] for key in known if key in given}, []
    for key in (key for key in given if key not in known):
        if folded(key) not in known or folded(key) in given:
            unknown.append(key)
        elif folded(key) in found:
            raise InputError(f'{place} has the key "{folded(key)}" twice, in different letter cases')
        else:
            found[folded(key)] = given[key]
    for key in required:
        if key not in found:
            close = [other for other in unknown if _nearest(other, known, 0.5) == key]
            raise InputError(f'{place} has no key "{key}"' + (f"; is {quoted(close[0])} meant?" if close else ""))
    for key in unknown[:MOST_UNKNOWN_KEYS]:
        nearest = _nearest(key, known, 0)
        message = f'{place} has the unknown key {quoted(key)}, which is not read; the nearest known is "{nearest}"'
        warnings.warn(message, UnknownKey, stacklevel=2)
    return found


def _nearest(key: Any, known: Sequence[str], cutoff: float) -> str | None:
    return next(iter(difflib.get_close_matches(folded(str(key)[:100]), known, n=1, cutoff=cutoff)), None)


def read_numbers(data: Any, place: str, length: int | None = None, each: str = "") -> list[fmpq]:
    return [read_number(cell, f"{place}[{k}]") for k, cell in enumerate(read_list(data, place, length, each))]


def read_quickly(rows: Sequence[Any], width: int, probabilities: bool) -> list[tuple[fmpq, ...]] | None:
    """The rows of a large table of text, or None if anything is amiss: the careful readers then name the cell."""
    if set(map(type, rows)) != {list} or set(map(len, rows)) != {width}:
        return None
    flat = list(itertools.chain.from_iterable(rows))
    if set(map(type, flat)) != {str}:
        return None
    try:
        known = {text: _parsed(text) for text in dict.fromkeys(flat)}
    except ValueError:
        return None
    numbers = list(zip(*[map(known.__getitem__, flat)] * width, strict=True))
    if not probabilities:
        return numbers
    signed = [number for text, number in known.items() if "-" in text or "−" in text]
    sums = map(total if width > 64 else partial(reduce, operator.add), numbers)
    return numbers if all(number >= 0 for number in signed) and all(map(ONE.__eq__, sums)) else None


def read_probabilities(data: Any, place: str, length: int | None = None, each: str = "") -> list[fmpq]:
    row = read_numbers(data, place, length, each)
    for position, number in enumerate(row):
        if number.p < 0:
            raise InputError(f"{place}[{position}]: the probability {quoted(data[position])} is negative")
    mass: fmpq = total(row)
    if mass != 1:
        shown = str(mass) if mass.height_bits() < 40 else f"1 {'+' if mass > 1 else '−'} {float(abs(mass - 1)):.3g}"
        advice = '; numbers are read exactly, so write a third as "1/3"' if abs(mass - 1) < fmpq(1, 50) else ""
        raise InputError(f"{place} sums to {shown}, not 1{advice}")
    return row
