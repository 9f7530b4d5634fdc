"""How steps are shared out among processes, without any process."""

from itertools import zip_longest

from symbounds import Derivation, Rational, Sum, Symbol, cite
from symbounds.derivation.parallel import Claims, closures


def shares(premises, jobs=2):
    """What each worker takes, if they take turns."""
    claims = Claims(closures(range(len(premises)), premises.__getitem__), jobs)
    rounds = list(zip_longest(*map(claims.turns, range(jobs))))
    return [[position for position in taken if position is not None] for taken in zip(*rounds, strict=True)]


def test_two_interleaved_chains_go_to_one_worker_each():
    assert shares([[k - 2] if k > 1 else [] for k in range(20)]) == [list(range(0, 20, 2)), list(range(1, 20, 2))]


def test_one_chain_is_not_proved_twice():
    assert shares([[k - 1] if k else [] for k in range(20)]) == [list(range(20)), []]


def test_a_common_premise_is_proved_again_to_share_what_rests_on_it():
    first, second = shares([[0] if k else [] for k in range(20)])
    assert sorted(first + second) == list(range(20))
    assert abs(len(first) - len(second)) <= 2


def test_a_step_checked_out_of_turn_still_suggests_an_earlier_one():
    i, n = Symbol("i", integer=True), Symbol("n", integer=True, positive=True)
    series = Sum(1 / (i**3 + 1), (i, 1, n))
    results = []
    for in_turn in (True, False):
        d = Derivation()
        earlier = d.step("earlier", series <= Rational(687, 1000), by=cite("a book"))
        last = d.step("last", series <= Rational(688, 1000))
        if in_turn:
            earlier.check(0)
        results.append(last.check_out_of_turn(0, None).suggestion)
    assert results[0] == results[1] == ("Step (earlier) would give what is left: add it to the reasons.",)
