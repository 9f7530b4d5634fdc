"""Slips raise an alarm, with evidence. Correct steps that rest on something unsaid do not."""

import math
from fractions import Fraction

import pytest

from symbounds.review.source import load

SLIPS = [
    (r"\mathrm{kl}(q \| p) \le 2 (q - p)^2", "≤ should be ≥"),
    (r"(a + b)^2 = a^2 + 4ab + b^2", "4 should be 2"),
    (r"(a - b)(a + b) = a^2 + b^2", "should be"),
    (r"e^{-\lambda t} e^{\lambda^2 s / 2} = \exp(-\lambda t + \lambda s / 2)", "λ should be λ²"),
    (r"\log\frac{a}{b} = \log b - \log a", "should be"),
    (r"\sum_{i=1}^n x_i = x_n + \sum_{i=1}^{n} x_i", "n should be n − 1"),
    (r"\E[\log X] \ge \log \E[X]", "≥ should be ≤"),
    (r"\frac{8 \log(n/\delta)}{1/4} \le 16 \log(n/\delta)", "16 should be 32"),
    (r"2 + \frac{1}{2} = \frac{7}{2}", "7 should be 5"),
    (r"c \, (a + b) + d = c a + b + d", "lacks a factor c"),
    (r"\log(a b) + c = \log(a + c) + \log b", "c should stand outside the log"),
    (r"\E[\log X] = \log \E[X]", "= should be ≤"),
    (r"\Pr[2X - n \ge t] = \Pr[X \ge t/2 + n/4]", "4 should be 2"),
    (r"n \epsilon^2 / 2 = a \implies n = a / \epsilon^2", "lacks a factor 2"),
]
INNOCENT = [
    r"The matrix is a projection, so \[ \|P x\|^2 = \langle x, P x \rangle \]",
    r"By symmetry, \[ \sum_{j=1}^d p_j = d p_1 \]",
    r"\[ \E \sup_{f \in F} \sum_{i=1}^n (f(x_i) - f(x_i')) = \E \sup_{f \in F} \sum_{i=1}^n (f(x_i') - f(x_i)) \]",
    r"\[ \mathbb{H}[X - Y] \le \mathbb{H}[X - Z] + \mathbb{H}[Z - Y] - \mathbb{H}[Z] \]",
    r"\[ \sum_{i=1}^n \E[\ell(W, z_i)] = n \E[\ell(W, z_1)] \]",
    r"\[ \phi(t) = 1 + it\mu + \frac{(it)^2 s}{2} = 1 + it\mu - \frac{t^2 s}{2} \]",
    r"\[ B = \frac{n - 1}{n} \log n = \log n \] asymptotically.",
    r"\[ A = \sum_{i=1}^n (x_i - \bar x)^2 = \sum_{i=1}^n x_i^2 - n \bar x^2 \]",
    r"\[ B = x^{(p-1) q} / q = x^p / q \]",
    r"There are two arms, so \[ A \le \sum_{i=1}^K e^{-n a} = 2 e^{-n a} \]",
    r"Fix $x$. \[ \sum_{t=1}^T f(x_t) \le B + \sum_{t=1}^T f(x) \]",
    r"\[ \frac1n \sum_{i=1}^n a_i \le \frac1n a_i \]",
    r"\[ \frac1n \sum_{i=1}^n (f(x_i) - f(x_i')) \le \frac1n c_i \]",
    r"\[ \E[X] \le \E[X^2] \]",
    r"\[ n \epsilon^2 \le \sqrt{n} \epsilon \]",
    r"\[ \Pr[|X| \ge t] \le 2 \E[e^{\lambda X}] e^{-\lambda t} \]",
    r"The fixed point satisfies \[ u = \frac{2 a}{1 + a^3} = \sqrt{a + 3} \]",
    r"\[ \E[|X|^3]^{1/3} \Pr[|X| > t] \le \Pr[|X| > t] \]",
    r"""Let $r_s > 0$ be the rate.

    It is $r_s$ that matters.

    We know $r_s$. \[ A \ge B + c / r_s + \sum_{s=1}^t b_s \]""",
    r"\[ \Pr[|\bar X - \mu| \le t] \ge 1 - 2 e^{-2nt^2} \]",
    r"Let $Z$ be standard normal. Then \[ \Pr[|Z| \ge t] \le e^{-t^2/2} \]",
    r"\[ \Pr[|Z| \ge t b] \le e^{-t} \]",
    r"For $n \ge d/\epsilon^2$, \[ \Pr[|Z - \mu| \ge \epsilon] \le e^{-n\epsilon^2/4} \]",
    r"For $t < 0$, \[ \Pr[X - \E[X] \le t] \le e^{-t^2/2} \]",
    r"\[ K + \sqrt{K T} \le 2\sqrt{K T} \]",
    r"\[ \sum_{i=1}^n \E[X_i^2] = \sum_{i=1}^n \E[(X_i - \E X_i)^2] \]",
    r"\[ \E[(X - \E[X])^2] = \E[X^2] \]",
    r"By the union bound, which is tight here, \[ \Pr[A \cup B] = \Pr[A] + \Pr[B] \]",
    r"\[ \Pr[A \cup B] = \Pr[A] + \Pr[B] \]",
    r"\[ \sum_{r=1}^k w_k \ge \sum_{r=1}^k w_N \]",
    r"\[ G = \sum_{j=0}^m \beta^j c_{t+j} \]",
    r"\[ M u = \sum_k M_{ik} u_k \]",
    r"As the slope is negative, \[ b + 3 g_t \le b + g_t \]",
    r"\[ 4 a x / n \le \frac{a^2}{2 n \eta} + \frac{\eta x^2}{2} \]",
    r"\[ 2 \alpha a x \le \frac{\alpha a^2}{2 \eta} + \frac{\eta x^2}{2} \]",
    r"\[ R(h) = \E_{z \sim D}[\ell(h, x, y)] \]",
    r"Only place $i$ differs. \[ \frac1n \sum_{i=1}^n (f(x_i) - f(x_i')) \le \frac1n c_i \]",
    r"Put $u = \delta / 2$. \[ \Pr[S \ge (1 + \delta) \mu] \le (e^u / (1 + u)^{1 + u})^\mu \]",
    r"\[ \Pr[X \le 1 - \epsilon] \le (1 - p)^n + n p (1 - p)^{n-1} \]",
    r"\[ c = \frac{\sup_x r(x)}{r(x)} = d \]",
    r"By symmetry, \[ \Pr(X > t) + \Pr(X < -t) = 2 \Pr(X > t) \]",
    r"Then \[ c + d < c + d - \epsilon, \] a contradiction.",
    r"\[ \E[N] g_i \le \sum_{t=1}^T g_i \]",
    r"\[ \E[\bar X] = \E[X_i] \]",
    r"\[ R \le \frac{a}{\eta} + \eta b. \] Optimizing over $\eta$ gives \[ R \le 2 \sqrt{a b}. \]",
    r"\[ \Pr[X \ge t] \le e^{-t^2/(2n)}. \] A finer argument improves this to \[ \Pr[X \ge t] \le e^{-2t^2/n}. \]",
    r"\begin{proof} We have \[ R \le 2 a x + b. \] It remains to show that \[ R \le a x + b. \] \end{proof}",
    r"Let $Z \sim \mathrm{Bin}(n, p)$. Then \[ \Pr[Z < (1 - \epsilon) \E[Z]] \le e^{-\epsilon^2 \E[Z] / 2} \]",
    r"\[ \sum_{k=1}^K e^{-a} + e^{-b} = K \cdot (e^{-a} + e^{-b}) \]",
    r"\[ G = \{ g \mid g(x) = \sum_{j=1}^k a_j u_j(x), \ a_j \in A \} \]",
    r"Let $s = \operatorname{sign}(m)$. Then \[ s \, m = |m| \]",
    r"\[ \sum_{j=1}^n x_i = n x_i \]",
    r"For all $x \in (0, 1)$ and a suitable $c$, \[ \log(1 + x) \ge c x \]",
    r"The best $u$ satisfies \[ \frac{1}{1 - u} - 1 = \frac{1}{u} \]",
    r"""Let $p_1, \dots, p_n > 0$ with $\sum_{i=1}^n p_i = 1$. By induction, \[ p_n g(x_n) + (1 - p_n) \sum_{i=1}^{n-1}
        \frac{p_i}{1-p_n} g(x_i) \ge p_n g(x_n) + (1 - p_n) g(\sum_{i=1}^{n-1} \frac{p_i}{1-p_n} x_i) \]""",
    r"\[ \sum_{k=0}^m \binom{m}{k} q^k (1-q)^{m-k} F(1, \dots, 1, 0, \dots, 0) = \E_{U \sim B(q)^m} F(U) \]",
    r"\[ e^{-3 \log(N / a)} = e^{\log(N / a)^{-3}} = (N / a)^{-3} \]",
    r"\[ \max_{1 \le i \le n} a_i \le a_j \]",
    r"\[ \Pr[A] \le \Pr[A \cap B] \]",
    r"Take $c := 1/3$. Then \[ e^{x^2} \frac{\ln\frac{1+c}{1-c}}{(x + c)^2} = e^{x^2} \frac{\ln 2}{(x + c)^2} \]",
    r"""\[ \sum_{i : g_i \ge h} g_i \left(3 + \frac{16}{g_i^2} \log \frac{2K}{g_i \delta}\right)
        \le 3 \sum_{i : g_i \ge h} g_i + \frac{16K}{h} \log \frac{2K}{h \delta} \]""",
    r"With the best choice, \[ e^{s^2 v / 2 - s t} \le e^{-t^2 / (2 v)} \]",
    r"With $C$ a universal constant, \[ C \sqrt{n} + C \sqrt{n} \le C \sqrt{n} \]",
    r"\[ -\frac12 \log \frac12 - \frac12 \log \frac12 = 1 \]",
    r"\[ \Pr[X > 0] \le \E[X] \]",
    r"\[ \E[X \mathbf{1}(X > 0)] = \frac12 \E[|X|] \]",
    r"Each $r_t$ is damped. So \[ r_{t+1} = \lambda r_t + (1 - \lambda) r_{t+1} \]",
    r"\[ x \le y \implies F(x, u) \le F(y, v) \]",
    r"\[ \E[X^4] \le 3 \E[X^2]^2 \]",
    r"\[ \sum_{i=1}^n \E[|G_{n + i}|^3] k_i + \E[|G_1|^3] = \E[|G_1|^3] (1 + \sum_{i=1}^n k_i) \]",
    r"\[ X | \Theta = \theta \]",
    r"\[ \E_{\theta}[(X - c)^2] = \theta^2 + c^2 \]",
    r"\[ \inf_{\lambda > 0} e^{\lambda^2 / 2 - \lambda t} \le e^{-t^2 / 2} \]",
    r"\[ \int_u^\infty e^{-z^2/2} dz \le \frac{1}{u} e^{-u^2/2} \]",
    r"\[ p (1 - p) \ge p / 2 \]",
    r"\[ 3a + b \le 2a + 2b \]",
    r"\[ \frac{2}{\sqrt{n}} + \frac{4}{n} \le \frac{4}{\sqrt{n}} \]",
    r"\[ \E[(X + Y)^2] \le \E[X^2] + \E[Y^2] \]",
    r"\[ \max(\log(p / (1 - p)), \log((1 - p) / p)) = \log(p / (1 - p)) \]",
    r"\[ \lfloor x \rceil \le x + 1 \]",
    r"\[ f = \left\{ \begin{array}{ll} 1 & i = j \\ 0 & i \ne j \end{array} \right . \]",
    r"In the first model \[ s(1) = |1 - 5/2| = 3/2. \] In the second \[ s(1) = |1 - 7/2| = 5/2. \]",
    r"\[ \hat r + c \le r + 2c \]",
    r"\[ \E[X Y] = \E[X] \, \E[Y] \]",
    r"\[ \E[f(\sigma X)] = \E[f(-\sigma X)] \]",
    r"\[ \sum_{i=1}^n p_i (x_i + c) = c + \sum_{i=1}^n p_i x_i \]",
    r"\[ e^x \le 1 + x + x^2 \]",
    r"\[ \rho^2 a / 2 \le \frac{1}{2} a \rho \]",
    r"\[ A + B \le A \]",
    r"\[ \sqrt{\rho \epsilon_m} / 2 \le \sqrt{\rho \epsilon_{m+1}} \]",
    r"\[ \E[(X + Y)^2] = \E[X^2] + \E[Y^2] \]",
    r"\[ 1/3 = 0.33 \]",
    r"\[ \Pr[|X| \ge t] \le 2 \Pr[X \ge t] \]",
    r"Suppose that \[ 3x + 1 = 2x + x^2 + 1. \]",
    r"\[ \max(a, 0) = a \]",
    r"\[ \Pr[X - \mu \ge t] = \Pr[X - \mu \le -t] \]",
    r"\[ \Pr[X > k] = \Pr[X \ge k + 1] \]",
    r"\[ \sum_{i=1}^n \E[X_i^2] = n \E[X_i^2] \]",
    r"\[ \frac1n \sum_{i=1}^n a_i = \frac1n \sum_{i=1}^m a_i + \frac1n \sum_{i=m+1}^n a_i \]",
    r"\[ p (1 - q) + q (1 - q) \log(1 + p q) = p^2 + p q \log(1 + p q) \]",
    r"\[ \frac{2}{n} + \frac{8 \log n}{n^2} \le \frac{3}{n} \]",
    r"\[ \sqrt{T} G D \le \frac{D^2}{2\eta} + \frac{\eta G^2 T}{2} \]",
    r"\[ (I + A)^{-1} (I + A + B) = I + (I + A)^{-1} B \]",
    r"\[ \Pr[S - \mu \ge t] \le e^{-2t^2}. \] Likewise \[ \Pr[S - \mu \le -t] \le e^{-2t^2}. \]",
    r"Suppose that $\sigma_i \le \sigma$. Then \[ \sum_{i=1}^n \sigma_i^2 a_i \le \sum_{i=1}^n \sigma^2 b_i. \]",
    r"Suppose that $X_{k-1} = s$. Then \[ \E[X_k \mid X_{k-1} = s] \le \frac{1}{3} s + \frac{1}{2} s. \]",
    r"""\[ \sum_{k=1}^m a_k \log a_k - \sum_{k=1}^m a_k \log b_k + \sum_{k=1}^m (b_k - a_k)
        = \sum_{k=1}^m a_k \log \frac{a_k}{b_k} \]""",
]


@pytest.mark.parametrize(("step", "repair"), SLIPS)
def test_a_slip_is_caught_and_repaired(steps, step, repair):
    (found,) = (one for one in steps(rf"We have \[ {step}. \]") if one["verdict"] == "suspect")
    assert repair in found["repair"]


@pytest.mark.parametrize("body", INNOCENT)
def test_a_step_that_may_rest_on_something_unsaid_is_not_accused(verdicts, body):
    assert "suspect" not in verdicts(body)


def test_a_counterexample_meets_the_stated_ranges_and_can_be_checked_by_hand(steps):
    (found,) = steps(r"Let $x > 5$ and $0 < y < 1$. Then \[ \sqrt{4 x^2 y} = 4 x \sqrt{y}. \]")
    x, y = (Fraction(found["witness"][name]) for name in "xy")
    assert x > 5 and 0 < y < 1
    assert [float(Fraction(side)) for side in found["sides"]] == pytest.approx(
        [math.sqrt(4 * x**2 * y), 4 * x * math.sqrt(y)], rel=1e-5
    )


def test_a_long_counterexample_gives_way_to_one_for_the_part_that_differs(steps):
    (found,) = steps(
        r"\[ \int_0^\infty \frac{e^{-at} (e^{bt})^2}{1 + t} dt = \int_0^\infty \frac{e^{-at} e^{3bt}}{1 + t} dt \]"
    )
    assert "comes down to" in found["reason"] and set(found["witness"]) == {"b", "t"}


def test_one_wrong_line_is_one_finding(steps):
    first, second = steps(r"""
\begin{align}
(x + 1)^2 - 1 &= x^2 + 3x \\
 &= x (x + 2).
\end{align}""")
    assert (first["verdict"], first["line"], second["verdict"]) == ("suspect", 5, "unchecked")
    assert "3 should be 2" in first["repair"] and "paper.tex:5" in second["reason"]


def test_a_suspect_step_is_never_used_later(steps):
    first, second = steps("\\[ 2(a + b) = 2a + 3b. \\] Hence\n\\[ 2(a + b) + c = 2a + 3b + c. \\]")
    assert (first["verdict"], second["verdict"]) == ("suspect", "unchecked") and "paper.tex:4" in second["reason"]


@pytest.mark.parametrize(
    "step", [r"\E[(X - \mu)^2 \le \sigma^2", r"\sum_{i=1}^n x_i^2 \le x_i \sum_{i=1}^n |x_i| + \sup_{g \in G} f(x)"]
)
def test_broken_form_is_an_alarm(steps, step):
    (found,) = steps(rf"\[ {step} \]")
    assert found["verdict"] == "suspect" and "form is broken" in found["reason"]


@pytest.mark.parametrize(
    ("body", "fault"),
    [
        (r"\[ \E_{z \sim D}[f(z) g(z)] = c + \E_{h \sim Q}[h(z)] \]", "z is bound in the line before"),
        (r"\[ \sum_{i=1}^n w_i \sigma_i^2 \le c \sum_{i=1}^n v_i \sigma^2 \]", "σ has lost its index i"),
        (r"Take $x_1, \dots, x_m$ and \[ L = \sum_{i=1}^n f(x_i). \]", "numbered up to m"),
        (r"For $j = 1, \dots, N$, \[ L \ge \frac{1}{N} \sum_{j=1}^n p_j. \]", "divided by N"),
        (r"\[ A \le B + c \ge C + c \le D \]", "the chain bounds nothing"),
        (r"\[ L = \sum_{s=1}^{t-1} g(s) = \sum_{s=1}^{t-1} \ell_t \]", "it has ℓ_t"),
        (r"\[ a \le \sum_{i=1}^M w_j, \quad b \le \sum_{i=1}^M v_j \]", "it has w_j"),
        (r"\[ z \le \sum_{k=N}^N a_k \]", "N at both ends"),
        (r"\[ R(T) = \sum_{a=1}^K g_a \E[n_t(a)] \]", "the index t is on one side only"),
    ],
)
def test_a_stray_letter_is_found_from_the_text_round_it(steps, body, fault):
    (reason,) = (step["reason"] for step in steps(body) if step["verdict"] == "suspect")
    assert fault in reason


@pytest.mark.parametrize(
    "body",
    [
        r"Setting $s = t / v^2$ gives \[ \exp(s^2 v^2 / 2 - s t) = \exp(-t / v) \]",
        r"For all $x \in [0, 1]$, \[ 1 - x \ge e^{-2x} \]",
        r"For any $s \in \mathbb{R}$, \[ \Pr[X \ge a] = \Pr[e^{sX} \ge e^{sa}] \]",
        r"\[ \frac{w(t)^2 + 1}{w(t) + 1} \le \frac{w(t)^2}{w(t) + 1} \]",
    ],
)
def test_a_counterexample_is_enough_where_a_step_is_meant_for_all_values(steps, body):
    (found,) = (step for step in steps(body) if step["verdict"] == "suspect")
    assert found["witness"]


@pytest.mark.parametrize(("factor", "is_suspect"), [("2", False), ("", True)])
def test_a_simplified_bound_is_held_against_the_one_before(verdicts, factor, is_suspect):
    first, second = r"\[ R \le (a + b)^2 + \sqrt{c} \]", rf"\[ R \le {factor} (a^2 + b^2) + \sqrt{{c}} \]"
    assert ("suspect" in verdicts(rf"\begin{{proof}} We have {first} and so {second} \end{{proof}}")) == is_suspect


@pytest.mark.parametrize(
    ("choice", "bound"), [(r"Optimizing over $\eta$", r"\sqrt{a b}"), (r"Taking $\eta = 1 / b$", "a b + 1/2")]
)
def test_a_tuned_bound_is_held_against_the_one_before(verdicts, choice, bound):
    assert verdicts(rf"\[ R \le a / \eta + \eta b. \] {choice} gives \[ R \le {bound}. \]") == ["unchecked", "suspect"]


def test_what_a_brace_says_is_a_note_on_its_step(paper):
    (display,) = load(str(paper(r"\[ a + \underbrace{\E[X - \mu]}_{= 0 \text{ by (3)}} = a \]"))).displays
    assert [note.tex.replace(" ", "") for note in display.steps[0].notes] == [r"$\mathbb{E}[X-\mu]=0$"]


def test_a_wrong_constant_that_fails_only_in_a_narrow_band_is_caught(steps):
    (found,) = steps(r"\[ 2 a x \le \frac{48 a^2}{\eta} + \frac{\eta}{64} x^2 \]")
    a, x, eta = (Fraction(found["witness"][name]) for name in "axη")
    assert found["verdict"] == "suspect" and 2 * a * x > 48 * a**2 / eta + eta / 64 * x**2


@pytest.mark.parametrize(("bound", "verdict"), [("2", "conditional"), ("4", "suspect")])
def test_a_rearranged_display_is_held_against_the_one_before(verdicts, bound, verdict):
    first = r"\begin{proof} We have \[ 2 \eta (f - g) \le a - b + \eta^2 L. \] Rearranging,"
    second = rf"\[ f - g \le \frac{{a - b}}{{2 \eta}} + \frac{{\eta L}}{{{bound}}}. \] \end{{proof}}"
    assert verdicts(first + "\n" + second) == ["unchecked", verdict]


@pytest.mark.parametrize(
    ("step", "repair"),
    [
        (r"(a + b + c)^2 \le 2 (a^2 + b^2 + c^2)", "2 should be 3"),
        (r"\Pr[X > m] \le \E[e^{tX}] \, e^{-2tm}", "factor 2"),
        (r"\Pr[|X - \E[X]| \ge k/2] \le 2 \E[(X - \E[X])^2] / k^2", "2 should be 4"),
        (r"\Pr[X \ge t] \ge e^{-st} \E[e^{sX}]", "≥ should be ≤"),
        (r"\int_u^\infty z e^{-z^2/2} dz = e^{-u^2/4}", "4 should be 2"),
        (r"(1 - \epsilon)^m \le e^{-2 \epsilon m}", "2"),
        (r"\int_q^p (q - x) dx = (q - p)^2 / 2", "−"),
        (r"t \, \E[\mathbf{1}(X \ge t)] = t^2 \Pr(X \ge t)", "lacks a factor 1/t"),
        (r"\sum_{i=1}^n \sum_{j=1}^n a_i b_j = \sum_{j=1}^n \sum_{i=1}^n b_i a_i", "i should be j"),
    ],
)
def test_a_slip_is_caught_whether_or_not_its_repair_is_proved(steps, step, repair):
    (found,) = steps(rf"We have \[ {step}. \]")
    assert found["verdict"] == "suspect" and found["witness"] and repair in (found["repair"] or found["reason"])


@pytest.mark.parametrize(
    "step",
    [
        r"3 L c \|u - v\| \le \frac{72 L^2 c^2}{\eta} + \frac{\eta}{64} \|u - v\|^2",
        r"4 B \log(1/\delta) r / n \le \frac{4 B \log(1/\delta)}{n^2 \mu} + \frac{\mu}{4} r^2",
        r"a b \le \frac{\epsilon a^3}{3} + \frac{b^{3/2}}{3 \sqrt{\epsilon}}",
    ],
)
def test_youngs_inequality_is_tried_at_its_best_weight(steps, step):
    (found,) = steps(rf"We have \[ {step}. \]")
    assert found["verdict"] == "suspect" and found["witness"]


@pytest.mark.parametrize(
    ("step", "fault"),
    [
        (r"M = \sup_{f \in F} |L(g)|", "binds f, which is never used"),
        (r"\frac1n \sum_{i=1}^n \ell(h, z_i) \ge \frac1n (1 + b_i)", "1/n has lost its sum over i"),
        (r"\Pr[S \ge (1 + \delta) \mu] \le (e^u / (1 + u)^{1 + u})^\mu", "u stands where the other side has δ"),
        (r"\sum_{i=k+1}^n c + k d = (n - j) c + j d + (j + 1) b", "j stands where the other side has k"),
        (r"Q = \frac{\sup_u A(u)}{B(u)} = \sup_u \frac{A(u)}{B(v)}", "u stands outside the operator"),
    ],
)
def test_a_letter_in_the_wrong_place_is_named(steps, step, fault):
    (found,) = (one for one in steps(rf"We have \[ {step}. \]") if one["verdict"] == "suspect")
    assert fault in found["reason"]


def test_an_equation_that_is_put_down_to_an_inequality_is_one(steps):
    (found,) = steps(r"By the union bound, \[ \Pr[A \cup B] = \Pr[A] + \Pr[B]. \]")
    assert found["verdict"] == "suspect" and "= should be ≤" in (found["repair"] or found["reason"])


@pytest.mark.parametrize(("case", "is_suspect"), [("", True), ("For $b = 0$,", False)])
def test_a_case_may_fix_a_letter_inside_a_definition(verdicts, case, is_suspect):
    body = rf"Let $u = (a + b)^2$. \begin{{proof}} {case} we have \[ 2 u + c = 2 (a - b)^2 + c. \] \end{{proof}}"
    assert ("suspect" in verdicts(body)) == is_suspect


@pytest.mark.parametrize(
    ("body", "fault"),
    [
        (r"\[ \Pr[|\bar X - \mu| \ge \epsilon] \le e^{-2n\epsilon^2} \]", "factor 2"),
        (r"With probability $1-\delta$, \[ |\hat R - R| \le \sqrt{\log(1/\delta) / (2n)} \]", "factor 2"),
        (r"\[ \Pr[|X - \mu| \le t] \le 2 e^{-2nt^2} \]", "wrong way round"),
        (r"\[ \Pr[X - \E[X] \ge t] \ge e^{-2t^2/n} \]", "wrong way round"),
        (r"\[ \Pr[X - \E[X] \ge t] \le e^{-8t^2/(b - a)^2} \]", "stronger than Hoeffding"),
    ],
)
def test_a_tail_bound_is_tried_on_a_fair_coin(steps, body, fault):
    (found,) = steps(body)
    assert found["verdict"] == "suspect" and fault in found["reason"]
    assert "±1/2, as for one toss of a fair coin" in found["witness"].values()


def test_a_tail_bound_that_has_lost_its_minus_is_not_passed_as_true(steps):
    (found,) = steps(r"\[ \Pr[X - \E[X] \ge t] \le e^{2nt^2} \]")
    assert found["verdict"] == "suspect" and "minus sign" in found["reason"]


def test_an_equation_among_bounds_that_is_only_a_bound(steps):
    _, found = steps(r"\[ R \le \sqrt{a + b} = \sqrt{a} + \sqrt{b} \]")
    assert found["repair"] == "= should be ≤"


@pytest.mark.parametrize(
    ("step", "repair"),
    [
        (r"\Pr[M \ge 1/\delta] \le \delta^2 \E[M]", "δ² should be δ"),
        (r"\Pr[X + Y \ge t] \le \E[e^{s (X + Y)}] e^{-2 s t}", "2 should be 1"),
        (r"\Pr[X \ge a] \le \E[e^t X] / e^{t a}", "should be exp(t·X(ω))"),
    ],
)
def test_markovs_inequality_is_tried_at_the_edge_of_its_event(steps, step, repair):
    (found,) = steps(rf"\[ {step} \]")
    assert repair in (found["repair"] or found["reason"]) and found["witness"]


@pytest.mark.parametrize(
    ("body", "trend"),
    [
        (r"Let $k > 1$. \[ \E[|X - \E X|] \le 2^k \E[|X|^k] \]", "X shrinks"),
        (r"\[ R \le 1 / \eta + \eta T. \] With $\eta = 1 / T$, \[ R \le 3 \sqrt{T + \log T} \]", "T grows"),
    ],
)
def test_a_bound_of_too_low_an_order_is_accused_with_no_repair(steps, body, trend):
    found = steps(body)[-1]
    assert trend in found["reason"] and found["witness"]


@pytest.mark.parametrize(
    "body",
    [
        r"\[ A = \log\frac{a}{b} = \frac{\log a}{\log b} \]",
        r"\[ g(a) = \frac{e^a}{1 + e^a} = \frac{1}{1 - e^{-a}} \implies g(a) \le 1 \]",
        r"\[ a \Big/ \frac{\int_0^1 e^{-u z^2} dz}{b} = a b \int_0^1 e^{-u z^2} dz \]",
        r"\[ \E[|Y - c|^k] = 2 \E[|Y/2 - c/2|^k] \]",
        r"\[ |\langle \mathbf{u}, \mathbf{v} \rangle| \ge \|\mathbf{u}\| \|\mathbf{v}\| \]",
        r"\[ \sum_{t=1}^T \sqrt{\frac{\log t}{t}} \le \sqrt{T \log T} \]",
        r"\[ A \le \sum_{i=1}^K 2 e^{-n a} = 2 e^{-n a} \]",
        r"\[ L \le \frac1m \sum_{i=1}^m \ell(w; x, y) \]",
        r"\[ \sum_{t=1}^T g_T \le \sqrt{T} \]",
    ],
)
def test_one_step_of_these_is_accused(verdicts, body):
    assert verdicts(body).count("suspect") == 1


def test_a_range_beside_a_finding_does_not_hide_the_next_one(verdicts):
    assert (
        verdicts("\\[ 2(a + b) = 2a + 3b, \\] where $a \\le 5$.\n\\[ (a + 1)^2 = a^2 + 3a + 1 \\]") == ["suspect"] * 2
    )


def test_a_sign_after_an_unclosed_bracket_is_not_accused_as_well(steps):
    (found,) = (one for one in steps(r"\[ \Pr[X \le (a + b)^2 \le a^2 + b^2 \]") if one["verdict"] == "suspect")
    assert "never closed" in found["reason"] and not found["witness"]


def test_broken_form_falls_on_the_step_that_has_it_among_those_of_one_line(verdicts):
    *others, last = verdicts(r"\[ A \ge a + b \ge \sum_{t=1}^t c_t \]")
    assert last == "suspect" and "suspect" not in others
