"""Runs the examples of each page: Python blocks in one namespace, and `$ symbounds` lines as commands."""

import doctest
import importlib
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SOURCES = sorted(path for path in ROOT.glob("symbounds/**/*.py") if ">>> " in path.read_text(encoding="utf-8"))
FENCE = re.compile(r'^```(\w*)(?: title="([^"]+)")?\n(.*?)^```$', re.DOTALL | re.MULTILINE)


def run_commands(block):
    for command, shown in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
        program, *arguments = shlex.split(command.replace("\\\n", " "), comments=True)
        assert program in ("symbounds", "pytest"), f"a console block may not run {program}"
        done = subprocess.run([sys.executable, "-m", program, *arguments], capture_output=True, encoding="utf-8")
        output = " ".join((done.stdout + done.stderr).split())
        assert "Traceback" not in output
        assert shown.strip() or done.returncode == 0, f"{command}: {output}"
        for line in shown.splitlines():
            pattern = ".*".join(re.escape(part.strip()) for part in " ".join(line.split()).split("..."))
            assert re.search(pattern, output), f"{command} did not print {line!r}:\n{output}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    namespace = {"__name__": "example"}
    for language, title, block in FENCE.findall(page.read_text(encoding="utf-8")):
        if title:
            Path(title).write_text(block, encoding="utf-8")
        elif language == "console":
            run_commands(block)
        elif language in ("python", "pycon") and ">>> " in block:
            test = doctest.DocTestParser().get_doctest(block, namespace, page.name, str(page), 0)
            runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
            assert runner.run(test, clear_globs=False).failed == 0
            namespace = test.globs
        elif language == "python":
            exec(compile(block, page.name, "exec"), namespace)


@pytest.mark.parametrize("name", [".".join(path.relative_to(ROOT).with_suffix("").parts) for path in SOURCES])
def test_the_sources_examples_run(name):
    assert (
        doctest.testmod(importlib.import_module(name.removesuffix(".__init__")), optionflags=doctest.ELLIPSIS).failed
        == 0
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`]*`", "", FENCE.sub("", page.read_text(encoding="utf-8")))
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+\.\w+)[^)]*\)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []
