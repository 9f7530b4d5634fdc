"""Each rule gives its own statement and not a false twin, and a finite model refutes false claims about each notion."""

import pytest

from symbounds import *
from symbounds.errors import InputError, SortError

points, outputs = Space("X"), Space("Y")
x, X, y, pair = points.point("x"), points.sequence("X"), outputs.point("y"), (points * outputs).point("p")
(t, v, M), n = symbols("t v M", integer=True), Symbol("n", integer=True, positive=True)
(u, alpha, c), delta = symbols("u alpha c", real=True), Symbol("delta", positive=True)
P, Q, R = (Distribution(name, x) for name in "PQR")
K, f, g = Distribution("K", y, given=x), Function("f"), declare("g", points)(x)
PK, QK = (Marginal(y, law * K) for law in (P, Q))
Pn, Qn = (Independent(X, law, n) for law in (P, Q))
first, second = (Process(X, Distribution(name, x, given=(t, X)), t) for name in "AB")
gain, times, late = E(KL_before(first, second), first), (t, 1, n), declare("h", points)(X[n]) > 0
index, data, prior = Uniform(v, 1, M), Distribution("D", y, given=v), Distribution("S", y)
error = Pr(Ne(declare("psi", outputs, to=Integers)(y), v), index * data)
far = Pr(Abs(declare("T", outputs)(y) - v) >= Rational(1, 2), index * data)
label, guess = (declare(name, points, to=Integers)(x) for name in "UV")
pairs = [Law(pair, Pair(x, y), joint) for joint in (P * K, Q * prior)]
finite, steps, order = Defined(KL(P, Q)), ForEach(Defined(gain), times), [alpha > 1, Defined(Renyi(P, Q, alpha))]


def step_of(claim, given=(), by=None):
    return Derivation().step("claim", claim, given=given, by=by)


TWINS = {
    "pinsker": (lambda k: TV(P, Q) <= k * sqrt(KL(P, Q) / 2), finite, tv_pinsker(P, Q)),
    "bretagnolle-huber": (lambda k: k * (1 - TV(P, Q)) >= exp(-KL(P, Q)) / 2, finite, bretagnolle_huber(P, Q)),
    "le cam": (lambda k: k * (Pr(g > 0, P) + Pr(Not(g > 0), Q)) >= 1 - TV(P, Q), (), le_cam(g > 0, P, Q)),
    "two risks": (
        lambda k: k * (E((g - 1) ** 2, P) + E((g + 1) ** 2, Q)) >= 2 * (1 - TV(P, Q)),
        [Defined(E((g - 1) ** 2, P)), Defined(E((g + 1) ** 2, Q))],
        two_point_risk((g - 1) ** 2, (g + 1) ** 2, P, Q, 2),
    ),
    "renyi adds": (
        lambda k: Renyi(Pn, Qn, alpha) <= k * n * Renyi(P, Q, alpha),
        order,
        renyi_tensorization(Pn, Qn, alpha),
    ),
    "chi-square multiplies": (
        lambda k: 1 + ChiSquare(Pn, Qn) <= k * (1 + ChiSquare(P, Q)) ** n,
        Defined(ChiSquare(P, Q)),
        chi_square_tensorization(Pn, Qn),
    ),
    "affinity multiplies": (
        lambda k: 1 - SquaredHellinger(Pn, Qn) / 2 <= k * (1 - SquaredHellinger(P, Q) / 2) ** n,
        (),
        hellinger_tensorization(Pn, Qn),
    ),
    "tv adds": (lambda k: TV(Pn, Qn) <= k * n * TV(P, Q), (), tv_tensorization(Pn, Qn)),
    "orders": (
        lambda k: Renyi(P, Q, 2) <= k * Renyi(P, Q, alpha),
        [*order, alpha >= 2],
        renyi_monotone(P, Q, 2, alpha),
    ),
    "low order": (lambda k: Renyi(P, Q, delta) <= k * KL(P, Q), [finite, delta < 1], renyi_below_kl(P, Q, delta)),
    "bounded ratio": (
        lambda k: Renyi(P, Q, alpha) <= k * c,
        [alpha > 1, AbsolutelyContinuous(P, Q), AlmostSurely(Density(P, Q) <= exp(c), P)],
        renyi_of_bounded_ratio(P, Q, alpha, exp(c)),
    ),
    "packing": (
        lambda k: 1 - far <= k * (E(KL(data, prior), index) + log(2)) / log(M),
        [M >= 2, Defined(E(KL(data, prior), index))],
        fano_packing(far, prior),
    ),
    "fano for entropies": (
        lambda k: Entropy(label, P, given=guess) <= k * (log(2) + Pr(Ne(label, guess), P) * log(M)),
        [AlmostSurely(And(label >= 1, label <= M), P), Defined(Entropy(guess, P))],
        fano_entropy(Entropy(label, P, given=guess), M),
    ),
    "means": (lambda k: E(g, P) - E(g, Q) <= 2 * k * TV(P, Q), ForAll(x, Abs(g) <= 1), tv_bound(g, P, Q, -1, 1)),
    "hellinger": (lambda k: SquaredHellinger(P, Q) <= 2 * k * TV(P, Q), (), hellinger_and_tv(P, Q)),
    "kl and renyi": (lambda k: KL(P, Q) <= k * Renyi(P, Q, alpha), order, kl_below_renyi(P, Q, alpha)),
    "tv processing": (lambda k: TV(PK, QK) <= k * TV(P, Q), (), tv_data_processing(PK, QK)),
    "f processing": (
        lambda k: FDivergence(f, PK, QK) <= k * FDivergence(f, P, Q),
        [Convex(f), AbsolutelyContinuous(P, Q), Defined(FDivergence(f, P, Q))],
        f_data_processing(f, PK, QK),
    ),
    "renyi processing": (
        lambda k: Renyi(PK, QK, alpha) <= k * Renyi(P, Q, alpha),
        order,
        renyi_data_processing(PK, QK, alpha),
    ),
    "holder": (
        lambda k: Pr(g > 0, P) <= k * (exp(Renyi(P, Q, alpha)) * Pr(g > 0, Q)) ** ((alpha - 1) / alpha),
        order,
        renyi_change_of_measure(g > 0, P, Q, alpha),
    ),
    "strong converse": (
        lambda k: Pr(g > 0, P) <= Pr(InformationDensity(P, Q) > c, P) + k * exp(c) * Pr(g > 0, Q),
        AbsolutelyContinuous(P, Q),
        strong_converse(g > 0, P, Q, c),
    ),
    "binary": (
        lambda k: kl(Pr(g > 0, P), Pr(g > 0, Q)) <= k * KL(P, Q),
        finite,
        binary_data_processing(Indicator(g > 0), P, Q),
    ),
    "products": (lambda k: KL(Pn, Qn) <= k * n * KL(P, Q), finite, kl_tensorization(Pn, Qn)),
    "paths": (
        lambda k: KL(UpTo(first, n), UpTo(second, n)) <= k * Sum(gain, times),
        steps,
        divergence_decomposition(first, second, n),
    ),
    "events of paths": (
        lambda k: kl(Pr(late, first), Pr(late, second)) <= k * Sum(gain, times),
        steps,
        path_information(Indicator(late), first, second, n),
    ),
    "joint pinsker": (
        lambda k: TV(P * K, P * prior) <= k * sqrt(KL(P * K, P * prior) / 2),
        Defined(KL(P * K, P * prior)),
        tv_pinsker(P * K, prior),
    ),
    "privacy": (
        lambda k: Pr(g > 0, P) <= exp(Renyi(P, Q, alpha) + log(1 / delta) / (alpha - 1)) * Pr(g > 0, Q) + k * delta,
        order,
        renyi_privacy(g > 0, P, Q, alpha, delta),
    ),
    "composition": (
        lambda k: Renyi(*pairs, alpha) <= Renyi(P, Q, alpha) + k * c,
        [*order, ForAll(x, Renyi(K, prior, alpha) <= c)],
        renyi_composition(*pairs, alpha, c),
    ),
    "chi-square": (
        lambda k: E(g, P) - E(g, Q) <= k * sqrt(ChiSquare(P, Q)) * sqrt(Var(g, Q)),
        [Defined(ChiSquare(P, Q)), Defined(Var(g, Q))],
        chi_square_change_of_measure(g, P, Q),
    ),
    "fano": (
        lambda k: error >= 1 - k * (E(KL(data, prior), index) + log(2)) / log(M),
        [M >= 2, Defined(E(KL(data, prior), index))],
        fano(error, prior),
    ),
}


@pytest.mark.parametrize("name", TWINS)
def test_a_rule_gives_its_bound_and_not_a_tenth_of_it(name):
    claim, given, by = TWINS[name]
    assert step_of(claim(1), given, by).kernel_result().verdict == "proved"
    assert step_of(claim(Rational(1, 10)), given, algebra(by)).kernel_result().verdict == "unknown"


def test_data_processing_needs_a_convex_function():
    claim, given, by = TWINS["f processing"]
    assert step_of(claim(1), given[1:], by).kernel_result().verdict == "unknown"


def test_an_event_after_the_horizon_is_refused():
    ahead = late.subs(n, n + 1)
    claim = kl(Pr(ahead, first), Pr(ahead, second)) <= Sum(gain, times)
    found = step_of(claim, steps, path_information(Indicator(ahead), first, second, n)).kernel_result()
    assert found.verdict == "invalid"
    assert "looks into the future" in found.to_json()["reason"]


def test_processes_must_start_alike():
    elsewhere = Process(X, Distribution("B", x, given=(t, X)), t, start=points.point("o"))
    found = step_of(None, by=divergence_decomposition(first, elsewhere, n)).kernel_result()
    assert found.verdict == "invalid"
    assert "same start" in found.to_json()["reason"]


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (And(TV(P, Q) >= 0, TV(P, Q) <= 1), ()),
        (SquaredHellinger(P, Q) <= 2, ()),
        (Renyi(P, Q, alpha) >= 0, alpha > 1),
        (ChiSquare(P, Q) >= 0, Defined(ChiSquare(P, Q))),
        (Eq(KL(Bernoulli(u, c), Bernoulli(u, delta)), kl(c, delta)), [c >= 0, c <= 1, delta < 1]),
    ],
)
def test_it_needs_no_reason(claim, given):
    assert step_of(claim, given).kernel_result().verdict == "proved"


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (TV(P, Q) <= KL(P, Q), ()),
        (TV(P, Q) <= SquaredHellinger(P, Q), ()),
        (ChiSquare(P, Q) <= KL(P, Q), Defined(ChiSquare(P, Q))),
        (Renyi(P, Q, alpha) <= KL(P, Q), order),
        (FDivergence(f, P, Q) >= 0, [Eq(f(1), 0), Defined(FDivergence(f, P, Q))]),
        (Renyi(P, Q, Rational(1, 2)) <= 1, ()),
        (Eq(TV(Pn, Qn), n * TV(P, Q)), ()),
    ],
)
def test_a_false_claim_has_a_small_witness(claim, given):
    found = step_of(claim, given, algebra()).check(search=10)
    assert found.verdict == "refuted"
    assert found.to_json()["witness"]["spaces"]["X"] <= 3


def test_the_law_of_a_path_up_to_a_time_is_finite():
    tosses = Reals.sequence("B")
    heads, fair = (Process(tosses, Bernoulli(u, p), t) for p in (Rational(3, 4), Rational(1, 2)))
    divergence, one = KL(UpTo(heads, 2), UpTo(fair, 2)), kl(Rational(3, 4), Rational(1, 2))
    assert step_of(divergence <= one, by=algebra()).result.verdict == "refuted"
    assert step_of(divergence <= 2 * one, by=algebra()).check(search=0).verdict == "unknown"


below_one, distance = [alpha >= 0, alpha < 1], FDivergence(Lambda(u, Abs(u - 1) / 2), P, Q)


@pytest.mark.parametrize(
    ("claim", "given"),
    [(Renyi(P, Q, alpha) >= 0, alpha >= 0), (Renyi(P, Q, Rational(1, 2)) >= 0, ()), (distance <= 1, ())],
)
def test_a_true_claim_is_not_refuted_for_want_of_a_density(claim, given):
    assert step_of(claim, given, algebra()).check(search=0.3).verdict == "unknown"


@pytest.mark.parametrize(
    ("given", "verdict"),
    [
        ([alpha > 1, Renyi(P, Q, alpha) <= 1], "proved"),
        ([*below_one, Renyi(P, Q, alpha) <= 1], "refuted"),
        (Renyi(P, Q, 2) >= 1, "refuted"),
        (distance <= 1, "unknown"),
    ],
)
def test_a_hypothesis_gives_a_density_only_where_it_should(given, verdict):
    assert step_of(AbsolutelyContinuous(P, Q), given).check(search=0.3).verdict == verdict


@pytest.mark.parametrize("order", [Rational(1, 2), 1, 2])
@pytest.mark.parametrize("laws", [(P, Q), (P * K, P * prior)])
def test_a_symbolic_order_with_a_value_is_that_order(laws, order):
    assert to_term(Renyi(*laws, alpha).subs(alpha, order)) == to_term(Renyi(*laws, order))


def test_the_renyi_divergence_of_order_one_is_kl():
    assert step_of(Eq(Renyi(P, Q, 1), KL(P, Q))).kernel_result().verdict == "proved"


def test_bad_arguments_are_named():
    with pytest.raises(SortError, match="at least 0"):
        Renyi(P, Q, -1)
    with pytest.raises(InputError, match="no value at 0"):
        FDivergence(Lambda(u, u * log(u)), P, Q)
    with pytest.raises(SortError, match="function of one number"):
        FDivergence(u**2, P, Q)
    with pytest.raises(SortError, match="different spaces"):
        TV(P, prior)
    with pytest.raises(SortError, match="law of a sequence"):
        UpTo(P, n)
