from fractions import Fraction as F

import pytest
from models import statements as s
from models.statements import EQ3, EQ4, EQ26, FALSE_CLAIMS, STANDARD, X, a, i, mean, n, t, x

from symbounds.errors import InputError
from symbounds.models import certify, describe, evaluate, find_counterexample, patterns, read_model
from symbounds.models.stated_limits import derivable
from symbounds.notation.vocabulary import kl_divergence, variance
from symbounds.terms import (
    GAUSSIAN,
    INT,
    REAL,
    almost,
    eq,
    exp,
    forall,
    function,
    integers,
    integral,
    log,
    measure_on,
    probability,
    product,
    sequence_of,
    var,
)

laws, Xs, v = var("M", function(INT, measure_on(REAL))), var("Xs", sequence_of(REAL)), var("v")
each = (i >= 1) & (i <= n)
OTHERS = {
    "Hoeffding with twice the exponent, for independent terms that differ": (
        probability(((Xs, product(i, n, laws(i))),), integral(i, integers(1, n), Xs[i]) >= t) <= exp(-(t**2) / n),
        [n >= 2, t > 0, forall(i, each >> (eq(integral(x, laws(i), x), 0) & almost(x, laws(i), abs(x) <= 1)))],
    ),
    "a Gaussian tail from the variance alone": (
        probability(((x, X),), x >= t) <= exp(-(t**2) / (2 * v)),
        [t > 0, v > 0, eq(mean, 0), eq(v, variance(x, X, x))],
    ),
    "conjugate exponents swapped": (x * t <= x**a / v + t**v / a, [x > 0, t > 0, a > 1, eq(1 / a + 1 / v, 1)]),
    "the divergence is symmetric": (kl_divergence(s.Q, s.prior) <= kl_divergence(s.prior, s.Q), []),
    "a strict inequality that ties": (integral(x, X, x**2) > mean**2, []),
    "a log-variance read as a log-deviation": (eq(-v + (exp(2 * v) - 1) / 2, (exp(v) - v - 1) / 2), []),
    "a moment bound without its variance": (
        integral(x, X, x**4) <= 1,
        [forall(t, integral(x, X, exp(t * x)) <= exp(t**2 / 2))],
    ),
    "a hypothesis that arrays cannot evaluate": (log(a) <= a - 2, [a > 0, (a < 9) | (integral(x, GAUSSIAN, x) <= a)]),
}
CLAIMS = FALSE_CLAIMS | OTHERS


@pytest.mark.parametrize("name", CLAIMS)
def test_a_false_claim_gets_a_small_witness_that_survives_its_file(name):
    claim, hypotheses = CLAIMS[name]
    model = find_counterexample(claim, hypotheses, seconds=60)
    assert certify(claim, hypotheses, read_model(model.to_json())).refuted
    assert sum(model.frame.sizes.values()) <= 8
    assert describe(claim, model)[-1].startswith(("So ", "The event fails"))


def test_a_witness_in_the_standard_setting_has_the_fixed_format_and_is_the_same_each_time():
    file = find_counterexample(EQ26, STANDARD, seconds=30).to_json()
    assert list(file) == ["n", "p_z", "loss", "algorithm", "parameters"]
    assert len(file["loss"]) == 1
    assert all(
        F(number).denominator <= 100 for number in (*file["p_z"], *file["loss"][0], *file["parameters"].values())
    )
    assert find_counterexample(EQ26, STANDARD, seconds=30).to_json() == file


def test_a_plain_failure_is_preferred_to_a_negative_radicand():
    model = find_counterexample(*FALSE_CLAIMS["34, equal supports"], seconds=30)
    assert evaluate(probability(s.JOINT, s.info + log(1 / s.delta) < 0) <= s.delta, model)


@pytest.mark.parametrize(
    ("claim", "hypotheses"),
    [
        (EQ3, [*STANDARD, n >= 2]),
        (EQ4, [*STANDARD, n >= 2]),
        (exp(mean) <= integral(x, X, exp(x)), []),
        (integral(x, GAUSSIAN, x**2) <= a, [a >= 1]),
        (a < 0, [a > 1, a * a < 1]),
        (n >= 0, [n > 1, n < 1]),
    ],
)
def test_a_true_claim_gets_no_witness(claim, hypotheses):
    assert find_counterexample(claim, hypotheses, seconds=0.5) is None


@pytest.mark.parametrize("seconds", [-1, float("nan"), float("inf")])
def test_the_budget_must_be_finite(seconds):
    with pytest.raises(InputError, match="seconds"):
        find_counterexample(EQ26, STANDARD, seconds)


def test_each_hypothesis_is_tried_for_its_own_variables_alone(monkeypatch):
    asked, equation_for = [], patterns.equation_for
    monkeypatch.setattr(patterns, "equation_for", lambda *pair: asked.append(pair) or equation_for(*pair))
    variables = [var(f"x{k}") for k in range(50)]
    assert len(derivable(variables, [eq(variable, 1) for variable in variables])) == len(asked) == 50
