import pytest

from symbounds import InputError, check, load

HEAD = "from symbounds import *\nx = Symbol('x', real=True)\nd = Derivation('Mine')\n"
GOOD = HEAD + "good = d.step('good', exp(x) >= 1 + x)\n"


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
