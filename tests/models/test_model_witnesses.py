"""Certifying stored witnesses, large models, and drawing models."""

import itertools
import math
import subprocess
import sys
from fractions import Fraction as F
from pathlib import Path
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from models import statements as s
from models.statements import BACKWARD, EQ3, EQ4, EQ26, EQ27, EQ34, EQ41, JOINT, SAMPLE, STANDARD, SUBSET, delta, n
from scipy.stats import binom

from symbounds.models import certify, describe, draw_model, evaluate, evaluation, read_model
from symbounds.notation.vocabulary import kl_divergence
from symbounds.terms import expectation, integral, log, probability, sqrt

DATA = Path(__file__).parent / "data"
TWO_TAILS = read_model(DATA / "two-tails.json")


def failure(claim, model):
    return 1 - evaluate(claim.args[1], model)


@pytest.mark.parametrize(
    ("name", "claim", "expected"),
    [
        ("two-tails", EQ26, F(2, 25)),
        ("two-tails", EQ34, F(2, 25)),
        ("two-tails-n2", EQ26, F(1, 1250)),
        ("two-tails-n2", EQ34, F(1, 1250)),
        ("small-t", EQ27, F(13, 250)),
    ],
)
def test_the_stored_witnesses_are_certified(name, claim, expected):
    model = read_model(DATA / f"{name}.json")
    assert certify(claim, [*STANDARD, BACKWARD], model).refuted
    assert failure(claim, model) == expected


def test_no_refutation_without_every_hypothesis_and_a_false_claim():
    loose = read_model(TWO_TAILS.to_json() | {"parameters": {"sigma": "0.39", "delta": "1/20"}})
    outcomes = [
        certify(EQ26, STANDARD, loose),
        certify(EQ41, [*STANDARD, s.ENVELOPE], TWO_TAILS),
        certify(EQ27, STANDARD, TWO_TAILS),
        certify(EQ26, [*STANDARD, s.forall(s.i, s.i * s.i >= s.i)], TWO_TAILS),
    ]
    assert not any(outcomes)
    assert outcomes[0].hypothesis == s.SUB_GAUSSIAN
    assert [outcome.reason.split(":")[0] for outcome in outcomes] == [
        "a hypothesis is false in the model",
        "the claim holds in the model",
        "the model gives no value for t",
        "a hypothesis could not be decided",
    ]


def test_a_point_that_the_model_leaves_out_is_tried_at_every_value():
    model = read_model(TWO_TAILS.to_json() | {"loss": [[0, 0, 0], [-1, 0, 1]], "algorithm": [[1, 0]] * 3})
    result = certify(s.moment(1, limit=1), [s.SUB_GAUSSIAN], model)
    assert result.refuted
    assert evaluate(s.w, result.model) == 1


def test_a_description_lets_a_reader_add_up_the_failures():
    assert describe(EQ26, TWO_TAILS) == [
        "Z = (z0) has probability 1/25: 1 ≤ ≈0.979099 fails.",
        "Z = (z2) has probability 1/25: 1 ≤ ≈0.979099 fails.",
        "Z = (z1) has probability 23/25: 0 ≤ ≈0.979099 holds.",
        "The event fails with probability 2/25, and the claim allows 1/20.",
    ]
    assert ("w0", "-1", "0", "1") in [row for table in TWO_TAILS.tables() for row in table.rows]


def test_certifying_loads_neither_numpy_nor_sympy():
    code = (
        "import sys; from models.statements import *; from symbounds.models import certify, read_model;"
        f"print(certify(EQ26, STANDARD, read_model({str(DATA / 'two-tails.json')!r})).refuted,"
        "{'numpy', 'sympy'} & set(sys.modules))"
    )
    result = subprocess.run(
        [sys.executable, "-c", code], cwd=DATA.parents[1], capture_output=True, text=True, check=True
    )
    assert result.stdout.strip() == "True set()"


def subset_model(**keys):
    losses = list(itertools.product((0, 1), repeat=3))
    return read_model({"setting": "random-subset", "n": 1, "p_z": ["1/3"] * 3, "loss": losses, **keys})


def test_a_kernel_that_sees_the_supersample_breaks_the_single_draw_bound():
    losses, rows = list(itertools.product((0, 1), repeat=3)), []
    for a, b in itertools.product(range(3), repeat=2):
        chosen = [a == b or loss[a] != loss[b] for loss in losses]
        rows.append([[F(one, sum(chosen)) for one in chosen]] * 2)
    model = subset_model(supersample_algorithm=rows, parameters={"delta": "5/8"})
    assert certify(s.EQ98, SUBSET, model).refuted
    assert failure(s.EQ98, model) == F(2, 3)
    assert read_model(model.to_json()) == model


def test_an_algorithm_of_the_training_half_also_serves_as_one_that_sees_everything():
    rows = [[F(k + 1 + 8 * (k == z), 44) for k in range(8)] for z in range(3)]
    model = subset_model(algorithm=rows, parameters={"delta": "9/10"})
    assert 0 < failure(s.EQ98, model) == failure(s.subset_draw(s.HONEST), model)


def memoriser(points, size):
    """Loss 0 on the points seen and 1 on the others."""
    losses = list(itertools.product((0, 1), repeat=points))
    samples = itertools.product(range(points), repeat=size)
    rows = [[int(loss == tuple(z not in sample for z in range(points))) for loss in losses] for sample in samples]
    return {"n": size, "p_z": [F(1, points)] * points, "loss": losses, "algorithm": rows}


def test_a_memoriser_breaks_a_bound_whose_prior_sees_the_data():
    cost = kl_divergence(s.K(s.Z), s.K(s.Z)) + log(2 * sqrt(n) / delta)
    claim = s.tail(SAMPLE, s.G, cost, 2 * n, 1)
    assert certify(claim, SUBSET, read_model(memoriser(8, 1) | {"parameters": {"delta": "1/2"}})).refuted


def test_two_signs_of_lambda_cost_two_events():
    # Every hypothesis has a gap of ±3.27 on two rare examples; on each of 16 rarer ones only one does, and is chosen.
    losses = [
        [F(-327, 100), F(327, 100), 0, *(F(327 * sign * (k == w), 100) for k in range(8) for sign in (1, -1))]
        for w in range(8)
    ]
    rows = [["1/8"] * 8] * 3 + [[int(k == w) for w in range(8)] for k in range(8) for _ in range(2)]
    chances = ["0.0045", "0.0045", "0.9892", *[F(18, 160_000)] * 16]
    parameters = {"sigma": 1, "delta": "0.01", "t": "1/4"}
    model = read_model({"n": 1, "p_z": chances, "loss": losses, "algorithm": rows, "parameters": parameters})
    assert certify(EQ27, STANDARD, model).refuted
    assert failure(EQ27, model) == F(108, 10_000)


def binary_model(size, chance, rows):
    table = {"n": size, "p_z": [1 - chance, chance], "loss": [[0, 1], [1, 0]], "algorithm_by_type": rows}
    return read_model(table | {"parameters": {"sigma": "1/2", "delta": "3/10", "t": 2}})


def test_fifty_thousand_examples_by_type_class():
    size = 50_000
    model = binary_model(size, F(3, 10), [[1, 0] if 2 * ones < size else [0, 1] for ones in range(size + 1)])
    reach = math.sqrt(size * math.log(10 / 3) / 2)
    expected = binom.cdf(15_000 - reach, size, 0.3) + binom.sf(15_000 + reach, size, 0.3)
    found = failure(EQ34, model)
    assert type(found) is F
    assert float(found) == pytest.approx(expected, rel=1e-9)
    leakage = certify(EQ41, [*STANDARD, s.ENVELOPE], model)
    assert leakage.reason == "the claim holds in the model"
    assert list(leakage.model.to_json()) == ["n", "p_z", "loss", "algorithm_by_type", "parameters"]


def test_a_tie_in_a_large_model_is_settled_exactly():
    model = binary_model(4000, F(1, 2), [[1, 0]] * 4001)
    expected = F(sum(math.comb(4000, ones) for ones in range(1960, 4001)), 2**4000)
    assert evaluate(probability(JOINT, s.gen(s.W) <= F(1, 100)), model) == expected


@given(st.randoms(use_true_random=True), st.sampled_from([EQ3, EQ4, EQ26, EQ34, EQ27, EQ41]))
def test_arrays_and_the_exact_evaluator_reach_the_same_verdict(random, claim):
    model = draw_model(
        [claim, s.SUB_GAUSSIAN], random, [n >= 1, s.sigma > 0, *s.LEVEL, s.t >= 1, s.ENVELOPE], longest=3
    )
    model = read_model({key: value for key, value in model.to_json().items() if key != "variables"})

    def findings():
        result = certify(claim, [s.ENVELOPE], model)
        return result.reason, evaluate(s.SUB_GAUSSIAN, model), claim is EQ41 or failure(claim, model)

    small = findings()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(evaluation, "LARGE", 0)
        assert findings() == small


def test_a_thousand_rows_are_checked_for_sub_gaussianity_with_one_bad_among_them():
    random = Random(0)
    losses = [[F(random.randint(0, 100), 100) for _ in range(20)] for _ in range(1000)]
    table = {"n": 1, "p_z": ["1/20"] * 20, "loss": losses, "algorithm": [["1/1000"] * 1000] * 20}
    assert evaluate(s.SUB_GAUSSIAN, read_model(table | {"parameters": {"sigma": "0.45"}})) is True
    losses[700] = [0, 1] * 10
    assert evaluate(s.SUB_GAUSSIAN, read_model(table | {"parameters": {"sigma": "0.45"}})) is False
    assert evaluate(s.SUB_GAUSSIAN, read_model(table | {"parameters": {"sigma": "0.5"}})) is True


@given(st.randoms(use_true_random=True))
def test_drawn_models_meet_the_hypotheses_and_the_corrected_bounds(random):
    model = draw_model([EQ3, EQ4], random, [*STANDARD, n >= 2])
    assert [evaluate(part, model) for part in (*STANDARD, EQ3, EQ4)] == [True] * (len(STANDARD) + 2)
    assert evaluate(expectation(JOINT, s.info) >= 0, model)
    assert evaluate(integral(s.W, s.P_W, 1), model) == 1


def test_no_model_is_drawn_for_hypotheses_that_clash():
    assert draw_model([], Random(0), [delta > 1, delta * delta < 1], attempts=20) is None
