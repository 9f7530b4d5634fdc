"""Statements about the signs of polynomials, in three-valued logic.

A relation is neither true nor false where its polynomial is not admissible; `and` and `or` follow Kleene.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import lru_cache
from math import gcd
from threading import Lock
from weakref import WeakValueDictionary

from symbounds.certificates.masks import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    NULL,
    POSITIVE,
    mirrored,
    sign_of,
)
from symbounds.certificates.polynomials import LEAVES, OF_POSITIVES, ONE, Atom, Poly, single
from symbounds.limits import seconds_left

SYMBOLS = {NEGATIVE: "<", NULL: "=", POSITIVE: ">", NONPOSITIVE: "<=", NONZERO: "distinct", NONNEGATIVE: ">="}
_interned: WeakValueDictionary[tuple[object, ...], Formula] = WeakValueDictionary()
_interning = Lock()


class Formula:
    """`op` is "sign" (the sign of `poly` is in `mask`), or "and" or "or" (of `parts`). Equal ones are one object."""

    __slots__ = ("__weakref__", "_digest", "_negation", "atoms", "mask", "op", "parts", "poly")
    op: str
    parts: tuple[Formula, ...]
    poly: Poly
    mask: int
    atoms: frozenset[Atom]
    _digest: int | None
    _negation: Formula | None

    def __new__(cls, op: str, parts: tuple[Formula, ...] = (), poly: Poly = ONE, mask: int = 0) -> Formula:
        key = op, parts, poly, mask
        if found := _interned.get(key):
            return found
        if cls is not Formula or not _fits(*key):
            raise TypeError("these are not the parts of a formula")
        new = object.__new__(cls)
        new.op, new.parts, new.poly, new.mask, new._digest, new._negation = *key, None, None
        new.atoms = poly.atoms.union(*[part.atoms for part in parts]) if parts else poly.atoms
        with _interning:
            return _interned.setdefault(key, new)

    def __repr__(self) -> str:
        return f"{self.poly} {SYMBOLS[self.mask]} 0" if self.op == "sign" else f"{self.op}{list(self.parts)}"

    def __invert__(self) -> Formula:
        if self._negation is None:
            if self.op == "sign":
                self._negation = Formula("sign", (), self.poly, self.mask ^ ANY)
            else:
                self._negation = (some if self.op == "and" else every)(~part for part in self.parts)
        return self._negation

    @property
    def digest(self) -> int:
        """A hash that is the same on every run."""
        if self._digest is None:
            self._digest = hash((self.mask, len(self.op), self.poly.digest, *[part.digest for part in self.parts]))
        return self._digest

    @property
    def conjuncts(self) -> tuple[Formula, ...]:
        return self.parts if self.op == "and" else (self,)

    @property
    def disjuncts(self) -> tuple[Formula, ...]:
        return self.parts if self.op == "or" else (self,)

    def relations(self) -> list[Formula]:
        seconds_left()
        return [self] if self.op == "sign" else [found for part in self.parts for found in part.relations()]

    def mapped(self, change: Callable[[Formula], Formula]) -> Formula:
        """This formula with each relation changed."""
        if self.op == "sign":
            return change(self)
        seconds_left()
        return _joined(self.op, (part.mapped(change) for part in self.parts))


def _fits(op: str, parts: tuple[Formula, ...], poly: Poly, mask: int) -> bool:
    """Formulas are shared with the search, so a malformed one must never come to exist."""
    if op != "sign":
        plain = poly is ONE and mask == (POSITIVE if op == "and" and not parts else 0)
        return plain and op in ("and", "or") and type(parts) is tuple and {*map(type, parts)} <= {Formula}
    return type(poly) is Poly and poly.is_normal() and bool(poly.atoms) and mask in SYMBOLS and not parts


# Read as relations, these are 1 > 0 and "1 has no sign".
TRUE, FALSE = Formula("and", mask=POSITIVE), Formula("or")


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
        if factor.kind in OF_POSITIVES:
            parts.append(relation(factor.args[0], POSITIVE))
        if factor.kind != "exp":
            mask = (NONZERO if k < 0 else ANY) & (ANY if k.denominator == 1 else NONNEGATIVE)
            parts.append(relation(single(factor), mask))
    return every(parts)


@lru_cache(maxsize=1024)
def surely(formula: Formula) -> Formula:
    """True where the formula is true, and false everywhere else."""
    return formula.mapped(lambda fact: every((admissible(fact.poly), fact)))
