"""Every column of every row, against mpmath."""

import subprocess
import sys
from fractions import Fraction
from itertools import pairwise, product
from math import isnan

import mpmath
import pytest
import sympy
from functions.reference import real, reference

from symbounds.arithmetic import enclose, truth
from symbounds.errors import SortError
from symbounds.terms import Term, defined, var
from symbounds.terms.functions import FUNCTIONS

x, y = var("x"), var("y")
GRID = sorted({Fraction(k, 6) for k in range(-30, 31)} | {Fraction(1, 1000), Fraction(-17), Fraction(25)})
PAIRS = list(product([Fraction(k, 2) for k in range(-6, 9)], repeat=2))
each_row = pytest.mark.parametrize("row", FUNCTIONS.values(), ids=FUNCTIONS)


@pytest.fixture(autouse=True)
def many_digits():
    with mpmath.workdps(50):
        yield


def points(row):
    return PAIRS if row.arity == 2 else [(value,) for value in GRID]


def at(args):
    return dict(zip((x, y), args, strict=False))


def value_of(node, args):
    return mpmath.mpf(enclose(node, at(args), 256).mid().str(50, radius=False))


def close(a, b, digits=30):
    return abs(a - b) <= 10**-digits * max(abs(b), 1e-8)


@each_row
def test_the_domain_is_where_mpmath_has_a_real_value(row):
    node = Term(row.name, (x, y)[: row.arity])
    for args in points(row):
        has_value = reference(row.name, *args) is not None
        assert truth(defined(node), at(args)) is has_value, args
        assert has_value or not all(truth(row.usual.contains(x), {x: arg}) for arg in args)


@each_row
def test_every_form_has_the_same_value(row):
    variables = (x, y)[: row.arity]
    for args in points(row):
        if (expected := reference(row.name, *args)) is not None:
            assert close(value_of(Term(row.name, variables), args), expected), args
            assert not row.expansion or close(value_of(row.expansion(*variables), args), expected), args
            assert close(row.floating(*map(float, args)), expected, 11), args
            assert close(float(row.on_arrays(*([float(arg)] for arg in args))[0]), expected, 11), args
            assert truth(row.values.contains(Term(row.name, variables)), at(args)), args


@each_row
def test_sympy_knows_the_function_by_that_name(row):
    args = (Fraction(7, 3), Fraction(1, 3))[: row.arity]
    if row.sympy:
        assert close(getattr(sympy, row.sympy)(*map(sympy.Rational, args)).evalf(40), reference(row.name, *args))
    else:
        assert row.expansion


@pytest.mark.parametrize("row", [row for row in FUNCTIONS.values() if row.derivative], ids=lambda row: row.name)
def test_the_derivative(row):
    for point in GRID[1:-1:3]:
        inside = point > 0 or row.name not in ("Gamma", "factorial")
        if inside and reference(row.name, point - Fraction(1, 10**6)) is not None:
            slope = mpmath.diff(lambda u: reference(row.name, u), real(point))
            assert close(value_of(row.derivative(x), [point]), slope, 20), point


@each_row
def test_the_shape_on_each_span(row):
    for spans, order, sign in (
        (row.increasing, 1, 1),
        (row.decreasing, 1, -1),
        (row.convex, 2, 1),
        (row.concave, 2, -1),
    ):
        for span in spans:
            ends = [Fraction(end) for end in span[:2] if abs(end) < 9 and not span.pi]
            inside = [point for point in sorted({*GRID[1:-1], *ends}) if truth(span.contains(x), {x: point})]
            table = [(real(point), reference(row.name, point)) for point in inside]
            for _ in range(order):
                table = [((a + b) / 2, (v - u) / (b - a)) for (a, u), (b, v) in pairwise(table)]
            assert len(table) > 3
            assert all(sign * slope > 0 for _, slope in table), span


def test_a_pole_is_not_a_number_in_an_array():
    assert isnan(FUNCTIONS["Gamma"].on_arrays([-2.0])[0])


def test_an_unknown_name_makes_no_term():
    with pytest.raises(SortError):
        Term("sech", (x,))


def test_the_terms_import_nothing_heavy():
    code = "import sys, symbounds.terms; print(sorted({'numpy', 'flint', 'sympy'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "[]\n"
