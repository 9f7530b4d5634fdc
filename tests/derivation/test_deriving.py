import pytest
from symbounds.proofs.regenerated import regenerate

from symbounds import (
    Defined,
    Derivation,
    E,
    ForAll,
    Rational,
    Symbol,
    average,
    average_bound,
    change_of_measure,
    check,
    exp,
    log,
    mgf,
    optimise,
    pac_bayes_bound,
    random_subset,
    single_draw_bound,
    standard,
    symbols,
)
from symbounds.derivation.results import plain
from symbounds.notation.printing import text

x, a, b, t = symbols("x a b t", positive=True)
g, delta, lam = Symbol("g", real=True), Symbol("delta", positive=True), Symbol("lambda", positive=True)


def statements(d):
    report = d.check(search=0)
    assert report.ok, [plain(step.reason) for step in report.steps]
    return {step.label.removeprefix("derived:"): text(step.statement) for step in report.steps}


def test_the_paper_regenerates_in_its_own_form():
    found = statements(regenerate())
    assert found["moment"] == "𝔼_{P_Z}[exp((n − 1)·gen(w, Z)²/(2σ²))] ≤ √n"
    assert "√(2σ²·(D(P_{W|Z} ‖ P_W) + log(√n/δ))/(n − 1))" in found["pac-bayes"]
    assert "λ" not in found["data-independent"]


def test_another_lambda():
    found = statements(regenerate(lam=Rational(3, 4)))
    assert found["moment"].endswith("≤ 2")
    assert "log(2/δ)" in found["single-draw"]


@pytest.mark.parametrize("setting", [standard(bounded=True), random_subset()], ids=["bounded", "subset"])
def test_another_setting(setting):
    assert not any("σ" in statement for statement in statements(regenerate(setting)).values())


def test_another_split():
    assert "log(10/(9δ))" in statements(regenerate(split=Rational(1, 10)))["data-independent"]


def test_an_illegal_lambda_is_not_regenerated():
    assert not regenerate(lam=1).check(search=0).ok


@pytest.mark.parametrize(
    ("family", "best"),
    [
        (g <= a / x + b * x, "g ≤ 2√(a·b)"),
        (x * g <= b * x**2 + a, "g ≤ 2√(b·a)"),
        (g <= exp(b * x**2 - t * x), "g ≤ exp(−t²/(4b))"),
        (g <= a * x - log(x), "g ≤ log(a) + 1"),
    ],
    ids=str,
)
def test_optimising(family, best):
    d = Derivation()
    everywhere = d.assume(ForAll(x, family))
    assert text(d.step("best", by=optimise(everywhere, x)).theorem.conclusion) == best


@pytest.fixture(scope="module")
def exponential():
    s, d = standard(), Derivation()
    d.assume(s.assumptions, s.absolute_continuity, delta < 1)
    gap = d.step("gap", s.centred_subgaussian, by=s.why_subgaussian)
    return d.step("exponential", by=change_of_measure(average(mgf(gap, lam), s.reference), to=s.joint))


def test_an_optimum_of_zero(exponential):
    s, d = standard(), exponential.derivation
    best = d.step("mean", by=optimise(average_bound(exponential), lam), given=Defined(s.information))
    assert text(best.theorem.conclusion).startswith(f"{text(d.reader.read(E(s.gen(s.W), s.joint)))} ≤ √(2σ²")


@pytest.mark.parametrize("rule", [pac_bayes_bound, single_draw_bound])
def test_an_optimum_that_depends_on_the_data_is_refused(exponential, rule):
    result = exponential.derivation.step(rule.name, by=optimise(rule(exponential, delta), lam)).result
    assert result.verdict == "invalid"
    assert "λ was fixed before Z was drawn" in plain(result.reason)
    assert "relaxation" in plain(result.suggestion)
    assert "log K" in plain(result.suggestion)


def test_the_bounds_past_the_paper_are_proved():
    report = check("symbounds.proofs.free_lambda")
    assert all(report[f"{k}:{form}"].verdict == "proved" for k in "3478" for form in ("free-lambda", "grid"))
