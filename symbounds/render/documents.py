"""Documents from Python: as a string, or as a file that is replaced whole or not at all."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from symbounds.derivation.loading import PathLike, check
from symbounds.derivation.results import Report
from symbounds.derivation.steps import Derivation
from symbounds.errors import InputError
from symbounds.notation.printing import OPERATOR_MACROS
from symbounds.notation.printing.glossary import Glossary
from symbounds.render.files import write_whole
from symbounds.render.latex import LatexWriter
from symbounds.render.markdown import MarkdownWriter
from symbounds.render.outline import chapters
from symbounds.render.page import PageWriter
from symbounds.render.writer import Options, Writer

Source = Report | Derivation | PathLike
_WRITERS: dict[str, type[Writer]] = {"tex": LatexWriter, "md": MarkdownWriter, "html": PageWriter}


def document(source: Source | Iterable[Source], format: str, **options: Any) -> str:
    """The document, in the format "tex", "md" or "html", for reports, derivations or paths of proof files.

    The options are `title`, `macros` and `fragment`, and for LaTeX also `width`, `renumber` and `preamble`.
    """
    chosen = checked_options(format, options)
    report = _report(source)
    if chosen.macros:
        nodes = [node for step in report.steps for formula in step.formulas for node in formula.walk()]
        names = {n.value for n in nodes if n.op == "var"} | {n.alias[0].name for n in nodes if n.alias}
        names |= OPERATOR_MACROS.keys()
        if strays := sorted(chosen.macros.keys() - names):
            raise InputError(f"there is a macro for {strays[0]!r}, but the names here are {', '.join(sorted(names))}")
    with report.naming(chosen.macros) as naming:
        return _WRITERS[format](chapters(report, Glossary(naming, in_full=True)), chosen, report.passed_over).document()


def write(source: Source | Iterable[Source], path: PathLike, **options: Any) -> None:
    """Write `document` to a file, in the format that its ending names."""
    write_whole(path, document(source, format_of(path), **options).encode())


def is_current(source: Source | Iterable[Source], path: PathLike, **options: Any) -> bool:
    """Whether the file is there, and holds what `write` would put in it, line endings aside."""
    content = document(source, format_of(path), **options)
    return Path(path).exists() and read_text(path) == content


def read_text(path: PathLike) -> str:
    try:
        return Path(path).read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def format_of(path: PathLike) -> str:
    """The format that a file's ending names, if a file can be there."""
    file = Path(path)
    if file.suffix[1:].lower() not in _WRITERS:
        raise InputError(f"{path}: the name must end in .tex, .md or .html, which sets the format")
    if os.path.isdir(file) or not os.path.isdir(file.parent):
        raise InputError(
            f"{path}: {'this is a folder' if os.path.isdir(file) else f'there is no folder {file.parent}'}"
        )
    return file.suffix[1:].lower()


def checked_options(format: str, options: dict[str, Any]) -> Options:
    if format not in _WRITERS:
        raise InputError(f"the format is tex, md or html, not {format!r}")
    if strays := sorted(options.keys() - Options.__dataclass_fields__.keys()):
        raise InputError(f"there is no option {strays[0]!r}: the options are {', '.join(Options.__dataclass_fields__)}")
    chosen = Options(**options)
    if format != "tex" and (chosen.width is not None or chosen.renumber or chosen.preamble):
        raise InputError("width, renumber and preamble are options for LaTeX alone")
    if chosen.fragment and chosen.preamble:
        raise InputError("a fragment has no preamble: define the macros in the document that inputs it")
    if chosen.width is not None and not 150 <= chosen.width <= 2000:
        raise InputError(f"the width is that of a line in points, from 150 to 2000, not {chosen.width}")
    for name, macro in chosen.macros.items():
        if not isinstance(macro, str) or not macro.strip() or not macro.isprintable() or not _is_balanced(macro):
            raise InputError(f"the macro for {name!r} must be one line of LaTeX whose braces match, not {macro!r}")
    return chosen


def _is_balanced(macro: str) -> bool:
    bare = macro.replace(r"\{", "").replace(r"\}", "")
    return bare.count("{") == bare.count("}")


def _report(source: Source | Iterable[Source]) -> Report:
    if isinstance(source, Report):
        return source
    if isinstance(source, Derivation):
        return source.check()
    if isinstance(source, str | os.PathLike):
        return check(source)
    if not isinstance(source, Iterable):
        raise InputError(f"a report, a derivation or a path is needed, not a {type(source).__name__}")
    parts = list(map(_report, source))
    sections = tuple(section for part in parts for section in part.sections)
    return Report(sections, tuple(omission for part in parts for omission in part.passed_over))
