"""Each claim about a process that must be proved has a twin that must not be."""

from importlib import import_module

import pytest

from symbounds import *
from symbounds.errors import InputError

x, X, (j, t) = Reals.point("x"), Reals.sequence("X"), symbols("j t", integer=True)
n, a = Symbol("n", integer=True, positive=True), Symbol("a", positive=True)
walk, any_process = Process(X, TwoPoint(x, Rational(1, 2), 1, -1), t), Process(X, Distribution("K", x, given=(t, X)), t)
S, Y, A = Sum(X[j], (j, 1, t)), adapted("Y", any_process), predictable("A", any_process)
V = Sum(E_before(Y(j) ** 2, any_process, j), (j, 1, t))


def outcome(claim, **reasons):
    return Derivation().step("claim", claim, **reasons).kernel_result().to_json()


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("ville", "ville"),
        ("azuma", "azuma"),
        ("freedman", "freedman"),
        ("time_uniform_pac_bayes", "time-uniform-pac-bayes"),
        ("exponential_weights", "exponential-weights"),
        ("ucb", "ucb-regret"),
    ],
)
def test_each_result_is_proved(name, label):
    steps = import_module(f"symbounds.proofs.processes.{name}").d.steps
    verdicts = {step.label: step.kernel_result().verdict for step in steps}
    assert label in verdicts
    assert set(verdicts.values()) == {"proved"}


@pytest.mark.parametrize(
    ("name", "label", "words"),
    [
        ("flawed_peeking", "peeking", "This is peeking"),
        ("flawed_doubling", "doubling", "a limit through an expectation"),
    ],
)
def test_each_flaw_is_named(name, label, words):
    steps = import_module(f"symbounds.proofs.processes.{name}").d.steps
    results = {step.label: step.kernel_result().to_json() for step in steps if step.label != "peeking:false"}
    flawed = results.pop(label)
    assert flawed["verdict"] == "invalid"
    assert words in flawed["reason"]
    assert {result["verdict"] for result in results.values()} == {"proved"}


@pytest.mark.parametrize(
    ("value", "is_predictable"),
    [
        (S, False),
        (S.subs(t, t - 1) * A(t), True),
        (X[t - 1], True),
        (Y(t), False),
        (V, True),
        (Maximum(X[j], (j, 0, t)), False),
        (Product(1 + A(j), (j, 1, t)), True),
        (Exists(j, And(j >= 1, j < t, X[j] > 1)), True),
        (ForEach(X[j] > 1, (j, 1, t)), False),
    ],
)
def test_what_sees_only_the_past_is_found(value, is_predictable):
    assert outcome(Adapted(value, any_process))["verdict"] == "proved"
    assert (outcome(Predictable(value, any_process))["verdict"] == "proved") == is_predictable
    assert outcome(Adapted(value.subs(t, t + 2), any_process))["verdict"] != "proved"


def test_a_stopped_value_is_not_accused_of_looking_ahead():
    assert outcome(Adapted(Y(Min(random_time("tau", any_process), t)), any_process))["verdict"] != "invalid"


def test_looking_ahead_is_refused_where_it_is_written():
    with pytest.raises(InputError, match="looks ahead"):
        Process(X, Bernoulli(x, X[t]), t)
    with pytest.raises(InputError, match="may look further"):
        E_before(X[t + 1], walk)
    with pytest.raises(InputError, match="may look further"):
        E_before(declare("f", Reals.sequences)(X), walk)


@pytest.mark.parametrize(
    ("true", "false"),
    [
        (Martingale(S, walk), Martingale(S + t, walk)),
        (Martingale(S**2 - t, walk), Supermartingale(S**2, walk)),
        (Martingale(Product(1 + X[j], (j, 1, t)), walk), Martingale(Product(2 + X[j], (j, 1, t)), walk)),
    ],
)
def test_martingales_need_no_reason(true, false):
    assert outcome(true)["verdict"] == "proved"
    assert outcome(false)["verdict"] != "proved"


@pytest.mark.parametrize(
    ("event", "reason", "bound", "too_small"),
    [
        (S.subs(t, n) >= a, azuma(X[t], walk, -1, 2, n, a), exp(-(a**2) / (2 * n)), exp(-2 * a**2 / n)),
        (
            Exists(t, And(t >= 1, Product(1 + X[j], (j, 1, t)) >= 4)),
            ville(Product(1 + X[j], (j, 1, t)), walk, 4),
            0.25,
            0.2,
        ),
    ],
)
def test_a_bound_for_all_times_gives_a_tail(event, reason, bound, too_small):
    assert outcome(Pr(event, walk) <= bound, by=reason)["verdict"] == "proved"
    assert outcome(Pr(event, walk) <= too_small, by=reason)["verdict"] != "proved"


def test_a_variance_that_is_random_is_named():
    centred = [AtEachTime(Eq(E_before(Y(t), any_process), 0), any_process), AtEachTime(Abs(Y(t)) <= 1, any_process)]
    found = outcome(None, by=freedman(Y(t), any_process, 1, V.subs(t, n), a), given=centred)
    assert found["verdict"] == "invalid"
    assert "The variance is random" in found["reason"]


def test_a_rate_that_is_not_predictable_is_named():
    found = outcome(None, by=conditional_hoeffding(X[t], walk, -1, 1, S))
    assert found["verdict"] == "invalid"
    assert "must be predictable" in found["reason"]
