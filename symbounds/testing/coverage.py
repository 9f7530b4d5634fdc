"""Whether a user's bound function fails no more often than δ, on learning problems that are hard for it."""

import json
import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any, Literal, NamedTuple

import numpy as np

from symbounds import numeric
from symbounds.errors import InputError, SymboundsError, printable
from symbounds.models import evaluate
from symbounds.notation.symbolic import to_term
from symbounds.settings.iid import standard
from symbounds.terms import Term
from symbounds.testing import learning, peeking, selections
from symbounds.testing.learning import Problem, check_sizes, problems
from symbounds.testing.peeking import Peeking
from symbounds.testing.searching import Callee, simplest
from symbounds.testing.selections import Selection

Target = Literal["|gap|", "gap", "risk"]
_OFFERED = ("n", "sigma", "delta", "kl", "density", "prior", "empirical_risk", "information", "leakage")
_LEVELS, _SLACK, _LISTED_SIZES = 4, 1e-9, 29
_LARGEST_EXACT_N = 10_000
_USUAL_LEVELS = (0.5, 0.05, 1e-3, 1e-6, 1e-9, 1e-12, 1e-30, 1e-100)
# A selection's probabilities are floats. Its failure must pass δ by far more than they can err.
_MARGIN = 1 + 1e-6


class Uncovered(SymboundsError, AssertionError):
    """In `problem`, the bound fails with probability `failure`, which is more than `delta`."""

    problem: Problem | Selection | Peeking
    delta: float
    failure: Fraction


class _Outcome(NamedTuple):
    words: str
    probability: Fraction
    value: float
    arguments: dict[str, Any]


class _Bound(NamedTuple):
    """The user's function, what it bounds, and for each of its parameters the name of the argument on offer."""

    callee: Callee
    of: Target
    taken: dict[str, str]

    def at(self, offered: Mapping[str, Any]) -> float:
        result = self.callee({name: offered[old] for name, old in self.taken.items()})
        return result if type(result) is float else float(np.asarray(result).item())

    def value(self, risk: Any, empirical: Any) -> float:
        return float(risk if self.of == "risk" else risk - empirical if self.of == "gap" else abs(risk - empirical))

    def failures(self, outcomes: Iterable[_Outcome], delta: float) -> list[tuple[_Outcome, str]]:
        failed = []
        for outcome in outcomes:
            offered = outcome.arguments | {"delta": delta}
            with np.errstate(all="ignore"):
                bound = self.at(offered)
            if not outcome.value <= bound + _SLACK:
                call = self.callee.written({name: offered[old] for name, old in self.taken.items()})
                failed.append((outcome, f"{self.of} = {outcome.value:.6g}, and {call} = {bound:.6g}"))
        return failed

    def outcome(self, words: str, probability: Any, risk: Any, empirical: Any, given: dict[str, Any]) -> _Outcome:
        arguments = given | {"empirical_risk": float(empirical)}
        return _Outcome(words, Fraction(probability), self.value(risk, empirical), arguments)


def assert_covers(
    function: Callable[..., Any],
    *,
    of: Target = "|gap|",
    names: Mapping[str, str] | None = None,
    anytime: bool = False,
    n: tuple[int, int] | None = None,
    delta: tuple[float, float] = (1e-12, 0.5),
    examples: int = 200,
    seed: int | None = 0,
) -> None:
    """Raise `Uncovered` if, in some problem, the function is below what it bounds with probability over δ.

    It gets those of n, sigma, delta, kl, density, prior, empirical_risk, information and leakage that it takes. With
    `density` or `prior` it is about one drawn hypothesis, and otherwise about the mean under the posterior.

    With `anytime` it is a confidence sequence: it must hold at all n together, and so at any stopping time.
    """
    __tracebackhide__ = True
    if of not in ("|gap|", "gap", "risk"):
        raise InputError(f"of is '|gap|', 'gap' or 'risk', not {of!r}")
    if not (isinstance(delta, tuple) and len(delta) == 2 and 0 < delta[0] <= delta[1] < 1):
        raise InputError(f"delta is a pair (low, high) with 0 < low ≤ high < 1, not {delta!r}")
    n = (2, peeking.HORIZON if anytime else selections.LARGEST_N) if n is None else n
    check_sizes(n, selections.LARGEST_N)
    keywords = {name: name for name in _OFFERED if name not in (names or {}).values()} | dict(names or {})
    if unknown := [old for old in keywords.values() if old not in _OFFERED]:
        raise InputError(f"names: there is no argument {unknown[0]!r}; there are {', '.join(_OFFERED)}")
    callee = Callee(function, keywords)
    bound = _Bound(callee, of, {name: keywords[name] for name in callee.takes})
    if "delta" not in bound.taken.values():
        raise InputError(f"{callee.name} must take delta, the probability with which it may fail")
    if anytime and (whole := {"information", "leakage"}.intersection(bound.taken.values())):
        raise InputError(
            f"{callee.name} takes {min(whole)}, which describes a fixed n and has no value at a stopping time"
        )
    # Small problems come first, since their failures can be checked by hand.
    if n[0] <= learning.LARGEST_N:
        small = problems((n[0], min(n[1], n[0] + _LISTED_SIZES - 1, learning.LARGEST_N)))
        found = simplest(small, lambda problem: _breach(bound, problem, delta) is not None, examples, seed)
        if found is not None:
            raise _breach(bound, found, delta) or InputError(
                f"{callee.name} gave two different results, so it cannot be tested"
            )
    levels = sorted({*delta, *(level for level in _USUAL_LEVELS if delta[0] <= level <= delta[1])}, reverse=True)
    for selection in selections.selections(*n, two_sided=of == "|gap|"):
        # Mutual information is a mean, so it is small if the algorithm overfits only a little more often than δ.
        shares = [2 * level for level in levels if level < 0.5] if "information" in bound.taken.values() else []
        for share in [1.0, *(share for share in shares if math.ldexp(share, -selection.bits) > 1e-300)]:
            if error := _breach_by_selection(bound, replace(selection, share=share), levels):
                raise error
    for watched in peeking.peekings(*n, two_sided=of == "|gap|") if anytime else ():
        for level in levels[:3]:
            if error := _breach_by_peeking(bound, watched, level):
                raise error


def _breach(bound: _Bound, problem: Problem, delta: tuple[float, float]) -> Uncovered | None:
    outcomes = list(_outcomes(bound, problem))
    for level in _levels(outcomes, *delta):
        failed = bound.failures(outcomes, level)
        failure = sum((outcome.probability for outcome, _ in failed), Fraction(0))
        if failure > level and evaluate(_sub_gaussian(), problem.model()):
            return _report(bound, problem, level, failure, failed)
    return None


def _breach_by_selection(bound: _Bound, selection: Selection, levels: list[float]) -> Uncovered | None:
    """A bound that fails too often fails where the worst outcomes reach δ. Only then are they all added up."""
    errors, chances = selection.law()
    tails, given = np.cumsum(chances), selection.measures

    def outcome(place: int) -> _Outcome:
        count = int(errors[place])
        return bound.outcome(f"{count:,} errors", chances[place], selection.risk, Fraction(count, selection.n), given)

    for level in (level for level in levels if level * _MARGIN < tails[-1]):
        edge = int(np.searchsorted(tails, level * _MARGIN, side="right"))
        for delta in dict.fromkeys([level, min(max(_just_under(tails[edge]), level), levels[0])]):
            if not bound.failures(map(outcome, range(edge, min(edge + 1 + selection.two_sided, len(tails)))), delta):
                continue
            failed = bound.failures(map(outcome, np.flatnonzero(chances > 1e-9 * delta).tolist()), delta)
            failure = sum((one.probability for one, _ in failed), Fraction(0))
            if failure > delta * _MARGIN:
                if selection.has_one_hypothesis and selection.n <= _LARGEST_EXACT_N:
                    failure = _exact_failure(bound, selection, delta)
                return _report(bound, selection, delta, failure, failed)
    return None


def _breach_by_peeking(bound: _Bound, watched: Peeking, delta: float) -> Uncovered | None:
    risk, given = float(watched.selection.risk), watched.selection.measures | {"delta": delta}
    sees_errors = "empirical_risk" in bound.taken.values()

    @lru_cache(maxsize=1)
    def limit(n: int, empirical: float) -> float:
        return bound.at(given | {"n": n, "empirical_risk": empirical})

    def fails(n: int, errors: int) -> bool:
        return not bound.value(risk, errors / n) <= limit(n, errors / n if sees_errors else 0.0) + _SLACK

    with np.errstate(all="ignore"):
        found = peeking.first_excess(watched, fails, delta * _MARGIN)
    if found is None:
        return None
    shortest = replace(watched, selection=replace(watched.selection, n=found[0]))
    return _report(bound, shortest, delta, Fraction(found[1]), [])


def _exact_failure(bound: _Bound, selection: Selection, delta: float) -> Fraction:
    n, given = selection.n, selection.measures
    outcomes = (bound.outcome("", 0, selection.risk, Fraction(count, n), given) for count in range(n + 1))
    return selection.chance_of([count for count, one in enumerate(outcomes) if bound.failures([one], delta)])


@cache
def _sub_gaussian() -> Term:
    return to_term(standard().assumptions[0])


def _outcomes(bound: _Bound, problem: Problem) -> Iterator[_Outcome]:
    needed = set(bound.taken.values())
    shared: dict[str, Any] = {"n": problem.n, "sigma": problem.sigma}
    for name, measure in (("information", numeric.mutual_information), ("leakage", numeric.maximal_leakage)):
        if name in needed:
            shared[name] = measure(problem.joint)
    for position, (examples, probability, posterior, empirical_risks) in enumerate(problem.samples):
        words = "the sample " + " ".join(f"{count}×z{z}" for z, count in Counter(examples).items())
        given = shared | ({"kl": problem.divergences[position]} if "kl" in needed else {})
        pairs = list(zip(problem.risks, empirical_risks, strict=True))
        if needed.isdisjoint(("density", "prior")):
            means = [sum(mass * pair[k] for mass, pair in zip(posterior, pairs, strict=True)) for k in (0, 1)]
            yield bound.outcome(words, probability, means[0], means[1], given)
            continue
        for w, (mass, prior) in enumerate(zip(posterior, problem.prior, strict=True)):
            if mass:
                ratio = mass / prior
                own = {"density": math.log(ratio.numerator) - math.log(ratio.denominator), "prior": float(prior)}
                yield bound.outcome(f"{words} with w{w}", probability * mass, *pairs[w], given | own)


def _just_under(probability: float) -> float:
    return float(f"{0.99 * probability:.3g}")


def _levels(outcomes: list[_Outcome], low: float, high: float) -> list[float]:
    """The hardest values of δ are those just under the probability of the worst outcomes."""
    masses: dict[float, float] = {}
    for outcome in sorted(outcomes, key=lambda outcome: -outcome.value):
        masses[outcome.value] = masses.get(outcome.value, 0) + float(outcome.probability)
    inside = [tail for tail in map(_just_under, np.cumsum(list(masses.values()))) if low <= tail <= high]
    return list(dict.fromkeys([high, *inside[:: max(1, math.ceil(len(inside) / _LEVELS))]]))


def _report(
    bound: _Bound,
    problem: Problem | Selection | Peeking,
    delta: float,
    failure: Fraction,
    failed: list[tuple[_Outcome, str]],
) -> Uncovered:
    failed.sort(key=lambda entry: -entry[0].probability)
    name = bound.callee.name
    lines = [
        f"{name} is unsafe: it fails with probability {float(failure):.4g}, and delta = {delta} is allowed.",
        *(f"  {outcome.words}, probability {float(outcome.probability):.4g}: {why}" for outcome, why in failed[:5]),
        *([f"  and {len(failed) - 5:,} more outcomes"] if len(failed) > 5 else []),
        f"The problem: {problem}"
        if not isinstance(problem, Problem)
        else f"The problem, as a model file: {json.dumps(problem.to_json(delta=delta))}",
    ]
    error = Uncovered(printable("\n".join(lines)))
    error.problem, error.delta, error.failure = problem, delta, failure
    return error
