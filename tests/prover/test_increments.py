"""A bound on each increment of a sequence gives one between any two of its times."""

import pytest

from symbounds import *

(t, k), n, c = symbols("t k", integer=True), Symbol("n", integer=True, positive=True), Symbol("c", positive=True)
u, rounds = declare("u", Integers), (t, 1, n)
falls, once = ForEach(u(t + 1) <= u(t), rounds), ForEach(u(t + 1) <= u(t) + c * Indicator(Eq(t, k)), rounds)


@pytest.mark.parametrize(
    ("claim", "given", "verdict"),
    [
        (u(n + 1) <= u(k), [falls, k >= 1, k <= n], "proved"),
        (u(n + 1) <= u(k), [falls, k >= 0, k <= n], "unknown"),
        (u(k) <= u(n), [ForAll(t, u(t - 1) <= u(t)), k <= n], "proved"),
        (u(n + 1) <= c, [once, Eq(u(1), 0), k >= 1, k <= n], "proved"),
        (u(n + 1) <= 0, [once, Eq(u(1), 0), k >= 1, k <= n], "unknown"),
    ],
)
def test_increments_add_up(claim, given, verdict):
    assert Derivation().step("claim", claim, given=given).kernel_result().verdict == verdict
