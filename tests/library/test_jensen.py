"""Jensen's inequality: functions that are convex on part of the line, with parameters, and of several variables."""

import pytest
from library.checks import proves, refuses

from symbounds import *
from symbounds.derivation.results import plain

points = Space("X")
x, y = points.points("x y")
P, K = Distribution("P", x), Distribution("K", y, given=x)
X, Y, H = declare("f", points)(x), declare("g", points)(x), declare("h", points, points)(x, y)
b, t = symbols("b t", positive=True)


def surely(*statements):
    return AlmostSurely(And(*statements), P)


def unit(value):
    return surely(value >= 0, value <= 1)


def finite(value):
    return Defined(E(value, P))


def arguments(function, given, *, convex, variables=(X,), law=P):
    at_mean, mean = function(*(E(v, law) for v in variables)), E(function(*variables), law)
    claim = at_mean <= mean if convex else mean <= at_mean
    return claim, jensen(function, variables, law), given


CONVEX = {
    "exp": (exp, [finite(X), finite(exp(X))]),
    "square": (lambda u: u**2, [finite(X**2)]),
    "abs": (Abs, [finite(X)]),
    "hinge": (lambda u: Max(0, 1 - u), [finite(X)]),
    "three pieces": (lambda u: Max(-u, 1, u + 1), [finite(X)]),
    "cube": (lambda u: u**3, [unit(X)]),
    "reciprocal": (lambda u: 1 / u, [surely(X >= 1), finite(X)]),
    "real power": (lambda u: u**t, [surely(X >= 0), finite(X**t), t >= 1]),
    "x log x": (lambda u: u * log(u), [surely(X > 0, X <= 1)]),
    "x log x with its limit": (lambda u: If(Eq(u, 0), 0, u * log(u)), [unit(X)]),
    "Catoni's": (lambda u: -log(1 - (1 - exp(-b)) * u), [unit(X)]),
    "a mean as parameter": (lambda u: Abs(u - E(Y, P)), [finite(X), finite(Y)]),
    "kl in one argument": (lambda u: kl(u, b), [unit(X), b < 1]),
}
CONCAVE = {
    "sqrt": (sqrt, [finite(X), surely(X >= 0)]),
    "log": (log, [finite(X), finite(log(X))]),
    "log on an interval": (log, [surely(X >= 1, X <= b)]),
    "shifted log": (lambda u: log(1 + 2 * u), [finite(X), finite(log(1 + 2 * X))]),
    "real power": (lambda u: u**t, [surely(X >= 0), finite(X), t <= 1]),
}


@pytest.mark.parametrize(("convex", "name"), [*((True, k) for k in CONVEX), *((False, k) for k in CONCAVE)])
def test_functions_of_one_variable(convex, name):
    proves(*arguments(*(CONVEX if convex else CONCAVE)[name], convex=convex))


@pytest.mark.parametrize(
    ("function", "given", "convex"),
    [
        (lambda u, v: Max(u, v), [finite(X), finite(Y)], True),
        (lambda u, v: sqrt(u * v), [finite(X), finite(Y), surely(X >= 0, Y >= 0)], False),
        (kl, [unit(X), unit(Y), finite(kl(X, Y))], True),
    ],
    ids=["max", "geometric mean", "kl, with its ends"],
)
def test_functions_of_two_variables(function, given, convex):
    proves(*arguments(function, given, convex=convex, variables=(X, Y)))


def test_a_joint_law():
    given = [Defined(E(H, P * K)), AlmostSurely(H >= 0, P * K)]
    proves(*arguments(sqrt, given, convex=False, variables=(H,), law=P * K))


@pytest.mark.parametrize(
    ("function", "given", "convex", "variables", "saying"),
    [
        (lambda u: u**3, [finite(X), finite(X**3)], True, (X,), "neither convex nor concave"),
        (lambda u: u**t, [unit(X)], True, (X,), "neither convex nor concave where 0 ≤ x ≤ 1"),
        (lambda u, v: u * v, [unit(X), unit(Y)], True, (X, Y), "neither convex nor concave"),
        (sqrt, [finite(X)], False, (X,), "√f(x) is defined"),
        (sqrt, [unit(X)], True, (X,), "reverse inequality"),
        (exp, [finite(X)], True, (X,), "exp(f(x))"),
        (log, [surely(X > 0, X <= 1)], False, (X,), "log"),
    ],
    ids=["no sign", "any power", "saddle", "no domain", "wrong direction", "heavy tail", "log near 0"],
)
def test_misuse_is_not_proved(function, given, convex, variables, saying):
    refuses(*arguments(function, given, convex=convex, variables=variables), saying=saying)


def test_the_function_may_not_vary_with_the_draw():
    found = Derivation().step("jensen", by=jensen(lambda u: Y * u**2, X, P), given=[unit(X), unit(Y)]).check(search=0)
    assert found.verdict == "invalid"
    assert "must not depend on x" in plain(found.reason)
