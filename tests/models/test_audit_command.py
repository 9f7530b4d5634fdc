import itertools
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
            sys.exit(main() or 0)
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


def test_derived_steps_are_audited_at_every_value_of_a_free_point(run, tmp_path):
    (tmp_path / "mine.py").write_text(
        "from symbounds import *\n"
        's, delta, d = standard(), Symbol("delta", positive=True), Derivation()\n'
        "d.assume(s.assumptions, delta < 1)\n"
        'm = d.step("m", by=subgaussian_square(s.why_subgaussian, Rational(1, 2)))\n'
        'd.step("b", by=markov(m, delta))\n'
        'd.step("sign", Pr(s.gen(s.w) <= 0, s.data) >= Rational(99, 100))\n'
    )
    keys = {"loss": [[0, 0, 0], [-1, 0, 1]], "algorithm": [[1, 0]] * 3}
    status, bounds = run(changed(tmp_path, "two-tails.json", **keys), "--proof", tmp_path / "mine.py", "--json")
    assert status == 1
    assert [brief(bounds[label]) for label in ("m", "b", "sign")] == [
        (None, True, True),
        ("0", True, True),
        ("1/25", True, False),
    ]


def test_auditing_nothing_is_no_success(run, tmp_path):
    (tmp_path / "empty.py").write_text("from symbounds import *\nd = Derivation()\n")
    assert run(DATA / "two-tails.json", "--proof", tmp_path / "empty.py")[0] == 2
    status, message = run(changed(tmp_path, "two-tails.json", parameters={}, params={"sigma": 1, "delta": 0.1}))
    assert status == 2
    assert all(words in message for words in ("'params'", 'nearest known is "parameters"', "nothing could be audited"))
    assert "which has 'detla'" in run(changed(tmp_path, "two-tails.json", parameters={"sigma": 1, "detla": 0.1}))[1]


def subset_file(tmp_path, n, **keys):
    parameters = {"delta": 0.9, "t": 2, "alpha": 2}
    model = {"setting": "random-subset", "n": n, "p_z": ["1/3", "2/3"], "loss": [[0, 1], [1, 0]]}
    (tmp_path / "subset.json").write_text(json.dumps(model | {"parameters": parameters} | keys))
    return tmp_path / "subset.json"


@pytest.mark.parametrize("n", [3, 4])
def test_supersamples_by_type_class_give_what_the_full_table_gives(run, tmp_path, n):
    rows = [[f"{n - k}/{n}", f"{k}/{n}"] for k in range(n + 1)]
    bits = list(itertools.product((0, 1), repeat=n))
    supersamples = itertools.product(itertools.product((0, 1), repeat=2), repeat=n)
    full = [[rows[sum(map(tuple.__getitem__, pairs, selector))] for selector in bits] for pairs in supersamples]
    only = [
        "--json",
        *(word for label in ("7", "2020:95", "2020:98:any-kernel", "2020:101") for word in ("--only", label)),
    ]
    _, short = run(subset_file(tmp_path, n, algorithm_by_type=rows), *only)
    assert short == run(subset_file(tmp_path, n, supersample_algorithm=full), *only)[1]
    assert F(short["2020:98:any-kernel"]["failure"]) > 0


def test_a_larger_random_subset_model_is_audited_and_a_vast_one_refused(run, tmp_path):
    _, bounds = run(subset_file(tmp_path, 8, algorithm_by_type=[[1, 0]] * 4 + [[0, 1]] * 5), "--json", "--only", "8")
    assert (bounds["8"]["applies"], bounds["8"]["holds"]) == (True, True)
    status, message = run(subset_file(tmp_path, 40, algorithm_by_type=[[1, 0]] * 41))
    assert status == 2
    assert "too large: with n = 40" in message


def test_an_undefined_term_never_helps_and_a_divergence_may_be_infinite(run, tmp_path):
    (tmp_path / "mine.py").write_text(
        "from symbounds import *\n"
        'x, r, d = Symbol("x"), Symbol("r"), Derivation()\n'
        'P, Q = Distribution("P", x), Distribution("Q", x)\n'
        'd.step("radius", Pr(Abs(x) > sqrt(r), P) <= Rational(1, 2))\n'
        'd.step("gibbs", KL(P, Q) >= 0)\n'
        'd.step("tail", Pr(KL(P, Q) > x, P) <= 0)\n'
        'd.step("open", KL(P, Q) - KL(P, Q) >= 0)\n'
    )
    laws = [
        {"name": name, "sort": {"distribution": "real"}, "value": {"points": [point], "probabilities": [1]}}
        for name, point in (("P", 0), ("Q", 1))
    ]
    (tmp_path / "m.json").write_text(json.dumps({"setting": "general", "parameters": {"r": -1}, "variables": laws}))
    _, bounds = run(tmp_path / "m.json", "--proof", tmp_path / "mine.py", "--json")
    assert {label: (entry["failure"], entry["holds"]) for label, entry in bounds.items()} == {
        "radius": ("1", False),
        "gibbs": (None, True),
        "tail": ("1", False),
        "open": (None, None),
    }
