"""Terms as Unicode text and as LaTeX. Nothing here imports sympy."""

from collections.abc import Callable, Mapping

from symbounds.notation.printing.names import escape_latex, spell
from symbounds.notation.printing.namesakes import already_printed, one_naming, passing_names
from symbounds.notation.printing.statements import Printer, is_integer_valued
from symbounds.notation.printing.styles import (
    LATEX,
    OPERATOR_MACROS,
    TEXT,
    BreakableLatex,
    Level,
    Piece,
    Shown,
    Style,
    split_pieces,
)
from symbounds.notation.printing.visibility import uncovered, visible
from symbounds.terms import Draws, Term

__all__ = [
    "OPERATOR_MACROS",
    "Piece",
    "escape_latex",
    "is_atomic",
    "is_integer_valued",
    "latex",
    "latex_pieces",
    "law_latex",
    "law_text",
    "one_naming",
    "passing_names",
    "spell",
    "text",
    "uncovered",
    "visible",
]


def _shown(style: Style, term: Term, macros: Mapping[str, str] | None = None) -> Shown:
    printed, key = already_printed(), (id(term), style, *(macros or {}).items())
    if key not in printed:
        opened = uncovered(term)
        printed[key] = term, Printer(style, opened, macros=macros).show(opened)
    return printed[key][1]


def text(term: Term) -> str:
    """The term as one line of Unicode mathematics."""
    return _shown(TEXT, term).source


def latex(term: Term, macros: Mapping[str, str] | None = None) -> str:
    """The term as LaTeX for math mode. `macros` maps the name of a variable or definition to the author's macro."""
    return _shown(LATEX, term, macros).source


def latex_pieces(
    term: Term, macros: Mapping[str, str] | None = None, too_wide: Callable[[str], bool] = lambda part: len(part) > 200
) -> list[Piece]:
    """The term as LaTeX, cut wherever a line may break. Each piece is a valid formula alone.

    A root or a fraction is set in line, so that it can break too, if a part of it is `too_wide`.
    """
    return split_pieces(_shown(BreakableLatex(too_wide), term, macros).source)


def law_text(draws: Draws) -> str:
    """A joint law as it stands under 𝔼, such as P_{WZ}."""
    return Printer(TEXT, *(part for draw in draws for part in draw)).law(draws)


def law_latex(draws: Draws, macros: Mapping[str, str] | None = None) -> str:
    """As `law_text`, in LaTeX."""
    return Printer(LATEX, *(part for draw in draws for part in draw), macros=macros).law(draws)


def is_atomic(term: Term) -> bool:
    """Whether the printed term needs no parentheses, wherever it stands."""
    return _shown(TEXT, term).level == Level.ATOM
