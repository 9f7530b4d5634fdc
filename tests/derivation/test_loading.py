import gc
import importlib
import os
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

from symbounds import InputError, check, load
from symbounds.derivation.results import Report
from symbounds.render import document
from symbounds.render.terminal import terminal_report

HEAD = "from symbounds import *\nx = Symbol('x', real=True)\nd = Derivation('Mine')\n"
GOOD = HEAD + "good = d.step('good', exp(x) >= 1 + x)\n"
START = "from symbounds import *\nx = Symbol('x', real=True)\n"
TRUE, FALSE = "x**2 + 1 >= 2 * x", "x**2 + 1 >= 3 * x"
SCRIPT = "open(__file__ + '.ran', 'w').close()\n"


@pytest.fixture
def folder(tmp_path):
    def write(files):
        for name, source in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(source, encoding="utf-8")
        return tmp_path

    return write


def verdicts(*paths):
    return [(step.label, step.verdict) for step in check(*paths).steps]


def passed_over(report):
    return [os.path.basename(file) for file, _ in report.passed_over]


def labels(*paths):
    return [step.label for step in check(*paths).steps]


def test_a_folder_with_files_that_import_each_other(tmp_path):
    (tmp_path / "first.py").write_text(GOOD)
    (tmp_path / "second.py").write_text(HEAD + "from first import good\nd.step('next', exp(x) >= x, by=good)\n")
    (tmp_path / "notes.txt").write_text("not a proof")
    assert labels(tmp_path) == ["good", "next"]
    assert labels(tmp_path / "second.py") == ["next"]


def test_a_package_with_relative_imports(tmp_path):
    (package := tmp_path / "paper").mkdir()
    (package / "__init__.py").write_text("from . import b, a\n")
    (package / "a.py").write_text(GOOD)
    (package / "b.py").write_text(HEAD + "from .a import good\nd.step('next', exp(x) >= x, by=good)\n")
    assert sorted(labels(package)) == ["good", "next"]
    assert labels(package / "b.py") == ["next"]


def test_a_changed_file_is_read_again(tmp_path):
    (file := tmp_path / "random.py").write_text(GOOD)
    assert check(file).ok
    file.write_text(GOOD.replace(">=", "<="))
    assert not check(file).ok


def test_a_file_saved_on_windows(tmp_path):
    (file := tmp_path / "my proof é.py").write_bytes(b"\xef\xbb\xbf" + GOOD.replace("\n", "\r\n").encode())
    assert check(file).ok


def test_a_bundled_proof_by_name():
    assert load("symbounds.proofs.free_lambda")[0]["3:grid"].claim is not None


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (HEAD + "d.step('s', x >=\n", r"proof.py:4: not valid Python"),
        (HEAD + "d.step('s', y >= 0)\n", r"proof.py:4: NameError"),
        (HEAD + "d.step('s', x == x)\n", r"proof.py:4: this statement was evaluated"),
        (HEAD + "raise SystemExit(0)\n", r"proof.py:4: SystemExit"),
        (HEAD, "no Derivation with a step"),
        ("\0", "not valid Python|null"),
        (HEAD + "d.step('s', x >= 0, witness='missing.json')\n", r"proof.py:4: the witness.*missing.json"),
    ],
)
def test_bad_files_name_the_place(tmp_path, source, message):
    (file := tmp_path / "proof.py").write_text(source)
    with pytest.raises(InputError, match=message):
        check(file)


def test_bad_paths(tmp_path):
    (tmp_path / "paper.pdf").write_text("")
    with pytest.raises(InputError, match="no such file"):
        check(tmp_path / "missing.py")
    with pytest.raises(InputError, match="ends in"):
        check(tmp_path / "paper.pdf")


@pytest.mark.parametrize(
    "hiding",
    [
        f"d = Derivation()\nd.step('hidden', {FALSE})\ndel d",
        f"kept = {{1: {{2: Derivation()}}}}\nkept[1][2].step('hidden', {FALSE})",
        f"def lemma():\n    Derivation().step('hidden', {FALSE})\nlemma()",
        f"class Lemma:\n    d = Derivation()\n    d.step('hidden', {FALSE})",
        f"from helper import section\nsection().step('hidden', {FALSE})",
        f"from helper import claim\nclaim('hidden', {FALSE})",
        f"from helper import shared\nshared.step('hidden', {FALSE})",
        f"exec(\"Derivation().step('hidden', {FALSE})\")",
        f"from threading import Thread\nt = Thread(target=lambda: Derivation().step('hidden', {FALSE}))\n"
        "t.start()\nt.join()",
    ],
)
def test_a_step_is_checked_wherever_its_derivation_is_kept(folder, hiding):
    helper = "def section():\n    return Derivation()\ndef claim(label, c):\n    section().step(label, c)\n"
    top = folder(
        {
            "helper.py": f"{START}{helper}shared = Derivation()",
            "paper.py": f"{START}{hiding}\nd = Derivation()\nd.step('plain', {TRUE})",
        }
    )
    assert verdicts(top / "paper.py") == verdicts(top) == [("hidden", "refuted"), ("plain", "proved")]


def test_a_file_that_only_calls_its_helper_is_found_in_a_folder(folder):
    helper = f"{START}def prove(label):\n    Derivation().step(label, {FALSE})\n"
    report = check(folder({"helper.py": helper, "paper.py": "from helper import prove as go\ngo('1')"}))
    assert ([step.verdict for step in report.steps], report.passed_over) == (["refuted"], ())


def test_a_false_step_that_an_import_makes_is_reported(folder):
    lemmas = f"{HEAD}d.step('fine', {TRUE})\nd.step('false', {FALSE})"
    top = folder({"lemmas.py": lemmas, "paper.py": f"import lemmas\n{GOOD}"})
    assert verdicts(top / "paper.py") == [("good", "proved"), ("false", "refuted")]


def test_a_bundled_proof_that_is_imported_is_not_the_files_own(folder):
    assert labels(folder({"paper.py": f"import symbounds.proofs.hoeffding\n{GOOD}"})) == ["good"]


def test_each_file_has_its_own_helpers(folder, monkeypatch):
    paper = "from common import *\nDerivation().step(__file__[-10], claim)"
    files = {f"{k}/common.py": f"{START}claim = {claim}" for k, claim in (("a", TRUE), ("b", FALSE))}
    top = folder(files | {"a/paper.py": paper, "b/paper.py": paper})
    monkeypatch.syspath_prepend(top / "a")
    monkeypatch.delitem(sys.modules, "common", raising=False)
    imported = importlib.import_module("common")
    assert verdicts(top) == [("a", "proved"), ("b", "refuted")]
    assert sys.modules.pop("common") is imported


def test_what_one_file_does_to_a_helper_does_not_reach_the_next(folder):
    top = folder(
        {
            "common.py": HEAD,
            "a.py": "from common import *\nd.assume(x > 1)\nd.step('1', x > 0)",
            "b.py": "from common import *\nd.step('1', x > 0)",
        }
    )
    assert verdicts(top) == [("1", "proved"), ("1", "refuted")]


def test_a_helper_on_a_path_that_the_file_adds(folder):
    paper = "import os, sys\nsys.path.insert(0, os.path.dirname(__file__) + '/lib')\nfrom common import *\n"
    for k, claim in enumerate((TRUE, FALSE)):
        top = folder({f"{k}/lib/common.py": f"{HEAD}claim = {claim}", f"{k}/paper.py": f"{paper}d.step('1', claim)"})
    path = list(sys.path)
    assert verdicts(top) == [("1", "proved"), ("1", "refuted")]
    assert sys.path == path


def test_the_present_text_is_checked_though_python_has_compiled_and_imported_the_old(folder, monkeypatch):
    top = folder(
        {"edited.py": f"{START}claim = {TRUE}", "mine.py": "from edited import *\nDerivation().step(1, claim)"}
    )
    monkeypatch.syspath_prepend(top)
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    importlib.import_module("mine")
    saved = (top / "edited.py").stat()
    folder({"edited.py": f"{START}claim = {FALSE}"})
    os.utime(top / "edited.py", ns=(saved.st_atime_ns, saved.st_mtime_ns))
    assert verdicts(top / "mine.py") == [("1", "refuted")]
    del sys.modules["mine"], sys.modules["edited"]


def test_threads_do_not_mix_helpers_or_change_the_collector(folder):
    for k in range(4):
        common = f"{START}claim = {(TRUE, FALSE)[k % 2]}"
        top = folder({f"{k}/common.py": common, f"{k}/p.py": "from common import *\nDerivation().step('a', claim)"})
    before = gc.get_threshold(), list(sys.meta_path)
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda k: check(top / f"{k % 4}")["a"].verdict, range(24)))
    assert found == ["proved", "refuted"] * 12
    assert (gc.get_threshold(), sys.meta_path) == before


@pytest.mark.parametrize("name", ["thm3.1.py", "_draft.py", "v1.2/__init__.py", "sympy.py", "__main__.py", "A.PY"])
def test_any_file_name_loads(folder, name):
    top = folder({name: GOOD})
    assert labels(top) == labels(top / name) == ["good"]


def test_links_are_followed_once(folder):
    top = folder({"real/common.py": HEAD, "real/p.py": f"from common import *\nd.step('1', {FALSE})", "in/a.py": GOOD})
    (top / "in" / "link.py").symlink_to(top / "real" / "p.py")
    (top / "in" / "loop").symlink_to(top / "in")
    assert labels(top / "in") == labels(top) == ["good", "1"]


@pytest.mark.parametrize(
    "script",
    [
        "",
        "import torch\noptimizer.step()\nagent.step(state, action)",
        "from symbounds.numeric import pac_bayes\nscheduler.step(loss, epoch)",
        "from symbounds import *\nfrom proof import good\ntheorem = good.theorem\noptimizer.step()",
        "print 'Python 2'",
    ],
)
def test_a_script_with_no_steps_is_named_and_not_run(folder, script):
    top = folder({"proof.py": GOOD, "train.py": SCRIPT + script})
    report = check(top)
    assert (report.ok, passed_over(report), list(top.glob("*.ran"))) == (True, ["train.py"], [])
    assert report.to_json()["passed_over"][0]["file"] == str(top / "train.py")
    for shown in (terminal_report(report), *(document(report, format) for format in ("tex", "md", "html"))):
        assert "train.py" in shown


def test_what_might_hold_a_step_is_named_when_it_is_passed_over(folder):
    files = {".old/p.py": GOOD, "env/pyvenv.cfg": "", "env/p.py": GOOD, "n.ipynb": "", ".git/hook.py": ""}
    report = check(folder(files | {"good.py": GOOD, "idle.py": f"{START}def f():\n    return Derivation()"}))
    assert passed_over(report) == [".old", "env", "n.ipynb", "idle.py"]


def test_the_script_part_of_a_file_is_run_only_if_it_makes_steps(folder):
    main = f"def main():\n    d.step('late', {FALSE})\n    raise SystemExit(1)\nif __name__ == '__main__':\n    main()"
    top = folder(
        {"a.py": GOOD + main, "b.py": f"import a\n{HEAD}d.step('b', {TRUE})\nif __name__ == '__main__': {SCRIPT}"}
    )
    assert verdicts(top) == [("good", "proved"), ("late", "refuted"), ("b", "proved")]
    assert not list(top.glob("*.ran"))


def test_a_proof_that_is_not_valid_python_stops_its_folder(folder):
    with pytest.raises(InputError, match=r"b\.py:4: not valid Python"):
        check(folder({"a.py": GOOD, "b.py": HEAD + "d.step('s', x >=\n"}))


def test_checking_nothing_is_no_success(folder):
    with pytest.raises(InputError, match="no Derivation with a step"):
        check(folder({"train.py": SCRIPT}))
    assert not Report(()).ok


def test_nothing_keeps_a_derivation_alive_after_its_load(folder):
    kept = weakref.ref(load(folder({"proof.py": GOOD}))[0])
    gc.collect()
    assert kept() is None
