from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from kernel.chains import RULES
from kernel.mpmath_meaning import meaning, mp
from kernel.side_conditions import CASES, total
from terms.drawn_terms import i

from symbounds import kernel
from symbounds.terms import num


@pytest.mark.parametrize(("rule", "condition"), [(rule, name) for rule in RULES for name in CASES[rule]])
def test_side_condition(rule, condition):
    CASES[rule][condition]()


@settings(max_examples=settings().max_examples // 5)
@given(st.fractions(-2, 2, max_denominator=8), st.fractions(-3, Fraction(3, 8), max_denominator=8))
def test_the_gaussian_integral_agrees_with_quadrature(a, b):
    condition, equation = kernel.gaussian_integral(num(a), num(b)).conclusion.args
    assert meaning(condition, {})
    assert meaning(equation, {})


@pytest.mark.parametrize(("body", "value"), [(1 / 2**i, 1), (i / 3**i, 0.75), (1 / i**2, mp.zeta(2))], ids=repr)
@pytest.mark.parametrize("margin", [-0.05, 0.05])
def test_a_series_and_its_partial_sums_have_the_same_bounds(body, value, margin):
    bound = num(Fraction(float(value) + margin))
    condition, equivalence = kernel.series(total(body), bound).conclusion.args
    assert meaning(condition, {})
    assert [meaning(side, {}) for side in equivalence.args] == [margin > 0] * 2
