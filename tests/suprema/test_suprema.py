"""What the prover knows of a supremum, and that each rule for a class proves its own statement and not a false twin."""

import pytest

from symbounds import *
from symbounds.errors import InputError

examples, models = Space("Z"), Space("W")
(z, x), Z, u = examples.points("z x"), examples.sequence("Z"), models.point("u")
i, k = symbols("i k", integer=True)
n, N = symbols("n N", integer=True, positive=True)
delta, c, b = *symbols("delta c", positive=True), Symbol("b", real=True)
loss, w = declare("ell", models, examples), declare("w", Integers, to=models)
f, g = declare("f", Integers), declare("g", Integers)
P = Distribution("P", z)
data, members, coordinates = Independent(Z, P, n), (k, 1, oo), (i, 1, n)
unit = [ForAll((u, z), And(loss(u, z) >= 0, loss(u, z) <= 1)), delta < 1]


def gen(member):
    return E(loss(member, z), P) - Sum(loss(member, Z[i]), coordinates) / n


def sup(body):
    return Sup(body, members)


def of(value, over=members):
    return Rademacher(value, over, coordinates)


def result(claim, given=(), by=None):
    return Derivation().step("claim", claim, given=given, by=by).kernel_result()


finite = [Defined(sup(f(k))), Defined(sup(g(k)))]
seen, F = loss(w(k), Z[i]), sup(gen(w(k)))
R = of(seen)
sums = [Defined(sup(Abs(Sum(u(k + i), (i, 1, n))))) for u in (f, g)]


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (f(3) <= sup(f(k)), finite),
        (f(n) <= b, sup(f(k)) <= b),
        (sup(f(k)) <= sup(g(k)), [ForAll(k, f(k) <= g(k)), finite[1]]),
        (sup(f(k) + g(k)) <= sup(f(k)) + sup(g(k)), finite),
        (Eq(sup(c * f(k) + b), c * sup(f(k)) + b), finite),
        (Abs(sup(f(k)) - sup(g(k))) <= c, [*finite, ForAll(k, Abs(f(k) - g(k)) <= c)]),
        (Maximum(f(k), (k, 1, n)) <= sup(f(k)), finite),
        (And(Inf(f(k), members) >= 0, Inf(f(k), members) <= f(2)), ForAll(k, f(k) >= 0)),
        (Minimum(f(k), (k, 1, n)) <= f(1), ()),
        (sup(E(loss(w(k), z), P)) <= E(sup(loss(w(k), z)), P), unit),
        (E(F, data) <= 1, unit),
        (And(R >= 0, R <= 1), unit),
        (
            Eq(sup(Abs(Sum(f(k + i), (i, 1, n)))), sup(Abs(Sum(g(k + i), (i, 1, n))))),
            [*sums, ForAll(k, Eq(f(k), g(k)))],
        ),
    ],
)
def test_it_needs_no_reason(claim, given):
    assert result(claim, given).verdict == "proved"


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (f(1) <= sup(f(k)), ()),  # It may be infinite.
        (f(0) <= sup(f(k)), finite),
        (sup(f(k)) < 1, ForAll(k, f(k) < 1)),
        (Exists(i, Eq(f(i), sup(f(k)))), finite),
        (Eq(sup(b * f(k)), b * sup(f(k))), [*finite, Defined(sup(b * f(k)))]),
        (E(sup(loss(w(k), z)), P) <= sup(E(loss(w(k), z), P)), unit),
    ],
)
def test_a_false_claim_is_not_proved(claim, given):
    assert result(claim, given).verdict == "unknown"


A = declare("A", examples.sequences, to=models)
h = declare("h", examples.sequences)
few, learned = of(seen, (k, 1, N)), gen(A(Z))
stable = ForEach(ForAll((Z, x, z), Abs(loss(A(Z), z) - loss(A(Replaced(Z, i, x)), z)) <= c), coordinates)
changes = Sum(E((h(Z) - h(Replaced(Z, i, z))) ** 2, data * P), coordinates)
square = [SeesOnly(h(Z), Z, n), Defined(E(h(Z) ** 2, data))]
TWINS = {
    "symmetrization": (lambda t: E(F, data) <= 2 * t * E(R, data), unit, symmetrization(F, data)),
    "reverse": (lambda t: E(sup(-gen(w(k))), data) <= 2 * t * E(R, data), unit, symmetrization(sup(-gen(w(k))), data)),
    "rademacher_bound": (
        lambda t: Pr(F <= t * (2 * E(R, data) + sqrt(log(1 / delta) / (2 * n))), data) >= 1 - delta,
        unit,
        rademacher_bound(F, data, delta),
    ),
    "massart": (lambda t: few <= t * sqrt(log(N) / (2 * n)), unit, massart(few, sqrt(n) / 2, Rational(1, 2))),
    "contraction": (lambda t: of(seen**2) <= 2 * t * R, unit, contraction(of(seen**2), R, 2)),
    "affine": (lambda t: Eq(of(1 - c * seen), t * c * R), unit, rademacher_affine(of(1 - c * seen), R, -c)),
    "subclass": (lambda t: few <= t * R, unit, subclass(few, R, Lambda(k, k))),
    "ball": (lambda t: R <= t, unit, rademacher_of_ball(R, sqrt(n))),
    "stable_mean": (lambda t: E(learned, data) <= t * c, [*unit, stable], stable_mean(learned, data, c)),
    "efron_stein": (lambda t: Var(h(Z), data) <= t * changes / 2, square, efron_stein(h(Z), data)),
}


@pytest.mark.parametrize("name", TWINS)
def test_a_rule_gives_its_bound_and_not_a_tenth_of_it(name):
    claim, given, by = TWINS[name]
    assert result(claim(1), given, by).verdict == "proved"
    assert result(claim(Rational(1, 10)), given, algebra(by)).verdict == "unknown"


def test_a_member_outside_the_enumeration_needs_separability():
    separable = Separable(loss(u, z), u, z, w)
    by = every_member(separable, data)
    assert result(gen(u) <= F, [*unit, separable], by).verdict == "proved"
    assert result(gen(u) <= F, unit, by).verdict == "unknown"


def test_a_class_chosen_after_the_data_is_named():
    member = declare("B", Integers, examples.sequences, to=models)(k, Z)
    late = sup(gen(member))
    found = result(E(late, data) <= 1 / sqrt(n), unit, symmetrization(late, data))
    assert found.verdict == "invalid"
    assert "chosen after the data" in found.to_json()["reason"]
    bound = 2 * of(loss(member, Z[i])) + 3 * sqrt(log(2 / delta) / (2 * n))
    found = result(Pr(late <= bound, data) >= 1 - delta, unit, empirical_rademacher_bound)
    assert found.verdict == "invalid"
    assert "The class is chosen after the data" in found.to_json()["reason"]


def test_a_class_must_be_bounded():
    a = declare("a", Integers, Integers)
    assert result(of(Abs(a(k, i))) <= of(a(k, i)), by=contraction).verdict == "unknown"


def test_indices_with_the_names_of_the_definition_are_not_captured():
    a, j, s = declare("a", Integers, Integers), Symbol("j", integer=True), Reals.sequence("s")
    signs = Reals.sequence("t")
    written = E(Sup(Sum(signs[j] * (s[j] * a(i, j)), (j, 1, n)), (i, 1, oo)), Signs(signs, n)) / n
    assert to_term(Rademacher(s[j] * a(i, j), (i, 1, oo), (j, 1, n))) == to_term(written)


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (lambda: Sup(f(k)), "needs a set"),
        (lambda: Sup(loss(u, z), (u, 0, 1)), "a set is written"),
        (lambda: Rademacher(seen, members, (i, 0, n)), "start at 1"),
        (lambda: Rademacher(seen, members, (i, 1, oo)), "finitely many coordinates"),
        (lambda: Separable(loss(u, z), u, z, f), "function from Integers"),
        (lambda: SeesOnly(h(Z), z, n), "needs a sequence"),
    ],
)
def test_bad_input_is_explained(write, message):
    with pytest.raises(InputError, match=message):
        write()
