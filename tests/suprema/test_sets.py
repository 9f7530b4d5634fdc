"""A supremum over a set is taken along a dense sequence. No step may speak of one that this could get wrong."""

import pytest

from symbounds import *
from symbounds.derivation.results import ALONG_MEMBERS
from symbounds.errors import InputError

examples, models = Space("Z"), Space("W")
z, Z, (w, u) = examples.point("z"), examples.sequence("Z"), models.points("w u")
i, n = Symbol("i", integer=True), Symbol("n", integer=True, positive=True)
x, y, theta, B = symbols("x y theta B", real=True)
loss, family, phi = declare("ell", models, examples), declare("m", models, Reals, examples), declare("phi", Reals)
P, line, unit = Distribution("P", z), Distribution("D", y), (x, 0, 1)
bounded, separable = ForAll((w, z), And(loss(w, z) >= 0, loss(w, z) <= 1)), Separable(loss(w, z), w, z)
top, named = Sup(loss(w, z), w), define("G", z, Sup(loss(w, z), w))
risk, shifted = E(loss(w, z), P), Sup(phi(x + y), unit)
small, lipschitz = ForAll(x, Abs(phi(x)) <= 1), ForAll((x, y), Abs(phi(x) - phi(y)) <= 2 * Abs(x - y))
any_theta = ForAll((w, theta, z), Abs(family(w, theta, z)) <= 1)
over_theta = E(Sup(family(w, theta, z), w), Distribution("T", theta) * P) <= 1


def result(claim, given=(), by=None):
    return Derivation().step("claim", claim, given=given, by=by).kernel_result().to_json()


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (Eq(Sup(x * (1 - x), unit), Rational(1, 4)), ()),
        (Eq(Sup(x, (x, 0, B)), B), B >= 0),
        (Inf(risk, w) <= risk.subs(w, u), bounded),
        (E(loss(u, z), P) <= E(top, P), [bounded, separable]),
        (E(loss(u, z), P) <= E(named(z), P), [bounded, separable]),
        (E(shifted, line) <= 1, [small, lipschitz]),
        (over_theta, [any_theta, Separable(family(w, theta, z), w, (theta, z))]),
    ],
)
def test_it_is_proved(claim, given):
    assert result(claim, given)["verdict"] == "proved"


@pytest.mark.parametrize(
    ("claim", "given", "words"),
    [
        (E(top, P) <= 1, bounded, "need not be measurable"),
        (E(named(z), P) <= 1, bounded, "need not be measurable"),
        (E(shifted, line) <= 1, small, "need not be measurable"),
        (AlmostSurely(Sup(Indicator(Eq(x, y)), unit) <= 1, line), (), "need not be measurable"),
        (B <= B, ForAll(y, Eq(Sup(Indicator(Eq(x, y)), (x, -oo, oo)), B)), "need not be measurable"),
        (E(Sup(risk - loss(w, z), w), P) <= 1, [separable, ForAll((w, z), risk - loss(w, z) <= 1)], "bounded value"),
        (Sup(x**2, (x, 0, B)) >= 0, (), "may be empty"),
        (Eq(define("H", (), Sup(1 + 0 * x, (x, 1, 0))), 1), (), "may be empty"),
        (over_theta, [any_theta, ForAll(theta, Separable(family(w, theta, z), w, z))], "one sequence serves every"),
    ],
)
def test_a_supremum_that_may_differ_from_its_sequence_is_refused(claim, given, words):
    found = result(claim, given)
    assert found["verdict"] == "unknown"
    assert words in found["reason"]


def test_separability_and_the_dense_sequence_are_listed():
    found = result(E(top, P) <= 1, [bounded, separable])
    assert found["hypotheses"] == ["for all w, z: 0 ≤ ℓ(w, z) ≤ 1", "{(ℓ(w, z))_z | w} is separable", ALONG_MEMBERS]
    assert found["statement"] == "𝔼_{z∼P}[sup_w ℓ(w, z)] ≤ 1"


@pytest.mark.parametrize(
    ("claim", "given", "finite"),
    [
        (phi(0) <= Sup(phi(x), unit), Sup(phi(x), unit) >= 1, ["sup_{x: 0 ≤ x ≤ 1} φ(x) is defined"]),
        (phi(1) <= Sup(phi(i), (i, 1, oo)), Sup(phi(i), (i, 1, oo)) >= 1, ["sup_{i≥1} φ(i) is defined"]),
        (phi(0) <= 1, Sup(phi(x), unit) <= 1, []),
    ],
)
def test_a_supremum_that_a_hypothesis_takes_to_be_finite_is_listed(claim, given, finite):
    assert [each for each in result(claim, given)["hypotheses"] if "defined" in each] == finite


coordinates, data = (i, 1, n), Independent(Z, P, n)
deviation = Sup(Abs(risk - Sum(loss(w, Z[i]), coordinates) / n), w)
plain, squares = (Rademacher(v, w, coordinates, absolute=True) for v in (loss(w, Z[i]), loss(w, Z[i]) ** 2))


@pytest.mark.parametrize(
    ("small", "large", "rule"),
    [
        (E(deviation, data), E(plain, data), absolute_symmetrization(deviation, data)),
        (squares, 2 * plain, absolute_contraction(squares, plain, 2)),
    ],
)
def test_an_absolute_value_costs_a_factor_of_two(small, large, rule):
    assert result(small <= 2 * large, [bounded, separable], rule)["verdict"] == "proved"
    assert result(small <= large, [bounded, separable], algebra(rule))["verdict"] == "unknown"


def test_a_member_outside_the_set_does_not_count():
    cubic = Sup(x * (1 - x) ** 2, unit)
    assert result(cubic >= Rational(4, 27), by=at_member(cubic, Rational(1, 3)))["verdict"] == "proved"
    assert result(cubic >= 2, by=at_member(cubic, 2))["verdict"] == "unknown"


def test_only_a_granted_supremum_can_be_cited():
    assert result(Sup(phi(x), unit) <= 1, by=cite("a book"), given=small)["verdict"] == "proved"
    assert "only assumed" in result(Separable(x * y, unit, y), by=cite("a book"))["reason"]


def test_a_poor_sequence_is_no_counterexample():
    d = Derivation()
    assert d.step("true", Sup(x * (1 - x) ** 2, unit) >= Rational(4, 27)).check(0.3).verdict == "unknown"
    assert d.step("false", Sup(x * (1 - x), unit) <= Rational(1, 5)).result.verdict == "refuted"


def test_a_supremum_does_not_pass_through_a_mean_for_a_separable_class():
    found = Derivation().step("swap", E(top, P) <= Sup(risk, w), given=[bounded, separable]).result
    assert found.verdict == "refuted"
    assert "{(ℓ(w, z))_z | w} is separable" in found.to_json()["hypotheses"]


@pytest.mark.parametrize("extremum", [Maximum, Minimum])
def test_an_interval_is_not_taken_for_its_integers(extremum):
    with pytest.raises(InputError, match="over a set or an interval"):
        extremum(x * (1 - x), unit)


labels, sign = declare("y", Integers), declare("h", models, Integers)
signs = [ForAll((w, i), Or(Eq(sign(w, i), 1), Eq(sign(w, i), -1))), ForAll(i, Or(Eq(labels(i), 1), Eq(labels(i), -1)))]
errors, votes = (Rademacher(v, w, coordinates) for v in (Indicator(Ne(sign(w, i), labels(i))), sign(w, i)))
k, weights, corner = Symbol("k", integer=True), Vectors(3).point("p"), declare("a", Integers, Integers)
simplex = (weights, And(ForEach(weights[k] >= 0, (k, 1, 3)), Eq(Sum(weights[k], (k, 1, 3)), 1)))
hull, corners = (
    Rademacher(Sum(weights[k] * corner(k, i), (k, 1, 3)), simplex, coordinates),
    Rademacher(corner(k, i), (k, 1, 3), coordinates),
)
steps = Rademacher(Indicator(labels(i) <= x), x, coordinates)


@pytest.mark.parametrize(
    ("small", "large", "given", "rule"),
    [
        (errors, votes / 2, signs, rademacher_affine(errors, votes, Rational(1, 2))),
        (hull, corners, (), convex_hull(hull, corners)),
        (steps, sqrt(log(n + 1) / (2 * n)), (), thresholds(steps)),
    ],
)
def test_a_complexity_is_bounded_and_not_by_half_as_much(small, large, given, rule):
    assert result(small <= large, given, rule)["verdict"] == "proved"
    assert result(small <= large / 2, given, algebra(rule))["verdict"] == "unknown"


def test_a_supremum_under_a_mean_is_tried_at_the_members_in_sight():
    assert result(E(Inf(loss(w, z), w), P) <= Inf(risk, w), [bounded, separable])["verdict"] == "proved"


def test_a_map_that_stretches_the_members_is_no_contraction():
    wide = ForAll((w, i), Abs(sign(w, i)) <= 3)
    squared = Rademacher(sign(w, i) ** 2, w, coordinates)
    step = Derivation().step("step", squared <= votes, by=contraction(squared, votes, 1), given=wide, expect="invalid")
    assert step.result.verdict == "invalid"


def test_the_two_sided_deviation_has_bounded_differences():
    claim, rule = SubGaussian(deviation, data, 1 / (2 * sqrt(n))), bounded_differences(deviation, data, 1 / n)
    assert result(claim, [bounded, separable], rule)["verdict"] == "proved"


def test_a_separable_class_is_seen_to_be_consistent():
    (section,) = check("symbounds.proofs.suprema.rademacher").sections
    assert section.model == "found"
