"""The rule `cones` on its own, held against exact values at points."""

from fractions import Fraction
from itertools import product
from random import Random

import pytest

from symbounds.arithmetic import truth
from symbounds.certificates.cases import Case
from symbounds.certificates.checker import Certificate, accepts
from symbounds.certificates.cones import powers_of
from symbounds.certificates.masks import NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE
from symbounds.certificates.polynomials import single
from symbounds.certificates.translation import OPEN
from symbounds.terms import conj, num, sqrt, var

x, y = var("x"), var("y")


def closes(givens, f, strict, tree, signs=None):
    """Whether the rule shows that the givens rule out f < 0, or else f ≤ 0."""
    case, poly = Case(map(OPEN.statement, (*givens, f < 0 if strict else f <= 0))), OPEN.value(f)
    signs = signs or tuple((single(a), case.signs(single(a))) for a, _ in powers_of(poly))
    return accepts(case, Certificate("cones", (((poly, NEGATIVE if strict else NONPOSITIVE),), signs, tree)))


ORDERED = (1, 2, 1, 1, 0, 0)


def test_ordering_two_variables():
    f = x**3 + y**3 - x**2 * y - x * y**2
    assert closes([x >= 0, y >= 0], f, True, ORDERED)
    assert closes([x <= 0, y <= 0], -f, True, ORDERED)
    assert not closes([x >= 0, y >= 0], f, True, 0)
    assert not closes([x > 0, y > 0], f, False, ORDERED)
    assert not closes([x >= 0], f, True, ORDERED)


def test_a_strict_bound_needs_a_term_that_cannot_vanish():
    f = x**2 - x * y + y**2
    assert closes([x > 0, y >= 0], f, False, ORDERED)
    assert closes([x >= 0, y > 0], f, False, ORDERED)
    assert not closes([x >= 0, y >= 0], f, False, ORDERED)


@pytest.mark.parametrize("tree", [(1, 1, 1, 1, 0, 0), (1, -2, 1, 1, 0, 0), (1, 2, -1, 1, 0, 0), (1, 2, 1, 1, 0), 1])
def test_a_malformed_tree_is_refused(tree):
    assert not closes([x >= 0, y >= 0], (x - y) ** 2, True, tree)


def test_a_sign_that_the_case_does_not_give_is_refused():
    assert not closes([y >= 0], x + y, True, 0, ((OPEN.value(x), NONNEGATIVE), (OPEN.value(y), NONNEGATIVE)))
    assert not closes([x >= 0], x, False, 0, ((OPEN.value(x), POSITIVE),))


def test_no_tree_closes_a_case_that_has_a_point():
    random, closed = Random(0), 0
    pieces = [num(1), x, y, x * y, x**2, 1 / x, 1 / (x + y), 1 / (y - 1), sqrt(x), sqrt(x + y), 1 / (1 + 1 / x)]
    values = [Fraction(text) for text in ("0", "1", "-1", "1/4", "4", "-3")]

    def tree(depth):
        cut = (*random.sample(range(3), 2), random.choice((1, 2)), 1)
        return (*cut, tree(depth - 1), tree(depth - 1)) if depth else 0

    for _ in range(300):
        f = sum(random.choice((1, 1, 1, -1)) * piece for piece in random.sample(pieces, 3))
        givens, strict = [random.choice((v > 0, v >= 0, v >= 0, v < 0)) for v in (x, y)], random.random() < 0.5
        if any(closes(givens, f, strict, tree(depth)) for depth in (0, 1, 2)):
            closed += 1
            case = conj(*givens, f < 0 if strict else f <= 0)
            assert not any(truth(case, {x: u, y: v}) for u, v in product(values, values)), case
    assert closed > 30
