import subprocess
import sys
from importlib.metadata import version
from pathlib import Path


def lemmas(*arguments):
    return subprocess.run([sys.executable, "-m", "symbounds", "lemmas", *arguments], capture_output=True)


def test_the_page_is_what_the_code_gives():
    page = Path(__file__).parents[2] / "docs" / "lemmas.md"
    assert lemmas("--markdown").stdout == page.read_bytes(), "run: symbounds lemmas --markdown > docs/lemmas.md"


def test_the_version_is_shown():
    done = subprocess.run([sys.executable, "-m", "symbounds", "--version"], capture_output=True, check=True)
    assert done.stdout.decode().split() == ["symbounds", version("symbounds")]


def test_looking_a_word_up():
    found = lemmas("markov").stdout.decode()
    assert "markov(premise, delta, over=None)" in found
    assert "holder(" not in found
    assert lemmas("no such lemma").returncode == 1
