import os
from pathlib import Path

import pytest

from symbounds import Derivation, InputError, Le, Symbol
from symbounds.render import document, is_current, write

VERDICTS = Path(__file__).parent / "proof_files" / "verdicts.py"
PROOF = 'from symbounds import *\nd = Derivation("One step")\nd.step("1", Le(%d, Symbol("x", real=True) ** 2))\n'


def test_check_fails_when_the_file_is_out_of_date(run, tmp_path):
    (tmp_path / "proof.py").write_text(PROOF % 0)
    command = ("render", "proof.py", "-o", "out.tex", "--fragment", "--macro", r"x=\xi")
    assert run(*command).returncode == 0
    saved = (tmp_path / "out.tex").read_text()
    assert r"0 \le \xi^{2}" in saved
    assert run(*command, "--check").returncode == 0
    (tmp_path / "proof.py").write_text(PROOF % -1)
    stale = run(*command, "--check")
    assert stale.returncode == 1
    assert "out.tex is out of date" in stale.stdout
    assert (tmp_path / "out.tex").read_text() == saved


@pytest.mark.parametrize(("format", "seed"), [("tex", "1"), ("md", "2"), ("html", "3")])
def test_output_is_the_same_in_another_process(run, tmp_path, verdicts, format, seed):
    assert run("render", VERDICTS, "-o", f"out.{format}", "--search", 0, PYTHONHASHSEED=seed).returncode == 1
    written = (tmp_path / f"out.{format}").read_bytes().decode()
    assert written == document(verdicts, format)
    assert str(VERDICTS.parent) not in written


def test_a_wrong_ending_is_refused_before_anything_is_checked(run):
    done = run("render", "missing.py", "-o", "out.pdf")
    assert done.returncode == 2
    assert "out.pdf: the name must end in .tex, .md or .html" in done.stderr


def test_a_file_saved_on_windows_is_still_current(verdicts, tmp_path):
    path = tmp_path / "out.md"
    assert not is_current(verdicts, path)
    path.write_text(document(verdicts, "md"), encoding="utf-8-sig", newline="\r\n")
    assert is_current(verdicts, path)


def test_a_failed_write_leaves_the_old_file_and_nothing_else(verdicts, tmp_path, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    (tmp_path / "out.md").write_text("old")
    monkeypatch.setattr(os, "replace", full)
    with pytest.raises(InputError, match=r"out\.md: No space left"):
        write(verdicts, tmp_path / "out.md")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out.md", "old")]


def test_a_new_file_has_the_usual_rights(verdicts, tmp_path):
    write(verdicts, tmp_path / "out.md")
    (tmp_path / "usual").touch()
    assert (tmp_path / "out.md").stat().st_mode == (tmp_path / "usual").stat().st_mode


def test_a_link_is_written_through_and_the_mode_is_kept(verdicts, tmp_path):
    (tmp_path / "real.md").touch(mode=0o600)
    (tmp_path / "link.md").symlink_to("real.md")
    write(verdicts, tmp_path / "link.md")
    assert is_current(verdicts, tmp_path / "real.md")
    assert (tmp_path / "real.md").stat().st_mode & 0o777 == 0o600


def test_derivations_reports_and_paths_can_be_mixed(verdicts, tmp_path):
    (tmp_path / "proof.py").write_text(PROOF % 0)
    d = Derivation("In memory")
    d.step("a", Le(0, Symbol("y", real=True) ** 4))
    headings = [line for line in document([d, verdicts, tmp_path / "proof.py"], "md").splitlines() if line[:3] == "## "]
    assert headings == ["## In memory", "## Every verdict", "## One step"]


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("out.tex", {"macros": {"genn": r"\gen"}}, "macro for 'genn', but the names here are .*gen"),
        ("out.tex", {"macros": {"gen": r"\mathrm{g"}}, "braces match"),
        ("out.tex", {"width": float("nan")}, "in points"),
        ("out.tex", {"fragment": True, "preamble": "%"}, "no preamble"),
        ("out.tex", {"colour": True}, "no option 'colour'"),
        ("out.md", {"renumber": True}, "LaTeX alone"),
        ("nowhere/out.md", {}, "there is no folder"),
    ],
)
def test_bad_options_are_named(verdicts, tmp_path, name, options, message):
    with pytest.raises(InputError, match=message):
        write(verdicts, tmp_path / name, **options)
    assert not any(tmp_path.iterdir())
