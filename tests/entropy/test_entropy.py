"""Entropy and mutual information: their values, what the prover knows of them, and how they print."""

import math
import random
from collections import Counter
from itertools import combinations

import pytest
import sympy

from symbounds import *
from symbounds.errors import InputError
from symbounds.models import draw_model, evaluate
from symbounds.notation.symbolic import to_term

outcomes = Space("Omega")
omega, x, y, v = outcomes.point("omega"), Space("X").point("x"), Space("Y").point("y"), Space("V").point("v")
(i, j), n = symbols("i j", integer=True), Symbol("n", integer=True, positive=True)
law, (A, B, C, D) = Distribution("mu", omega), (declare(name, outcomes, to=Integers)(omega) for name in "ABCD")
P, K, L = Distribution("P", x), Distribution("K", y, given=x), Distribution("L", v, given=y)
Z = Space("X").sequence("Z")
learner = Independent(Z, P, n) * Distribution("M", y, given=Z)


def H(value, given=()):
    return Entropy(value, law, given)


def mutual(first, second, given=()):
    return MutualInformation(first, second, law, given)


def step_of(claim, given=(), by=None):
    return Derivation().step("claim", claim, given=given, by=by)


def value_in(model, expression):
    return float(evaluate(to_term(expression), model))


@pytest.mark.parametrize("seed", range(5))
def test_the_definitions_have_the_textbook_values(seed):
    joint = P * K
    model = draw_model([to_term(MutualInformation(x, y, joint) >= 0)], random.Random(seed))
    found = model.to_json()
    tables = {variable["name"]: variable["value"] for variable in found["variables"]}
    cells = {
        (a, b): sympy.Rational(p) * sympy.Rational(q)
        for a, p in enumerate(tables["P"])
        for b, q in enumerate(tables["K"][a])
    }

    def entropy(part):
        masses = Counter()
        for cell, mass in cells.items():
            masses[cell[part]] += mass
        return -sum(float(mass) * math.log(mass) for mass in masses.values() if mass)

    first, second, both = entropy(0), entropy(1), entropy(slice(2))
    assert value_in(model, Entropy(P)) == pytest.approx(first)
    assert value_in(model, Entropy(x, joint, given=y)) == pytest.approx(both - second, abs=1e-12)
    assert value_in(model, MutualInformation(y, x, joint)) == pytest.approx(first + second - both, abs=1e-12)


everything = Defined(H((A, B, C)))


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (H(A, B) <= H(A), [Defined(H(A)), Defined(H(B))]),
        (Eq(H((A, B, C)), H(A) + H(B, A) + H(C, (A, B))), everything),
        (Eq(mutual(A, B), H(A) - H(A, B)), everything),
        (mutual(A, C) <= mutual(A, B), Eq(mutual(A, C, B), 0)),
        (2 * H((A, B, C)) <= H((A, B)) + H((B, C)) + H((A, C)), everything),
        (H(A > B) <= log(2), ()),
        (3 * H((A, B, C, D)) <= sum(map(H, combinations((A, B, C, D), 3))), Defined(H((A, B, C, D)))),
        (H(A + B) <= H((A, B)), everything),
        (H((A, B)) <= 2 * log(n), AlmostSurely(And(A >= 1, A <= n, B >= 1, B <= n), law)),
    ],
)
def test_shannons_inequalities_need_no_reason(claim, given):
    assert step_of(claim, given).kernel_result().verdict == "proved"


def test_an_entropy_is_not_taken_to_be_finite():
    assert step_of(Defined(H((A, B))), Defined(H(A))).kernel_result().verdict == "unknown"


@pytest.mark.parametrize(
    "claim",
    [
        H(A) <= H(A, B),
        H(A) <= 1,
        mutual(A, B, C) <= mutual(A, B),
        mutual(A, B, C) >= mutual(A, B),
        MutualInformation(x, y, P * K) <= MutualInformation(x, v, P * K * L),
    ],
)
def test_a_false_claim_has_a_small_witness(claim):
    found = step_of(claim, by=algebra()).check(search=10)
    assert found.verdict == "refuted"
    assert max(found.to_json()["witness"]["spaces"].values()) <= 4


information, further = MutualInformation(x, y, P * K), MutualInformation(x, v, P * K * L)
TWINS = {
    "processing": (
        lambda k: further <= k * information,
        Defined(information),
        information_processing(further, information),
    ),
    "input": (lambda k: information <= k * Entropy(P), Defined(Entropy(P)), information_below_input(P * K)),
    "output": (
        lambda k: information <= k * Entropy(y, P * K),
        Defined(Entropy(y, P * K)),
        information_by_output(P * K),
    ),
    "entropies": (
        lambda k: Eq(k * information, Entropy(y, P * K) - Entropy(y, P * K, given=x)),
        Defined(Entropy((x, y), P * K)),
        information_as_entropies(P * K),
    ),
    "sample": (
        lambda k: Entropy(Independent(Z, P, n)) <= k * n * Entropy(P),
        Defined(Entropy(P)),
        entropy_of_sample(Independent(Z, P, n)),
    ),
}


@pytest.mark.parametrize("name", TWINS)
def test_a_rule_gives_its_bound_and_not_a_tenth_of_it(name):
    claim, given, by = TWINS[name]
    assert step_of(claim(1), given, by).kernel_result().verdict == "proved"
    assert step_of(claim(Rational(1, 10)), given, algebra(by)).kernel_result().verdict == "unknown"


def test_the_information_of_a_setting_is_the_same_term():
    plain, subset = standard(), random_subset()
    assert to_term(MutualInformation(plain.W, plain.Z, plain.joint)) == to_term(plain.information)
    assert to_term(MutualInformation(plain.W, plain.Z[i], plain.joint)) == to_term(
        ExampleInformation(plain.joint, i, plain.z)
    )
    context, bits, output = subset.joint.variables
    assert to_term(MutualInformation(output, bits, subset.joint, given=context)) == to_term(subset.information)


Q = Distribution("Q", x)


@pytest.mark.parametrize(
    ("expression", "plain", "typeset"),
    [
        (Entropy(x, P * K, given=y), "H(x | y)", r"H(x \mid y)"),
        (Entropy(P), "H[P]", "H[P]"),
        (MutualInformation(y, Z[i], learner).subs(i, j + 1), "I(y; Z_{j + 1})", "I(y; Z_{j + 1})"),
        (Sum(MutualInformation(y, Z[i], learner), (i, 1, n)), "Σ_{i=1}^{n} I(y; Z_i)", r"\sum_{i=1}^{n} I(y; Z_{i})"),
        (E(MutualInformation(y, v, K * L), P), "𝔼_{x∼P}[I_x(y; v)]", r"\mathbb{E}_{x \sim P}[I_{x}(y; v)]"),
        (TV(P, Q), "TV(P, Q)", r"\operatorname{TV}(P, Q)"),
        (ChiSquare(P, Q), "χ²(P ‖ Q)", r"\chi^{2}(P \,\|\, Q)"),
        (Renyi(P, Q, 2), "D₂(P ‖ Q)", r"D_{2}(P \,\|\, Q)"),
    ],
)
def test_it_prints_as_a_paper_does(expression, plain, typeset):
    assert (str(expression), sympy.latex(expression)) == (plain, typeset)


def test_a_value_that_the_law_does_not_draw_is_refused():
    with pytest.raises(InputError, match="y is not random: the law draws x"):
        Entropy(y, P)


def test_a_law_that_depends_on_the_name_it_draws_is_refused():
    with pytest.raises(InputError, match="depends on another x"):
        Entropy(x, Distribution("T", x, given=x))


def test_a_report_names_the_entropies_that_a_hypothesis_takes_to_be_finite():
    point = Reals.point("o")
    first, second, law = point**2, Abs(point - 1), Distribution("mu", point)
    information = MutualInformation(first, second, law)
    found = Derivation().step("sign", information >= 0, given=information <= 1).kernel_result().to_json()
    assert found["verdict"] == "proved"
    assert "H(o², |o − 1|) < ∞" in found["hypotheses"]
