"""Hoeffding's lemma for finitely many weights, as online learning uses it."""

from symbounds.library.arbitrary import *
from symbounds.library.subgaussian import _chord, _two_point_moment


@theorem("Hoeffding's lemma")
def hoeffding_weights(weight: Terms, value: Terms, indices: Range, low: Real, high: Real, lam: Real) -> Proof:
    """Σ p·exp(λc) ≤ exp(λ·Σ p·c + λ²(high − low)²/8), for weights p that add up to 1."""
    given(ForEach(And(weight >= 0, within(low, value, high)), indices), Eq(Sum(weight, indices), 1), low < high)
    mean, width, moment = Sum(weight * value, indices), high - low, weight * exp(lam * value)
    claim = shows(Sum(moment, indices) <= exp(lam * mean + lam**2 * width**2 / 8))
    a, b = exp(lam * low), exp(lam * high)
    line = (b - a) / width * (weight * value) + (high * a - low * b) / width * weight
    chord = have(
        exp(lam * value) <= ((b - a) * value + high * a - low * b) / width,
        algebra(_chord((value - low) / width, lam * low, lam * high)),
    )
    ends = sandwich(low * weight, weight * value, high * weight, indices)
    return step(
        claim,
        by=algebra(
            ends, sandwich(0, moment, line, indices, chord), _two_point_moment((mean - low) / width, lam * width)
        ),
    )
