"""Proofs of a whole entailment by the rules of `checker`."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache, partial

from symbounds.arithmetic import explaining
from symbounds.arithmetic.outcome import Outcome
from symbounds.arithmetic.search.analyst import Analyst
from symbounds.arithmetic.search.floating import finds_point
from symbounds.arithmetic.search.points import PRECISION
from symbounds.arithmetic.search.prover import EMPTY, Prover
from symbounds.arithmetic.search.relevance import is_loose, leaves, selections
from symbounds.certificates import balls
from symbounds.certificates.cases import Case
from symbounds.certificates.checker import Certificate, accepts
from symbounds.certificates.formulas import TRUE, Formula
from symbounds.certificates.limits import OutOfTime, TooLarge
from symbounds.certificates.translation import Translator
from symbounds.terms import Term

_REPLAY_BUDGET = 40
Facts = tuple[Formula, ...]
Budget = tuple[int, int, bool]
Search = Callable[[Facts, Formula], Certificate | None]


class Attempt:
    """Proves the conjuncts of a goal in turn. A guard comes before what it guards, so each is true once it is shown
    not to be false, and then serves as a fact for the next."""

    def __init__(self, premises: Sequence[Term], goal: Term, translator: Translator) -> None:
        self._open = [
            part for part in translator.statement(goal).conjuncts if _is_plainly_open(part) or not _by_signs((), part)
        ]
        self._stated = [translator.statement(premise) for premise in premises] if self._open else []
        self._offers: dict[Formula, list[int]] = {}
        for position, premise in enumerate(self._stated):
            for fact in premise.conjuncts:
                self._offers.setdefault(fact, []).append(position)
        self._shown: dict[Formula, None] = {}
        self._options: dict[Formula, list[Facts]] = {}
        self._taken: dict[Formula, None] = {}
        self._proofs: list[explaining.Proof] = []

    def by_routine(self) -> Outcome | None:
        return self._run(_by_signs) or self._run(_by_routine)

    def by_analysis(self, analyst: Analyst, budget: Budget) -> Outcome | None:
        with balls.precision(PRECISION):
            return self._run(partial(_by_analysis, analyst, budget))

    def _run(self, search: Search) -> Outcome | None:
        while self._open:
            if not self._prove(self._open[0], search):
                return None
            self._shown[self._open.pop(0)] = None
        return Outcome("proved", self._used(), explain=partial(explaining.proof, self._proofs))

    def _prove(self, part: Formula, search: Search) -> bool:
        if part in self._offers:
            # n ≠ 0 is better had from n ≥ 1 than from some long premise that happens to divide by n.
            wanted = leaves(part)
            own = tuple(fact for fact in self._offers if leaves(self._stated[self._source(fact)]) <= wanted)
            if part in own or not own or not self._accept(own, part, _by_signs(own, part)):
                self._taken[part] = None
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
            self._proofs.append((facts, part, certificate))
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
        with suppress(OutOfTime, TooLarge):
            spare = [k for k in spare if not is_loose(without(k), part)]
            if _asks_z3(certificate):
                spare = [k for k in spare if not finds_point((*without(k), ~part), 4)]
                if len(spare) > 1 and _replays(without(*spare), part, certificate):
                    return without(*spare)
            for k in spare[: max(2, _REPLAY_BUDGET // _size(certificate))]:
                if _replays(without(k), part, certificate):
                    facts = without(k)
        return facts


def _is_plainly_open(part: Formula) -> bool:
    return part.op == "sign" and part.poly.affine and not part.poly.integer


def _asks_z3(certificate: Certificate) -> bool:
    return certificate.rule == "algebra" or any(map(_asks_z3, certificate.children))


def _size(certificate: Certificate) -> int:
    own = 4 if certificate.rule == "algebra" else 1
    return own + sum(_size(child) for child in certificate.children if child is not EMPTY)


def _checked(prover: Prover, facts: Facts, goal: Formula) -> Certificate | None:
    case = Case((*facts, ~goal))
    certificate = prover.prove(case)
    return certificate if certificate and accepts(case, certificate) else None


@lru_cache(maxsize=16384)
def _by_signs(facts: Facts, goal: Formula) -> Certificate | None:
    return EMPTY if goal is TRUE or Case((*facts, ~goal)).empty else None


@lru_cache(maxsize=16384)
def _by_routine(facts: Facts, goal: Formula) -> Certificate | None:
    return None if finds_point((*facts, ~goal), 3) else _checked(Prover(), facts, goal)


def _by_analysis(analyst: Analyst, budget: Budget, facts: Facts, goal: Formula) -> Certificate | None:
    analyst.restart(*budget)
    return _by_routine(facts, goal) or _checked(analyst, facts, goal)


@lru_cache(maxsize=16384)
def _replays(facts: Facts, goal: Formula, certificate: Certificate) -> bool:
    if certificate is EMPTY:
        return _by_signs(facts, goal) is not None
    return accepts(Case((*facts, ~goal)), certificate)
