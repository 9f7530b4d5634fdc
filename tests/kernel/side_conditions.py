"""For each side condition of each rule, an example in which the rule would go wrong without it."""

from fractions import Fraction
from types import SimpleNamespace

from kernel.chains import REFUSALS
from kernel.mpmath_meaning import meaning
from terms.drawn_terms import A, P, Q, Z, f, h, i, j, p, s, x, y, z

from symbounds import kernel as k
from symbounds.arithmetic import Effort, entails
from symbounds.models import Model, evaluate
from symbounds.terms import (
    FALSE,
    GAUSSIAN,
    INT,
    ONE,
    PROP,
    REAL,
    TRUE,
    ZERO,
    Term,
    almost,
    defined,
    eq,
    exp,
    forall,
    fresh,
    function,
    indicator,
    integers,
    integral,
    ite,
    lam,
    log,
    maximum,
    mixture,
    ne,
    num,
    pair,
    process,
    product,
    sequence,
    sequence_of,
    substitute,
    two_point,
    var,
    weighted,
)

HALF, NOTHING = num(Fraction(1, 2)), 1 / ZERO
COIN, NO_LAW = two_point(HALF, 0, 1), two_point(2, 0, 1)
ONE_TO_THREE, EMPTY, ENDLESS = integers(1, 3), integers(3, 1), integers(1)
NO_INTEGER, B = Term("floor", (NOTHING,)), var("B", sequence_of(REAL))
MODEL = Model.of(
    {x: 5, y: 7, i: 2, j: 1, s: 0, z: 1, p: False, P: ["1/2", "1/2"], Q: [1, 0], A: [True, False], f: [1, 2], B: [4, 9]}
    | {h: [1, None], Z: [0, 1]},
    {"S": 2},
    length=2,
)


def refused(make):
    def check():
        try:
            theorem = make()
        except REFUSALS:
            return
        raise AssertionError(f"the rule gave {theorem!r}")

    return check


def true(make):
    """The theorem is true in MODEL."""

    def check():
        theorem = make()
        assumed = [*theorem.hypotheses, *(citation.statement for citation in theorem.citations)]
        if all(evaluate(statement, MODEL) is not False for statement in assumed):
            assert evaluate(theorem.conclusion, MODEL) is True, theorem

    return check


def numerically_true(make):
    def check():
        theorem = make()
        assert meaning(theorem.conclusion, {x: 3, y: 0.5, j: 1}), theorem

    return check


def agrees_with(facts, make):
    """The theorem does not contradict these facts of analysis, which no finite model has."""

    def check():
        theorem = make()
        assert not entails([theorem.conclusion, *facts], FALSE, Effort.QUICK).proved, theorem

    return check


def shown(statement):
    return k.arithmetic(statement)


def for_all(variable, statement):
    return k.generalise(shown(statement), variable)


def total(body):
    return integral(i, ENDLESS, body)


def look_alike(statement):
    return SimpleNamespace(conclusion=statement, hypotheses=frozenset(), citations=frozenset(), solver=False)


class Obliging:
    def __rshift__(self, other):
        return FALSE


def point(value):
    return two_point(1, value, value)


# Each row of this table sums to 0, and so does each column but the first.
STAIRS = indicator(eq(i, j)) - indicator(eq(i + 1, j))
BY_ROWS, BY_COLUMNS = total(integral(j, ENDLESS, STAIRS)), integral(j, ENDLESS, total(STAIRS))
# Given g these have mean 0, but exp(g²) has no mean.
HEAVY_TAILS = mixture(y, GAUSSIAN, two_point(HALF, exp(y**2), -exp(y**2)))
GIVEN_G = integral(y, GAUSSIAN, integral(x, two_point(HALF, exp(y**2), -exp(y**2)), x))
NORMALS, WILD = product(i, 2, GAUSSIAN), B[1] * exp(B[2] ** 2)
REDRAWN = integral(B, NORMALS, integral(x, GAUSSIAN, substitute(WILD, {B: sequence(i, ite(eq(i, 1), x, B[i]))})))
COINS = product(i, 2, COIN)
BELL, QUARTER = exp(-(x**2)), HALF / 2
STICKY = process(i, B, two_point(QUARTER + B[i - 1] / 2, 1, 0), 0)
PEEKING = process(i, B, two_point(QUARTER + B[i] / 2, 1, 0), 0)
TRIANGLE = weighted(i, integers(0, 3), i / 6)

FAMILY = var("B", function(INT, z.sort, PROP))


def some_set(statement):
    return ~forall(A, ~statement)


def concludes(expected, make):
    def check():
        assert make().conclusion.args[1] == expected

    return check


CASES = {
    "countable_choice": {
        "there are countably many sets": refused(lambda: k.countable_choice(forall(x, some_set(A(z) & (x > 0))))),
        "the family is new": concludes(
            ~forall(fresh(FAMILY, FAMILY), ~forall(i, fresh(FAMILY, FAMILY)(i, z) & ~FAMILY(i, z))),
            lambda: k.countable_choice(forall(i, some_set(A(z) & ~FAMILY(i, z)))),
        ),
    },
    "assume": {
        "the statement stays a hypothesis": true(lambda: k.assume(FALSE)),
        "a number is no statement": refused(lambda: k.assume(x)),
    },
    "cite": {
        "the citation is listed": true(lambda: k.cite(FALSE, "a book")),
        "and passed on": true(lambda: k.generalise(k.cite(FALSE, "a book"), z)),
        "it is about all values": true(lambda: k.generalise(k.cite(A(s), "a book"), s)),
    },
    "discharge": {
        "other hypotheses stay": true(lambda: k.discharge(k.assume(FALSE), TRUE)),
        "the hypothesis becomes the antecedent": true(lambda: k.discharge(k.assume(p), p)),
        "the hypothesis is a term": refused(lambda: k.discharge(shown(TRUE), Obliging())),
    },
    "modus_ponens": {
        "the premise is the antecedent": refused(lambda: k.modus_ponens(shown(p >> p), shown(TRUE))),
        "a disjunction is no implication": refused(lambda: k.modus_ponens(shown(TRUE | p), shown(TRUE))),
        "the premise's hypotheses stay": true(lambda: k.modus_ponens(shown(p >> p), k.assume(p))),
        "the premise is a theorem": refused(lambda: k.modus_ponens(shown(p >> p), look_alike(p))),
    },
    "arithmetic": {
        "unknown is not proved": refused(lambda: k.arithmetic(f(z) <= 0, (), Effort.QUICK)),
        "a repeated premise is a premise": true(lambda: k.arithmetic(p, [k.assume(p)])),
        "a used premise is a premise": true(lambda: k.arithmetic(x < 1, [k.assume(x > -9), k.assume(x < 0)])),
        "x/x is not always 1": refused(lambda: k.arithmetic(eq(x / x, 1))),
        "an expectation may not exist": refused(lambda: k.arithmetic(total(i) <= total(i))),
    },
    "generalise": {
        "no hypothesis mentions the variable": refused(lambda: k.generalise(k.assume(x > 0), x)),
        "nor any of several": refused(lambda: k.generalise(k.assume(x > 0), y, x)),
    },
    "specialise": {
        "the value is defined": true(lambda: k.specialise(for_all(x, x <= x), NOTHING)),
        "a function is total": true(lambda: k.specialise(for_all(f, f(z) <= f(z)), lam(s, h(s)))),
        "a declared function is total": true(lambda: k.specialise(for_all(f, f(z) <= f(z)), h)),
        "an event is measurable": refused(lambda: k.specialise(for_all(A, A(z) | ~A(z)), lam(z, forall(x, x < f(z))))),
        "an integer is not given a real": refused(lambda: k.specialise(for_all(i, (i <= 0) | (i >= 1)), HALF)),
        "almost surely is not everywhere": refused(lambda: k.specialise(k.assume(almost(x, GAUSSIAN, ne(x, 0))), ZERO)),
        "the value is not captured": true(lambda: k.specialise(k.assume(forall(s, ~forall(z, eq(s, z)))), z)),
        "capture is refused on request": refused(
            lambda: k.specialise(k.assume(forall(y, integral(x, COIN, x * y) <= y)), x, rename=False)
        ),
        "an ignored argument is still needed": true(
            lambda: k.specialise(for_all(f, ~(f(Z[NO_INTEGER]) <= 1)), lam(z, 0))
        ),
    },
    "induction": {
        "the variable is an integer": refused(lambda: k.induction(x, ZERO, eq(x, Term("floor", (x,))))),
        "the start is fixed": refused(lambda: k.induction(i, i, i > 0)),
        "there is a base": true(lambda: k.induction(i, ZERO, FALSE)),
        "there is a step": true(lambda: k.induction(i, ZERO, i <= 0)),
        "nothing follows below the start": agrees_with(
            [forall(i, ((i >= 0) & (i >= 0)) >> (i + 1 >= 0)), ~forall(i, i >= 0)], lambda: k.induction(i, ZERO, i >= 0)
        ),
    },
    "congruence": {
        "the arguments agree": true(lambda: k.congruence(x + 1, y + 1)),
        "the operators are the same": refused(lambda: k.congruence(x + y, x * y)),
        "the exponents are the same": refused(lambda: k.congruence(x**2, x**3)),
        "variables are not all alike": refused(lambda: k.congruence(x, y)),
        "one point does not fix a function": refused(lambda: k.congruence(lam(x, x), lam(x, 0))),
        "bodies agree everywhere": true(lambda: k.congruence(integral(s, P, f(s)), integral(s, P, 1))),
        "a free variable is not the bound one": true(lambda: k.congruence(integral(s, P, f(s)), integral(z, P, f(s)))),
        "both sides may be undefined": true(lambda: k.congruence(x / 0, (x + 0) / 0)),
        "the ends of ranges agree": true(lambda: k.congruence(integral(i, EMPTY, i), integral(i, ONE_TO_THREE, i))),
    },
    "specialise_spaces": {
        "the hypotheses stay": true(lambda: k.specialise_spaces(k.assume(p), {z.sort: REAL})),
        "variables stay apart": refused(
            lambda: k.specialise_spaces(k.assume(eq(var("x", z.sort), z) & (x > 0)), {z.sort: REAL})
        ),
        "only a named space is arbitrary": refused(lambda: k.specialise_spaces(k.assume(eq(x, y)), {REAL: z.sort})),
    },
    "extensionality": {
        "the point is defined": true(lambda: k.extensionality(pair(x, NOTHING))),
        "the position is new": agrees_with(
            [ne(sequence(j, i), sequence(i, i))], lambda: k.extensionality(sequence(j, i))
        ),
    },
    "almost_surely": {
        "the domain is defined": refused(lambda: k.almost_surely(shown(TRUE), x, NO_LAW)),
        "no premises, lazily": refused(lambda: k.almost_surely(shown(TRUE), x, NO_LAW, iter([]))),
        "the measure is the same": refused(
            lambda: k.almost_surely(k.assume(ne(x, 0)), x, COIN, [k.assume(almost(x, GAUSSIAN, ne(x, 0)))])
        ),
        "no other hypothesis mentions the variable": refused(lambda: k.almost_surely(k.assume(x > 1), x, COIN)),
        "nor does a premise": refused(
            lambda: k.almost_surely(k.assume(x < x), x, COIN, [k.assume(almost(y, COIN, y < x))])
        ),
        "the premises' hypotheses stay": true(
            lambda: k.almost_surely(k.assume(x > 1), x, COIN, map(k.assume, [almost(x, COIN, x > 1)]))
        ),
        "for all stays outside": refused(lambda: k.almost_surely(k.assume(forall(y, y * y >= 0)), x, GAUSSIAN)),
    },
    "integrability": {
        "the integral is defined": true(lambda: k.integrability(integral(z, P, h(z)))),
        "a null set may be left out": true(lambda: k.integrability(integral(z, Q, h(z)))),
    },
    "constant": {
        "it does not depend on the draw": refused(lambda: k.constant(integral(x, COIN, x))),
        "it is defined": true(lambda: k.constant(integral(x, COIN, NOTHING))),
        "the domain is defined": true(lambda: k.constant(integral(x, NO_LAW, 1))),
        "an empty sum is zero": true(lambda: k.constant(integral(i, EMPTY, 1))),
        "a series of ones diverges": agrees_with([~defined(total(1))], lambda: k.constant(total(1))),
    },
    "linearity": {
        "there is a term": refused(lambda: k.linearity(x, NO_LAW, zip([], [], strict=True))),
        "terms may come lazily": true(lambda: k.linearity(x, NO_LAW, zip([ONE], [x], strict=True))),
        "no coefficient depends on the draw": refused(lambda: k.linearity(x, COIN, [(x, ONE)])),
        "the coefficients are defined": true(lambda: k.linearity(x, COIN, [(NOTHING, x)])),
        "each part is integrable": agrees_with(
            [eq(total(ONE * i + -ONE * i), 0), ~defined(total(i))],
            lambda: k.linearity(i, ENDLESS, [(ONE, i), (-ONE, i)]),
        ),
    },
    "monotonicity": {
        "the lower one is lower": true(lambda: k.monotonicity(x, COIN, ONE, x, ONE)),
        "the upper one is higher": true(lambda: k.monotonicity(x, COIN, ZERO, x, ZERO)),
        "the lower one is integrable": agrees_with(
            [almost(i, ENDLESS, (-i <= -i) & (-i <= 0)), eq(total(0), 0), ~defined(total(-i))],
            lambda: k.monotonicity(i, ENDLESS, -i, -i, ZERO),
        ),
        "the upper one is integrable": agrees_with(
            [almost(i, ENDLESS, (i >= 0) & (i <= i)), eq(total(0), 0), ~defined(total(i))],
            lambda: k.monotonicity(i, ENDLESS, ZERO, i, i),
        ),
    },
    "vanishing": {
        "it is not negative": true(lambda: k.vanishing(integral(x, COIN, x - HALF))),
        "the integral is zero": true(lambda: k.vanishing(integral(x, COIN, x))),
        "a null set may be left out": true(lambda: k.vanishing(integral(z, Q, f(z) - 1))),
    },
    "tonelli": {
        "the inner domain is fixed": refused(lambda: k.tonelli(integral(x, COIN, integral(y, point(x), y)))),
        "and defined": true(lambda: k.tonelli(integral(i, EMPTY, integral(x, NO_LAW, x)))),
        "the sum converges absolutely": agrees_with([eq(BY_ROWS, 0), eq(BY_COLUMNS, 1)], lambda: k.tonelli(BY_ROWS)),
        "the outer domain is not captured": true(lambda: k.tonelli(integral(x, point(y), integral(y, COIN, x * y)))),
        "two variables may share a name": true(lambda: k.tonelli(integral(x, point(3), integral(x, COIN, x)))),
    },
    "disintegration": {
        "the integrand is absolutely integrable": agrees_with(
            [eq(GIVEN_G, 0), ~defined(integral(x, HEAVY_TAILS, x))],
            lambda: k.disintegration(integral(x, HEAVY_TAILS, x)),
        ),
        "the integrand is not captured": true(lambda: k.disintegration(integral(x, mixture(y, COIN, point(y)), x * y))),
    },
    "independence": {
        "the position is at least 1": true(lambda: k.independence(integral(B, COINS, B[0]), ZERO)),
        "and at most n": true(lambda: k.independence(integral(B, COINS, B[3]), num(3))),
        "the integrand is absolutely integrable": agrees_with(
            [eq(REDRAWN, 0), ~defined(integral(B, NORMALS, WILD))],
            lambda: k.independence(integral(B, NORMALS, WILD), ONE),
        ),
        "the sample is new": true(lambda: k.independence(integral(B, product(i, 2, point(B[1] + 1)), B[1]), ONE)),
        "the new draw is new": true(lambda: k.independence(integral(B, COINS, x * B[1]), ONE)),
        "the index is new": true(lambda: k.independence(integral(B, COINS, B[1] * B[2]), i)),
    },
    "undrawn": {
        "the drawn coordinates are free": true(lambda: k.undrawn(COINS, product(i, 1, COIN))),
        "the space is the same": refused(lambda: k.undrawn(COINS, product(i, 2, P))),
        "the first law is defined": true(lambda: k.undrawn(product(i, 2, two_point(2, 1, 0)), COINS)),
        "so is the second": true(lambda: k.undrawn(COINS, product(i, 2, two_point(2, 1, 0)))),
        "the index is new": true(lambda: k.undrawn(product(j, ite(eq(i, 2), 2, 0), COIN), COINS)),
    },
    "absolute_continuity": {
        "it has a direction": true(lambda: k.absolute_continuity(Q, P)),
        "it can fail": true(lambda: k.absolute_continuity(P, Q)),
        "the second measure is defined": true(lambda: k.absolute_continuity(P, two_point(2, s, z))),
        "the event is new": true(lambda: k.absolute_continuity(P, ite(A(s), P, point(z)))),
    },
    "radon_nikodym": {
        "P ≪ Q": true(lambda: k.radon_nikodym(integral(z, P, f(z)), Q)),
        "the integrand may fail where P has no mass": true(lambda: k.radon_nikodym(integral(z, Q, h(z)), P)),
        "both sides may be undefined": true(lambda: k.radon_nikodym(integral(z, P, h(z)), P)),
        "Q is not captured": true(lambda: k.radon_nikodym(integral(z, P, f(z)), two_point(HALF, s, z))),
    },
    "two_point_expectation": {
        "the chance is a probability": true(lambda: k.two_point_expectation(integral(x, NO_LAW, x))),
        "the first value is defined": true(lambda: k.two_point_expectation(integral(x, COIN, 1 / x))),
        "the second value is defined": true(lambda: k.two_point_expectation(integral(x, COIN, 1 / (1 - x)))),
        "the chance is the first's": true(lambda: k.two_point_expectation(integral(x, two_point(1, 2, 3), x))),
    },
    "gaussian_integral": {
        "the value is right": numerically_true(lambda: k.gaussian_integral(ONE, HALF / 2)),
        "the variable is new": numerically_true(lambda: k.gaussian_integral(y, -y)),
        "b is below 1/2": agrees_with([], lambda: k.gaussian_integral(ZERO, HALF)),
        "a is defined": agrees_with([], lambda: k.gaussian_integral(NOTHING, ZERO)),
    },
    "counting": {
        "the domain is a range": refused(lambda: k.counting(almost(x, GAUSSIAN, ne(x, 0)))),
        "the range is defined": true(lambda: k.counting(almost(i, integers(1, NO_INTEGER), TRUE))),
        "only its integers count": true(lambda: k.counting(almost(i, ONE_TO_THREE, (i >= 1) & (i <= 3)))),
        "its ends are not captured": true(lambda: k.counting(almost(i, integers(1, i), i <= 2))),
    },
    "last_term": {
        "the sum is not empty": true(lambda: k.last_term(integral(i, EMPTY, i))),
        "it is finite": refused(lambda: k.last_term(total(i))),
        "it is a sum": refused(lambda: k.last_term(maximum(i, ONE_TO_THREE, i))),
        "the last term counts once": true(lambda: k.last_term(integral(i, ONE_TO_THREE, i))),
        "both sides may be undefined": true(lambda: k.last_term(integral(i, ONE_TO_THREE, 1 / (i - 2)))),
    },
    "series": {
        "no term is negative": numerically_true(lambda: k.series(total(2 * indicator(eq(i, 1)) - 2 / 2**i), HALF)),
        "every partial sum counts": numerically_true(lambda: k.series(total(1 / 2**i), num(Fraction(9, 10)))),
        "the last index is new": numerically_true(lambda: k.series(total(1 / 2**i), j + HALF)),
        "the range is infinite": refused(lambda: k.series(integral(i, ONE_TO_THREE, i), num(6))),
    },
    "least_upper_bound": {
        "it is the least": numerically_true(lambda: k.least_upper_bound(maximum(i, ENDLESS, 1 / i), HALF)),
        "each term is defined": numerically_true(lambda: k.least_upper_bound(maximum(i, ENDLESS, 1 / (i - 2)), ONE)),
        "the bound is not captured": numerically_true(lambda: k.least_upper_bound(maximum(j, ENDLESS, 2 - 2 / j), j)),
        "the range is infinite": refused(lambda: k.least_upper_bound(maximum(i, EMPTY, i), ONE)),
    },
    "weighting": {
        "the density weighs": numerically_true(lambda: k.weighting(integral(i, TRIANGLE, i**2))),
        "a null point may be undefined": numerically_true(lambda: k.weighting(integral(i, TRIANGLE, 1 / i))),
        "the density has mass 1": numerically_true(lambda: k.weighting(integral(i, weighted(i, ONE_TO_THREE, i), i))),
    },
    "fundamental_theorem": {
        "the value is right": numerically_true(lambda: k.fundamental_theorem(x, x * exp(2 * x), num(-1), ONE)),
        "the ends are in order": numerically_true(lambda: k.fundamental_theorem(x, x**2, ONE, ZERO)),
        "F is defined throughout": numerically_true(lambda: k.fundamental_theorem(x, log(x), num(-2), num(-1))),
        "F has no jump": refused(lambda: k.fundamental_theorem(x, indicator(x > 0), num(-1), ONE)),
        "the variable is real": refused(lambda: k.fundamental_theorem(i, i**2, ZERO, ONE)),
        "the ends are not captured": numerically_true(lambda: k.fundamental_theorem(y, y**2, ZERO, 2 * y)),
    },
    "affine_substitution": {
        "the scale counts by its size": numerically_true(lambda: k.affine_substitution(x, BELL, num(-1), ONE)),
        "it is not 0": numerically_true(lambda: k.affine_substitution(x, BELL, ZERO, ONE)),
        "the shift is defined": numerically_true(lambda: k.affine_substitution(x, BELL, ONE, NOTHING)),
        "both sides may be undefined": numerically_true(lambda: k.affine_substitution(x, NOTHING, ONE, ONE)),
    },
    "process_start": {
        "it starts at its origin": numerically_true(lambda: k.process_start(STICKY)),
        "each law is defined": numerically_true(lambda: k.process_start(process(i, B, two_point(i / 2, 1, 0), 0))),
        "so is the origin": numerically_true(lambda: k.process_start(process(i, B, COIN, NOTHING))),
    },
    "next_draw": {
        "a draw sees the one before": numerically_true(lambda: k.next_draw(integral(B, STICKY, B[1] * B[2]), num(2))),
        "and not itself": numerically_true(lambda: k.next_draw(integral(B, PEEKING, B[2]), num(2))),
        "f does not look ahead": numerically_true(lambda: k.next_draw(integral(B, STICKY, B[1] * B[2]), ONE)),
        "time starts at 1": numerically_true(lambda: k.next_draw(integral(B, STICKY, B[0]), ZERO)),
        "f is defined": numerically_true(lambda: k.next_draw(integral(B, STICKY, 1 / B[1]), ONE)),
        "the new draw is new": numerically_true(lambda: k.next_draw(integral(B, STICKY, x * B[1]), ONE)),
    },
    "greatest_term": {
        "there is a term": true(lambda: k.greatest_term(maximum(i, EMPTY, i))),
        "each is defined": true(lambda: k.greatest_term(maximum(i, ONE_TO_THREE, 1 / (i - 2)))),
        "the maximum is attained": true(lambda: k.greatest_term(maximum(i, ONE_TO_THREE, i))),
        "its ends are not captured": true(lambda: k.greatest_term(maximum(i, integers(1, i + 1), -((i - 9) ** 2)))),
    },
}
