"""A case is a set of points: those where some formulas are all true. To prove a goal is to show that the case of the
premises and its negation is empty."""

from collections.abc import Iterable
from functools import cached_property

from symbounds.certificates.formulas import FALSE, Formula, every, relation, sign_of, tightened, times
from symbounds.certificates.functions import decided
from symbounds.certificates.limits import Inapplicable
from symbounds.certificates.polynomials import LEAVES, Atom, Poly
from symbounds.certificates.signs import Signs
from symbounds.certificates.translation import leaf
from symbounds.terms import fresh, var


class Case:
    """The facts, after propagation: `relations` hold outright and `clauses` are disjunctions. Both keep their order.

    `empty` is true if the signs alone rule out the last relation, or one that propagation found.
    """

    def __init__(self, facts: Iterable[Formula]) -> None:
        self.relations: tuple[Formula, ...] = ()
        self.clauses: tuple[Formula, ...] = ()
        self.signs = Signs(())
        self.derived: dict[object, list[Case]] = {}
        self.empty = self._propagate(every(facts))

    def _propagate(self, pending: Formula) -> bool:
        latest: list[Formula] = []
        while pending is not FALSE:
            new = [part for part in pending.conjuncts if part.op == "sign"]
            latest += new if self.relations else new[-1:]
            self.clauses = tuple(part for part in pending.conjuncts if part.op != "sign")
            if new:
                together = every((*self.relations, *map(tightened, new)))
                if together is FALSE:
                    return True
                self.signs = Signs(together.conjuncts)
                if not all(self.signs.known.values()):
                    return True
                self.relations = together.conjuncts
                if len(self.signs.known) < len(self.relations):
                    self.relations = tuple(relation(*item) for item in self.signs.known.items())
            # What is known outright is cheaper to look up than to derive, so it goes first.
            pending = every(clause.mapped(self._looked_up) for clause in self.clauses)
            if pending is not FALSE and all(part.op != "sign" for part in pending.conjuncts):
                pending = self.reduced(pending)
                if pending is not FALSE and all(part.op != "sign" for part in pending.conjuncts):
                    self.clauses = pending.conjuncts
                    return not all(self.signs(fact.poly) & fact.mask for fact in latest)
        return True

    def _looked_up(self, fact: Formula) -> Formula:
        return decided(fact, self.signs.stated)

    @property
    def facts(self) -> tuple[Formula, ...]:
        return self.relations + self.clauses

    @cached_property
    def atoms(self) -> list[Atom]:
        return sorted(frozenset().union(*(fact.atoms for fact in self.facts)))

    @cached_property
    def reached(self) -> list[Atom]:
        """The atoms that are admissible throughout: those of the relations, except inside an `ite`."""
        found: set[Atom] = set()
        pending = [fact.poly for fact in self.relations]
        while pending:
            new = pending.pop().factors - found
            found |= new
            pending += [factor.args[0] for factor in new if factor.unary]
        return sorted(found)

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
