"""Within one report, different things never print alike."""

import itertools
import json
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symbounds import Report, StepResult, terms
from symbounds.derivation.results import Location, Section
from symbounds.notation.printing import latex, one_naming, text
from symbounds.notation.printing.mathml import mathml
from symbounds.notation.vocabulary import kl_divergence, variance
from symbounds.render import document
from symbounds.render.terminal import terminal_report
from symbounds.terms import INT, REAL, Definition, Term, function, measure_on, sequence_of, var
from symbounds.terms.functions import FUNCTIONS

x, y, i, n = var("x"), var("y"), var("i", INT), var("n", INT)
X, Y = var("X", sequence_of(REAL)), var("Y", sequence_of(REAL))
mu, nu, P = (var(name, measure_on(REAL)) for name in ("mu", "nu", "P"))
f, g = (var(name, function(REAL, REAL, partial=True)) for name in "fg")


def named(name, parameters, body, text=None, latex=None):
    return Definition(name, parameters, body, text, latex)


def sample(law):
    return named("P_X", (), terms.product(i, n, law))()


def joint(first, second):
    kernel = var("P_{w|x y}", function(REAL, REAL, measure_on(REAL)))
    return terms.expectation(((x, first), (y, second), (var("w"), kernel(x, y))), var("w"))


P_x, P_y = var("P_x", measure_on(REAL)), var("P_y", measure_on(REAL))
NAMES = ("x", "x'", "sigma", "σ", "pi", "infty", "L", "ℒ", "D_2", "X_1", "X1", "X_i", "c", "e", "exp", "true")
LEAVES = [
    *(var(name, sort) for name in NAMES for sort in (REAL, INT)),
    *(terms.PI, terms.num(2), terms.num(23), X[1], X[i], Y[1], i),
    *(named("c", (), x + k)() for k in (1, 2)),
    *(named("L", (), x + k, "ℒ", r"\mathcal{L}")() for k in (3, 4)),
    named("other", (), x + 5, "M", r"\mathcal{L}")(),
    *(terms.integral(X, sample(law), X[1]) for law in (mu, nu)),
    joint(P_x, P_y),
    joint(P_x, var("P_{y|x}", function(REAL, measure_on(REAL)))(x)),
]
UNARY = [
    *(var(name, function(REAL, REAL)) for name in ("f", "exp", "log", "Gamma", "Phi", "D", "x", "sin")),
    *(lambda u, name=name: Term(name, (u,)) for name, row in FUNCTIONS.items() if row.arity == 1),
    *(named("D", (y,), y * k, "D_#1", "D_{#1}") for k in (2, 3)),
    *(named("norm", (y,), y * k, "‖#1‖", r"\|#1\|") for k in (4, 5)),
    *(named("g", (v,), v * 6, "g", "g") for v in (x, y)),
    named("f", (y,), y * 7),
    named("looks like f", (y,), y * 8, "f(#1)", "f(#1)"),
    named("twice", (y,), 2 * y, "2#1", "2{#1}"),
    *(lambda u, v=v: named("at 0", (f,), f(0), "F[#1]", "F[#1]")(terms.lam(v, u)) for v in (x, y)),
    *(lambda u, v=v, law=law: terms.integral(v, law, u) for v in (x, y) for law in (mu, P, P_x)),
    *(lambda u, v=v: variance(v, mu, u) for v in (x, y)),
    lambda u: named("Cov", (f, g, P), terms.integral(x, P, f(x) * g(x)), "Cov_#3[#1, #2]", "C_{#3}[#1, #2]")(
        terms.lam(x, x), terms.lam(y, u), mu
    ),
    lambda u: terms.integral(i, terms.integers(1, n), u),
    lambda u: terms.maximum(i, terms.integers(1, n), u),
    lambda u: terms.indicator(terms.forall(i, u > 0)),
    lambda u: u**2,
    abs,
]
BINARY = [
    lambda u, v: u + v,
    lambda u, v: u - v,
    lambda u, v: u * v,
    lambda u, v: u / v,
    lambda u, v: x**u + v,
    lambda u, v: terms.power(x, u) + v,
    lambda u, v: Term("binomial", (u, v)),
    terms.least,
]


def value(term, point, depth=0):
    """A number for the term, in which every variable and operator means something arbitrary of its own.

    Terms that differ only as a·(b/c) and (a·b)/c do, or in the names of bound variables, get the same number.
    """
    if term.op == "lam":
        bound = {v: Fraction(hash((depth, k, v.sort))) for k, v in enumerate(term.args[:-1])}
        return value(term.args[-1], point | bound, depth + 1)
    if term.op == "var":
        return point.get(term, Fraction(hash((term.value, term.sort))))
    parts = [value(arg, point, depth) for arg in term.args]
    match term.op:
        case "num":
            return term.value
        case "add":
            return sum(parts)
        case "neg":
            return -parts[0]
        case "mul" if len(parts) == 2:
            return parts[0] * parts[1]
        case "div" if parts[1]:
            return parts[0] / parts[1]
        case "zpow" | "ipow":
            return Fraction(hash(("integer power", *parts, *([term.value] if term.op == "ipow" else []))))
    return Fraction(hash((term.op, *parts)))


def assert_told_apart(formulas):
    with one_naming(formulas):
        for show in (text, latex):
            meanings = {}
            for formula in formulas:
                other = meanings.setdefault(show(formula), formula)
                assert value(other, {}) == value(formula, {}), f"{other!r} and {formula!r} print as {show(formula)}"


def test_no_two_small_terms_print_alike():
    few = [x, y, i, terms.num(2), terms.num(3), var("x", INT), x + y]
    unary = [make(leaf) for make in UNARY for leaf in few]
    assert_told_apart([*LEAVES, *unary, *(make(a, b) for make in BINARY for a, b in itertools.product(few, few))])
    assert_told_apart([*unary, *LEAVES][::-1])


formulas = st.recursive(
    st.sampled_from(LEAVES),
    lambda inner: (
        st.builds(lambda make, u: make(u), st.sampled_from(UNARY), inner)
        | st.builds(lambda make, u, v: make(u, v), st.sampled_from(BINARY), inner, inner)
    ),
    max_leaves=4,
)


@settings(max_examples=25)
@given(formulas, st.permutations(LEAVES), st.sampled_from(BINARY), st.sampled_from(UNARY))
def test_changing_any_part_of_a_formula_changes_its_text(formula, leaves, combine, wrap):
    changed = [wrap(combine(formula, leaf)) for leaf in leaves]
    regrouped = [combine(wrap(formula), leaf) for leaf in leaves[:8]]
    assert_told_apart([*changed, *regrouped, *(combine(make(formula), y) for make in UNARY)])


def report_of(*claims):
    steps = (StepResult(str(k), "unknown", "unknown", claim, (), Location("", 0)) for k, claim in enumerate(claims))
    return Report(tuple(Section(f"Part {step.label}", None, (step,)) for step in steps))


def test_every_format_primes_the_later_namesake_and_explains_it():
    report = report_of(*(terms.integral(X, sample(law), X[1]) > 0 for law in (mu, nu)))
    data = report.to_json()
    assert [step["statement"] for step in data["steps"]] == ["𝔼_{P_X}[X₁] > 0", "𝔼_{P′_X}[X₁] > 0"]
    assert data["notation"] == ["P′_X is ⊗_{i=1}^{n} ν.", "P_X is ⊗_{i=1}^{n} μ."]
    assert "P′_X is ⊗_{i=1}^{n} ν." in terminal_report(report)
    for format in ("tex", "md"):
        assert document(report, format).count("P'_{X}") == 2
    primed = mathml(r"P'_{X}", display=False).removeprefix("<math><mrow>").removesuffix("</mrow></math>")
    assert document(report, "html").count(primed) == report._repr_html_().count(primed) == 2


def test_a_template_that_spells_another_formula_is_explained():
    honest, misleading = (named(f"f{power}", (y,), y**power, f"#1{mark}")(x) for power, mark in ((2, "²"), (4, "³")))
    assert report_of(honest > 0, misleading > 0).to_json()["notation"] == ["y³ is y⁴."]


def test_a_prime_never_takes_a_name_that_the_author_uses():
    shown = [step["statement"] for step in report_of(x > 0, var("x", INT) > 0, var("x'") > 0).to_json()["steps"]]
    assert shown == ["x > 0", "x′′ > 0", "x′ > 0"]


def test_the_name_stays_with_what_is_used_most():
    shown = [step["statement"] for step in report_of(var("n") > 0, n > 0, n > 1).to_json()["steps"]]
    assert shown == ["n′ > 0", "n > 0", "n > 1"]


def test_a_witness_has_a_key_for_each_namesake():
    point = {x: Fraction(1), var("x", INT): Fraction(2)}
    step = StepResult("1", "refuted", "proved", x > var("x", INT), (), Location("", 0), witness=point)
    assert json.loads(json.dumps(step.to_json()))["witness"] == {"x′": "1", "x": "2"}


def test_a_macro_cannot_make_two_things_alike():
    assert r"{y}' \le y" in document(report_of(y > 0, x <= y), "tex", macros={"x": "y"})


def test_one_notion_keeps_its_name_on_every_space():
    laws = [var(name, measure_on(terms.space("W"))) for name in "QR"]
    with one_naming(pair := [kl_divergence(mu, nu), kl_divergence(*laws)]):
        assert list(map(text, pair)) == ["D(μ ‖ ν)", "D(Q ‖ R)"]


@pytest.mark.parametrize(
    ("term", "shown"),
    [
        (var("log", function(REAL, REAL))(x), "log′(x)"),
        (var("Phi", function(REAL, REAL))(x), "Φ(x)"),
        (var("Phi", function(REAL, REAL))(x) + Term("Phi", (x,)), "Φ′(x) + Φ(x)"),
        (x < var("infty"), "x < ∞′"),
        (terms.maximum(i, terms.integers(1, n), X[i]) - y, "(max_{1≤i≤n} X_i) − y"),
        (terms.integral(i, terms.integers(1, n), X[i]) + y + i, "(Σ_{i=1}^{n} X_i) + y + i"),
        (terms.integral(i, terms.integers(1, n), X[i]) + y, "Σ_{i=1}^{n} X_i + y"),
        (named("g", (x,), x**2, "g")(y + 1), "g|_{x=y + 1}"),
        (terms.forall(x, named("g", (x,), x**2, "g")(x) <= y), "for all x: x² ≤ y"),
        (Term("factorial", (n + 1,)) ** 2 / Term("sin", (x,)) ** 2, "((n + 1)!)²/(sin(x))²"),
    ],
)
def test_the_text_cannot_be_read_as_another_statement(term, shown):
    assert text(term) == shown


@pytest.mark.parametrize("row", FUNCTIONS.values(), ids=FUNCTIONS)
def test_every_function_of_the_table_is_typeset(row):
    term = Term(row.name, (x / 2 + 1, n)[: row.arity])
    assert row.unicode in text(term)
    assert row.latex[0] in latex(term)
    assert mathml(latex(term), display=True)
