import pytest

from symbounds.errors import InputError
from symbounds.review import review

SLIP = r"We have \begin{equation}\label{eq:square} (a + b)^2 = a^2 + 4ab + b^2. \end{equation}"


def reviewed(path, notes):
    path.with_suffix(".review").write_bytes(notes.encode())
    return review(path)


def test_a_dismissal_survives_lines_added_above(paper):
    (finding,) = review(paper(SLIP)).findings
    found = reviewed(paper("Some text.\n\nMore.\n\n" + SLIP), f"dismiss {finding.id} we know\n")
    assert found.ok and "we know" in found.steps[0].judgement.reason and "1 alarm was dismissed" in found.summary


def test_a_dismissal_lapses_with_a_warning_when_the_step_is_edited(paper):
    (finding,) = review(paper(SLIP)).findings
    found = reviewed(paper(SLIP.replace("4ab", "5ab")), f"dismiss {finding.id}\n")
    assert not found.ok and f"paper.review:1: no step has the id or label {finding.id}" in found.warnings[0]


def test_a_file_as_windows_saves_it_with_a_label_and_a_comment(paper):
    assert reviewed(paper(SLIP), "\ufeff# mine\r\n\r\n  Dismiss\teq:square  \r\n").ok


def test_a_condition_is_added_for_one_display_and_shown_with_its_line(paper):
    path = paper(r"\begin{equation}\label{one} u + a \le u + b \end{equation} \[ a^3 \le b^3 \]")
    first, second = reviewed(path, "\nat one assume $a \\le b$").steps
    assert (first.verdict, first.judgement.conditions) == ("proved", (("a ≤ b", "paper.review:2"),))
    assert second.verdict != "proved"


def test_a_condition_is_corrected(paper):
    path = paper(r"Let $x > 2$. Then \[ x^2 + x \le 2x. \]")
    (step,) = reviewed(path, "forget x\nassume 0 < x < 1").steps
    assert step.verdict == "proved" and {one.source for one in step.judgement.conditions} == {"paper.review:2"}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("dismis 123456", "is it dismiss"),
        ("dismiss", "needs the id"),
        ("assume x + 1", "needs a statement"),
        ("assume x > (1", "cannot be read"),
        ("forget", "needs a letter"),
    ],
)
def test_a_bad_line_is_named(paper, line, message):
    with pytest.raises(InputError, match=f"paper.review:2: .*{message}"):
        reviewed(paper(SLIP), f"# first\n{line}\n")
