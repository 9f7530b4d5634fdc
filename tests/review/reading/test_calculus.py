"""Derivatives, held against mpmath, and integrals of formulas."""

from fractions import Fraction

import mpmath
import pytest

from symbounds.arithmetic import entails
from symbounds.review.reading import Letters, read
from symbounds.review.source import Text
from symbounds.terms import eq, num, substitute, var

KNOWN = Letters(integers=frozenset("n"), functions=frozenset("f"), random=frozenset("X"))
AT_POINT = {var("a"): num(Fraction(3, 2)), var("x"): num(2)}


def reading(tex):
    return read(Text(tex), KNOWN)[0]


@pytest.mark.parametrize(
    ("tex", "value"),
    [
        (r"\left[\frac{t^2}{2}\right]_a^3", (9 - 1.5**2) / 2),
        (r"\frac{d}{dx} x \log(1 + ax)", mpmath.diff(lambda x: x * mpmath.log(1 + 1.5 * x), 2)),
        (r"\frac{\partial^2}{\partial x^2} e^{ax}", mpmath.diff(lambda x: mpmath.exp(1.5 * x), 2, 2)),
        (r"\left.\frac{d \sqrt{t}}{dt}\right|_{t = 4}", 0.25),
    ],
)
def test_values(tex, value):
    found = reading(tex)
    error = substitute(found.term, AT_POINT) - num(Fraction(float(value)))
    assert not found.opaque
    assert entails([], abs(error) < num(Fraction(1, 10**6))).proved


@pytest.mark.parametrize("tex", [r"\frac{d}{dx} |x|", r"\frac{dL}{dx}"])
def test_what_has_no_formula_stays_opaque(tex):
    assert reading(tex).opaque


@pytest.mark.parametrize(
    ("integral", "value", "is_true"),
    [
        (r"\int_1^4 \frac{dt}{\sqrt{t}}", "2", True),
        (r"\int_a^\infty 2 e^{-at} dt", r"2 e^{-a^2}/a", True),
        (r"\int_0^\infty t^a e^{-2t} dt", r"\Gamma(a + 1)/2^{a + 1}", True),
        (r"\int_0^\infty t^a e^{-2t} dt", r"\Gamma(a + 1)/2^a", False),
        (r"\int_{-1}^1 t^{-2} dt", "-2", False),
        (r"\int_0^\infty e^{at} dt", "-1/a", False),
    ],
)
def test_an_integral_has_its_value_only_where_it_converges(verdicts, integral, value, is_true):
    (verdict,) = verdicts(rf"Let $a > 0$, and recall the gamma function. Then \[ {integral} = {value} \]")
    assert (verdict in ("proved", "conditional")) == is_true


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (r"\frac{d}{dx} f(2x)", r"2 f'(2x)"),
        (r"\frac{\partial f}{\partial x}(a)", "f'(a)"),
        (r"\frac{d}{dx} \log \mathbb{E} e^{xX}", r"\frac{\mathbb{E}[e^{xX} X]}{\mathbb{E} e^{xX}}"),
    ],
)
def test_unknown_functions_and_means_are_differentiated(first, second):
    left, right = reading(first).term, reading(second).term
    assert entails([eq(right, right)], eq(left, right)).proved
