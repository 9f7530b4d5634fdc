"""Small learning problems, in which the probability that a bound fails can be worked out exactly."""

import itertools
import math
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from hypothesis import strategies as st

from symbounds import numeric
from symbounds.errors import InputError
from symbounds.models import Model, read_model
from symbounds.terms.caching import cached_property
from symbounds.testing.choices import Choices

Row = tuple[Fraction, ...]
_MOST_TYPES, LARGEST_N = 45, 200
_WEIGHTS = (1, 2, 3, 10, 25, 100, 1000)
_LOSSES = [Fraction(k, 4) for k in (0, 4, 2, 0, 4, 1, 3)]


class Sample(NamedTuple):
    """The samples that differ from `examples` only in order, and their total probability."""

    examples: tuple[int, ...]
    probability: Fraction
    posterior: Row
    empirical_risks: Row


@dataclass(frozen=True)
class Problem:
    """n examples from `p_z`, a `loss[w][z]` in [0, 1], and an algorithm with a posterior for each sorted sample."""

    n: int
    p_z: Row
    loss: tuple[Row, ...]
    algorithm: tuple[Row, ...]

    @cached_property
    def risks(self) -> Row:
        return tuple(_mean(self.p_z, row) for row in self.loss)

    @cached_property
    def samples(self) -> list[Sample]:
        found = []
        for examples, posterior in zip(_types(len(self.p_z), self.n), self.algorithm, strict=True):
            probability = Fraction(math.factorial(self.n))
            for z, count in Counter(examples).items():
                probability *= self.p_z[z] ** count / math.factorial(count)
            found.append(Sample(examples, probability, posterior, _empirical_risks(self.loss, examples)))
        return found

    @cached_property
    def prior(self) -> Row:
        """The marginal law of the hypothesis."""
        chances = tuple(sample.probability for sample in self.samples)
        return tuple(_mean(chances, column) for column in zip(*self.algorithm, strict=True))

    @cached_property
    def sigma(self) -> float:
        """Nearly the least σ for which each hypothesis has a σ-sub-Gaussian loss. It is found on a grid of λ."""
        rates = np.geomspace(1e-2, 500, 200) * np.array([[1], [-1]])
        centred = np.array(self.loss, float) - np.array(self.risks, float)[:, None]
        moments = np.expm1(rates[..., None, None] * centred) @ np.array(self.p_z, float)
        proxy = (2 * np.log1p(moments) / rates[..., None] ** 2).max()
        return min(0.5, math.ceil(1005 * math.sqrt(max(proxy, 1e-6))) / 1000)

    def to_json(self, **parameters: Any) -> dict[str, Any]:
        """The contents of a model file for `symbounds audit`, with σ and any other parameters."""
        return {
            "n": self.n,
            "p_z": list(map(str, self.p_z)),
            "loss": [list(map(str, row)) for row in self.loss],
            "algorithm_by_type": [list(map(str, row)) for row in self.algorithm],
            "parameters": {name: str(value) for name, value in {"sigma": self.sigma, **parameters}.items()},
        }

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """Hypothesis shows a failing problem as its model file."""
        printer.text(str(self.to_json()))

    def model(self, **parameters: Any) -> Model:
        """The problem as a model, in which `symbounds.models.evaluate` gives the value of any term."""
        return read_model(self.to_json(**parameters))

    @cached_property
    def joint(self) -> Any:
        """The table joint[sorted sample][w], for the measures of `symbounds.numeric`."""
        return np.array([[sample.probability * mass for mass in sample.posterior] for sample in self.samples], float)

    @cached_property
    def divergences(self) -> list[float]:
        """KL(posterior ‖ prior) for each sorted sample."""
        prior = np.array(self.prior, float)
        return [numeric.kl_divergence(np.array(posterior, float), prior) for posterior in self.algorithm]


def _mean(weights: Row, values: Row) -> Fraction:
    return sum((weight * value for weight, value in zip(weights, values, strict=True) if value), Fraction(0))


def _types(points: int, n: int) -> list[tuple[int, ...]]:
    return list(itertools.combinations_with_replacement(range(points), n))


def _empirical_risks(loss: tuple[Row, ...], examples: tuple[int, ...]) -> Row:
    counts = Counter(examples).items()
    return tuple(sum((row[z] * count for z, count in counts), Fraction(0)) / len(examples) for row in loss)


def _normalised(weights: list[Any]) -> Row:
    total = sum(weights)
    return tuple(Fraction(weight) / total for weight in weights)


def _data_and_loss(choices: Choices, n: int) -> tuple[Row, tuple[Row, ...]]:
    shape = choices.pick(["any", "memoriser", "two tails"])
    sizes = [2, *(k for k in range(3, 9) if math.comb(n + k - 1, n) <= _MOST_TYPES)]
    points = choices.pick([*sizes[-1:] * 4, *sizes] if shape == "memoriser" else sizes[:3])
    weights = [choices.pick(_WEIGHTS) for _ in range(points)] if choices.below(2) else [1] * points
    if shape == "memoriser":
        # One hypothesis for each set of examples that a sample can show, which is right on those alone.
        seen = dict.fromkeys(frozenset(examples) for examples in _types(points, n))
        return _normalised(weights), tuple(tuple(Fraction(z not in some) for z in range(points)) for some in seen)
    if shape == "two tails":
        # Rare outcomes on both sides of the mean, which a bound for one side misses.
        middle = range(points - 2)
        loss = Fraction(0), *(Fraction(1, 2) for _ in middle), Fraction(1)
        return _normalised([1, *(max(weights) for _ in middle), 1]), (loss,)
    return _normalised(weights), tuple(
        tuple(choices.pick(_LOSSES) for _ in weights) for _ in range(1 + choices.below(4))
    )


def check_sizes(n: Any, largest: int) -> None:
    if not (isinstance(n, tuple) and len(n) == 2 and all(type(k) is int for k in n) and 1 <= n[0] <= n[1] <= largest):
        raise InputError(f"n is a pair of integers (low, high) with 1 ≤ low ≤ high ≤ {largest:,}, not {n!r}")


def problems(n: tuple[int, int] = (2, 30)) -> st.SearchStrategy[Problem]:
    """Problems with rare examples, and algorithms that ignore the data, fit it, or seek out the largest gap."""
    check_sizes(n, LARGEST_N)

    @st.composite
    def problem(draw: st.DrawFn) -> Problem:
        choices = Choices(draw, 16)
        size = choices.pick(range(n[0], n[1] + 1)[: choices.pick((1, 4, LARGEST_N))])
        p_z, loss = _data_and_loss(choices, size)
        points = len(p_z)
        risks = [_mean(p_z, row) for row in loss]
        rule = choices.pick(["largest gap", "least risk", "ignores the data", "any"])
        noise = choices.pick([Fraction(0), Fraction(1, 100), Fraction(1, 2)])
        rows = []
        for examples in _types(points, size):
            empirical = _empirical_risks(loss, examples)
            if rule == "any":
                chosen = choices.below(len(loss))
            else:
                gaps = [e - r for e, r in zip(empirical, risks, strict=True)]
                scores = {"largest gap": gaps, "least risk": list(empirical)}.get(rule, risks)
                chosen = scores.index(min(scores))
            rows.append(_normalised([noise / len(loss) + (w == chosen) for w in range(len(loss))]))
        return Problem(size, p_z, loss, tuple(rows))

    return problem()
