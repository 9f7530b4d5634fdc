"""The glue of derivations is proved without z3, and the false twin of each step is not proved at all."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from symbounds.arithmetic import Effort, entails
from symbounds.arithmetic.quick_search import deduced, problem
from symbounds.arithmetic.refutation import Refuter
from symbounds.arithmetic.search import routine
from symbounds.arithmetic.search.board import refute
from symbounds.certificates.checker import check
from symbounds.certificates.translation import OPEN
from symbounds.notation.vocabulary import binary_kl
from symbounds.terms import (
    FALSE,
    INT,
    PROP,
    REAL,
    ceil,
    defined,
    eq,
    exp,
    function,
    indicator,
    ite,
    log,
    ne,
    sqrt,
    var,
)

f = var("f", function(REAL, REAL, partial=True))
A, B, D, G, M, P = map(f, range(6))
a, c, d, p, q, s, x, y = map(var, "acdpqsxy")
i, k, m, n = (var(name, INT) for name in "ikmn")
E, F = var("E", PROP), var("F", PROP)
UNIT = [p > 0, p < 1, q > 0, q < 1]
RATE = (n - 1) / (2 * s**2)
KL = q * log(q / p) + (1 - q) * log((1 - q) / (1 - p))

# Premises, a goal that follows, and one that does not.
STEPS = {
    "signed coefficients": (
        [exp(-2 * a) * A + exp(-2 * a) * B >= P, exp(a) >= A, exp(a) >= B],
        2 * exp(-a) >= P,
        2 * exp(-a) > P,
    ),
    "a coefficient that may be zero": ([c >= 0, A < B], c * A <= c * B, c * A < c * B),
    "integer guards": ([i >= 1, i <= m, m + 1 <= n], (i >= 1) & (i <= n - 1), i < n - 1),
    "no integer between": ([i >= 0, ne(i, 0), i < 2], eq(i, 1), FALSE),
    "ring identities": ([(A + B) * c <= 1], c * B - 1 <= -A * c, c * B <= 1),
    "equations": ([eq(A, B + 1), eq(B, 2 * D)], eq(A - 1, D + D), eq(A, 2 * D)),
    "definedness": ([log(A) <= B], defined(1 / A + B), defined(log(B))),
    "an undefined side": ([~(A <= B), defined(A)], defined(B) >> (B < A), B < A),
    "indicators": ([E >> F], indicator(E) <= indicator(F), indicator(F) <= indicator(E)),
    "nested cases on one test": (
        [],
        eq(ite(eq(i, k), x, y), ite(eq(i, k), x, ite(eq(i, k), x, y))),
        eq(ite(eq(i, k), x, y), ite(eq(i, k), x, ite(eq(i, k), y, x))),
    ),
    "an event from its indicator": ([eq(indicator(~(A > 0)), 0)], A > 0, A > 1),
    "through exp and log": (
        [exp(M) <= A, sqrt(n) / d >= A, eq(M, RATE * G - D), n >= 2, s > 0, d > 0],
        D + log(sqrt(n) / d) >= RATE * G,
        D + log(1 / d) >= RATE * G,
    ),
    "a nested quotient": (
        [k >= 1, d > 0, 1 / (d / (k * (k + 1))) >= M, D + log(M) >= G],
        D + log(k * (k + 1) / d) >= G,
        D + log(k * k / d) >= G,
    ),
    "logarithms of a bound": (
        [a > 1, d > 0, exp(x * (a - 1) / a) <= 2 / d * A, a / (a - 1) * log(A) <= y + log(B), B <= 4 * sqrt(n) / d],
        x <= y + (2 * a - 1) / (a - 1) * log(2 / d) + log(2 * sqrt(n)),
        x <= y + (2 * a - 1) / (a - 1) * log(2 / d) + log(sqrt(n)),
    ),
    "Catoni": (
        [c > 0, d > 0, n >= 1, -log(1 - A * (1 - exp(-c))) <= c * B + (D + log(1 / d)) / n],
        (1 - exp(-c * B - (D + log(1 / d)) / n)) / (1 - exp(-c)) >= A,
        (1 - exp(-c * B - D / n)) / (1 - exp(-c)) >= A,
    ),
    "roots": ([n >= 2, s > 0, RATE * G**2 <= D], abs(G) <= sqrt(D / RATE), abs(G) < sqrt(D / RATE)),
    "Gibbs": (UNIT, KL >= 0, KL > 0),
    "tangent to exp": ([], exp(y) * (1 + x - y) <= exp(x), exp(y) * (1 + x - y) < exp(x)),
    "Young": (
        [p > 1, eq(1 / p + 1 / q, 1), x >= 0, y >= 0],
        x * y <= x**p / p + y**q / q,
        x * y <= x**p / q + y**q / p,
    ),
    "a fraction that is zero": ([x > 0], x / (x + 1) + 1 / (x + 1) <= 1, x / (x + 1) + 1 / (x + 1) < 1),
}


@pytest.mark.parametrize("name", STEPS)
def test_a_routine_step_needs_no_stronger_search(name):
    premises, goal, _ = STEPS[name]
    offered = [var("u") > 0, *premises]
    used, asked_z3 = check(offered, goal, deduced(problem(offered, goal), None))
    assert not asked_z3
    assert 0 not in used
    assert entails([premises[position - 1] for position in used], goal, Effort.QUICK).proved


@pytest.mark.parametrize("name", STEPS)
def test_its_false_twin_is_not_proved_even_if_no_point_is_sought(name, monkeypatch):
    premises, _, twin = STEPS[name]
    assert entails(premises, twin, timeout=20).verdict != "proved"
    monkeypatch.setattr(routine, "walk", lambda facts, moves, start: None)
    assert deduced.__wrapped__(problem(premises, twin), None) is None


@pytest.mark.parametrize("name", STEPS)
def test_no_countermodel_is_found_to_a_true_step(name):
    premises, goal, _ = STEPS[name]
    assert Refuter(premises, goal, lambda equation: False).sample(200, 2) is None


def test_a_term_lost_in_rounding_makes_no_countermodel():
    assert Refuter([A > 10**9], log(1 + exp(-A)) > 0, lambda equation: False).sample(40) is None


def test_a_fraction_that_is_zero_satisfies_a_weak_inequality():
    facts = [OPEN.statement(x / (x + 1) + 1 / (x + 1) <= 1), OPEN.statement(x > 0)]
    assert refute(facts[:1], facts[1], lambda board: [board.reduced(row) for row in board.rows]) is None


def test_the_nearest_point_of_a_geometric_grid():
    r = 2 ** ceil(log(sqrt(A / 2)) / log(2))
    cost = r * sqrt(8 * n) / (8 * n) + A / (r * sqrt(8 * n))
    assert entails([A > 0, n >= 1], cost <= 3 * sqrt(A / n) / 4).proved
    assert not entails([A > 0, n >= 1], cost < 3 * sqrt(A / n) / 4, Effort.QUICK).proved


def test_a_step_with_opaque_terms_is_as_provable_as_with_symbols():
    def step(x, y, p, q):
        g = a / (a - 1)
        premises = [a > 1, d > 0, exp(x / g) <= 2 / d * p, g * log(p) <= y + log(q), q <= 4 * sqrt(n) / d]
        return premises, x <= y + (2 * a - 1) / (a - 1) * log(2 / d) + log(2 * sqrt(n))

    assert entails(*step(x, y, p, q)).proved
    assert entails(*step(n * binary_kl(A, B), log(D) / (a - 1), M, P)).proved


def test_the_weakest_bound_that_serves_is_the_one_used():
    assert entails([n >= 2, A / n <= 1, n >= 1], defined(1 / n), Effort.QUICK).used == (2,)


def test_many_implications_beside_the_point_do_no_harm():
    noise = [(f(j) > 0) >> (f(j + 1) > f(j)) for j in range(10, 1000, 2)]
    outcome = entails([*noise, (A > 0) | (B > 0), A >= 0, B >= 0], A + B > 0, Effort.QUICK)
    assert outcome.used == tuple(range(len(noise), len(noise) + 3))


def _run(code, seed):
    environment = {**os.environ, "PYTHONHASHSEED": str(seed)}
    prelude = f"import sys, runpy; globals().update(runpy.run_path({str(Path(__file__))!r}))\n"
    return subprocess.run(
        [sys.executable, "-c", prelude + code], env=environment, capture_output=True, text=True, check=True
    ).stdout


def test_answers_depend_on_neither_hash_seeds_nor_earlier_calls():
    code = "print(sorted((k, entails(STEPS[k][0], STEPS[k][1], Effort.QUICK).used) for k in list(STEPS)[::{}]))"
    assert _run(code.format(1), 1) == _run(code.format(-1), 2)


def test_a_linear_step_loads_neither_z3_nor_flint():
    code = (
        "premises, goal, twin = STEPS['integer guards']\n"
        "print([entails(premises, g, Effort.QUICK).verdict for g in (goal, twin)], {'z3', 'flint'} & {*sys.modules})"
    )
    assert _run(code, 0).strip() == "['proved', 'unknown'] set()"


def test_a_row_that_has_become_plainly_true_gives_no_contradiction():
    def explore(board):
        (row,) = board.rows
        plain = board.combined(row, row, *row.fact.poly.factors)
        board.met(plain, plain)

    assert refute([], OPEN.statement(x >= 0), explore) is None
