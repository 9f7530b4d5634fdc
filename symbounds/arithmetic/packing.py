"""Certificates as JSON: a list of rows, each a value or the positions of a tag and of its parts. The last is the whole.

An unknown of the problem is written as its digest, so a certificate can be read only beside its problem.
"""

import json
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any

from symbounds.certificates.analysis import Path
from symbounds.certificates.boxes import Cut
from symbounds.certificates.checker import Certificate
from symbounds.certificates.formulas import Formula, every, some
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


def _unknowns(problem: Iterable[Formula]) -> dict[int, Atom]:
    return {factor.digest: factor for formula in problem for factor in formula.atoms if factor.kind in LEAVES}


def packed(value: object, problem: Iterable[Formula]) -> str:
    unknowns, rows = _unknowns(problem), dict[Any, int]()

    def position(part: Any) -> int:
        if part is None or isinstance(part, int | float | str):
            return rows.setdefault((None, type(part), part), len(rows))
        tag, pieces = _opened(part, unknowns)
        row = tuple(map(position, (tag, *pieces)))
        return rows.setdefault(row, len(rows))

    position(value)
    return json.dumps([row[2] if row[0] is None else row for row in rows], separators=(",", ":"))


def _opened(part: Any, unknowns: dict[int, Atom]) -> tuple[str, Iterable[Any]]:
    match part:
        case Fraction():
            return "Fraction", part.as_integer_ratio()
        case Poly():
            return "Poly", part.terms.items()
        case Formula():
            return part.op, (part.poly, part.mask) if part.op == "sign" else part.parts
        case Atom() if part.kind not in LEAVES:
            return "Atom", (part.kind, *part.args)
        case Atom():
            return ("unknown", (part.digest,)) if part.digest in unknowns else ("new", (part.kind, part.args[0].value))
    return type(part).__name__, part


def unpacked(text: str, problem: Iterable[Formula]) -> Any:
    builders, values = {**_BUILDERS, "unknown": _unknowns(problem).__getitem__}, list[Any]()
    for row in json.loads(text):
        values.append(builders[values[row[0]]](*[values[k] for k in row[1:]]) if type(row) is list else row)
    return values[-1]
