import json
import os
from pathlib import Path

import pytest

from symbounds import InputError, Step
from symbounds.cli import check as command
from symbounds.render.outline import hypothesis_names
from symbounds.render.terminal import terminal_report

VERDICTS = Path(__file__).parent / "proof_files" / "verdicts.py"
NOISY = """
import os
from symbounds import Derivation, Le, Symbol

print("from Python")
os.write(1, b"from the descriptor")
d = Derivation("Noisy")
d.step("square", Le(0, Symbol("lambda", real=True) ** 2))
"""


@pytest.fixture
def noisy(tmp_path):
    (tmp_path / "noisy.py").write_text(NOISY)
    return "noisy.py"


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


def test_json_is_alone_on_standard_output(run, noisy):
    done = run("check", noisy, "--json")
    report = json.loads(done.stdout)
    assert (done.returncode, report["ok"], report["steps"][0]["verdict"]) == (0, True, "proved")
    assert "from Python" in done.stderr
    assert "from the descriptor" in done.stderr


def test_a_surprise_exits_with_1_even_where_only_ascii_can_be_printed(run):
    done = run("check", VERDICTS, "--search", 0, LC_ALL="C", PYTHONCOERCECLOCALE="0", PYTHONUTF8="0")
    assert done.returncode == 1
    assert "(tangent) proved" in done.stdout
    assert "Traceback" not in done.stderr


def test_a_closed_pipe_does_not_change_the_status(run, noisy):
    reader, writer = os.pipe()
    os.close(reader)
    done = run("check", noisy, stdout=writer)
    os.close(writer)
    assert done.returncode == 0
    assert "Error" not in done.stderr


def test_bad_input_exits_with_2(run):
    done = run("check", "missing.py", "--json")
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr == "error: missing.py: there is no such file or folder\n"


def test_a_step_nested_too_deeply_is_named(monkeypatch):
    def overflow(*_):
        raise RecursionError

    monkeypatch.setattr(Step, "check", overflow)
    with pytest.raises(InputError, match=r"verdicts\.py:13: step \(tangent\) is nested too deeply"):
        command.checked([str(VERDICTS)], 0)


def test_progress_is_sparing_off_a_terminal(monkeypatch, capsys):
    seconds = iter(range(1000))
    monkeypatch.setattr(command, "monotonic", lambda: next(seconds))
    command.checked([str(VERDICTS)], 0)
    assert capsys.readouterr().err.splitlines() == [
        "checking step 3 of 9: (blocked)",
        "checking step 8 of 9: (withdrawn)",
    ]
