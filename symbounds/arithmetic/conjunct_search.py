"""Proves the conjuncts of a goal in turn, each from the premises that bear on it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache, partial

from symbounds.arithmetic.search.analyst import Analyst
from symbounds.arithmetic.search.floating import finds_point
from symbounds.arithmetic.search.forms import entangled
from symbounds.arithmetic.search.moves import EMPTY, elaborated, replays
from symbounds.arithmetic.search.points import PRECISION
from symbounds.arithmetic.search.prover import Calculator, Prover
from symbounds.arithmetic.search.regions import Region, region_of
from symbounds.arithmetic.search.relevance import is_loose, leaves, selections
from symbounds.arithmetic.search.separable import by_tangent_lines
from symbounds.certificates import balls
from symbounds.certificates.checker import Certificate, Proof, nodes, translator_for
from symbounds.certificates.formulas import FALSE, Formula
from symbounds.certificates.refusals import TooLarge
from symbounds.terms import Term

_REPLAY_BUDGET, _COSTS = 40, {"algebra": 4, "signs": 0, "boxes": 20, "cones": 20}
_POLYNOMIAL_BUDGET = 2_000_000
Facts = tuple[Formula, ...]
Sketched = tuple[Facts, Certificate]
"""Facts, of which the last denies a conjunct of the goal, and the sketch that refutes them."""
Budget = tuple[int, int, bool]
Search = Callable[[Facts, Formula], Certificate | None]


class ConjunctSearch:
    """Each search goes on from the conjunct at which the last one stopped. Those that are shown serve as facts."""

    def __init__(self, premises: Sequence[Term], goal: Term, whole: frozenset[Term] = frozenset()) -> None:
        translator = translator_for(whole)
        self._whole, self._wanted = whole, translator.statement(goal).conjuncts
        self._stated = [translator.statement(premise) for premise in premises]
        self._offers: dict[Formula, list[int]] = {}
        for position, premise in enumerate(self._stated):
            for fact in premise.conjuncts:
                self._offers.setdefault(fact, []).append(position)
        self._shown: dict[Formula, None] = {}
        self._options: dict[Formula, list[Facts]] = {}
        self._taken: dict[Formula, None] = {}
        self._certificates: list[Certificate] = []
        self._sketches: list[Sketched] = []

    def by_algebra(self) -> Proof | None:
        return self.by(_by_signs) or self.by(_by_algebra)

    def by_evaluation(self) -> Proof | None:
        return self.by(lambda facts, goal: None if leaves(goal) else Calculator().prove(region_of(*facts, ~goal)))

    def by_polynomials(self, patient: bool) -> Proof | None:
        return self.by(partial(_by_polynomials, patient))

    def by_tangent_lines(self, search: Callable[[Region], Certificate | None]) -> Proof | None:
        return self.by(
            lambda facts, goal: _by_algebra(facts, goal) or by_tangent_lines(region_of(*facts, ~goal), search)
        )

    def by_analysis(self, analyst: Analyst, budget: Budget) -> Proof | None:
        with balls.precision(PRECISION):
            return self.by(partial(_by_analysis, analyst, budget))

    def by(self, search: Search) -> Proof | None:
        for part in self._wanted[len(self._certificates) :]:
            if not _is_plainly_open(part) and self._accept((), part, _by_signs((), part)):
                continue
            if not self._prove(part, search):
                return None
            self._shown[part] = None
        proof = Proof(self._used(), tuple(self._certificates), self._whole, tuple(self._sketches))
        return proof if self._certificates else None

    def _prove(self, part: Formula, search: Search) -> bool:
        if part in self._offers:
            # n ≠ 0 is better had from n ≥ 1 than from some long premise that happens to divide by n.
            wanted = leaves(part)
            own = tuple(fact for fact in self._offers if leaves(self._stated[self._source(fact)]) <= wanted)
            if part in own or not own or not self._accept(own, part, _by_signs(own, part)):
                self._taken[part] = None
                self._certificates.append(Certificate("strike", (part, FALSE)))
            return True
        options = self._selections(part)
        searches: tuple[Search, ...] = (search,) if search is _by_signs else (_by_signs, search)
        return any(self._accept(facts, part, each(facts, part)) for each in searches for facts in options)

    def _selections(self, part: Formula) -> list[Facts]:
        if part not in self._options:
            self._options[part] = list(selections(tuple(dict.fromkeys((*self._offers, *self._shown))), part))
        return self._options[part]

    def _accept(self, facts: Facts, part: Formula, certificate: Certificate | None) -> bool:
        if certificate is not None:
            facts = self._needed(facts, part, certificate)
            self._taken.update((fact, None) for fact in facts if fact not in self._shown)
            self._certificates.append(elaborated(region_of(*facts, ~part), certificate))
            self._sketches.append(((*facts, ~part), certificate))
        return certificate is not None

    def _source(self, fact: Formula) -> int:
        """The shortest premise that states a fact."""
        offers = self._offers[fact]
        return offers[0] if len(offers) == 1 else min(offers, key=lambda k: len(self._stated[k].atoms))

    def _used(self) -> tuple[int, ...]:
        """A premise for each fact that was taken from them."""
        used: set[int] = set()
        for fact in sorted(self._taken, key=lambda fact: len(self._offers[fact])):
            if used.isdisjoint(self._offers[fact]):
                used.add(self._source(fact))
        return tuple(sorted(used))

    def _needed(self, facts: Facts, part: Formula, certificate: Certificate) -> Facts:
        """Drops each premise without which the same certificate is still accepted, as far as that is cheap."""
        paid = {self._offers[fact][0] for fact in self._taken if len(self._offers[fact]) == 1}
        new = (fact for fact in facts if fact not in self._shown and fact not in self._taken)
        source = {fact: self._source(fact) for fact in new if paid.isdisjoint(self._offers[fact])}

        def without(*dropped: int) -> Facts:
            return tuple(fact for fact in facts if source.get(fact) not in dropped)

        spare = sorted(set(source.values()), key=lambda k: (len(self._stated[k].atoms), k), reverse=True)
        with suppress(TooLarge):
            spare = [k for k in spare if not is_loose(without(k), part)]
            if any(node.rule == "algebra" for node in nodes(certificate)):
                spare = [k for k in spare if not finds_point((*without(k), ~part), 4)]
                if len(spare) > 1 and _replays(without(*spare), part, certificate):
                    return without(*spare)
            cost = 1 + sum(_COSTS.get(node.rule, 1) for node in nodes(certificate))
            for k in spare[: max(2, _REPLAY_BUDGET // cost) if cost < 3 * _REPLAY_BUDGET else 0]:
                if _replays(without(k), part, certificate):
                    facts = without(k)
        return facts


def _is_plainly_open(part: Formula) -> bool:
    return part.op == "sign" and part.poly.affine and not part.poly.integer


@lru_cache(maxsize=512)
def _by_signs(facts: Facts, goal: Formula) -> Certificate | None:
    return EMPTY if region_of(*facts, ~goal).empty else None


@lru_cache(maxsize=512)
def _by_algebra(facts: Facts, goal: Formula) -> Certificate | None:
    return None if finds_point((*facts, ~goal), 3) else Prover().prove(region_of(*facts, ~goal))


def _by_polynomials(patient: bool, facts: Facts, goal: Formula) -> Certificate | None:
    """In one or two variables analysis is usually quicker, and has its first turn before this."""
    waits = len(leaves(goal)) <= 2 and not patient
    if (found := _by_algebra(facts, goal)) or waits or any(entangled(part.poly) for part in goal.relations()):
        return found
    return _by_polynomial_search(facts, goal)


@lru_cache(maxsize=64)
def _by_polynomial_search(facts: Facts, goal: Formula) -> Certificate | None:
    from symbounds.arithmetic.search import polynomial

    return polynomial.prove(region_of(*facts, ~goal), _POLYNOMIAL_BUDGET)


def _by_analysis(analyst: Analyst, budget: Budget, facts: Facts, goal: Formula) -> Certificate | None:
    analyst.restart(*budget)
    return _by_algebra(facts, goal) or analyst.prove(region_of(*facts, ~goal))


def _replays(facts: Facts, goal: Formula, sketch: Certificate) -> bool:
    return replays(region_of(*facts, ~goal), sketch)
