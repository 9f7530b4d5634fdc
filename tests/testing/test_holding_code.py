import functools
import math
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import symbounds as sb
from symbounds import InputError, numeric
from symbounds.models import evaluate
from symbounds.testing import Mismatch, Uncovered, assert_covers, assert_matches, assert_never_below, inputs, problems

u, v = sb.symbols("u v", real=True)
x = sb.Reals.point("x")
MEAN = sb.E(x, sb.Distribution("P", x))
matches = functools.partial(assert_matches, examples=25)


def stated(claim, *given):
    return sb.Derivation().step("mine", claim, given=[*given, claim])


def drawn(strategy, count=150):
    seen = []
    settings(max_examples=count)(given(strategy)(lambda case: seen.append(case)))()
    return {name: [case[name] for case in seen] for name in seen[0]}


def plain(n, sigma, delta, kl):
    return np.sqrt(2 * sigma**2 / (n - 1) * (kl + np.log(np.sqrt(n) / delta)))


def failure(check, *arguments, **options):
    with pytest.raises(Mismatch) as caught:
        check(*arguments, **options)
    return caught.value


def test_strategies_reach_the_edges():
    seen = drawn(inputs("3", extreme=True), 300)
    assert (min(seen["n"]), max(seen["n"]), min(seen["kl"])) == (2, 10**15, 0)
    assert 0 < min(seen["delta"]) < 1e-290 < 1 - 1e-15 < max(seen["delta"]) < 1
    assert {type(n) for n in seen["n"]} == {int}


def test_strategies_follow_an_equation():
    seen = drawn(inputs("2020:42"))
    assert 1 / np.array(seen["alpha"]) + 1 / np.array(seen["gamma"]) == pytest.approx(1)
    assert min(seen["alpha"]) < 1.001 < 1000 < max(seen["alpha"])


def test_strategies_follow_coupled_and_split_hypotheses():
    seen = drawn(
        inputs(stated(MEAN <= sb.exp(u + v), sb.Abs(u) >= 1, sb.Abs(u) <= 7, u <= v, v <= u + sb.Rational(1, 8)))
    )
    gaps = [Fraction(b) - Fraction(a) for a, b in zip(seen["u"], seen["v"], strict=True)]
    assert (min(gaps), max(gaps)) == (0, Fraction(1, 8))
    assert {-7, -1, 1, 7} <= set(seen["u"])
    assert all(1 <= abs(a) <= 7 for a in seen["u"])


def test_strategies_find_a_narrow_window():
    seen = drawn(inputs(stated(MEAN <= sb.exp(u), u * ((u - 37) ** 2 - sb.Rational(1, 100)) <= 0)), 60)["u"]
    assert any(36.9 <= a <= 37.1 for a in seen)
    assert any(a <= 0 for a in seen)


def test_ranges_fix_narrow_or_replace():
    seen = drawn(inputs("3", ranges={"sigma": 0.5, "delta": (0.01, 0.1), "n": st.sampled_from([1, 7])}), 60)
    assert (set(seen["sigma"]), set(seen["n"]), min(seen["delta"]), max(seen["delta"])) == ({0.5}, {7}, 0.01, 0.1)


def test_right_code_passes_in_any_style():
    matches(plain, "3")
    matches(lambda n, sigma, delta, kl, /: plain(n, sigma, delta, kl), "3")
    matches(
        lambda m, eps, D: plain(m, 0.5, eps, D), "3", names={"m": "n", "eps": "delta", "D": "kl"}, ranges={"sigma": 0.5}
    )
    matches(lambda **case: plain(**case).astype(np.float32), "3", arrays=True, dtype=np.float32, rtol=1e-4)
    matches(lambda **case: mpmath.mpf(plain(**case)), "3")
    matches(lambda **case: min(1, plain(**case)), "3", cap=1)
    matches(
        lambda n, sigma, delta, density: math.sqrt(2 * sigma**2 / (n - 1) * (density + math.log(n**0.5 / delta))), "4"
    )
    matches(lambda sigma, informations: np.mean(np.sqrt(2 * sigma**2 * informations)), "individual-sample")
    assert_never_below(lambda **case: 2 * plain(**case), "3", examples=25)


def test_a_failure_is_simple_and_shows_both_values():
    error = failure(matches, numeric.withdrawn.withdrawn_pac_bayes, "3")
    assert error.verdict == "unsafe"
    assert error.arguments in [{"n": 2, "sigma": 1, "delta": 0.5, "kl": kl} for kl in (0, 1)]
    assert error.value < error.expected == sb.bound_of("3")(**error.arguments)
    assert all(part in str(error) for part in (str(error.value), str(error.expected)[:12], "n=2, sigma=1.0"))
    assert str(failure(matches, numeric.withdrawn.withdrawn_pac_bayes, "3")) == str(error)


@pytest.mark.parametrize(
    ("function", "verdict", "words"),
    [
        (lambda **case: 1.01 * plain(**case), "loose", "only loose"),
        (lambda **case: plain(**case) * (2 if case["n"] < 10**9 else 0.5), "unsafe", "50.0%"),
        (lambda **case: plain(**case | {"delta": max(case["delta"], 1e-12)}), "unsafe", "below"),
        (lambda **case: np.float32(plain(**case)), "unsafe", "float32"),
        (lambda **case: plain(**case) + 0 / case["kl"], "broken", "ZeroDivisionError"),
        (lambda **case: None, "broken", "not a number"),
        (lambda **case: math.nan, "broken", "not a number"),
    ],
)
def test_verdicts(function, verdict, words):
    error = failure(matches, function, "3", examples=100)
    assert error.verdict == verdict
    assert words in str(error)


def test_the_worst_gap_is_shown_beside_the_simplest():
    error = failure(matches, lambda t, squared_ranges: 1.0, "hoeffding")
    assert sb.bound_of("(hoeffding)")(**error.worst_arguments) < 1e-100 < error.expected
    assert "and at worst above the bound by 1.0" in str(error).splitlines()[0]


MEASURES = [
    name for name in numeric.__all__ if name.islower() and name not in ("find_bound", "smallest_n", "withdrawn")
]


@pytest.mark.parametrize(
    "name",
    [
        *(name for name in MEASURES if name not in numeric.BOUNDS),
        "occam_bits",
        "catoni",
        "individual_sample",
        "single_draw_grid",
    ],
)
def test_a_function_of_numeric_can_be_the_reference(name):
    function = getattr(numeric, name)
    matches(function, function, examples=6)
    shifted = functools.wraps(function)(lambda **case: function(**case) - 0.001)
    assert failure(matches, shifted, function, examples=1).verdict == "unsafe"


def test_plain_formulas_against_numeric():
    matches(
        lambda a, b: np.sum(a * np.log(a / b)),
        numeric.kl_divergence,
        names={"a": "p", "b": "q"},
        ranges={"a": [0.2, 0.8], "b": [0.5, 0.5]},
    )
    assert failure(matches, lambda p, q: np.sum(p * np.log(p / q)), numeric.kl_divergence).verdict == "broken"
    assert failure(matches, lambda q, c: min(1, q + math.sqrt(c / 2)), numeric.kl_inverse).verdict == "loose"
    with pytest.raises(InputError, match="not plain"):
        matches(plain, plain)


def test_rounding_to_nearest_is_below_the_bound():
    assert "no more than rounding" in str(failure(assert_never_below, plain, "3", examples=10))


def test_a_clipped_radicand_is_unsafe():
    error = failure(matches, lambda **case: np.nan_to_num(numeric.single_draw(**case)), "4")
    assert (error.verdict, error.value, mpmath.isnan(error.expected)) == ("unsafe", 0, True)


def test_code_that_mixes_the_entries_of_arrays_is_caught():
    error = failure(matches, lambda n, sigma, delta, kl: plain(n, sigma, delta, kl.min()), "3", arrays=True)
    assert "entry" in str(error)


def test_a_lower_bound_is_unsafe_above():
    theorem = stated(MEAN >= sb.sqrt(u), u >= 0)
    assert failure(matches, lambda u: 2 * u**0.5, theorem).verdict == "unsafe"
    assert failure(matches, lambda u: u**0.5 / 2, theorem).verdict == "loose"


@pytest.mark.parametrize(
    ("function", "options", "message"),
    [
        (lambda m, sigma, delta, kl: 1, {}, "f needs m, and the arguments on offer are"),
        (lambda n, delta, kl: 1, {}, "needs a value for sigma"),
        (plain, {"ranges": {"m": 3}}, "no input 'm'"),
        (plain, {"ranges": {"delta": (2, 3)}}, "nothing was tested"),
        (plain, {"ranges": {"n": 1}}, "nothing was tested"),
        (plain, {"rtol": math.nan}, "not tolerances"),
        (plain, {"examples": 0}, "examples must be"),
        (plain, {"tol": 1}, "no option 'tol'"),
        (3, {}, "named parameters"),
    ],
)
def test_a_test_that_cannot_run_says_why(function, options, message):
    with pytest.raises(InputError, match=message):
        matches(function, "3", **options)


@given(problems((1, 6)))
@settings(max_examples=settings.default.max_examples // 3)
def test_problems_agree_with_their_models(problem):
    s = sb.standard()
    model = problem.model()
    gaps = [
        sample.probability * mass * (risk - empirical)
        for sample in problem.samples
        for mass, risk, empirical in zip(sample.posterior, problem.risks, sample.empirical_risks, strict=True)
    ]
    assert evaluate(sb.to_term(sb.E(s.gen(s.W), s.joint)), model) == sum(gaps)
    assert evaluate(sb.to_term(s.assumptions[0]), model) is not False
    assert float(evaluate(sb.to_term(s.information), model)) == pytest.approx(numeric.mutual_information(problem.joint))


@pytest.mark.parametrize(
    ("function", "options"),
    [
        (numeric.withdrawn.withdrawn_single_draw, {}),
        (numeric.occam, {}),  # It bounds one side only.
        (lambda m, delta: math.sqrt(math.log(2 / delta) / (2 * m)), {"names": {"m": "n"}}),  # It ignores the fitting.
    ],
)
def test_false_bounds_do_not_cover(function, options):
    with pytest.raises(Uncovered, match="model file") as caught:
        assert_covers(function, **options)
    assert caught.value.failure > caught.value.delta


def test_the_failure_probability_is_the_one_that_the_model_gives():
    with pytest.raises(Uncovered) as caught:
        assert_covers(numeric.withdrawn.withdrawn_pac_bayes)
    claim = next(step.claim for d in sb.load() for step in d.steps if step.label == "2020:26")
    assert 1 - evaluate(claim.args[1], caught.value.problem.model(delta=caught.value.delta)) == caught.value.failure
