"""The order of a search: the plainest model, then simple ones drawn at random, and only then the optimiser."""

import itertools
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from random import Random

from symbounds.limits import OutOfTime, time_limit
from symbounds.models.binding import free_variables
from symbounds.models.certification import certify, guesses
from symbounds.models.drawing import Drawer, Drawn
from symbounds.models.model import Model
from symbounds.models.patterns import is_about_all_paths
from symbounds.models.search.coin_models import further_attempts
from symbounds.models.search.first_coordinate import assignments, noises, on_numbers_alone, on_the_line
from symbounds.models.search.restatement import Restatement
from symbounds.models.search.shrinking import is_easy, model_cost, shrunk
from symbounds.models.search.witness import FoundModel, witness_from
from symbounds.terms import FALSE, ONE, Term, substitute

FORMULA_TURNS, FORMULA_EFFORT = 3, 0.15
MOST_ATTEMPTS, MOST_STEPS, MOST_UNDECIDED = 120, 8000, 4
FURTHER_ATTEMPTS, FURTHER_STEPS = 300, 400_000
"""For each second of the search."""
PLAINEST, MOST_PROCESS_FORMULAS = 4, 3
LEAST_SECONDS, SHRINKING_SECONDS, MOST_RESTARTS = 0.1, 1.0, 3
SECONDS_FOR_A_HYPOTHESIS = 0.001


def counterexample(claim: Term, hypotheses: list[Term], seconds: float, seed: int, patience: float = 1) -> Model | None:
    def tables(special: Term, assumed: list[Term], turn: int) -> Model | None:
        return _with_tables(special, assumed, 0, seed + turn, seconds / 2, FORMULA_EFFORT)

    if seconds and (model := _with_formulas(claim, hypotheses, seconds, tables)):
        return model
    return _with_tables(claim, hypotheses, seconds, seed, max(patience * seconds, LEAST_SECONDS))


def _with_formulas(
    claim: Term, hypotheses: list[Term], seconds: float, tables: Callable[[Term, list[Term], int], Model | None]
) -> Model | None:
    """`tables` finds the rest of a model, once the functions of vectors are formulas."""
    with suppress(OutOfTime), time_limit(seconds + SHRINKING_SECONDS):
        dimension, (noise, centred), fits = on_the_line(hypotheses), noises(hypotheses, claim), cache(_is_plainly_met)
        for turn, formulas in itertools.product(range(FORMULA_TURNS), assignments(hypotheses)):
            functions = {f: formula.function(f.sort, noise.get(f)) for f, formula in formulas.items()}
            special, *assumed = (substitute(s, functions | dict.fromkeys(dimension, ONE)) for s in (claim, *hypotheses))
            if not all(map(fits, on_numbers_alone(assumed))):
                continue
            if found := tables(special, assumed if turn % 2 else [*assumed, *centred], turn):
                noisy = {f: formulas[f]._replace(noise=tuple(found.values[c].entries)) for f, c in noise.items()}
                rest = {v: value for v, value in found.values.items() if v not in noise.values()}
                unread = {v: guesses(v, found)[0] for v in free_variables([claim])}  # A formula may be constant.
                whole = replace(found, values={**unread, **rest, **formulas, **noisy, **dimension})
                if result := certify(claim, hypotheses, whole, literal=True):
                    return result.model
    return None


def _is_plainly_met(hypothesis: Term) -> bool:
    return any(attempt.truth for attempt in Drawer([], [hypothesis]).plainest())


def _with_tables(
    claim: Term, hypotheses: list[Term], seconds: float, seed: int, least: float = LEAST_SECONDS, effort: float = 0
) -> Model | None:
    problem, found = Restatement(claim, hypotheses), None
    effort = effort or seconds
    further = _within(further_attempts(problem, Random(seed)), int(effort * FURTHER_ATTEMPTS), effort * FURTHER_STEPS)
    witnesses = _witnesses(problem, itertools.chain(_simple_attempts(problem, Random(seed)), further))
    with suppress(OutOfTime), time_limit(max(seconds, least)):
        for witness in witnesses:
            found = witness if witness.is_plain else found or witness
            if witness.is_plain:
                break
        else:
            found = _optimised(problem, seconds, seed, found)
    if found is None:
        return None
    with time_limit(SHRINKING_SECONDS):
        best = shrunk(problem, found)
        # Shrinking can get stuck at awkward numbers, and then another start may do better.
        for _ in range(MOST_RESTARTS):
            if is_easy(best) or (other := next((one for one in witnesses if one.is_plain), None)) is None:
                break
            best = min(best, shrunk(problem, other), key=model_cost)
    return best


def _witnesses(problem: Restatement, attempts: Iterator[Drawn]) -> Iterator[FoundModel]:
    for attempt in attempts:
        if attempt.truth and (witness := witness_from(problem, attempt.model)):
            yield witness


def model_of(hypotheses: list[Term], seconds: float, seed: int) -> Model | None:
    def tables(_: Term, assumed: list[Term], turn: int) -> Model | None:
        return None if turn or next(tries, None) is None else _tabulated(assumed, 0, seed)

    tries = iter(range(MOST_PROCESS_FORMULAS) if _has_process(hypotheses) else itertools.count())

    return _with_formulas(FALSE, hypotheses, seconds, tables) or _tabulated(hypotheses, seconds, seed)


def _has_process(hypotheses: list[Term]) -> bool:
    return any(node.op == "process" for hypothesis in hypotheses for node in hypothesis.walk())


def _tabulated(hypotheses: list[Term], seconds: float, seed: int) -> Model | None:
    problem, undecided = Restatement(FALSE, hypotheses), 0
    with suppress(OutOfTime), time_limit(max(seconds, LEAST_SECONDS, SECONDS_FOR_A_HYPOTHESIS * len(hypotheses))):
        further = _within(further_attempts(problem, Random(seed)), MOST_ATTEMPTS if seconds else 0, 4 * MOST_STEPS)
        # No random table sees only the past.
        is_hopeless = _has_process(hypotheses) and any(map(is_about_all_paths, hypotheses))
        simple = itertools.islice(_simple_attempts(problem, Random(seed)), PLAINEST if is_hopeless else None)
        for attempt in itertools.chain(simple, further):
            if attempt.truth and not problem.definitions:
                return attempt.model
            if attempt.truth and (witness := witness_from(problem, attempt.model)):
                return witness.model
            # The optimiser cannot help with a hypothesis that no finite model decides, such as one on a Gaussian.
            undecided += attempt.truth is None
            if undecided == (MOST_UNDECIDED if seconds else MOST_UNDECIDED // 2):
                return None
        found = _optimised(problem, seconds, seed, None)
        return found and found.model
    return None


def _simple_attempts(problem: Restatement, random: Random) -> Iterator[Drawn]:
    return _within(problem.attempts(random), MOST_ATTEMPTS, MOST_STEPS)


def _within(attempts: Iterator[Drawn], count: int, most_steps: float) -> Iterator[Drawn]:
    steps = 0
    for attempt in itertools.islice(attempts, count):
        yield attempt
        if (steps := steps + attempt.steps) > most_steps:
            return


def _optimised(problem: Restatement, seconds: float, seed: int, reserve: FoundModel | None) -> FoundModel | None:
    if not seconds:
        return reserve
    from symbounds.models.search.driver import Search  # NumPy is imported only now.

    return Search(problem, seconds, seed, reserve).run()
