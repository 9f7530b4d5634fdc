"""A case is a set of points: those where some formulas are all true."""

from collections.abc import Iterable
from functools import lru_cache

from symbounds.certificates.applying import Sign, evident_sign
from symbounds.certificates.formulas import TRUE, Formula, admissible, every, tightened
from symbounds.certificates.masks import ANY
from symbounds.certificates.polynomials import Poly
from symbounds.certificates.refusals import require
from symbounds.certificates.signs import Signs
from symbounds.terms.caching import cached_property

Claims = tuple[tuple[Poly, int], ...]
"""Polynomials, each with the signs that it can have."""


class Case:
    """`facts` are the conjuncts, with each relation between integers also rounded. `latest` were the last added."""

    def __init__(self, formulas: Iterable[Formula], earlier: "Case | None" = None) -> None:
        self.latest, relations = tuple(formulas), []
        self.facts: dict[Formula, None] = earlier.facts.copy() if earlier else {}
        for formula in self.latest:
            for fact in formula.conjuncts:
                while fact not in self.facts:
                    self.facts[fact] = None
                    if fact.op == "sign":
                        relations.append(fact)
                        fact = tightened(fact)
        known = earlier.signs if earlier else None
        self.signs: Signs = known if known and not relations else Signs(relations, known)

    def adding(self, *formulas: Formula) -> "Case":
        return Case(formulas, self)

    def without(self, poly: Poly) -> list[Formula]:
        """The facts, less the relations on this polynomial."""
        primitive = poly.primitive()[1]
        return [fact for fact in self.facts if fact.poly != primitive]

    def stated(self, poly: Poly) -> int:
        """The signs that the relations give this polynomial, which is therefore admissible."""
        require(self.signs.has_relation_on(poly))
        return self.signs.stated(poly)

    def shows(self, poly: Poly, mask: int) -> bool:
        """Whether the polynomial has one of these signs wherever it is admissible."""
        return mask in range(ANY + 1) and any(not sign(poly) & ~mask for sign in self.signs.levels)

    def told(self, claims: Claims | None) -> Sign:
        """The signs that the search claims, once they are checked. With no claims, all that the case shows."""
        if claims is None:
            return self.signs
        require(all(self.shows(poly, mask) for poly, mask in claims))
        return claimed(claims)

    def rules_out(self, formula: Formula, levels: int = 4) -> bool:
        """Whether the formula is nowhere true, by so many of the levels of `Signs`."""
        return any(self._rules_out(formula, sign) for sign in self.signs.levels[:levels])

    def _rules_out(self, formula: Formula, sign: Sign) -> bool:
        if formula.op == "sign":
            return not sign(formula.poly) & formula.mask
        parts = (self._rules_out(part, sign) for part in formula.parts)
        return ~formula in self.facts or (all if formula.op == "or" else any)(parts)

    def doubts(self, condition: Formula) -> Formula:
        """What is not plainly true of a condition. The two agree wherever the condition has a truth value."""
        left = [part for part in condition.conjuncts if not self.rules_out(~part, 2)]
        return every(part for part in left if part not in self._presupposed and not self.rules_out(~part))

    @cached_property
    def _presupposed(self) -> frozenset[Formula]:
        """A true relation is admissible."""
        return frozenset().union(*[admissible(poly).conjuncts for poly in self.signs.known if not poly.affine])

    def admits(self, poly: Poly) -> bool:
        return poly.affine or self.signs.has_relation_on(poly) or self.doubts(admissible(poly)) is TRUE

    def holds(self, fact: Formula) -> bool:
        return fact in self.facts or (fact.op == "sign" and self.admits(fact.poly) and self.shows(fact.poly, fact.mask))

    def provided(self, *conditions: Formula) -> tuple[list["Case"], "Case"]:
        """The case where conditions fail, unless plainly none, and that where they hold. They need a truth value."""
        if (doubt := self.doubts(every(conditions))) is TRUE:
            return [], self
        return [self.adding(~doubt)], Case((doubt, *self.facts))


@lru_cache(maxsize=1024)
def claimed(claims: Claims) -> Sign:
    signs = dict(claims)
    return (lambda poly: signs.get(poly, ANY)) if claims else evident_sign
