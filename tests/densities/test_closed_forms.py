"""Integrals and means with closed forms: each is proved, its twin is not, and the values agree with quadrature."""

import mpmath
import pytest
import sympy

from symbounds import *
from symbounds.errors import InputError

x, y, m, a, p = symbols("x y m a p", real=True)
s, t = symbols("s t", positive=True)
k, n = Symbol("k", integer=True), Symbol("n", integer=True, positive=True)
N, P, CHANCE = Gaussian(x), Distribution("P", x), [p >= 0, p <= 1]


def result(claim, given=(), by=None):
    return Derivation().step("claim", claim, given=given, by=by).kernel_result()


VALUES = {
    "mean": (E(x, N), 0, []),
    "mgf": (E(exp(a * x), N), exp(a**2 / 2), []),
    "variance": (Var(x, Gaussian(x, m, s)), s**2, []),
    "distribution function": (Pr(x <= a, Gaussian(x, m, s)), Phi((a - m) / s), []),
    "hinge": (E(Max(x - a, 0), N), exp(-(a**2) / 2) / sqrt(2 * pi) - a * (1 - Phi(a)), []),
    "two draws": (E(x * y + x**2, N * Gaussian(y, x, s)), 2, []),
    "Laplace": (Var(x, Laplace(x, m, s)), 2 * s**2, []),
    "uniform": (Var(x, Uniform(x, a, m)), (m - a) ** 2 / 12, [a < m]),
    "exponential divergence": (KL(Exponential(x, s), Exponential(x, t)), log(s / t) + t / s - 1, []),
    "own density": (E(x, WithDensity(x, If(And(x >= 0, x <= 1), 2 * x, 0))), Rational(2, 3), []),
    "binomial": (Var(k, Binomial(k, n, p)), n * p * (1 - p), CHANCE),
    "no success": (Pr(Eq(k, 0), Binomial(k, n, p)), (1 - p) ** n, CHANCE),
    "die": (E(k, Uniform(k, 1, n)), (n + 1) / 2, []),
    "singular end": (Integral(x ** (s - 1), (x, 0, 1)), 1 / s, []),
}


@pytest.mark.parametrize("name", VALUES)
def test_a_value_needs_no_reason(name):
    quantity, value, given = VALUES[name]
    assert result(Eq(quantity, value), given).verdict == "proved"


@pytest.mark.parametrize(
    "claim",
    [
        Eq(E(x**2, N), 2),
        Defined(Integral(1 / x, (x, 1, oo))),
        Defined(Integral(x, (x, -oo, oo))),
        Eq(Integral(1, (x, 1, 0)), -1),
        Defined(E(exp(x), Laplace(x, 0, 1))),
        Defined(E(exp(x**2), N)),
        Defined(E(1, WithDensity(x, exp(-Abs(x))))),
        Eq(E(x, Uniform(x, a, m)), (a + m) / 2),
        Eq(E(k, Binomial(k, 2, 2)), 4),
        AbsolutelyContinuous(N, Uniform(x, 0, 1)),
    ],
    ids=str,
)
def test_what_is_false_or_divergent_is_not_proved(claim):
    assert result(claim).verdict != "proved"


@pytest.mark.parametrize(
    ("integrand", "cuts"),
    [
        (x**3 * exp(-2 * x), [-1, oo]),
        ((x - 1) ** 2 * exp(x - 3 * x**2), [-oo, 2]),
        (1 / (4 + x**2), [-oo, oo]),
        (Abs(x - 1) * exp(-Abs(x)), [-oo, 0, 1, oo]),
    ],
    ids=str,
)
def test_a_derived_value_agrees_with_quadrature(integrand, cuts):
    value = Derivation().step("value", by=closed_form(Integral(integrand, (x, cuts[0], cuts[-1])))).statement.rhs
    expected = mpmath.quad(sympy.lambdify(x, integrand, "mpmath"), [float(cut) for cut in cuts])
    assert float(value.doit()) == pytest.approx(float(expected))


@pytest.mark.parametrize(
    ("law", "sigma"), [(N, 1), (Gaussian(x, m, s), s), (Uniform(x, 0, 1), Rational(1, 2))], ids=str
)
def test_a_classical_law_is_subgaussian_unasked(law, sigma):
    assert result(SubGaussian(x, law, sigma)).verdict == "proved"


def test_a_tail_at_every_level_bounds_a_moment_unasked():
    tail = ForAll(t, Pr(Abs(x) >= t, P) <= 2 * exp(-2 * n * t**2))
    assert result(E(exp(2 * (n - 1) * x**2), P) <= 2 * n - 1, tail, tail).verdict == "proved"


def test_a_tail_at_one_level_cannot_be_integrated():
    tail = Pr(Abs(x) >= t, P) <= exp(-t)
    found = result(E(Abs(x), P) <= 1, tail, integrate_tail(tail))
    assert (found.verdict, "at every level" in found.to_json()["reason"]) == ("invalid", True)


def test_a_missing_closed_form_is_no_fault_of_the_argument():
    found = result(None, by=closed_form(Integral(exp(-(x**4)), (x, 0, 1))))
    assert found.verdict == "unknown"


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Integral(x, x), "limits are written"),
        (lambda: Integral(x, (x, oo, 0)), "runs upwards"),
        (lambda: Integral(k, (k, 0, 1)), "real variable"),
        (lambda: Integral(t, (t, -1, 1)), "sign"),
        (lambda: Binomial(x, n, p), "integer=True"),
        (lambda: Binomial(k, s, p), "count"),
        (lambda: Laplace(k), "real=True"),
    ],
)
def test_bad_input_is_named(build, message):
    with pytest.raises(InputError, match=message):
        build()


def test_an_antiderivative_is_not_used_across_a_pole():
    assert result(None, by=closed_form(Integral(1 / x**2, (x, -1, 1)))).verdict != "proved"


def test_a_known_tail_is_used_in_place_of_its_value():
    point, X, i = Reals.point("x"), Reals.sequence("X"), Symbol("i", integer=True)
    count, delta = Symbol("n", integer=True, positive=True), Symbol("delta", positive=True)
    level, law = sqrt(2 * log(2 * count / delta)), Gaussian(point)
    claim = Pr(Maximum(Abs(X[i]), (i, 1, count)) > level, Independent(X, law, count)) <= delta
    known = [delta < 1, Pr(Abs(point) > level, law) <= delta / count]
    assert Derivation().step("tail", claim, given=known).kernel_result().verdict == "proved"
