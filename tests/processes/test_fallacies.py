"""Peeking, a random variance, a class chosen after the data and an undominated limit, however they are written."""

from functools import cache

import pytest

from symbounds import *

i, j, k, t = symbols("i j k t", integer=True)
n, (delta, b, v, eta) = Symbol("n", integer=True, positive=True), symbols("delta b v eta", positive=True)
x, X = Reals.point("x"), Reals.sequence("X")
walk, S = Process(X, TwoPoint(x, Rational(1, 2), 1, -1), t), Sum(X[j], (j, 1, t))
radius, tau = sqrt(2 * t * log(1 / delta)), random_time("tau", walk, finite=True)
always = Pr(ForAll(t, Implies(t >= 1, S < radius)), walk) >= 1 - delta
P = Process(X, Distribution("K", x, given=(t, X)), t)
Y = adapted("Y", P)
total, V = Sum(Y(j), (j, 1, n)), Sum(E_before(Y(j) ** 2, P, j), (j, 1, n))
examples, models = Space("Z"), Space("W")
z, Z, w, loss = examples.point("z"), examples.sequence("Z"), models.point("w"), declare("ell", models, examples)
D, size, output = Distribution("D", z), declare("size", models), declare("A", examples.sequences, to=models)(Z)
data, seen = Independent(Z, D, n), Sum(loss(w, Z[i]), (i, 1, n)) / n


@cache
def assumed(claim):
    """A step that holds by hypothesis. The fallacy lies in the use that is made of it."""
    return Derivation().step("premise", claim, given=claim)


def outcome(claim, by):
    found = Derivation().step("claim", claim, given=delta < 1, by=by).kernel_result().to_json()
    return found["verdict"], found["reason"]


def fixed_time():
    return assumed(Pr(S >= radius, walk) <= delta)


def line():
    return assumed(Pr(ForAll(t, Implies(t >= 1, S <= eta * t / 2 + log(1 / delta) / eta)), walk) >= 1 - delta)


@pytest.mark.parametrize(
    ("claim", "by"),
    [
        (always, fixed_time),
        (Pr(Exists(k, And(k >= 1, k <= n, (S >= radius).subs(t, k))), walk) <= delta, fixed_time),
        (Pr((S >= radius).subs(t, tau), walk) <= delta, lambda: azuma(X[t], walk, -1, 2, tau, radius.subs(t, tau))),
        (always, lambda: azuma(X[t], walk, -1, 2, t, radius)),
        (always, lambda: choose(line(), {eta: sqrt(2 * log(1 / delta) / t)})),
    ],
)
def test_peeking(claim, by):
    verdict, reason = outcome(claim, by())
    assert verdict == "invalid"
    assert reason.startswith("This is peeking")


def test_a_union_bound_that_falls_short_is_not_called_peeking():
    verdict, reason = outcome(always, union_over(fixed_time(), (t, 1, oo)))
    assert verdict != "proved"
    assert "peeking" not in reason


@pytest.mark.parametrize("how", ["choose", "reuse", "argument"])
def test_a_random_variance(how):
    premise = assumed(Pr(And(total >= sqrt(v), V <= v), P) <= delta)
    by = {"choose": choose(premise, {v: V}), "reuse": algebra(premise), "argument": freedman(Y(t), P, b, V, sqrt(V))}
    verdict, reason = outcome(Pr(total >= sqrt(V), P) <= delta, by[how])
    assert verdict == "invalid"
    assert reason.startswith("The variance is random")


def test_a_variance_is_known_by_its_role():
    law, estimate = Distribution("D", x), declare("estimate", Reals)(x)
    tail = Pr(Abs(x - E(x, law)) >= sqrt(v / delta), law) <= delta
    chebyshev_bound = Derivation().step("premise", tail, by=chebyshev, given=Var(x, law) <= v)
    verdict, reason = outcome(tail.subs(v, 1), choose(chebyshev_bound, {v: estimate}))
    assert verdict == "invalid"
    assert reason.startswith("The variance is random: estimate(x)")


@pytest.mark.parametrize("condition", [Eq(w, output), size(w) <= size(output), seen <= b])
def test_a_class_chosen_after_the_data(condition):
    complexity = Rademacher(loss(w, Z[i]), (w, condition), (i, 1, n))
    claim = E(Sup(E(loss(w, z), D) - seen, (w, condition)), data) <= 2 * E(complexity, data)
    verdict, reason = outcome(claim, symmetrization)
    assert verdict == "invalid"
    assert reason.startswith("The class is chosen after the data")


def test_a_limit_through_an_expectation():
    hit = FirstTime(S >= 1, walk)
    found = Derivation().step(
        "claim", Eq(E(S.subs(t, hit), walk), 0), given=AlmostSurely(hit < oo, walk), by=optional_stopping(S, walk, hit)
    )
    result = found.kernel_result().to_json()
    assert result["verdict"] == "invalid"
    assert "limit through an expectation" in result["reason"]
    assert "> 0 almost surely" in result["reason"]


M, sigma = adapted("M", P), random_time("sigma", P)
stops = [Martingale(M(t), P), StoppingTime(sigma, P), AlmostSurely(sigma < oo, P)]
positive, kept = AtEachTime(M(t) >= 0, P, 0), Eq(E(M(sigma), P), E(M(0), P))
capped = bounded_stopping(M(t), P, Min(sigma, n), n)


@pytest.mark.parametrize(
    ("claim", "by", "given", "is_a_fallacy"),
    [
        (kept, optional_stopping(M(t), P, sigma), [positive], True),
        (E(M(sigma), P) <= E(M(0), P), capped, [], True),
        (E(M(sigma), P) <= E(M(0), P), capped, [positive], False),  # Fatou's lemma mends it.
        (kept, capped, [AtEachTime(Abs(M(t)) <= b, P, 0)], False),
    ],
)
def test_an_arbitrary_stopping_time_needs_domination(claim, by, given, is_a_fallacy):
    found = Derivation().step("claim", claim, given=[*stops, *given], by=algebra(by)).kernel_result().to_json()
    assert found["verdict"] == ("invalid" if is_a_fallacy else "unknown")
    assert ("limit through an expectation" in found["reason"]) == is_a_fallacy


def test_a_mean_over_all_paths_is_not_one_given_the_past():
    centred = ForAll(t, Implies(t >= 1, Eq(E(X[t], P), 0)))
    claim = Pr(S.subs(t, n) >= b, P) <= exp(-(b**2) / (2 * n))
    found = (
        Derivation()
        .step("claim", claim, by=azuma(X[t], P, -1, 2, n, b), given=[centred, AtEachTime(Abs(X[t]) <= 1, P)])
        .kernel_result()
        .to_json()
    )
    assert (found["verdict"], found["reason"].partition(".")[0]) == ("invalid", "These are not martingale differences")


@pytest.mark.parametrize(("kind", "verdict"), [(adapted, "invalid"), (predictable, "proved")])
def test_a_stake_that_has_seen_its_draw(kind, verdict):
    stake = kind("lambda", walk)
    gains, small = Sum(stake(j) * X[j], (j, 1, t)), AtEachTime(Abs(stake(t)) <= 1, walk)
    assert Derivation().step("claim", Martingale(gains, walk), given=small).kernel_result().verdict == verdict
