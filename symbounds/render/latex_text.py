"""Any text as ASCII LaTeX that pdflatex can set and break, whatever the font encoding."""

import re
import unicodedata

from symbounds.errors import printable
from symbounds.notation.printing import escape_latex, spell

_LETTERS = "ss ae AE oe OE o O l L S P dag"
_TEXT = {
    **{c: f"{{{c}}}" for c in "[]"},
    **dict(zip("–—‘’“”„«»‹›", ("--", "---", "`", "'", "``", "''", ",,", "``", "''", "`", "'"), strict=True)),
    **dict(zip("ßæÆœŒøØłŁ§¶†", (f"\\{name}{{}}" for name in _LETTERS.split()), strict=True)),
    "`": r"\`{}",
    '"': "{''}",
    "…": r"\dots{}",
}
_SYMBOLS = r"""
≤\le ≥\ge ≠\ne ≈\approx ≪\ll ≫\gg ∼\sim ≡\equiv ∝\propto −- ±\pm ∓\mp ×\times ·\cdot ⋅\cdot ÷\div √\surd ‖\| ∥\|
∣\mid ∈\in ∉\notin ⊂\subset ⊆\subseteq ∪\cup ∩\cap ∅\emptyset ∀\forall ∃\exists ¬\neg ∧\wedge ∨\vee →\to ←\gets
↔\leftrightarrow ↦\mapsto ⇒\Rightarrow ⇔\Leftrightarrow ⟹\Longrightarrow ⟺\Longleftrightarrow ∑\sum ∏\prod ∫\int
∂\partial ∇\nabla ⊗\otimes ⊥\perp ⊢\vdash ⌊\lfloor ⌋\rfloor ⌈\lceil ⌉\rceil ⟨\langle ⟩\rangle ′{}' °{}^\circ
∘\circ •\bullet ✓\checkmark ✗\times 𝟙\mathbf{1} ⁄/
"""
_MATH = {pair[0]: pair[1:] for pair in _SYMBOLS.split()}
_MARKS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"
_ACCENTS = dict(zip(_MARKS, "`'^~=u.\"rHvc", strict=True))
_LONGEST_WORD = 14


def text_latex(text: str, *, breaks: bool = True) -> str:
    """A character that pdflatex has no glyph for is given by its number, as [U+6570]."""
    words = re.split(r"\s+", unicodedata.normalize("NFD", text).replace("=\u0338", "≠").replace("∈\u0338", "∉"))
    source = " ".join(_word(printable(word)) for word in words)
    return source if breaks else source.replace(r"\allowbreak{}", "")


def _word(word: str) -> str:
    letters = [_letter(found[0], found[1:]) for found in re.findall(r".[\u0300-\u036f]*", word)]
    ordinary = (len(word) <= _LONGEST_WORD and word.isascii()) or re.fullmatch(r"\W?\w[a-z]{,19}\W?", word, re.ASCII)
    source, run = "", 0.0
    for before, letter in zip(["", *letters], letters, strict=False):
        if not ordinary and run >= _LONGEST_WORD:
            source, run = source + r"\allowbreak{}", 0
        elif (before[-1:] == letter[0] and letter[0] in "-,'`") or (before in ("!", "?") and letter[0] == "`"):
            source += "{}"  # no ligature
        source, run = source + letter, run + (8 if "U+" in letter else 1)
    return source


def _letter(base: str, marks: str) -> str:
    source = _character(base)
    for mark in marks:
        source = f"\\{_ACCENTS[mark]}{{{source}}}" if mark in _ACCENTS else source + _by_number(mark)
    return source


def _character(c: str) -> str:
    if c in _TEXT or c.isascii():
        return _TEXT.get(c) or escape_latex(c)
    kind, plain = unicodedata.decomposition(c).partition(" ")[0], unicodedata.normalize("NFKD", c)
    if kind in ("<super>", "<sub>"):
        return rf"\text{kind[1:-1]}script{{{text_latex(plain)}}}"
    symbol = _MATH.get(c) or spell(c).latex
    if "[U" not in symbol:
        return rf"\ensuremath{{{symbol}}}"
    return text_latex(plain) if plain != c else _by_number(c)


def _by_number(c: str) -> str:
    return f"{{[U+{ord(c):04X}]}}"
