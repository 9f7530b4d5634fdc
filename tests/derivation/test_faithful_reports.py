"""A verdict is about what the author wrote, and a report shows all that the verdict rests on."""

import pytest

from symbounds import kernel
from symbounds.derivation import checking
from symbounds.derivation.steps import Derivation
from symbounds.errors import InputError
from symbounds.notation.printing import latex, text
from symbounds.notation.symbolic import (
    AlmostSurely,
    Distribution,
    E,
    Eq,
    ForAll,
    Gaussian,
    Ge,
    Gt,
    Implies,
    Integers,
    Le,
    Reals,
    Space,
    Symbol,
    declare,
    define,
    to_term,
)

x, y, k = Symbol("x"), Symbol("y"), Symbol("k", integer=True)
count = declare("f", Reals, to=Integers)


def test_a_refutation_respects_a_hypothesis_that_shares_only_a_space():
    space = Space("W")
    w, only, u, v = space.points("w a u v")
    g = declare("g", space)
    d = Derivation()
    before = d.step("before", Eq(g(u), g(v)))
    single = d.assume(ForAll(w, Eq(w, only)))
    d.assume(Eq(*Space("Z").points("z1 z2")))
    after = d.step("after", Eq(g(u), g(v)))
    assert before.check().verdict == "refuted"
    assert after.assumed == (to_term(single),)
    assert after.check(search=0.2).verdict != "refuted"


@pytest.mark.parametrize(
    ("claim", "said"),
    [
        (Implies(count(x) > 0, count(x) >= 1), "f is integer-valued"),
        (AlmostSurely(Implies(Gt(k, 0), Ge(k, 1)), Distribution("P", k)), "P is integer-valued"),
        (ForAll(count, Implies(count(x) > 0, count(x) >= 1)), "for all f (integer-valued)"),
    ],
)
def test_a_proof_that_needs_integer_values_says_so(claim, said):
    shown = Derivation().step("1", claim).check().to_json()
    assert shown["verdict"] == "proved"
    assert said in " ".join([shown["statement"], *shown["hypotheses"]])


@pytest.mark.parametrize("space", [lambda: Integers.sequences, lambda: Integers * Reals, lambda: Reals * Integers])
def test_integer_coordinates_are_not_silently_taken_for_reals(space):
    with pytest.raises(InputError, match="cannot be declared over Integers"):
        space()


def test_a_name_does_not_hide_a_variable_that_is_bound_around_it():
    c = define("c", (), x**2)
    assert text(to_term(ForAll(x, Le(x**2, c)))) == "for all x: x² ≤ x²"
    assert text(to_term(ForAll(y, Le(y, c)))) == "for all y: y ≤ c"
    assert text(to_term(c - E(c, Gaussian(x)))) == "c − 𝔼_{x∼N(0, 1)}[x²]"
    assert latex(to_term(ForAll(x, define("g", y, y + 1)(c) >= 1))) == latex(
        to_term(ForAll(x, define("g", y, y + 1)(x**2) >= 1))
    )


def test_a_theorem_of_another_statement_does_not_prove_a_step(monkeypatch):
    monkeypatch.setattr(checking, "justify", lambda *_: kernel.arithmetic(to_term(Le(x, x)), []))
    assert Derivation().step("1", Le(x, y)).kernel_result().verdict == "unknown"


@pytest.mark.parametrize(("first", "second"), [("sigma", "σ"), ("lam", "lambda"), ("x1", "x_1")])
def test_two_symbols_that_print_alike_are_refused(first, second):
    with pytest.raises(InputError, match="both print as"):
        Derivation().step("1", Ge(Symbol(first), 1), given=Ge(Symbol(second), 1))


def test_a_real_power_with_a_negated_literal_does_not_pass_for_an_integer_power():
    assert text(to_term(x) ** -to_term(1)) == text(to_term(x) ** to_term(-1)) != text(to_term(x) ** -1)
