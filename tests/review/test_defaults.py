"""A default for a letter is doubted where the text says something of that letter which is not known to be harmless."""

import pytest


@pytest.mark.parametrize(
    ("body", "doubt"),
    [
        (r"Draw $t$ at random. \[ \E[t X] = t \E[X] \]", "t is not random"),
        (r"Let $z \in \mathbb{C}$. \[ |z|^2 = z^2 \]", "z has one finite"),
        (r"Let $\delta = a - b$. \[ \delta^2 \le \delta \]", "δ has its usual range"),
        (r"Let $P$ and $Q$ be transition kernels. \[ (P + Q)^2 = P^2 + 2PQ + Q^2 \]", "P is a real number"),
        (r"Let $g, h$ be elements of a group. \[ g h g^{-1} = h \]", "g is a real number"),
        (r"Let $N$ be the number of heads. \[ \E[N X] = N \E[X] \]", "N is not random"),
        (r"Let $T$ be the temperature and $K$ the curvature. \[ K^2 \ge K \]", "K has its usual range"),
        (
            r"Let $\tau$ be the round in which it stops. \[ \E[\sum_{t=1}^\tau X_t] = \sum_{t=1}^\tau \E[X_t] \]",
            "τ is not random",
        ),
        (r"Let $m$ denote the number of samples that fall in $A$. \[ \E[X / m] = \E[X] / m \]", "m is not random"),
        (r"Here $T$ depends on the observed rewards. \[ \E[T X] = T \E[X] \]", "T is not random"),
        (
            r"We tune $\lambda$, choosing it as a function of the sample. \[ \E[\lambda X] = \lambda \E[X] \]",
            "λ is not random",
        ),
        (r"Let $V = \lambda I + x x^\top$. \[ V^{-1} \Sigma V = \Sigma \]", "V is a real number"),
        (r"Let $y = f(x) + \varepsilon$. \[ |y - f(x)| \le \varepsilon \]", "ε has its usual range"),
        (r"Let $N = |\{ i : X_i \in A \}|$. \[ \sqrt{N} \ge 1 \]", "N has its usual range"),
        (r"Let $n \ge 0$ be an integer. \[ n + 1 \le 2n \]", "n has its usual range"),
        (r"Let $\delta$ be the radius. \[ \delta^2 \le \delta \]", "δ has its usual range"),
        (r"Write $a = (1 + \delta) \mu$ for the upper tail. \[ \delta^2 \le \delta \]", "δ has its usual range"),
        (r"Let $A$ and $B$ be sets of vectors. \[ A + B - B = A \]", "A is a real number"),
        (r"For two rotations $R$ and $S$, \[ RS - SR = 0 \]", "R is a real number"),
        (r"Let $g, h \in G$. \[ (gh)^2 = g^2 h^2 \]", "h is a real number"),
        (r"Let $\sigma$ be a permutation. \[ \sigma(i + j) = \sigma i + \sigma j \]", "σ is a real number"),
        (r"Let $z$ lie on the circle. \[ z^2 + 1 \ge 1 \]", "z is a real number"),
        (r"Let $a, b \in [0, \infty]$. \[ a + b - b = a \]", "b has one finite"),
        (r"The constant $C$ may change from line to line. \[ Ca - Ca = 0 \]", "C has one finite"),
        (r"Suppose $A, B > 0$ are Hermitian. \[ e^A e^B = e^{A + B} \]", "A is a real number"),
        (r"Let $a$ be the Fourier coefficient. \[ |a|^2 = a^2 \]", "a is a real number"),
        (r"Let $z = e^{i\theta}$. \[ z^2 \ge 0 \]", "z is a real number"),
        (r"We have $\lambda_{\min}(A) > 0$. \[ A^{-1} B A = B \]", "A is a real number"),
        (r"Let $x, y \in \mathbb{C}^n$. \[ \langle x, y \rangle = \langle y, x \rangle \]", "x has one finite"),
        (r"Let $\mu$ be the mean of the sample. \[ \E[\mu X] = \mu \E[X] \]", "μ is not random"),
        (r"We have $\Pr[N \ge 5] \le 1/2$. \[ \E[N Y] = N \E[Y] \]", "N is not random"),
        (r"Let $a_t \le 1$ in odd rounds. \[ \sum_{t=1}^T a_t \le T \]", "the hypothesis holds"),
        (r"Suppose $a \le b$ does not hold. \[ a^3 \le b^3 \]", "the hypothesis holds"),
        (r"Let $q$ be the chance of $a \le b$. \[ a^3 \le b^3 \]", "the hypothesis holds"),
        (r"For wrong guesses, let $w_i = 1$. \[ \sum_{i=1}^n w_i = n \]", "the hypothesis holds"),
        (r"Let $x$ be the false positive rate. \[ x^3 > 0 \]", "the hypothesis holds"),
        (r"Let $a = 1/b$, rounded up. \[ ab = 1 \]", "the hypothesis holds"),
        (r"Let $r_t \le 1$ for all $t$ in this phase. \[ \sum_{t=1}^T r_t \le T \]", "the hypothesis holds"),
        (r"Let $w$ minimize $f$, subject to the budget. \[ f(w) - f(u) \le 0 \]", "the hypothesis holds"),
        (r"After the burn-in, let $a_t \le 1$. \[ \sum_{t=1}^T a_t \le T \]", "the hypothesis holds"),
        (r"Let $g_t = 0$ for all other $t$. \[ \sum_{t=1}^T g_t = 0 \]", "the hypothesis holds"),
        (r"Let $\lambda$ be determined by $X$. \[ \E[\lambda X] = \lambda \E[X] \]", "λ is not random"),
        (r"Let $\sigma_i$ be dependent random signs. \[ \E_\sigma[(\sum_{i=1}^n \sigma_i)^2] = n \]", "σ has fair"),
        (r"Take a \emph{rotation} $R$. \[ RS - SR = 0 \]", "R is a real number"),
        (r"Fix a policy $\pi$. \[ \pi \ge 3 \]", "π is a real number"),
        (r"Assume $|X| \le K$. \[ K \le K^2 \]", "K has its usual range"),
        (r"The adversary chooses $c$. \[ \E[c X] = c \E[X] \]", "c is not random"),
        (r"The rate $\eta$ decays. \[ \sum_{t=1}^T \eta g_t = \eta \sum_{t=1}^T g_t \]", "η is not random"),
        (r"Take a rotation $R$. \section{Later} \[ RS - SR = 0 \]", "R is a real number"),
    ],
)
def test_a_doubted_default_is_shown_with_the_place_of_the_words(steps, body, doubt):
    (step,) = steps(body)
    shown = [one["text"] for one in step["conditions"] if one["text"].endswith("whatever paper.tex:4 says of it")]
    assert step["verdict"] == "conditional" and any(text.startswith(doubt) for text in shown)


@pytest.mark.parametrize(("words", "verdict"), [("for support vectors", "conditional"), ("for all $i$", "proved")])
def test_words_after_a_display_may_restrict_it(verdicts, words, verdict):
    assert verdicts(rf"Define \[ w_i = 1 \] {words}. Then \[ \sum_{{i=1}}^n w_i = n \]")[-1] == verdict


@pytest.mark.parametrize(
    "body",
    [
        r"Let $\eta$ be the learning rate. \[ \sum_{t=1}^T \eta g_t = \eta \sum_{t=1}^T g_t \]",
        r"The rate $\eta$ decays. \[ \sum_{t=1}^T \eta (g_t + g_t) = \sum_{t=1}^T 2 \eta g_t \]",
        r"Let $w > 0$ be the wobble. \[ wa - aw = 0 \]",
        r"Take a rotation $R$. \[ f(R) + f(R) = 2 f(R) \]",
        r"Take a rotation $r$. \section{Later} Let $r > 0$. \[ rs - sr = 0 \]",
        r"With probability $1 - \delta$, \[ \delta^2 \le \delta \]",
        r"For simplicity, assume that $a \le b$ holds throughout. \[ a^3 \le b^3 \]",
        r"Let $w$ minimize the loss $f$. \[ f(w) - f(u) \le 0 \]",
        r"Let $\sigma_i$ be independent random signs. \[ \E_\sigma[(\sum_{i=1}^n \sigma_i)^2] = n \]",
        r"Let $y \sim \mathrm{Unif}(\{-1, 1\})$. \[ 2\E[y] = 0 \]",
        r"Take $n$ independent draws. \[ n \le n^2 \]",
    ],
)
def test_a_default_stands_if_the_text_bears_it_out_or_the_step_does_without_it(verdicts, body):
    assert verdicts(body) == ["proved"]
