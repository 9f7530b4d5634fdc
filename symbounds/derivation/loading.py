"""Finding the derivations in proof files. A proof file is Python, and loading it runs it."""

import importlib
import os
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

import symbounds
from symbounds.collecting import seldom_collecting
from symbounds.derivation.checking import SHORT_SEARCH
from symbounds.derivation.results import Report
from symbounds.derivation.steps import Derivation, Step
from symbounds.errors import InputError, SymboundsError

BUNDLED = Path(importlib.import_module("symbounds.proofs").__path__[0]).resolve()
PathLike = str | os.PathLike[str]


@seldom_collecting()
def load(*paths: PathLike) -> list[Derivation]:
    """The derivations that these files and folders define; with no path, those of the bundled corrigendum."""
    found: dict[Derivation, None] = {}
    for given in paths or [BUNDLED / "corrigendum"]:
        path = _resolved(Path(given))
        with _own_imports() as roots:
            own = [d for file in _files(path) for d in _derivations(_run(file, roots)) if _is_under(d, path)]
        if not any(derivation.steps for derivation in own):
            raise InputError(f"{given}: there is no Derivation with a step here")
        found.update(dict.fromkeys(own))
    return list(found)


def check(*paths: PathLike, search: float = SHORT_SEARCH, progress: Callable[[Step], None] | None = None) -> Report:
    """The verdict on every step of these proof files; with no path, on the bundled corrigendum."""
    return check_all(load(*paths), search, progress)


@seldom_collecting()
def check_all(derivations: Iterable[Derivation], search: float, progress: Callable[[Step], None] | None) -> Report:
    if not 0 <= search < float("inf"):
        raise InputError(f"search is a number of seconds that is not negative, not {search}")
    return Report(tuple(section for d in derivations for section in d.check(search, progress).sections))


def _resolved(path: Path) -> Path:
    """`symbounds.proofs.NAME` names a bundled proof, wherever the package is installed."""
    if not path.exists() and f"{path}.".startswith("symbounds.proofs."):
        bundled = BUNDLED.joinpath(*str(path).split(".")[2:])
        path = next((p for p in (bundled, bundled.with_suffix(".py")) if p.exists()), path)
    if not path.exists():
        raise InputError(f"{path}: there is no such file or folder")
    if not path.is_dir() and path.suffix != ".py":
        raise InputError(f"{path}: a proof file is a Python file, whose name ends in .py")
    return path.resolve()


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    entries = sorted(path.iterdir(), key=lambda entry: (entry.name != "__init__.py", entry.name))
    wanted = [e for e in entries if e.suffix == ".py" or (e.is_dir() and not (e / "pyvenv.cfg").exists())]
    return [file for e in wanted if e.name == "__init__.py" or e.name[0] not in "._" for file in _files(e)]


def _is_under(derivation: Derivation, path: Path) -> bool:
    return Path(derivation.location.file).resolve().is_relative_to(path)


def _derivations(module: ModuleType) -> list[Derivation]:
    values = [v for value in vars(module).values() for v in (value if isinstance(value, list | tuple) else [value])]
    return [v.derivation if isinstance(v, Step) else v for v in values if isinstance(v, Derivation | Step)]


def _run(file: Path, roots: list[Path]) -> ModuleType:
    try:
        return _imported(file, roots)
    except SyntaxError as error:
        raise InputError(f"{error.filename or file}:{error.lineno}: not valid Python: {error.msg}") from None
    except (Exception, SystemExit) as error:
        cause = str(error) if isinstance(error, SymboundsError) else f"{type(error).__name__}: {error}"
        raise InputError(f"{_place(error, file)}: {cause}") from error


def _place(error: BaseException, file: Path) -> str:
    """The last line of the author's own that was running."""
    package = Path(symbounds.__file__).resolve().parent
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        source = Path(frame.filename).resolve()
        if source == file or (source.parent == file.parent and source.parent != package and source.exists()):
            return f"{frame.filename}:{frame.lineno}"
    return str(file)


@contextmanager
def _own_imports() -> Iterator[list[Path]]:
    """Forgets the author's modules afterwards: they may change, and another folder may use the same names."""
    modules, search_path, roots = set(sys.modules), list(sys.path), list[Path]()
    try:
        yield roots
    finally:
        sys.path[:] = search_path
        for name in set(sys.modules) - modules:
            source = Path(getattr(sys.modules[name], "__file__", None) or os.devnull)
            if any(source.parent == root or source.is_relative_to(root / name.partition(".")[0]) for root in roots):
                del sys.modules[name]


def _imported(file: Path, roots: list[Path]) -> ModuleType:
    """As part of its package if it is in one, and able to import the files beside it."""
    if file.is_relative_to(BUNDLED):
        parts = ("symbounds", "proofs", *file.relative_to(BUNDLED).with_suffix("").parts)
        return importlib.import_module(".".join(parts).removesuffix(".__init__"))
    root = file.parent
    while (root / "__init__.py").exists() and root.parent != root:
        root = root.parent
    if root not in roots:
        roots.append(root)
        sys.path.append(str(root))
        importlib.invalidate_caches()
    name = ".".join(file.relative_to(root).with_suffix("").parts).removesuffix(".__init__")
    package = name if file.name == "__init__.py" else name.rpartition(".")[0]
    if package not in ("", name):
        _imported(file.with_name("__init__.py"), roots)
    if getattr(sys.modules.get(name), "__file__", None) == str(file):
        return sys.modules[name]
    module = ModuleType(name)
    module.__file__, module.__package__ = str(file), package
    if package == name:
        module.__path__ = [str(file.parent)]
    if name.partition(".")[0] not in sys.stdlib_module_names:
        sys.modules.setdefault(name, module)
    exec(compile(file.read_bytes(), str(file), "exec"), vars(module))
    return module
