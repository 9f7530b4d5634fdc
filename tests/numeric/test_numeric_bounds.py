import math
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numeric import references
from numeric.drawn_cases import cases, fault

from symbounds import numeric
from symbounds.numeric import BOUNDS

pytestmark = pytest.mark.filterwarnings("error")

ORDINARY = {
    "n": 1000, "sigma": 0.5, "delta": 0.05, "lam": 0.9, "k": 3, "t": 2.0, "alpha": 2.0, "count": 10,
    "empirical_risk": 0.1, "prior": 0.01, "informations": [0.1, 0.0, 0.3], "gaps": [0, 0.5], "covers": [2, 9],
    "rates": [0.1, 0.2], "noises": [1, 2], "epsilon": 0.5, "probability": 0.01, "rho": 0.5, "p": 0.5,
}  # fmt: skip
FOUR = ("pac_bayes", "single_draw", "subset_pac_bayes", "subset_single_draw")


def ordinary(name):
    return {key: ORDINARY.get(key, 3.0) for key in BOUNDS[name].parameters}


@pytest.mark.parametrize("name", [n for n, e in BOUNDS.items() if not any(d.vector for d in e.parameters.values())])
def test_arrays_give_what_scalars_give(name):
    entry, arguments = BOUNDS[name], cases(name, 20)
    keys = [key for key in entry.parameters if key not in entry.optional]
    columns = {key: np.array([case[key] for case in arguments]) for key in keys}
    upright = entry.at_most or keys[:1]  # A pair that is tied varies along one axis.
    table = entry.function(**columns | {key: columns[key][:, None] for key in upright})
    scalars = [entry.function(**{key: case[key] for key in keys}) for case in arguments]
    assert {type(value) for value in scalars} == {float}
    np.testing.assert_allclose(np.broadcast_to(table, (20, 20)).diagonal(), scalars, rtol=1e-14)
    for key in keys:
        assert entry.function(**{**ordinary(name), key: []}).shape == (0,)


@pytest.mark.parametrize("name", BOUNDS)
def test_arguments_outside_the_hypotheses_are_refused(name):
    entry = BOUNDS[name]
    for key, domain in entry.parameters.items():
        for wrong in [math.nan, [0.5, math.nan], "1", 1j, True, 10**400, *([2.5] if domain.integer else [])]:
            with pytest.raises(ValueError, match=f"^{key}"):
                entry.function(**{**ordinary(name), key: wrong})
    with pytest.raises(TypeError):
        entry.function(*ordinary(name).values())


@pytest.mark.parametrize(
    ("name", "key", "wrong"),
    [
        *[(name, "n", 1) for name in (*FOUR, "mcallester")],
        *[(f"{name}_moment", "t", 0.99) for name in FOUR],
        *[("pac_bayes", "delta", wrong) for wrong in (0, 1, -0.1)],
        *[("pac_bayes", "sigma", wrong) for wrong in (0, -1, math.inf)],
        ("pac_bayes", "n", math.inf),
        ("pac_bayes", "kl", -1e-300),
        ("pac_bayes_free", "lam", 1),
        ("pac_bayes_grid", "k", 0),
        ("pac_bayes_lambda", "lam", 2),
        ("pac_bayes_moment_thirds", "t", 0),
        ("single_draw_renyi", "alpha", 1),
        ("lambda_grid", "delta", 0.37),
        ("seeger_maurer", "empirical_risk", 1.01),
        ("subgaussian_maximum", "count", 1),
        ("vc_erm", "vc_dimension", 1001),
        ("clopper_pearson", "errors", 1001),
        ("conformal_miscoverage", "rank", 1001),
        ("strong_converse", "probability", 0.06),
        ("gaussian_mechanism", "epsilon", 1.01),
    ],
)
def test_the_edges_of_the_hypotheses(name, key, wrong):
    with pytest.raises(ValueError, match=f"^{key} must be"):
        BOUNDS[name].function(**{**ordinary(name), key: wrong})


@pytest.mark.parametrize("name", FOUR)
def test_withdrawn_formulas_are_those_printed(name):
    case = ordinary(name)
    printed = math.sqrt(2 * case.get("sigma", 1) ** 2 / 1000 * (3 + math.log(20)))
    assert BOUNDS[f"withdrawn_{name}"].function(**case) == pytest.approx(printed, rel=1e-13)


def test_lists_are_held_to_their_hypotheses():
    with pytest.raises(ValueError, match=r"covers must not fall, and does after covers\[1\]"):
        numeric.chaining(n=4, radius=1, covers=[2, 9, 8])
    with pytest.raises(ValueError, match="rates has 1 and noises has 2"):
        numeric.sgld(dimension=1, lipschitz=1, rates=[1], noises=[1, 1])


@pytest.mark.parametrize("name", [n for n, e in BOUNDS.items() if any(d.vector for d in e.parameters.values())])
def test_a_list_is_not_broadcast_against_the_other_arguments(name):
    entry, case = BOUNDS[name], ordinary(name)
    for key in case:
        rows = entry.function(**case | {key: [case[key]] * 3})
        assert rows.tolist() == pytest.approx([entry.function(**case)] * 3, rel=1e-14)


def test_messages_name_the_entry_and_the_shapes():
    with pytest.raises(ValueError, match=r"n\[1\]\[0\] must be an integer from 2 to 1e100, got 1$"):
        numeric.subset_pac_bayes(n=[[5], [1]], delta=0.1, kl=1)
    with pytest.raises(ValueError, match=r"n \(2,\), kl \(3,\)"):
        numeric.subset_pac_bayes(n=[5, 6], delta=0.1, kl=[1, 2, 3])


@pytest.mark.parametrize("name", [name for name in BOUNDS if BOUNDS[name].information])
def test_infinite_information(name):
    limits = {"seeger_maurer": 1, "average_kl": 1, "bretagnolle_huber": 1, "catoni": 1 / (1 - math.exp(-3))}
    limits["squared_hellinger"] = 2
    case = {**ordinary(name), BOUNDS[name].information: math.inf}
    assert BOUNDS[name].function(**case) == pytest.approx(limits.get(name, math.inf))


def test_free_and_grid_forms_beat_the_printed_bound():
    case = {"n": 10**6, "sigma": 1, "delta": 0.05, "kl": 10}
    printed = numeric.pac_bayes(**case)
    assert numeric.pac_bayes_grid(**case) < 0.95 * printed
    assert numeric.pac_bayes_free(**case, lam=numeric.best_lam(information=10, delta=0.05)) < 0.88 * printed
    assert math.isnan(numeric.subset_single_draw_grid(n=10, delta=0.05, density=-4.2))
    assert numeric.subset_single_draw_grid(n=10, delta=0.05, density=-4.2, k=2) > 0


@given(st.floats(0, 1e300), st.floats(1e-300, 0.999999), st.floats(0.001, 1, exclude_max=True))
def test_no_lam_beats_best_lam(kl, delta, other):
    best = numeric.best_lam(information=kl, delta=delta)
    rivals = np.clip([other, best * 0.999, 1 - (1 - best) * 0.999], 1e-9, 1 - 2.0**-53)
    values = numeric.subset_pac_bayes_free(n=10, delta=delta, kl=kl, lam=[best, *rivals])
    assert values[0] <= values.min() * (1 + 1e-14)


@pytest.mark.parametrize(
    "name", [n for n, e in BOUNDS.items() if "n" in e.parameters and e.falls_with_n and not e.replacement]
)
def test_smallest_n_agrees_with_a_scan(name):
    entry = BOUNDS[name]
    rest = {key: value for key, value in ordinary(name).items() if key != "n"}
    if name == "leakage_tail":
        rest["t"] = 0.1
    sizes = np.arange(3 if "n" in (entry.at_most or ()) else int(entry.parameters["n"].low), 2100)
    values = entry.function(n=sizes, **rest)
    targets = values[[0, 7, 126, 127, 128, 129, 511, 512, 513, 2047, 2048, 2049]] * (1 + 1e-12)
    expected = [sizes[np.argmax(values <= target)] for target in targets]
    assert numeric.smallest_n(name, target=targets, **rest).tolist() == expected
    one = numeric.smallest_n(entry.function, target=targets[-1], **rest)
    assert (type(one), one) == (int, expected[-1])


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("7", {"delta": 0.1, "kl": math.inf}, "does not reach"),
        ("7", {"delta": 0.1, "kl": 1, "n": 5}, "not both"),
        ("8", {"delta": 0.1, "density": -9}, "density must be at least 0"),
        ("2020:98", {"delta": 0.1, "density": 1}, "use subset_single_draw"),
        ("uniform_stability", {"delta": 0.1, "stability": 1, "b": 1}, "can rise with n"),
        ("hoeffding", {"t": 1, "squared_ranges": 1}, "no parameter n"),
    ],
)
def test_smallest_n_refusals(name, arguments, message):
    with pytest.raises(ValueError, match=message):
        numeric.smallest_n(name, target=0.1, **arguments)


def test_import_is_light():
    code = "import sys, symbounds.numeric; print({'sympy', 'z3', 'mpmath', 'matplotlib'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


ENDS_Q = [0, 5e-324, 1e-310, 1e-300, 1e-150, 1e-17, 1e-3, 0.5, 1 - 1e-9, 1 - 2.0**-53, 1]
ENDS_C = [0, 5e-324, 1e-300, 1e-151, 1e-33, 1e-28, 1e-16, 1e-9, 0.7, 30, 1e300]


def test_kl_inverse_is_just_above_its_true_value():
    rng = np.random.default_rng(2)
    small = 10 ** rng.uniform(-18, 0, 100)
    q = np.concatenate([np.repeat(ENDS_Q, len(ENDS_C)), small[:50], 1 - small[50:], rng.random(30)])
    c = np.concatenate([np.tile(ENDS_C, len(ENDS_Q)), small * 10 ** rng.uniform(-3, 3, 100), rng.random(30)])
    for one_q, one_c, value in zip(q, c, numeric.kl_inverse(q, c), strict=True):
        truth = references.kl_inverse(one_q, one_c)
        assert one_q <= value <= 1
        assert fault(value, truth) is None, (one_q, one_c)
        assert fault(numeric.kl_inverse(one_q, one_c), truth) is None, (one_q, one_c)


def test_kl_inverse_undoes_binary_kl_on_a_large_broadcast():
    q, c = np.linspace(0, 1, 301)[:, None], np.geomspace(1e-20, 40, 200)
    p = numeric.kl_inverse(q, c)
    assert ((numeric.binary_kl(q, p) >= c) | (p == 1)).all()
    assert (numeric.binary_kl(q, np.maximum(q, p * (1 - 1e-13))) <= c).all()


def test_kl_inverse_at_its_ends():
    assert numeric.kl_inverse([0.3, 0.3, 1, 0], [0, math.inf, 0.1, 0]).tolist() == [0.3, 1, 1, 0]
    for q, c in [(-0.1, 1), (1.1, 1), (math.nan, 1), (0.5, -1e-300), (0.5, math.nan)]:
        with pytest.raises(ValueError, match="must be"):
            numeric.kl_inverse(q, c)
