"""A paper's source as paragraphs, displays and steps. It runs no TeX and reads nothing outside the paper."""

import posixpath
from pathlib import Path

from symbounds.errors import InputError
from symbounds.review.source.blocks import Blocks
from symbounds.review.source.document import Display, Document, Environment, Fault, Prose, SourceStep, inline_formulas
from symbounds.review.source.expansion import Expansion
from symbounds.review.source.files import MARKDOWN, open_paper
from symbounds.review.source.markdown import as_tex
from symbounds.review.source.splitting import split
from symbounds.review.source.text import Place, Text

__all__ = [
    "Display",
    "Document",
    "Environment",
    "Fault",
    "Place",
    "Prose",
    "SourceStep",
    "Text",
    "inline_formulas",
    "load",
    "split",
]


def load(path: str | Path) -> Document:
    """Read a .tex file, a folder, a source archive, or Markdown. Raises `InputError` if there is no paper to read."""
    files = open_paper(Path(path))
    entry = posixpath.basename(files.entry)
    source = files.read(entry)
    if source is None:
        raise InputError(f"cannot read {path}")
    is_markdown = entry.lower().endswith(MARKDOWN) and r"\begin{document}" not in source
    expansion = Expansion(files, as_tex(source) if is_markdown else source)
    blocks = Blocks(expansion.tokens, expansion.theorems)
    return Document(entry, tuple(blocks.blocks), (*expansion.warnings, *blocks.warnings))
