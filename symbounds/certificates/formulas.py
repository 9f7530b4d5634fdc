"""Statements about the signs of polynomials, in three-valued logic.

A relation is neither true nor false where its polynomial is not admissible; `and` and `or` follow Kleene.
A set of signs is a bit mask.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import lru_cache
from math import gcd

from symbounds.certificates.polynomials import LEAVES, ONE, Atom, Poly, Rational, single
from symbounds.limits import seconds_left

NEGATIVE, NULL, POSITIVE = 1, 2, 4
NONPOSITIVE, NONZERO, NONNEGATIVE, ANY = 3, 5, 6, 7
SYMBOLS = {NEGATIVE: "<", NULL: "=", POSITIVE: ">", NONPOSITIVE: "≤", NONZERO: "≠", NONNEGATIVE: "≥"}


class Formula:
    """`op` is "sign" (the sign of `poly` is in `mask`), or "and" or "or" (of `parts`)."""

    __slots__ = ("_atoms", "_digest", "_hash", "_negation", "_normal", "mask", "op", "parts", "poly")

    def __init__(self, op: str, parts: tuple[Formula, ...] = (), poly: Poly = ONE, mask: int = 0) -> None:
        self.op, self.parts, self.poly, self.mask = op, parts, poly, mask
        self._hash = hash((op, parts, poly, mask))
        self._digest: int | None = None
        self._normal = False
        self._negation: Formula | None = None
        self._atoms: frozenset[Atom] | None = None

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return self is other or (
            type(other) is Formula
            and self._hash == other._hash
            and (self.op, self.mask, self.poly, self.parts) == (other.op, other.mask, other.poly, other.parts)
        )

    def __repr__(self) -> str:
        return f"{self.poly} {SYMBOLS[self.mask]} 0" if self.op == "sign" else f"{self.op}{list(self.parts)}"

    def __invert__(self) -> Formula:
        if self._negation is None:
            if self.op == "sign":
                self._negation = Formula("sign", (), self.poly, self.mask ^ ANY)
            else:
                self._negation = (some if self.op == "and" else every)(~part for part in self.parts)
        return self._negation

    def is_normal(self) -> bool:
        """Whether it has the form that `relation`, `every` and `some` give."""
        self._normal = self._normal or self._has_normal_parts()
        return self._normal

    def _has_normal_parts(self) -> bool:
        if self.op == "sign":
            fits = type(self.poly) is Poly and self.poly.is_normal() and type(self.mask) is int
            return fits and 0 < self.mask < ANY and self.poly.constant is None and not self.parts
        parts = self.parts if self.op in ("and", "or") and self.poly is ONE and type(self.parts) is tuple else (None,)
        return all(type(part) is Formula and part.is_normal() for part in parts)

    @property
    def atoms(self) -> frozenset[Atom]:
        if self._atoms is None:
            self._atoms = self.poly.atoms.union(*[part.atoms for part in self.parts])
        return self._atoms

    @property
    def digest(self) -> int:
        """A hash that is the same on every run."""
        if self._digest is None:
            self._digest = hash((self.mask, len(self.op), self.poly.digest, *[part.digest for part in self.parts]))
        return self._digest

    @property
    def conjuncts(self) -> tuple[Formula, ...]:
        return self.parts if self.op == "and" else (self,)

    def relations(self) -> list[Formula]:
        seconds_left()
        return [self] if self.op == "sign" else [found for part in self.parts for found in part.relations()]

    def mapped(self, change: Callable[[Formula], Formula]) -> Formula:
        """This formula with each relation changed."""
        if self.op == "sign":
            return change(self)
        seconds_left()
        return _joined(self.op, (part.mapped(change) for part in self.parts))


# Read as relations, these are 1 > 0 and "1 has no sign", so a rule that takes one for a row stays sound.
TRUE, FALSE = Formula("and", mask=POSITIVE), Formula("or")


def sign_of(value: Rational) -> int:
    return POSITIVE if value > 0 else NEGATIVE if value < 0 else NULL


def mirrored(mask: int) -> int:
    return (mask & NULL) | (mask >> 2) | (mask & NEGATIVE) << 2


def times(left: int, right: int) -> int:
    """The signs that a product can have."""
    return (
        (right if left & POSITIVE else 0) | (mirrored(right) if left & NEGATIVE else 0) | (NULL if left & NULL else 0)
    )


def relation(poly: Poly, mask: int) -> Formula:
    value = poly.constant
    if value is not None:
        return TRUE if sign_of(value) & mask else FALSE
    if mask in (0, ANY):
        return TRUE if mask else FALSE
    scale, poly = poly.primitive()
    return Formula("sign", (), poly, mask if scale > 0 else mirrored(mask))


@lru_cache(maxsize=2048)
def tightened(fact: Formula) -> Formula:
    """The same relation, using that its polynomial takes only integer values if it does: n > 1 is n ≥ 2."""
    if not fact.poly.integer or fact.mask == NONZERO:
        return fact
    poly = -fact.poly if fact.mask & NEGATIVE else fact.poly
    step = gcd(*(int(c) for monomial, c in poly.terms.items() if monomial))
    offset = poly.terms.get((), 0)
    if fact.mask == NULL:
        return FALSE if offset % step else fact
    rounded = (offset if fact.mask & NULL else offset - 1) // step * step
    return relation(poly + ONE.scaled(rounded - offset), NONNEGATIVE)


def _joined(op: str, parts: Iterable[Formula]) -> Formula:
    kept: dict[Formula, None] = {}
    for part in parts:
        if part.op == op:
            kept.update(dict.fromkeys(part.parts))
        elif part.parts or part.op == "sign":
            kept[part] = None
        else:
            return part
    if len(kept) > 1:
        return Formula(op, tuple(kept))
    return next(iter(kept), TRUE if op == "and" else FALSE)


def every(parts: Iterable[Formula]) -> Formula:
    return _joined("and", parts)


def some(parts: Iterable[Formula]) -> Formula:
    return _joined("or", parts)


def implies(condition: Formula, consequence: Formula) -> Formula:
    return some((~condition, consequence))


@lru_cache(maxsize=2048)
def admissible(poly: Poly) -> Formula:
    """A formula that is true where the polynomial is admissible, and false elsewhere."""
    parts = []
    for factor, k in sorted({power for monomial in poly.terms for power in monomial}):
        if factor.kind == "ite":
            condition, then, otherwise = factor.args
            sides = (surely(condition), admissible(then)), (surely(~condition), admissible(otherwise))
            if sides != ((condition, TRUE), (~condition, TRUE)):
                parts.append(some(map(every, sides)))
        elif factor.kind not in LEAVES and factor.args:
            parts.append(admissible(factor.args[0]))
        if factor.kind in ("log", "loggamma"):
            parts.append(relation(factor.args[0], POSITIVE))
        if factor.kind != "exp":
            mask = (NONZERO if k < 0 else ANY) & (ANY if k.denominator == 1 else NONNEGATIVE)
            parts.append(relation(single(factor), mask))
    return every(parts)


def surely(formula: Formula) -> Formula:
    """True where the formula is true, and false everywhere else."""
    return formula.mapped(lambda fact: every((admissible(fact.poly), fact)))
