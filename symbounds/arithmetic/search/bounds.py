"""The checker's rules for signs at a glance, run so as to note the reasons on the trail that each answer rests on."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

from symbounds.arithmetic.search.coefficients import whole
from symbounds.certificates.factoring import factorised
from symbounds.certificates.formulas import Formula
from symbounds.certificates.masks import ANY, NULL, STRICT, plus, raised, sign_of, termwise, times
from symbounds.certificates.polynomials import LEAVES, Atom, Poly
from symbounds.certificates.signs import Offsets, by_form

Signed = tuple[int, int]
"""The signs that a polynomial can have where it is admissible, and the reason."""


class SignsWithReasons(Offsets):
    def __init__(self, earlier: Offsets | None = None) -> None:
        super().__init__(earlier)
        self._found: dict[Poly | Atom, Signed] = {}

    def record(self, fact: Formula, reason: int = 0) -> None:
        """Takes a relation as true."""
        super().record(fact, reason)
        self._found.clear()

    def sign(self, poly: Poly) -> Signed:
        if (value := poly.constant) is not None:
            return sign_of(value), 0
        found = self._found.get(poly)
        if found is None:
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
        return _met(found, _noting(partial(termwise, [factorised(poly)]), self.sign))

    def termwise(self, poly: Poly) -> Signed:
        """An atom that has only even powers or roots need not have a reason for being at least zero."""
        mask, reason = NULL, 0
        for monomial, c in poly.terms.items():
            part = sign_of(c)
            for factor, k in monomial:
                own, why = self._found.get(factor) or self.of_atom(factor)
                if k != 1 and (own := raised(own, k)) == raised(ANY, k):
                    why = 0
                part, reason = times(part, own), reason | why
            if (mask := plus(mask, part)) == ANY:
                return ANY, 0
        return mask, reason

    def of_atom(self, factor: Atom) -> Signed:
        found = self._found.get(factor)
        if found is None:
            mask, why = (ANY, 0) if factor.kind in LEAVES else _noting(partial(by_form, factor), self.sign)
            found = mask, 0 if mask == ANY or (factor.kind == "abs" and mask not in STRICT) else why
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


def _noting(rule: Callable[[Callable[[Any], int]], int], signed: Callable[[Any], Signed]) -> Signed:
    """What a rule of the checker gives, and the reasons for all the signs that it asked for."""
    reason = 0

    def sign(part: Any) -> int:
        nonlocal reason
        mask, why = signed(part)
        reason |= why
        return mask

    return rule(sign), reason


@lru_cache(maxsize=2048)
def _evident(poly: Poly) -> int:
    return SignsWithReasons().sign(poly)[0]


def _met(first: Signed, second: Signed) -> Signed:
    mask = first[0] & second[0]
    return first if mask == first[0] else second if mask == second[0] else (mask, first[1] | second[1])
