"""A set of signs is a bit mask. These are the signs that sums, products and powers can have."""

from collections.abc import Callable, Iterable
from typing import Any

from symbounds.certificates.polynomials import Rational

NEGATIVE, NULL, POSITIVE = 1, 2, 4
NONPOSITIVE, NONZERO, NONNEGATIVE, ANY = 3, 5, 6, 7
STRICT = (0, NEGATIVE, NULL, POSITIVE)
"""The masks with at most one sign."""


def sign_of(value: Rational) -> int:
    return POSITIVE if value.numerator > 0 else NEGATIVE if value.numerator else NULL


def mirrored(mask: int) -> int:
    return (mask & NULL) | (mask >> 2) | (mask & NEGATIVE) << 2


def plus(left: int, right: int) -> int:
    if left == NULL or right == NULL:
        return right if left == NULL else left
    either = (left | right) & NONZERO
    return ANY if either == NONZERO else either | (left & right & NULL)


def times(left: int, right: int) -> int:
    return (right if left & POSITIVE else 0) | (mirrored(right) if left & NEGATIVE else 0) | (left & NULL)


def raised(mask: int, exponent: Rational) -> int:
    if exponent < 0:
        mask &= NONZERO
    if exponent.denominator != 1:
        return mask & NONNEGATIVE
    return mask if exponent % 2 else (mask | mirrored(mask)) & NONNEGATIVE


def moved(mask: int, old: Rational, new: Rational) -> int:
    """The signs of p + new, from those of p + old."""
    return mask if new == old else plus(mask, POSITIVE if new > old else NEGATIVE)


def termwise(terms: Iterable[tuple[Rational, Iterable[tuple[Any, Rational]]]], sign: Callable[[Any], int]) -> int:
    """The signs of a sum of numbers times powers, from those of what is raised."""
    mask = NULL
    for c, powers in terms:
        part = sign_of(c)
        for factor, k in powers:
            part = times(part, sign(factor) if k == 1 else raised(sign(factor), k))
        if (mask := plus(mask, part)) == ANY:
            break
    return mask
