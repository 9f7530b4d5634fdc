"""The checker's handling of the special functions against mpmath, with no search in between to hide a fault."""

from contextlib import suppress
from fractions import Fraction
from itertools import combinations

import mpmath
import pytest
from functions.reference import NoValue, Unsure, formula_truth, poly_value, real, sign_mask, term_value
from hypothesis import given, settings
from hypothesis import strategies as st

from symbounds.arithmetic.search.moves import apply
from symbounds.arithmetic.search.regions import Region
from symbounds.certificates.applying import Rewriter
from symbounds.certificates.derivatives import Limit, derivative, smooth
from symbounds.certificates.formulas import TRUE, every, relation
from symbounds.certificates.intervals import Interval
from symbounds.certificates.masks import ANY, NEGATIVE, NULL
from symbounds.certificates.polynomials import ZERO, atom, single
from symbounds.certificates.ranges import image
from symbounds.certificates.refusals import Inapplicable, TooLarge
from symbounds.certificates.translation import OPEN, leaf
from symbounds.terms import INT, PI, Term, exp, num, power, term, var
from symbounds.terms.functions import FUNCTIONS

x, y, n = var("x"), var("y"), var("n", INT)
X, N = leaf("variable", x), leaf("variable", n)
HALF = num(Fraction(1, 2))
PLACES = [
    *(num(Fraction(k, 2)) for k in range(-5, 8)),
    num(Fraction(1, 7)),
    *(k * PI / 6 for k in (-9, -3, 2, 3, 6, 7)),
]
UNARY = [name for name, row in FUNCTIONS.items() if row.arity == 1]
expressions = st.recursive(
    st.sampled_from([x, x, x, n, num(1), num(2), HALF, PI, PI / 2, PI * n, -x, x + 1, x - 2]),
    lambda inner: (
        st.builds(lambda name, a: Term(name, (a,)), st.sampled_from([*UNARY, "sin", "cos", "Gamma", "abs"]), inner)
        | st.builds(lambda op, a, b: Term(op, (a, b)), st.sampled_from(["add", "mul", "div", "binomial"]), inner, inner)
        | st.builds(lambda a, b: a - b, inner, inner)
        | st.builds(power, inner, st.sampled_from([n, n + 1, 2 * n, -n, n * n, num(2), num(0)]))
    ),
    max_leaves=4,
)
places, wholes = st.sampled_from(PLACES), st.integers(-3, 4)
many = settings(max_examples=5 * settings().max_examples)


@pytest.fixture(autouse=True, scope="module")
def many_digits():
    with mpmath.workdps(70):
        yield


def poly(node):
    return OPEN.value(term(node))


def case_of(*statements):
    return Region(map(OPEN.statement, statements))


def around(place, whole, below, above):
    """A point, and bounds that it meets."""
    bounds = [] if below is None else [x > place - below if below else x >= place]
    bounds += [] if above is None else [x < place + above if above else x <= place]
    return {x: term_value(place, {}), n: Fraction(whole)}, [*bounds, n >= whole - 1, n <= whole + 1]


margins = st.sampled_from([None, 0, 0, Fraction(1, 100), Fraction(1, 2), 2, 5])
regions = st.builds(around, places, wholes, margins, margins)


def contains(case, point):
    return not case.empty and formula_truth(every(case.facts), point)


@many
@given(expressions, regions)
def test_the_domain_normal_form_sign_and_range_agree_with_the_value(node, region):
    point, bounds = region
    with suppress(Unsure, TooLarge):
        try:
            value = term_value(node, point)
        except NoValue:
            assert formula_truth(OPEN.domain(node), point) is False
            return
        assert formula_truth(OPEN.domain(node), point) is True
        signs = case_of(*bounds).signs
        for form in (poly(node), Rewriter(signs).poly(poly(node))):
            assert abs(poly_value(form, point) - value) < 1e-30
            assert signs(form) & sign_mask(value)
            low, high, low_open, high_open = signs.ranges.of(form)
            assert type(low) is float or value - real(low) > (1e-60 if low_open else -1e-50)
            assert type(high) is float or real(high) - value > (1e-60 if high_open else -1e-50)


@pytest.mark.parametrize("kind", ["sin", "cos", "atan", "erfc", "loggamma", "digamma"])
def test_a_range_holds_the_values_between_its_ends(kind):
    function = getattr(mpmath, kind)
    grid = [Fraction(k, 13) for k in range(1 if "gamma" in kind else -65, 105, 3)]
    values = [function(real(point)) for point in grid]
    for first, last in combinations(range(0, len(grid), 2), 2):
        low, high, _, _ = image(kind, Interval(grid[first], grid[last]))
        assert real(low) <= min(values[first : last + 1]) <= max(values[first : last + 1]) <= real(high)


@many
@given(expressions, places, wholes)
def test_a_derivative_agrees_with_a_difference_quotient(node, place, whole):
    at, step = term_value(place, {}) + mpmath.mpf("0.0137"), mpmath.mpf(10) ** -12
    points = [{x: at + k * step, n: Fraction(whole)} for k in (-1, 0, 1)]
    with suppress(Unsure, Inapplicable, TooLarge):
        if formula_truth(smooth(poly(node), X), points[1]):
            quotient = (poly_value(poly(node), points[2]) - poly_value(poly(node), points[0])) / (2 * step)
            assert abs(poly_value(derivative(poly(node), X), points[1]) - quotient) < 1e-9 * (1 + abs(quotient))


@pytest.mark.parametrize(
    ("node", "expected"),
    [
        (Term("atan", (1 / x,)), PI / 2),
        (Term("atan", (1 - 2 / x**2,)) ** 3, -(PI**3) / 8),
        (Term("erfc", (1 / x,)) / x**5, 0),
        (Term("erfc", (x - 1 / x,)), 2),
        (x * Term("sin", (1 / x,)), 0),
        (Term("Gamma", (x + HALF,)), PI**HALF),
        (Term("cos", (1 / x,)), None),
        (x / Term("sin", (1 / x,)), None),
        (Term("erfc", (1 / x,)) * exp(2 / x**2), None),
        (Term("erfc", (n / x,)), None),
        (x / Term("erfc", (1 / x,)), None),
        (Term("Gamma", (1 / x,)) * x, None),
    ],
    ids=repr,
)
def test_limits_at_zero_from_above(node, expected):
    near = case_of(x > 0)
    limit, found = Limit(X, ZERO, near.signs, from_above=True), None
    with suppress(Inapplicable):
        value = limit.of(Rewriter(near.signs).poly(poly(node)))
        found = value if near.case.doubts(every(limit.conditions)) is TRUE else None
    assert found == (None if expected is None else poly(expected))


@many
@given(expressions, regions, places, st.sampled_from([1, 2, 4, 3, 6]), st.booleans())
def test_boxes_lose_no_point(node, region, touch, mask, centred):
    point, bounds = region
    with suppress(Unsure, NoValue, Inapplicable, TooLarge):
        f = Rewriter(case_of(*bounds).signs, {N: poly(point[n])}).poly(poly(node))
        f -= Rewriter(case_of().signs, {X: poly(touch)}).poly(f) if centred else ZERO
        case = Region(
            (*map(OPEN.statement, bounds), relation(f, mask if sign_mask(poly_value(f, point)) & mask else ANY ^ mask))
        )
        assert contains(case, point)
        assert any(contains(child, point) for child in apply(case, "boxes", (f, 12, (poly(touch),))))


@many
@given(expressions, places, places, st.sampled_from([1, -1]), st.lists(margins.filter(bool), min_size=2, max_size=2))
def test_boxes_in_two_variables_lose_no_point(node, first, second, side, widths):
    point = {x: term_value(first, {}), y: term_value(second, {})}
    bounds = x >= first, x <= first + widths[0], y >= second - widths[1], y <= second + widths[1] * (1 + side)
    with suppress(Unsure, NoValue, TooLarge):
        f = Rewriter(case_of(*bounds).signs, {N: poly(y)}).poly(poly(node) + poly(x * y))
        level = Fraction(int(mpmath.floor(side * poly_value(f, point) * 1000)) + 2, 1000)
        gap = f.scaled(side) - poly(level)
        case = Region((*map(OPEN.statement, bounds), relation(gap, NEGATIVE)))
        assert contains(case, point)
        with pytest.raises(Inapplicable):
            apply(case, "boxes", (gap, 12))


def test_boxes_close_a_case_around_a_point_of_contact():
    gap = Term("sin", (x,)) - x + x**3 / 6
    (left,) = apply(case_of(x >= 0, x <= 3, gap < 0), "boxes", (poly(gap), 50, (ZERO,)))
    assert relation(poly(x), NULL) in left.facts or left.empty
    with pytest.raises(Inapplicable):
        apply(case_of(x >= -Fraction(1, 10**9), x <= 3, gap < 0), "boxes", (poly(gap), 50, (ZERO,)))


@many
@given(expressions, wholes, wholes, st.sampled_from([1, -1, 2]), st.booleans())
def test_induction_keeps_one_of_the_points(node, whole, base, step, negated):
    points = [{x: Fraction(3, 2), n: Fraction(whole - k * step)} for k in range(9)]
    with suppress(Unsure, TooLarge):
        case = case_of(node < 1 if negated else node >= 1)
        if contains(case, points[0]):
            children = apply(case, "induction", (N, poly(base), poly(step)))
            assert any(contains(child, point) for child in children for point in points)


@pytest.mark.parametrize(("base", "step"), [(0, HALF), (0, 0), (0, x), (n - 1, 1), (0, n)], ids=repr)
def test_induction_needs_a_fixed_base_and_a_whole_step_of_one_sign(base, step):
    with pytest.raises(Inapplicable):
        apply(case_of(n >= 1, x**2 < n), "induction", (N, poly(base), poly(step)))


def test_a_derivative_does_not_use_that_its_variable_is_an_integer():
    wave = single(atom("cos", poly(PI * n)))
    assert derivative(wave, N) == -poly(PI) * single(atom("sin", poly(PI * n)))
