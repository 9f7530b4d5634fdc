"""From paths to derivations, and to their report. A proof file is Python, and loading it runs it."""

import importlib
import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from symbounds.collecting import seldom_collecting
from symbounds.derivation import register
from symbounds.derivation.counterexamples import SHORT_SEARCH
from symbounds.derivation.loading.folders import python_files
from symbounds.derivation.loading.running import Run, built, derivations_in, run
from symbounds.derivation.loading.scanning import FileScanner
from symbounds.derivation.results import Omission, Report, Section
from symbounds.derivation.steps import Derivation, Step
from symbounds.errors import InputError

BUNDLED = Path(importlib.import_module("symbounds.proofs").__path__[0]).resolve()
_PACKAGES = {"symbounds.proofs": BUNDLED, "symbounds.library": Path(__file__).resolve().parents[2] / "library"}
PathLike = str | os.PathLike[str]


class Loaded(NamedTuple):
    """`imported` were made by the author's other files, as these imported them."""

    derivations: list[Derivation]
    imported: list[Derivation]
    passed_over: list[Omission]

    def report(self, sections: Iterable[Section]) -> Report:
        """From a section for each derivation, own and then imported. An imported step shows only if it fails."""
        found, own = list(sections), len(self.derivations)
        surprises = (replace(s, steps=tuple(step for step in s.steps if not step.ok)) for s in found[own:])
        return Report((*found[:own], *(section for section in surprises if section.steps)), tuple(self.passed_over))


def load(*paths: PathLike) -> list[Derivation]:
    """The derivations that these files and folders make; with no path, those of the bundled corrigendum."""
    return find(*paths).derivations


@seldom_collecting()
def check(
    *paths: PathLike,
    search: float = SHORT_SEARCH,
    timeout: float | None = None,
    progress: Callable[[Step], None] | None = None,
) -> Report:
    """The verdict on every step of these proof files; with no path, on the bundled corrigendum.

    `timeout` is the most seconds for each step, 10 by default, and covers the `search` for a counterexample.
    """
    found = find(*paths)
    derivations = (*found.derivations, *found.imported)
    return found.report(section for d in derivations for section in d.check(search, progress, timeout).sections)


@seldom_collecting()
def find(*paths: PathLike) -> Loaded:
    """As `load`, with the rest of what a report needs."""
    scanner, omissions = FileScanner(), list[Omission]()
    located = {given: _located(given) for given in paths or [BUNDLED / "corrigendum"]}
    listed = {given: python_files(path, omissions) for given, path in located.items()}
    files = {file.resolve(): file for found in listed.values() for file in found}
    named = {path.resolve() for path in located.values()}
    wanted = [f for f in files if f in named or _bundled_name(f) or scanner.may_make_steps(files[f])]
    runs = _runs({file: files[file] for file in wanted}, scanner)
    made = {file: runs[file].made.get(file, []) for file in wanted}
    for given, found in listed.items():
        if not any(made.get(file.resolve()) for file in found):
            raise InputError(f"{given}: there is no Derivation with a step here")
    own = {derivation: None for file in wanted for derivation in made[file]}
    # A file that imports derivations, as a package's __init__.py may, puts them in order.
    ordered = {d: None for file in wanted for d in (*_mentioned(runs[file], file), *made[file]) if d in own}
    others = {file: found for done in runs.values() for file, found in done.made.items() if not made.get(file)}
    imported = {derivation: None for found in others.values() for derivation in found if derivation not in own}
    helpers = {helper for file in wanted if made[file] for helper in runs[file].modules}
    for file in files:
        if not (made.get(file) or file in helpers or _bundled_name(file)):
            reason = "it made no steps" if file in made else "no step is written in it, so it was not run"
            omissions.append(Omission(str(files[file]), reason))
    return Loaded(list(ordered), list(imported), list(dict.fromkeys(omissions)))


def _located(given: PathLike) -> Path:
    """`symbounds.proofs.NAME` and `symbounds.library.NAME` name what is bundled, wherever the package is installed."""
    if not isinstance(given, str | os.PathLike) or not os.fspath(given):
        raise InputError(f"a path is needed, not {given!r}")
    path, parts = Path(given), os.fspath(given).split(".")
    if not os.path.exists(path) and (folder := _PACKAGES.get(".".join(parts[:2]))):
        bundled = folder.joinpath(*parts[2:])
        path = next((p for p in (bundled, bundled.with_suffix(".py")) if p.exists()), path)
    if not os.path.exists(path):
        raise InputError(f"{path}: there is no such file or folder")
    if not path.is_dir() and not (path.is_file() and path.suffix.lower() == ".py"):
        raise InputError(f"{path}: a proof file is a Python file, whose name ends in .py")
    return path.absolute()


def _bundled_name(file: Path) -> str | None:
    for package, folder in _PACKAGES.items():
        if file.is_relative_to(folder):
            return ".".join((package, *file.relative_to(folder).with_suffix("").parts)).removesuffix(".__init__")
    return None


def _runs(files: dict[Path, Path], scanner: FileScanner) -> dict[Path, Run]:
    """Each file is run with imports of its own, unless it was run already as one of another's imports."""
    runs: dict[Path, Run] = {}
    imports = {file: () if _bundled_name(file) else scanner.local_imports(files[file]) for file in files}
    for file in sorted(files, key=lambda file: -len(imports[file])):
        if file in runs:
            continue
        if name := _bundled_name(file):
            module = importlib.import_module(name)
            runs[file] = Run({file: built(register.BUNDLED.get(str(module.__file__), {}), file)}, {file: vars(module)})
        else:
            done = run(files[file], scanner)
            covered = (other for other in imports[file] if other in done.modules and not scanner.script_part(other))
            runs = dict.fromkeys((file, *covered), done) | runs
    return runs


def _mentioned(done: Run, file: Path) -> list[Derivation]:
    found = (derivation for value in done.modules[file].values() for derivation in derivations_in(value))
    return [derivation for derivation in found if derivation not in done.made.get(file, ())]
