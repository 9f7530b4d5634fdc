"""What is proved of vectors with no reason given, and that false twins are not."""

import pytest

from symbounds import *

(i, t), (n, d) = symbols("i t", integer=True), symbols("n d", integer=True, positive=True)
(a, B, L), V, terms, rounds = symbols("a B L", positive=True), Vectors(d), (i, 1, n), (t, 1, n)
(u, v, w, y), C = V.points("u v w y"), Subset("C", V)
f, g, x, eta = declare("f", V), declare("g", V, to=V), declare("x", Integers, to=V), declare("eta", Integers)
P, ball, gap = Distribution("P", w), Norm(w) <= B, Norm(x(t) - u) ** 2
smooth, convex = Smooth(f(w), g(w), w, L), Subgradient(f(w), g(w), w)
average = Sum(x(i), terms) / n

TWINS = {
    "square": (lambda c: Eq(Norm(u - a * v) ** 2, Norm(u) ** 2 - 2 * a * Inner(u, v) + c * a**2 * Norm(v) ** 2), []),
    "Cauchy-Schwarz": (lambda c: Inner(u - v, w) <= 2 * c * B * Norm(w), [Norm(u) <= B, Norm(v) <= B]),
    "triangle": (lambda c: Norm(u - w) <= Norm(u - v) + c * Norm(v - y) + Norm(y - w), []),
    "Young": (lambda c: Inner(u, v) <= Norm(u) ** 2 / (2 * a) + c * a * Norm(v) ** 2 / 2, []),
    "norm of a mean": (lambda c: Norm(E(w, P)) <= c * B, [AlmostSurely(ball, P)]),
    "range": (lambda c: E(Inner(u, w), P) <= c * B * Norm(u), [AlmostSurely(ball, P)]),
    "congruence": (lambda c: Eq(f(u), f(c * v)), [Eq(Norm(u - v), 0)]),
    "descent": (lambda c: f(u - g(u) / L) <= f(u) - Norm(g(u)) ** 2 / (2 * c * L), [smooth]),
    "co-coercivity": (lambda c: Norm(g(u) - g(v)) ** 2 <= c * L * Inner(g(u) - g(v), u - v), [smooth, convex]),
    "projection": (lambda c: Norm(g(u) - g(v)) <= c * Norm(u - v), [Projection(g(w), w, ball)]),
    "Jensen": (lambda c: f(average) <= c * Sum(f(x(i)), terms) / n, [Convex(f(w), w)]),
    "telescoping": (lambda c: Sum(gap - gap.subs(t, t + 1), rounds) <= c * B**2, [Norm(x(1) - u) <= B]),
    "Gaussian divergence": (lambda c: Eq(KL(Gaussian(w, u), Gaussian(w)), c * Norm(u) ** 2 / 2), []),
}


def result(claim, given=(), by=None):
    return Derivation().step("claim", claim, given=given, by=by).kernel_result()


@pytest.mark.parametrize("name", TWINS)
def test_a_routine_step(name):
    claim, given = TWINS[name]
    assert result(claim(1), given).verdict == "proved"


@pytest.mark.parametrize("name", ["square", "Cauchy-Schwarz", "triangle", "Young", "range", "congruence", "Jensen"])
def test_its_false_twin(name):
    claim, given = TWINS[name]
    assert result(claim(Rational(9, 10)), given).verdict != "proved"


def test_a_projection_on_a_set_that_need_not_be_convex_may_expand():
    assert result(Norm(g(u) - g(v)) <= Norm(u - v), Projection(g(w), w, C(w))).verdict != "proved"


def test_a_contraction_gives_a_rate():
    contracts = ForAll(t, Implies(t >= 0, gap.subs(t, t + 1) <= a * gap))
    assert result(gap.subs(t, n) <= a**n * gap.subs(t, 0), contracts).verdict == "proved"


def test_the_mistakes_of_the_perceptron_follow_from_its_rounds():
    proof = Derivation()
    proof.assume(Eq(x(1), 0), Eq(Norm(u), 1), ForEach(Inner(x(t + 1), u) >= Inner(x(t), u) + a, rounds))
    proof.assume(ForEach(Norm(x(t + 1)) ** 2 <= Norm(x(t)) ** 2 + B**2, rounds))
    ends = [proof.step("aligned", Inner(x(n + 1), u) >= n * a), proof.step("grown", Norm(x(n + 1)) ** 2 <= n * B**2)]
    assert proof.step("mistakes", n <= B**2 / a**2, by=ends).kernel_result().verdict == "proved"


def test_one_example_moves_the_norm_of_a_mean_little():
    examples = Space("Z")
    z, Z, feature = examples.point("z"), examples.sequence("Z"), declare("phi", examples, to=V)
    sample, size = Independent(Z, Distribution("Q", z), n), Norm(Sum(feature(Z[i]), terms) / n - u)
    claim, by = SubGaussian(size, sample, B / sqrt(n)), bounded_differences(size, sample, 2 * B / n)
    assert result(claim, ForAll(z, Norm(feature(z)) <= B), by).verdict == "proved"


def test_summation_by_parts_needs_steps_that_never_grow():
    claim = Sum((gap - gap.subs(t, t + 1)) / eta(t), rounds) <= B / eta(n)
    given, by = [ForEach(And(gap <= B, eta(t) > 0), rounds)], summation_by_parts(gap, 1 / eta(t), rounds, B)
    assert result(claim, [*given, ForEach(eta(t + 1) <= eta(t), rounds)], by).verdict == "proved"
    assert result(claim, given, by).verdict != "proved"


def test_steps_that_shrink_give_a_logarithmic_regret():
    each = eta(t) <= (t - 1) * gap - t * gap.subs(t, t + 1) + B / t
    assert result(Sum(eta(t), rounds) <= B * (1 + log(n)), ForEach(each, rounds)).verdict == "proved"


examples = Space("Z")
z, noisy = examples.point("z"), declare("G", examples, to=V)
Q, sparse = Distribution("Q", z), Rademacher(Inner(w, x(i)), (w, Norm(w, 1) <= B), terms)
RULES = {
    "l1 ball": (
        lambda c: sparse <= c * B * L * sqrt(2 * log(2 * d) / n),
        ForEach(Norm(x(i), oo) <= L, terms),
        l1_rademacher(sparse, L),
    ),
    "growth": (
        lambda c: f(u) + a * Norm(u) ** 2 + a * Norm(v - u) ** 2 / c <= f(v) + a * Norm(v) ** 2,
        [Convex(f(w), w), ForAll(w, f(u) + a * Norm(u) ** 2 <= f(w) + a * Norm(w) ** 2)],
        quadratic_growth(Convex(f(w), w), a, u),
    ),
    "descent": (
        lambda c: E(f(u - noisy(z) / L), Q) <= f(u) - Norm(g(u)) ** 2 / (2 * L) + c * B / (2 * L),
        [smooth, Eq(E(noisy(z), Q), g(u)), E(Norm(noisy(z) - g(u)) ** 2, Q) <= B],
        stochastic_descent(smooth, u, 1 / L, noisy(z), Q),
    ),
}


@pytest.mark.parametrize("name", RULES)
def test_a_rule_gives_its_bound_and_no_better(name):
    claim, given, rule = RULES[name]
    assert result(claim(1), given, rule).verdict == "proved"
    assert result(claim(Rational(9, 10)), given, algebra(rule)).verdict == "unknown"
