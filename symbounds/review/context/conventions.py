"""What this field takes for granted of a letter, where a paper says nothing of it."""

from collections.abc import Callable, Iterable
from itertools import permutations

from symbounds.notation.grammar.symbols import LETTER_NAMES
from symbounds.review.evidence.worlds import is_indexed, is_random
from symbounds.review.reading import COORDINATE, OUTCOME, letter_of
from symbounds.terms import (
    INT,
    ONE,
    RANGE,
    TRUE,
    Term,
    conj,
    conjuncts,
    eq,
    floor,
    forall,
    is_function,
    is_numeric,
    ordered,
    substitute,
    unbind,
    var,
    within,
)

Range = Callable[[Term], Term]

COUNTS = frozenset({"n", "m", "N", "T", "K"})
"""Sample sizes and horizons: at least 1, and not random."""
STEADY = COUNTS | {*"ijkdt", "delta", "lambda", "eta", "alpha", "beta", "gamma"}
"""Not random."""
CONSTANTS = frozenset({*"cCs", "epsilon", "varepsilon", "mu", "sigma"})
"""Not random, unless they have an index or nothing else under a mean is."""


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


def index_ranges(claim: Term, needs: Iterable[Term]) -> list[Term]:
    """That a sum does not end before it starts, and that an index which picks one of its terms is in its range."""
    found = [one for need in needs for one in conjuncts(need) if one.op in ("le", "lt") and _is_counted(one)]
    picked = {node for node in claim.walk() if node.op == "app" and node.free <= claim.free}
    for node in claim.walk():
        if node.op in ("integral", "maximum") and (span := node.args[1]).sort == RANGE and len(span.args) == 2:
            index, _, body = unbind(node)
            found += [span.args[0] <= span.args[1]] if span.args[0] != ONE else []
            picks = [a for part in body.walk() if part.op == "eq" for a, b in permutations(part.args) if b is index]
            for letter in (one for one in ordered(claim.free - span.free) if one.value in tuple("ijkast")):
                members = (part for part in body.walk() if part.op == "app" and index in part.args)
                if letter.sort == INT and any(substitute(part, {index: letter}) in picked for part in members):
                    picks.append(letter)
            for pick in (pick for pick in picks if index not in pick.free and pick.free):
                inside = conj(within(pick, span), TRUE if pick.sort == INT else eq(pick, floor(pick)))
                found.append(forall(ordered(pick.free - claim.free | pick.free & {OUTCOME}), inside))
    return [one for one in dict.fromkeys(found) if one.free and one.free <= claim.free and one != claim]


def _is_counted(statement: Term) -> bool:
    """Or is an order of two letters, as the limits of an integral are."""
    return all(symbol.sort == INT for symbol in statement.free) or all(side.op == "var" for side in statement.args)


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
    written = next((one for one in named if one.body.args == (symbol, *one.parameters)), symbol)
    return forall(parameters, holds(written(*parameters)))
