"""Every bound of `symbounds.numeric` against the statement that was proved. No formula is written a second time."""

import math
from fractions import Fraction
from pathlib import Path

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from testing.translations import TRANSLATIONS

from symbounds import bound_of, load, numeric
from symbounds.numeric import BOUNDS, rounding
from symbounds.testing import Mismatch, assert_matches, assert_never_below, inputs

pytestmark = pytest.mark.filterwarnings("error")

EXAMPLES = settings.default.max_examples + 20
PROVED = [name for name, entry in BOUNDS.items() if entry.status == "proved"]
NAMES = {"chernoff": {"excess": "d"}, "chernoff_lower": {"shortfall": "d"}, "subgaussian_maximum": {"count": "N"}}
TAILS = ["chernoff", "chernoff_lower", "hoeffding", "bennett", "bernstein", "leakage_tail"]
# Steps that end a line of argument, and have no function of their own.
NO_FUNCTION = {
    "a fact about real numbers": ["9:optimal", "9:value"],
    "a relation between two measures": [
        *("II:inequality", "II:equality", "donsker-varadhan", "donsker-varadhan:equality"),
        "individual-sample:never-looser",
    ],
    "a relation between two quantities of one kind": [
        *("contraction", "efron-stein", "efron-stein:copies", "layer-cake", "rademacher", "ville:a", "fano:prior"),
        *("f-data-processing", "f-data-processing:b", "pinsker:density", "pinsker:a", "pinsker:attained"),
        *("kl-tensorization", "kl-tensorization:b", "kl-tensorization:iid", "gaussian-posterior:c"),
        *("linear-rademacher:exact", "linear-rademacher:jensen"),
    ],
    "a measure, which is not rounded": ["gaussian-kl", "gaussian-kl:b", "gaussian-posterior:a"],
    "another form of a bound that has one": [
        *("test-set-bound:b", "test-set-bound:c", "conformal-coverage", "conformal-coverage:b", "evaluated-cmi"),
        *("average-kl:interpolating", "rademacher:every-member"),
    ],
    "the lemma (32) in another setting": ["2020:32:single-draw", "2020:32:subset", "2020:32:single-draw:subset"],
    "a function's default": ["pac-bayes-lambda:best", "exponential-weights:tuned", "online-gradient-descent:tuned"],
    "the corrigendum again": [
        f"derived:{form}" for form in ("average", "pac-bayes", "single-draw", "data-independent")
    ],
}


def theorem(name):
    return bound_of(BOUNDS[name].label, NAMES.get(name))


def hold(function, bound, rtol=1e-13, examples=EXAMPLES, **ranges):
    """Within the promised ranges: σ from 1e-100 to 1e100, and all else to the ends of float64."""
    ranges |= {"sigma": (1e-100, 1e100)} if "sigma" in bound.inputs and "sigma" not in ranges else {}
    assert_never_below(function, bound, rtol=rtol, ranges=ranges, extreme=True, examples=examples)


@pytest.mark.parametrize("name", sorted(set(PROVED) - set(TRANSLATIONS) - {"occam_bits", "clopper_pearson"}))
def test_each_bound_is_just_above_its_theorem(name):
    function, bound = BOUNDS[name].function, theorem(name)
    assert set(BOUNDS[name].parameters) <= set(bound.inputs)
    if "density" in bound.inputs:  # A negative one can cancel the rest, and then only safety is promised.
        hold(function, bound, density=(0, None))
        hold(function, bound, math.inf, EXAMPLES // 3, density=(-800, 0))
    else:
        hold(function, bound)


@given(inputs("occam", extreme=True), st.integers(0, 5000))
def test_occam_by_bits(case, bits):
    truth = bound_of("occam")(**case | {"prior": Fraction(1, 2**bits)})
    assert truth <= numeric.occam_bits(n=case["n"], delta=case["delta"], bits=bits) <= truth * (1 + 1e-13)


def test_each_registered_bound_is_proved_and_each_withdrawn_one_is_not():
    steps = {step.label: step for derivation in load("symbounds.proofs") for step in derivation.steps}
    verdicts = {"proved": "proved", "false": "refuted", "unproved": "unknown"}
    assert {e.label: steps[e.label].expected for e in BOUNDS.values()} == {
        e.label: verdicts[e.status] for e in BOUNDS.values()
    }


def test_each_final_bound_has_a_function():
    final = set()
    for derivation in load("symbounds.proofs"):
        used = {premise for step in derivation.steps for premise in step.premises}
        if not any(part.startswith("flawed") for part in Path(derivation.location.file).parts[-2:]):
            final |= {step.label for step in derivation.steps if step not in used and step.expected == "proved"}
    excused = {label for labels in NO_FUNCTION.values() for label in labels}
    excused |= {label for label in final if label.startswith("example:")}  # Uses of lemmas, for their page.
    assert final - {entry.label for entry in BOUNDS.values()} - excused == set()


def test_the_default_lam_is_the_best_one():
    hold(numeric.pac_bayes_lambda, bound_of("pac-bayes-lambda:best"))


@pytest.mark.parametrize("name", [name for name in PROVED if "k" in BOUNDS[name].optional])
def test_the_default_k_is_the_best_one(name):
    bound = theorem(name)

    @given(inputs(bound, ranges={"k": 1, BOUNDS[name].information: (0, None)}))
    @settings(max_examples=EXAMPLES // 10)
    def check(case):
        del case["k"]
        best = min(bound(**case, k=k) for k in range(1, 42))
        assert best <= BOUNDS[name].function(**case) <= best * (1 + 1e-13)

    check()


@pytest.mark.parametrize("name", TAILS)
def test_tails_keep_their_digits_down_to_underflow(name):
    bound = theorem(name)
    ranges = {key: st.integers(2, 600) if key == "n" else st.floats(0.3, 90) for key in bound.inputs}
    hold(BOUNDS[name].function, bound, **ranges)


@pytest.mark.parametrize("name", TAILS)
def test_ordinary_tails_never_need_mpmath(name, monkeypatch):
    monkeypatch.setattr(rounding, "precise_context", None)
    columns = np.random.default_rng(0).integers(1, 900, (4, 2000))
    values = BOUNDS[name].function(**dict(zip(BOUNDS[name].parameters, columns, strict=False)))
    assert (values > 0).all()


def test_leakage_tail_when_the_leakage_cancels_the_exponent():
    hold(numeric.leakage_tail, theorem("leakage_tail"), n=10**15, sigma=0.3, t=0.1, leakage=1e13 / 0.18 - 7)


@pytest.mark.parametrize("name", ["single_draw", "single_draw_free", "subset_single_draw_grid"])
def test_a_cancelling_density_is_never_unsafe_and_has_the_right_sign(name):
    function, bound, seen = BOUNDS[name].function, theorem(name), set()

    @given(inputs(bound, ranges={"density": 0}))
    @settings(max_examples=EXAMPLES // 5)
    def check(case):
        with mpmath.workdps(60):
            at_zero, at_one = (bound(**case | {"density": density}, digits=60) ** 2 for density in (0, 1))
            edge = float(-at_zero / (at_one - at_zero))
        densities = edge + math.ulp(edge) * np.array([-1e6, -40, -2, -1, 0, 1, 2, 40, 100, 1e6])
        for density, entry in zip(densities, function(**case | {"density": densities}), strict=True):
            truth = bound(**case | {"density": density})
            for value in (float(entry), function(**case | {"density": density})):
                assert math.isnan(value) if mpmath.isnan(truth) else value >= truth
            seen.add(math.isnan(entry))

    check()
    assert seen == {True, False}


@pytest.mark.parametrize("name", ["pac_bayes_moment", "seeger_maurer", "catoni", "hoeffding"])
def test_the_margin_is_needed(name, monkeypatch):
    monkeypatch.setattr(rounding, "MARGIN", 1.0)
    with pytest.raises(Mismatch, match="is unsafe"):
        hold(BOUNDS[name].function, theorem(name))


def planted(size=-1, log=math.log, root=0.5):
    def bound(n, sigma, delta, kl):
        return sigma * math.sqrt(2 / (n + size)) * math.sqrt(kl + root * log(n) - log(delta)) * rounding.MARGIN

    return bound


def bisection(end):
    def bound(n, delta, kl, empirical_risk):
        ends = [empirical_risk, 1.0]
        for _ in range(30):
            middle = sum(ends) / 2
            ends[numeric.binary_kl(empirical_risk, middle) > (kl + math.log(2 * n**0.5 / delta)) / n] = middle
        return ends[end]

    return bound


def test_the_hosts_of_the_planted_bugs_are_sound():
    hold(planted(), theorem("pac_bayes"))
    assert_never_below(bisection(1), "seeger-maurer", ranges={"n": (1, 10**6)}, examples=20)


@pytest.mark.parametrize(
    ("function", "name", "verdict"),
    [
        pytest.param(numeric.withdrawn.withdrawn_pac_bayes, "pac_bayes", "unsafe", id="the withdrawn formula"),
        pytest.param(planted(size=0), "pac_bayes", "unsafe", id="n for n - 1"),
        pytest.param(planted(log=math.log2), "pac_bayes", "loose", id="log base 2"),
        pytest.param(planted(root=0), "pac_bayes", "unsafe", id="no sqrt(n)"),
        pytest.param(lambda **case: np.float32(numeric.pac_bayes(**case)), "pac_bayes", "unsafe", id="float32"),
        pytest.param(bisection(0), "seeger_maurer", "unsafe", id="the lower end of a bisection"),
        pytest.param(lambda **case: numeric.pac_bayes(**case) * (1 + 2e-13), "pac_bayes", "loose", id="a wide margin"),
    ],
)
def test_planted_bugs_are_caught(function, name, verdict):
    with pytest.raises(Mismatch) as caught:
        hold(function, theorem(name))
    assert caught.value.verdict == verdict


def test_the_regenerated_corrigendum_states_the_same_bounds():
    assert_matches(numeric.pac_bayes, "derived:pac-bayes", examples=20)
    assert_matches(numeric.single_draw, "derived:single-draw", examples=20)
