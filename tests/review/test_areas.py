"""Martingales, named laws, entropy, divergences and vectors, as the library defines them."""

import pytest

from symbounds.review import review
from symbounds.review.proof_files import proof_file
from symbounds.terms import meaning

SUPER = r"Let $(M_t)$ be a non-negative supermartingale with $M_0 = 1$. "
FAIR = r"Let $(M_t)$ be a martingale"
STEPS = FAIR + r" with $|M_t - M_{t-1}| \le c$ for all $t$, and let $x > 0$. "
KEPT = r" Then \[ \E[M_\tau] = \E[M_0]. \]"
GAUSSIAN = r"Let $g_t \sim N(0, \sigma^2 I_d)$. "
SAMPLE = r"Let $X_1, \dots, X_n$ be independent with $0 \le X_i \le 1$ and $\E X_i = \mu$. "
DEVIATION = r"\[ \Pr(|\frac1n \sum_{i=1}^n X_i - \mu| > \epsilon) \le "
GHOST = r"\E_{S, S' \sim D^m} \E_\sigma \sup_{f \in F} \sum_{i=1}^m \sigma_i (f(z_i') - f(z_i))"
HALF = r"\E_{S \sim D^m} \E_\sigma \sup_{f \in F} \sum_{i=1}^m \sigma_i f(z_i)"

TRUE = {
    "a ghost sample's signs": r"\[ \E_{S, S' \sim D^m} \sup_{f \in F} \sum_{i=1}^m (f(z_i') - f(z_i)) = "
    + GHOST
    + r"\]",
    "a supremum split in two": rf"\[ {GHOST} \le 2 {HALF} \]",
    "Hoeffding for a drawn sample": r"Let $0 \le f(z) \le 1$ for all $z$. \[ \Pr_{S \sim D^m}"
    r"[|\E_{z \sim D} f(z) - \frac1m \sum_{i=1}^m f(z_i)| > \epsilon] \le 2 e^{-2 m \epsilon^2} \]",
    "bold letters": r"\[ \mathbf I(X : Y) \le \mathbf H(X) \]",
    "Hoeffding": SAMPLE + DEVIATION + r"2 e^{-2 n \epsilon^2}. \]",
    "Chebyshev": r"Let $X_1, \dots, X_n$ be i.i.d. with mean $\mu$ and variance $v$. "
    + DEVIATION
    + r"v/(n \epsilon^2). \]",
    "Ville": SUPER + r"Then \[ \Pr(\sup_{t \ge 0} M_t > 1/\delta) \le \delta. \]",
    "Doob": r"Let $(Y_t)$ be a non-negative submartingale. \[ \Pr(\max_{t \le n} Y_t \ge a) \le \E[Y_n]/a. \]",
    "Azuma": STEPS + r"Then \[ \Pr(M_n - M_0 \le -x) \le e^{-x^2/(2 n c^2)}. \]",
    "both tails": r"Let $(D_t)$ be a martingale difference with $D_t \in [-1, 1]$. For $x > 0$, "
    r"\[ \Pr(|\sum_{t=1}^n D_t| \ge x) \le 2 e^{-x^2/(2 n)}. \]",
    "each term's law": r"Let $Y_i \sim \mathrm{Lap}(b)$ and $t > 0$. "
    r"\[ \Pr(\max_{i \le n} |Y_i| > t) \le n e^{-t/b}. \]",
    "a rare event": r"We have \[ P(A) + Q(A^c) \ge \exp(-\mathrm{KL}(P \| Q))/2. \]",
    "a bounded time": FAIR + r", and $\tau \le n$ a stopping time." + KEPT,
    "any time": SUPER + r"For any stopping time $\tau$, \[ \E[M_\tau] \le 1. \]",
    "Wald": r"Let $X_1, X_2, \dots$ be i.i.d. with mean $\mu$, and $\tau$ a stopping time. "
    r"\[ \E[\sum_{i=1}^\tau X_i] = \mu \E[\tau]. \]",
    "binomial": r"Let $X \sim \mathrm{Bin}(n, p)$. Then \[ \mathrm{Var}(X) = n p (1 - p). \]",
    "a law in words": r"Let $U$ be uniform on $[0, 2]$. Then \[ \E[U^2] = 4/3. \]",
    "a Markov chain": r"Let $X \to Y \to Z$ be a Markov chain. Then \[ I(X; Z) \le I(Y; Z). \]",
    "a function's entropy": r"We have \[ H(X + Y) \le H(X) + H(Y). \]",
    "a sum's entropy": r"We have \[ \mathbb H[X, X + Y] = \mathbb H[X] + \mathbb H[Y] - \mathbb I[X : Y]. \]",
    "random signs": r"Let $\sigma_i$ be independent Rademacher variables. "
    r"\[ \E[(\sum_{i=1}^n \sigma_i a_i)^2] = \sum_{i=1}^n a_i^2. \]",
    "a change of measure": r"\[ s \E_{h \sim Q}[f(h) - g(h)] "
    r"\le KL(Q \| P) + \log \E_{h \sim P} e^{s (f(h) - g(h))} \]",
    "a convex divergence": r"\[ \mathrm{kl}(\E_{h \sim Q} f(h), \E_{h \sim Q} g(h)) "
    r"\le \E_{h \sim Q} \mathrm{kl}(f(h), g(h)) \]",
    "one more term": r"\[ \sum_{t=1}^{T-1} \E\|e_t\|^2 \le \sum_{t=1}^T \E\|e_t\|^2 \]",
    "orders": r"For $1 < \alpha < \beta$, \[ D_\alpha(P \| Q) \le D_\beta(P \| Q). \]",
    "a test": r"We have \[ P(A) + Q(A^c) \ge 1 - \mathrm{TV}(P, Q). \]",
    "a Gaussian vector": GAUSSIAN + r"Then \[ \E \|g_t\|^2 = d \sigma^2. \]",
}
OPEN = {
    "terms that may depend on each other": r"Let $X_i$ have mean zero and variance $v$. "
    r"\[ \E[(\sum_{i=1}^n X_i)^2] = n v. \]",
    "a split that has lost its 2": rf"\[ {GHOST} \le {HALF} \]",
    "a sum alone": r"We have \[ H(X + Y) = H(X, Y). \]",
    "what is to be shown": r"We show that $M_t$ is a supermartingale. Indeed, \[ \E[M_n] \le \E[M_0]. \]",
    "a power": r"Suppose that $M_t^\lambda$ is a submartingale. Then \[ \E[M_n] \ge \E[M_0]. \]",
    "a time that may never come": r"Let $\tau$ be a stopping time. Then \[ \Pr(\tau < \infty) = 1. \]",
    "an unbounded time": FAIR + r", and $\tau$ a stopping time." + KEPT,
    "a local martingale": r"Let $(M_t)$ be a local martingale, and $\tau \le n$ a stopping time." + KEPT,
    "the best time": FAIR + r", and let $\tau = \arg\max_{t \le n} M_t$." + KEPT,
    "either sign": FAIR + r" with $M_0 = 1$. Then \[ \Pr(\exists t \ge 1: M_t \ge 1/\delta) \le \delta. \]",
    "predictable widths": r"Let $(D_t)$ be a martingale difference with $|D_t| \le c_t$, where $c_t$ is predictable. "
    r"For $x > 0$, \[ \Pr(\sum_{t=1}^n D_t \ge x) \le \exp(-x^2/(2 \sum_{t=1}^n c_t^2)). \]",
    "a function that may be negative": r"Let $f: X \to [-1, 1]$. "
    r"\[ \E_{x \sim P}[f(x)] - \E_{x \sim Q}[f(x)] \le \mathrm{TV}(P, Q). \]",
    "several vectors": GAUSSIAN + r"Then \[ \E \|\sum_{t=1}^n g_t\|^2 = n^2 d \sigma^2. \]",
    "a deviation for the variance": r"Let $X \sim N(0, s)$. Then \[ \E[X^2] = s^2. \]",
    "a start that goes unsaid": STEPS + r"Then \[ \Pr(M_n \ge x) \le e^{-x^2/(2 n c^2)}. \]",
}
FALSE = {
    "Azuma's constant": (STEPS + r"Then \[ \Pr(M_n - M_0 \ge x) \le e^{-2 x^2/(n c^2)}. \]", "false at the values"),
    "no stopping time": (FAIR + r", and $\tau \le n$ a random time." + KEPT, "Nothing says that τ is a stopping time"),
    "a moment": (r"Let $Y \sim \mathrm{Lap}(b)$. Then \[ \E[Y^2] = b^2. \]", "is 2b²"),
    "a tail": (r"Let $Z \sim N(0, 1)$ and $t > 0$. Then \[ \Pr(Z \ge t) \le e^{-t^2}. \]", "false at the values"),
    "an order": (r"For $\alpha > 1$, \[ D_\alpha(N(0, 1) \| N(\mu, 1)) = \alpha \mu^2. \]", "false at the values"),
}


@pytest.mark.parametrize("body", TRUE.values(), ids=TRUE)
def test_a_step_by_a_theorem_of_the_library_is_verified(verdicts, body):
    assert verdicts(body)[-1] in ("proved", "conditional")


@pytest.mark.parametrize("body", OPEN.values(), ids=OPEN)
def test_a_step_that_lacks_a_hypothesis_is_left_open(verdicts, body):
    assert verdicts(body) == ["unchecked"]


@pytest.mark.parametrize(("body", "reason"), FALSE.values(), ids=FALSE)
def test_a_misquoted_result_has_a_counterexample(steps, body, reason):
    (step,) = steps(body)
    assert step["verdict"] == "suspect"
    assert reason in step["reason"]


def test_the_words_that_a_proof_rests_on_are_listed(steps):
    (step,) = steps(TRUE["any time"])
    assert {"M is a supermartingale", "τ is a stopping time"} <= {one["text"] for one in step["conditions"]}


@pytest.mark.parametrize(("case", "need"), [("an unbounded time", "a bound on τ"), ("the best time", "τ to be")])
def test_what_optional_stopping_lacks_is_named(steps, case, need):
    assert need in steps(OPEN[case])[0]["reason"]


def test_a_proof_file_names_the_words_that_it_cannot_state(paper):
    assert "# The review also used: M is a supermartingale" in proof_file(review(paper(TRUE["any time"])), "4")


def test_the_theorem_is_of_the_step_itself_where_an_equation_was_put_into_a_mean_that_may_be_infinite(paper):
    body = r"Let $X_1, \dots, X_n$ be independent. \[ \E e^{\sum_{i=1}^n t X_i} = \prod_{i=1}^n \E e^{t X_i} \]"
    found = review(paper(body)).steps[-1].judgement
    assert found.theorem.conclusion == meaning(found.claim)
