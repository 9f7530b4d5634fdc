"""A case is a set of points: those where some formulas are all true. To prove a goal is to show that the case of the
premises and its negation is empty."""

from collections.abc import Iterable
from typing import NamedTuple

from symbounds.certificates.factoring import factorised
from symbounds.certificates.formulas import (
    ANY,
    FALSE,
    TRUE,
    Formula,
    admissible,
    every,
    relation,
    sign_of,
    tightened,
    times,
)
from symbounds.certificates.functions import decided
from symbounds.certificates.glance import Glance
from symbounds.certificates.polynomials import LEAVES, Atom, Poly, reached
from symbounds.certificates.signs import Signs, raised
from symbounds.certificates.translation import leaf
from symbounds.limits import Inapplicable
from symbounds.terms import fresh, var


class _Propagated(NamedTuple):
    relations: tuple[Formula, ...]
    clauses: tuple[Formula, ...]
    signs: Signs
    empty: bool


def _propagated(pending: Formula) -> _Propagated:
    """Strikes from the disjunctions what the signs rule out, until no new relation comes of it."""
    relations: tuple[Formula, ...] = ()
    clauses: tuple[Formula, ...] = ()
    signs, latest = Signs(()), list[Formula]()
    while pending is not FALSE:
        new = [part for part in pending.conjuncts if part.op == "sign"]
        latest += new if relations else new[-1:]
        clauses = tuple(part for part in pending.conjuncts if part.op != "sign")
        if new:
            together = every((*relations, *map(tightened, new)))
            if together is FALSE:
                break
            signs = Signs(together.conjuncts)
            if not all(signs.known.values()):
                break
            relations = together.conjuncts
            if len(signs.known) < len(relations):
                relations = tuple(relation(*item) for item in signs.known.items())
        # What is known outright is cheaper to look up than to derive, so it goes first.
        pending = every(clauses)
        for sign in (signs.stated, signs):
            pending = pending.mapped(lambda fact, sign=sign: decided(fact, sign))  # type: ignore[misc]
            if pending is FALSE or any(part.op == "sign" for part in pending.conjuncts):
                break
        else:
            return _Propagated(relations, pending.conjuncts, signs, not all(signs(f.poly) & f.mask for f in latest))
    return _Propagated(relations, clauses, signs, True)


class Case:
    """`glance` has the facts as they were given. All else is after propagation, which waits until it is needed."""

    def __init__(self, facts: Iterable[Formula]) -> None:
        self._given = tuple(facts)
        self._glance: Glance | None = None
        self._state: _Propagated | None = None
        self._atoms: list[Atom] | None = None

    @property
    def glance(self) -> Glance:
        self._glance = self._glance or Glance(self._given)
        return self._glance

    def adding(self, *facts: Formula) -> "Case":
        narrower = Case((*self._given, *facts))
        narrower._glance = Glance(facts, self.glance)
        return narrower

    def mentions(self, factor: Atom) -> bool:
        return any(factor in fact.atoms for fact in self._given)

    def shows(self, poly: Poly, mask: int) -> bool:
        """Whether the polynomial has one of these signs wherever it is admissible. The cheapest test goes first."""
        if mask not in range(ANY + 1):
            return False
        if self.glance.excludes(poly, ANY ^ mask):
            return True
        scale, factors = factorised(poly)
        found = sign_of(scale)
        for factor, k in factors:
            found = times(found, raised(self.glance.sign(factor), k))
        found &= self.glance.sign(poly)
        return not found & ~mask or not found & self.signs.factored(poly) & ~mask

    def admits(self, poly: Poly) -> bool:
        """Whether the polynomial is admissible throughout."""
        if poly.affine or self.glance.has_relation_on(poly) or self.glance.admits(poly):
            return True
        return poly.primitive()[1] in self.signs.known or self.reduced(admissible(poly)) is TRUE

    @property
    def _settled(self) -> _Propagated:
        self._state = self._state or _propagated(every(self._given))
        return self._state

    @property
    def relations(self) -> tuple[Formula, ...]:
        """The facts that hold outright, in their order."""
        return self._settled.relations

    @property
    def clauses(self) -> tuple[Formula, ...]:
        """The disjunctions that are still open, in their order."""
        return self._settled.clauses

    @property
    def signs(self) -> Signs:
        return self._settled.signs

    @property
    def empty(self) -> bool:
        """Whether the signs alone rule out the last relation, or one that propagation found."""
        return self._settled.empty

    @property
    def facts(self) -> tuple[Formula, ...]:
        return self.relations + self.clauses

    @property
    def atoms(self) -> list[Atom]:
        self._atoms = self._atoms or sorted(frozenset().union(*(fact.atoms for fact in self.facts)))
        return self._atoms

    @property
    def reached(self) -> list[Atom]:
        """The atoms that are admissible throughout: those of the relations, except inside an `ite`."""
        return sorted({factor for fact in self.relations for factor in reached(fact.poly)})

    def fresh(self, name: str) -> Atom:
        """A real variable that the case does not mention."""
        return leaf("variable", fresh(var(name), *(x.args[0] for x in self.atoms if x.kind in LEAVES)))

    def stated(self, poly: Poly) -> int:
        """The signs that one of the relations gives this polynomial, which is therefore admissible."""
        if poly.constant is None:
            scale, primitive = poly.primitive()
            if primitive in self.signs.known:
                return times(sign_of(scale), self.signs.known[primitive])
        raise Inapplicable

    def without(self, poly: Poly) -> list[Formula]:
        """The facts, less the relation on this polynomial."""
        primitive = poly.primitive()[1]
        return [fact for fact in self.facts if fact.poly != primitive]

    def reduced(self, formula: Formula) -> Formula:
        """A formula that agrees with this one at each point of the case where this one has a truth value."""
        return formula.mapped(lambda fact: decided(fact, self.signs))
