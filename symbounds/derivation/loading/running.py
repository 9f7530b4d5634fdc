"""Running one proof file, with its own helpers and as they all read now. Python's modules are left as they were."""

import ast
import importlib
import linecache
import os
import sys
import threading
import traceback
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, NamedTuple

from symbounds.derivation.loading.scanning import FileScanner, roots
from symbounds.derivation.register import recording
from symbounds.derivation.steps import Derivation, Step
from symbounds.errors import InputError, SymboundsError

# A file of the author's with one of these names is run like any other, but it is not what `import` gives.
_NEEDED = {*sys.stdlib_module_names, "__main__", "symbounds", "sympy", "mpmath", "z3", "flint", "numpy", "lark"}
_ONE_AT_A_TIME = threading.RLock()


class Run(NamedTuple):
    """By the real path of each of the author's files that ran: the derivations that it made, and its globals."""

    made: dict[Path, list[Derivation]]
    modules: dict[Path, dict[str, Any]]


def run(file: Path, scanner: FileScanner) -> Run:
    finder, real = _Finder(roots(file)), file.resolve()
    with _ONE_AT_A_TIME, finder.in_use(scanner.names_imported(file)), recording() as recorded:
        with _blaming(file, finder.modules):
            finder.execute(real)
            if statements := scanner.script_part(file):
                _as_a_script(compile(ast.Module(statements, []), real, "exec", dont_inherit=True), finder.modules[real])
        made = {Path(name).resolve(): proofs for name, proofs in list(recorded.items())}
        return Run({name: built(made[name], name) for name in made if name in finder.modules}, finder.modules)


def _as_a_script(code: CodeType, names: dict[str, Any]) -> None:
    """A script may read its arguments, and may end by exiting with its own verdict."""
    arguments, sys.argv = sys.argv, [code.co_filename]
    try:
        with suppress(SystemExit):
            exec(code, names)
    finally:
        sys.argv = arguments


def forget_other_helpers(file: Path) -> None:
    """For pytest, which imports files itself: drop the modules that have the name of a file beside this one."""
    siblings = {sibling.stem: sibling.resolve() for sibling in file.parent.glob("*.py") if sibling != file}
    loaded = {name: getattr(sys.modules.get(name), "__file__", None) for name in siblings.keys() - _NEEDED}
    foreign = {name for name, source in loaded.items() if source and Path(source).resolve() != siblings[name]}
    if foreign and (scanner := FileScanner()).may_make_steps(file):
        _removed(foreign & scanner.names_imported(file))


def built(proofs: Iterable[Any], file: Path) -> list[Derivation]:
    """The derivations behind what the register holds: a theorem's is made only when it is asked for."""
    with _blaming(file, [file]):
        return list(dict.fromkeys(proof if isinstance(proof, Derivation) else proof() for proof in list(proofs)))


def derivations_in(value: Any) -> list[Derivation]:
    """Only types are looked at: `isinstance` would wake the lazy proxies that other packages leave in modules."""
    values = value.values() if type(value) is dict else value if type(value) in (list, tuple) else [value]
    return [v.derivation if type(v) is Step else v for v in values if type(v) in (Derivation, Step)]


@contextmanager
def _blaming(file: Path, authors: Iterable[Path]) -> Iterator[None]:
    """Any failure becomes an `InputError` at the last line of the author's own that was running."""
    try:
        yield
    except SyntaxError as error:
        raise InputError(f"{error.filename or file}:{error.lineno or 1}: not valid Python: {error.msg}") from None
    except (Exception, SystemExit) as error:
        cause = str(error) if isinstance(error, SymboundsError) else f"{type(error).__name__}: {error}"
        frames = [f for f in traceback.extract_tb(error.__traceback__) if Path(f.filename).resolve() in authors]
        raise InputError(f"{f'{frames[-1].filename}:{frames[-1].lineno}' if frames else file}: {cause}") from error


class _Loader(SourceFileLoader):
    """Never uses compiled code, which goes stale when a file is saved twice in a second at one length."""

    def __init__(self, name: str, path: str, modules: dict[Path, dict[str, Any]]) -> None:
        super().__init__(name, path)
        self.modules = modules

    def get_code(self, fullname: str) -> CodeType:
        linecache.cache.pop(self.path, None)
        return compile(self.get_data(self.path), self.path, "exec", dont_inherit=True)

    def exec_module(self, module: ModuleType) -> None:
        self.modules[Path(self.path).resolve()] = vars(module)
        super().exec_module(module)


class _Finder:
    """Finds the author's modules, first in the file's own folders, and forgets them afterwards."""

    def __init__(self, folders: list[Path]) -> None:
        self.folders = folders
        self.modules: dict[Path, dict[str, Any]] = {}
        self.packages: set[str] = set()
        self.usual_path: list[str] = []

    @contextmanager
    def in_use(self, imports: set[str]) -> Iterator[None]:
        nearby = {Path(entry).stem for folder in self.folders for entry in os.listdir(folder)}
        loaded = {name: module for name in (nearby | imports) - _NEEDED if (module := sys.modules.get(name))}
        specs = {name: getattr(module, "__spec__", None) for name, module in loaded.items()}
        stale = {name for name, spec in specs.items() if spec and self._is_authors(spec)}
        stale |= {name for name in loaded.keys() & nearby & imports if self.find_spec(name, None)}
        hidden, self.usual_path = _removed(stale), list(sys.path)
        importlib.invalidate_caches()
        sys.meta_path.insert(0, self)
        try:
            yield
        finally:
            sys.meta_path.remove(self)
            sys.path[:] = self.usual_path
            _removed(self.packages)
            sys.modules.update(hidden)

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        package = name.partition(".")[0]
        if package in _NEEDED or (path is not None and package not in self.packages):
            return None
        spec = PathFinder.find_spec(name, self._search_path() if path is None else path)
        if spec is None or (path is None and not self._is_authors(spec)):
            return None
        self.packages.add(package)
        if isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Loader(name, spec.loader.path, self.modules)
        return spec

    def execute(self, file: Path) -> None:
        """Run the file as a module, after the packages that it is in."""
        parts = list(file.relative_to(self.folders[0]).with_suffix("").parts)
        source = self.folders[0]
        name = ""
        for part in parts[:-1] if file.name == "__init__.py" else parts:
            source /= part
            name = f"{name}.{part.replace('.', '_')}".lstrip(".")
            while "." not in name and (name in _NEEDED or name in sys.modules):
                name += "_"
            own = source / "__init__.py" if source in file.parents else file
            if own.resolve() not in self.modules:
                loader = _Loader(name, str(own), self.modules)
                spec = spec_from_file_location(name, own, loader=loader)
                self.packages.add(name.partition(".")[0])
                sys.modules[name] = module_from_spec(spec)  # type: ignore[arg-type]
                loader.exec_module(sys.modules[name])

    def _search_path(self) -> list[str]:
        """As for a script: what the file has put first itself, then its folders, then the rest."""
        usual = self.usual_path
        start = next((k for k in range(len(sys.path)) if sys.path[k : k + len(usual)] == usual), 0)
        return [*sys.path[:start], *map(str, self.folders), *sys.path[start:]]

    def _is_authors(self, spec: ModuleSpec) -> bool:
        """Whether a top-level module is Python source that no installer has put where it is."""
        places = [*(spec.submodule_search_locations or ()), *([spec.origin] if spec.has_location else [])]
        if not places or not (spec.origin or ".py").endswith(".py"):
            return False
        folder = Path(str(places[0])).parent
        is_installed = folder.name in ("site-packages", "dist-packages") or any(folder.glob("*.dist-info"))
        return folder in self.folders or not is_installed


def _removed(packages: set[str]) -> dict[str, ModuleType]:
    return {name: sys.modules.pop(name) for name in list(sys.modules) if name.partition(".")[0] in packages}
