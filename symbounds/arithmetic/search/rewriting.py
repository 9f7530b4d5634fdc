"""Other forms of a row, which linear elimination may do better on. Each gives the row itself if it does not apply."""

from contextlib import suppress

from symbounds.arithmetic.search.board import Board, Row
from symbounds.arithmetic.search.coefficients import coefficient, products, whole
from symbounds.arithmetic.search.forms import log_groups
from symbounds.certificates.masks import NONZERO, NULL, POSITIVE, sign_of, times
from symbounds.certificates.polynomials import Poly
from symbounds.certificates.refusals import Inapplicable

_MAX_TERMS, _MAX_SQUARED_TERMS = 60, 16


def simplified(board: Board, row: Row) -> Row:
    """The sign of an atom is kept as it is, or it would cancel itself."""
    (monomial, *others) = row.fact.poly.terms
    bare = not others and len(monomial) == 1 and monomial[0][1] == 1 and monomial[0][0].kind != "exp"
    row = board.simplified(row)
    return row if bare else board.cleared(row)


def reduced(board: Board, row: Row) -> Row:
    terms = row.fact.poly.terms
    worthwhile = len(terms) > 2 or any(k < 0 for monomial in terms for _, k in monomial)
    return _divided(board, row) if worthwhile and not row.fact.poly.affine else row


def _divided(board: Board, row: Row) -> Row:
    with suppress(Inapplicable):
        return board.reduced(row) if row.fact.op == "sign" else row
    return row


def without_squares(board: Board, row: Row) -> Row:
    """Completes one square after another, which decides a quadratic form."""
    for x in sorted(row.fact.poly.factors):
        powers = {k for monomial in row.fact.poly.terms for a, k in monomial if a is x}
        if powers == {1, 2} and x.kind != "base" and len(row.fact.poly.terms) <= _MAX_SQUARED_TERMS:
            with suppress(Inapplicable):
                row = _divided(board, board.completed(row, x))
    return row


def each_exponential(board: Board, row: Row) -> list[Row]:
    """Where a few exponentials add up to less than another, so does each: as relations between the exponents."""
    poly, found = row.fact.poly, []
    if 2 < len(poly.terms) <= 4 and row.fact.mask not in (NULL, NONZERO) and any(a.kind == "exp" for a in poly.factors):
        lesser = [(m, c) for m, c in poly.ordered() if not sign_of(c) & row.fact.mask]
        for kept in lesser if len(lesser) == len(poly.terms) - 1 else ():
            with suppress(Inapplicable):
                found.append(logarithm(board, board.without(row, Poly(dict(t for t in lesser if t != kept)))))
    return found


def logarithm(board: Board, row: Row) -> Row:
    """Exponentials that some row has inside a logarithm may stay in the coefficients."""
    if any(factor.kind == "exp" for factor in row.fact.atoms):
        logs = (a for other in board.rows for a in other.fact.atoms if a.kind == "log")
        for kept in dict.fromkeys((frozenset(), frozenset(a for log in logs for a in log.atoms if a.kind == "exp"))):
            with suppress(Inapplicable):
                moved = frozenset(a for a in row.fact.poly.factors if a.kind == "exp" and a not in kept)
                return simplified(board, board.logarithm(row, moved))
    return row


def logarithm_of_bound(board: Board, row: Row, logged: frozenset[Poly]) -> Row:
    """A bound such as q·δ ≤ 4√n on things whose logarithms other rows have, as one on those logarithms."""
    poly = row.fact.poly
    if len(poly.terms) == 2 and len(poly.factors) > 1 and all(whole(a) in logged or a.closed for a in poly.factors):
        with suppress(Inapplicable):
            return board.simplified(board.logarithm(row, frozenset(poly.factors)))
    return row


def without_logarithms(board: Board, row: Row) -> Row:
    """Weakens an inequality by log u ≤ u − 1, for each sum of logarithms that has one weight."""
    if row.fact.mask in (NULL, NONZERO) or len(row.fact.poly.terms) > _MAX_TERMS:
        return row
    for _, logs in log_groups(row.fact.poly):
        if row.fact.op != "sign" or not logs.factors <= row.fact.poly.factors:
            break
        unknown = max(logs.factors)
        way = times(board.bounds.factored(coefficient(row.fact.poly, unknown))[0], row.fact.mask) & NONZERO
        if way == NONZERO:
            break
        upward = (way == POSITIVE) == (logs.terms[(unknown, 1),] > 0)
        row = board.combined(row, board.tangent(logs if upward else -logs, row.reason), unknown)
    return _divided(board, row)


def without_exponentials(board: Board, row: Row) -> Row:
    """Weakens an inequality by tangents to exp, where all its exponentials are on one side but one."""
    poly = row.fact.poly
    if row.fact.mask in (NULL, NONZERO) or len(poly.terms) > _MAX_TERMS or all(a.kind != "exp" for a in poly.factors):
        return row
    logged = {a.args[0] for a in poly.atoms if a.kind == "log" and not a.closed}
    inner = frozenset().union(*(a.atoms for a in poly.factors if a.kind == "exp"))
    atoms = frozenset(a for a in poly.factors if (a.kind == "exp" and a not in inner) or whole(a) in logged)
    signs = {product: board.bounds.factored(weight)[0] for product, weight in products(poly, atoms).items()}
    centres = [product for product, sign in signs.items() if sign & row.fact.mask & NONZERO]
    if len(centres) == 1:
        with suppress(Inapplicable):
            return _divided(board, board.linearised(row, atoms, centres[0]))
    return row


def squared(board: Board, row: Row) -> Row:
    """The row without one of its square roots or absolute values."""
    if 1 < len(row.fact.poly.terms) <= 6:
        powers = sorted({power for monomial in row.fact.poly.terms for power in monomial}, reverse=True)
        roots = [a for a, k in powers if k.denominator == 2 and a.kind != "exp" and not a.closed]
        for root in (*roots, *(a for a, _ in powers if a.kind == "abs")):
            with suppress(Inapplicable):
                return board.cleared(board.squared(row, root))
    return row
