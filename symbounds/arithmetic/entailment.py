"""The entry points. "proved" is answered here and nowhere else: on a certificate that the checker accepts, or on
the value of a goal that has no variables."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache, partial

from symbounds.arithmetic import explaining
from symbounds.arithmetic.limits import OutOfTime, TooLarge, time_limit
from symbounds.arithmetic.outcome import Effort, Outcome
from symbounds.arithmetic.refutation import Refuter, is_plain
from symbounds.arithmetic.search.analyst import Analyst
from symbounds.arithmetic.search.floating import finds_point
from symbounds.arithmetic.search.points import PRECISION
from symbounds.arithmetic.search.prover import EMPTY, Prover
from symbounds.arithmetic.search.relevance import selections
from symbounds.arithmetic.trusted import balls
from symbounds.arithmetic.trusted.cases import Case
from symbounds.arithmetic.trusted.checker import Certificate, accepts
from symbounds.arithmetic.trusted.evaluation import truth
from symbounds.arithmetic.trusted.formulas import TRUE, Formula
from symbounds.arithmetic.trusted.translation import FOLDING, OPEN, Translator
from symbounds.errors import SortError
from symbounds.terms import FALSE, PROP, Term

_BACKSTOP_SECONDS, _REPLAY_BUDGET = 60.0, 40
Facts = tuple[Formula, ...]
Search = Callable[[Facts, Formula], Certificate | None]


def entails(
    premises: Sequence[Term], goal: Term, effort: Effort = Effort.FULL, timeout: float | None = None
) -> Outcome:
    """Whether the goal is true wherever all the premises are. `timeout` is in seconds."""
    if any(statement.sort != PROP for statement in (*premises, goal)):
        raise SortError("the premises and the goal must be statements")
    reason = "No proof and no counterexample was found."
    try:
        with time_limit(_BACKSTOP_SECONDS if timeout is None else timeout):
            attempt = _Attempt(premises, goal, OPEN)
            outcome = attempt.run(_by_signs) or attempt.run(_by_routine)
            if outcome is None and effort is Effort.FULL:
                outcome = _in_full(attempt)
            if outcome:
                return outcome
    except OutOfTime:
        reason = "The time limit was reached."
    except (TooLarge, RecursionError, OverflowError):
        reason = "The claim is too large or too deeply nested."
    return Outcome("unknown", explain=lambda: ((reason,),))


def contradictory(premises: Sequence[Term]) -> tuple[int, ...] | None:
    """The positions of some premises that cannot all be true, if a quick look finds any."""
    outcome = entails(premises, FALSE, Effort.QUICK)
    return outcome.used if outcome.proved else None


def _in_full(attempt: "_Attempt") -> Outcome | None:
    premises, goal = attempt.premises, attempt.goal
    if not goal.free and is_plain(goal) and truth(goal, {}, _is_equal):
        return Outcome("proved", explain=lambda: (("There are no variables, and ball arithmetic settles it.",),))
    refuter = Refuter(premises, goal, _is_equal)
    if outcome := refuter.sample(40):
        return outcome
    attempts = [attempt]
    if FOLDING.statement(goal) != OPEN.statement(goal):
        attempts.insert(0, _Attempt(premises, goal, FOLDING))
    analyst = Analyst()
    for budget, samples in (((100, 2, False), 400), ((600, 4, True), 3000)):
        for each in attempts:
            with balls.precision(PRECISION):
                outcome = each.run(partial(_by_analysis, analyst, budget))
            if outcome := outcome or refuter.near(analyst.models, analyst.points):
                return outcome
        if outcome := refuter.sample(samples, samples // 50):
            return outcome
    return None


def _is_equal(equation: Term) -> bool:
    return entails((), equation, Effort.QUICK).proved


class _Attempt:
    """Proves the conjuncts of a goal in turn. Each then serves as a fact for the next."""

    def __init__(self, premises: Sequence[Term], goal: Term, translator: Translator) -> None:
        self.premises, self.goal = premises, goal
        self._open = [part for part in translator.statement(goal).conjuncts if not _by_signs((), part)]
        self._sources: dict[Formula, frozenset[int]] = {}
        self._used: frozenset[int] = frozenset()
        self._proofs: list[tuple[Facts, Formula, Certificate]] = []
        for position, premise in enumerate(premises if self._open else ()):
            for fact in translator.statement(premise).conjuncts:
                if fact not in self._sources:
                    self._sources[fact] = frozenset((position,))

    def run(self, search: Search) -> Outcome | None:
        while self._open:
            part = self._open[0]
            if part not in self._sources and not self._prove(part, search):
                return None
            self._used |= self._sources[self._open.pop(0)]
        return Outcome("proved", tuple(sorted(self._used)), explain=partial(explaining.proof, self._proofs))

    def _prove(self, part: Formula, search: Search) -> bool:
        options = list(selections(tuple(self._sources), part))
        for each in dict.fromkeys((_by_signs, search)):
            for facts in options:
                if certificate := each(facts, part):
                    facts = self._needed(facts, part, certificate)
                    self._sources[part] = frozenset().union(*(self._sources[fact] for fact in facts))
                    self._proofs.append((facts, part, certificate))
                    return True
        return False

    def _needed(self, facts: Facts, part: Formula, certificate: Certificate) -> Facts:
        """Drops each premise without which the same certificate is still accepted, as far as that is cheap."""

        def without(*dropped: int) -> Facts:
            return tuple(fact for fact in facts if self._sources[fact].isdisjoint(dropped))

        sources = sorted(frozenset().union(*(self._sources[fact] for fact in facts)) - self._used, reverse=True)
        with suppress(OutOfTime, TooLarge):
            if _asks_z3(certificate):
                sources = [source for source in sources if not finds_point((*without(source), ~part), 4)]
                if len(sources) > 1 and _replays(without(*sources), part, certificate):
                    return without(*sources)
            for source in sources[: max(2, _REPLAY_BUDGET // _size(certificate))]:
                if _replays(without(source), part, certificate):
                    facts = without(source)
        return facts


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


def _by_analysis(analyst: Analyst, budget: tuple[int, int, bool], facts: Facts, goal: Formula) -> Certificate | None:
    analyst.restart(*budget)
    return _by_routine(facts, goal) or _checked(analyst, facts, goal)


@lru_cache(maxsize=16384)
def _replays(facts: Facts, goal: Formula, certificate: Certificate) -> bool:
    if certificate is EMPTY:
        return _by_signs(facts, goal) is not None
    return accepts(Case((*facts, ~goal)), certificate)
