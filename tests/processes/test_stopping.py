"""Stopping, the tower rule and the other general theorems: each holds with its hypothesis, and not without it."""

import pytest

from symbounds import *

j, t = symbols("j t", integer=True)
n, (r, mu) = Symbol("n", integer=True, positive=True), symbols("r mu", positive=True)
x, y, X = *Reals.points("x y"), Reals.sequence("X")
D, other = Distribution("D", x), Distribution("Q", y)
iid, P = Process(X, D, t), Process(X, Distribution("K", x, given=(t, X)), t)
S, M, tau, sigma = Sum(X[j], (j, 1, t)), adapted("M", P), random_time("tau", iid), random_time("sigma", P)
mean, stops = Eq(E(x, D), mu), [Martingale(M(t), P), StoppingTime(sigma, P), AlmostSurely(sigma < oo, P)]
kept, short = Eq(E(M(sigma), P), E(M(0), P)), AtEachTime(Abs(M(t) - M(t - 1)) <= 1, P)
inside = [AlmostSurely(Abs(M(0)) <= r, P), AtEachTime(Implies(t < sigma, Abs(M(t)) <= r), P)]
gaussian_like = [SubGaussian(x, D, 1), SubGaussian(y, other, 1), mean]
far = Pr(Abs(M(n) - M(0)) >= r, P) <= 2 * exp(-(r**2) / (2 * n))
squares = Sum(E_before(M(j) ** 2, P, j), (j, 1, n))
fair, gains = AtEachTime(Eq(E_before(M(t), P), 0), P), Sum(M(j), (j, 1, n))
falls = [AtEachTime(E_before(M(t), P) <= M(t - 1) / 2 + 1, P), AlmostSurely(Eq(M(0), 2), P)]
K, L = (Distribution(name, x, given=(t, X)) for name in "KL")
second, released = Process(X, L, t), declare("A", Reals.sequences)(Past(X, n)) > 0
loss = Sum(LogRatio(P, second, j), (j, 1, n))

# The claim, its reason, its hypotheses, and the one that it cannot do without.
CASES = {
    "wald": (
        Eq(E(S.subs(t, tau), iid), mu * E(tau, iid)),
        wald(X[t], iid, tau),
        [mean, E(tau, iid) < oo],
        StoppingTime(tau, iid),
    ),
    "dominated": (kept, dominated_stopping(M(t), P, sigma, r), stops, AtEachTime(Abs(M(t)) <= r, P, 0)),
    "capped": (
        Eq(E(M(Min(sigma, n)), P), E(M(0), P)),
        bounded_stopping(M(t), P, Min(sigma, n), n),
        stops[:1],
        StoppingTime(sigma, P),
    ),
    "exit": (kept, exit_stopping(M(t), P, sigma, r, 1), [*stops, *inside], short),
    "two-sided": (far, azuma_martingale(M(t), P, 1, n, r, True), [short], Martingale(M(t), P)),
    "one draw": (Eq(E(X[n], iid), mu), None, [], mean),
    "a martingale does not rise": (Supermartingale(M(t), P), None, [], Martingale(M(t), P)),
    "finite given the past": (
        AtEachTime(E_before(M(t) + 1, P) <= E_before(M(t), P) + 1, P),
        None,
        [],
        ForAll(t, Implies(t >= 1, Defined(E(M(t), P)))),
    ),
    "kernel": (
        AtEachTime(E_before(exp(r * X[t]), P) <= exp(r**2 / 2), P),
        None,
        [],
        ForAll((t, X), And(Eq(E(x, K), 0), SubGaussian(x, K, 1))),
    ),
    "conditional squares": (E(squares, P) <= n, None, [], AtEachTime(Abs(M(t)) <= 1, P)),
    "second moment": (
        Eq(E(gains**2, P), Sum(E(M(j) ** 2, P), (j, 1, n))),
        orthogonal_steps(M(t), P, n),
        [AtEachTime(Abs(M(t)) <= 1, P)],
        fair,
    ),
    "drift": (E(M(n), P) <= 2, geometric_drift(M(t), P, n, 0.5, 1), falls, AtEachTime(M(t) >= 0, P, 0)),
    "overshoot": (
        AlmostSurely(Implies(FirstTime(S >= r, iid) < oo, S.subs(t, FirstTime(S >= r, iid)) <= r + 1), iid),
        at_first_time(S <= r + 1, S >= r, iid),
        [],
        AlmostSurely(x <= 1, D),
    ),
    "composition": (
        Pr(released, P) <= exp(r) * Pr(released, second) + Pr(loss > r, P),
        path_privacy(released, P, second, n, r),
        [],
        ForAll((t, X), AbsolutelyContinuous(K, L)),
    ),
    "comparison": (Pr(y >= x, D * other) <= exp(-(mu**2) / 4), None, gaussian_like, Eq(E(y, other), 0)),
}


@pytest.mark.parametrize("name", CASES)
def test_it_needs_its_hypothesis(name):
    claim, by, given, needed = CASES[name]
    assert Derivation().step("true", claim, by=by, given=[*given, needed]).kernel_result().verdict == "proved"
    assert Derivation().step("twin", claim, by=by, given=given).kernel_result().verdict != "proved"


def test_a_draw_that_sees_the_past_has_no_law_of_its_own():
    claim = Eq(E(X[2], P), E(x, Distribution("K", x, given=(t, X))).subs(t, 2))
    assert Derivation().step("twin", claim, given=Defined(claim.rhs)).kernel_result().verdict != "proved"


def test_ucb_needs_its_choice_of_arm():
    from symbounds.proofs.processes import ucb

    claim = ucb.total >= 0
    step = Derivation().step("twin", claim, by=algebra(ucb.policy(1)), given=[*ucb.bandit, ucb.is_arm]).kernel_result()
    assert step.verdict == "unknown"
    assert "index_policy needs" in step.to_json()["reason"]


def test_a_hypothesis_on_a_stopped_value_is_said_to_make_the_time_finite():
    step = Derivation().step("claim", E(M(sigma), P) <= 2, given=E(M(sigma), P) <= 1)
    assert any("is defined, P_X-almost surely" in each for each in step.kernel_result().to_json()["hypotheses"])


def test_the_mean_time_to_leave_an_interval():
    walk, d = Process(X, TwoPoint(x, Rational(1, 2), 1, -1), t), Derivation()
    leaves = FirstTime(Abs(S) >= r, walk)
    stop, fair = Min(leaves, n), d.step("fair", Martingale(S**2 - t, walk))
    same = Eq(E(S.subs(t, stop) ** 2, walk), E(stop, walk))
    kept = d.step("kept", same, by=[fair, bounded_stopping(S**2 - t, walk, stop, n)])
    near = until_first_time(Abs(S) <= r + 1, Abs(S) >= r, walk, n)
    each = d.step("each", E(stop, walk) <= (r + 1) ** 2, by=[kept, near])
    assert d.step("mean", E(leaves, walk) <= (r + 1) ** 2, by=mean_time(each)).kernel_result().verdict == "proved"


def test_a_product_of_signed_factors_is_a_martingale():
    walk = Process(X, TwoPoint(x, Rational(1, 2), 1, -1), t)
    claim = Martingale(Product(1 + 3 * X[j], (j, 1, t)), walk)
    assert Derivation().step("claim", claim).kernel_result().verdict == "proved"
