"""One budget of work for the whole paper, on one core or two."""

import pytest

from symbounds.errors import InputError
from symbounds.review import review

RIGHT = "".join(f"\\[ (x + {k})^2 = x^2 + {2 * k} x + {k * k} \\]\n" for k in range(1, 7))
WRONG = "\\[ 2(a + b) = 2a + 3b. \\] Hence\n\\[ 2(a + b) + c = 2a + 3b + c. \\]\n"


def test_two_processes_give_what_one_does(paper):
    path = paper(WRONG + RIGHT)
    alone, shared = (review(path, jobs=jobs) for jobs in (1, 2))
    assert shared.to_json() == alone.to_json()
    assert [step.verdict for step in alone.steps] == ["suspect", "unchecked", *["proved"] * 6]
    assert all(step.judgement.theorem for step in alone.steps[2:])


def test_a_short_budget_goes_to_alarms_first_and_says_what_it_left(paper):
    found = review(paper(RIGHT + WRONG), effort=0.001)
    left = [step for step in found.steps if "budget" in (step.judgement.reason or "")]
    assert [step.place.line for step in found.findings] == [10]
    assert left and f"{len(left)} of the steps" in found.warnings[-1]


@pytest.mark.parametrize("effort", [0, -1, float("nan"), float("inf")])
def test_the_effort_is_a_positive_number(paper, effort):
    with pytest.raises(InputError, match="effort"):
        review(paper(RIGHT), effort=effort)
