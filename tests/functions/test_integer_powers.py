"""x**k for an integer k: defined for every base but 0 with k < 0, and 0**0 is 1."""

import pytest

from symbounds.arithmetic import entails
from symbounds.terms import INT, ONE, ZERO, eq, exp, ne, power, var

x, y, m, n = var("x"), var("y"), var("m", INT), var("n", INT)


@pytest.mark.parametrize(
    ("premises", "goal"),
    [
        ([], power(-ONE, n) <= 1),
        ([], eq(power(-ONE, n * (n + 1)), 1)),
        ([], eq(x**0, 1)),
        ([n >= 0], power(x, 2 * n) >= 0),
        ([n >= 0, x < 0], power(x, 2 * n + 1) < 0),
        ([n >= 0], eq(abs(power(x, n)), power(abs(x), n))),
        ([n >= 0], eq(power(x, n + 1), x * power(x, n))),
        ([n >= 0], eq(power(x * y, n), power(x, n) * power(y, n))),
        ([n >= 0, m >= 0], eq(power(power(x, m), n), power(x, m * n))),
        ([n >= 0, abs(x) <= y], power(x, n) <= power(y, n)),
        ([n >= 1, x >= -2], power(1 + x, n) >= 1 + n * x),
        ([n >= 0, x >= 0, x <= 1], power(1 - x, n) <= exp(-n * x)),
    ],
    ids=repr,
)
def test_the_laws_hold_for_a_base_of_any_sign(premises, goal):
    assert entails(premises, goal).proved


@pytest.mark.parametrize(
    ("premises", "goal"),
    [
        ([n >= 1, power(x, 2 * n) <= 1], x >= 0),
        ([eq(abs(x) ** 0, 1)], ne(x, 0)),
        ([n >= 0], eq(power(ZERO, n), 0)),
        ([n >= 0], power(x, n) >= 0),
        ([], eq(power(x, n), power(x, n))),
    ],
    ids=repr,
)
def test_a_power_hides_no_condition_on_its_base(premises, goal):
    assert entails(premises, goal).verdict == "refuted"
