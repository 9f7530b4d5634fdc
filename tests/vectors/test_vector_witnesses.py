"""False claims about vectors get small witnesses, and no witness rests on the coordinates after d."""

import pytest

from symbounds import *
from symbounds.derivation.consistency import has_model
from symbounds.errors import InputError
from symbounds.models import Model, certify, evaluate, find_counterexample, read_model

t, (n, d), (eta, L) = (
    Symbol("t", integer=True),
    symbols("n d", integer=True, positive=True),
    symbols("eta L", positive=True),
)
V = Vectors(d)
(u, v, w), f, g, x = V.points("u v w"), declare("f", V), declare("g", V, to=V), declare("x", Integers, to=V)
smooth, convex = Smooth(f(w), g(w), w, L), Subgradient(f(w), g(w), w)
z = (examples := Space("Z")).point("z")
D, noisy, C = Distribution("D", z), declare("G", V, examples, to=V), Subset("C", V)
update = ForEach(Eq(x(t + 1), x(t) - eta * (x(t) - u)), (t, 1, n))


def model(**values):
    variables = {"d": d, "u": u, "v": v, "f": f, "g": g, "L": L}
    return Model.of({to_term(variables[name]): value for name, value in values.items()}, length=2)


@pytest.mark.parametrize(
    ("claim", "given", "dimension"),
    [
        (Eq(Inner(u, v) ** 2, Norm(u) ** 2 * Norm(v) ** 2), [], 2),
        (Norm(x(n + 1) - u) <= Norm(x(1) - u), [update], 1),
        (f(u - eta * g(u)) <= f(u), [smooth, convex], 1),
        (Norm(u - g(u) - v + g(v)) <= Norm(u - v), [Smooth(f(w), g(w), w, 1), Lipschitz(f(w), w, 1)], 1),
        (Eq(g(u + v), g(u) + g(v)), [Projection(g(w), w, Norm(w) <= 1)], 1),
        (Norm(g(v) - u) <= Norm(v - u), [Projection(g(w), w, C(w)), C(u)], 1),
        (E(f(u - eta * noisy(u, z)), D) <= f(u), [smooth, eta * L <= 1, ForAll(w, Eq(E(noisy(w, z), D), g(w)))], 1),
    ],
    ids=[
        "equality in Cauchy-Schwarz",
        "any step contracts",
        "any step descends",
        "smooth is convex",
        "a projection is linear",
        "any set is convex",
        "a noisy step descends",
    ],
)
def test_a_witness_is_small_and_survives_its_file(claim, given, dimension):
    step = Derivation().step("claim", claim, given=given)
    found = find_counterexample(step.claim, step.assumed, seconds=30)
    assert evaluate(to_term(d), found) == dimension
    assert certify(step.claim, step.assumed, read_model(found.to_json())).refuted


def test_a_function_does_not_see_past_the_dimension():
    values = {"u": [0, 0], "v": [0, 1], "f": [1, 2, 3, 4]}
    both = to_term(And(Eq(u, v), Eq(f(u), f(v))))
    assert evaluate(both, model(d=1, **values)) is True
    assert evaluate(to_term(Eq(f(u), f(v))), model(d=2, **values)) is False


def test_no_witness_differs_only_past_the_dimension_or_has_none():
    (a, b), y, size = Vectors(1).points("a b"), Symbol("y"), Symbol("m", integer=True)
    P, q = Distribution("P", b), Vectors(size).point("q")
    claims = [Implies(Eq(a, b), Eq(Pair(a, y), Pair(b, y))), Eq(Mass(P, a), Pr(Eq(b, a), P)), Norm(q, oo) <= Norm(q)]
    assert [Derivation().step("claim", claim).check(search=0.2).verdict for claim in claims] == ["unknown"] * 3


@pytest.mark.parametrize(
    ("statement", "truth"),
    [
        (smooth, True),
        (smooth.subs(L, L / 2), False),
        (convex, True),
        (StronglyConvex(f(w), g(w), w, L), False),  # It is flat in the second coordinate.
        (Convex(-f(w), w), False),
        (Lipschitz(f(w), w, 100 * L), False),
    ],
    ids=str,
)
def test_a_property_of_a_formula_is_decided_at_every_vector(statement, truth):
    square = model(d=2, L=2, f={"polynomial": [0, 0, 1]}, g={"polynomial": [0, 2]})
    assert evaluate(to_term(statement), square) is truth


def test_a_formula_must_suit_its_function():
    with pytest.raises(InputError, match="cannot be given as an interval"):
        model(f={"interval": [0, 1]})
    with pytest.raises(InputError, match="depends on a point of a space has noise"):
        model(f={"polynomial": [0, 1], "noise": [1, -1]})


def test_hypotheses_on_all_vectors_are_seen_to_be_consistent():
    from symbounds.proofs.vectors import gradient_descent

    assert has_model(gradient_descent.tuned.assumed)


def test_a_gaussian_divergence_has_a_witness_through_its_closed_form():
    (w, m), s = Vectors(Symbol("d", integer=True, positive=True)).points("w m"), Symbol("s", positive=True)
    assert Derivation().step("kl", KL(Gaussian(w, m, s), Gaussian(w)) <= Norm(m) ** 2 / 2).result.verdict == "refuted"


def test_a_linear_class_has_a_witness_through_its_exact_complexity():
    complexity = Rademacher(Inner(w, x(t)), (w, Norm(w) <= 1), (t, 1, n))
    claim, given = complexity <= 1 / (2 * sqrt(n)), ForEach(Norm(x(t)) <= 1, (t, 1, n))
    found = Derivation().step("claim", claim, given=given, by=algebra()).result
    assert (found.verdict, found.statement) == ("refuted", to_term(claim))
