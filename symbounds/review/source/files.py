"""The files of a paper, from a folder or an archive. Nothing outside them can be read."""

import gzip
import io
import posixpath
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from symbounds.errors import InputError

MAX_TEXT_BYTES = 20 * 2**20
MAX_UNPACKED_BYTES = 500 * 2**20
MAX_MEMBERS = 10_000

MARKDOWN = (".md", ".markdown", ".txt", ".qmd", ".rmd")
_TEX = (".tex", ".ltx", ".latex")
_SOURCES = (*_TEX, *MARKDOWN, ".sty", ".cls", ".def", ".inc", ".cfg", ".clo", "")
_DOCUMENT = re.compile(r"^[^%\n]*\\document(?:class|style)(?![^\n]*\{(?:subfiles|standalone)\})", re.MULTILINE)
_USUAL_ENTRIES = ("main", "paper", "ms", "arxiv")


@dataclass(frozen=True)
class Files:
    """`entry` and the names that `content` takes are relative to the paper's root."""

    entry: str
    content: Callable[[str], bytes | None]

    def read(self, name: str) -> str | None:
        """The text of a file named from the entry file's folder, or None if the paper has no such file."""
        path = posixpath.normpath(posixpath.join(posixpath.dirname(self.entry), name))
        data = None if path.startswith(("/", "../")) or "\0" in path else self.content(path)
        if data is not None and b"\0" in data:
            raise InputError(f"{name} is not UTF-8 text: save it as UTF-8")
        return None if data is None else _decoded(data)


def open_paper(path: Path) -> Files:
    try:
        if path.is_dir():
            content = _folder(path)
            names = [file.relative_to(path).as_posix() for file in _nearest_sources(path)]
            return Files(_entry(path, names, content), content)
        with path.open("rb") as file:
            magic = file.read(262)
        if magic.startswith(b"%PDF"):
            raise InputError(f"{path} is a PDF: give the paper's LaTeX source")
        if magic.startswith((b"\x1f\x8b", b"PK\x03\x04")) or magic[257:] == b"ustar":
            members = _unpacked(path, magic)
            return Files(_entry(path, list(members), members.get), members.get)
        # The file that was asked for may itself be a link.
        return Files(path.name, lambda name: _limited(path) if name == path.name else _folder(path.parent)(name))
    except (tarfile.TarError, zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(f"cannot unpack {path}: {error}") from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}") from None


def _decoded(data: bytes) -> str:
    return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig", errors="replace").read()


def _folder(root: Path) -> Callable[[str], bytes | None]:
    def content(name: str) -> bytes | None:
        try:
            file = (root / name).resolve()
            return _limited(file) if file.is_relative_to(root.resolve()) and file.is_file() else None
        except (OSError, RuntimeError):
            return None

    return content


def _limited(file: Path) -> bytes:
    with file.open("rb") as stream:
        return _at_most(stream, MAX_TEXT_BYTES, file.name)


def _at_most(stream: IO[bytes] | gzip.GzipFile, size: int, name: str) -> bytes:
    data = stream.read(size + 1)
    if len(data) > size:
        raise InputError(f"{name}: a paper may have at most {MAX_TEXT_BYTES >> 20} MB of text")
    return data


def _nearest_sources(root: Path) -> list[Path]:
    """The files that could be the entry, down to three folders deep."""
    files = (file for depth in range(3) for file in sorted(root.glob("*/" * depth + "*")))
    return [file for file in files if file.suffix.lower() in (*_TEX, *MARKDOWN)]


def _unpacked(path: Path, magic: bytes) -> dict[str, bytes]:
    """The source files of an archive. They stay in memory, so no name in it can reach the disk."""
    members: dict[str, bytes] = {}
    room, total = MAX_TEXT_BYTES, 0
    for count, (name, size, opened) in enumerate(_members(path, magic), 1):
        total += size
        if count > MAX_MEMBERS or total > MAX_UNPACKED_BYTES:
            raise InputError(f"{path}: an archive may hold {MAX_MEMBERS} files and {MAX_UNPACKED_BYTES >> 20} MB")
        name = posixpath.normpath(name)
        hidden = name.startswith(("/", "../", "__MACOSX/")) or posixpath.basename(name).startswith(".")
        if posixpath.splitext(name)[1].lower() in _SOURCES and not hidden and (stream := opened()):
            members[name] = _at_most(stream, room, str(path))
            room -= len(members[name])
    return members


def _members(path: Path, magic: bytes) -> Iterator[tuple[str, int, Callable[[], IO[bytes] | gzip.GzipFile | None]]]:
    if magic.startswith(b"PK"):
        with zipfile.ZipFile(path) as zipped:
            for info in zipped.infolist():
                yield info.filename, info.file_size, partial(zipped.open, info)
        return
    with gzip.open(path) if magic.startswith(b"\x1f\x8b") else path.open("rb") as stream:
        is_tar = stream.read(262)[257:] == b"ustar"
        stream.seek(0)
        if not is_tar:
            yield path.name.removesuffix(".gz").removesuffix(".tex") + ".tex", 0, lambda: stream
            return
        with tarfile.open(fileobj=stream, mode="r:") as tar:
            for member in tar:
                yield member.name, member.size, partial(tar.extractfile, member) if member.isfile() else lambda: None


def _entry(paper: Path, names: list[str], content: Callable[[str], bytes | None]) -> str:
    r"""The file with a \documentclass that is nearest the root, or else the only source."""
    tex = [name for name in names if name.lower().endswith(_TEX)]
    texts = {name: _decoded(content(name) or b"") for name in tex}
    found = [name for name in tex if _DOCUMENT.search(texts[name])] or tex
    found = found or [name for name in names if name.lower().endswith(MARKDOWN)]
    if not found:
        raise InputError(f"{paper} has no .tex or Markdown file")
    depth = min(name.count("/") for name in found)
    found = [name for name in found if name.count("/") == depth]
    usual = [name for name in found if Path(name).stem.lower() in _USUAL_ENTRIES]
    if len(usual or found) == 1:
        return (usual or found)[0]
    if paper.is_dir():
        raise InputError(f"{paper} has several papers ({', '.join(found[:5])}): give the path of one")
    # An archive's files cannot be named on the command line, and its other documents are mostly letters and templates.
    return max(found, key=lambda name: (texts.get(name, "").count("\\input"), len(content(name) or b"")))
