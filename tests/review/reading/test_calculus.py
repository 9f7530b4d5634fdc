"""Derivatives and closed forms, held against mpmath."""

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
        (r"\int_a^3 (a - t)(1 + 2t) dt", mpmath.quad(lambda t: (1.5 - t) * (1 + 2 * t), [1.5, 3])),
        (r"\int_3^1 \frac{1}{2t + 1} \,dt", mpmath.quad(lambda t: 1 / (2 * t + 1), [3, 1])),
        (r"\int_0^1 t^{-2} \cdot t^{2 + 1/a} dt", mpmath.quad(lambda t: t ** (1 / 1.5), [0, 1])),
        (
            r"\int_a^\infty \frac{3}{t^2} + e^{-at} dt",
            mpmath.quad(lambda t: 3 / t**2 + mpmath.exp(-1.5 * t), [1.5, mpmath.inf]),
        ),
        (r"\int_{-\infty}^0 e^{2t} / e^{t} dt", 1),
        (
            r"\int_0^\infty 2 t^a e^{1 - 3t} dt",
            mpmath.quad(lambda t: 2 * t**1.5 * mpmath.exp(1 - 3 * t), [0, mpmath.inf]),
        ),
        (r"\int_0^\infty \frac{t^2}{a} e^{-at} dt", 2 / 1.5**4),
        (r"\int_1^4 \frac{1}{\sqrt{t}} dt", 2),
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
    assert all(entails([], substitute(need, AT_POINT)).proved for need in found.needs)


@pytest.mark.parametrize(
    "tex", [r"\int_0^1 t^{-2} dt", r"\int_1^\infty \frac1t dt", r"\frac{d}{dx} |x|", r"\frac{dL}{dx}"]
)
def test_what_diverges_or_has_no_formula_stays_opaque(tex):
    assert reading(tex).opaque


@pytest.mark.parametrize("tex", [r"\int_{-1}^1 t^{-2} dt", r"\int_0^\infty e^{at} dt", r"\int_1^\infty t^a dt"])
def test_a_closed_form_needs_its_integral_to_converge(tex):
    assert any(entails([], ~substitute(need, AT_POINT)).proved for need in reading(tex).needs)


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
