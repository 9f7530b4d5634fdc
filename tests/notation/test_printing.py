import math
import re
import subprocess
import sys
from fractions import Fraction

import pytest
from hypothesis import assume, given, settings
from notation.notation_examples import (
    K2,
    P_S,
    P_W,
    P_WZ,
    P_Z,
    D,
    K,
    P,
    P_Zt,
    Q,
    W,
    Z,
    a,
    arithmetic,
    b,
    delta,
    ell,
    examples,
    gen,
    i,
    n,
    sigma,
    value_of,
    w,
    x,
    y,
    z,
)

from symbounds import terms
from symbounds.notation import symbolic as sb
from symbounds.notation.printing import latex, latex_pieces, spell, text
from symbounds.notation.printing.mathml import mathml

G = gen(W, Z)
STATEMENTS = {
    "𝔼_{P_Z}[exp(gen(w, Z)²)] ≤ √n": sb.E(sb.exp(gen(w, Z) ** 2), P_Z) <= sb.sqrt(n),
    "Pr_{P_{WZ}}[|gen(W, Z)| ≤ σ] ≥ 1 − δ": sb.Pr(abs(G) <= sigma, P_WZ) >= 1 - delta,
    "𝔼_{P_W P_Z}[gen(W, Z)]": sb.E(G, P_W * P_Z),
    "𝔼_{P_{WZ̃S}}[1]": sb.E(1, P_Zt * P_S * K2),
    "𝔼_{P_{WS|Z̃}}[1]": sb.E(1, P_S * K2),
    "𝔼_{w∼P_W}[gen(w, Z)]": sb.E(gen(w, Z), P_W.of(w)),
    "𝔼_{Z∼P_Z, w∼Q}[gen(w, Z)]": sb.E(gen(w, Z), P_Z * Q),
    "𝔼_{P_{W|Z=Z′}}[gen(W, Z)]": sb.E(G, K.given(examples.sequence("Z'"))),
    "P_{WZ} ≪ P_W P_Z": sb.AbsolutelyContinuous(P_WZ, P_W * P_Z),
    "P_W P_Z ≪ P_{WZ}": sb.AbsolutelyContinuous(P_W * P_Z, P_WZ),
    "P_{WZ̃S} ≪ P_{W|Z̃} P_Z̃ P_S": sb.AbsolutelyContinuous(K2 * P_Zt * P_S, sb.Marginal(W, P_S * K2) * P_Zt * P_S),
    "D(P_{W|Z} ‖ P_W) < ∞, P_Z-almost surely": sb.AlmostSurely(sb.Defined(D), P_Z),
    "𝔼_{P_{WZ}}[gen(W, Z)] is finite": sb.Defined(sb.E(G, P_WZ)),
    "for all w: ℓ(w, z) is (σ/√n)-sub-Gaussian under z∼P": sb.ForAll(
        w, sb.SubGaussian(ell(w, z), P, sigma / sb.sqrt(n))
    ),
    "with probability at least 1 − δ under P_Z, for all Q: 𝔼_{w∼Q}[gen(w, Z)] ≤ D(Q ‖ P_W)": (
        sb.Pr(sb.ForAll(Q, sb.E(gen(w, Z), Q) <= sb.KL(Q, P_W)), P_Z) >= 1 - delta
    ),
    "(1/n)·Σ_{i=1}^{n} ℓ(w, Z_i)": sb.Sum(ell(w, Z[i]), (i, 1, n)) / n,
    "(Σ_{i=1}^{∞} x^i)·y": sb.Sum(x**i, (i, 1, sb.oo)) * y,
    "(𝔼_{z∼P}[ℓ(w, z)])²": sb.E(ell(w, z), P) ** 2,
    "0 < x < 1": sb.And(x > 0, x < 1),
    "(x > 0 or y > 0) and x < y": sb.And(sb.Or(x > 0, y > 0), x < y),
    "(x > 0 ⟹ y > 0) ⟹ x < y": sb.Implies(sb.Implies(x > 0, y > 0), x < y),
    "for all x: (gen(W, Z) ≤ x, P_Z-almost surely)": sb.ForAll(x, sb.AlmostSurely(sb.Le(G, x), P_Z)),
}


@pytest.mark.parametrize("shown", STATEMENTS)
def test_statements_read_as_in_a_paper(shown):
    term = sb.to_term(STATEMENTS[shown])
    assert text(term) == shown
    assert latex(term).isascii()
    for piece in latex_pieces(term):
        bare = re.sub(r"\\[{}]", "", piece.latex)
        assert bare.count("{") == bare.count("}")
        assert r"\left" not in bare


def unusual_terms():
    t, k, N = (terms.var(name, terms.INT) for name in "tkN")
    X, law = terms.var("X", terms.sequence_of(terms.REAL)), terms.var("P", terms.measure_on(terms.REAL))
    kernel = terms.var("K", terms.function(terms.INT, X.sort, law.sort))
    u, ray = terms.var("u"), terms.integers(1)
    inner = terms.integral(u, law, a * u)
    return {
        "sup_{k≥1} X_k": terms.maximum(k, ray, X[k]),
        "a + inf_{k≥1} X_k": a - terms.maximum(k, ray, -X[k]),
        "(min_{1≤k≤N} X_k) + a": -terms.maximum(k, terms.integers(1, N), -X[k]) + a,
        "∫_{−∞}^{∞} exp(−u²) du": terms.line_integral(u, terms.exp(-(u**2))),
        "∫_{0}^{∞} (u + a) du": terms.line_integral(u, terms.ite(u > 0, u + a, 0)),
        "∫_{[a, b]} u du": terms.line_integral(u, terms.ite((a <= u) & (u <= b), u, 0)),
        "∫_{−∞}^{∞} 𝟙{u ≤ u²} du": terms.line_integral(u, terms.indicator(u <= u**2)),
        "𝔼_{a∼P}[∫_{−∞}^{∞} a·u du]": terms.integral(a, law, terms.line_integral(u, a * u)),
        "𝔼_{a∼P, u∼P}[a·u]": terms.integral(a, law, inner),
        "𝔼_{a∼P}[𝔼_{u∼P}[a·u]]": terms.Term("integral", (terms.lam(a, inner), law), flipped=True),
        "WithDensity(u ↦ exp(−2|u|))": terms.Term("weighted", terms.line_integral(u, terms.exp(-2 * abs(u))).args),
        "WithDensity(u ↦ u², P)": terms.weighted(u, law, u**2),
        "WithMass(k ↦ X_k, {1, …})": terms.weighted(k, ray, X[k]),
        "Process(X_t∼K(t, X) given X_{<t}; X₀ = 0)": terms.process(t, X, kernel(t, X), 0),
        "K(t, X_{≤t − 1})": kernel(t, terms.past(X, t - 1)),
        "X[t + 1 ↦ a]": terms.with_coordinate(X, t + 1, a),
        "for some t ∈ {1, …}: X_t ≥ a": ~terms.forall(t, (t >= 1) >> ~(X[t] >= a)),
        "−a/b": (-a) / b,
    }


@pytest.mark.parametrize("shown", unusual_terms())
def test_suprema_integrals_and_processes(shown):
    term = unusual_terms()[shown]
    assert text(term) == shown
    assert mathml(latex(term), display=True)


def test_latex_and_macros():
    term = sb.to_term(sb.E(sb.exp(gen(w, Z) / sigma), P_Z) <= 1)
    inner = r"\exp\left(\frac{\mathrm{gen}(w, Z)}{\sigma}\right)"
    assert latex(term) == rf"\mathbb{{E}}_{{P_{{Z}}}}\left[{inner}\right] \le 1"
    assert r"\frac{\gen(w, \bZ)}{\sigma}" in latex(term, {"gen": r"\gen", "Z": r"\bZ"})
    assert r"\gen{w}{Z}" in latex(term, {"gen": r"\gen{#1}{#2}"})


def test_a_long_root_can_break():
    pieces = latex_pieces(terms.sqrt(terms.add(*(terms.var(f"x{k}") for k in range(40)))))
    assert len(pieces) == 40
    assert {piece.depth for piece in pieces[1:]} == {1}


@pytest.mark.parametrize(
    ("name", "as_text", "as_latex"),
    [
        ("lam", "λ", r"\lambda"),
        ("Z_tilde", "Z̃", r"\tilde{Z}"),
        ("Z̃", "Z̃", r"\tilde{Z}"),
        ("Lhat", "L̂", r"\hat{L}"),
        ("L_hat_n", "L̂_n", r"\hat{L}_{n}"),
        ("sigma_max", "σ_{max}", r"\sigma_{\mathrm{max}}"),
        ("x12", "x₁₂", "x_{12}"),
        ("w''", "w′′", "w''"),
        ("P_{W|Z_tilde S}", "P_{W|Z̃S}", r"P_{W \mid \tilde{Z} S}"),
        ("lambda^*", "λ^*", r"\lambda^{*}"),
        ("F_cal", "ℱ", r"\mathcal{F}"),
        ("R_cal_hat_n", "ℛ̂_n", r"\hat{\mathcal{R}}_{n}"),
        ("S_bb", "𝕊", r"\mathbb{S}"),
        ("theta_bold_star", "𝛉^*", r"\boldsymbol{\theta}^{*}"),
        ("x_dot", "x\u0307", r"\dot{x}"),
        ("n_cal", "n_{cal}", r"n_{\mathrm{cal}}"),
        ("train_loss_2", "train_loss_2", r"\mathrm{train\_loss\_2}"),
        ("a+b", "‹a+b›", r"\langle \mathrm{a{+}b} \rangle"),
    ],
)
def test_the_naming_convention(name, as_text, as_latex):
    assert spell(name) == (as_text, as_latex)


@pytest.mark.parametrize("name", [r"\input{x}", "50%", "$", "a_{\\b}", "x\x1b[2J", "a\nb", "}", "数", "a#1&"])
def test_odd_names_stay_text(name):
    shown = spell(name)
    assert shown.text.isprintable()
    commands = r"\\(?:[%$#&_{} ]|mathrm|backslash|langle|rangle)"
    assert not re.search(r"[\\%$#&]|[^ -~]", re.sub(commands, "", shown.latex))


def test_different_variables_never_print_alike():
    sample = terms.var("S", terms.sequence_of(terms.REAL))
    assert text(terms.var("sigma") + terms.var("σ")) == "σ + σ′"
    assert text(terms.var("n") - terms.var("n", terms.INT)) == "n′ − n"
    assert text(terms.PI * terms.var("pi")) == "π·π′"
    assert text(sample[1] + terms.var("S1")) == "S[1] + S₁"
    assert str(sb.define("c", (), x + 1) - sb.define("c", (), x + 2)) == "c − c′"


def test_a_real_power_does_not_pass_for_an_integer_power():
    assert (text(a**2), text(a ** terms.num(2)), latex(a ** terms.num(2))) == ("a²", "a^2.0", "a^{2.0}")
    k = terms.var("k", terms.INT)
    assert (text(terms.power(a, k + 1)), text(a ** (k + 1))) == ("a^(k + 1)", "a^(1.0·(k + 1))")
    assert (latex(terms.power(a, k)), latex(a**k)) == ("a^{k}", r"a^{1.0 \cdot k}")
    assert text(2**k) == text(terms.power(terms.num(2), k)) == "2^k"


def test_templates_get_the_parentheses_they_need():
    square = sb.define("sq", x, x**2, text="#1²", latex="#1^2")
    gap = sb.define("gap", (x, y), x - y, text="#1 − #2", latex="#1 - #2")
    assert str(square(x + y) * gap(x, x - y)) == "(x + y)²·(x − (x − y))"
    assert latex(sb.to_term(square(x + y))) == "{(x + y)}^2"


def _text_as_python(shown):
    shown = re.sub("[⁻⁰¹²³]+", lambda m: f"**({m[0].translate(str.maketrans('⁻⁰¹²³', '-0123'))})", shown)
    shown = re.sub(r"(\d)(?=[ab(√l])", r"\1*", re.sub(r"√(\d+|[ab])", r"√(\1)", shown))
    return shown.replace("√", "sqrt").replace("·", "*").replace("−", "-")


@settings(max_examples=150)
@given(arithmetic)
def test_text_has_the_value_of_the_term(term):
    point = {a: Fraction(7, 4), b: Fraction(13, 8)}
    expected = value_of(term, point)
    assume(expected is not None and abs(expected) < 1e6 and "√log" not in text(term))
    names = {"a": 1.75, "b": 1.625, "sqrt": lambda v: math.sqrt(abs(v)), "log": math.log}
    assert eval(_text_as_python(text(term)), names) == pytest.approx(float(expected), abs=1e-6)


def test_printing_loads_without_sympy():
    check = "import sys, symbounds.notation.printing; sys.exit('sympy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
