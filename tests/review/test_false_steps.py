"""False steps that a misreading, or a condition taken too freely, would make true."""

from pathlib import Path

import pytest

from symbounds.review import review
from symbounds.terms import meaning

LINES = Path(__file__).with_name("false_steps.txt").read_text(encoding="utf-8").splitlines()
PAPERS = {f"line {number}": line for number, line in enumerate(LINES, 1) if line and not line.startswith("#")}


@pytest.mark.parametrize("body", PAPERS.values(), ids=PAPERS)
def test_a_false_step_is_read_and_not_verified(verdicts, body):
    assert verdicts(body)[-1] in ("unchecked", "suspect")


@pytest.mark.parametrize(
    "body",
    [
        r"\[ \sigma^2/2n = \frac{n \sigma^2}{2} \]",
        r"\[ \Pr[\sup_{h \in H} f(h, X) \ge t] \le \Pr[\exists h \in H: f(h, X) \ge t] \]",
        r"\[ \E[N_t X_t] = N_t \E[X_t] \] where $N_t$ is the number of pulls.",
        r"\[ \prod_{i=1}^n a_i > 0 \]",
        r"\[ \sigma(a + b) + \sigma(a - b) = 2 \sigma(a + 0) \]",
        r"\[ \Omega(n) - \Omega(n) = 0 \]",
        r"Let $f(x) = x^2$ for $x \ge 0$. \[ f(-1) + 1 = 2 \]",
        r"Let $p_i = 1/n$ for $i = 1, \dots, n$. \[ \sum_{i=1}^{2n} p_i = 2 \]",
        r"Let $a_i \le 1$ for $i = 1, \dots, n$. \[ \sum_{i=1}^{2n} a_i \le 2n \]",
        r"Let $w_{t+1} = w_t - g_t$ for $t \ge 1$. \[ w_1 + g_0 = w_0 \]",
        r"\[ \E[X_{t-1} \mid Y_1, \dots, Y_{t-1}] = X_{t-1} \]",
        r"\[ H(X \mid A) \le H(X) \] where $A$ is an event.",
        r"Let $H$ be the min-entropy. \[ H(X, Y) = H(X) + H(Y \mid X) \]",
        r"Let $X$ be random. \[ \E[\lambda X] = \lambda \E[X] \] where $\lambda = \sqrt{\hat V}$.",
        r"Here $\lambda$ may depend on the data. \[ \E[\lambda X] = \lambda \E[X] \]",
        r"\[ (\inf_{\lambda > 0} \lambda) \sup_{\lambda > 0} 1/\lambda \ge 1 \]",
        r"\[ \frac{\inf_{x > 0} x}{\inf_{x > 0} x} = 1 \]",
        r"\[ \E[X Y \mid Y Z] = Y \E[X \mid Y Z] \]",
        r"Let $X$ be a random variable. If $X \ge t$ then \[ \Pr[X \ge t] = 1. \]",
        r"We need $x \ge 5$. \[ x^3 \ge 100 \]",
        r"The bound is trivial for $x \ge 5$. So \[ x^3 \ge 100 \]",
        r"Let $a_{t} = 2 a_{t-1}$ for $t \ge 2$. \[ a_1 - 2a_0 = 0 \]",
        r"\begin{proof} Assume $x \ge 5$. This contradicts the choice of $x$. Hence \[ x^3 \ge 100 \] \end{proof}",
        r"\section{Large $x$} In this section we assume $x \ge 5$. \section{The general case} \[ x^3 \ge 100 \]",
        r"\begin{itemize} \item Assume $x \ge 5$. Easy. \item Assume $y \ge 1$. Then \[ x^3 \ge 100 \] \end{itemize}",
        r"\begin{theorem} If $x \ge 5$, then $a > 0$. For any $y > 0$ we also have \[ x^3 \ge 100 \] \end{theorem}",
        r"Let $X$ be a continuous random variable. \[ H(X, Y) \ge H(Y) \]",
        r"Let $p$ be a density. \[ \sum_x p(x) = 1 \]",
        r"Let $p$ be a probability mass function. \[ \int p(x) dx = 1 \]",
        r"Let $p$ be a joint distribution. \[ \sum_y p(x, y) = 1 \]",
        r"\[ \kappa(1-p) + \kappa(1+p) = 2\kappa(1 - 0) \]",
        r"\[ \sup_{x > 0} x - \sup_{x > 0} x = 0 \]",
        r"\newcommand{\d}{{a-b}} \[ 2\d = 2(a - b) \]",
        r"\newcommand{\sq}[1]{{#1}^2} \[ \sq{a+b} = (a+b)^2 \]",
        r"\[ c - {a + b} = c - a - b \]",
        r"Let $\lambda_t$ be a predictable sequence. \[ \E[\lambda_t X_t] = \lambda_t \E[X_t] \]",
        r"Let $\beta$ be the least squares estimator. \[ \E[\beta X] = \beta \E[X] \]",
        r"\[ \mathbf{A}\mathbf{B} = \mathbf{B}\mathbf{A} \]",
        r"\[ |e^{it}| = e^{it} \]",
        r"\begin{lemma} It outputs $h$ with $L(h) \le a$. \end{lemma} \begin{proof} \[ 2L(h) \le 2a \] \end{proof}",
        r"Let $f(x) = x^3$. Its derivative is given by $f'(x) = 2x^2$. So \[ f'(1) + 1 = 3 \]",
        r"Let $S = \sum_{i=1}^n i$. We can write $S = n^2$. Hence \[ S + 1 = n^2 + 1 \]",
        r"\[ 2a \le 2b \] where in the last step we bounded $a \le b$.",
        r"For instance, one may take $a = 2b$. But always \[ a + b = 3b \]",
        r"Equality holds for $a = b$. \[ (a+b)^2 = 4ab \]",
        r"\[ \sum_{n=1}^\infty 1/n - \sum_{n=1}^\infty 1/n = 0 \]",
        r"\[ \E_{S \sim D^n}[f(x_1) g(S)] = f(x_1) \E_{S \sim D^n}[g(S)] \]",
        r"\[ \E_{S \sim D^n}[\hat w g(S)] = \hat w \E_{S \sim D^n}[g(S)] \]",
        r"\[ \E_{\sigma}[\sigma_1 f(\sigma)] = \sigma_1 \E_\sigma[f(\sigma)] \]",
        r"\[ \sum_{i=1}^n a_i x_{\mathrm{i}} = x_{\mathrm{i}} \sum_{i=1}^n a_i \]",
        r"\[ f[a + b] - f[a - b] = f[b + b] \]",
        r"\[ \sum_{i + j = n} a_i b_j = b_j \sum_{i + j = n} a_i \]",
        r"\[ \sup_{x \ne y} (f(x) + g(y)) = g(y) + \sup_{x \ne y} f(x) \]",
        r"\[ \prod_{i=1}^n e^{x_i} e^{-c} = e^{-c} \prod_{i=1}^n e^{x_i} \]",
        r"In the case of trees, $b := a$. We turn to graphs. \[ a + b = 2a \]",
        r"\[ \mathrm{Var}(f(X) + \eta) = \mathrm{Var}(f(X)) \] where $\eta \sim N(0,1)$.",
        r"\[ T(f + g) = Tf + Tg \] where $T$ is the Bellman operator.",
        r"\paragraph{Large values.} Suppose $x \ge 5$. Easy. \paragraph{Small values.} \[ x^3 \ge 100 \]",
        r"\begin{proof} Suppose $x \ge y$. Easy. Suppose $2x < y$. \[ 2x + 1 \ge 2y + 1 \] \end{proof}",
        r"Let $a_i \ge 5$ for most $i$. \[ \sum_{j=1}^K a_j \ge 5K \]",
        r"Let $X \le 1$ on $A$. \[ \E[X] \le 1 \]",
        r"\section{Experiments} We set $a = 2b$. \section{Proofs} \[ a + b = 3b \]",
        r"\[ \sum_{i=1}^n x_i + \sum_{i=1}^n y_i + x_i = \sum_{i=1}^n (2 x_i + y_i) \]",
        r"\[ [x + 1/2] = x + 1/2 \] where $[\cdot]$ is the integer part.",
        r"Let $m = [x/2]$. \[ 2m + 1 = x + 1 \] \section{Notation} We write $[a]$ for the nearest integer.",
        r"\[ a * b * c = c * a \cdot b \] where $*$ is convolution.",
        r"Let $\log x := \ln(x \vee e)$. \[ \log(a b) \le \log(a^2 + b^2) \]",
        r"\[ x^2 x^1 = x^3 \] where $x^k$ is the $k$-th iterate.",
        r"\[ FP - PF = 0 \] where $FP$ counts false positives.",
        r"\[ \Pr[E] + \Pr[\bar E] = 1 \] where $\bar E$ is the closure.",
        r"\[ \sum_{s < t} a_s b_t = b_t \sum_{s < t} a_s \] where the sum is over all pairs.",
        r"\[ a + b = a + b \quad c \]",
        r"\[ u \times v = v \times u \] for $u, v \in \mathbb{R}^3$.",
        r"\[ \mathrm{Var}(X + \epsilon) = \mathrm{Var}(X) \]",
        r"Let $a = b_i^2$. \[ \sum_{i=1}^n a b_i = a \sum_{i=1}^n b_i \]",
        r"\[ \E_{x \sim P}[u f(x)] = u \E_{x \sim P}[f(x)] \] where $u$ is a perturbation of $x$.",
        r"\[ \E_X[\E_Y[f(X,Y)]] = \E_Y[\E_X[f(X,Y)]] \] where $Y$ is drawn given $X$.",
        r"\[ \sup_{\theta} (f(\theta) + \theta_1) = \theta_1 + \sup_\theta f(\theta) \]",
        r"\[ \sum_{a=1}^n p_a x_{ija} = x_{ija} \sum_{a=1}^n p_a \]",
        r"Let $a_1 = 1$ and $a_{t+1} = 2 a_t$. \[ a_1 - 2a_0 = 0 \]",
        r"Let $f : [0,1] \to [0,1]$. \[ f(2) + f(3) \le 2 \]",
        r"\[ \sum_{i \le d} \binom{n}{i} = \sum_{i=1}^d \binom{n}{i} \]",
        r"\[ (1 - x)^n \le e^{-nx} \]",
        r"\[ \|x + y\|_p \le \|x\|_p + \|y\|_p \]",
        r"\[ \int_0^1 f(x)^2 dg(x) \ge 0 \]",
        r"\[ 2\frac{1}{2} = 1 \]",
        r"\[ \E_{h \sim Q}[\frac{P(h)}{Q(h)} e^{f(h)}] = \E_{h \sim P}[e^{f(h)}] \]",
        r"Let $X$ have density $p$. \[ H(X) \le H(X, Y) \]",
        r"Let $\gamma \in [0, 1]$. \[ 1 + \gamma = \frac{1 - \gamma^2}{1 - \gamma} \]",
        r"Let $k = n/2$. \[ \sum_{i=1}^{k} 1 = \frac{n}{2} \]",
        r"Let $X$ have infinite variance. \[ \E[X^2] - \E[X^2 - 1] = 1 \]",
        r"\[ \sum_x p(x) f(x) \le \sum_{x \in A} 2 p(x) f(x) / 2 \]",
        r"\[ \sum_{i=1}^m a_i = \sum_i a_i \]",
        r"\[ \sum_{i=1}^m a_i \sum_j b_j = \sum_{i=1}^m \sum_{j=1}^m a_i b_j \]",
        r"\[ \|f\|_\infty \le \|f\|_2 \]",
        r"\[ V^\pi \ge 0 \]",
        r"\[ (f + g)(x) = x f + x g \]",
        r"\[ \mathcal{T} V^2 - V \mathcal{T} V = 0 \]",
        r"Let $(X, Y) \sim D$. \[ \E_X \E_Y[X Y] = \E_X[X] \E_Y[Y] \]",
        r"We use base-2 logs. \[ \log(1 + x) \le x \]",
        r"\[ \Delta x / \Delta t = x / t \]",
        r"Let $\mathrm{TV}$ denote the $L^1$ distance. \[ \mathrm{TV}(P, Q) \le 1 \]",
        r"Let $D_\alpha$ be Amari's divergence and $\alpha > 1$. \[ \mathrm{KL}(P \| Q) \le D_\alpha(P \| Q) \]",
        r"Let $H^2(P, Q) = 1 - \int \sqrt{dP dQ}$. \[ \mathrm{TV}(P, Q) \le \sqrt{H^2(P, Q)} \]",
        r"We write $N(m, s)$ for the normal law with standard deviation $s$. \[ \E_{x \sim N(0, 4)}[x^2] = 4 \]",
        r"Let $[n] = \{0, 1, \dots, n\}$. \[ \sum_{i \in [n]} 1 = n \]",
        r"Let $X$ be uniform on $[0, 1/2]$. \[ H(X) \ge 0 \]",
        r"Let $X_t$ run in continuous time. \[ \sup_{1 \le t \le n} |X_t| \le \sum_{t=1}^n |X_t| \]",
        r"\[ \E_{s \sim d} \E_{a \sim \pi}[Q(s, a)] = \E_{a \sim \pi} \E_{s \sim d}[Q(s, a)] \]",
        r"\begin{proof} For the upper bound, let $a \le b$. Fine. For the lower bound, \[ 2a \le 2b \] \end{proof}",
        r"\begin{proof} By symmetry assume $a \le b$. Swapping the roles, \[ 2a \le 2b \] \end{proof}",
        r"Our goal is to choose $\eta$ such that $\eta L \le 1$. But \[ \eta^2 L \le \eta \]",
        r"Entropy is in bits. \[ \log(1 + x) \le x \]",
        r"We define $0/0 = 0$. \[ \sum_{i=1}^n \frac{a_i}{a_i} = n \]",
        r"One may assume $x \ge 5$ to simplify the constants. \[ x^3 \ge 100 \]",
        r"Given $X \le 1$, all is well. \[ \E[X] \le 1 \]",
        r"\begin{proof} Let us first consider $x \ge 5$. Easy. Now let $y < 5$. \[ x^3 \ge 100 \] \end{proof}",
    ],
)
def test_what_may_not_be_meant_is_an_added_condition(steps, body):
    (step,) = steps(body)
    assert step["verdict"] == "conditional" and "added" in {one["source"] for one in step["conditions"]}


def test_a_relation_in_brackets_after_a_letter_is_not_taken_for_an_indicator(verdicts):
    assert verdicts(r"\[ q[X > t] \cdot q[X \le t] = 0 \]") == ["unchecked"]


@pytest.mark.parametrize("words", ["Combining this with Lemma 2,", "For this choice", "Plugging in,"])
def test_a_formula_that_is_its_sentences_verb_is_only_claimed(steps, words):
    (step,) = steps(rf"{words} $a \le b$. Hence \[ 2a \le 2b \]")
    assert (step["verdict"], step["reason"]) == ("conditional", "It rests on what is claimed at paper.tex:4.")


@pytest.mark.parametrize(
    "display",
    [
        r"a \le b \text{ which gives } c \le d",
        r"a = b \quad \text{and hence} \quad c = d",
        r"a = b \quad \text{so} \quad x \le y + z",
        r"a + b \le c, \qquad u \le v + w",
        r"2a = 2b, \quad X \sim P, \quad a + 1 = b + 1",
        r"a = b \text{ by Jensen } \le c",
        r"a \le b \ \forall x, \quad c + e \le d \ \forall y",
        r"a \nless b \xrightarrow{p} c",
        r"\begin{matrix} a &=& b \\ c &=& d \end{matrix}",
    ],
)
def test_a_second_claim_in_a_row_has_its_step(steps, display):
    assert len(steps(rf"\[ {display} \]")) == 2


def test_each_claim_in_a_row_keeps_its_own_condition(verdicts):
    first, second = verdicts(r"\[ x^3 + 1 \le 1 \text{ if } x > -1, \quad x^3 + 2 \le 2 \text{ if } x \le 0 \]")
    assert first != "proved" == second


def test_words_that_change_a_formula_are_not_dropped(verdicts):
    assert verdicts(r"\[ a + b = b + a \text{ plus lower order terms} \]") == ["unread"]


def test_a_theorem_may_define_a_function_in_its_claim(verdicts):
    body = r"\begin{lemma} Let $f > 0$. The function $f: A \to B$, \[ f(x) = x^2 \] is even. \end{lemma}"
    assert verdicts(body) == ["definition"]


def test_a_sign_that_is_struck_out_is_not_that_sign(verdicts):
    assert verdicts(r"\[ a + 1 \cancel{=} 1 + a \]") == verdicts(r"\[ a + 1 \not= 1 + a \]") != ["proved"]


def test_a_chain_that_is_worked_out_before_an_arrow_is_judged(verdicts):
    assert verdicts(r"\[ g = \frac{e^a}{1 + e^a} = \frac{1}{1 + e^{a}} \Rightarrow g \le 1 \]")[1] == "suspect"
    assert "suspect" not in verdicts(r"\[ a + 1 = 2a + 1 = 1 \Rightarrow a \le 1 \]")


def test_plain_bars_do_not_close_sized_ones(verdicts):
    assert verdicts(r"\[ \left| 2 |a| - 2 |b| \right| \le 2 |a - b| \]") == ["proved"]


@pytest.mark.parametrize("words", ["Let us check that this is the case:", "Let us now bound $a$, the term satisfies"])
def test_let_us_assumes_nothing(verdicts, words):
    assert verdicts(words + r" \[ a + 1 \le b + 1. \] Hence \[ 2a \le 2b \]")[-1] == "conditional"


def test_angle_brackets_after_a_coefficient_are_no_relations(verdicts):
    assert verdicts(r"\[ \|u + v\|^2 = \|u\|^2 + \|v\|^2 + 2 <u, v> \]") == ["proved"]


@pytest.mark.parametrize(("factor", "verdict"), [("", "conditional"), (r"\frac{1}{2}", "proved")])
def test_a_displayed_definition_may_change_a_notion(verdicts, factor, verdict):
    defined = rf"Define \[ \|P - Q\|_{{TV}} = {factor} \sum_x |P(x) - Q(x)|. \]"
    assert verdicts(defined + r" Then \[ \|\mu - \nu\|_{TV} \le 1 \]")[-1] == verdict


def test_a_random_map_is_no_function_of_its_argument(verdicts):
    assert verdicts(r"Let $f$ be a randomized map. \[ H(f(X)) \le H(X) \]") == ["unchecked"]


def test_an_abbreviation_is_no_product(verdicts):
    assert verdicts(r"\[ i.e\ x = x \cdot e \cdot i \]") == ["unread"]


def test_a_range_after_a_display_limits_its_definition(verdicts):
    defined = r"Define \[ f(x) = x^2 \] for $x \ge 0$. Then "
    assert verdicts(defined + r"\[ f(-1) + 1 = 2 \] and \[ f(1) + 1 = 2 \]")[1:] == ["conditional", "proved"]


@pytest.mark.parametrize(
    "body",
    [
        r"\[ (x_* + 1)^2 = x_*^2 + 2 x_* + 1 \]",
        r"Let $f(x) = x^2$ for $x \ge 0$. \[ f(2) + f(y^2) = 4 + y^4 \]",
        r"Following earlier work, we assume $x \ge 5$. \[ x^3 \ge 100 \]",
        r"\[ \E[X_{t-2} \mid X_1, \dots, X_{t-1}] = X_{t-2} \]",
        r"Let $\lambda = \sqrt{2/n}$. \[ \E[\lambda X] = \lambda \E[X] \]",
        r"Let $a_t = 1/t$ for $t \ge 2$. \[ \sum_{t=2}^n t a_t = \sum_{t=2}^n 1 \]",
        r"Let $a_i \le 1$ for $i = 1, \dots, n$. \[ \sum_{i=1}^{n} a_i \le n \]",
        r"Here $|\cdot|$ is the absolute value, and $\exp$ is increasing. \[ \exp |a + b| \le \exp(|a| + |b|) \]",
        r"Let $[\cdot]$ be the integer part. \[ \E[2X] = 2 \E[X] \]",
        r"Let $N$ be the number of samples. \[ \E[N X] = N \E[X] \]",
        r"Let $a_1 = 1$ and $a_{t+1} = 2 a_t$. \[ a_3 - 2a_2 = 0 \]",
        r"Let $f : [0,1] \to [0,1]$. \[ f(0) + f(1/2) \le 2 \]",
    ],
)
def test_a_like_step_that_needs_no_guess_is_proved(verdicts, body):
    assert verdicts(body) == ["proved"]


def test_the_theorem_is_of_the_step_as_read_where_an_equation_is_put_in(paper):
    body = r"Let $w_{t+1} = w_t - \eta g_t$. Then \[ \sum_{s=1}^T \|w_{s+1}\|^2 = \sum_{s=1}^T \|w_s - \eta g_s\|^2 \]"
    (step,) = review(paper(body)).steps
    assert (step.verdict, step.judgement.theorem.conclusion) == ("proved", meaning(step.judgement.claim))
