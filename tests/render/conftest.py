import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import symbounds

PROOF_FILES = Path(__file__).parent / "proof_files"


@pytest.fixture(scope="session")
def corrigendum():
    return symbounds.check(search=0)


@pytest.fixture(scope="session")
def verdicts():
    return symbounds.check(PROOF_FILES / "verdicts.py", search=0)


@pytest.fixture(scope="session")
def awkward():
    return symbounds.check(PROOF_FILES / "awkward.py", search=0)


@pytest.fixture(scope="session")
def chains():
    return symbounds.check(PROOF_FILES / "chains.py", search=0)


@pytest.fixture(params=["corrigendum", "verdicts", "awkward", "chains"])
def report(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def tool():
    """The path of a program. Without it a test is skipped, except in CI, where it fails."""

    def find(name):
        found = shutil.which(name)
        if not found:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
        return found

    return find


@pytest.fixture
def run(tmp_path):
    """Run the command in a process of its own, in the test's folder."""

    def command(*arguments, stdout=subprocess.PIPE, **environment):
        return subprocess.run(
            [sys.executable, "-m", "symbounds", *map(str, arguments)],
            cwd=tmp_path,
            env=os.environ | environment,
            stdout=stdout,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            timeout=120,
            check=False,
        )

    return command
