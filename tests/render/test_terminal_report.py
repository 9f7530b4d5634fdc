import re
from dataclasses import replace

import pytest

from symbounds import Derivation, Symbol, cite, exp
from symbounds.derivation.results import Report, Section
from symbounds.render import document
from symbounds.render.outline import hypothesis_names
from symbounds.render.terminal import terminal_report


def block(report, label):
    (found,) = (part for part in terminal_report(report).split("\n\n") if part.startswith(f"({label}) "))
    return found


def test_a_proved_step_shows_its_statement_rules_premises_and_hypotheses(verdicts):
    assert block(verdicts, "tangent").splitlines() == [
        "(tangent) proved",
        "    log(x) ≤ x − 1",
        "    By direct calculation.",
        "    Given: x > 0",
        "    Note: The tangent at 1.",
    ]
    assert terminal_report(verdicts).count("n is an integer") == 1
    union = block(verdicts, "union")
    assert "By Markov's inequality and the union bound; from (up) and (down); under H" in union
    assert "Cites, without proof: Folklore, Lemma 2" in union


def test_a_failed_step_shows_its_place_claim_and_obligation(verdicts):
    shown = block(verdicts, "overdrawn")
    assert shown.startswith("(overdrawn) invalid, as expected")
    assert f"verdicts.py:{verdicts['overdrawn'].location.line}\n" in shown
    assert "Claimed: Pr_{P_Z}[" in shown
    assert "Obligation left: 2δ ≤ δ" in shown


def test_witnesses_can_be_checked_by_hand(verdicts):
    assert "1/25  23/25  1/25" in block(verdicts, "withdrawn")
    assert "2/25, and the claim allows 1/20" in block(verdicts, "withdrawn")
    (x,) = verdicts["false"].witness.values()
    assert f"x² is {x * x}." in block(verdicts, "false")


def test_surprises_are_told_from_expected_failures(verdicts):
    assert block(verdicts, "false").startswith("(false) refuted, but expected to be proved")
    assert block(verdicts, "lucky").startswith("(lucky) proved, but expected to be refuted")
    assert "Not as expected: (false), (blocked) and (lucky)." in terminal_report(verdicts).splitlines()[-1]


def test_the_corrigendum_reads_as_the_paper_does(corrigendum):
    assert "≤ √((2σ²/(n − 1))·(ı(W, Z) + log(√n/δ)))] ≥ 1 − δ" in block(corrigendum, "4")
    assert "λ was fixed before Z was drawn" in block(corrigendum, "2020:26:printed-proof")


def test_a_model_is_tabulated_once(corrigendum):
    assert "The distribution P" in block(corrigendum, "2020:26")
    again = block(corrigendum, "2020:34")
    assert "the model of (2020:26)" in again
    assert "The distribution P" not in again
    assert "fails with probability 2/25" in again


def test_no_control_character_reaches_the_terminal(awkward):
    assert terminal_report(awkward).replace("\n", "").isprintable()


def test_runs_of_hypotheses_are_shortened():
    assert hypothesis_names([1, 2, 3, 5, 7, 8]) == "H1–H3, H5, H7, H8"


def test_the_report_ends_with_a_line_for_each_step_that_is_not_simply_proved(corrigendum):
    failed = [step for step in corrigendum.steps if step.verdict != "proved"]
    *findings, _, count = terminal_report(corrigendum).splitlines()[-len(failed) - 2 :]
    assert sorted(line.split()[:2] for line in findings) == sorted([s.verdict, f"({s.label})"] for s in failed)
    assert "fails with probability 2/25, and the claim allows 1/20" in next(f for f in findings if "(2020:26) " in f)
    assert count.endswith("All as expected.")


def test_lines_are_broken_to_fit_a_terminal_and_lose_nothing(verdicts):
    narrow = terminal_report(verdicts, width=60)
    assert max(map(len, narrow.partition("== Findings")[0].splitlines())) <= 60
    assert narrow.split() == terminal_report(verdicts).split()


def test_surprises_come_last_with_their_place(verdicts):
    brief = terminal_report(verdicts, brief=True)
    assert terminal_report(verdicts).endswith(brief)
    expected, surprises = brief.split("== Findings, NOT as expected ==\n")
    assert re.findall(r"^\w+ +\((\w+)\)", expected, re.MULTILINE) == ["withdrawn", "overdrawn"]
    assert re.match(r"refuted \(false\) +\S*verdicts\.py:14: It fails at x = ", surprises)
    assert re.search(r"proved +\(lucky\).*expected to be refuted", surprises)


def test_a_citation_shows_its_quantifiers_in_every_format():
    c, d = Symbol("c", real=True), Derivation()
    d.step("1", exp(c) >= c, by=cite("Smith, Lemma 2"))
    report = d.check()
    assert report.to_json()["steps"][0]["citations"] == ["Smith, Lemma 2: for all c: exp(c) ≥ c"]
    assert "Smith, Lemma 2: for all c: exp(c) ≥ c" in terminal_report(report)
    assert all(re.search(r"Lemma 2.{,99}for.all", document(report, format)) for format in ("tex", "md", "html"))


@pytest.mark.parametrize(("model", "words"), [("found", "was found, so"), ("none found", "found no finite model")])
def test_every_format_says_whether_the_hypotheses_have_a_model(verdicts, model, words):
    report = Report((Section("One", None, (replace(verdicts["tangent"], solver=True),), model),))
    for shown in (terminal_report(report), *(document(report, format) for format in ("tex", "md", "html"))):
        assert words in shown
        assert "z3" in shown
    assert report.to_json()["steps"][0].items() >= {("model", model), ("solver", True)}
