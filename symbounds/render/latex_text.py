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
∘\circ •\bullet ✓\checkmark ✗\times 𝟙\mathbf{1} ⁄/ ∞\infty
"""
_MATH = {pair[0]: pair[1:] for pair in _SYMBOLS.split()}
_MARKS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"
_ACCENTS = dict(zip(_MARKS, "`'^~=u.\"rHvc", strict=True))
_LETTER = re.compile(f".[{_MARKS}]{{,2}}")
_LONGEST_RUN = 12


def text_latex(text: str, *, breaks: bool = True) -> str:
    """A character that pdflatex has no glyph for is given by its number, as [U+6570]."""
    words = re.split(r"\s+", unicodedata.normalize("NFD", text).replace("=\u0338", "≠").replace("∈\u0338", "∉"))
    source = " ".join(_word(printable(word)) for word in words)
    return source if breaks else source.replace(r"\allowbreak{}", "")


def _word(word: str) -> str:
    """A long word may break after a colon, or else wherever it has run for `_LONGEST_RUN` ems."""
    source, before, run = "", " ", 0.0
    for base, *marks in _LETTER.findall(word):
        letter = _character(base)
        for mark in marks:
            letter = f"\\{_ACCENTS[mark]}{{{letter}}}"
        if run >= _LONGEST_RUN or (before == ":" and len(word) > 16):
            source, run = source + r"\allowbreak{}", 0
        elif (before[-1] == letter[0] and letter[0] in "-,'`") or (before in "!?" and letter[0] == "`"):
            source += "{}"  # no ligature
        width = 5 * letter.count("U+") or (0.55 if base.isascii() and base not in "mw" and not base.isupper() else 1)
        source, before, run = source + letter, letter, run + width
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
