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
    ],
)
def test_what_may_not_be_meant_is_an_added_condition(steps, body):
    (step,) = steps(body)
    assert step["verdict"] == "conditional" and "added" in {one["source"] for one in step["conditions"]}


def test_the_theorem_is_of_the_step_as_read_where_an_equation_is_put_in(paper):
    body = r"Let $w_{t+1} = w_t - \eta g_t$. Then \[ \sum_{s=1}^T \|w_{s+1}\|^2 = \sum_{s=1}^T \|w_s - \eta g_s\|^2 \]"
    (step,) = review(paper(body)).steps
    assert (step.verdict, step.judgement.theorem.conclusion) == ("proved", meaning(step.judgement.claim))
