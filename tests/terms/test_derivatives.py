from fractions import Fraction

import mpmath
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from symbounds.arithmetic import Undecided, Undefined, enclose
from symbounds.terms import FUNCTIONS, INT, Term, derivative, floor, indicator, num, var

x, y, k = var("x"), var("y"), var("k", INT)
SMOOTH = [name for name, row in FUNCTIONS.items() if row.derivative]


def _larger(parts):
    two = st.tuples(parts, parts)
    return st.one_of(
        st.builds(Term, st.sampled_from(["add", "mul", "div", "pow"]), two),
        st.builds(Term, st.sampled_from(["neg", *SMOOTH]), st.tuples(parts)),
        st.builds(Term, st.just("ipow"), st.tuples(parts), st.integers(-2, 3)),
        st.builds(Term, st.just("zpow"), st.tuples(parts, st.just(k))),
    )


formulas = st.recursive(st.sampled_from([x, x, y, num(2)]), _larger, max_leaves=5)


@given(formulas, st.sampled_from([Fraction(-3, 4), Fraction(0), Fraction(1, 3), Fraction(5, 4)]), st.integers(-1, 2))
def test_where_both_are_defined_the_derivative_is_the_slope(formula, point, exponent):
    def at(term, offset=0):
        return enclose(term, {x: point + offset, y: Fraction(1, 2), k: Fraction(exponent)})

    step = Fraction(1, 10**9)
    try:
        slope = float(at(derivative(formula, x)) + 0 * at(formula))
        quotient = float((at(formula, step) - at(formula, -step)) * 10**9 / 2)
    except (Undefined, Undecided):
        slope = quotient = mpmath.inf
    assume(abs(slope) < 1000)
    assert quotient == pytest.approx(slope, abs=1e-5)


@pytest.mark.parametrize("formula", [abs(x), floor(x), indicator(x > 0), 1 + abs(x)], ids=repr)
def test_what_may_have_a_kink_or_a_jump_has_none(formula):
    assert derivative(formula, x) is None
