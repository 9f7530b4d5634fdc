"""A false formula raises an alarm, unless the words round it or a likelier reading account for it."""

import pytest

EXCUSED = [
    ("We would need", r"4 a b \le 2 a b"),
    ("It is enough to have", r"(a + b)^2 \le a^2 + b^2"),
    ("Equating the two,", r"(a + b)^2 = a^2 + 4 a b + b^2"),
    ("It is not the case that", r"\E[\log X] = \log \E[X]"),
    ("Omitting lower-order terms,", r"B = n (n - 1) a = n^2 a"),
    (r"As $n \to \infty$,", r"B = \frac{n + 1}{n} a = a"),
    ("The labels are binary, so", r"B = (y - p)^2 = y - 2 p y + p^2"),
    ("Let $y$ be a binary label. Then", r"B = (y - p)^2 = y - 2 p y + p^2"),
    ("As it is a count,", r"\Pr[X > k] \le \frac{\E[X]}{k + 1}"),
    ("Let us recall that this is an indicator. Next,", r"B = \E[X^2] - \E[X]^2 = \E[X] (1 - \E[X])"),
    ("By symmetry,", r"\Pr[X \ge t] \le \frac12 \Pr[|X| \ge t]"),
    ("By duality,", r"\max_x \min_y f(x, y) \ge \min_y \max_x f(x, y)"),
    ("The law of the noise is symmetric, so", r"\E[(Y + X)^2] = \E[(Y - X)^2]"),
]


@pytest.mark.parametrize(("words", "step"), EXCUSED)
def test_the_words_before_a_step_may_withdraw_its_alarm(verdicts, words, step):
    assert "suspect" in verdicts(rf"We have \[ {step} \]")
    assert "suspect" not in verdicts(rf"{words} \[ {step} \]")


@pytest.mark.parametrize(
    "body",
    [
        r"We want to show that \[ (a + b)^2 \le a^2 + b^2 \]",
        r"We need \[ (a + b)^2 = a^2 + 4 a b + b^2 \le c \]",
        r"For a Bernoulli variable, \[ V = p - p^2 = p (1 - p^2) \]",
    ],
)
def test_words_excuse_only_what_they_speak_of(verdicts, body):
    assert "suspect" in verdicts(body)


@pytest.mark.parametrize(
    "step",
    [
        r"H[X - Y] \le H[X - Z] + H[Z - Y] - H[Z]",
        r"\mathcal{R}[f - g] \le \mathcal{R}[f - h] + \mathcal{R}[h - g] - \mathcal{R}[h + g]",
        r"d(u v) = u \, dv + v \, du",
        r"B = \Pr[A_k] = \Pr[A_k \mid A_{k-1}] \Pr[A_{k-1}]",
        r"B = e^{s X} = 1 + (e^s - 1) X",
        r"B = \int_{-a}^{a} f(x^2) dx = 2 \int_0^a f(x^2) dx",
        r"B = \int_0^1 f(1 - x) dx = \int_0^1 f(x) dx",
        r"\sum_{i=1}^n u_i w_{n-i+1} - \sum_{i=1}^{n-1} u_i w_{n-i} = \sum_{i=1}^n (u_i - u_{i-1}) w_{n+1-i}",
        r"\E e^{s (X - X')} = \E e^{s (X' - X)}",
        r"\E \sup_f \sum_{i=1}^n (f(X_i) - f(Y_i)) = \E \sup_f \sum_{i=1}^n (f(Y_i) - f(X_i))",
        r"B = P(f + c) = P f + c",
        r"B = n (n - 1) a = n^2 a \quad \text{(to leading order)}",
        r"B = \frac{p}{p - 1} \log a + \log q = q \log a + \log \frac{p}{p - 1}",
    ],
)
def test_a_step_that_is_right_as_it_is_usually_meant_is_not_accused(verdicts, step):
    assert "suspect" not in verdicts(rf"\[ {step} \]")


def test_a_letter_loses_its_definition_to_one_that_is_not_read(verdicts):
    first, step = "Let $w = z^2$.", r"Then \[ w^2 + 1 = z^6 + 1 \]"
    assert verdicts(f"{first} {step}")[-1] == "suspect"
    assert verdicts(rf"{first} Now take \[ w \equiv z^3 . \] {step}")[-1] == "unchecked"


def test_large_values_excuse_a_bound_but_no_slip_of_algebra(verdicts):
    assert "suspect" not in verdicts(r"If $a$ is large enough, \[ (a + b)^2 \le a^2 + b^2 \]")
    assert "suspect" in verdicts(r"If $a$ is large enough, \[ (a + b)^2 = a^2 + 4 a b + b^2 \]")


def test_a_table_of_figures_is_no_display(steps):
    table = r"\begin{center}\begin{tabular}{c|ll} 1 & 0.5 + 0.5 &= 1 \\ 2 & 1 + 1 &= 2 \end{tabular}\end{center}"
    assert len(steps(table + r" \[ a + a = 2 a \]")) == 1


def test_a_chernoff_bound_is_not_held_against_an_arbitrary_variable(verdicts):
    assert verdicts(r"For $0 < c < 1$, \[ \Pr[Z < (1 - c) \E[Z]] \le e^{-c^2 \E[Z] / 2} \]") == ["unchecked"]


@pytest.mark.parametrize(("words", "is_suspect"), [("Hence", True), ("A sharper estimate gives", False)])
def test_a_bound_may_be_said_to_improve_on_the_one_before(verdicts, words, is_suspect):
    found = verdicts(rf"We showed \[ R \le 4 \sqrt{{T}} . \] {words} \[ R \le 2 \sqrt{{T}} \]")
    assert (found[-1] == "suspect") == is_suspect


@pytest.mark.parametrize("step", [r"a - 50 \log(1 + a) \ge a / 2", r"1000 x^2 + x \le 2 x"])
def test_a_bound_is_not_backwards_if_it_holds_far_out(verdicts, step):
    assert verdicts(rf"\[ {step} \]") == ["unchecked"]


@pytest.mark.parametrize(("more", "is_suspect"), [("", True), (r" and $a(s) \le s$", False)])
def test_a_step_is_not_held_against_half_of_a_sentence(verdicts, more, is_suspect):
    found = verdicts(rf"We have $a \le 2 s${more}. Then \[ a^2 / n \le s^2 / n \]")
    assert (found[-1] == "suspect") == is_suspect


@pytest.mark.parametrize(
    "body",
    [
        r"For the first law, \[ u = (x/c)^k . \] The second law has \[ u = (c/x)^k \]",
        r"\[ \lim_{n \to \infty} f(n) = \inf \{ f(n) : n \ge 1 \} \]",
        r"\[ H = (s_0, \dots, a_{t-1}) \]",
        r"\[ \Pr[S > t] \le \exp(-t^2/v^2) \] for small deviations, and \[ \Pr[S > t] \le \exp(-t/v^2) \] beyond.",
        r"\[ \Pr[A] \le e^{-n p \delta^2/3} \] whereas \[ \Pr[B] \le e^{-2 n p^2 \delta^2} \]",
        r"In round $t$ we play \[ w = \sum_{s=1}^m a_s g_{t,s} \]",
        r"Fix $j$. \[ \sum_{i=1}^n |x_{ij}| \le \sum_{i=1}^n c_j \]",
    ],
)
def test_a_formula_that_only_looks_like_a_miscopy_is_not_accused(verdicts, body):
    assert "suspect" not in verdicts(body)


def test_a_range_up_to_infinity_is_judged_without_a_fault(steps):
    assert not any("fault" in (step["reason"] or "") for step in steps(r"\[ f = 1, \qquad -\infty < y < \infty \]"))
