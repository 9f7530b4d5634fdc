import json
import sys
from fractions import Fraction as F
from pathlib import Path

import pytest

from symbounds.cli import main

DATA = Path(__file__).parent / "data"
PROOF = """
from symbounds import *

s, delta = standard(), Symbol("delta", positive=True)
d = Derivation("Mine")
d.assume(s.assumptions)
d.step("wide", Pr(Abs(s.mean_gap) <= 3 * s.sigma, s.data) >= 1 - delta)
d.step("narrow \\x1b[31m", Pr(Abs(s.mean_gap) <= 2 * s.sigma, s.data) >= 1 - delta)
d.step("centred", Eq(E(s.mean_gap, s.data), 0))
"""


@pytest.fixture
def run(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["symbounds", "audit", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        out, err = capsys.readouterr()
        return stopped.value.code, json.loads(out)["bounds"] if "--json" in arguments and out else out + err

    return run


def changed(tmp_path, name, **changes):
    path = tmp_path / "model.json"
    path.write_text(json.dumps(json.loads((DATA / name).read_text()) | changes))
    return path


def brief(entry):
    return entry["failure"], entry["applies"], entry["holds"]


def test_two_tails(run):
    status, bounds = run(DATA / "two-tails.json", "--json")
    assert status == 1
    assert brief(bounds["2020:26"]) == brief(bounds["2020:34"]) == ("2/25", True, False)
    assert bounds["2020:26"]["slack"] == "-3/100"
    assert bounds["2020:26"]["margin"] == pytest.approx(0.979099 - 1, abs=1e-5)
    assert brief(bounds["2020:41"]) == ("0", True, True)
    assert (bounds["3"]["applies"], bounds["3"]["reason"]) == (False, "this hypothesis fails: n ≥ 2")
    assert (bounds["2020:27"]["needs"], bounds["2020:42"]["needs"]) == (["t"], ["alpha"])
    assert "7" not in bounds


def test_the_corrected_bounds_hold_where_the_withdrawn_ones_fail(run):
    _, bounds = run(DATA / "two-tails-n2.json", "--json")
    assert brief(bounds["2020:26"]) == brief(bounds["2020:34"]) == ("1/1250", True, False)
    assert brief(bounds["3"]) == brief(bounds["4"]) == ("0", True, True)


def test_a_failure_is_given_for_a_bound_that_does_not_apply(run):
    status, bounds = run(DATA / "small-t.json", "--json", "--only", "2020:27")
    assert (status, brief(bounds["2020:27"])) == (0, ("13/250", False, False))
    assert bounds["2020:27"]["margin"] == pytest.approx(0.991533 - 1.00394, abs=1e-5)


def test_every_bound_applies_and_holds_in_a_benign_model(run, tmp_path):
    parameters = {"sigma": 1, "delta": 0.05, "t": 2, "alpha": 3}
    status, bounds = run(changed(tmp_path, "two-tails-n2.json", parameters=parameters), "--json")
    assert status == 0
    assert {"3", "4", "2020:27", "2020:35", "2020:41", "2020:42"} <= set(bounds)
    assert {brief(entry) for entry in bounds.values()} == {("0", True, True)}


def test_a_random_subset_model_meets_the_subset_bounds(run, tmp_path):
    rows = [["3/4", "1/4"], ["1/2", "1/2"], ["1/2", "1/2"], ["1/4", "3/4"]]
    keys = {"setting": "random-subset", "p_z": [0.5, 0.5], "loss": [[0, 1], [1, 0]], "algorithm": rows}
    _, bounds = run(
        changed(tmp_path, "two-tails-n2.json", **keys, parameters={"delta": 0.9, "t": 1, "alpha": 2}), "--json"
    )
    assert {"7", "8", "2020:95", "2020:96", "2020:98", "2020:99", "2020:101", "2020:102"} <= set(bounds)
    assert "3" not in bounds
    assert all(entry["applies"] for entry in bounds.values())
    assert F(bounds["2020:98"]["failure"]) == F(bounds["2020:98:any-kernel"]["failure"]) > 0


def test_a_proof_file_of_ones_own(run, tmp_path):
    (tmp_path / "mine.py").write_text(PROOF)
    status, output = run(DATA / "two-tails.json", "--proof", tmp_path / "mine.py")
    rows = {line.split()[0]: line.split() for line in output.splitlines() if line}
    assert status == 1
    assert (rows["wide"][2], rows["wide"][-1], rows["narrow"][-1], rows["centred"][-1]) == ("0", "yes", "NO", "yes")
    assert "\x1b" not in output


def test_bad_input_exits_with_2(run, tmp_path):
    status, message = run(changed(tmp_path, "two-tails.json", algorithm=[[1], [0.5], [1]]), "--json")
    assert status == 2
    assert "algorithm[1] sums to 1/2" in message
    assert run(DATA / "two-tails.json", "--only", "99")[0] == 2
