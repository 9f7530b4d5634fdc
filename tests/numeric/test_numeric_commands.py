import json
import sys
from decimal import Decimal

import numpy as np
import pytest
from numeric.references import mp

from symbounds import bound_of, numeric
from symbounds.cli import main
from symbounds.numeric import BOUNDS
from symbounds.render.plot import draw

USUAL = "sigma=0.5 delta=0.05 kl=10"


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)

    def command(line):
        monkeypatch.setattr(sys, "argv", ["symbounds", *line.split()])
        with pytest.raises(SystemExit) as stop:
            sys.exit(main() or 0)
        return stop.value.code, *capsys.readouterr()

    return command


def test_a_bound_comes_with_its_hypotheses(run):
    status, out, _ = run(f"bound pac-bayes n=1000 {USUAL}")
    assert status == 0
    assert float(out.split()[0]) == pytest.approx(numeric.pac_bayes(n=1000, sigma=0.5, delta=0.05, kl=10))
    assert "sub-Gaussian" in out
    assert run("bound 3 --n 1e3 --sigma=1/2 --delta 0.05 --kl 10")[1] == out


@pytest.mark.parametrize(
    ("name", "texts"),
    [
        ("pac_bayes", {"n": "777", "sigma": "0.3", "delta": "0.1", "kl": "0.7"}),
        # In each of these, the nearest floats alone would give too small a number.
        ("occam", {"n": "1", "delta": "0.99999999999999985", "prior": "1"}),
        ("subset_pac_bayes_free", {"n": "9", "delta": "0.1", "kl": "0", "lam": "0.9999999999999998"}),
    ],
)
def test_typed_and_printed_decimals_err_upward(run, name, texts):
    _, out, _ = run(f"bound {name} --json " + " ".join(f"{key}={text}" for key, text in texts.items()))
    report = json.loads(out, parse_float=str)
    assert bound_of(BOUNDS[name].label)(**texts) <= min(mp.mpf(report["value"]), mp.mpf(report["text"]))


def test_target(run):
    n = json.loads(run(f"bound 3 {USUAL} --target 0.05 --json")[1])["n"]
    before, at = numeric.pac_bayes(n=[n - 1, n], sigma=0.5, delta=0.05, kl=10)
    assert before > 0.05 >= at


def test_nan_and_inf_stay_valid_json(run):
    status, out, _ = run("bound 8 n=10 delta=0.1 --density -50 --json")
    assert (status, json.loads(out)["value"], json.loads(out)["text"]) == (1, None, "nan")
    status, out, _ = run("bound 7 n=10 delta=0.1 kl=inf --json")
    assert (status, json.loads(out)["value"], json.loads(out)["text"]) == (0, None, "inf")


def test_measures_and_lists(run, tmp_path):
    (tmp_path / "joint.json").write_text("[[0.5, 0],\r\n [0, 0.5]]", encoding="utf-8-sig")
    assert run("bound mutual_information joint=@joint.json")[1] == "0.69314718056\n"
    assert run("bound kl_divergence p=1,0 q=[0.5,0.5]")[1] == "0.69314718056\n"
    assert run("bound information_density joint=@joint.json")[1].startswith("[[0.69314718056, -inf], ")
    assert Decimal(run("bound kl_inverse q=0.3 c=0")[1]) >= Decimal("0.3")
    assert run("bound individual_sample sigma=1 informations=0,2")[1].startswith("1.00000000001\n")
    listing = json.loads(run("bound --json")[1])
    assert {"kl_inverse", "maximal_leakage"} <= {row["name"] for row in listing["functions"]}
    assert "2020:27" in run("bound")[1]
    assert "withdrawn" not in run("bound")[1]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (f"bound 2020:26 n=10 {USUAL}", "is false: use pac_bayes, equation (3)"),
        ("bound 2020:34", "use single_draw"),
        ("bound 2020:95", "is unproved: use subset_pac_bayes"),
        ("bound 2020:98 --target 0.1", "use subset_single_draw"),
        ("bound pac_bays", "did you mean pac_bayes?"),
        (f"bound 3 {USUAL}", "needs a value for n"),
        (f"bound 7 n=10 {USUAL}", "no parameter 'sigma'"),
        (f"bound 3 n=10 n=11 {USUAL}", "n is given twice"),
        (f"bound 3 n=10.00000000000000000001 {USUAL}", "n must be an integer"),
        (f"bound 3 n=1,000 {USUAL}", "n must be a number"),
        (f"bound 3 n=1e999999999 {USUAL}", "outside the range"),
        (f"bound 3 n=1/0 {USUAL}", "n must be a number"),
        (f"bound 3 n = 10 {USUAL}", "with no spaces"),
        ("bound mutual_information joint=@missing.json", "cannot read missing.json"),
        ("bound mutual_information joint=[[1]", "not a JSON array"),
        (f"plot 3 {USUAL} -o a.doc", "must end in"),
        (f"plot 3 {USUAL} -o nowhere/a.svg", "cannot write"),
        (f"plot 3 {USUAL} --from 1 -o a.png", "n must be an integer from 2"),
        (f"plot 3 {USUAL} n=10 -o a.png", "horizontal axis"),
        (f"plot 3 {USUAL} lam=0.5 -o a.png", "none of the chosen bounds"),
        (f"plot 3 {USUAL} information=1 -o a.png", "set twice"),
        (f"plot 3 4 {USUAL} -o a.png", "needs a value for density"),
    ],
)
def test_bad_input_exits_with_a_message(run, tmp_path, line, message):
    status, out, err = run(line)
    assert (status, out) == (2, "")
    assert message in err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("against", ["n", "delta", "information"])
def test_plot_draws_the_bounds_and_marks_the_false_one(against):
    values = {"n": 100, "sigma": 0.5, "delta": 0.05, "information": 10}
    fixed = {key: value for key, value in values.items() if key != against}
    proved, false = draw(["4", "2020:26"], fixed, against=against).axes[0].lines
    values[against] = proved.get_xdata()
    values["density"] = values.pop("information")
    np.testing.assert_array_equal(proved.get_ydata(), numeric.single_draw(**values))
    assert "FALSE" in false.get_label()
    assert "FALSE" not in proved.get_label()
    assert false.get_linestyle() != proved.get_linestyle()


def test_plot_writes_the_same_file_each_time(run, tmp_path):
    for name in ("a.svg", "b.svg"):
        assert run(f"plot 3 3:grid {USUAL} --relative --to 500 -o {name}")[0] == 0
    assert (tmp_path / "a.svg").read_bytes() == (tmp_path / "b.svg").read_bytes()


def test_plot_without_matplotlib(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.figure", None)
    status, _, err = run(f"plot 3 {USUAL} -o a.png")
    assert status == 2
    assert "pip install matplotlib" in err
