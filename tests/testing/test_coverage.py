"""`assert_covers` on bounds that are model-labelled as false and on proved ones."""

import contextlib
import itertools
import math
from fractions import Fraction
from math import log, sqrt

import pytest
from hypothesis import settings

import symbounds as sb
from symbounds import InputError, numeric
from symbounds.models import evaluate
from symbounds.testing import Selection, Uncovered, assert_covers

EXAMPLES = max(settings.default.max_examples // 10, 1)


def price(n, delta):
    return log(2 * sqrt(n) / delta)


def risk(function):
    return function, "risk"


def gap(function):
    return function, "|gap|"


FALSE = {
    "no variance term": risk(lambda n, delta, empirical_risk: empirical_risk + 7 * log(2 / delta) / (3 * (n - 1))),
    "a tenth of the divergence": gap(
        lambda n, sigma, delta, kl: sqrt(2 * sigma**2 / (n - 1) * (kl / 10 + log(sqrt(n) / delta)))
    ),
    "only the variance term": risk(
        lambda n, delta, kl, empirical_risk: empirical_risk + sqrt(2 * empirical_risk * (kl + price(n, delta)) / n)
    ),
    "a fast rate at any risk": risk(
        lambda n, delta, kl, empirical_risk: empirical_risk + 8 * (kl + price(n, delta)) / n
    ),
    "half the variance": risk(
        lambda n, delta, kl, empirical_risk: (
            empirical_risk + sqrt(empirical_risk * (kl + price(n, delta)) / n) + 2 * (kl + price(n, delta)) / n
        )
    ),
    "nine tenths of the divergence": gap(lambda n, delta, kl: sqrt((0.9 * kl + price(n, delta)) / (2 * n))),
    "2.2 for 2": gap(lambda n, delta, kl: sqrt((kl + price(n, delta)) / (2.2 * n))),
    "the root of log 1/δ": gap(lambda n, delta, kl: sqrt((kl + sqrt(log(1 / delta)) + price(n, 1)) / (2 * n))),
    "a rate of n^-0.6": gap(lambda n, delta, kl: 1.5 * sqrt(kl + price(n, delta)) / n**0.6),
    "a rate of (n log n)^-1/2": gap(lambda n, delta, kl: 2.8 * sqrt((kl + price(n, delta)) / (2 * n * log(n)))),
    "the log of the divergence": gap(lambda n, delta, kl: sqrt((log(1 + kl) + price(n, delta)) / n)),
    "a capped divergence": gap(lambda n, delta, kl: sqrt((min(kl, 50) + price(n, delta)) / (2 * n))),
    "logs to base 10": gap(lambda n, delta, kl: sqrt((kl + math.log10(2 * sqrt(n) / delta)) / (2 * n))),
    "mutual information in a tail": gap(
        lambda n, sigma, delta, information: 3 * sigma * sqrt((information + log(2 / delta)) / n)
    ),
    "the root of the code length": gap(lambda n, delta, prior: sqrt((sqrt(-log(prior)) + log(2 / delta)) / n)),
    "half the leakage": gap(lambda n, delta, leakage: sqrt((leakage / 2 + 2 * log(2 / delta)) / (2 * n))),
    "σ² outside the root": gap(lambda n, sigma, delta, kl: 2 * sigma**2 * sqrt(2 * (kl + price(n, delta)) / (n - 1))),
    "half the divergence under kl⁻¹": risk(
        lambda n, delta, kl, empirical_risk: numeric.kl_inverse(empirical_risk, (kl / 2 + price(n, delta)) / n)
    ),
}


TRUE = {
    "pac_bayes": gap(numeric.pac_bayes),
    "pac_bayes_grid": gap(numeric.pac_bayes_grid),
    "single_draw": gap(numeric.single_draw),
    "single_draw_leakage": gap(numeric.single_draw_leakage),
    "seeger_maurer": risk(numeric.seeger_maurer),
    "pac_bayes_lambda": risk(numeric.pac_bayes_lambda),
    "catoni": risk(
        lambda **case: numeric.catoni(b=0.5, **{k: case[k] for k in ("n", "delta", "kl", "empirical_risk")})
    ),
    "occam": (numeric.occam, "gap"),
    "Occam's bound under kl⁻¹": risk(
        lambda n, delta, prior, empirical_risk: numeric.kl_inverse(empirical_risk, -(log(prior) + log(delta)) / n)
    ),
    "Markov on the information": gap(
        lambda n, sigma, delta, information: sigma * sqrt(2 * (information + log(2)) / (n * delta) + 2 * log(2) / n)
    ),
}


@pytest.mark.parametrize("name", FALSE)
def test_a_false_bound_is_caught(name):
    function, of = FALSE[name]
    with pytest.raises(Uncovered) as caught:
        assert_covers(function, of=of, examples=EXAMPLES)
    assert caught.value.failure > caught.value.delta


@pytest.mark.parametrize("name", TRUE)
def test_a_true_bound_raises_no_alarm(name):
    function, of = TRUE[name]
    assert_covers(function, of=of, examples=EXAMPLES)


def test_a_large_sample_can_be_asked_for_and_its_failure_is_the_one_that_the_model_gives():
    with pytest.raises(Uncovered, match="n = 10,000") as caught:
        assert_covers(lambda n, delta: sqrt(log(1 / delta) / (5 * n)), of="gap", n=(10_000, 10_000))
    s, error = sb.standard(), caught.value
    level = sb.Rational(str(error.delta))
    failing = sb.Pr(s.mean_gap > sb.sqrt(sb.log(1 / level) / (5 * s.n)), s.data)
    assert evaluate(sb.to_term(failing), error.problem.model()) == error.failure


def test_peeking_at_a_bound_for_a_fixed_n_is_caught_with_the_probability_that_counting_gives():
    def hoeffding(n, delta, kl):
        return sqrt((kl + log(1 / delta)) / (2 * n))

    options = {"of": "gap", "n": (1, 100), "delta": (0.61, 0.61), "examples": 1}
    assert_covers(hoeffding, **options)
    with pytest.raises(Uncovered, match="first n from 1 to 12 at") as caught:
        assert_covers(hoeffding, anytime=True, **options)
    paths = [list(itertools.accumulate(bits)) for bits in itertools.product((0, 1), repeat=12)]
    crossing = sum(any(0.5 - k / n > hoeffding(n, 0.61, 0) for n, k in enumerate(path, 1)) for path in paths)
    assert caught.value.failure == pytest.approx(crossing / 4096)


@pytest.mark.parametrize(
    ("function", "of", "covers"),
    [
        (lambda n, delta, kl: sqrt((kl + log(2 * n * (n + 1) / delta)) / (2 * n)), "|gap|", True),
        (lambda n, delta, kl: (kl + log(1 / delta)) / (0.3 * n) + 0.3 / 8, "gap", True),
        (lambda n, delta, prior: sqrt(log(2 / (prior * delta)) / (2 * n)), "|gap|", False),
        (
            lambda n, delta, prior, empirical_risk: numeric.kl_inverse(empirical_risk, -log(prior * delta) / n),
            "risk",
            False,
        ),
    ],
)
def test_confidence_sequences(function, of, covers):
    with contextlib.nullcontext() if covers else pytest.raises(Uncovered, match="Sampling stops"):
        assert_covers(function, of=of, anytime=True, n=(2, 2000), examples=1)


def test_the_best_of_many_has_the_law_that_counting_gives():
    n, p = 3, Fraction(1, 4)
    masses = [math.comb(n, k) * p**k * (1 - p) ** (n - k) for k in range(n + 1)]
    least = [sum(masses[k:]) ** 4 - sum(masses[k + 1 :]) ** 4 for k in range(n + 1)]
    errors, chances = Selection(n, p, bits=2).law()
    assert (errors.tolist(), chances.tolist()) == ([0, 1, 2, 3], pytest.approx(least, rel=1e-12))


@pytest.mark.parametrize("n", [(0, 5), (5, 2), (2, 10**9), 30, (2.0, 5)])
def test_a_bad_range_of_sizes_is_refused(n):
    with pytest.raises(InputError, match="n is a pair"):
        assert_covers(numeric.pac_bayes, n=n)
