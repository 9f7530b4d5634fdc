"""Limits of time and work, Ctrl-C, and threads."""

import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from symbounds.arithmetic import Effort, OutOfTime, OutOfWork, entails, time_limit, work_limit
from symbounds.certificates import balls, smt
from symbounds.terms import exp, log, sqrt, var
from symbounds.terms.caching import cached_property

x, y = var("x"), var("y")
PATIENT = smt.Attempt(10**9, 600)


def pigeons(holes):
    """That no two of holes + 1 pigeons share a hole, which takes z3 hours to refute."""
    seats = [[f"p{i}_{j}" for j in range(holes)] for i in range(holes + 1)]
    lines = [f"(declare-const {seat} Bool)" for row in seats for seat in row]
    lines += [f"(assert (or {' '.join(row)}))" for row in seats]
    lines += [f"(assert (not (and {a[j]} {b[j]})))" for j in range(holes) for a in seats for b in seats if a[j] < b[j]]
    return "".join(lines)


def test_ctrl_c_stops_z3_and_leaves_nothing_in_the_cache():
    remembered = smt.ask.cache_info().currsize
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        smt.ask(pigeons(16), PATIENT)
    assert smt.ask.cache_info().currsize == remembered
    assert smt.ask(pigeons(3), PATIENT) == (True, None)


def test_a_time_limit_stops_z3():
    with pytest.raises(OutOfTime), time_limit(0.1):
        smt.ask(pigeons(16), PATIENT)


def test_an_enclosing_limit_is_raised_and_its_own_is_a_verdict():
    goal = exp(x) >= 1 + x + x**2 / 2 + x**3 / 7
    with pytest.raises(OutOfTime), time_limit(0):
        entails([x >= 0], goal, timeout=5)
    assert entails([x >= 0], goal, timeout=0).verdict == "unknown"
    assert entails([x >= 0], goal).proved


@pytest.mark.parametrize("turns", [3, 30, 100])
def test_an_answer_cut_short_is_not_remembered(turns):
    goal = log(1 + y) >= y - y**2 / 2 - y**3 / turns
    with pytest.raises(OutOfWork), work_limit(turns), work_limit(10**6):
        entails([y >= 0], goal)
    assert entails([y >= 0], goal).proved


def test_threads_get_the_answers_that_one_gets():
    def verdicts(k):
        true, false = sqrt(x**2 + k * y**2) * k >= x + y, exp(x) >= 1 + k * x
        return entails([], true, Effort.QUICK if k % 2 else Effort.FULL).verdict, entails([], false).verdict

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(verdicts, range(2, 14))) == {("proved", "refuted")}


def test_a_thread_that_waits_for_arb_does_not_block_the_one_that_has_it():
    waiting = threading.Event()

    class Measured:
        @cached_property
        def value(self):
            waiting.set()
            with time_limit(20), balls.precision(64):
                return 1

    with ThreadPoolExecutor(1) as pool, balls.precision(64):
        other = pool.submit(lambda: Measured().value)
        waiting.wait()
        assert Measured().value == 1
    assert other.result() == 1
