"""The laws of the special functions against mpmath: as they are stated, and as the checker applies them."""

from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from random import Random

import mpmath
import pytest
from functions.reference import Unsure, formula_truth, statement_holds
from hypothesis import settings

from symbounds.certificates.laws import instance, statements
from symbounds.certificates.signs import Signs
from symbounds.certificates.translation import OPEN
from symbounds.terms import FUNCTIONS, INT, PI, floor, num, ordered, var

x, y = var("x"), var("y")
ARGUMENTS = [x, y, -x, x + 1, 2 * y, x * y, x - y, 1 / x, x + PI / 2, y / 2 + 3, num(1), num(Fraction(1, 2)), PI / 3]
WHOLES = [floor(x), floor(x) * floor(y) - 1]
DRAWS = 3 * settings().max_examples


@pytest.fixture(autouse=True)
def many_digits():
    with mpmath.workdps(70):
        yield


def drawn(random):
    size = random.choice(
        [Fraction(random.randint(0, 12), 4), Fraction(random.randint(1, 999), 10 ** random.randint(1, 4))]
    )
    return size if random.random() < 0.75 else -size


@pytest.mark.parametrize("name", statements())
def test_the_statement_is_true(name):
    law, random, tested = statements()[name], Random(name), 0
    for _ in range(3 * DRAWS):
        point = {v: Fraction(drawn(random) // 1) if v.sort == INT else drawn(random) for v in ordered(law.then.free)}
        with suppress(Unsure):
            if statement_holds(law.given, point):
                assert statement_holds(law.then, point), point
                tested += 1
    assert tested >= 5


@pytest.mark.parametrize("name", statements())
def test_an_instance_is_true(name):
    random, tested = Random(name), 0
    for _ in range(DRAWS):
        polys = tuple(
            OPEN.value(random.choice(WHOLES if v.sort == INT else ARGUMENTS)) for v in statements()[name].then.free
        )
        point = {x: drawn(random), y: drawn(random)}
        known = [OPEN.statement(v > 0 if value > 0 else v <= 0) for v, value in point.items() if random.random() < 0.7]
        given, then = instance(name, Signs(known), polys)
        with suppress(Unsure):
            applies = formula_truth(given, point)
            assert applies is not None, (polys, point)
            assert not applies or formula_truth(then, point), (polys, point)
            tested += applies
    assert tested >= 1


def test_the_manual_lists_every_function_and_law():
    page = (Path(__file__).parents[2] / "docs" / "functions.md").read_text(encoding="utf-8")
    laws = [name for name in statements() if not name.endswith("creasing")]
    assert [name for name in (*(f"`{name}`" for name in FUNCTIONS), *laws) if name not in page] == []
