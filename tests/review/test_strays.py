"""Faults that show in formulas as they are written, and look-alikes that are right."""

import pytest

from symbounds.review.alarms.strays import Strays
from symbounds.review.source import load

FAULTS = [
    (r"Let $X$ be the count. \[ \Pr[X \le k/3] = \Pr[W - k \le -2k/3] \]", "W is on one side only"),
    (r"Round $t$ pays $u_t$. \[ R(n) := \sum_{s=1}^n (u_t - v_s) \]", "the index t"),
    (r"\[ \int_0^1 |F(u) - G(u)| du \le \sup_{v \in A} |F(u) - G(u)| \]", "what follows has u"),
    (r"\[ \sup_{g \in G} |\E g(Z)| \le \sup_{g \in G} \E |g_0(Z)| \]", "what follows has g_0"),
    (r"\[ c = \sup_{h' \in H} f(h) \]", "what follows has h"),
    (r"\[ \sup_{g' \in G} L(g) = \sup_{g \in H} (L(g) + c) \]", "what follows has g"),
    (r"\[ A = \{ h(a) + 1 : f \in F \} \]", "what follows has h"),
    (r"Each $U_j$ is fair. \[ \Pr[\sum_{i=1}^m U_j > c_i] \le b \]", "what follows has U_j"),
    (r"Take $m$ draws. \[ \lim_{m \to \infty} a_m \ge \sqrt{m} \]", "free on the other side"),
    (r"\[ \hat h = \min_{h \in H} L(h) \]", "argmin is meant"),
    (r"\[ \E[(Y - m)^2] = \arg\min_a \E[(Y - a)^2] \]", "min is meant"),
    (r"\[ S = \sum_{k-1}^m a_k \]", "lacks its equals sign"),
    (r"\[ S = a \sum_{k \in K} \]", "nothing after it"),
]  # fmt: skip
INNOCENT = [
    r"In round $t$ we play \[ w = \sum_{s=1}^m a_s g_{t,s} \]",
    r"\[ \sum_{i=1}^m |u_{ij}| \le \sum_{i=1}^m c_j \]",
    r"\[ \frac12 a v^2 + u = E + u \]",
    r"\[ \lim_{m \to \infty} a_m = \sup a_m \]",
    r"Fix $i$. \[ \sum_{t=1}^T m_i - \sum_{t=1}^T X_t = R \]",
    r"\[ \min_h L(h) \le \E_{S \sim D} \hat L(h) \]",
    r"\begin{align} a = \lim_{m \to \infty} & b_m \ge c \end{align}",
    r"\[ R = \sup_{\theta \in T} \E[L] \]",
    r"\[ f^* = \min_{f \in F} L(f) \]",
    r"\[ B = \max_j a_j = \|\{a_j\}\|_\infty \]",
    r"\[ B = \E_{x \sim D}[f(x)] = \sum f(x) p(x) \]",
    r"Let $W$ be its copy. \[ \Pr[X \le k/3] = \Pr[W \le k/3] \]",
    r"\[ x^* = \min_{x \in A} x \]",
    r"\[ \int_u^v f(y) dy = [F(y)]_{y=u}^v \]",
]


def doubts(path):
    document = load(str(path))
    strays = Strays(document)
    return [doubt.fault.message for display in document.displays for doubt in strays.doubts(display)]


@pytest.mark.parametrize(("body", "words"), FAULTS)
def test_a_fault_is_named(paper, body, words):
    assert words in doubts(paper(body))[0]


@pytest.mark.parametrize("body", INNOCENT)
def test_a_look_alike_is_left_alone(paper, body):
    assert doubts(paper(body)) == []


def test_such_a_fault_is_an_alarm(verdicts):
    assert verdicts(FAULTS[0][0]) == ["suspect"]


def test_a_later_sum_does_not_use_the_index_of_an_earlier_one(steps):
    (step,) = steps(r"\[ \sum_{s=1}^t a_t - \sum_{s=1}^t b_s < w \]")
    assert "never uses its index" in step["reason"]


def test_an_index_under_a_quantifier_is_not_astray(verdicts):
    assert "suspect" not in verdicts(r"\[ L = 1_{\forall i, y_i \le u} \prod_{i=1}^n f(y_i) \]")


def test_a_sum_over_a_primed_letter_must_use_it(steps):
    (step,) = steps(r"\[ A = \sum_{s'=0}^s q^s \]")
    assert "never uses its index" in step["reason"]
