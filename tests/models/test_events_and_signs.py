"""Witnesses under a hypothesis on all events, and against a claim about a Rademacher complexity."""

import pytest

from symbounds import *
from symbounds.models import evaluate, read_model

x, A = Reals.point("x"), declare("A", Reals)
P, Q = (Distribution(name, x) for name in "PQ")


def law(name, points, probabilities):
    return {"name": name, "sort": {"distribution": "real"}, "value": {"points": points, "probabilities": probabilities}}


@pytest.mark.parametrize(("gap", "truth"), [(Rational(1, 2), True), (Rational(2, 5), False)])
def test_every_event_on_the_points_is_tried(gap, truth):
    """The best event, {3, 5}, is neither an interval nor a point nor the complement of one."""
    laws = [law("P", [3, 4, 5, 6], ["3/8", "1/8", "3/8", "1/8"]), law("Q", [3, 4, 5, 6], ["1/8", "3/8", "1/8", "3/8"])]
    close = ForAll(A, Pr(A(x) > 0, P) <= Pr(A(x) > 0, Q) + gap)
    assert evaluate(to_term(close), read_model({"setting": "general", "variables": laws})) is truth


def test_a_function_that_is_more_than_an_event_is_not_settled_by_its_signs():
    model = read_model({"setting": "general", "variables": [law("P", [0], [1])]})
    assert evaluate(to_term(ForAll(A, E(Indicator(A(x) > 0) * A(x), P) <= 5)), model) is not True


def test_a_complexity_over_a_whole_space_has_a_witness():
    models, i = Space("W"), Symbol("i", integer=True)
    w, value = models.point("w"), declare("a", models, Integers)
    complexity, unit = Rademacher(value(w, i), w, (i, 1, 1)), ForAll((w, i), Abs(value(w, i)) <= 1)
    given = [unit, Separable(value(w, i), w, i)]
    assert Derivation().step("claim", complexity >= Rational(1, 2), given=given).result.verdict == "refuted"
