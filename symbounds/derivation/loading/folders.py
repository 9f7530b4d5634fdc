"""The Python files in a folder."""

import os
from pathlib import Path

from symbounds.derivation.results import Omission
from symbounds.errors import InputError

_NEVER_PROOFS = {"__pycache__", ".git", ".hg", ".svn"}
_SIGNS_OF_AN_ENVIRONMENT = ("pyvenv.cfg", "conda-meta")


def python_files(path: Path, omissions: list[Omission]) -> list[Path]:
    """In order, through links and subfolders. What might hold a proof and is left out goes to `omissions`."""
    try:
        return _within(path, omissions, set()) if path.is_dir() else [path]
    except OSError as error:
        raise InputError(f"cannot read {error.filename}: {error.strerror}") from None


def _within(folder: Path, omissions: list[Omission], seen: set[Path]) -> list[Path]:
    if folder.resolve() in seen:
        return []
    seen.add(folder.resolve())
    files = []
    for entry in sorted(folder.iterdir(), key=lambda entry: (entry.name != "__init__.py", entry.name)):
        is_folder = entry.is_dir()
        if entry.name in _NEVER_PROOFS or not (is_folder or entry.suffix.lower() in (".py", ".ipynb")):
            continue
        if is_folder and any((entry / sign).exists() for sign in _SIGNS_OF_AN_ENVIRONMENT):
            omissions.append(Omission(str(entry), "it is a Python environment"))
        elif entry.name.startswith("."):
            if not is_folder or any(name.endswith(".py") for *_, names in os.walk(entry) for name in names):
                omissions.append(Omission(str(entry), "it is hidden"))
        elif is_folder:
            files += _within(entry, omissions, seen)
        elif entry.suffix.lower() == ".ipynb":
            omissions.append(Omission(str(entry), "it is a notebook"))
        elif entry.is_file():
            files.append(entry)
        else:
            raise InputError(f"cannot read {entry}: it is a broken link, or not an ordinary file")
    return files
