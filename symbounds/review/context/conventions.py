"""What this field takes for granted of a letter, where a paper says nothing of it."""

from collections.abc import Callable

from symbounds.notation.grammar.symbols import LETTER_NAMES
from symbounds.review.evidence.worlds import is_indexed, is_random
from symbounds.review.reading import COORDINATE, letter_of
from symbounds.terms import INT, TRUE, Term, forall, is_function, is_numeric, var

Range = Callable[[Term], Term]

COUNTS = frozenset({"n", "m", "N", "T", "K"})
"""Sample sizes and horizons: at least 1, and not random."""
STEADY = COUNTS | {*"ijkdt", "delta", "lambda", "eta", "alpha", "beta", "gamma"}
"""Not random."""


def conventional_range(letter: str, symbol: Term) -> Range | None:
    """Of a number, of a distance d(x, y), or of each member of a sequence that is not random."""
    is_number = is_numeric(symbol.sort)
    if symbol.value == "d" and len(symbol.sort.parts) == 3:
        return lambda x: x >= 0
    if not is_number and (is_random(symbol) or not is_indexed(symbol)):
        return None
    if letter in COUNTS or (letter in ("d", "dim") and symbol.sort == INT):
        return (lambda x: x >= 1) if is_number else (lambda x: x > 0) if letter in ("n", "N", "T") else None
    if letter == "delta" and is_number:
        return lambda x: (x > 0) & (x < 1)
    if letter == "sigma" and is_number:
        return lambda x: x >= 0
    return (lambda x: x > 0) if letter == "eta" or (letter in ("epsilon", "varepsilon") and is_number) else None


def is_letter(symbol: Term) -> bool:
    """Whether the paper writes it as a letter. A reading has other symbols too, such as the members of a set."""
    stem = letter_of(symbol).partition("_")[0].rstrip("'")
    return (len(stem) == 1 or stem in LETTER_NAMES) and symbol is not COORDINATE


def everywhere(symbol: Term, holds: Range, example: Term = TRUE) -> Term | None:
    """That each value of a number or a function is in a range. It is written as the `example` writes it.

    >>> from symbounds.terms import REAL, function
    >>> everywhere(var("p_", function(INT, REAL)), lambda x: x > 0)
    forall(lam(i, lt(0, app(p_, i))))
    """
    if not is_function(symbol.sort):
        return holds(symbol) if is_numeric(symbol.sort) else None
    letters = iter("ijklabcd" if "_" in symbol.value[-1:] else "xyzuvwab")
    if len(symbol.sort.parts) > 8 or not is_numeric(symbol.sort.parts[-1]):
        return None
    parameters = [
        var(next(letters) if sort.kind != "space" else "omega" + "'" * symbol.sort.parts[:k].count(sort), sort)
        for k, sort in enumerate(symbol.sort.parts[:-1])
    ]
    named = (node.alias[0] for node in example.walk() if node.op == "app" and node.args[0] is symbol and node.alias)
    written = next((one for one in named if one.body == symbol(*one.parameters)), symbol)
    return forall(parameters, holds(written(*parameters)))
