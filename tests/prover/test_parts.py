"""Each part of the prover, called by itself."""

import weakref

import pytest
from prover.goals import P, a, b, f, finite, g, i, mean, n, surely, t, total, u, x, y

import symbounds.library  # noqa: F401
from symbounds import kernel
from symbounds.prover.averages import Average
from symbounds.prover.bounds import INFINITE, ends_of
from symbounds.prover.context import Context, Reach, Stuck
from symbounds.prover.descent import Site, lifted, sites
from symbounds.prover.directions import direction
from symbounds.prover.exchange import exchanged
from symbounds.prover.moves.convexity import POINT, jensen
from symbounds.prover.normal_form import normal_integral
from symbounds.prover.oracle import WORK_BEFORE_MODELS, Oracle
from symbounds.prover.outlines import by_outline
from symbounds.prover.scopes import enter
from symbounds.prover.session import COMMON_WORK
from symbounds.prover.shapes import has_aggregate
from symbounds.prover.sum_ends import shifted, towards
from symbounds.terms import (
    ONE,
    REAL,
    ZERO,
    Term,
    defined,
    eq,
    exp,
    forall,
    function,
    integers,
    integral,
    lam,
    log,
    sqrt,
    var,
)

UNIT = surely((f(x) >= 0) & (f(x) <= 1))


def test_the_normal_form_multiplies_out_and_is_a_theorem():
    theorem = normal_integral(Context().assuming(finite(f(x) ** 2)), mean((f(x) - a) ** 2))
    assert theorem.hypotheses == {finite(f(x) ** 2)}
    assert Context().given(theorem).arithmetic(eq(mean((f(x) - a) ** 2), mean(f(x) ** 2) - 2 * a * mean(f(x)) + a**2))


def test_a_piece_that_may_not_be_integrable_stays_inside():
    theorem = normal_integral(Context().assuming(finite(f(x) - g(x))), mean(2 * (f(x) - g(x))))
    assert mean(f(x)) not in theorem.conclusion.walk()
    assert mean(f(x) - g(x)) in theorem.conclusion.walk()


def test_two_integrals_are_exchanged_only_if_they_converge_absolutely():
    double = mean(integral(y, P, f(x) * g(y) + exp(f(y) * g(x))))
    assert exchanged(Context().assuming(defined(double)), double) is None
    assert exchanged(Context().assuming(UNIT, surely(abs(g(x)) <= 1)), double).conclusion.args[0] == double


def test_ranges_are_shifted_and_split():
    ctx = Context().assuming(n >= 1)
    assert shifted(ctx, total(u(i))) is None
    assert shifted(ctx, total(u(i + 1))).conclusion.args[1].args[1] == integers(ONE + 1, n + 1)
    assert total(u(i)) in towards(ctx, total(u(i), 1, 2 * n), integers(1, n)).conclusion.walk()
    assert towards(Context(), total(u(i), 1, 2 * n), integers(1, n)) is None


@pytest.mark.parametrize(
    ("body", "given", "is_integrable"),
    [
        (sqrt(f(x) + 1), [finite(f(x)), surely(f(x) >= 0)], True),
        (Term("erf", (f(x),)), [], True),
        (Term("Gamma", (f(x) + 1,)), [UNIT], True),
        (f(x) - g(x), [surely(abs(f(x) - g(x)) <= t)], True),
        (f(x) * g(x), [UNIT, finite(g(x))], True),
        (f(x) * g(x), [finite(f(x) ** 2), finite(g(x) ** 2)], True),
        (f(x) * g(x), [finite(f(x)), finite(g(x))], False),
        (log(f(x)), [finite(f(x)), surely(f(x) > 0)], False),
        (f(x) ** 2, [finite(f(x))], False),
    ],
    ids=repr,
)
def test_integrability_by_structure(body, given, is_integrable):
    assert (Context().assuming(*given).attempt(finite(body)) is not None) == is_integrable


def test_a_range_may_have_one_end():
    scope = enter(Context().assuming(surely(f(x) >= 1), t > 0), x, P, f(x))
    assert ends_of(scope.ctx, t * f(x), frozenset({x}), Reach.COMPARISON)[:2] == (t, INFINITE)
    assert ends_of(scope.ctx, 1 / f(x), frozenset({x}), Reach.COMPARISON)[:2] == (ZERO, ONE)


@pytest.mark.parametrize(
    ("node", "position", "way"),
    [(t * a, 1, 1), (b * a, 1, 0), (1 / t, 1, -1), (a**2, 0, 0), (t**2, 0, 1), (Term("erfc", (a,)), 0, -1)],
    ids=repr,
)
def test_the_direction_of_a_function_needs_its_signs(node, position, way):
    assert direction(Context().assuming(t > 0), node, position) == way


def test_a_bound_inside_an_integral_is_carried_out_through_monotone_functions():
    ctx, whole = Context().assuming(UNIT, t > 0), -sqrt(t + mean(f(x)))
    site = list(sites(Site(ctx, whole, upper=False), has_aggregate, 1))[-1]
    assert (site.node.op, site.upper) == ("app", True)
    theorem, bound = lifted(site.path, site.ctx.prove(site.relation(ONE)), ONE)
    assert bound == -sqrt(t + mean(1))
    assert theorem.conclusion == (bound <= whole)


@pytest.mark.parametrize(
    ("function", "convex"), [(exp(POINT), True), (sqrt(POINT), False), (POINT**3, True), (abs(POINT), True)], ids=repr
)
def test_jensen_goes_one_way_only(function, convex):
    ctx = Context().assuming(UNIT)
    average = Average(((x, P),), (f(x),), (mean(f(x)),))
    fact = jensen(ctx, average, lam(POINT, function), convex=convex)
    assert fact.theorem.conclusion == fact.statement
    assert function.op == "abs" or jensen(ctx, average, lam(POINT, function), convex=not convex) is None


def test_jensen_needs_the_values_to_lie_where_the_function_is_convex():
    ctx = Context().assuming(surely(abs(f(x)) <= 1))
    average = Average(((x, P),), (f(x),), (mean(f(x)),))
    assert jensen(ctx, average, lam(POINT, POINT**3), convex=True) is None


def test_a_false_goal_is_given_up_for_a_fraction_of_the_budget():
    ctx = Context().assuming(UNIT)
    assert ctx.attempt(mean(exp(f(x))) <= exp(mean(f(x))), Reach.FULL) is None
    assert ctx.session.work < COMMON_WORK / 6


def test_a_false_goal_for_all_numbers_is_given_up_as_soon():
    ctx = Context().assuming(UNIT)
    assert ctx.attempt(forall(t, (t > 0) >> (mean(exp(t * f(x))) <= exp(t * mean(f(x))))), Reach.FULL) is None
    assert ctx.session.work < COMMON_WORK / 6


def test_a_closed_context_is_freed_without_the_collector():
    ctx = Context().assuming(UNIT)
    assert ctx.attempt(total(mean(f(x))) <= 0) is None
    ctx.close()
    kept = weakref.ref(ctx)
    del ctx
    assert kept() is None


def test_the_models_refute_a_guess_under_a_binder_and_spare_a_true_one():
    ctx = Context().assuming(UNIT)
    oracle, inner = Oracle(ctx, mean(f(x)) <= 1), enter(ctx, x, P, f(x)).ctx
    ctx.session.spend(WORK_BEFORE_MODELS)
    assert oracle(inner.hypotheses, inner.draws, f(x) <= f(x) ** 2)
    assert not oracle(inner.hypotheses, inner.draws, f(x) ** 2 <= f(x))
    assert not oracle(inner.hypotheses | {f(x) >= 1}, inner.draws, f(x) <= f(x) ** 2)


def test_an_outline_needs_its_terms_defined():
    root = sqrt(a)
    assert by_outline(root <= abs(root), kernel.assume(defined(root))).hypotheses == {defined(root)}
    with pytest.raises(Stuck):
        by_outline(root <= abs(root), kernel.assume(a <= 1))


def test_a_disjunction_is_proved_by_its_last_part_where_the_others_fail():
    goal = ~finite(f(x) ** 2) | (mean(f(x)) ** 2 <= mean(f(x) ** 2))
    assert Context().prove(goal).hypotheses == frozenset()


def test_a_function_of_a_number_that_is_surely_constant_has_that_mean():
    phi = var("phi", function(REAL, REAL))
    goal = eq(mean(phi(f(x))), phi(a))
    assert Context().assuming(surely(eq(f(x), a))).prove(goal).conclusion == goal
