"""Each special function in a proof, a counterexample, a document, a precise bound and a review."""

import mpmath
import pytest
from functions.reference import reference

import symbounds
from symbounds import Derivation, Distribution, E, ForAll, Space, Symbol, bound_of, declare
from symbounds.render import document
from symbounds.review import review

# For each function: its further arguments, whether it rises on [1, 5/4], and a fact about 0 < x < 1 in LaTeX.
USES = {
    "Phi": ((), True, r"1 - \Phi(x) \le \frac12 e^{-x^2/2}"),
    "erf": ((), True, r"\operatorname{erf}(x) \le \frac{2x}{\sqrt{\pi}}"),
    "erfc": ((), False, r"\operatorname{erfc}(x) \le e^{-x^2}"),
    "Gamma": ((), False, r"\frac{d}{dx} \Gamma(x+1) = \Gamma(x) + x \frac{d}{dx} \Gamma(x)"),
    "factorial": ((), True, r"(x+1)! = (x+1) \cdot x!"),
    "binomial": ((2,), True, r"\binom{x}{2} \le 0"),
    "digamma": ((), True, r"\operatorname{digamma}(x) < \log x"),
    "sin": ((), True, r"\sin x \le x"),
    "cos": ((), False, r"\cos x \ge 1 - x^2/2"),
    "tan": ((), True, r"\tan x \ge x"),
    "atan": ((), True, r"\arctan x \le x"),
}
w = Space("W").point("w")
P, X = Distribution("P", w), declare("X", Space("W"))(w)
t, r = Symbol("t", positive=True), Symbol("r", real=True)
each_function = pytest.mark.parametrize("name", USES)


def applied(name, x):
    return getattr(symbounds, name)(x, *USES[name][0])


@each_function
def test_a_mean_is_bounded_and_a_false_bound_has_a_model(name):
    low, high = (1, symbounds.Rational(5, 4))[:: 1 if USES[name][1] else -1]
    d = Derivation(name)
    d.assume(ForAll(w, (X >= 1) & (X <= symbounds.Rational(5, 4))))
    d.step("true", E(applied(name, X), P) <= applied(name, high))
    d.step("false", E(applied(name, X), P) <= applied(name, low), expect="refuted")
    report = d.check()
    assert (report["true"].verdict, report["false"].verdict) == ("proved", "refuted")
    assert symbounds.terms.FUNCTIONS[name].latex[0] in document(report, "tex")


@each_function
def test_a_bound_has_its_value(name):
    d = Derivation(name)
    d.assume(t < 1, r <= applied(name, t))
    value = bound_of(d.step("bound", r <= applied(name, t) + 1))(t="1/3", digits=25)
    with mpmath.workdps(50):
        assert 0 <= value - 1 - reference(name, mpmath.mpf(1) / 3, *USES[name][0]) < 1e-23


def test_a_review_proves_a_fact_about_each(tmp_path):
    prose = r"Let $0 < x < 1$, let $\Phi$ be the standard normal distribution function and $\Gamma$ the gamma function."
    displays = "\n".join(rf"\begin{{equation}} {fact} \end{{equation}}" for *_, fact in USES.values())
    paper = tmp_path / "paper.tex"
    paper.write_text(f"\\documentclass{{article}}\\begin{{document}}\n{prose}\n{displays}\n\\end{{document}}", "utf-8")
    assert [step.verdict for step in review(paper).steps] == ["proved"] * len(USES)
