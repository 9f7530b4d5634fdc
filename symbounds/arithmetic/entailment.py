"""The entry points. "proved" is answered here and nowhere else, and only when the checker accepts a certificate."""

from collections.abc import Sequence
from functools import lru_cache

from symbounds.arithmetic.limits import OutOfTime, TooLarge, time_limit
from symbounds.arithmetic.outcome import Effort, Outcome
from symbounds.arithmetic.search.prover import SIGNS, Prover
from symbounds.arithmetic.search.relevance import Facts, selections
from symbounds.arithmetic.trusted.cases import Case
from symbounds.arithmetic.trusted.formulas import TRUE, Formula
from symbounds.arithmetic.trusted.rules import Certificate, accepts
from symbounds.arithmetic.trusted.translation import FOLDING, OPEN, Translator
from symbounds.errors import SortError
from symbounds.terms import FALSE, PROP, Term

_BACKSTOP_SECONDS = 60.0


def entails(
    premises: Sequence[Term], goal: Term, effort: Effort = Effort.FULL, timeout: float | None = None
) -> Outcome:
    """Whether the goal is true wherever all the premises are. `timeout` is in seconds."""
    if any(statement.sort != PROP for statement in (*premises, goal)):
        raise SortError("the premises and the goal must be statements")
    try:
        with time_limit(_BACKSTOP_SECONDS if timeout is None else timeout):
            for translator, level in ((OPEN, 0), (FOLDING, 1), (OPEN, 1), (FOLDING, 2), (OPEN, 2)):
                if level == 2 and effort is Effort.QUICK:
                    break
                used = _prove(premises, goal, translator, level)
                if used is not None:
                    return Outcome("proved", used)
    except (OutOfTime, TooLarge, RecursionError):
        pass
    return Outcome("unknown")


def contradictory(premises: Sequence[Term]) -> tuple[int, ...] | None:
    """The positions of some premises that cannot all be true, if a quick look finds any."""
    outcome = entails(premises, FALSE, Effort.QUICK)
    return outcome.used if outcome.proved else None


def _prove(premises: Sequence[Term], goal: Term, translator: Translator, level: int) -> tuple[int, ...] | None:
    wanted = translator.statement(goal)
    if wanted is TRUE:
        return ()
    facts: Facts = {}
    for position, premise in enumerate(premises):
        for fact in translator.statement(premise).conjuncts:
            if fact not in facts:
                facts[fact] = frozenset((position,))
    used: frozenset[int] = frozenset()
    for part in wanted.conjuncts:
        if _closes((), part, 0):
            continue
        if part in facts:
            used |= facts[part]
            continue
        for chosen in selections(facts, part) if part.atoms else [facts]:
            if needed := next((k + 1 for k in range(level + 1) if _closes(tuple(chosen), part, k)), 0):
                break
        else:
            return None
        for source in sorted(frozenset().union(*chosen.values()) - used, reverse=True):
            fewer = {fact: sources for fact, sources in chosen.items() if source not in sources}
            if _closes(tuple(fewer), part, min(needed - 1, 1)):
                chosen = fewer
        facts[part] = frozenset().union(*chosen.values())
        used |= facts[part]
    return tuple(sorted(used))


@lru_cache(maxsize=16384)
def _closes(facts: tuple[Formula, ...], goal: Formula, level: int) -> Certificate | None:
    if level and (easy := _closes(facts, goal, level - 1)):
        return easy
    case = Case((*facts, ~goal))
    certificate = SIGNS if case.empty else Prover(level == 2).prove(case) if level else None
    return certificate if certificate and accepts(case, certificate) else None
