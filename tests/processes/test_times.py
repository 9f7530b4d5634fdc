"""First times, and horizons that are powers."""

import pytest

from symbounds import *
from symbounds.errors import InputError

b, B, (j, k, t) = Reals.point("b"), Reals.sequence("B"), symbols("j k t", integer=True)
P = Process(B, Bernoulli(b, Rational(1, 2)), t)
M, heads = Product(2 * B[j], (j, 1, t)), Sum(B[j], (j, 1, t))
fair = Derivation().step("fair", Martingale(M, P))


def result(claim, by=None, given=()):
    return Derivation().step("claim", claim, by=by, given=given).kernel_result()


def stopped(event):
    tau = FirstTime(event, P)
    return E(If(tau < oo, M.subs(t, tau), 0), P), [fair, optional_stopping(M, P, tau)]


@pytest.mark.parametrize("event", [Eq(B[t], 0), heads < t])
def test_the_doubling_strategy_keeps_only_an_inequality(event):
    mean, by = stopped(event)
    assert result(mean <= 1, by).verdict == "proved"
    found = result(Eq(mean, 1), by).to_json()
    assert found["verdict"] == "invalid"
    assert "a limit through an expectation" in found["reason"]


def test_a_first_time_that_looks_ahead_is_no_stopping_time():
    mean, by = stopped(Eq(B[t + 1], 0))
    assert "looks into the future" in result(mean <= 1, by).to_json()["reason"]


def test_a_horizon_may_be_a_power():
    claim = Pr(heads.subs(t, 2**k) - 2**k / 2 >= 3, P) <= exp(-18 / 2**k)
    assert result(claim, azuma(B[t] - 0.5, P, -0.5, 1, 2**k, 3), k >= 0).verdict == "proved"


def test_a_power_counts_terms_only_if_it_is_whole():
    claim = Eq(Sum(1, (j, 1, 2**k)), 2**k)
    assert result(claim, given=k >= 0).verdict == "proved"
    assert result(claim, given=Eq(k, -1)).verdict == "unknown"
    with pytest.raises(InputError, match="must be an integer"):
        Sum(1, (j, 1, 2**b))


def test_a_capped_time_prints_as_a_minimum():
    assert str(Min(random_time("tau", P), k)) == "(τ(B) ∧ k)"
