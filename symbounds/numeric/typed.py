"""Numbers as people type and read them. A decimal is seldom a float, so neither direction may round down."""

import itertools
import json
import math
import reprlib
from collections.abc import Iterator, Mapping, Sequence
from decimal import ROUND_CEILING, Context, Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from symbounds.errors import InputError
from symbounds.numeric.arguments import Floats, as_array


def split_words(words: Sequence[str]) -> tuple[list[str], dict[str, str]]:
    """The bare words, and the parameters given as `name=value`, `--name=value` or `--name value`."""
    bare: list[str] = []
    values: dict[str, str] = {}
    rest = iter(words)
    for word in rest:
        name, equals, text = word.partition("=")
        if not equals and not word.startswith("--"):
            bare.append(word)
            continue
        name = name.removeprefix("--").replace("-", "_")
        text = text if equals else next(rest, "")
        if not name or not text:
            raise InputError(f"cannot read {word!r}: write a parameter as name=value, with no spaces")
        if name in values:
            raise InputError(f"{name} is given twice")
        values[name] = text
    return bare, values


def _exact(name: str, text: str) -> Decimal | Fraction:
    try:
        top, slash, bottom = text.replace("−", "-").partition("/")
        exact = Fraction(int(top), int(bottom)) if slash else Decimal(top)
        nearest = float(exact)
    except (ValueError, ArithmeticError):
        nearest = math.nan
    if math.isnan(nearest):
        raise InputError(f"{name} must be a number such as 0.05, 1e6 or 1/3, got {reprlib.repr(text)}")
    if nearest in (0, math.inf, -math.inf) and exact != nearest:
        raise InputError(f"{name} is outside the range of float64, got {reprlib.repr(text)}")
    return exact


def number(name: str, text: str) -> float:
    """The float nearest to a decimal or fraction."""
    return float(_exact(name, text))


def bracket(name: str, text: str) -> tuple[float, ...]:
    """The floats on either side of a decimal or fraction, in order; just one if it is a float."""
    exact = _exact(name, text)
    nearest = float(exact)
    if exact == nearest:
        return (nearest,)
    return tuple(sorted((nearest, math.nextafter(nearest, math.inf if exact > nearest else -math.inf))))


def corners(choices: Mapping[str, Sequence[Floats]]) -> Iterator[dict[str, Floats]]:
    """Every way to take one choice for each name."""
    return (dict(zip(choices, corner, strict=True)) for corner in itertools.product(*choices.values()))


def array(name: str, text: str) -> Floats:
    """A number, a list `1/4,3/4`, a JSON array, or `@FILE` for a file that holds a JSON array."""
    if not text.startswith(("@", "[")):
        numbers = [number(name, part) for part in text.split(",")]
        return np.array(numbers if len(numbers) > 1 else numbers[0])
    place = text[1:] if text.startswith("@") else name
    try:
        content: Any = json.loads(Path(place).read_text("utf-8-sig") if text.startswith("@") else text)
    except OSError as error:
        raise InputError(f"cannot read {place}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{place} is not a JSON array in UTF-8: {error}") from None
    return as_array(name, content)


def decimal_above(value: float, digits: int = 12) -> str:
    """A decimal of at most `digits` digits that is not below `value`."""
    if not math.isfinite(value):
        return str(value)
    rounded = Context(prec=digits, rounding=ROUND_CEILING).create_decimal(value).normalize()
    return format(rounded, "f" if -5 < rounded.adjusted() < digits else "e")


def float_above(value: float) -> float:
    """A float whose shortest decimal, which is what JSON prints, is not below `value`."""
    return math.nextafter(value, math.inf) if Decimal(repr(value)) < value else value
