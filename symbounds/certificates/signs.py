"""The signs that some relations allow a polynomial to have, wherever it is admissible."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from math import floor
from typing import Any

from symbounds.certificates import intervals
from symbounds.certificates.applying import Sign
from symbounds.certificates.factoring import common_factors, factorised
from symbounds.certificates.formulas import Formula
from symbounds.certificates.masks import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    POSITIVE,
    STRICT,
    mirrored,
    moved,
    raised,
    sign_of,
    termwise,
    times,
)
from symbounds.certificates.polynomials import ONE, PI, Atom, Form, Monomial, Poly, Rational, single
from symbounds.certificates.ranges import Ranges
from symbounds.limits import seconds_left
from symbounds.terms.caching import cached_property

_MAX_REMEMBERED = 1000


def by_form(factor: Atom, sign: Sign) -> int:
    """The signs that an atom can have, from those of polynomials inside it."""
    match factor.kind:
        case "pi" | "exp" | "erfc":
            return POSITIVE
        case "base" | "atan":
            return sign(factor.args[0])
        case "abs":
            return raised(sign(factor.args[0]), 2)
        case "log":
            return sign(factor.args[0] - ONE)
        case "ite":
            return sign(factor.args[1]) | sign(factor.args[2])
    return NONNEGATIVE if factor.kind == "loggamma" and factor.args[0].integer else ANY


class Offsets:
    """Relations, grouped with those that differ from them by a number. The search marks each with its `reason`."""

    def __init__(self, earlier: "Offsets | None" = None) -> None:
        self.groups: dict[Form, tuple[tuple[Rational, int, int], ...]] = earlier.groups.copy() if earlier else {}

    def record(self, fact: Formula, reason: int = 0) -> None:
        form, offset, flipped = fact.poly.shift
        mask = mirrored(fact.mask) if flipped else fact.mask
        self.groups[form] = (*self.groups.get(form, ()), (offset, mask, reason))

    def stated(self, poly: Poly, wanted: int = ANY) -> tuple[int, int]:
        """The signs that its group allows a polynomial with atoms, and why. It stops once `wanted` is ruled out."""
        (form, offset, flipped), mask, reason = poly.shift, ANY, 0
        for other, known, why in self.groups.get(form, ()):
            known = mirrored(moved(known, other, offset)) if flipped else moved(known, other, offset)
            if not known & wanted:
                return known, why
            if mask & wanted & ~known:
                mask, reason = mask & known, reason | why
        return mask, reason


class Signs:
    """It answers at four `levels`, from cheap to dear. Each knows what the one before does."""

    def __init__(self, relations: Iterable[Formula], earlier: "Signs | None" = None) -> None:
        self._offsets: Offsets = Offsets(earlier._offsets if earlier else None)
        self.known: dict[Poly, int] = earlier.known.copy() if earlier else {}
        for fact in relations:
            self._offsets.record(fact)
            self.known[fact.poly] = self.known.get(fact.poly, ANY) & fact.mask
        self._found: dict[Poly | Atom, int] = {}

    def has_relation_on(self, poly: Poly) -> bool:
        """Whether some relation is on this polynomial, up to a number and a factor. It is then admissible."""
        return poly.constant is None and poly.shift[0] in self._offsets.groups

    def stated(self, poly: Poly) -> int:
        """By the relations that differ from this polynomial by a number."""
        return self._offsets.stated(poly)[0] if (value := poly.constant) is None else sign_of(value)

    def plain(self, poly: Poly) -> int:
        """Also term by term."""
        return self.stated(poly) & termwise(terms_of(poly), lambda a: by_form(a, self.plain) & self.stated(single(a)))

    def __call__(self, poly: Poly) -> int:
        """Also by ranges, and by the factors that all its terms have."""
        return mask if (mask := self._found.get(poly)) is not None else self._remembered(poly, self._of_poly)

    def factored(self, poly: Poly) -> int:
        return self(poly) & termwise([factorised(poly)], self)

    @property
    def levels(self) -> tuple[Sign, ...]:
        return self.stated, self.plain, self, self.factored

    def of_atom(self, factor: Atom) -> int:
        return mask if (mask := self._found.get(factor)) is not None else self._remembered(factor, self._of_atom)

    @cached_property
    def ranges(self) -> Ranges:
        return Ranges.within(self.known)

    def _remembered(self, key: Any, derive: Callable[[Any], int]) -> int:
        seconds_left()
        if len(self._found) > _MAX_REMEMBERED:
            self._found = {}
        # A question that leads back to itself learns only what is stated.
        self._found[key] = self.stated(key if type(key) is Poly else single(key))
        try:
            mask = self._found[key] & derive(key)
        finally:
            self._found.pop(key, None)
        self._found[key] = mask
        return mask

    def _of_atom(self, factor: Atom) -> int:
        mask = by_form(factor, self)
        if factor.kind in ("sin", "cos"):
            mask &= self._of_wave(factor)
        return mask if mask in STRICT or factor.kind == "statement" else mask & self.ranges.of_atom(factor).signs

    def _of_wave(self, factor: Atom) -> int:
        """Intervals alone cannot tell that sin π ≥ 0."""
        shift = Fraction(factor.kind == "cos", 2)
        angle, mask, span = factor.args[0] + PI.scaled(shift), ANY, self.ranges.of(factor.args[0])
        guess = floor((span.low + span.high) / (2 * intervals.PI.low) + shift) if span.finite else 0
        for k in (guess, guess - 1):
            walls = self(angle - PI.scaled(k)) | self(PI.scaled(k + 1) - angle)
            if not walls & NEGATIVE:
                mask &= times(NEGATIVE if k % 2 else POSITIVE, POSITIVE | walls)
        return mask

    def _of_poly(self, poly: Poly) -> int:
        mask = termwise(terms_of(poly), self.of_atom)
        if len(poly.terms) > 1 and mask not in STRICT:
            mask &= self.ranges.of(poly).signs
        return mask if len(poly.terms) < 2 or mask in STRICT else mask & termwise([common_factors(poly)], self)


def terms_of(poly: Poly) -> Iterable[tuple[Rational, Monomial]]:
    return zip(poly.terms.values(), poly.terms, strict=True)
