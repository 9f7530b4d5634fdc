"""Signs at a glance, as the checker's `Signs.plain` will find them, but each with the reason for it on the trail."""

from functools import lru_cache

from symbounds.arithmetic.search.coefficients import whole
from symbounds.certificates.factoring import factorised
from symbounds.certificates.formulas import Formula
from symbounds.certificates.masks import (
    ANY,
    NEGATIVE,
    NULL,
    POSITIVE,
    STRICT,
    mirrored,
    moved,
    plus,
    raised,
    sign_of,
    times,
)
from symbounds.certificates.polynomials import LEAVES, Atom, Form, Poly, Rational
from symbounds.certificates.signs import by_form

Signed = tuple[int, int]
"""The signs that a polynomial can have where it is admissible, and the reason."""


class AtomBounds:
    def __init__(self) -> None:
        self.known: dict[Form, tuple[tuple[Rational, int, int], ...]] = {}
        self._found: dict[Poly | Atom, Signed] = {}

    def record(self, fact: Formula, reason: int) -> None:
        """Takes a relation as true."""
        form, offset, flipped = fact.poly.shift
        self.known[form] = (*self.known.get(form, ()), (offset, mirrored(fact.mask) if flipped else fact.mask, reason))
        if self._found:
            self._found = {}

    def stated(self, poly: Poly, wanted: int = ANY) -> Signed:
        """By the relations that differ from this polynomial by a number. It stops once `wanted` is ruled out."""
        form, offset, flipped = poly.shift
        mask, reason = ANY, 0
        for other, known, why in self.known.get(form, ()):
            if other != offset:
                known = moved(known, other, offset)
            if flipped:
                known = mirrored(known)
            if not known & wanted:
                return known, why
            if mask & wanted & ~known:
                mask, reason = mask & known, reason | why
        return mask, reason

    def sign(self, poly: Poly) -> Signed:
        found = self._found.get(poly)
        if found is None:
            value = poly.constant
            if value is not None:
                return sign_of(value), 0
            found = self.stated(poly)
            if found[0] not in STRICT:
                found = _met(found, self.termwise(poly))
            self._found[poly] = found
        return found

    def factored(self, poly: Poly) -> Signed:
        """As `sign`, but it also tries to factorise."""
        found = self.sign(poly)
        if found[0] in STRICT or len(poly.terms) == 1 or poly.affine:
            return found
        scale, factors = factorised(poly)
        mask, reason = sign_of(scale), 0
        for factor, k in factors:
            known, why = self.sign(factor)
            mask, reason = times(mask, raised(known, k)), reason | why
        return _met(found, (mask, reason))

    def termwise(self, poly: Poly) -> Signed:
        mask, reason = NULL, 0
        for monomial, c in poly.terms.items():
            part = POSITIVE if c.numerator > 0 else NEGATIVE
            for factor, k in monomial:
                if factor.kind != "exp":
                    known, why = self.of_atom(factor)
                    if k != 1:
                        known, plain = raised(known, k), raised(ANY, k)
                        why = why if known != plain else 0
                    part, reason = times(part, known), reason | why
            mask = plus(mask, part)
            if mask == ANY:
                return ANY, 0
        return mask, reason

    def of_atom(self, factor: Atom) -> Signed:
        found = self._found.get(factor)
        if found is None:
            reasons = [0]

            def sign(poly: Poly) -> int:
                mask, why = self.sign(poly)
                reasons[0] |= why
                return mask

            mask = ANY if factor.kind in LEAVES else by_form(factor, sign)
            found = mask, 0 if mask == ANY or (factor.kind == "abs" and mask not in STRICT) else reasons[0]
            if mask not in STRICT and factor.kind != "base":
                found = _met(found, self.stated(whole(factor)))
            self._found[factor] = found
        return found

    def rules_out(self, formula: Formula, derive: bool = True) -> int | None:
        """A reason why the formula is not true, if there is a plain one. Without `derive`, signs are only looked up."""
        if formula.op == "sign":
            mask, reason = self.stated(formula.poly, formula.mask)
            if not mask & formula.mask:
                return 0 if reason and not _evident(formula.poly) & formula.mask else reason
            if not derive:
                return None if _evident(formula.poly) & formula.mask else 0
            derived, why = self.termwise(formula.poly)
            if derived & formula.mask:
                return None if derived & mask & formula.mask else reason | why
            return why if _evident(formula.poly) & formula.mask else 0
        reason = 0
        for part in formula.parts:
            found = self.rules_out(part, derive)
            if (found is None) == (formula.op == "or"):
                return found
            reason |= found or 0
        return reason if formula.op == "or" else None


@lru_cache(maxsize=2048)
def _evident(poly: Poly) -> int:
    return AtomBounds().sign(poly)[0]


def _met(first: Signed, second: Signed) -> Signed:
    mask = first[0] & second[0]
    return first if mask == first[0] else second if mask == second[0] else (mask, first[1] | second[1])
