import json
import subprocess
import sys

import pytest

import symbounds
from symbounds.derivation.readings import assumed
from symbounds.derivation.results import plain
from symbounds.notation.printing import text
from symbounds.terms import meaning

PROVED = [*"123456789", *(f"2020:{k}" for k in (27, 35, 41, 42, 96, 99, 101, 102)), "2020:27:one-sided"]
REFUTED = ["2020:26", "2020:34", "2020:98:any-kernel", "2020:27:small-t", "II:equality:one-direction"]
REFUTED += [f"{label}:same-support" for label in REFUTED[:3]]
INVALID = [f"2020:{k}:printed-proof" for k in (26, 27, 34, 95, 98)]


@pytest.fixture(scope="module")
def report():
    return symbounds.check()


def test_every_claim_has_its_verdict(report):
    assert report.ok
    for verdict, labels in {"proved": PROVED, "refuted": REFUTED, "invalid": INVALID}.items():
        assert {label: report[label].verdict for label in labels} == dict.fromkeys(labels, verdict)
    assert [step.label for step in report.steps if step.verdict == "unknown"] == ["2020:95", "2020:98"]
    assert len({step.label for step in report.steps}) == len(report.steps)


def test_what_is_reported_is_what_the_kernel_holds(report):
    for step in report.steps:
        assert (step.theorem is not None) == (step.verdict == "proved")
        assert step.witness is not None or step.verdict != "refuted"
        assert step.witness is None or step.verdict in ("refuted", "invalid")
        if step.theorem:
            assert step.theorem.conclusion in (step.statement, meaning(step.statement))
            _, typed = assumed(step.hypotheses, step.statement)  # The kernel holds them as a reader takes them.
            assert {typed[hypothesis] for hypothesis in step.theorem.hypotheses} == set(step.hypotheses)
            assert not step.citations


@pytest.mark.parametrize(
    ("label", "loss", "continuity"),
    [("3", "sub-Gaussian", "P_{WZ} ≪"), ("4", "sub-Gaussian", "P_{WZ} ≪"), ("7", "≤ 1", "≪"), ("8", "≤ 1", "≪")],
)
def test_the_bounds_rest_on_the_papers_hypotheses_alone(report, label, loss, continuity):
    hypotheses = list(map(text, report[label].hypotheses))
    others = [h for h in hypotheses if h not in ("n ≥ 1", "n ≥ 2", "δ > 0", "δ < 1", "σ > 0")]
    assert "n ≥ 2" in hypotheses
    assert len(others) == 2
    assert loss in others[0] and "ℓ(w, z)" in others[0]
    assert continuity in others[1]


def test_the_range_of_t(report):
    for label in ("2020:27", "2020:35", "2020:96", "2020:99"):
        assert "t ≥ 1" in map(text, report[label].hypotheses)
    for label in ("9", "2020:27:one-sided", "2020:27:thirds"):
        assert "t ≥ 1" not in map(text, report[label].hypotheses)


def test_the_2020_argument_fails_the_scope_check(report):
    reason = plain(report["2020:26:printed-proof"].reason)
    assert "λ was fixed before Z was drawn" in reason
    assert "depends on Z through the divergence" in reason


def test_the_last_step_shows_its_budget(report):
    step = report["2020:27:printed-proof"]
    assert [text(share.failure) for share in step.budget] == ["δ/2"] * 3
    assert "3δ/2" in plain(step.reason)
    assert "δ/3" in plain(step.reason)


def test_the_command_gives_the_same_as_python(report, tmp_path):
    command = [sys.executable, "-m", "symbounds", "check", "--json"]
    done = subprocess.run(command, capture_output=True, cwd=tmp_path, check=True)
    keys = ("label", "verdict", "statement", "hypotheses", "witness")
    ours, theirs = (
        [[s[k] for k in keys] for s in data["steps"]] for data in (report.to_json(), json.loads(done.stdout))
    )
    assert ours == theirs


def test_importing_proves_nothing():
    program = (
        "import symbounds.kernel.logic as logic, pkgutil, importlib, symbounds.proofs as p\n"
        "logic.entails = None\n"
        "for module in pkgutil.walk_packages(p.__path__, 'symbounds.proofs.'): importlib.import_module(module.name)"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
