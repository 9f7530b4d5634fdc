import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest
from click.testing import CliRunner

from symbounds import load
from symbounds.cli.lemmas import lemmas as command
from symbounds.derivation.reasons import Call, parts_of
from symbounds.library import catalogue


def lemmas(*arguments):
    return subprocess.run([sys.executable, "-m", "symbounds", "lemmas", *arguments], capture_output=True)


def test_the_page_is_what_the_code_gives():
    page = Path(__file__).parents[2] / "docs" / "lemmas.md"
    assert lemmas("--markdown").stdout == page.read_bytes(), "run: symbounds lemmas --markdown > docs/lemmas.md"


def test_the_version_is_shown():
    done = subprocess.run([sys.executable, "-m", "symbounds", "--version"], capture_output=True, check=True)
    assert done.stdout.decode().split() == ["symbounds", version("symbounds")]


def test_looking_a_word_up():
    found = CliRunner().invoke(command, ["markov"]).output
    assert "markov(premise, delta, over)" in found
    assert "holder(" not in found
    assert CliRunner().invoke(command, ["no such lemma"]).exit_code == 1


@pytest.mark.parametrize(
    ("word", "usage"),
    [("mcdiarmid", "bounded_differences("), ("Holder", "holder("), ("cauchy-schwarz", "cauchy_schwarz(")],
)
def test_a_rule_is_found_by_its_classical_name(word, usage):
    assert usage in CliRunner().invoke(command, [word]).output


def test_each_rule_has_an_example_that_uses_it():
    steps = {step.label.removeprefix("example:"): step for d in load("symbounds.proofs.examples") for step in d.steps}
    assert sorted(steps) == sorted(catalogue.__all__)
    for name, step in steps.items():
        assert name in [part.rule.name for part in parts_of(step.reasons) if isinstance(part, Call)]
        assert step.kernel_result().verdict == "proved", name
