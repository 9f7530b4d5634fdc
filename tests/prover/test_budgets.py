"""A tagged theorem pays for its own attempts, so theorems that a step does not need cannot cost it its proof."""

import pytest
from prover.goals import f, finite, mean, surely, t, x

import symbounds.library  # noqa: F401
from symbounds.matching import Lemma, offering
from symbounds.prover.context import Context
from symbounds.prover.session import FIRST_OF_USERS, SearchExhausted, Session
from symbounds.terms import exp, greatest, log

UNIT = surely((f(x) >= 0) & (f(x) <= 1))
GOAL = log(mean(exp(t * f(x)))) <= t * mean(f(x)) + t**2 / 8


def idle(number):
    """Its left side matches every mean. Most are too weak. Every twelfth only rewrites it, again and again."""
    other = greatest(f(x), f(x) - number) if number % 12 == 0 else abs(f(x)) + number
    theorem = Context().assuming(finite(f(x))).prove(mean(f(x)) <= mean(other))
    return Lemma.from_theorem(f"idle{number}", "an idle bound", theorem, ["upper", "slight"])


def work_by_account(lemmas):
    ctx = Context().assuming(UNIT, t > 0)
    with offering(lemmas):
        assert ctx.prove(GOAL).conclusion == GOAL
    return ctx.session.spent


def test_three_dozen_idle_theorems_take_nothing_from_the_others():
    alone = work_by_account([])
    beside = work_by_account([idle(number) for number in range(1, 37)])
    assert sum(account >= FIRST_OF_USERS for account in +beside) == 36
    assert beside.total() > 3 * alone.total()
    assert sum(work for account, work in beside.items() if account < FIRST_OF_USERS) <= alone.total()


def test_a_later_account_pays_for_the_earlier_ones_inside_it():
    session = Session()
    with session.briefly(100, account=9), session.briefly(100, account=3):
        session.spend(40)
    assert +session.spent == {9: 40}


def test_the_limit_for_the_whole_step_holds_on_every_account():
    session = Session(work_limit=30)
    with pytest.raises(SearchExhausted), session.briefly(100, account=9):
        session.spend(40)
