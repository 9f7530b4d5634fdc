"""Fourier–Motzkin elimination: of atoms whose coefficients have known signs, and of whole terms."""

from __future__ import annotations

from functools import lru_cache

from symbounds.arithmetic.search.board import Board, Row
from symbounds.arithmetic.search.coefficients import coefficient, whole
from symbounds.certificates.masks import NONZERO, NULL, POSITIVE, mirrored, moved, sign_of, times
from symbounds.certificates.polynomials import Atom, Form, Monomial, Poly, Rational

_MAX_NEW_ROWS, _MAX_PRODUCTS = 24, 150
Slopes = dict[Atom, Poly]


@lru_cache(maxsize=2048)
def _slopes(poly: Poly) -> tuple[Slopes, frozenset[Atom], frozenset[Atom]]:
    """The coefficients of the atoms that occur to the first power, those with other powers, and those inside others."""
    curved = frozenset(a for monomial in poly.terms for a, k in monomial if k != 1)
    top = sorted(poly.factors)
    return {a: coefficient(poly, a) for a in top if a not in curved}, curved, frozenset().union(*[a.atoms for a in top])


def _eliminated(board: Board, rows: list[Row], unknown: Atom | Monomial, having: list[Row]) -> list[Row] | None:
    """The rows without an unknown, or None if there would be too many or a sign is not known."""
    pairs = _pairs(board, unknown, having)
    if pairs is None or len(pairs) > _MAX_NEW_ROWS:
        return None
    kept = {row.fact: row for row in rows if not any(row is other for other in having)}
    for first, second in pairs:
        row = board.combined(first, second, unknown)
        if row.fact.op == "sign" and row.fact not in kept:
            kept[row.fact] = row
    return list(kept.values())


def _pairs(board: Board, unknown: Atom | Monomial, having: list[Row]) -> list[tuple[Row, Row]] | None:
    slopes = [coefficient(row.fact.poly, unknown) for row in having]
    if max(len(slope.terms) for slope in slopes) * max(len(row.fact.poly.terms) for row in having) > _MAX_PRODUCTS:
        return None
    signs = [board.bounds.sign(slope)[0] for slope in slopes]
    for row, sign in zip(having, signs, strict=True):
        if row.fact.mask == NULL and not sign & NULL and sign != NONZERO:
            return [(other, row) for other in having if other is not row]
    lower, upper = [], []
    for row, sign in zip(having, signs, strict=True):
        if row.fact.mask != NONZERO:
            way = times(sign, row.fact.mask) & NONZERO
            if way == NONZERO or sign & NONZERO == NONZERO:
                return None
            if way != POSITIVE:
                upper.append(row)
            if way in (POSITIVE, 0):
                lower.append(row)
    return [(low, high) for low in lower for high in upper if low is not high]


def _cost(having: list[Row], unknown: Atom) -> tuple[int, bool, int, int]:
    size = sum(_slopes(row.fact.poly)[0][unknown].constant is None for row in having)
    solved = any(row.fact.mask == NULL for row in having)
    return size if len(having) > 1 else 0, not solved, len(having), unknown.rank


def projected(board: Board, rows: list[Row]) -> list[Row]:
    """Eliminates the leaves that occur only linearly. Over the reals, that loses nothing."""
    while True:
        having: dict[Atom, list[Row]] = {}
        tied: set[Atom] = set()
        for row in rows:
            slopes, curved, inner = _slopes(row.fact.poly)
            tied |= curved
            tied |= inner
            for unknown in slopes:
                having.setdefault(unknown, []).append(row)
        free = [a for a in having if a.kind in ("variable", "opaque") and a not in tied]
        idle = {id(having[a][0]) for a in free if len(having[a]) == 1 and _is_steep(board, having[a][0], a)}
        if idle:
            rows = [row for row in rows if id(row) not in idle]
            continue
        for unknown in sorted(free, key=lambda a: _cost(having[a], a)):
            if all(_is_steep(board, row, unknown) for row in having[unknown]):
                fewer = _eliminated(board, rows, unknown, having[unknown])
                if fewer is not None:
                    rows = fewer
                    break
        else:
            return rows


def _is_steep(board: Board, row: Row, unknown: Atom) -> bool:
    return not board.bounds.sign(_slopes(row.fact.poly)[0][unknown])[0] & NULL


def by_terms(board: Board, rows: list[Row]) -> None:
    """Looks for a contradiction with each product of atoms as an unknown of its own, with its sign."""
    rows = [row for row in rows if (row.fact.mask != NONZERO and len(row.fact.poly.terms) > 1) or _is_product(row)]
    while len(rows) > 1:
        having: dict[Monomial, list[Row]] = {}
        for row in rows:
            for monomial in row.fact.poly.terms:
                if monomial:
                    having.setdefault(monomial, []).append(row)
        if idle := {id(some[0]) for m, some in having.items() if len(some) == 1 and _is_slack(board, some[0], m)}:
            rows = [row for row in rows if id(row) not in idle]
            continue
        shared = [monomial for monomial, some in having.items() if len(some) > 1]
        if not shared:
            return
        monomial = min(shared, key=lambda m: (len(having[m]), m))
        sign = board.signed(having[monomial][0], monomial)
        known = sign.fact.op == "sign" and monomial in sign.fact.poly.terms
        fewer = _eliminated(board, rows, monomial, [*having[monomial], *[sign] * known])
        if fewer is None:
            return
        rows = fewer


def _is_product(row: Row) -> bool:
    return row.fact.mask != NONZERO and not row.fact.poly.affine


def _is_slack(board: Board, row: Row, monomial: Monomial) -> bool:
    """Whether this term, made large enough, makes the row true."""
    signs = times(sign_of(row.fact.poly.terms[monomial]), board.bounds.sign(whole(monomial))[0])
    return signs & NONZERO == NONZERO if row.fact.mask == NULL else bool(signs & row.fact.mask & NONZERO)


def essential(board: Board, rows: list[Row]) -> list[Row]:
    """Drops each row that another implies at a glance, as n ≥ 1 does n ≠ 0."""
    alike: dict[Form, list[tuple[Row, Rational, int]]] = {}
    for row in rows:
        form, offset, flipped = row.fact.poly.shift
        mask = mirrored(row.fact.mask) if flipped else row.fact.mask
        others = alike.get(form)
        if others is None:
            alike[form] = [(row, offset, mask)]
        elif all(moved(known, at, offset) & ~mask for _, at, known in others):
            others[:] = [other for other in others if moved(mask, offset, other[1]) & ~other[2]]
            for other in others:
                if other[1] == offset:
                    return essential(board, [*(r for r in rows if r not in (row, other[0])), board.met(row, other[0])])
            others.append((row, offset, mask))
    return [row for others in alike.values() for row, _, _ in others]


def by_atoms(board: Board, rows: list[Row]) -> None:
    """Looks for a contradiction by eliminating any atom that occurs to the first power, whatever it hides."""
    for _ in range(8):
        having: dict[Atom, list[Row]] = {}
        tied: set[Atom] = set()
        for row in rows:
            slopes, curved, _ = _slopes(row.fact.poly)
            tied |= curved
            for unknown in slopes:
                having.setdefault(unknown, []).append(row)
        shared = [a for a in having if a not in tied and sum(len(row.fact.poly.terms) > 1 for row in having[a]) > 1]
        for unknown in sorted(shared, key=lambda a: _cost(having[a], a)):
            sign = board.signed(having[unknown][0], unknown)
            known = sign.fact.op == "sign" and unknown in sign.fact.poly.factors
            fewer = _eliminated(board, rows, unknown, [*having[unknown], *[sign] * known])
            if fewer is not None:
                rows = fewer
                break
        else:
            return
