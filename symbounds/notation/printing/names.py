"""One convention that spells a name both as text and as LaTeX: sigma, P_{W|Z}, Z_tilde, Lhat, F_cal, x_star, w'."""

import re
import unicodedata
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from symbounds.errors import printable

_GREEK = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi psi"
_CAPITALS = "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
_COMMANDS = {
    **dict(zip(_GREEK.split(), "αβγδϵζηθικλμνξπρστυϕχψ", strict=True)),
    **dict(zip(_CAPITALS.split(), "ΓΔΘΛΞΠΣΥΦΨΩ", strict=True)),
    "omega": "ω",
    "varepsilon": "ε",
    "varphi": "φ",
    "vartheta": "ϑ",
    "ell": "ℓ",
    "imath": "ı",
    "infty": "∞",
}
_LETTERS = {**_COMMANDS, "lam": "λ", "lamda": "λ", "eps": "ε", "epsilon": "ε", "phi": "φ"}
_LATEX_OF_LETTER = {letter: f"\\{name}" for name, letter in _COMMANDS.items()}
_ACCENTS = {"hat": "\u0302", "tilde": "\u0303", "bar": "\u0304", "dot": "\u0307", "check": "\u030c"}
_FONTS = {
    "cal": ("SCRIPT", "mathcal"),
    "bb": ("DOUBLE-STRUCK", "mathbb"),
    "bold": ("BOLD", "boldsymbol"),
    "sf": ("SANS-SERIF", "mathsf"),
    "frak": ("FRAKTUR", "mathfrak"),
}
_MARKS = {mark: accent for accent, mark in _ACCENTS.items()}
_ESCAPES = {
    **{c: f"\\{c}" for c in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
}
_MATH_ESCAPES = {
    **{c: f"\\{c}" for c in "#$%&_{}"},
    "\\": r"\backslash",
    "^": r"\wedge",
    "~": r"\sim",
    "<": "{<}",
    ">": "{>}",
    "|": r"\vert",
    "`": r"\prime",
}
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")

_ACCENT = r"(?:(?:_?(?:hat|tilde|bar)|_dot|_check)(?![a-z])|[\u0302-\u0304\u0307\u030c])"
_SCRIPT = r"\{(?:[^{}]|\{[^{}]*\})+\}"
_NAME = re.compile(
    rf"(?P<base>[^\W\d_]+?)(?:_(?P<font>{'|'.join(_FONTS)})(?![a-z]))?(?P<accent>{_ACCENT})?"
    r"(?P<star>_star(?![a-z]))?(?P<early>'*)"
    rf"(?:(?P<digits>[0-9]+)|_(?P<lower>{_SCRIPT}|(?:[^\W_]|{_ACCENT})+))?"
    rf"(?:\^(?P<upper>{_SCRIPT}|[^\W_]+|\*))?(?P<primes>'*)"
)
_SCRIPT_TOKEN = re.compile(
    rf"(?P<word>(?:{_CAPITALS.replace(' ', '|')}|[a-z]+?(?={_ACCENT}|[^a-z]|$)|[^\W\d_]){_ACCENT}?'*(?:_[^\W_])?)"
    r"|(?P<sign>[0-9]+|[-+*,;=|()/])| +"
)


class Spelling(NamedTuple):
    text: str
    latex: str


class PrintedName(NamedTuple):
    """A name in parts. For P_{W|Z}, `head` is P, `lower` is W and `given` is Z."""

    head: Spelling
    lower: Spelling | None = None
    given: Spelling | None = None

    def spelling(self) -> Spelling:
        if self.lower is None:
            return self.head
        text, latex = self.lower
        if self.given:
            text, latex = f"{text}|{self.given.text}", rf"{latex} \mid {self.given.latex}"
        return Spelling(self.head.text + subscript(text), f"{self.head.latex}_{{{latex}}}")


def subscript(text: str) -> str:
    """A subscript in plain text."""
    if text.isascii() and text.isdigit():
        return text.translate(_LOWERED)
    return f"_{text}" if sum(not unicodedata.combining(c) for c in text) == 1 else f"_{{{text}}}"


def escape_latex(text: str) -> str:
    """Text that is safe in LaTeX's text mode."""
    return "".join(_ESCAPES.get(c, c) for c in printable(text).replace("\n", " "))


def spell(name: str) -> Spelling:
    """How a variable of this name prints."""
    return parse(name).spelling()


@lru_cache(maxsize=4096)
def parse(name: str) -> PrintedName:
    match = _NAME.fullmatch(unicodedata.normalize("NFD", name).replace("′", "'")) if len(name) < 200 else None
    if match and match["font"] and not _in_font(_LETTERS.get(match["base"], match["base"]), match["font"]):
        match = _NAME.fullmatch(f"{match['base']}_{{{match['font']}}}{match.string[match.end('font') :]}")  # n_cal
    if match is None or (match["star"] and match["upper"]):
        return _verbatim(name)
    text, latex = _word(match["base"], match["font"], match["accent"])
    primes = match["early"] + match["primes"]
    if match["upper"] or match["star"]:
        upper = _script(match["upper"] or "*")
        if upper is None or not re.fullmatch(r"[-+*]|\(.*\)|[a-z]{2,}", upper.text):  # x^2 must not pass for a power
            return _verbatim(name)
        text += "′" * len(primes) + "^" + (upper.text if len(upper.text) == 1 else f"{{{upper.text}}}")
        latex += "^{" + r"\prime " * len(primes) + upper.latex + "}"
    else:
        text, latex = text + "′" * len(primes), latex + primes
    lower = match["digits"] or match["lower"]
    scripts = [_script(part) for part in _unbraced(lower).split("|", 1)] if lower else []
    return _verbatim(name) if None in scripts else PrintedName(Spelling(text, latex), *scripts)


def _unbraced(script: str) -> str:
    return script[1:-1] if script.startswith("{") else script


def _word(word: str, font: str | None, accent: str | None) -> Spelling:
    text = _LETTERS.get(word, word)
    latex = f"\\{word}" if word in _COMMANDS else _upright(text) if len(text) > 1 else _character(text)
    if font:
        text, latex = _in_font(text, font) or text, f"\\{_FONTS[font][1]}{{{latex}}}"
    if accent:
        accent = _MARKS.get(accent, accent.lstrip("_"))
        command = (
            accent
            if len(text) == 1
            else {"bar": "overline", "hat": "widehat", "tilde": "widetilde"}.get(accent, accent)
        )
        middle = (len(text) + 1) // 2
        text, latex = text[:middle] + _ACCENTS[accent] + text[middle:], f"\\{command}{{{latex}}}"
    return Spelling(text, latex)


def _in_font(text: str, font: str) -> str | None:
    """The letter in that font, if Unicode and LaTeX both have it."""
    letter = re.sub("^(?:LATIN|GREEK) | LETTER", "", unicodedata.name(text, "")) if len(text) == 1 else ""
    if font in ("bold", "sf") or (text.isascii() and text.isupper()):
        style = _FONTS[font][0]
        for name in (f"MATHEMATICAL {style} {letter}", f"{style.replace('FRAKTUR', 'BLACK-LETTER')} {letter}"):
            with suppress(KeyError):
                return unicodedata.lookup(name)
    return None


def _script(script: str) -> Spelling | None:
    script = _unbraced(script)
    tokens = list(_SCRIPT_TOKEN.finditer(script))
    if not script.strip() or sum(len(token[0]) for token in tokens) != len(script):
        return None
    parts = [_script_word(t["word"]) if t["word"] else Spelling(t[0], t[0]) for t in tokens if t[0].strip()]
    return Spelling("".join(part.text for part in parts), " ".join(part.latex for part in parts))


def _script_word(word: str) -> Spelling:
    if len(word) == 2 and word.isascii() and word.isalpha() and word not in _LETTERS:
        return Spelling(word, word)  # two indices, as in a_ij
    return spell(word)


def _character(c: str) -> str:
    """One character in math mode. pdflatex has no glyph for most of Unicode, so the rest go by number."""
    if c.isascii():
        return _MATH_ESCAPES.get(c, c if c.isalnum() else r"\ " if c == " " else f"{{{c}}}")
    style = re.fullmatch(r"(?:MATHEMATICAL )?(SCRIPT|DOUBLE-STRUCK) CAPITAL (\w)", unicodedata.name(c, ""))
    if style:
        return rf"\{'mathcal' if style[1] == 'SCRIPT' else 'mathbb'}{{{style[2]}}}"
    return _LATEX_OF_LETTER.get(c, rf"\mathrm{{[U{ord(c):04X}]}}")


def _upright(word: str) -> str:
    spelt = (_character(c) for c in word)
    return r"\mathrm{" + "".join(s + " " if s[0] == "\\" and s[-1].isalpha() else s for s in spelt) + "}"


def _verbatim(name: str) -> PrintedName:
    """A name outside the convention. It is quoted if it could be taken for a formula."""
    shown = printable(name).replace("\n", "\\n")
    if shown.rstrip("'").isidentifier():
        return PrintedName(Spelling(shown, _upright(shown)))
    return PrintedName(Spelling(f"‹{shown}›", rf"\langle {_upright(shown)} \rangle"))
