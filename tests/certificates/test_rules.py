"""The trusted part on its own. The search tries a rule only where samples support it, and so would hide a fault."""

from contextlib import suppress
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symbounds.arithmetic import Effort, Undecided, Undefined, balls, enclose, entails, truth
from symbounds.arithmetic.search.analyst import Analyst
from symbounds.arithmetic.search.moves import apply, elaborated, replays
from symbounds.arithmetic.search.points import PRECISION
from symbounds.arithmetic.search.regions import Region
from symbounds.arithmetic.to_terms import as_statement, as_term
from symbounds.certificates.analysis import Path as Segment
from symbounds.certificates.applying import Rewriter
from symbounds.certificates.checker import Certificate, accepts
from symbounds.certificates.derivatives import derivative, smooth
from symbounds.certificates.formulas import surely
from symbounds.certificates.laws import guarded
from symbounds.certificates.masks import ANY, NEGATIVE, NULL, POSITIVE
from symbounds.certificates.refusals import Inapplicable
from symbounds.certificates.smt import Attempt
from symbounds.certificates.translation import OPEN, leaf
from symbounds.terms import INT, Term, conj, defined, eq, exp, floor, greatest, log, ne, num, sqrt, var

x, y, u, n = var("x"), var("y"), var("u"), var("n", INT)
X, Y, U, N = (leaf("variable", variable) for variable in (x, y, u, n))
HALF = num(Fraction(1, 2))
VALUES = [Fraction(text) for text in ("0", "1", "-1", "1/2", "-2", "3", "1/9")]
points = st.fixed_dictionaries({x: st.sampled_from(VALUES), y: st.sampled_from(VALUES)})
expressions = st.recursive(
    st.sampled_from([x, y, x, y, num(1), num(2), HALF]),
    lambda inner: (
        st.builds(lambda op, a: op(a), st.sampled_from([log, sqrt, abs, floor, Term.__neg__]), inner)
        | st.builds(lambda a: exp(a / (1 + a**2)), inner)
        | st.builds(Term.__pow__, inner, st.sampled_from([2, 3, -1, -2, num(Fraction(3, 2)), y]))
        | st.builds(
            lambda op, a, b: op(a, b),
            st.sampled_from([Term.__add__, Term.__sub__, Term.__mul__, Term.__mul__, Term.__truediv__, greatest]),
            inner,
            inner,
        )
    ),
    max_leaves=6,
)
many = settings(max_examples=2 * settings().max_examples)


def poly(node):
    return OPEN.value(node if isinstance(node, Term) else num(node))


def case_of(*statements):
    return Region(map(OPEN.statement, statements))


def case_around(point, *nodes):
    """A case that contains the point: the signs that the variables and these terms have there."""
    options = (claim for node in (x, y, *nodes) for claim in (node > 0, node < 0, eq(node, 0)))
    return case_of(*(claim for claim in options if truth(claim, point)))


def value_at(node, point):
    try:
        return enclose(node, point)
    except (Undefined, Undecided):
        return None


@many
@given(expressions, points)
def test_normal_forms_signs_and_ranges_agree_with_the_value(node, point):
    case, exact = case_around(point), value_at(node, point)
    assert truth(defined(node), point) in (None, exact is not None)
    if exact is None:
        return
    for form in (poly(node), Rewriter(case.signs).poly(poly(node))):
        assert truth(ne(as_term(form), node) | ~defined(as_term(form)), point) is not True
        assert case.signs.factored(form) & (
            POSITIVE if exact > 0 else NEGATIVE if exact < 0 else NULL if exact.is_zero() else ANY
        )
        low, high, _, _ = case.signs.ranges.of(form)
        assert isinstance(low, float) or not exact < balls.ball(low)
        assert isinstance(high, float) or not exact > balls.ball(high)


@many
@given(expressions, expressions, points)
def test_laws_hold_everywhere(first, second, point):
    case = case_around(point).case
    for name, arity in {
        "monotone": 2,
        "tangent": 2,
        "floor": 1,
        "tangent of exp": 1,
        "signed": 1,
    }.items():
        law = guarded(case, name, (poly(first), poly(second))[:arity])
        assert truth(as_statement(surely(law)), point) is not False


@many
@given(expressions, expressions, points)
def test_no_rule_of_algebra_loses_a_point(first, second, point):
    case = case_around(point, first, first - second)
    left, right = poly(first), poly(second)
    steps = [
        *(("simplify", ()), ("signs", ()), ("algebra", ((), Attempt(5000, 1))), ("boxes", (left, 8))),
        *(("through", (left, right, function)) for function in ("log", 2, Fraction(1, 3))),
        ("rescale", (left, left * right**-1, right)),
        ("bound", (left, right)),
        ("combine", (((1, ((left, 1), (right, 1))),), ((left, case.signs(left)), (right, case.signs(right))))),
        *(("eliminate", (left - right, unknown)) for unknown in (X, Y)),
        *(("branches", (factor,)) for factor in case.atoms),
    ]
    assert not case.empty
    for step in steps:
        try:
            children = [child for child in apply(case, *step) if not child.empty]
        except Inapplicable:
            continue
        inside = (truth(conj(*(as_statement(surely(fact)) for fact in child.facts)), point) for child in children)
        assert any(answer is not False for answer in inside), step


@many
@given(expressions, points)
def test_derivatives_agree_with_difference_quotients(node, point):
    try:
        slope, condition = derivative(poly(node), X), smooth(poly(node), X)
    except Inapplicable:
        return
    step = Fraction(1, 10**15)
    here, there = value_at(node, point), value_at(node, point | {x: point[x] + step})
    if here is not None and there is not None and truth(as_statement(condition), point):
        with balls.precision(200):
            exact = enclose(as_term(slope), point)
            assert abs((there - here) / balls.ball(step) - exact) < (1 + abs(exact)) / 1000


@many
@given(expressions, expressions, points)
def test_nothing_is_proved_that_fails_at_a_point(first, second, point):
    facts = [claim for v in (x, y) for claim in (v >= 0, v <= 0, v <= 1, v > 0, v < 0) if truth(claim, point)]
    for claim in (first <= second, first > second, ~(first <= second), ne(first, second)):
        if truth(claim, point) is False:
            assert not entails(facts, claim, Effort.QUICK).proved


def closes(case, rule, *arguments):
    """Whether the checker accepts a proof that starts with this rule."""
    analyst = Analyst()
    analyst.restart(8, 1, False)
    with balls.precision(PRECISION):
        certificate = analyst.follow(case, [(rule, arguments)])
    return certificate is not None and accepts(case.case, elaborated(case, certificate))


# Each function is negative (or zero, if marked) somewhere in its region, for a reason that one side condition catches.
BROKEN = {
    "a pole on the way": (1 - 1 / (x - 1) - 2, [x > 1], False),
    "an end outside the region": (x * (x - 1) ** 2 - x / 100, [x >= HALF], False),
    "negative at the end": (exp(x) - 2, [x > 0], False),
    "a dip": (x * log(x), [x > 0], False),
    "no finite limit": (log(x), [x > 0], False),
    "a limit that depends on a parameter": (HALF - exp(y * log(x)), [x > 0, y**3 + y <= 0], False),
    "a limit at infinity": (1 / x - HALF, [x > 0], False),
    "an exponential that does not decay": (2 - exp(y * x), [x > 0, y < 1], False),
    "flat for one parameter": (y * (exp(x) - 1), [x > 0, y >= 0], True),
    "zero at the end": (exp(x) - 1 - x, [x >= 0], True),
    "the other side": (exp(x) - 1, [x < 1], False),
}


@pytest.mark.parametrize("name", BROKEN)
def test_no_derivative_rule_closes_a_case_that_has_a_point(name):
    function, region, weak = BROKEN[name]
    case = case_of(*region, function <= 0 if weak else function < 0)
    if any(factor.kind == "ite" for factor in case.atoms):
        (case,) = apply(case, "simplify")
    target = case.relations[-1]
    f = -target.poly if target.mask & POSITIVE else target.poly
    walls = [-fact.poly if fact.mask & NEGATIVE else fact.poly for fact in case.relations[:-1] if X in fact.atoms]
    ends = [poly(0), poly(1)]
    for end, side, kept, flat in product([*ends, None], (1, -1), ((), tuple(walls)), (None, (poly(1),))):
        assert not closes(case, "slide", f, Segment(X, end, side, kept), flat)
    for low, high in product(ends, ends):
        assert not closes(case, "chord", f, X, low, high)
    assert not closes(case, "boxes", f, 40)


def test_the_same_rules_close_cases_that_have_none():
    f = exp(x) - 1 - x
    assert closes(case_of(x > 0, f <= 0), "slide", poly(f), Segment(X, poly(0), 1, ()), ())
    f = log(1 + x) - x * log(2)
    assert closes(case_of(x > 0, x < 1, f < 0), "chord", poly(f), X, poly(0), poly(1))
    f = exp(x) - 3 * x + 1
    assert closes(case_of(x >= 0, x <= 3, f <= 0), "boxes", poly(f), 40)


def test_an_integer_is_not_differentiated():
    case = case_of(n >= 0, exp(n) - 1 - n < 0)
    with pytest.raises(Inapplicable):
        apply(case, "slide", (poly(exp(n) - 1 - n), Segment(N, poly(0), 1, ()), None))


@pytest.mark.parametrize(
    "forged",
    [
        Certificate("signs"),
        Certificate("simplify"),
        Certificate("algebra", ((), Attempt(1, 1))),
        Certificate("combine", (((1, ((poly(x - 5), 1),)),), ((poly(x - 5), POSITIVE),)), (Certificate("signs"),)),
        Certificate("rescale", (poly(y - x), poly(-1), poly(1)), (Certificate("signs"),)),
        Certificate("define", (X, poly(-1)), (Certificate("signs"),)),
        Certificate("eliminate", (poly(y - x), X), (Certificate("signs"),)),
        Certificate("alternatives", (OPEN.statement((x < 0) | (y < 0)),), (Certificate("signs"),) * 2),
    ],
    ids=lambda forged: forged.rule,
)
def test_forged_sketches_are_refused(forged):
    case = case_of(x > 0, y > x)
    assert not replays(case, forged)
    with suppress(Inapplicable):
        assert not accepts(case.case, elaborated(case, forged))


def test_a_new_variable_keeps_the_points():
    (child,) = apply(case_of(x > 0, y > x), "define", (U, poly(y / x)))
    point = {x: Fraction(1), y: Fraction(2), u: Fraction(2)}
    assert truth(conj(*map(as_statement, child.facts)), point)
