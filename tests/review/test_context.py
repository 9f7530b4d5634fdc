"""What a step may rest on, and what it may not."""

import pytest

from symbounds.review.context import knowledge
from symbounds.review.context.assertions import reading_of

VERIFIED = ("proved", "conditional")


def sources(step):
    return {condition["text"]: condition["source"] for condition in step["conditions"]}


def test_a_range_in_the_theorem_is_used_in_its_proof_and_shown_with_its_line(steps):
    (step,) = steps(r"""
\begin{theorem} Let $a > 1$ and $b > 5$. Then all is well. \end{theorem}
\begin{proof} We have \[ a^2 \ge a. \] \end{proof}""")
    assert (step["verdict"], sources(step)) == ("proved", {"a > 1": "paper.tex:4"})


def test_a_proof_far_from_its_theorem_finds_it_by_its_label(steps):
    (step,) = steps(r"""
\begin{theorem}\label{one} Let $a > 1$. Then all is well. \end{theorem}
\begin{theorem} Let $0 < a < 1$. Then all is well. \end{theorem}
\section{Proofs}
\begin{proof}[Proof of Theorem \ref{one}] We have \[ a^2 \ge a. \] \end{proof}""")
    assert (step["verdict"], sources(step)) == ("proved", {"a > 1": "paper.tex:4"})


def test_a_range_ends_with_its_proof(steps):
    (step,) = steps(r"""
\begin{theorem} Let $a > 1$. Then all is well. \end{theorem}
\begin{proof} Clear. \end{proof}
\begin{theorem} For any $a$ we have \[ a^2 \ge a. \] \end{theorem}""")
    assert (step["verdict"], sources(step)) == ("conditional", {"a > 1": "added"})


def test_a_letter_that_is_introduced_again_loses_its_old_meaning(verdicts):
    assert verdicts(r"""
Let $c = 2u$. Then \[ c x = u x + u x. \]

Now let $c = 3u$. Then \[ c x = u x + 2 u x. \]

Let $c > 0$ be arbitrary. Then \[ c + x = 3 u + x. \]""") == ["proved", "proved", "unchecked"]


def test_a_value_given_in_passing_hides_no_later_slip(verdicts):
    body = r"Take $x = 0$ to see that it vanishes. Next, \[ \frac{(t + x) - (t - x)}{2t} = \frac{2x}{t}. \]"
    assert verdicts(body) == ["suspect"]


def test_a_case_does_not_outlast_its_sentence(steps):
    first, second = steps(r"""
If $x \ge 1$, then \[ x^3 \ge x^2. \]
In general, \[ x^4 \ge x^3. \]""")
    assert (first["verdict"], second["verdict"]) == ("proved", "conditional")


@pytest.mark.parametrize(
    "body",
    [
        r"We have \[ (x - 1) y^2 \ge 0 \] where $x \ge 1$.",
        r"We have \[ (x - 1) y^2 \ge 0, \quad \forall x \ge 1. \]",
        r"We have \begin{align} (x - 1) y^2 &\ge 0 && \text{since $x \ge 1$} \end{align}",
    ],
)
def test_a_condition_may_stand_beside_the_step_or_after_it(steps, body):
    (step,) = steps(body)
    assert (step["verdict"], sources(step)) == ("proved", {"x ≥ 1": "paper.tex:4"})


def test_a_convention_is_shown_as_one(steps):
    (step,) = steps(r"We have \[ \log(1/\delta) > 0. \]")
    assert step["verdict"] == "proved" and sources(step)["0 < δ < 1"] == "convention"


def test_a_convention_gives_way_to_what_the_paper_says(verdicts):
    assert verdicts(r"Let $\delta > 0$. We have \[ \delta^2 + \delta \le 2 \delta. \]") != ["proved"]


def test_definitions_are_put_in_under_a_sum(steps):
    (step,) = steps(r"Let $y_i = 2 x_i$. Then \[ \sum_{i=1}^n y_i = 2 \sum_{i=1}^n x_i. \]")
    assert step["verdict"] == "proved" and "paper.tex:4" in sources(step).values()


def test_a_display_may_be_a_definition(verdicts):
    assert verdicts(r"Define \[ g(x) = x^2 + 1. \] Then \[ g(2) = 5. \]") == ["definition", "proved"]


@pytest.mark.parametrize(
    "context",
    [
        r"Let $x > 1$ and $x < 0$.",
        r"Suppose that $x > y$, and suppose that $y > x + 1$.",
        r"Assume that $\E[X^2] < 0$ and $x \le \E[X^2]$.",
    ],
)
def test_contradictory_context_proves_nothing(verdicts, context):
    assert verdicts(context + r" Then \[ x^2 + 1 \le x. \]")[0] not in VERIFIED


def test_a_step_that_is_nowhere_defined_is_not_proved(verdicts):
    assert verdicts(r"We have \[ \log x + \log(-x) = 7. \]")[0] not in VERIFIED


def test_an_earlier_claim_makes_a_step_conditional_at_best(steps):
    _, step = steps(r"One can see that \[ a + b \le c. \] Hence \[ 2a + 2b \le 2c + 1. \]")
    assert step["verdict"] == "conditional" and "paper.tex:4" in step["reason"]


@pytest.mark.parametrize(
    "claim",
    [
        r"Then \[ f(x) \le g(x). \]",
        r"Then $f(x) \le g(x)$.",
        r"For all $x$, $f(x) \le g(x)$.",
        r"The function $f$ satisfies $f(x) \le g(x)$.",
        r"There is a $g$ such that $f(x) \le g(x)$.",
    ],
)
def test_a_theorem_is_not_used_in_its_own_proof(verdicts, claim):
    found = verdicts(rf"""
\begin{{theorem}} {claim} \end{{theorem}}
\begin{{proof}} We have \[ f(x) - 1 \le g(x). \] \end{{proof}}""")
    assert found[-1] == "unchecked"


def test_an_earlier_claim_for_all_values_is_used_at_another(verdicts):
    body = r"We know that \[ g(x) \le h(x) \quad \forall x. \] Hence \[ g(u) + g(v) \le h(u) + h(v). \]"
    assert verdicts(body) == ["unchecked", "conditional"]


def test_that_a_mean_is_finite_is_not_proved_by_convention(verdicts):
    assert verdicts(r"Let $X$ be a random variable. Then \[ \E[e^X] < \infty. \]") == ["unchecked"]


def test_an_update_rule_is_used(verdicts):
    body = r"Let $w_{t+1} = w_t - \eta g_t$. Then "
    body += r"\[ (w_{t+1} - u)^2 = (w_t - u)^2 - FACTOR \eta g_t (w_t - u) + \eta^2 g_t^2. \]"
    assert [verdicts(body.replace("FACTOR", factor)) for factor in "24"] == [["proved"], ["suspect"]]


def test_a_goal_is_not_a_fact(verdicts):
    body = r"Our aim is to show that \[ f(x) \le g(x). \] Indeed, we have \[ f(x) - 1 \le g(x). \]"
    assert verdicts(body) == ["unchecked", "unchecked"]


def test_saying_a_thing_twice_does_not_verify_it(steps):
    _, again = steps(r"We have \[ f(x) \le g(x). \] So we have \[ f(x) \le g(x). \]")
    assert (again["verdict"], again["reason"]) == ("unchecked", "It repeats paper.tex:4.")


def test_a_random_letter_does_not_come_out_of_an_expectation(verdicts):
    assert verdicts(r"Let $X$ and $Y$ be random variables. Then \[ \E[X Y] = Y \, \E[X]. \]")[0] not in VERIFIED
    assert verdicts(r"Let $X$ be a random variable and $c$ a constant. Then \[ \E[c X] = c \, \E[X]. \]")[0] in VERIFIED


def test_at_most_three_conditions_are_added(steps):
    (three,) = steps(r"We have \[ u + v + w + z \ge z. \]")
    (four,) = steps(r"We have \[ u + v + w + y + z \ge z. \]")
    assert (three["verdict"], len(three["conditions"]), four["verdict"]) == ("conditional", 3, "unchecked")


def test_no_added_condition_is_the_step_itself(verdicts):
    assert verdicts(r"We have \[ u > 0. \] We also have \[ v < 1. \]") == ["unchecked", "unchecked"]


def test_an_open_step_names_the_fact_that_would_close_it(steps):
    (step,) = steps(r"We have \[ \exp(r + u) \le \exp(r + w). \]")
    assert step["verdict"] == "unchecked" and "u ≤ w" in step["reason"]


def test_a_side_may_be_a_quantity_named_in_words(verdicts):
    assert verdicts(r"Define \[ \text{total cost} := 2a. \] Then \[ \text{total cost} \le a^2 + 1. \]") == [
        "definition",
        "proved",
    ]


def test_a_minimum_does_not_take_a_later_term_for_an_iterate_of_the_same_letter(verdicts):
    step = r"\[ g(w_1) - \min_{w \in W} f(w) = g(w_2) - \min_{w \in W} f(w) %s \big(g(w_1) - g(w_2)\big) \]"
    assert [verdicts(step % sign)[0] in ("proved", "conditional") for sign in "+-"] == [True, False]


@pytest.mark.parametrize("words", ["pairwise independent", "not necessarily independent", "conditionally independent"])
def test_a_weaker_word_is_not_independence(verdicts, words):
    step = r"\[ \E \exp\Big(\sum_{i=1}^n X_i\Big) = \prod_{i=1}^n \E \exp(X_i) \]"
    assert verdicts(rf"Let $X_1, \dots, X_n$ be {words} random variables. Then {step}") == ["unchecked"]


def test_a_less_likely_reading_may_not_make_the_two_sides_one(verdicts):
    assert verdicts(r"\[ \E[X^2] = \E[X]^2 \]") == ["unchecked"]
    assert verdicts(r"\[ \E[X - 1]^2 = \E[X^2] - 2 \E[X] + 1 \]") == ["conditional"]


def test_a_size_may_be_written_with_mid(verdicts):
    assert verdicts(r"\[ \mid a + b \mid \le \mid a \mid + \mid b \mid \]") == ["proved"]


def test_a_statement_is_not_read_again_where_only_other_letters_change(verdicts, monkeypatch):
    read = []
    monkeypatch.setattr(knowledge, "reading_of", lambda said, *rest: read.append(said) or reading_of(said, *rest))
    sections = (rf"\section{{S}} Let ${letter}$ be an integer. \[ 2a + 1 \le 2b + 1 \]" for letter in "pqruv")
    assert verdicts(r"Assume $a \le b$. " + " ".join(sections)) == ["proved"] * 5
    assert [said.text.tex for said in read].count(r"a \le b") == 1
