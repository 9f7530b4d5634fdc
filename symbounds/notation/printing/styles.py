"""What differs between text and LaTeX: the spelling of each form, and how brackets and scripts are set."""

import re
from collections.abc import Callable
from enum import IntEnum
from typing import NamedTuple

from symbounds.notation.printing.names import Spelling, subscript
from symbounds.terms.functions import FUNCTIONS

BREAK, OPEN, CLOSE = "\x00", "\x01", "\x02"
"""Marks in breakable LaTeX: where a line may break, and where a bracket opens and closes."""


class Level(IntEnum):
    """How tightly a printed form binds. PHRASE is a statement in words; OPERATOR reaches to its right, as Σ does."""

    PHRASE = 0
    IMPLICATION = 1
    CONNECTIVE = 2
    RELATION = 3
    SUM = 4
    OPERATOR = 5
    PRODUCT = 6
    POWER = 7
    ATOM = 8


class Shown(NamedTuple):
    source: str
    level: Level = Level.ATOM


class Piece(NamedTuple):
    """LaTeX before which a line may break. `depth` counts the brackets open there: shallow breaks read best."""

    latex: str
    depth: int


# Each form as text and as LaTeX; ¦ is where a line may break.
_FORMS = {
    "pi": ("π", r"\pi"),
    "true": ("true", r"\text{true}"),
    "false": ("false", r"\text{false}"),
    "undefined": ("undefined", r"\text{undefined}"),
    "gaussian": ("N(0, 1)", r"\mathcal{N}(0, 1)"),
    "infinity": ("∞", r"\infty"),
    "plus": (" + ", " ¦+ "),
    "minus": (" − ", " ¦- "),
    "negative": ("−", "-"),
    "times": ("·", r" ¦\cdot "),
    "beside": (" ", " "),
    "comma": (", ", ", ¦"),
    "le": (" ≤ ", r" ¦\le "),
    "lt": (" < ", " ¦< "),
    "ge": (" ≥ ", r" ¦\ge "),
    "gt": (" > ", " ¦> "),
    "eq": (" = ", " ¦= "),
    "ne": (" ≠ ", r" ¦\ne "),
    "continuous": (" ≪ ", r" ¦\ll "),
    "and": (" and ", r" ¦\text{ and } "),
    "or": (" or ", r" ¦\text{ or } "),
    "implies": (" ⟹ ", r" ¦\implies "),
    "iff": (" ⟺ ", r" ¦\iff "),
    "not": ("not %s", r"\text{not } %s"),
    "forall": ("for all %s: %s", r"\text{for all } %s\colon ¦%s"),
    "exists": ("for some %s: %s", r"\text{for some } %s\colon ¦%s"),
    "integer": ("%s (an integer)", r"%s \text{ (an integer)}"),
    "integer-valued": ("%s (integer-valued)", r"%s \text{ (integer-valued)}"),
    "member": ("%s ∈ %s", r"%s \in %s"),
    "range": ("{%s, …, %s}", r"\{%s, \dots, %s\}"),
    "ray": ("{%s, …}", r"\{%s, \dots\}"),
    "almost": ("%s, %s-almost surely", r"%s, ¦\ %s\text{-almost surely}"),
    "almost under": ("%s, almost surely under %s", r"%s, ¦\text{ almost surely under } %s"),
    "confidence": (
        "with probability at least %s under %s, %s",
        r"\text{with probability at least } %s ¦\text{ under } %s, ¦\ %s",
    ),
    "finite": ("%s is finite", r"%s \text{ is finite}"),
    "defined": ("%s is defined", r"%s \text{ is defined}"),
    "draw": ("%s∼%s", r"%s \sim %s"),
    "given": ("%s|%s", r"%s \mid %s"),
    "maps": ("%s ↦ %s", r"%s \mapsto %s"),
    "if": ("%s if %s, else %s", r"%s ¦\text{ if } %s, ¦\text{ else } %s"),
    "under": ("%s under %s", r"%s \text{ under } %s"),
    "derivative": ("(d%s/d%s)", r"\frac{\mathrm{d}%s}{\mathrm{d}%s}"),
    "E": ("𝔼", r"\mathbb{E}"),
    "Pr": ("Pr", r"\operatorname{Pr}"),
    "indicator": ("𝟙", r"\mathbf{1}"),
    "sum": ("Σ", r"\sum"),
    "product": ("⊗", r"\bigotimes"),
    "integral": ("∫", r"\int"),
    "dx": ("%s d%s", r"%s \,\mathrm{d}%s"),
    "between": ("%s≤%s≤%s", r"%s \le %s \le %s"),
    "set": ("{%s | %s}", r"\{%s \mid %s\}"),
    "Rad": ("Rad", r"\mathrm{Rad}"),
    "separable": ("%s is separable", r"%s \text{ is separable}"),
    "listed": ("member", r"\mathrm{member}"),
    "such that": (": ", r" \colon "),
    "from": ("%s≥%s", r"%s \ge %s"),
    "up to": ("≤%s", r"\le %s"),
    "becomes": ("%s ↦ %s", r"%s \mapsto %s"),
    "next draw": ("%s∼%s", r"%s \sim %s"),
    "times over": ("Π", r"\prod"),
    "given the past": ("%s∼%s given %s; %s = %s", r"%s \sim %s \text{ given } %s; %s = %s"),
    "every index": ("%s∈ℤ", r"%s \in \mathbb{Z}"),
    "at": ("%s|_{%s}", r"\left.%s\right|_{%s}"),
    **{name: (name, f"\\{name}") for name in ("min", "max", "inf", "sup")},
    **{name: (row.unicode, row.latex[0]) for name, row in FUNCTIONS.items()},
    **{name: (name, rf"\operatorname{{{name}}}") for name in ("first", "second", "Bernoulli", "TwoPoint", "Dirac")},
    **{name: (name, rf"\operatorname{{{name}}}") for name in ("WithDensity", "WithMass", "Process")},
    "law": ("law", r"\operatorname{law}"),
}
OPERATOR_MACROS = {"Expectation": "E", "Probability": "Pr", "Indicator": "indicator"}
"""The names under which an author may give a macro for one of the forms."""
_BRACKETS = {
    "()": ("(", ")"),
    "[]": ("[", "]"),
    "{}": (r"\{", r"\}"),
    "||": (r"\lvert", r"\rvert"),
    "⌊⌋": (r"\lfloor", r"\rfloor"),
    "⌈⌉": (r"\lceil", r"\rceil"),
}
_RAISED = str.maketrans("0123456789−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
_PLAIN_PAIR = re.compile(r"(?<!left)(?<!big)(?<!Big)(?<!ig[lg])(?<!iggl)(?:\(#[^(){}]*\)|\[#[^\[\]{}]*\])")
_PLAIN_FENCE = re.compile(r"(?<!left)(?<!right)(?<![bB]ig)(?<![bB]ig[glr])(?<!igg[lr])\\([lr])(?:Vert|angle)")
_NO_FUNCTION = re.compile(r"(?:^\d+|\)\x02?)$|^\\(?:frac|sqrt)")
_TALL = re.compile(r"\\(?:frac|binom|int|sum|bigotimes|left)(?![a-zA-Z])")


class Style:
    """Unicode text."""

    is_latex = False
    mark = ""

    def __init__(self) -> None:
        self.forms = {name: text for name, (text, _) in _FORMS.items()}

    def pick(self, spelling: Spelling) -> str:
        return spelling.latex if self.is_latex else spelling.text

    def bracket(self, source: str, pair: str = "()") -> str:
        return pair[0] + source + pair[1]

    def enclosed(self, source: str) -> str:
        """Source that a template puts in brackets of its own."""
        return source

    def sized(self, template: str, contents: str) -> str:
        """A template whose brackets are as tall as what goes in them."""
        return template

    def at_least(self, shown: Shown, level: Level) -> str:
        """The source, in parentheses if it binds less tightly than `level`."""
        return shown.source if shown.level >= level else self.bracket(shown.source)

    def lowered(self, base: str, script: str) -> str:
        return base + subscript(script)

    def limits(self, base: str, lower: str, upper: str) -> str:
        return f"{base}_{{{lower}}}^{{{upper}}}"

    def power(self, base: Shown, exponent: Shown) -> Shown:
        source = self.at_least(base, Level.ATOM)
        if re.fullmatch("−?[0-9]+", exponent.source):
            return Shown(source + exponent.source.translate(_RAISED), Level.POWER)
        return Shown(f"{source}^{self.at_least(exponent, Level.ATOM)}", Level.POWER)

    def root(self, radicand: Shown) -> Shown:
        return Shown("√" + self.at_least(radicand, Level.ATOM), Level.POWER)

    def fraction(self, top: Shown, bottom: Shown, inline: bool) -> Shown:
        return Shown(f"{self.at_least(top, Level.PRODUCT)}/{self.at_least(bottom, Level.POWER)}", Level.PRODUCT)

    def times(self, left: str, right: str) -> str:
        """What goes between two factors."""
        short = right[0] in "(√|" or not right[:2].isascii() or len(right) == 1
        return "" if short and left.isdecimal() and left != "1" else "·"


class Latex(Style):
    is_latex = True
    sizes = (r"\left", r"\right")

    def __init__(self) -> None:
        self.forms = {name: latex.replace("¦", self.mark) for name, (_, latex) in _FORMS.items()}

    def bracket(self, source: str, pair: str = "()") -> str:
        left, right = _BRACKETS[pair]
        if _TALL.search(source):
            left, right = self.sizes[0] + left, self.sizes[1] + right
        return f"{left} {source} {right}" if left[-1].isalpha() else left + source + right

    def sized(self, template: str, contents: str) -> str:
        if not _TALL.search(contents):
            return template
        if (sides := _PLAIN_FENCE.findall(template)).count("l") == sides.count("r"):
            template = _PLAIN_FENCE.sub(lambda m: self.sizes[m[1] == "r"] + m[0], template)
        return _PLAIN_PAIR.sub(lambda m: self.sizes[0] + m[0][:-1] + self.sizes[1] + m[0][-1], template)

    def lowered(self, base: str, script: str) -> str:
        return f"{_grouped(base, '_')}_{{{script}}}"

    def power(self, base: Shown, exponent: Shown) -> Shown:
        source = self.at_least(base, Level.ATOM)
        return Shown(f"{_grouped(source, '^' + chr(39))}^{{{exponent.source}}}", Level.POWER)

    def root(self, radicand: Shown) -> Shown:
        return Shown(rf"\sqrt{{{radicand.source}}}", Level.POWER)

    def fraction(self, top: Shown, bottom: Shown, inline: bool) -> Shown:
        if inline:
            return super().fraction(top, bottom, inline)
        return Shown(rf"\frac{{{top.source}}}{{{bottom.source}}}", Level.POWER)

    def times(self, left: str, right: str) -> str:
        # 2·½ is no mixed number, and f·(x + 1) no call.
        opens = re.match(r"\x01?(\\left|\\biggl)?\(", right)
        if (opens and not _NO_FUNCTION.search(left)) or (left.isdecimal() and right.startswith(r"\frac")):
            return self.forms["times"]
        return " " if left.isdecimal() else rf" {self.mark}\, "


class BreakableLatex(Latex):
    """Brackets have fixed sizes, and a long root or fraction is set in line, so that a line can break inside."""

    sizes = (r"\biggl", r"\biggr")
    mark = BREAK

    def __init__(self, too_wide: Callable[[str], bool]) -> None:
        super().__init__()
        self._too_wide = too_wide

    def too_wide(self, part: Shown) -> bool:
        return self._too_wide(re.sub(f"[{BREAK}{OPEN}{CLOSE}]", "", part.source))

    def bracket(self, source: str, pair: str = "()") -> str:
        return self.enclosed(super().bracket(source, pair))

    def enclosed(self, source: str) -> str:
        return OPEN + source + CLOSE

    def root(self, radicand: Shown) -> Shown:
        if not self.too_wide(radicand):
            return super().root(_unbroken(radicand))
        return Shown(self.bracket(radicand.source) + "^{1/2}", Level.POWER)

    def fraction(self, top: Shown, bottom: Shown, inline: bool) -> Shown:
        if inline:
            return super().fraction(top, bottom, True)
        if self.too_wide(top) or self.too_wide(bottom):
            above, below = self.at_least(top, Level.PRODUCT), self.at_least(bottom, Level.POWER)
            return Shown(f"{above} {BREAK}/ {below}", Level.PRODUCT)
        return super().fraction(_unbroken(top), _unbroken(bottom), False)


TEXT, LATEX = Style(), Latex()


def _unbroken(shown: Shown) -> Shown:
    """Where no line can break, brackets may fit their contents again."""
    return shown._replace(source=shown.source.replace(r"\biggl", r"\left").replace(r"\biggr", r"\right"))


def _grouped(base: str, scripts: str) -> str:
    """The base, in parentheses if it ends in one of these scripts: TeX allows no second one."""
    if base.rstrip(CLOSE).endswith((")", "]", "vert", "floor", "ceil")) or not any(c in base for c in scripts):
        return base
    return f"({base})"


def split_pieces(source: str) -> list[Piece]:
    """Cut at the marks that are outside all braces and all \\left…\\right pairs."""
    pieces: list[Piece] = []
    current, start, depth, groups = "", 0, 0, 0
    for token in re.findall(r"\\[a-zA-Z]+|\\.|.", source, re.DOTALL):
        groups += (token in ("{", r"\left", r"\begin")) - (token in ("}", r"\right", r"\end"))
        depth += (token == OPEN) - (token == CLOSE)
        if token == BREAK and not groups and current.strip():
            pieces.append(Piece(current, start))
            current, start = "", depth
        elif token not in (BREAK, OPEN, CLOSE):
            current += token
    return [*pieces, Piece(current, start)]
