"""The command, the page and proof files."""

import json
from html.parser import HTMLParser
from pathlib import Path

import pytest
from click.testing import CliRunner

from symbounds import check
from symbounds.cli.review import review as command
from symbounds.errors import InputError
from symbounds.review import review
from symbounds.review.page import page
from symbounds.review.proof_files import proof_file

SAMPLE = Path(__file__).parents[2] / "docs" / "sample.tex"
RIGHT, WRONG = r"\[ (a + b)^2 = a^2 + 2ab + b^2 \]", r"\[ (a + b)^2 = a^2 + 4ab + b^2 \]"


def run(*arguments):
    return CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False)


def test_the_sample_has_just_its_two_slips():
    found = review(SAMPLE)
    assert [(step.place.line, step.judgement.repair is not None) for step in found.findings] == [(40, True), (45, True)]
    assert found.counts["unread"] == 0 and found.counts["proved"] >= 6


def test_findings_come_first_and_set_the_status(paper):
    done = run(paper(RIGHT + "\n" + WRONG))
    assert done.exit_code == 1 and done.stdout.startswith("paper.tex:5: suspect: ")
    assert done.stdout.endswith("2 steps: 1 suspect, 1 proved.\n")
    assert run(paper(RIGHT)).exit_code == 0


def test_json_has_an_object_for_each_sign(paper):
    path = paper("\\begin{align} 2x\n &= x + x \\\\\n &\\approx y \\end{align}")
    steps = json.loads(run(path, "--json").stdout)["steps"]
    keys = ("file", "line", "first_line", "last_line", "verdict")
    assert [[step[key] for key in keys] for step in steps] == [
        ["paper.tex", 5, 4, 5, "proved"],
        ["paper.tex", 6, 5, 6, "unread"],
    ]


def test_a_paper_with_nothing_to_review_is_not_a_success(paper):
    with pytest.raises(InputError, match="no displayed equation"):
        review(paper("Only $x = 1$ in prose."))


def test_the_papers_text_stays_text_on_the_page(paper):
    tags = set()

    class Tags(HTMLParser):
        def handle_starttag(self, tag, attributes):
            tags.update((tag, *(name for name, _ in attributes)))

    hostile = r"\[ \text{<script>z</script><img src=x onerror=y>} = \href{javascript:x}{a} + \nosuch{</code><u>} \]"
    Tags().feed(page(review(paper(hostile + WRONG))))
    assert "math" in tags and tags.isdisjoint({"script", "img", "src", "onerror", "u"})


@pytest.mark.parametrize(
    "body",
    [
        r"Let $c = 2\lambda$. Then \[ \exp(c) \cdot e^{-\lambda} = e^{\lambda} \ge 1 + \lambda - \frac{1}{3}. \]",
        r"\[ \sum_{i=1}^n (x_i + d) = n d + \sum_{i=1}^n x_i \]",
        r"Let $X$ be a random variable. Then \[ \Pr[2X \ge 2t] = \Pr[X \ge t]. \]",
        r"\[ \E_{h \sim Q}[2 L(h)] = 2 \, \E_{h \sim Q}[L(h)] \]",
    ],
)
def test_a_proof_file_is_checked_to_the_same_verdicts(paper, tmp_path, body):
    found, target = review(paper(body)), tmp_path / "step.py"
    target.write_text(proof_file(found, "paper.tex:4"), encoding="utf-8")
    assert [step.verdict for step in check(target).steps] == ["proved"] * len(found.steps)


def test_the_papers_text_does_not_become_code(paper, tmp_path):
    hostile = paper(r"\[ \mathrm{exit} + \mathrm{import} + d = d + \mathrm{import} + \mathrm{exit} \]")
    renamed = hostile.rename(tmp_path / "a'\"); raise SystemExit #\n.tex")
    run(renamed, "--display", "4", "--proof", tmp_path / "step.py")
    assert [step.verdict for step in check(tmp_path / "step.py").steps] == ["proved"]


def test_a_proof_file_is_not_overwritten(paper, tmp_path):
    (tmp_path / "step.py").write_text("mine")
    with pytest.raises(InputError, match="exists"):
        run(paper(RIGHT), "--display", "4", "--proof", tmp_path / "step.py")
    assert (tmp_path / "step.py").read_text() == "mine"
