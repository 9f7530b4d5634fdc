"""The full search, for what is not routine: counterexamples and analysis by turns, with growing budgets."""

from collections.abc import Sequence
from contextlib import suppress

from symbounds.arithmetic.attempts import Attempt, Budget
from symbounds.arithmetic.deducing import Problem, by_algebra, deduced, is_opaque, problem
from symbounds.arithmetic.outcome import Line, Outcome
from symbounds.arithmetic.refutation import Refuter, is_plain
from symbounds.arithmetic.search.analyst import Analyst
from symbounds.arithmetic.search.floating import walk
from symbounds.arithmetic.search.points import PRECISION
from symbounds.certificates import balls, smt
from symbounds.certificates.cases import Case
from symbounds.certificates.checker import Certificate
from symbounds.certificates.deduction import Search
from symbounds.certificates.evaluation import truth
from symbounds.certificates.formulas import TRUE
from symbounds.certificates.limits import OutOfTime, OutOfWork, TooLarge, seconds_left, time_limit, work_limit
from symbounds.certificates.polynomials import LEAVES
from symbounds.certificates.translation import FOLDING, OPEN
from symbounds.terms import Term

_PASSES = ((40, 2, False), 400), ((250, 3, False), 1200), ((700, 4, True), 2400)
"""The budget of each search for a proof of a plain claim, and the number of points to draw after it."""
_MODEST, _GENEROUS = (80, 2, False), (300, 4, False)
_TURNS_WITH_UNKNOWNS = 28_000
_FEW_LEAVES, _EXPLAINING_SECONDS, _MAX_REMEMBERED = 3, 2.0, 1024
_BY_ROUTINE: tuple[Line, ...] = (("This follows case by case, from signs and by adding multiples of the givens.",),)
_BY_ANALYSIS: tuple[Line, ...] = (("This follows case by case, by eliminating unknowns and then by analysis.",),)
_answers: dict[tuple[tuple[Term, ...], Term, Problem], Outcome | None] = {}


def settle(premises: tuple[Term, ...], goal: Term) -> Outcome | None:
    """Equal terms can differ in what is named, so the folded problem is part of the key."""
    key = premises, goal, problem(premises, goal, FOLDING)
    if key in _answers:
        return _answers[key]
    outcome = _settled(*key)
    # A refutation quotes the goal as it was written, which an equal goal may not be.
    if outcome is None or outcome.verdict != "refuted":
        if len(_answers) >= _MAX_REMEMBERED:
            _answers.clear()
        _answers[key] = outcome
    return outcome


def _settled(premises: tuple[Term, ...], goal: Term, folded: Problem) -> Outcome | None:
    opened = problem(premises, goal, OPEN)
    refuter = Refuter(premises, goal, _is_equal)
    if is_opaque(opened):
        with suppress(OutOfWork), work_limit(_TURNS_WITH_UNKNOWNS):
            outcome = refuter.sample(40) or _closed(goal) or _clash(opened)
            return outcome or _with_unknowns(premises, goal, refuter, folded, opened)
        seconds_left()  # If it was the caller's budget that ran out, that is no answer to remember.
        return None
    attempt = Attempt(premises, goal, OPEN)
    if outcome := attempt.by_routine() or _closed(goal) or refuter.sample(40) or _clash(opened):
        return outcome
    smt.start_afresh()
    analyst = Analyst()
    for budget, samples in _PASSES:
        outcome = attempt.by_analysis(analyst, budget) or refuter.near(analyst.models, analyst.points)
        if outcome := outcome or refuter.sample(samples, samples // 50):
            return outcome
        if budget == _PASSES[0][0] and (outcome := _deduced(opened, _modestly)):
            return outcome
    return None


def _with_unknowns(
    premises: tuple[Term, ...], goal: Term, refuter: Refuter, folded: Problem, opened: Problem
) -> Outcome | None:
    """Analysis gets only what is left once the linear unknowns are gone, and named terms stay whole at first."""
    if outcome := _deduced(folded, by_algebra):
        return outcome
    smt.start_afresh()
    if outcome := _deduced(folded, _modestly) or refuter.sample(200, 2):
        return outcome
    outcome = _deduced(opened, _modestly) or Attempt(premises, goal, FOLDING).by_routine()
    return outcome or _deduced(folded, _generously)


def _clash(facts: Problem) -> Outcome | None:
    """Premises that clash prove anything, however little they have to do with the goal."""
    if facts[-1] is TRUE or walk(facts[:-1], 20, {}) is not None:
        return None
    return _deduced((*facts[:-1], TRUE), _modestly)


def _deduced(facts: Problem, stronger: Search) -> Outcome | None:
    used = deduced(facts, stronger)
    return None if used is None else Outcome("proved", used, explain=lambda: _BY_ANALYSIS)


def _analysed(case: Case, budget: Budget) -> Certificate | None:
    analyst = Analyst()
    analyst.restart(*budget)
    with balls.precision(PRECISION):
        return analyst.prove(case)


def _modestly(case: Case) -> Certificate | None:
    return by_algebra(case) or _analysed(case, _MODEST)


def _generously(case: Case) -> Certificate | None:
    few = sum(factor.kind in LEAVES for factor in case.atoms) <= _FEW_LEAVES
    return _modestly(case) or (_analysed(case, _GENEROUS) if few else None)


def _closed(goal: Term) -> Outcome | None:
    if not goal.free and is_plain(goal) and truth(goal, {}, _is_equal):
        return Outcome("proved", explain=lambda: (("There are no variables, and ball arithmetic settles it.",),))
    return None


def _is_equal(equation: Term) -> bool:
    facts = problem((), equation, OPEN)
    return deduced(facts, None) is not None or Attempt((), equation, OPEN).by_routine() is not None


def explained(premises: Sequence[Term], goal: Term) -> tuple[Line, ...]:
    """A routine proof keeps no record of its steps, so one is sought that does."""
    with suppress(OutOfTime, TooLarge, RecursionError, OverflowError), time_limit(_EXPLAINING_SECONDS):
        if outcome := Attempt(premises, goal, OPEN).by_routine():
            return outcome.explanation
    return _BY_ROUTINE
