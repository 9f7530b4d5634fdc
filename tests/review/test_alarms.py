"""Slips raise an alarm, with evidence. Correct steps that rest on something unsaid do not."""

import math
from fractions import Fraction

import pytest

SLIPS = [
    (r"(a + b)^2 = a^2 + 4ab + b^2", "4 should be 2"),
    (r"(a - b)(a + b) = a^2 + b^2", "should be"),
    (r"e^{-\lambda t} e^{\lambda^2 s / 2} = \exp(-\lambda t + \lambda s / 2)", "λ should be λ²"),
    (r"\log\frac{a}{b} = \log b - \log a", "should be"),
    (r"\sum_{i=1}^n x_i = x_n + \sum_{i=1}^{n} x_i", "n should be n − 1"),
    (r"\E[\log X] \ge \log \E[X]", "≥ should be ≤"),
    (r"\frac{8 \log(n/\delta)}{1/4} \le 16 \log(n/\delta)", "16 should be 32"),
    (r"2 + \frac{1}{2} = \frac{7}{2}", "7 should be 5"),
]
INNOCENT = [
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
]


@pytest.mark.parametrize(("step", "repair"), SLIPS)
def test_a_slip_is_caught_and_repaired(steps, step, repair):
    (found,) = steps(rf"We have \[ {step}. \]")
    assert found["verdict"] == "suspect" and repair in found["repair"]


@pytest.mark.parametrize("body", INNOCENT)
def test_a_step_that_may_rest_on_something_unsaid_is_not_accused(verdicts, body):
    assert verdicts(body) != ["suspect"]


def test_a_counterexample_meets_the_stated_ranges_and_can_be_checked_by_hand(steps):
    (found,) = steps(r"Let $x > 5$ and $0 < y < 1$. Then \[ \sqrt{4 x^2 y} = 4 x \sqrt{y}. \]")
    x, y = (Fraction(found["witness"][name]) for name in "xy")
    assert x > 5 and 0 < y < 1
    assert [float(Fraction(side)) for side in found["sides"]] == pytest.approx(
        [math.sqrt(4 * x**2 * y), 4 * x * math.sqrt(y)], rel=1e-5
    )


def test_one_wrong_line_is_one_finding(steps):
    first, second = steps(r"""
\begin{align}
(x + 1)^2 - 1 &= x^2 + 3x \\
 &= x (x + 2).
\end{align}""")
    assert (first["verdict"], first["line"], second["verdict"]) == ("suspect", 5, "unchecked")
    assert "3 should be 2" in first["repair"] and "paper.tex:5" in second["reason"]


def test_a_wrong_line_is_found_from_its_neighbours_when_no_one_token_mends_it(verdicts):
    assert verdicts(r"\[ (x + y)^2 - y^2 = 3 x^3 + 5 y = x (x + 2y) \]") == ["suspect", "unchecked"]


def test_a_suspect_step_is_never_used_later(steps):
    first, second = steps("\\[ 2(a + b) = 2a + 3b. \\] Hence\n\\[ 2(a + b) + c = 2a + 3b + c. \\]")
    assert (first["verdict"], second["verdict"]) == ("suspect", "unchecked") and "paper.tex:4" in second["reason"]


@pytest.mark.parametrize(
    "step", [r"\E[(X - \mu)^2 \le \sigma^2", r"\sum_{i=1}^n x_i^2 \le x_i \sum_{i=1}^n |x_i| + \sup_{g \in G} f(x)"]
)
def test_broken_form_is_an_alarm(steps, step):
    (found,) = steps(rf"\[ {step} \]")
    assert found["verdict"] == "suspect" and "form is broken" in found["reason"]
