"""What can be told of a Python file without running it: what it imports, and whether it may make steps."""

import ast
import re
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path

from symbounds.errors import InputError
from symbounds.terms.caching import cached_property

_SOURCES = {"Derivation", "theorem"}
_METHODS = {"step", "chain", "bounds"}
_IS_SCRIPT = ("__name__ == '__main__'", "'__main__' == __name__")
_LOOKS_LIKE_A_PROOF = re.compile(rb"symbounds|Derivation|\.step\(\s*f?['\"]")


def roots(file: Path) -> list[Path]:
    """Where the file's imports are looked for: above its package if it has one, beside it, and beside a link to it."""
    top = folder = file.resolve().parent
    while (top / "__init__.py").exists() and top.parent != top:
        top = top.parent
    return list(dict.fromkeys((top, folder, file.parent.resolve())))


class _Source:
    def __init__(self, file: Path) -> None:
        try:
            content = file.read_bytes()
            with warnings.catch_warnings(action="ignore"):
                self.tree = ast.parse(content)
            self.is_broken_proof = False
        except OSError as error:
            raise InputError(f"cannot read {file}: {error.strerror}") from None
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            self.tree, self.is_broken_proof = ast.parse(""), bool(_LOOKS_LIKE_A_PROOF.search(content))

    @cached_property
    def imports(self) -> list[tuple[int, str]]:
        """Each dotted name that may be a module, after the number of dots before it."""
        found = []
        for node in ast.walk(self.tree):
            if isinstance(node, ast.Import):
                found += [(0, alias.name) for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                found += [(node.level, f"{node.module or ''}.{alias.name}".lstrip(".")) for alias in node.names]
        return found


class FileScanner:
    """Reads each file once. Make a new one for each load, as files change."""

    def __init__(self) -> None:
        self._sources: dict[Path, _Source] = {}
        self._imports: dict[Path, list[Path]] = {}

    def local_imports(self, file: Path) -> list[Path]:
        """The file, and the author's files that it imports, directly or not."""
        if file not in self._imports:
            found, folders = [file.resolve()], roots(file)
            packages = (folder for folder in found[0].parents if folders[0] in folder.parents)
            found += [init for folder in packages if (init := folder / "__init__.py") != found[0]]
            for importer in found:  # It grows.
                for level, name in self._source(importer).imports:
                    starts = importer.parents[level - 1 : level] if level else folders
                    found += [module for module in dict.fromkeys(_modules(starts, name)) if module not in found]
            self._imports[file] = found
        return self._imports[file]

    def names_imported(self, file: Path) -> set[str]:
        """The top-level modules that the file and its helpers ask for."""
        imports = (found for module in self.local_imports(file) for found in self._source(module).imports)
        return {name.partition(".")[0] for level, name in imports if not level}

    def may_make_steps(self, file: Path) -> bool:
        """Whether it makes a derivation, writes a step, or uses a function of its helpers that does."""
        source = self._source(file.resolve())
        return source.is_broken_proof or _makes_steps(source.tree, self._makers(file))

    def script_part(self, file: Path) -> list[ast.stmt]:
        """What stands under `if __name__ == "__main__":`, if that may make steps."""
        body = self._source(file.resolve()).tree.body
        guards = [node for node in body if isinstance(node, ast.If) and ast.unparse(node.test) in _IS_SCRIPT]
        statements = [statement for guard in guards for statement in guard.body]
        return statements if statements and _makes_steps(ast.Module(statements, []), self._makers(file)) else []

    def _source(self, file: Path) -> _Source:
        if file not in self._sources:
            self._sources[file] = _Source(file)
        return self._sources[file]

    def _makers(self, file: Path) -> set[str]:
        """The names that lead to steps. Only where there is a derivation is `x.step(a, b)` not an optimiser's."""
        trees = [self._source(module).tree for module in self.local_imports(file)]
        nodes = [node for tree in trees for node in ast.walk(tree)]
        definitions = [node for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)]
        lambdas = [node for node in nodes if isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda)]
        bodies = [*((node.name, node) for node in definitions), *((ast.unparse(n.targets[0]), n) for n in lambdas)]
        aliases = [node for node in nodes if isinstance(node, ast.alias) and node.asname]
        makers = {"Derivation"}
        if "symbounds" in self.names_imported(file) and any(_name(node) in _SOURCES for node in nodes):
            makers |= _SOURCES | {f".{method}" for method in _METHODS}
        while True:
            more = {name for name, body in bodies if name not in makers and _makes_steps(body, makers)}
            more |= {str(alias.asname) for alias in aliases if alias.name in makers}
            if more <= makers:
                own = [node for node in trees[0].body if isinstance(node, ast.FunctionDef)]
                return makers - {node.name for node in own if not _makes_steps(node, makers - {node.name})}
            makers |= more


def _modules(starts: Iterable[Path], name: str) -> Iterator[Path]:
    for folder in starts:
        for part in name.split("."):
            yield from (
                file.resolve() for file in (folder / f"{part}.py", folder / part / "__init__.py") if file.is_file()
            )
            folder /= part


def _name(node: ast.AST) -> str | None:
    return getattr(node, "id", None) or getattr(node, "attr", None) or getattr(node, "name", None)


def _makes_steps(tree: ast.AST, makers: set[str]) -> bool:
    for node in ast.walk(tree):
        called = [node.func] if isinstance(node, ast.Call) else getattr(node, "decorator_list", [])
        is_passed_on = isinstance(node, ast.Name) and node.id in makers and node.id not in _SOURCES
        if is_passed_on or any(_name(function) in makers and _name(function) not in _METHODS for function in called):
            return True
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.func.attr in _METHODS:
            first = node.args[0] if node.args else None
            has_label = isinstance(first, ast.JoinedStr) or isinstance(getattr(first, "value", None), str)
            has_claim = len(node.args) + len(node.keywords) > 1 or isinstance(first, ast.Starred)
            if has_claim and (has_label or f".{node.func.attr}" in makers):
                return True
    return False
