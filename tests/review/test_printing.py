"""A reading prints in the paper's notation."""

import pytest

from symbounds.review import review
from symbounds.review.page import page
from symbounds.review.printing import text
from symbounds.review.reading import Letters, read
from symbounds.review.source import Text
from symbounds.terms import integral, substitute, unbind

KNOWN = Letters(integers=frozenset("n"), functions=frozenset("fg"), random=frozenset("XY"))


def term_of(tex):
    return read(Text(tex), KNOWN)[0].term


@pytest.mark.parametrize(
    ("tex", "printed"),
    [
        (r"\sum_{x \in \mathcal{X}} f(x)", "Σ_{x∈𝒳} f(x)"),
        (r"\sup_{h \in \mathcal{H}} h(z)", "max_{h∈ℋ} h(z)"),
        (r"\inf_{\theta > 0} f(\theta)", "min_{θ > 0} f(θ)"),
        (r"\max_{a} g(a)", "max_a g(a)"),
        (r"\prod_{i=1}^n a_i", "Π_{i=1}^{n} a_i"),
        (r"\int_0^\infty f(x) \, dx", "∫_{0 < x} f(x) dx"),
        (r"\mathbb{E}[\int f(x) X \, dx]", "𝔼_{ω∼ℙ}[∫ f(x)·X(ω) dx]"),
        (r"\mathbb{E}[X \mid Y > 0]", "𝔼_{ω∼ℙ}[X(ω) | Y(ω) > 0]"),
        (r"\Pr[X > 1 \mid Y > 0]", "Pr_{ω∼ℙ}[X(ω) > 1 | Y(ω) > 0]"),
        (r"\Pr[X > 1] / \Pr[Y > 0]", "Pr_{ω∼ℙ}[X(ω) > 1]/Pr_{ω∼ℙ}[Y(ω) > 0]"),
        (r"\Pr[\forall h \in H: h(X) > 0]", "Pr_{ω∼ℙ}[for all h∈H: h(X(ω)) > 0]"),
        (r"\begin{cases} a & x > 0 \\ b & x < 0 \end{cases}", "(a if x > 0, else (b if x < 0, else unspecified))"),
        (r"\int f(x) \, d\mu(x)", "∫ f(x) dμ(x)"),
        (r"\sum_i a_i", "Σ_i a_i"),
        (r"\|u\|_p", "‖u‖_{p}"),
        (r"(KLA)^2", "(K·L·A)²"),
        (r"\|X\|_{\psi_2}", "‖X(ω)‖_{ψ_2}"),
        (r"\hat{\mathfrak{R}}_n + \mathfrak{S}", "ℜ̂_n + 𝔖"),
    ],
)
def test_the_readers_encodings_are_undone(tex, printed):
    assert text(term_of(tex)) == printed


def test_an_index_that_is_also_a_number_is_not_shown_as_a_member():
    index, span, body = unbind(term_of(r"\sum_{x \in S} f(x)"))
    assert text(integral(index, span, body + index)) == "Σ_{x=1}^{|S|} (f(S[x]) + x)"
    assert text(substitute(body, {index: index + 1})) == "f(S[x + 1])"


def test_the_page_keeps_the_columns_of_a_matrix(tmp_path):
    paper = tmp_path / "paper.tex"
    paper.write_text(r"\begin{align} A &= \begin{pmatrix} a & b \\ c & d \end{pmatrix} \end{align}", encoding="utf-8")
    assert page(review(paper)).count("<mtd") == 4


def test_broken_form_is_told_in_the_letters_of_the_paper(steps):
    (step,) = steps(r"We have \[ R \le \sum_{i=1}^T \|\mathbf{z}_t\|^2. \]")
    assert step["reason"].endswith("it has 𝐳_t.")


def test_the_page_typesets_a_step_with_a_reference_over_its_sign(paper):
    found = review(paper(r"We have \[ a \overset{\eqref{eq:a}}{=} \arg\min_x f(x). \]"))
    assert "<code>" not in page(found)
