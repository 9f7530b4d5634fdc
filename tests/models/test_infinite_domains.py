"""Series, suprema, processes and Gaussian means, against values worked out by hand or by quadrature."""

from fractions import Fraction as F
from random import Random

import mpmath
import pytest
from hypothesis import settings

from symbounds.models import UNDEFINED, Model, certify, evaluate, find_counterexample, read_model
from symbounds.terms import (
    GAUSSIAN,
    INT,
    PI,
    REAL,
    Term,
    almost,
    defined,
    eq,
    exp,
    forall,
    function,
    greatest,
    indicator,
    integers,
    integral,
    ite,
    log,
    maximum,
    mixture,
    num,
    past,
    process,
    product,
    sequence_of,
    sqrt,
    two_point,
    var,
    weighted,
    with_coordinate,
)
from symbounds.terms.line import line_integral

i, t, n, x, y, a = var("i", INT), var("t", INT), var("n", INT), var("x"), var("y"), var("a")
X, Y, b, u = *(var(name, sequence_of(REAL)) for name in "XYb"), var("u", function(INT, REAL))
M = var("M", function(INT, X.sort, REAL))
HALF = F(1, 2)
# M(t, ·) doubles or vanishes with each of the first two bits.
TABLE = [[0, 0, 2, 2], [0, 0, 0, 4], [0, 0, 0, 4]]
MODEL = Model.of({n: 3, a: "1/3", b: [1, 2, 5], u: [4, -1], M: TABLE[:2]}, length=2)
SIGN, BIT = two_point(HALF, 1, -1), two_point(HALF, 1, 0)
WALK, BITS = process(t, X, two_point(HALF, X[t - 1] + 1, X[t - 1] - 1), 0), process(t, X, BIT, 0)
URN = process(t, X, two_point((1 + integral(i, integers(1, 2), X[i])) / 4, 1, 0), 0)
LAPLACE = weighted(x, GAUSSIAN, line_integral(x, exp(-abs(x)) / 2).args[0].args[1])
SHIFTED = mixture(y, GAUSSIAN, two_point(1, 3 + y / a, 3 + y / a))


def chance(variable, law, event):
    return integral(variable, law, indicator(event))


@pytest.mark.parametrize(
    ("term", "value"),
    [
        (integral(i, integers(0), b[i]), 8),
        (integral(i, integers(1), ite(i <= n + 4, i, 0)), 28),
        (integral(i, integers(1), u(i)), UNDEFINED),
        (integral(i, integers(1), 1 / i), UNDEFINED),
        (maximum(i, integers(2), u(i) + b[i + 1]), 4),
        (maximum(i, integers(1), 3 / i), 3),
        (maximum(i, integers(1), i), None),
        (maximum(i, integers(0), 1 / i), UNDEFINED),
        (integral(i, weighted(i, integers(1), b[i] / 8), i), F(5, 2)),
        (integral(i, weighted(i, integers(1, n), b[i] / 7), i), UNDEFINED),
        (integral(X, WALK, X[n + 1] ** 2 + X[0] + X[-4]), 4),
        (chance(X, WALK, ~forall(t, ((1 <= t) & (t <= n)) >> (X[t] < 1))), F(5, 8)),
        (integral(X, URN, X[2]), F(5, 16)),
        (integral(X, process(t, X, two_point(HALF, X[t] + X[t + 1] + 1, 0), 0), X[2]), HALF),
        (integral(X, process(t, X, two_point(u(t) / 8, 1, 0), 0), X[1]), UNDEFINED),
        (integral(X, process(t, X, two_point(t / 100, 1, 0), 0), X[1]), None),
        (integral(x, mixture(X, WALK, two_point(1, X[2], X[2])), x**2), 2),
        (integral(x, GAUSSIAN, (x + 1) ** 4), 10),
        (integral(x, SHIFTED, (x - 3) ** 2), 9),
        (integral(x, LAPLACE, x**2), 2),
        (chance(x, GAUSSIAN, eq(x, a) | (x > 0)), HALF),
        (line_integral(x, ite((0 <= x) & (x <= 2), x**3, 0)), 4),
        (line_integral(x, ite(x >= 0, chance(y, two_point(a, 3, 6), y > x), 0)), 5),
        (line_integral(x, num(1)), None),
        (integral(x, GAUSSIAN, exp(x**2)), None),
    ],
)
def test_values(term, value):
    assert evaluate(term, MODEL) == value


@pytest.mark.parametrize(
    ("statement", "truth"),
    [
        (forall(t, (t >= 2) >> (u(t + 1) <= u(t))), True),
        (forall(t, u(t - 5) <= u(t)), False),
        (forall(t, t <= 100), False),
        (forall(t, t <= 10**6), None),
        (almost(t, integers(3), 2 * t > n + 2), True),
        (
            almost(
                X,
                BITS,
                forall(
                    t,
                    (t >= 2)
                    >> eq(integral(x, BIT, M(t, with_coordinate(past(X, t - 1), t, x))), M(t - 1, past(X, t - 1))),
                ),
            ),
            True,
        ),
        (chance(X, WALK, ~forall(t, (t >= 1) >> (X[t] < 1))) <= F(2, 5), False),
        (chance(X, WALK, ~forall(t, (t >= 1) >> (X[t] < 1))) <= F(99, 100), None),
        (integral(X, BITS, chance(Y, BITS, eq(X, Y))) > 0, None),
        (defined(integral(Y, mixture(X, BITS, two_point(1, X, X)), Y[1])), None),
        (eq(integral(x, GAUSSIAN, exp(a * x)), exp(a**2 / 2)), True),
        (eq(integral(x, GAUSSIAN, abs(x)), sqrt(2 / PI)), True),
        (almost(x, GAUSSIAN, x**2 > 0) & ~almost(x, SHIFTED, x < 10), True),
        (chance(x, GAUSSIAN, x <= -10 * sqrt(log(num(2)))) > 0, True),
    ],
)
def test_statements(statement, truth):
    assert evaluate(statement, MODEL) is truth


def test_a_process_of_independent_steps_agrees_with_the_product():
    body = maximum(t, integers(1, n), integral(i, integers(1, t), X[i]))
    assert evaluate(eq(integral(X, process(t, X, SIGN, 0), body), integral(X, product(i, n, SIGN), body)), MODEL)


@pytest.mark.parametrize("seed", range(settings().max_examples // 4))
def test_gaussian_means_agree_with_quadrature(seed):
    random = Random(seed)
    p, q, r, s = (F(random.randint(-8, 8), 4) for _ in range(4))
    power, curvature = random.randrange(4), F(random.randint(-2, 1), 4)
    term = ite(x**2 > sqrt(num(abs(p))), abs(x - q) ** power, greatest(x, r)) * exp(s * x + curvature * x**2)

    def plain(v):
        height = abs(v - float(q)) ** power if v * v > abs(p) ** 0.5 else max(v, float(r))
        return height * mpmath.exp(float(s) * v + float(curvature) * v * v) * mpmath.npdf(v)

    cuts = sorted({-mpmath.inf, mpmath.inf, float(q), float(r), abs(p) ** 0.25, -(abs(p) ** 0.25)})
    assert float(evaluate(integral(x, GAUSSIAN, term), MODEL)) == pytest.approx(
        float(mpmath.quad(plain, cuts)), rel=1e-7
    )


@pytest.mark.parametrize(
    ("claim", "hypotheses"),
    [
        (chance(x, GAUSSIAN, x >= a) <= exp(-(a**2)), [a > 0]),
        (chance(x, GAUSSIAN, x <= a) >= 1 - exp(-(a**2) / 2) / 4, [a > 0]),
        (chance(X, WALK, ~forall(t, (t >= 1) >> (X[t] < a))) <= HALF, [a > 0]),
        (integral(X, WALK, maximum(t, integers(1, n), X[t])) <= integral(X, WALK, X[n]), [n >= 1]),
        (maximum(i, integers(1), u(i) + b[i]) >= maximum(i, integers(1), u(i)) + maximum(i, integers(1), b[i]), []),
    ],
)
def test_the_search_refutes(claim, hypotheses):
    found = find_counterexample(claim, hypotheses, seconds=20)
    assert certify(claim, hypotheses, read_model(found.to_json())).refuted


SERIES = {
    "geometric": (3 / num(2) ** i, lambda k: 3 / 2**k),
    "signed": (Term("zpow", (num(-2), -i)), lambda k: (-1) ** int(k) / 2**k),
    "a power": (1 / i**2, lambda k: 1 / k**2),
    "a root": (1 / (i * sqrt(i)), None),
    "a rational function": ((i - 7) / (i**3 + 2 * i), lambda k: (k - 7) / (k**3 + 2 * k)),
    "both": (i**2 * exp(1 - i / 3), lambda k: k**2 * mpmath.exp(1 - k / 3)),
    "two rates": (i / (num(2) ** i + i**3), lambda k: k / (2**k + k**3)),
}


@pytest.mark.parametrize(("term", "reference"), SERIES.values(), ids=SERIES)
def test_a_series_is_enclosed(term, reference):
    value = mpmath.nsum(reference, [1, mpmath.inf]) if reference else mpmath.zeta(1.5)
    found = evaluate(integral(i, integers(1), term), Model())
    assert float(found.lower()) - 1e-12 <= value <= float(found.upper()) + 1e-12
    assert found.rad() < 0.01


@pytest.mark.parametrize("term", [1 / i, 1 / sqrt(i + 1), num(2) ** i / i**9, (i - 50) / i**2])
def test_a_series_that_diverges_is_not_given_a_value(term):
    assert evaluate(integral(i, integers(1), term), Model()) in (UNDEFINED, None)


def test_a_wrong_sum_of_a_series_is_refuted():
    assert find_counterexample(eq(integral(i, integers(0), a / num(2) ** i), a), [a > 0])
    assert not find_counterexample(eq(integral(i, integers(1), a / num(2) ** i), a), [a > 0], seconds=0)
