"""The bounds whose arguments are not their theorem's own inputs, each against that theorem."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import settings
from numeric.drawn_cases import cases, fault
from testing.translations import TRANSLATIONS, renamed

from symbounds.numeric import BOUNDS

pytestmark = pytest.mark.filterwarnings("error")


def exactly(value):
    return [exactly(entry) for entry in value] if isinstance(value, list) else Fraction(value)


@pytest.mark.parametrize("name", TRANSLATIONS)
def test_each_bound_is_just_above_its_theorem(name):
    function, bound = BOUNDS[name].function, TRANSLATIONS[name]()
    for case in cases(name, settings.default.max_examples + 20):
        truth = bound(**{key: exactly(value) for key, value in case.items()})
        assert fault(function(**case), truth) is None, case


@pytest.mark.parametrize(
    ("name", "old_names"),
    [
        ("exponential_weights", {"rounds": "n", "experts": "N"}),
        ("online_gradient_descent", {"rounds": "n", "distance": "D", "lipschitz": "G"}),
    ],
)
def test_the_default_rate_is_the_tuned_one(name, old_names):
    function, bound = BOUNDS[name].function, renamed(f"{BOUNDS[name].label}:tuned", **old_names)
    for case in cases(name, 40):
        del case["eta"]
        assert fault(function(**case), bound(**case)) is None, case


def test_the_binomial_tail_keeps_its_digits_from_the_mean_down_to_underflow():
    rng, bound = np.random.default_rng(0), TRANSLATIONS["binomial_tail"]()
    for _ in range(settings.default.max_examples + 20):
        n, p = int(10 ** rng.uniform(0, 15)), float(rng.choice([rng.random(), 1 - 10 ** rng.uniform(-15, 0)]))
        successes = max(0, round(n * p - rng.uniform(-1, 38) * (n * p * (1 - p)) ** 0.5))
        case = {"n": n, "successes": successes, "p": p}
        assert fault(BOUNDS["binomial_tail"].function(**case), bound(**case | {"p": Fraction(p)})) is None, case
