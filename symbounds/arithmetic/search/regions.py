"""A case after propagation, which is what the search beyond the routine works on, and the rules that lead to it."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from symbounds.arithmetic.search.regrouping import contradiction
from symbounds.certificates.cases import Case
from symbounds.certificates.checker import Certificate
from symbounds.certificates.formulas import FALSE, TRUE, Formula, every, relation, some, tightened
from symbounds.certificates.masks import ANY
from symbounds.certificates.polynomials import LEAVES, Atom, Poly, reached
from symbounds.certificates.signs import Signs
from symbounds.certificates.translation import leaf
from symbounds.limits import seconds_left
from symbounds.terms import fresh, var
from symbounds.terms.caching import cached_property

Step = tuple[str, tuple[Any, ...]]


class _Propagated(NamedTuple):
    case: Case
    steps: list[Step]
    impossible: Formula | None


def _propagated(pending: Formula) -> _Propagated:
    """Strikes from the disjunctions what the signs rule out, until nothing changes."""
    known: dict[Poly, int] = {}
    case = relations = Case(())
    steps, latest = list[Step](), list[Poly]()
    while pending is not FALSE:
        new = [tightened(part) for part in pending.conjuncts if part.op == "sign"]
        latest += [fact.poly for fact in (new if known else new[-1:])]
        for fact in new:
            known[fact.poly] = known.get(fact.poly, ANY) & fact.mask
            if not known[fact.poly]:
                return _Propagated(case, steps, fact)
        if new:
            relations = Case(relation(*item) for item in known.items())
        clauses = [part for part in pending.conjuncts if part.op != "sign"]
        case = relations.adding(*clauses)
        steps.append(("keep", ((*relations.latest, *clauses),)))
        # What is known outright is cheaper to look up than to derive, so it goes first.
        for levels in (1, 3):
            rests = [_struck(relations, clause, levels) for clause in clauses]
            if rests != clauses:
                break
        else:
            return _concluded(case, steps, [relation(poly, known[poly]) for poly in latest])
        for clause, rest in zip(clauses, rests, strict=True):
            if rest is FALSE:
                return _Propagated(case, steps, clause)
            if rest is not clause and rest is not TRUE:
                steps.append(("strike", (clause, rest)))
        pending = every(part for rest in rests for part in rest.conjuncts if not relations.rules_out(~part, levels))
    return _Propagated(case, steps, FALSE)


def _concluded(case: Case, steps: list[Step], latest: list[Formula]) -> _Propagated:
    for fact in latest:
        if not case.signs(fact.poly):
            return _Propagated(case, steps, fact)
        if found := contradiction(case, fact):
            return _Propagated(case, [*steps, ("combine", found)], fact)
    return _Propagated(case, steps, None)


def _struck(case: Case, clause: Formula, levels: int) -> Formula:
    seconds_left()
    return TRUE if case.rules_out(~clause, levels) else some(p for p in clause.parts if not case.rules_out(p, levels))


class Region:
    """The points where some facts hold. `via` are the rules that add those facts to the case that it came from."""

    def __init__(self, facts: Iterable[Formula], via: Sequence[Step] = ()) -> None:
        self._given, self._via = tuple(facts), via
        self.moves: dict[Step, Any] = {}

    @cached_property
    def _state(self) -> _Propagated:
        return _propagated(every(self._given))

    def entered(self, rest: Certificate | None) -> Certificate:
        """The rules that propagate, and then `rest`. An empty region needs none."""
        if rest is None:
            rest = Certificate("strike", (self._state.impossible, FALSE))
        for rule, arguments in reversed([*self._via, *self._state.steps]):
            rest = Certificate(rule, arguments, (rest,))
        return rest

    @property
    def case(self) -> Case:
        return self._state.case

    @property
    def empty(self) -> bool:
        """Whether the signs alone rule out the last relation, or one that propagation found."""
        return self._state.impossible is not None

    @property
    def signs(self) -> Signs:
        return self.case.signs

    @cached_property
    def facts(self) -> tuple[Formula, ...]:
        return tuple(self.case.facts)

    @cached_property
    def relations(self) -> tuple[Formula, ...]:
        return tuple(fact for fact in self.facts if fact.op == "sign")

    @cached_property
    def clauses(self) -> tuple[Formula, ...]:
        """The disjunctions that are still open."""
        return tuple(fact for fact in self.facts if fact.op != "sign")

    @cached_property
    def atoms(self) -> list[Atom]:
        return sorted(frozenset().union(*(fact.atoms for fact in self.facts)))

    @property
    def reached(self) -> list[Atom]:
        """The atoms that are admissible throughout: those of the relations, except inside an `ite`."""
        return sorted({factor for fact in self.relations for factor in reached(fact.poly)})

    def fresh(self, name: str) -> Atom:
        """A real variable that the facts do not mention."""
        return leaf("variable", fresh(var(name), *(x.args[0] for x in self.atoms if x.kind in LEAVES)))

    def stated(self, poly: Poly) -> int:
        return self.case.stated(poly)

    def without(self, poly: Poly) -> list[Formula]:
        return self.case.without(poly)


@lru_cache(maxsize=32)
def region_of(*facts: Formula) -> Region:
    """Shared, so that what one search worked out is there for the next, and for writing the certificate."""
    return Region(facts)
