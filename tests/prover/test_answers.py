"""What a caller is told: the theorems used, the missing fact, and that limits hold."""

import pytest
from prover.goals import P, a, f, finite, g, mean, surely, t, x, y

import symbounds.library  # noqa: F401
from symbounds.arithmetic import OutOfTime, time_limit
from symbounds.prover.context import Context, SearchExhausted, Session, Stuck
from symbounds.terms import eq, exp, greatest, integral, probability, sqrt

UNIT = surely((f(x) >= 0) & (f(x) <= 1))
REVERSED_JENSEN = mean(exp(f(x))) <= exp(mean(f(x)))


def chance(event):
    return probability(((x, P),), event)


def missing(goal, *hypotheses):
    with pytest.raises(Stuck) as caught:
        Context().assuming(*hypotheses).prove(goal)
    return caught.value.goal


def test_the_theorems_of_the_final_proof_are_named_premises_first():
    ctx = Context().assuming(UNIT)
    theorem = ctx.prove(mean(exp(t * f(x))) <= exp(t * mean(f(x)) + t**2 / 8))
    titles = [credit.title for credit in ctx.session.credits(theorem)]
    assert titles[0] == "Hoeffding's lemma"
    assert "Jensen's inequality" not in titles


def test_only_the_hypotheses_that_were_needed_are_kept():
    ctx = Context().assuming(finite(f(x) ** 2), finite(g(x)), a > 3)
    assert ctx.prove(mean(f(x)) <= sqrt(mean(f(x) ** 2))).hypotheses == {finite(f(x) ** 2)}


def test_the_missing_fact_is_that_a_mean_is_finite():
    assert missing(mean(f(x)) ** 2 <= mean(f(x) ** 2), finite(f(x))) == finite(f(x) ** 2)


def test_the_missing_fact_is_never_about_indicators():
    goal = chance(abs(f(x)) >= t) <= a
    assert missing(goal, chance(f(x) >= t) <= a) == goal


@pytest.mark.parametrize(("goal", "decided"), [(a >= 1, True), (REVERSED_JENSEN, False)], ids=["plain", "opaque"])
def test_a_failure_is_decided_only_by_a_certified_point(goal, decided):
    with pytest.raises(Stuck) as caught:
        Context().assuming(a > 0, *[UNIT] * (not decided)).prove(goal)
    assert caught.value.decided == decided


def test_the_callers_limit_of_work_holds():
    goal, given = mean(f(x)) <= sqrt(mean(f(x) ** 2)), finite(f(x) ** 2)
    with pytest.raises(SearchExhausted):
        Context(Session(work_limit=5)).assuming(given).prove(goal)
    assert Context(Session(work_limit=400)).assuming(given).prove(goal).conclusion == goal


def test_a_false_goal_gets_a_bounded_search():
    session = Session()
    with pytest.raises(Stuck):
        Context(session).assuming(UNIT).prove(REVERSED_JENSEN)
    assert 0 < session.work < 2000


def test_the_callers_time_limit_passes_through():
    with pytest.raises(OutOfTime), time_limit(0):
        Context().assuming(UNIT).prove(REVERSED_JENSEN)


def test_a_sign_that_simplified_the_goal_is_found_again_on_the_way_back():
    spread = f(x) * (1 - f(x))
    goal = abs(mean(spread)) <= mean(abs(spread))
    assert Context().assuming(UNIT).prove(goal).conclusion == goal


def test_what_is_integrable_in_one_draw_dominates_under_two():
    apart = finite(integral(y, P, abs(f(x) - f(y))))
    assert Context().assuming(finite(f(x))).prove(apart).conclusion == apart


def test_a_multiple_of_an_equation_may_be_a_coefficient_of_the_goal():
    goal = eq(mean(greatest(f(x), 0)), mean(abs(f(x))) / 2)
    assert Context().assuming(eq(mean(f(x)), 0)).prove(goal).conclusion == goal
