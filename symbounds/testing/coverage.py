"""Whether a user's bound function fails no more often than δ, on drawn learning problems."""

import json
import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import cache
from typing import Any, Literal, NamedTuple

import numpy as np

from symbounds import numeric
from symbounds.errors import InputError, SymboundsError, printable
from symbounds.models import evaluate
from symbounds.notation.symbolic import to_term
from symbounds.settings.iid import standard
from symbounds.terms import Term
from symbounds.testing.learning import Problem, problems
from symbounds.testing.searching import Callee, simplest

Target = Literal["|gap|", "gap", "risk"]
_OFFERED = ("n", "sigma", "delta", "kl", "density", "prior", "empirical_risk", "information", "leakage")
_LEVELS, _SLACK = 4, 1e-9


class Uncovered(SymboundsError, AssertionError):
    """In `problem`, the bound fails with probability `failure`, which is more than `delta`."""

    problem: Problem
    delta: float
    failure: Fraction


class _Outcome(NamedTuple):
    words: str
    probability: Fraction
    value: float
    arguments: dict[str, Any]


def assert_covers(
    function: Callable[..., Any],
    *,
    of: Target = "|gap|",
    names: Mapping[str, str] | None = None,
    n: tuple[int, int] = (2, 30),
    delta: tuple[float, float] = (1e-12, 0.5),
    examples: int = 200,
    seed: int | None = 0,
) -> None:
    """Raise `Uncovered` if, in some drawn problem, the function is below what it bounds with probability over δ.

    It gets those of n, sigma, delta, kl, density, prior, empirical_risk, information and leakage that it takes. With
    `density` or `prior` it is about one drawn hypothesis, and otherwise about the mean under the posterior.
    """
    __tracebackhide__ = True
    if of not in ("|gap|", "gap", "risk"):
        raise InputError(f"of is '|gap|', 'gap' or 'risk', not {of!r}")
    if not (isinstance(delta, tuple) and len(delta) == 2 and 0 < delta[0] <= delta[1] < 1):
        raise InputError(f"delta is a pair (low, high) with 0 < low ≤ high < 1, not {delta!r}")
    keywords = {name: name for name in _OFFERED if name not in (names or {}).values()} | dict(names or {})
    if unknown := [old for old in keywords.values() if old not in _OFFERED]:
        raise InputError(f"names: there is no argument {unknown[0]!r}; there are {', '.join(_OFFERED)}")
    callee = Callee(function, keywords)
    taken = {name: keywords[name] for name in callee.takes}
    if "delta" not in taken.values():
        raise InputError(f"{callee.name} must take delta, the probability with which it may fail")

    def breach(problem: Problem) -> Uncovered | None:
        outcomes = list(_outcomes(problem, of, set(taken.values())))
        for level in _levels(outcomes, *delta):
            failed = []
            for outcome in outcomes:
                arguments = {name: level if old == "delta" else outcome.arguments[old] for name, old in taken.items()}
                with np.errstate(all="ignore"):
                    bound = float(np.asarray(callee(arguments)).item())
                if not outcome.value <= bound + _SLACK:
                    failed.append(
                        (outcome, f"{of} = {outcome.value:.6g}, and {callee.written(arguments)} = {bound:.6g}")
                    )
            failure = sum((outcome.probability for outcome, _ in failed), Fraction(0))
            if failure > level and evaluate(_sub_gaussian(), problem.model()):
                return _report(callee.name, problem, level, failure, failed)
        return None

    found = simplest(problems(n), lambda problem: breach(problem) is not None, examples, seed)
    if found is not None:
        raise breach(found) or InputError(f"{callee.name} gave two different results, so it cannot be tested")


@cache
def _sub_gaussian() -> Term:
    return to_term(standard().assumptions[0])


def _outcomes(problem: Problem, of: Target, needed: set[str]) -> Iterator[_Outcome]:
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
            yield _outcome(words, probability, of, means[0], means[1], given)
            continue
        for w, (mass, prior) in enumerate(zip(posterior, problem.prior, strict=True)):
            if mass:
                ratio = mass / prior
                own = {"density": math.log(ratio.numerator) - math.log(ratio.denominator), "prior": float(prior)}
                yield _outcome(f"{words} with w{w}", probability * mass, of, *pairs[w], given | own)


def _outcome(
    words: str, probability: Fraction, of: Target, risk: Any, empirical: Any, given: dict[str, Any]
) -> _Outcome:
    value = {"risk": risk, "gap": risk - empirical, "|gap|": abs(risk - empirical)}[of]
    return _Outcome(words, probability, float(value), given | {"empirical_risk": float(empirical)})


def _levels(outcomes: list[_Outcome], low: float, high: float) -> list[float]:
    """The hardest values of δ are those just under the probability of the worst outcomes."""
    masses: dict[float, float] = {}
    for outcome in sorted(outcomes, key=lambda outcome: -outcome.value):
        masses[outcome.value] = masses.get(outcome.value, 0) + float(outcome.probability)
    tails = [float(f"{0.99 * tail:.3g}") for tail in np.cumsum(list(masses.values()))]
    inside = [tail for tail in tails if low <= tail <= high]
    return list(dict.fromkeys([high, *inside[:: max(1, math.ceil(len(inside) / _LEVELS))]]))


def _report(
    name: str, problem: Problem, delta: float, failure: Fraction, failed: list[tuple[_Outcome, str]]
) -> Uncovered:
    failed.sort(key=lambda entry: -entry[0].probability)
    lines = [
        f"{name} is unsafe: it fails with probability {float(failure):.4g}, and delta = {delta} is allowed.",
        *(f"  {outcome.words}, probability {float(outcome.probability):.4g}: {why}" for outcome, why in failed[:5]),
        *([f"  and {len(failed) - 5} more outcomes"] if len(failed) > 5 else []),
        f"The problem, as a model file: {json.dumps(problem.to_json(delta=delta))}",
    ]
    error = Uncovered(printable("\n".join(lines)))
    error.problem, error.delta, error.failure = problem, delta, failure
    return error
