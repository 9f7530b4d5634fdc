"""An application in one of the areas takes at most 25 lines. A longer one shows that the library lacks something."""

from pathlib import Path

import pytest

PROOFS = Path(__file__).parents[2] / "proofs"


@pytest.mark.parametrize("area", ["processes", "suprema", "densities", "entropy", "vectors"])
def test_each_application_is_short(area):
    files = [file for file in (PROOFS / area).glob("*.py") if not file.name.startswith("flawed")]
    assert max(len(file.read_text(encoding="utf-8").splitlines()) for file in files) <= 25
