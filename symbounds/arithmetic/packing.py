"""Certificates as JSON: a list of rows, each a value or the positions of a tag and of its parts. The last is the whole.

The atoms, formulas and polynomials of the problem have the first positions and no rows, so a certificate can be read
only beside its problem. The position of a row is counted back from the one that uses it.
"""

import json
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from operator import attrgetter
from typing import Any

from symbounds.certificates.analysis import Path
from symbounds.certificates.boxes import Cut
from symbounds.certificates.checker import RULES, Certificate
from symbounds.certificates.formulas import FALSE, Formula, every, some
from symbounds.certificates.polynomials import LEAVES, Atom, Poly, atom
from symbounds.certificates.smt import Attempt
from symbounds.certificates.translation import leaf
from symbounds.terms import var

_BUILDERS: dict[str, Callable[..., Any]] = {
    "tuple": lambda *parts: parts,
    "Cut": Cut,
    "Certificate": Certificate,
    "Path": Path,
    "Attempt": Attempt,
    "Fraction": Fraction,
    "Poly": lambda *terms: Poly({tuple(sorted(monomial)): c for monomial, c in terms}),
    "Atom": atom,
    "new": lambda kind, name: leaf(kind, var(name)),
    "sign": lambda poly, mask: Formula("sign", (), poly, mask),
    "and": lambda *parts: every(parts),
    "or": lambda *parts: some(parts),
}
_CONSTANTS = (*_BUILDERS, *RULES, FALSE, (), None, *range(-1, 8))


def _known(problem: Sequence[Formula]) -> list[Any]:
    formulas, seen = [*problem], set(problem)
    for formula in formulas:
        if formula.parts:
            formulas += [part for part in formula.parts if part not in seen]
            seen.update(formula.parts)
    atoms = sorted(frozenset().union(*[formula.atoms for formula in problem]), key=attrgetter("rank"))
    return [*_CONSTANTS, *atoms, *formulas, *[formula.poly for formula in formulas]]


def packed(value: object, problem: Sequence[Formula]) -> str:
    known, rows = _known(problem), list[Any]()
    positions: dict[tuple[type, Any], int] = {(type(part), part): k for k, part in reversed(list(enumerate(known)))}

    def position(part: Any) -> int:
        if (type(part), part) not in positions:
            is_plain = part is None or isinstance(part, int | float | str)
            parts = [] if is_plain else [*map(position, _opened(part))]
            end = len(known) + len(rows)
            rows.append(part if is_plain else [k if k < len(known) else k - end for k in parts])
            positions[type(part), part] = end
        return positions[type(part), part]

    position(value)
    return json.dumps(rows, separators=(",", ":"))


def _opened(part: Any) -> Iterable[Any]:
    """The tag, and the parts."""
    match part:
        case Fraction():
            return "Fraction", *part.as_integer_ratio()
        case Poly():
            return "Poly", *part.terms.items()
        case Formula():
            return part.op, *((part.poly, part.mask) if part.op == "sign" else part.parts)
        case Atom():
            return ("new", part.kind, part.args[0].value) if part.kind in LEAVES else ("Atom", part.kind, *part.args)
    return type(part).__name__, *part


def unpacked(text: str, problem: Sequence[Formula]) -> Any:
    values = _known(problem)
    for row in json.loads(text):
        values.append(_BUILDERS[values[row[0]]](*[values[k] for k in row[1:]]) if type(row) is list else row)
    return values[-1]
