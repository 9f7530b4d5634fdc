import re
import subprocess
import sys

HEAD = "from symbounds import *\nx = Symbol('x', real=True)\nd = Derivation('Mine')\n"
PROOF = f"""{HEAD}
good = d.step('good', exp(x) >= 1 + x)
d.step('bad', exp(x) >= 1 + 2 * x)
d.step('known', x**2 >= x, expect='refuted')
d.step('absurd', x >= 5, given=[x > 1, x < 0])
test_loss = define('loss', x, x**2)
Derivation('Not kept').step('good', x**2 >= 2 * x - 1)
"""


def run(folder, files, *arguments):
    for name, source in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(source, encoding="utf-8")
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-v",
        "-W",
        "error::pytest.PytestCollectionWarning",
        "-p",
        "no:hypothesispytest",
        *arguments,
    ]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8").stdout


def test_each_step_is_a_test(tmp_path):
    files = {
        "proof.py": PROOF,
        "lemma.py": f"{HEAD}d.step('lemma', exp(x) >= x)",
        "test_uses.py": "from proof import d, good\nfrom lemma import d as test_lemma\ndef test_plain(): assert good",
        "one/common.py": f"{HEAD}claim = exp(x) >= x",
        "two/common.py": f"{HEAD}claim = x**2 >= 1",
        "one/first.py": "from common import *\nd.step('s', claim)",
        "two/second.py": "from common import *\nd.step('s', claim)",
    }
    output = run(tmp_path, files, "proof.py", "test_uses.py", "one/first.py", "two/second.py")
    assert dict(re.findall(r"^(\S+) (PASSED|FAILED)", output, re.MULTILINE)) == {
        "proof.py::step[good]": "PASSED",
        "proof.py::step[bad]": "FAILED",
        "proof.py::step[known]": "PASSED",
        "proof.py::step[absurd]": "FAILED",
        "proof.py::step[good#2]": "PASSED",
        "test_uses.py::step[lemma]": "PASSED",
        "one/first.py::step[s]": "PASSED",
        "two/second.py::step[s]": "FAILED",
        "test_uses.py::test_plain": "PASSED",
    }
    assert all(
        words in output for words in ("refuted, and proved was expected", "proof.py:6", "Counterexample", "contradict")
    )


def test_other_runs_load_nothing_heavy(tmp_path):
    source = "import sys\ndef test_light():\n    assert {'symbounds.pytest_plugin'} == set(sys.modules) & {HEAVY}"
    heavy = "'symbounds.pytest_plugin', 'symbounds.terms', 'sympy', 'z3', 'numpy'"
    assert "1 passed" in run(tmp_path, {"test_light.py": source.replace("HEAVY", heavy)})
