"""What the facts of a case show as they stand: by a look-up, or term by term. Nothing here propagates or searches."""

from collections.abc import Iterable

from symbounds.certificates.formulas import (
    ANY,
    NEGATIVE,
    NULL,
    POSITIVE,
    Formula,
    admissible,
    mirrored,
    sign_of,
    tightened,
    times,
)
from symbounds.certificates.polynomials import Atom, Form, Poly, Rational, single
from symbounds.certificates.signs import by_form, plus, raised


def moved(mask: int, old: Rational, new: Rational) -> int:
    """The signs of p + new, from those of p + old."""
    return mask if new == old else plus(mask, POSITIVE if new > old else NEGATIVE)


class Glance:
    """The conjuncts of some true formulas, with each relation between integers also rounded."""

    def __init__(self, formulas: Iterable[Formula], earlier: "Glance | None" = None) -> None:
        self._facts: set[Formula] = set(earlier._facts) if earlier else set()
        self._bounds: dict[Form, tuple[tuple[Rational, int], ...]] = dict(earlier._bounds) if earlier else {}
        for formula in formulas:
            for fact in formula.conjuncts:
                if fact not in self._facts:
                    self._record(fact)

    def _record(self, fact: Formula) -> None:
        self._facts.add(fact)
        if fact.op == "sign":
            form, offset, flipped = fact.poly.shift()
            self._bounds[form] = (*self._bounds.get(form, ()), (offset, mirrored(fact.mask) if flipped else fact.mask))
            if (rounded := tightened(fact)) not in self._facts:
                self._record(rounded)

    def __contains__(self, formula: Formula) -> bool:
        return self._facts.issuperset(formula.conjuncts)

    def has_relation_on(self, poly: Poly) -> bool:
        """Whether some relation is on this polynomial, up to a number and a factor. It is then admissible."""
        return poly.shift()[0] in self._bounds

    def excludes(self, poly: Poly, mask: int) -> bool:
        """Whether the polynomial has none of these signs, wherever it is admissible."""
        mask &= self._stated(poly)
        return not mask or not mask & self._termwise(poly)

    def rules_out(self, formula: Formula) -> bool:
        """Whether the formula is nowhere true."""
        if formula.op == "sign":
            return self.excludes(formula.poly, formula.mask)
        return ~formula in self or (all if formula.op == "or" else any)(map(self.rules_out, formula.parts))

    def admits(self, poly: Poly) -> bool:
        """Whether the polynomial is admissible: each condition is plain, or is one that some relation needs too."""
        wanted = {condition for condition in admissible(poly).conjuncts if not self.rules_out(~condition)}
        return not wanted or not wanted.difference(*[admissible(fact.poly).conjuncts for fact in self._facts])

    def sign(self, poly: Poly) -> int:
        return self._stated(poly) & self._termwise(poly)

    def _stated(self, poly: Poly) -> int:
        """By the relations that differ from this polynomial by a number."""
        if (value := poly.constant) is not None:
            return sign_of(value)
        form, offset, flipped = poly.shift()
        mask = ANY
        for other, known in self._bounds.get(form, ()):
            mask &= moved(known, other, offset)
        return mirrored(mask) if flipped else mask

    def _termwise(self, poly: Poly) -> int:
        mask = NULL
        for monomial, c in poly.terms.items():
            part = sign_of(c)
            for factor, k in monomial:
                part = times(part, raised(self._of_atom(factor), k))
            mask = plus(mask, part)
        return mask

    def _of_atom(self, factor: Atom) -> int:
        return by_form(factor, self.sign) & self._stated(single(factor))
