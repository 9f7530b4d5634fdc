"""A step that one change turns into just what the paper's facts give is a slip."""

import pytest

SLIPS = [
    (r"Let $Y \ge 0$. \[ \Pr[Y \ge u] \le \frac{u}{\E[Y]} \]", "should be"),
    (r"Suppose $m \ge \log(1/\delta) / (2 r^2)$. Then \[ e^{-m r^2} \le \delta \]", "should be"),
    (r"Let $g$ be convex. \[ g\Big(\frac1n \sum_{i=1}^n u_i\Big) \ge \frac1n \sum_{i=1}^n g(u_i) \]", "≥ should be ≤"),
    (
        r"Let $Y \in [u, v]$ be a random variable with $\E[Y] = 0$. \[ \E[e^{s Y}] \le e^{s^2 (v - u)^2 / 16} \]",
        "16 should be 8",
    ),
    (
        r"\begin{proof} For each $g$, $\Pr(A_g) \le e^{-r}$. So \[ \sum_{g \in G} \Pr(A_g) \le e^{-r} \] \end{proof}",
        "lacks a factor |G|",
    ),
    (r"Suppose $a_t^2 \le B$ for all $t$. \[ c + \sum_{t=1}^T a_t^2 \le c + B \]", "lacks a factor T"),
    (r"\begin{proof} We have \[ u \le v + d. \] Hence \[ u - v \ge d. \] \end{proof}", "≥ should be ≤"),
    (r"\[ \frac{e^u + e^{-u}}{2} \le e^{u^2/4} \]", "4 should be 2"),
    (r"\[ H(U, V) + H(V, W) \le H(U, V, W) + H(V) \]", "≤ should be ≥"),
    (r"\[ \sum_{k=0}^\infty \frac{(3u)^k}{k!} = e^{2u} \]", "should be"),
    (r"\[ \sum_{k=0}^{T} 2^{-k} \le \frac{3}{2} \]", "should be"),
    (r"\[ \sqrt{12 a b} + 20 b \le a + 22 b \]", "22 should be 23"),
    (r"\[ (1 - r)(a - b) + b = (1 - r) a + (1 - r) b \]", "1 − r should be r"),
    (
        r"\begin{proof} We know \[ L(u) \le (1 + s) M(u). \] Hence \[ A \le L(u) \le (1 - s) M(u). \] \end{proof}",
        "−s should be s",
    ),
]
INNOCENT = [
    r"Let $S = \{i : r_i \ge \tau\}$ and $c_i > 0$. If arm $i$ is dropped then \[ r_i + c_i < \tau - c_i \]",
    r"Suppose $u \le v$. By Lemma 4, \[ u \le v / 2 \]",
    r"Suppose $Y \le Z$. Then \[ \Pr[Y > Z / 2] \le \frac1n \]",
    r"\[ \frac{1}{s_t} - \frac{1}{s_{t-1}} \le \frac{1}{2 s_t} \]",
    r"\[ \E[e^{s Y}] \le 1 + s^2 \E[Y^2] \]",
    r"\[ \frac{k}{k + m} \le \frac{m}{k + m} \]",
    r"\[ \E[(X + Y)^2] \le \E[X^2] + \E[Y^2] \]",
    r"\begin{proof} For even $n$, \[ V \le 4 n s \] and for odd $n$, \[ V \le n s \] \end{proof}",
]


@pytest.mark.parametrize(("body", "repair"), SLIPS)
def test_a_sharp_repair_is_proved(steps, body, repair):
    (finding,) = (step for step in steps(body) if step["verdict"] == "suspect")
    assert repair in finding["repair"]


@pytest.mark.parametrize("body", INNOCENT)
def test_a_step_with_no_sharp_repair_is_not_accused(verdicts, body):
    assert "suspect" not in verdicts(body)


def test_an_event_may_be_mended_to_its_complement(steps):
    (step,) = steps(r"\[ \Pr(A) = \Pr(A | B) \Pr(B) + \Pr(A | B^c) \Pr(B) \]")
    assert step["verdict"] == "suspect" and "should be not B" in step["reason"]


def test_a_counterexample_may_have_fair_signs(steps):
    (step,) = steps(r"Let $s_i$ be Rademacher variables. \[ \E[(\sum_{i=1}^n s_i u_i)^2] = 3 \sum_{i=1}^n u_i^2 \]")
    assert step["verdict"] == "suspect" and step["witness"]
