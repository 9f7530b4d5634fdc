"""The meaning of terms in a model, on values worked out by hand."""

from fractions import Fraction as F

import mpmath
import pytest
from flint import ctx
from hypothesis import given
from hypothesis import strategies as st
from models.statements import Q, W, Ws, X, Z, Zs, a, h, i, mean, n, prior, sigma, t, w, x

from symbounds.errors import InputError
from symbounds.models import UNDEFINED, Model, evaluate
from symbounds.notation.confidence import with_probability
from symbounds.notation.vocabulary import kl_divergence, sub_gamma, sub_gaussian
from symbounds.terms import (
    GAUSSIAN,
    INT,
    PI,
    REAL,
    Term,
    almost,
    continuous,
    cosh,
    defined,
    density,
    eq,
    exp,
    floor,
    forall,
    function,
    integers,
    integral,
    ite,
    log,
    maximum,
    measure_on,
    ne,
    num,
    probability,
    product,
    sequence_of,
    sinh,
    sqrt,
    two_point,
    var,
)

b, g, half = var("b", sequence_of(REAL)), var("g", function(INT, REAL)), F(1, 2)
stairs = var("s", function(REAL, REAL))
MODEL = Model.of(
    {
        stairs: [2, 5],
        Q: ["1/4", "3/4", 0],
        prior: ["1/2", "1/4", "1/4"],
        h: [0, 1, -2],
        X: {"points": [-1, 0, 2], "probabilities": ["1/2", "1/4", "1/4"]},
        n: 3,
        a: "2/3",
        b: [1, 2, 5],
        g: [1, 2, 3],
    },
    sizes={"W": 3},
    length=3,
)
PARTITION = integral(w, prior, exp(h(w)))
TINY = num(F(1, 10**200))


@pytest.mark.parametrize(
    ("term", "value"),
    [
        (mean, 0),
        (integral(i, integers(1, n), b[i] ** 2), 30),
        (integral(i, integers(n, 0), log(num(0))), 0),
        (maximum(i, integers(1, n), -b[i]), -1),
        (integral(w, Q, 1 / (h(w) + 2)), F(3, 8)),
        (integral(w, prior, density(Q, prior, w)), 1),
        (integral(w, Q, exp(-log(density(Q, prior, w)))), F(3, 4)),
        (kl_divergence(prior, prior), 0),
        (exp(2 * log(a)) + sqrt(num(2)) * sqrt(num(8)), F(40, 9)),
        (probability(((b, product(i, n, X)),), integral(i, integers(1, n), b[i]) >= 4), F(1, 16)),
        (floor(log(num(8)) / log(num(2)) + half), 3),
        (num(0) ** half, 0),
        (mean**0 + Term("zpow", (mean, n - 3)), 2),
        (Term("zpow", (-a, n)) + Term("zpow", (num(-2), -n)), F(-8, 27) - F(1, 8)),
        (ite(a > 0, 1, 1 / num(0)), 1),
    ],
)
def test_rational_values_are_exact(term, value):
    found = evaluate(term, MODEL)
    assert type(found) is F
    assert found == value


@pytest.mark.parametrize(
    "term",
    [
        1 / mean,
        0 * log(mean),
        sqrt(-a),
        (1 / mean) ** 0,
        Term("zpow", (mean, -n)),
        (-a) ** num(2),
        integral(w, prior, 1 / (h(w) + 2)),
        kl_divergence(prior, Q),
        maximum(i, integers(2, 1), i),
        integral(x, two_point(2 * a, 0, 1), x),
        1 / (log(num(6)) - log(num(2)) - log(num(3))),
    ],
)
def test_an_undefined_side_makes_every_relation_false(term):
    assert evaluate(term, MODEL) is UNDEFINED
    assert [evaluate(claim, MODEL) for claim in (term <= 0, term > 0, eq(term, term), ne(term, 1), defined(term))] == [
        False
    ] * 5


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (kl_divergence(Q, prior), F(3, 4) * log(num(3)) - log(num(2)) / 4),
        (log(sqrt(n) / a), log(n) / 2 - log(a)),
        (exp(a) * exp(PI), exp(PI + a)),
        (cosh(a) ** 2 - sinh(a) ** 2, num(1)),
        (integral(w, prior, exp(h(w)) / PARTITION), num(1)),
        ((sqrt(num(2)) + 1) ** 2, 3 + 2 * sqrt(num(2))),
    ],
)
def test_ties_between_transcendental_forms_are_seen(left, right):
    claims = eq(left, right), left <= right, left < right, left < right + TINY, eq(left, right + TINY)
    assert [evaluate(claim, MODEL) for claim in claims] == [True, True, False, True, False]


def test_precision_rises_until_a_comparison_is_decided_and_is_put_back():
    before = ctx.prec
    assert evaluate(log(1 + TINY) <= 0, MODEL) is False
    assert evaluate(exp(TINY) > 1 + TINY, MODEL) is True
    assert abs(evaluate(kl_divergence(Q, prior), MODEL) - 0.650672421361) < 1e-11
    assert ctx.prec == before


@pytest.mark.parametrize(
    "claim",
    [
        integral(x, GAUSSIAN, sqrt(abs(x))) <= 1,
        integral(i, integers(1), 2 ** (-i * i)) <= 2,
        forall(Q, defined(kl_divergence(Q, prior)) >> (kl_divergence(Q, prior) >= 0)),
        forall(i, i * i >= i),
        exp(exp(exp(exp(num(9))))) + 1 > exp(exp(exp(exp(num(9))))) * (1 + exp(-exp(exp(exp(num(10)))))),
    ],
)
def test_what_cannot_be_decided_is_not_guessed(claim):
    assert [evaluate(form, MODEL) for form in (claim, ~claim, claim | (a > 0), claim & (a < 0))] == [
        None,
        None,
        True,
        False,
    ]


@pytest.mark.parametrize(
    ("claim", "truth"),
    [
        (forall(w, h(w) >= 0), False),
        (almost(w, Q, h(w) >= 0), True),
        (continuous(Q, prior) & ~continuous(prior, Q), True),
        (forall(i, ((i >= 1) & (i <= n)) >> (b[i] >= i)), True),
        (forall(i, ((i >= 1) & (i <= n)) >> (b[i] <= i)), False),
        (forall(i, g(i) >= 1), True),
        (forall(i, b[i] >= 1), False),
        (forall(t, integral(x, X, (x - t) ** 2) >= F(3, 2)), True),
        (forall(t, integral(x, X, (x - t) ** 2) > F(3, 2)), False),
        (forall([t, x], (t <= x) >> (stairs(t) <= stairs(x))), True),
        (forall([t, x], stairs(t) - stairs(x) <= 1000 * abs(t - x)), False),
        (forall(t, stairs(t + 1) >= stairs(t) + stairs(-t) - 5), True),
        (forall(Q, integral(w, Q, h(w)) >= -1), False),
        # Only a posterior near the Gibbs one comes this close to the Donsker-Varadhan value.
        (forall(Q, integral(w, Q, h(w)) <= kl_divergence(Q, prior) + log(PARTITION) - F(1, 100)), False),
        (with_probability(((w, Q),), forall(W, h(W) <= h(w)), num(F(3, 4))), True),
        (with_probability(((w, Q),), forall(W, h(W) <= h(w)), num(F(4, 5))), False),
    ],
)
def test_quantifiers(claim, truth):
    assert evaluate(claim, MODEL) is truth


def test_a_sequence_quantifier_does_not_vouch_for_coordinates_it_did_not_vary():
    f = var("f", function(Zs, REAL))
    model = Model.of({f: [0, 1]}, sizes={"Z": 2}, length=2)
    assert evaluate(forall(Z, f(Z[1]) + f(Z[2]) <= 2), model) is True
    assert evaluate(forall(Z, f(Z[1]) + f(Z[2]) <= 1), model) is False
    assert evaluate(forall(Z, f(Z[3]) <= 0), model) is None


def law(points, probabilities):
    return Model.of({X: {"points": points, "probabilities": probabilities}})


@pytest.mark.parametrize(
    ("points", "probabilities", "tight"),
    [
        ([0, 1], [half, half], half),
        ([-1, 0, 1], ["1/6", "2/3", "1/6"], 1 / sqrt(num(3))),
        ([-1, 0, 1], ["1/4", "1/2", "1/4"], sqrt(num(half))),
    ],
)
def test_sub_gaussian_at_the_variance_itself(points, probabilities, tight):
    assert evaluate(sub_gaussian(x, X, x, tight), law(points, probabilities)) is True
    assert evaluate(sub_gaussian(x, X, x, tight - num(F(1, 10**30))), law(points, probabilities)) is False


@given(st.integers(1, 499), st.sampled_from([1, 1000, 10**9]), st.sampled_from([F(1, 10**8), F(1, 100)]))
def test_sub_gaussian_agrees_with_the_kearns_saul_constant(thousandths, rarity, room):
    p = F(thousandths, 1000 * rarity)
    best, coin = (1 - 2 * p) / (2 * log(num((1 - p) / p))), law([1, 0], [p, 1 - p])
    assert evaluate(sub_gaussian(x, X, x, sqrt(best * (1 + room))), coin) is not False
    assert evaluate(sub_gaussian(x, X, x, sqrt(best * F(101, 100))), coin) is True
    assert evaluate(sub_gaussian(x, X, x, sqrt(best * (1 - room))), coin) is not True
    assert evaluate(sub_gaussian(x, X, x, sqrt(best * F(99, 100))), coin) is False


@given(
    st.lists(st.tuples(st.integers(-5, 5), st.integers(1, 40)), min_size=2, max_size=4),
    st.sampled_from([0, F(1, 3), 2]),
)
def test_sub_gamma_agrees_with_a_fine_grid(rows, scale):
    points, weights = [point for point, _ in rows], [F(share, sum(s for _, s in rows)) for _, share in rows]
    centre = sum(p * weight for p, weight in zip(points, weights, strict=True))
    rates = [r for k in range(-500, 130) if (r := mpmath.mpf(1.03) ** k) * float(scale) < 1]
    with mpmath.workdps(40):
        exact = [
            (mpmath.mpmathify(p - centre), mpmath.mpmathify(weight)) for p, weight in zip(points, weights, strict=True)
        ]
        needed = max(
            2 * mpmath.log(sum(q * mpmath.exp(r * p) for p, q in exact)) * (1 - float(scale) * r) / r**2
            for r in rates[::2]
        )
    for factor, truth in ((1.01, True), (0.99, len(set(points)) == 1)):
        proxy = F(max(float(needed), 0) * factor)
        assert evaluate(sub_gamma(x, X, x, proxy, scale), law(points, weights)) is truth


def test_an_uncentred_variable_breaks_a_two_sided_moment_bound():
    bound = integral(x, X, exp(t * x)) <= exp(50 * t**2)
    shifted = law([-1, F(999, 1000)], [half, half])
    assert evaluate(forall(t, bound), shifted) is False
    assert evaluate(forall(t, (t >= 0) >> bound), shifted) is True


@pytest.mark.parametrize(("scale", "truth"), [(1, True), (F(1, 6), True), (F(1, 7), False), (0, False)])
def test_a_moment_bound_with_no_variance_holds_up_to_its_pole(scale, truth):
    """(exp(−10λ) + exp(λ/10))/2 passes 1 near λ = 6.93."""
    bound = integral(x, X, exp(t * x)) <= exp(0 * t**2 / (2 * (1 - num(scale) * t)))
    claim = forall(t, ((t >= 0) & (num(scale) * t < 1)) >> bound)
    assert evaluate(claim, law([-10, "1/10"], [half, half])) is truth


def test_variables_are_matched_by_sort_and_parameters_by_name():
    other = var("mu", measure_on(Ws._replace(name="Theta")))
    point, f = var("p", other.sort.parts[0]), var("f", function(other.sort.parts[0], REAL))
    model = Model.of({Q: [half, half], h: [1, 3], sigma: 2}, sizes={"W": 2})
    assert evaluate(integral(point, other, f(point)) * var("σ"), model) == 4
    with pytest.raises(InputError, match="no value for tau"):
        evaluate(var("tau"), model)
