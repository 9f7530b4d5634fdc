"""Union bounds over ranges and priors, on statements that the bundled proofs do not make."""

import pytest
from library.checks import attempt, proves, refuses, verdict

from symbounds import *
from symbounds.derivation.results import plain
from symbounds.errors import InputError

k, N = symbols("k N", integer=True, positive=True)
delta = Symbol("delta", positive=True)
points, models = Space("X"), Space("H")
(x, y), h = points.points("x y"), models.point("h")
P, Q, K, prior = Distribution("P", x), Distribution("Q", y), Distribution("K", y, given=x), Distribution("pi", h)
f, g, weight = declare("f", Integers, points), declare("g", models, points), declare("p", Integers)
small, for_all_laws = f(k, x) <= 1, ForAll(Q, E(f(k, y), Q) <= f(k, x))


def joined(share, last, event=small, law=P, *given):
    each = ForAll(k, Pr(event, law) >= 1 - share)
    every = ForAll(k, event if last is oo else Implies(k <= last, event))
    return Pr(every, law) >= 1 - delta, union_over(each, (k, 1, last)), each, *given


@pytest.mark.parametrize(
    ("share", "last"),
    [
        (delta / N, N),
        (delta / 3, 3),
        (delta / (k * (k + 1)), oo),
        (delta / (k * (k + 1)), N),
        (delta / 2**k, oo),
        (delta * exp(-k), oo),
        (exp(-k * log(2) - log(1 / delta)), oo),
        (2 * delta * Rational(1, 3) ** k, oo),
        (3 * delta / (5 * k**2), oo),
        (delta * (1 / k - 1 / (k + 1)), oo),
    ],
)
def test_the_usual_weights_are_summed(share, last):
    proves(*joined(share, last))


@pytest.mark.parametrize(("share", "last"), [(delta, N), (delta / N, oo), (delta / k, oo), (delta / k**2, oo)])
def test_weights_that_overspend_are_not_proved(share, last):
    refuses(*joined(share, last))


def test_weights_whose_sum_is_a_hypothesis():
    total = Sum(weight(k), (k, 1, oo)) <= 1
    proves(*joined(delta * weight(k), oo, small, P, total))
    refuses(*joined(delta * weight(k), oo))


def test_weights_that_add_up_by_the_basel_sum():
    proves(*joined(6 * delta / (pi**2 * k**2), oo))
    refuses(*joined(7 * delta / (pi**2 * k**2), oo))


def test_a_share_may_be_rounded_up():
    each = ForAll(k, Pr(small, P) >= 1 - delta / (k**2 + k + sqrt(k)))
    claim = Pr(ForAll(k, small), P) >= 1 - delta
    proves(claim, union_over(each, (k, 1, oo), delta / (k * (k + 1))), each)
    refuses(claim, union_over(each, (k, 1, oo), delta / 4**k), each)


def test_a_joint_law():
    proves(*joined(delta / 2**k, oo, f(k, x) <= f(k, y), P * K))


def test_events_with_quantifiers_are_joined():
    proves(*joined(delta / N, N, for_all_laws))
    assert verdict(*joined(delta, N, for_all_laws)) == "invalid"
    proves(*joined(delta / 2**k, oo, for_all_laws))


def test_infinitely_many_posterior_bounds_through_the_event_underneath():
    reference = Distribution("R", y)
    gap = declare("gap", Integers, points, points)
    moment = E(exp(gap(k, x, y)), P * reference) <= 1
    D, share = KL(Q, reference), delta / 2**k
    bound = Implies(And(Defined(D), Defined(E(gap(k, x, y), Q))), E(gap(k, x, y), Q) <= D + log(1 / share))
    union = union_over(markov(moment, share, over=P), (k, 1, oo))
    by = on_event(union, pick({k: k}), donsker_varadhan(gap(k, x, y), Q, reference))
    proves(Pr(ForAll((k, Q), bound), P) >= 1 - delta, by, ForAll(k, moment))


def test_the_tail_of_a_maximum():
    each = ForAll(k, Pr(f(k, x) >= 2, P) <= delta)
    by, top = union_over(each, (k, 1, N)), Maximum(f(k, x), (k, 1, N))
    proves(Pr(top >= 2, P) <= N * delta, by, each)
    refuses(Pr(top >= 2, P) <= delta, by, each)
    refuses(Pr(top >= 1, P) <= N * delta, by, each)


def test_a_picked_index_may_depend_on_the_data_but_must_be_in_range():
    each = ForAll(k, Pr(x_ := f(0, x) <= k + f(k, x), P) >= 1 - delta / N)
    best = declare("best", points, to=Integers)(x)
    claim, by = Pr(x_.subs(k, best), P) >= 1 - delta, on_event(union_over(each, (k, 1, N)), pick({k: best}))
    proves(claim, by, each, ForAll(x, And(best >= 1, best <= N)))
    refuses(claim, by, each, ForAll(x, best >= 1), saying="best(x) ≤ N")


def test_the_law_must_not_change_with_the_index():
    varying = Distribution("P_k", x, given=k)
    each = ForAll(k, Pr(small, varying) >= 1 - delta)
    assert "under one distribution" in plain(attempt(None, union_over(each, (k, 1, N)), each).reason)


def test_the_range_is_a_triple():
    with pytest.raises(InputError, match="index, first, last"):
        attempt(None, union_over(Pr(small, P) >= 1 - delta, N))


def test_a_union_weighted_by_a_prior():
    def result(share, where):
        each = ForAll(h, Pr(g(h, x) > 1, P) <= share)
        return verdict(Pr(ForAll(h, where), P) >= 1 - delta, union_by_prior(each, prior, delta), each)

    on_atoms = Implies(Mass(prior, h) > 0, g(h, x) <= 1)
    assert result(delta * Mass(prior, h), on_atoms) == "proved"
    assert result(delta, on_atoms) in ("invalid", "refuted")
    assert result(delta * Mass(prior, h), g(h, x) <= 1) != "proved"


def test_the_prior_of_a_union_must_not_see_the_data():
    each = ForAll(h, Pr(g(h, x) <= 1, P) >= 1)
    result = attempt(None, union_by_prior(each, Distribution("pi", h, given=x), delta), each)
    assert "prior must be fixed before x is drawn" in plain(result.reason)
