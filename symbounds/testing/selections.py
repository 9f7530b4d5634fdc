"""Learning problems of any size whose outcomes have a closed form: the algorithm picks the luckiest of many coins."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from symbounds.errors import InputError
from symbounds.models import Model, read_model

LARGEST_N = 100_000
_SIZES = (2, 3, 5, 10, 20, 50, 100, 200, 500, 1000, 3000, 10_000)
_BITS = (0, 1, 4, 10, 30, 100, 300, 900)
_NEGLIGIBLE = -1500  # The log of a probability that underflows even when multiplied by the most coins.
_RISKS = tuple(map(Fraction, ("1/2", "1/4", "3/4", "1/10", "9/10", "1/100", "1/1000")))


@dataclass(frozen=True)
class Selection:
    """Each of 2^`bits` hypotheses has a loss of 1 on each example with probability `risk`, all independently.

    The algorithm picks the one with the largest gap, or the largest |gap| if `two_sided`. The first example carries a
    random order that breaks ties, and a coin: with probability 1 − `share` the algorithm picks instead one more
    hypothesis, whose loss is always 0.
    """

    n: int
    risk: Fraction
    bits: int = 0
    two_sided: bool = False
    share: float = 1.0

    @property
    def has_one_hypothesis(self) -> bool:
        return not self.bits and self.share == 1

    @property
    def sigma(self) -> float:
        """The least σ for which the loss is sub-Gaussian, by Kearns and Saul, rounded up."""
        p = float(self.risk)
        return 0.5 if p == 0.5 else math.ceil(1e4 * math.sqrt((1 - 2 * p) / (2 * math.log((1 - p) / p))) + 1e-6) / 1e4

    @property
    def measures(self) -> dict[str, float]:
        """The arguments of a bound, where a coin is picked."""
        share, divergence = self.share, self.bits * math.log(2) - math.log(self.share)
        return {
            "n": self.n,
            "sigma": self.sigma,
            "kl": divergence,
            "density": divergence,
            "prior": math.ldexp(share, -self.bits),
            "information": share * divergence - ((1 - share) * math.log1p(-share) if share < 1 else 0),
            "leakage": math.log(2**self.bits + (share < 1)),
        }

    def law(self) -> tuple[Any, Any]:
        """The numbers of errors, worst first, and the chance that a coin is picked and has each, to about 1e-9."""
        errors, log_masses, log_before = _one_coin(self.n, self.risk, self.two_sided)
        with np.errstate(all="ignore"):
            # No coin is worse, and of the others at least one is this bad.
            log_rest = np.where(
                log_before < -1, np.log1p(-np.exp(log_before)), np.logaddexp.accumulate(log_masses[::-1])[::-1]
            )
            none_worse = np.exp(-self._hazard(log_before, log_rest))
            log_given = np.minimum(log_masses - log_rest, 0)
            return errors, self.share * none_worse * -np.expm1(-self._hazard(log_given, np.log1p(-np.exp(log_given))))

    def _hazard(self, log_chance: Any, log_complement: Any) -> Any:
        """−log of the probability that an event misses every coin, also where its chance underflows."""
        return np.exp(self.bits * math.log(2) + np.where(log_chance < -30, log_chance, np.log(-log_complement)))

    def chance_of(self, errors: list[int]) -> Fraction:
        """The exact probability that one coin has one of these numbers of errors."""
        up, down = self.risk.numerator, self.risk.denominator - self.risk.numerator
        wanted, term, total = set(errors), down**self.n, 0
        for k in range(max(errors) + 1):
            total += term if k in wanted else 0
            term = term * (self.n - k) * up // ((k + 1) * down)
        return Fraction(total, self.risk.denominator**self.n)

    def to_json(self, **parameters: Any) -> dict[str, Any]:
        """The contents of a model file for `symbounds audit`, if there is one hypothesis."""
        if not self.has_one_hypothesis:
            raise InputError("this problem has no model file: an example lists the loss of every hypothesis")
        return {
            "n": self.n,
            "p_z": [str(1 - self.risk), str(self.risk)],
            "loss": [["0", "1"]],
            "algorithm_by_type": [["1"]] * (self.n + 1),
            "parameters": {name: str(value) for name, value in {"sigma": self.sigma, **parameters}.items()},
        }

    def model(self, **parameters: Any) -> Model:
        return read_model(self.to_json(**parameters))

    def __str__(self) -> str:
        loss = f"a loss of 1 with probability {self.risk} and otherwise 0"
        if self.has_one_hypothesis:
            return f"n = {self.n:,}, and one hypothesis, which has {loss}."
        count = f"2^{self.bits}" if self.bits > 10 else 2**self.bits
        rule = f"picks the one with the largest {'|gap|' if self.two_sided else 'gap'}; the data break ties at random"
        rare = f"With probability {self.share:.3g} the algorithm {rule}. Otherwise it picks one more, whose loss is 0."
        return f"n = {self.n:,}, and {count} hypotheses. On each example each has {loss}, all independently. " + (
            f"The algorithm {rule}." if self.share == 1 else rare
        )


@lru_cache(maxsize=16)
def _one_coin(n: int, risk: Fraction, two_sided: bool) -> tuple[Any, Any, Any]:
    """The numbers of errors, worst first, with the logs of their probabilities and of those of all that are worse."""
    errors = np.arange(n + 1)
    if two_sided:
        errors = np.argsort(-np.abs(errors * risk.denominator - n * risk.numerator), kind="stable")
    sizes = _log_factorials(n)
    log_masses = (
        sizes[n] - sizes[errors] - sizes[n - errors] + errors * math.log(risk) + (n - errors) * math.log(1 - risk)
    )
    seen = log_masses > _NEGLIGIBLE
    errors, log_masses = errors[seen], log_masses[seen]
    return errors, log_masses, np.concatenate([[-np.inf], np.logaddexp.accumulate(log_masses)[:-1]])


@lru_cache(maxsize=1)
def _log_factorials(n: int) -> Any:
    return np.array([math.lgamma(k + 1) for k in range(n + 1)])


def selections(low: int, high: int, two_sided: bool) -> Iterator[Selection]:
    """Those with one hypothesis first, and then by n. Risks near 1/n show a missing term where no error is seen."""
    sizes = sorted({low, high, *(n for n in _SIZES if low <= n <= high)})
    for some_bits in (_BITS[:1], _BITS[1:]):
        for n in sizes:
            rare = (Fraction(count, n) for count in (3, 30) if 100 * count < n)
            for risk in dict.fromkeys([*_RISKS, *rare]):
                # More coins than it takes for one to have no errors add to the divergence and not to the gap.
                enough = 30 - 4 * n * math.log2(min(risk, 1 - risk) if two_sided else 1 - risk)
                yield from (Selection(n, risk, bits, two_sided) for bits in some_bits if bits <= enough)
