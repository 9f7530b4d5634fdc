"""The search for what is not routine: counterexamples and proofs by turns, with growing budgets."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

from symbounds.arithmetic import explaining
from symbounds.arithmetic.conjunct_search import Budget, ConjunctSearch
from symbounds.arithmetic.outcome import Line, Outcome
from symbounds.arithmetic.quick_search import Problem, by_algebra, deduced, is_opaque, problem
from symbounds.arithmetic.refutation import Refuter
from symbounds.arithmetic.search.analyst import Analyst
from symbounds.arithmetic.search.floating import walk
from symbounds.arithmetic.search.points import PRECISION
from symbounds.arithmetic.search.regions import Region
from symbounds.arithmetic.search.relevance import leaves
from symbounds.arithmetic.unknowns import kept_whole
from symbounds.certificates import balls, smt
from symbounds.certificates.checker import Certificate, Proof, check
from symbounds.certificates.formulas import TRUE
from symbounds.certificates.polynomials import Atom
from symbounds.certificates.refusals import TooLarge
from symbounds.limits import OutOfTime, OutOfWork, seconds_left, time_limit, work_limit
from symbounds.terms import Term

_PASSES = ((40, 2, False), 400), ((250, 3, False), 1200), ((700, 4, True), 2400)
"""The budget of each search for a proof by analysis, and the number of points to draw after it."""
_MODEST: Budget = 80, 2, False
_TURNS_OF_ELIMINATION, _EXPLAINING_SECONDS = 28_000, 2.0


def findings(premises: tuple[Term, ...], goal: Term) -> Iterator[Proof | Outcome]:
    # A refutation quotes the goal as it was written, which an equal goal may not be: hence its identity in the key.
    if found := _settled(premises, goal, id(goal), kept_whole((*premises, goal))):
        yield found


@lru_cache(maxsize=256)
def _settled(premises: tuple[Term, ...], goal: Term, _: int, whole: frozenset[Term]) -> Proof | Outcome | None:
    opened = problem(premises, goal)
    refuter = Refuter(premises, goal, _is_equal)
    found: Proof | Outcome | None
    if is_opaque(opened):
        with suppress(OutOfWork), work_limit(_TURNS_OF_ELIMINATION):
            if found := refuter.sample(40) or _by_elimination(premises, goal, whole, refuter):
                return found
        seconds_left()  # If it was the caller's budget that ran out, that is no answer to remember.
    search = ConjunctSearch(premises, goal, whole)
    if found := search.by_algebra() or search.by_evaluation() or refuter.sample(40) or _by_clash(opened):
        return found
    smt.start_afresh()
    if found := refuter.near(_diagonal(opened), ()) or search.by_tangent_lines(_modestly):
        return found
    analyst = Analyst()
    for round_, (budget, samples) in enumerate(_PASSES):
        found = search.by_polynomials(patient=round_ > 0) or search.by_analysis(analyst, budget)
        found = found or refuter.near(analyst.models, analyst.points)
        if found := found or refuter.sample(samples, samples // 50):
            return found
        if round_ == 0 and (found := deduced(opened, _modestly)):
            return found
    return None


def _by_elimination(
    premises: tuple[Term, ...], goal: Term, whole: frozenset[Term], refuter: Refuter
) -> Proof | Outcome | None:
    """Opaque terms are mostly linear, so analysis first gets only what is left once they are eliminated."""
    folded, opened = problem(premises, goal, whole), problem(premises, goal)
    if proof := _by_clash(opened) or deduced(folded, by_algebra, whole):
        return proof
    smt.start_afresh()
    return deduced(folded, _modestly, whole) or refuter.sample(200, 2) or deduced(opened, _modestly)


def _diagonal(facts: Problem) -> list[dict[Atom, float]]:
    """A symmetric claim is tightest where its variables are equal, and a draw under a constraint seldom lands there."""
    unknowns = frozenset().union(*map(leaves, facts))
    points = (walk(facts, 0, dict.fromkeys(unknowns, value)) for value in (1, 1 / 2, 1 / 3, 1 / 4, 2 / 3, 2, 3))
    return [point for point in points if point]


def _by_clash(facts: Problem) -> Proof | None:
    """Premises that clash prove anything, however little they have to do with the goal."""
    if facts[-1] is TRUE or walk(facts[:-1], 20, {}) is not None:
        return None
    return deduced((*facts[:-1], TRUE), _modestly)


def _modestly(case: Region) -> Certificate | None:
    if certificate := by_algebra(case):
        return certificate
    analyst = Analyst()
    analyst.restart(*_MODEST)
    with balls.precision(PRECISION):
        return analyst.prove(case)


def _identity(equation: Term) -> Proof | None:
    return deduced(problem((), equation), None) or ConjunctSearch((), equation).by_algebra()


def _is_equal(equation: Term) -> bool:
    return check((), equation, _identity(equation)) is not None


def explained(premises: Sequence[Term], goal: Term, proof: Proof) -> tuple[Line, ...]:
    """The routine search takes many small steps. If a proof in a few large ones is quickly found, that is told."""
    if proof.notes is None:
        premises, shorter = [premises[position] for position in proof.used], None
        with suppress(OutOfTime, TooLarge, RecursionError, OverflowError), time_limit(_EXPLAINING_SECONDS):
            shorter = ConjunctSearch(premises, goal).by_algebra()
        if shorter is None:
            return explaining.summary(proof)
        proof = shorter
    return explaining.proof(proof.notes)
