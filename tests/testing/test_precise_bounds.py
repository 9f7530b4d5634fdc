import math
from decimal import Decimal
from fractions import Fraction
from functools import cache

import flint
import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numeric.references import kl_inverse

import symbounds as sb
from symbounds import Abs, E, InputError, NotProved, Pr, Symbol, bound_of, exp, log, sqrt
from symbounds.precise.enclosures import OutOfPrecision

mp = mpmath.MPContext()
mp.dps = 1500
USUAL = {"n": 1000, "sigma": 0.5, "delta": 0.05, "kl": 10}
a, b, delta, t = sb.symbols("a b delta t", positive=True)
u, v = sb.symbols("u v", real=True)
x = sb.Reals.point("x")
P = sb.Distribution("P", x)


def stated(claim, *given):
    """A theorem of any form: the claim is its own hypothesis."""
    return sb.Derivation().step("mine", claim, given=[*given, sb.ForAll(x, claim)])


def agrees(value, truth, digits):
    return 0 <= mp.mpf(value) - truth <= abs(truth) * mp.mpf(10) ** -digits


@pytest.mark.parametrize("digits", [1, 15, 50, 1000])
@pytest.mark.parametrize(("n", "level"), [(2, "0.05"), (10**15, "1e-300")])
def test_digits_are_right_and_rounded_up(digits, n, level):
    value = bound_of("3")(n=n, sigma="1/3", delta=level, kl=Fraction(7, 10), digits=digits)
    truth = mp.sqrt(2 / mp.mpf(9) / (n - 1) * (mp.mpf("0.7") + mp.log(mp.sqrt(n) / mp.mpf(level))))
    assert isinstance(value, mpmath.mpf)
    assert agrees(value, truth, digits)


def test_cancellation_raises_the_precision_and_no_global_one():
    before = mpmath.mp.prec, flint.ctx.prec
    price = mp.log(mp.sqrt(10) * 20)
    near = mp.nstr(-price + mp.mpf("1e-400"), 600)
    value = bound_of("4")(n=10, sigma=1, delta="0.05", density=near, digits=40)
    assert agrees(value, mp.sqrt(2 * (mp.mpf(near) + price) / 9), 40)
    assert agrees(bound_of("bennett")(t=1, variance=1, b="1e-500"), mp.exp(-0.5 + mp.mpf("1e-500") / 6), 30)
    assert mpmath.isnan(bound_of("4")(n=10, sigma=1, delta="0.05", density=mp.nstr(-price - mp.mpf("1e-400"), 600)))
    assert (mpmath.mp.prec, flint.ctx.prec) == before


def test_exact_ties():
    assert bound_of(stated(E(x, P) <= log(a) + log(b) - log(a * b) + t - 1))(a=2, b=3, t=1) == 0
    for n, points in [(2, 2), (3, 3), (8, 3), (9, 4), (2**41, 22)]:
        assert agrees(bound_of("lambda-grid")(n=n, delta=0.25, kl=0), 0.75 * mp.sqrt(mp.log(4 * points) / n), 30)


def test_a_tower_of_exponentials_is_refused():
    with pytest.raises(OutOfPrecision):
        bound_of(stated(E(x, P) <= exp(exp(exp(a)))))(a=1000)


@pytest.mark.parametrize(
    "half", [0.5, "1/2", Fraction(1, 2), Decimal("0.5"), np.float32(0.5), mp.mpf(0.5), sb.Rational(1, 2)]
)
def test_kinds_of_number(half):
    assert bound_of("3")(**USUAL | {"sigma": half, "n": 1e3}) == bound_of("3")(**USUAL)


@pytest.mark.parametrize(
    ("label", "arguments", "message"),
    [
        ("3", USUAL | {"n": 1}, r"hypothesis n ≥ 2 of \(3\) fails at n = 1"),
        ("3", USUAL | {"n": 2.5}, "n must be an integer"),
        ("3", USUAL | {"delta": 1}, "δ < 1"),
        ("mcallester", USUAL | {"delta": 1.5}, "1 − δ > 0"),
        ("3", USUAL | {"sigma": 0}, "σ > 0"),
        ("3", USUAL | {"kl": -1e-300}, "≥ 0 always holds"),
        *[
            ("3", USUAL | {"kl": bad}, "kl must be one finite")
            for bad in (math.nan, math.inf, mp.inf, mp.nan, [1], True, "1e99999999", "x", 1j)
        ],
        ("3", USUAL | {"m": 1}, "no input 'm'; it takes delta, n, sigma, kl"),
        ("3", {"n": 5}, "needs a value for delta, sigma, kl"),
        ("3", USUAL | {"digits": 0}, "digits must be"),
        ("3:grid", USUAL | {"k": 0}, "k ≥ 1"),
        ("catoni", {"n": 5, "delta": 0.1, "kl": 1, "b": 1, "empirical_risk": 1.5}, "≤ 1 always holds"),
        ("chernoff", {"d": 1, "mean": -1}, "μ ≥ 0"),
        ("individual-sample", {"sigma": 1, "informations": [1, -1]}, "≥ 0 always holds"),
        ("individual-sample", {"sigma": 1, "informations": [1, 1], "n": 3}, "has 2 entries"),
        ("individual-sample", {"sigma": 1, "informations": []}, "n ≥ 1"),
        ("individual-sample", {"sigma": 1, "informations": 3}, "must be a list"),
    ],
)
def test_arguments_outside_the_hypotheses_are_refused(label, arguments, message):
    with pytest.raises(InputError, match=message):
        bound_of(label)(**arguments)


def test_only_proved_steps_are_evaluated():
    with pytest.raises(NotProved):
        bound_of("2020:26")
    with pytest.raises(InputError, match="no bundled step"):
        bound_of("nothing")
    with pytest.raises(InputError, match="no inequality"):
        bound_of(stated(sb.Defined(E(x, P))))


def test_an_equation_fixes_an_input():
    bound, rest = bound_of("2020:42"), {"n": 9, "sigma": 1, "delta": 0.1, "renyi_alpha": 1, "renyi_gamma": 2}
    assert bound(**rest, alpha=4) == bound(**rest, gamma="4/3") == bound(**rest, alpha=4, gamma=4 / 3)
    with pytest.raises(InputError, match=r"1/α \+ 1/γ = 1"):
        bound(**rest, alpha=4, gamma=2)
    assert bound_of(stated(E(x, P) <= exp(a + b), sb.Eq(a * b, a + b)))(a=2) == bound_of(stated(E(x, P) <= exp(a)))(a=4)


def test_a_hypothesis_can_reach_an_input_through_another_number():
    bound = bound_of(stated(E(x, P) <= exp(u), u <= v, v <= 5))
    assert bound(u=5) > 148
    with pytest.raises(InputError, match="u ≤ 5 follows"):
        bound(u=6)
    with pytest.raises(InputError, match="u ≤ v and v ≤ a"):
        bound_of(stated(E(x, P) <= exp(u + a), u <= v, v <= a))(u=3, a=2)


@pytest.mark.parametrize(
    ("claim", "arguments", "value", "upper"),
    [
        (lambda: Pr(x >= t, P) <= sb.Var(x, P) / t**2, {"t": 2, "variance": 1}, 0.25, True),
        (lambda: Pr(x >= t, P) <= E(x**2, P) / t, {"t": 2, "second_moment": 1}, 0.5, True),
        (lambda: Pr(x >= t, P) <= a / t, {"t": 2, "a": 1}, 0.5, True),
        (lambda: Pr(Abs(x) <= t, P) >= 1 - exp(-t), {"t": 1}, 1 - math.exp(-1), False),
        (lambda: Pr(Abs(x) <= a / delta, P) >= 1 - delta, {"a": 1, "delta": 0.25}, 4, True),
        (lambda: Pr(Abs(x) > sqrt(a / delta), P) <= delta, {"a": 1, "delta": 0.25}, 2, True),
        (lambda: Pr(x > sqrt(2 * a * t), P) <= exp(-t), {"t": 1}, math.exp(-1), True),
        (lambda: Pr(x >= -sqrt(a / delta), P) >= 1 - delta, {"a": 1, "delta": 0.25}, -2, False),
        (lambda: Pr(sqrt(a / delta) >= x, P) >= 1 - delta, {"a": 1, "delta": 0.25}, 2, True),
        (lambda: E(exp(x), P) >= exp(E(x, P)), {"mean": -1}, math.exp(-1), False),
        (lambda: a * E(x, P) ** 2 <= b + 1, {"a": 2, "b": 7}, 2, True),
        (lambda: sb.ForAll(u, sb.Implies(u > 1, E(x, P) <= log(u))), {"u": 2}, math.log(2), True),
        (lambda: sb.Eq(E(x, P), exp(a)), {"a": 1}, math.e, True),
        (lambda: sb.And(E(x, P) >= 0, E(x, P) <= exp(a)), {"a": 1}, math.e, True),
        (lambda: E(x, P) <= sb.define("r", (), sqrt(E(x**2, P))) * a, {"a": 2, "r": 3}, 6, True),
        (lambda: E(x, P) <= sb.define("r", (), sqrt(E(x**2, P))), {"second_moment": 4}, 2, True),
        (lambda: E(x, P) <= sb.define("r", (), log(E(x**2, P) / a)), {"second_moment": 4, "a": 2}, math.log(2), True),
        (lambda: E(x, P) <= a * sb.Norm(x, P, 3), {"a": 2, "norm": 3}, 6, True),
        (
            lambda: E(x, P) <= sb.Sum(a / (k := Symbol("k", integer=True)), (k, 1, Symbol("m", integer=True))),
            {"a": 6, "m": 3},
            11,
            True,
        ),
    ],
)
def test_the_bound_is_found_in_any_form(claim, arguments, value, upper):
    bound = bound_of(stated(claim()))
    assert (set(bound.inputs), bound.upper) == (set(arguments), upper)
    assert bound(**arguments) == pytest.approx(value, rel=1e-14)


def test_either_part_of_a_tail_bound_can_be_asked_for():
    tail = stated(Pr(x > sqrt(2 * a * t), P) <= exp(-t))
    assert bound_of(tail, part="event")(a=4, t=2) == pytest.approx(4)
    assert bound_of("3", part="probability")(delta=0.25) == 0.75


def test_a_square_and_a_kl_can_be_left_as_stated():
    case = {"n": 10, "sigma": 1, "delta": 0.05, "density": 1}
    assert bound_of("disintegrated", solve=False)(**case) == pytest.approx(bound_of("disintegrated")(**case) ** 2)
    assert bound_of("seeger-maurer", solve=False)(n=4, delta=0.5, kl=0) == pytest.approx(math.log(8) / 4)


@cache
def inverse():
    return bound_of(stated(sb.kl(u, E(x, P)) <= v))


@given(st.floats(0, 1), st.floats(0, 1e300) | st.floats(0, 3))
@settings(max_examples=2 * settings.default.max_examples)
def test_kl_is_inverted(q, c):
    truth = mp.mpf(kl_inverse(q, c))
    assert abs(inverse()(u=q, v=c) - truth) <= 1e-18 * truth


def test_kl_is_inverted_to_many_digits():
    p = mp.mpf(inverse()(u="1/4", v="1/10", digits=500))
    assert 0 <= mp.log(1 / (4 * p)) / 4 + 3 * mp.log(3 / (4 * (1 - p))) / 4 - mp.mpf("0.1") < mp.mpf("1e-499")
    assert mpmath.isnan(inverse()(u=0.5, v=-1))


def test_inputs_can_be_renamed_and_merged():
    s = sb.standard()
    price = log(sqrt(s.n) / delta)
    renamed = bound_of("3", {"m": "n", "D": s.divergence, "confidence": delta})
    assert renamed(m=1000, sigma=0.5, confidence=0.05, D=10) == bound_of("3")(**USUAL)
    merged = bound_of("3", {"complexity": price + s.divergence, "proxy": s.sigma**2})
    assert merged(n=3, proxy=2, complexity=8) == pytest.approx(4)
    with pytest.raises(InputError, match="follows from the hypotheses"):
        merged(n=3, proxy=-2, complexity=8)
    assert set(bound_of("2020:35", {"rest": s.information + log(2 / delta)}).inputs) >= {
        "rest",
        "delta",
        "density_norm",
    }
    assert "mass" in bound_of("2020:41", {"mass": E(s.envelope, s.prior)}).inputs
    for names, message in [
        ({"m": "N"}, "is not in the bound"),
        ({"m": exp(s.n)}, "is not in"),
        ({"kl": "n"}, "one name"),
    ]:
        with pytest.raises(InputError, match=message):
            bound_of("3", names)


def test_printing_shows_the_inputs():
    lines = repr(bound_of("3")).splitlines()
    assert [line.split()[0] for line in lines] == ["(3)", "delta", "n", "sigma", "kl"]
    assert lines[2].endswith("n; an integer; n ≥ 2")
