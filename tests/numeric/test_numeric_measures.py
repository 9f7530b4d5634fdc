import math

import numpy as np
import pytest
from numeric import references
from numeric.references import normalised, wide
from scipy.special import rel_entr

from symbounds import numeric
from symbounds.numeric import divergences, leakage, pairs, tables

pytestmark = pytest.mark.filterwarnings("error")

ORDERS = [0, 1e-9, 0.3, 0.5, 0.9, 1 - 1e-12, 1, 1 + 1e-12, 1.001, 2, 37.5, 5000, 1e9, math.inf]
WOBBLES = [0, 1e-15, 1e-12, 1e-8, 1e-5, 1e-3, 3e-3, 0.05, 0.2, 3, 60]
KINDS = ["even", "skewed", "zeros", "faint"]


def close(value, truth):
    if wide.isinf(truth):
        return value == truth
    return value >= 0 and abs(wide.mpf(value) - truth) <= 1e-11 * abs(truth) + 1e-320


def masses(rng, shape, kind):
    values = rng.random(shape) ** {"skewed": 12}.get(kind, 1)
    if kind in ("zeros", "faint"):
        values.flat[rng.choice(values.size, values.size // 3, replace=False)] *= 1e-200 * (kind == "faint")
    return values / values.sum()


def wobbled(rng, values, size):
    values = values * np.exp(size * rng.uniform(-1, 1, values.shape))
    return values / values.sum()


def some_pairs(kind, seed=0):
    rng = np.random.default_rng(seed)
    for size in WOBBLES:
        q = masses(rng, 4, kind)
        yield wobbled(rng, q, size), q
    for _ in range(2):
        yield masses(rng, 4, kind), masses(rng, 4, kind)


def some_tables(kind, shape, seed=0):
    rng = np.random.default_rng(seed)
    for size in WOBBLES:
        rows, columns = masses(rng, (*shape[:-1], 1), kind), masses(rng, (*shape[:-2], 1, shape[-1]), kind)
        yield wobbled(rng, rows * columns, size)
    for _ in range(2):
        yield masses(rng, shape, kind)


@pytest.mark.parametrize("kind", KINDS)
def test_renyi_and_kl_divergence(kind):
    for p, q in some_pairs(kind):
        values = numeric.renyi_divergence(p, q, ORDERS)
        for alpha, value in zip(ORDERS, values, strict=True):
            assert close(value, references.divergence(normalised(p), normalised(q), alpha)), (p, q, alpha)
        assert numeric.kl_divergence(p, q) == values[ORDERS.index(1)]


@pytest.mark.parametrize(
    ("p", "q"),
    [
        ([1, 0], [0, 1]),
        ([0.5, 0.5], [1, 5e-324]),
        ([1, 5e-324], [0.5, 0.5]),
        ([1, 1e-300], [1e-300, 1]),
        ([0.5, 0.5, 0], [0.25, 0.25, 0.5]),
        ([1, 1e-30], [1, 0]),
        ([0.5 + 1e-9, 0.5 - 1e-9, 0], [0.5, 0.5, 0]),
        ([0.1, 0.9], [0.1 * (1 + 1e-7), 0.9 * (1 + 1e-7)]),
    ],
)
def test_divergences_at_the_edges(p, q):
    for alpha in ORDERS:
        truth = references.divergence(normalised(p), normalised(q), alpha)
        assert close(numeric.renyi_divergence(p, q, alpha), truth), alpha


def test_the_plain_sum_would_fail_these_tests():
    wrong = [
        not close(rel_entr(p, q).sum(), references.divergence(normalised(p), normalised(q)))
        for p, q in some_pairs("even")
    ]
    assert sum(wrong) >= 4


def check_table(joint):
    def measure(name, *order):
        return getattr(numeric, name if joint.ndim == 2 else f"conditional_{name}")(joint, *order)

    exact = normalised(joint)
    product = references.product(exact)
    assert close(measure("mutual_information"), references.divergence(exact, product))
    assert close(measure("maximal_leakage"), references.maximal_leakage(exact))
    assert close(measure("kl_norm", 2.5), references.kl_norm(exact, 2.5))
    assert close(measure("density_norm", 3), references.density_norm(exact, 3))
    for alpha in (0.25, 2, 3000):
        assert close(measure("renyi_information", alpha), references.divergence(exact, product, alpha))
    for value, mass, independent in zip(measure("information_density").flat, exact.flat, product.flat, strict=True):
        if mass:
            assert value == pytest.approx(float(wide.log(references.real(mass / independent))), 1e-11, 1e-12)
        else:
            assert value == -math.inf if independent else math.isnan(value)


@pytest.mark.parametrize("shape", [(3, 3), (2, 2, 3)])
@pytest.mark.parametrize("kind", KINDS)
def test_measures_of_tables(kind, shape):
    for joint in some_tables(kind, shape):
        check_table(joint)


@pytest.mark.parametrize(
    "joint",
    [
        [[1, 0], [0, 1e-200]],
        [[0.3, 1e-30], [0.7, 0]],
        [[0.25, 0.75], [1e-305, 3.001e-305]],
        [[1 / 9] * 3] * 3,
        [[0.2, 0.8]],
        [[[0.1, 0.2], [0.3, 0.4]], [[0, 0], [0, 0]]],
    ],
)
def test_tables_at_the_edges(joint):
    check_table(np.array(joint))


def test_the_paths_that_large_inputs_take(monkeypatch):
    monkeypatch.setattr(pairs, "BLOCK", 3)
    monkeypatch.setattr(tables, "EXACT_CELLS", 0)
    monkeypatch.setattr(divergences, "EXACT_CELLS", 0)
    for joint in [*some_tables("even", (3, 2), seed=1), *some_tables("even", (2, 2, 2), seed=1)]:
        check_table(joint)
    for p, q in some_pairs("even", seed=1):
        for alpha in (0.3, 1, 5000):
            truth = references.divergence(normalised(p), normalised(q), alpha)
            assert close(numeric.renyi_divergence(p, q, alpha), truth)


@pytest.mark.parametrize("size", [1e-13, 1e-7, 2e-3, 1])
def test_splitting_every_cell_evenly_changes_nothing(size):
    rng = np.random.default_rng(3)
    q = masses(rng, (4, 1), "even") * masses(rng, (1, 4), "even")
    p = wobbled(rng, q, size)
    large_p, large_q = (np.kron(table, np.full((128, 128), 2.0**-14)) for table in (p, q))
    for measure in (numeric.mutual_information, numeric.maximal_leakage):
        assert close(measure(large_p), measure(p))
    for alpha in (0.5, 1, 4000):
        assert close(numeric.renyi_divergence(large_p, large_q, alpha), numeric.renyi_divergence(p, q, alpha))


@pytest.mark.parametrize("size", [1e-12, 1e-9, 1e-5])
def test_weak_leakage_with_empty_and_repeated_rows(size, monkeypatch):
    monkeypatch.setattr(leakage, "BLOCK", 20)
    rng = np.random.default_rng(4)
    joint = wobbled(rng, np.outer(10 ** rng.uniform(-30, 0, 12), 10 ** rng.uniform(-4, 0, 15)), size)
    joint[3], joint[:, 5], joint[7] = 0, 0, joint[2] / 3
    joint[7, 5] = 0
    joint /= joint.sum()
    assert close(numeric.maximal_leakage(joint), references.maximal_leakage(normalised(joint)))


def test_leakage_runs_from_rows_to_columns():
    assert numeric.maximal_leakage([[0.4, 0.4], [0.2, 0]]) == pytest.approx(math.log(1.5))
    assert numeric.maximal_leakage([[0.4, 0.2], [0.4, 0]]) == pytest.approx(math.log(4 / 3))


def test_a_row_of_subnormal_mass_still_leaks():
    joint = [[0.25, 0.75], [1e-320, 3.001e-320]]
    assert close(numeric.maximal_leakage(joint), references.maximal_leakage(normalised(joint)))


def test_rows_and_stacks_broadcast():
    rows, prior = np.array([[0.5, 0.5], [0.1, 0.9]]), [0.3, 0.7]
    assert numeric.kl_divergence(rows, prior) == pytest.approx(rel_entr(rows, prior).sum(axis=1))
    stack = [rows / 2, np.eye(2) / 2]
    assert numeric.mutual_information(stack).tolist() == [numeric.mutual_information(t) for t in stack]
    assert numeric.kl_norm(stack[0], [1, math.inf]) == pytest.approx(
        [numeric.mutual_information(stack[0]), numeric.kl_divergence(rows, rows.mean(axis=0)).max()]
    )
    assert numeric.kl_norm(stack[0], 1e-9) == pytest.approx(float(references.kl_norm(normalised(rows), 1e-9)), 1e-11)


def test_binary_and_gaussian_kl():
    for q, p in [(0.3, 0.3 + 1e-15), (1e-20, 2e-20), (0, 0.5), (1, 1 - 1e-16), (0.5, 1), (0, 0), (0.9, 0.1)]:
        coins = (np.array([x, 1 - x]) for x in map(references.Fraction, (q, p)))
        assert close(numeric.binary_kl(q, p), references.divergence(*coins))
    for std in (0.7 + 1e-13, 0.701, 1e-200, 1e100, 0.7):
        ratio, shift = wide.mpf(std) / 0.7, wide.mpf(1e-14) / 0.7
        truth = 2 * ((ratio**2 - 1) / 2 - wide.log(ratio)) + shift**2 / 2
        assert close(numeric.gaussian_kl(mean=[0, 1e-14], std=std, prior_mean=0, prior_std=0.7), truth)


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("kl_divergence", ([0.5, 0.4], [0.5, 0.5]), "p must sum to 1, but sums to 0.9"),
        ("kl_divergence", ([0.5, 0.5], [[0.5, 0.5], [0.5, 0.6]]), r"q\[1\] must sum to 1"),
        ("kl_divergence", ([1.5, -0.5], [0.5, 0.5]), r"p\[1\] must be at least 0"),
        ("kl_divergence", ([1, math.nan], [0.5, 0.5]), r"p\[1\] must be at least 0"),
        ("kl_divergence", ([1, math.inf], [0.5, 0.5]), "sums to inf"),
        ("kl_divergence", ([1], [0.5, 0.5]), "same outcomes"),
        ("kl_divergence", ([], []), "at least one entry"),
        ("renyi_divergence", ([1], [1], -1), "alpha must be at least 0"),
        ("mutual_information", ([0.5, 0.5],), "must be a table"),
        ("mutual_information", ([[0.5, 0.25], [0.25]],), "rectangular"),
        ("maximal_leakage", (np.eye(2),), "sums to 2"),
        ("maximal_leakage", ([[1.5, -0.5]],), r"joint\[0\]\[1\] must be"),
        ("kl_norm", ([[1]], 0), "t must be positive"),
    ],
)
def test_bad_input_is_named(name, arguments, message):
    with pytest.raises(ValueError, match=message):
        getattr(numeric, name)(*arguments)
