"""A case is a set of points: those where some formulas are all true. To prove a goal is to show that the case of the
premises and its negation is empty."""

from collections.abc import Iterable
from functools import cached_property

from symbounds.arithmetic.trusted.formulas import FALSE, Formula, every, tightened
from symbounds.arithmetic.trusted.functions import decided
from symbounds.arithmetic.trusted.polynomials import Atom
from symbounds.arithmetic.trusted.signs import Signs


class Case:
    """The facts, after propagation: `relations` hold outright and `clauses` are disjunctions. Both keep their order.

    `empty` is true if the signs alone show that there is no point.
    """

    def __init__(self, facts: Iterable[Formula]) -> None:
        self.relations: tuple[Formula, ...] = ()
        self.clauses: tuple[Formula, ...] = ()
        self.signs = Signs(())
        self.derived: dict[object, list[Case]] = {}
        self.empty = self._propagate(every(facts))

    def _propagate(self, pending: Formula) -> bool:
        while pending is not FALSE:
            new = [part for part in pending.conjuncts if part.op == "sign"]
            self.clauses = tuple(part for part in pending.conjuncts if part.op != "sign")
            if new:
                together = every((*self.relations, *map(tightened, new)))
                if together is FALSE:
                    return True
                self.relations = together.conjuncts
                self.signs = Signs(self.relations)
                if not all(self.signs.known.values()):
                    return True
            # What is known outright is cheaper to look up than to derive, so it goes first.
            pending = every(clause.mapped(self._looked_up) for clause in self.clauses)
            if pending is not FALSE and all(part.op != "sign" for part in pending.conjuncts):
                pending = pending.mapped(lambda fact: decided(fact, self.signs))
                if pending is not FALSE and all(part.op != "sign" for part in pending.conjuncts):
                    self.clauses = pending.conjuncts
                    return not all(self.signs(fact.poly) for fact in reversed(self.relations))
        return True

    def _looked_up(self, fact: Formula) -> Formula:
        return decided(fact, self.signs.stated)

    @property
    def facts(self) -> tuple[Formula, ...]:
        return self.relations + self.clauses

    @cached_property
    def atoms(self) -> list[Atom]:
        return sorted(frozenset().union(*(fact.atoms for fact in self.facts)))
