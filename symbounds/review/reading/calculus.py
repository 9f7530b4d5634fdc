"""Derivatives of formulas, and the integrals that have a closed form.

The kernel has neither, so these are worked out in the reading, which says so.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from symbounds.review.reading.names import letter_of
from symbounds.terms import (
    FUNCTIONS,
    ONE,
    ZERO,
    Term,
    add,
    derivatives,
    exp,
    fresh,
    integral,
    log,
    mul,
    ne,
    num,
    power,
    rebound,
    rebuild,
    substitute,
    var,
)

_SMOOTH = ("add", "neg", "mul", "div", "ipow", "zpow", "pow")
_MOST_PIECES = 40


def derivative(term: Term, x: Term) -> Term | None:
    """The derivative, taken under sums and means too, with f' for that of an unknown f. None if there is a kink."""
    atoms: dict[Term, Term] = {}

    def abstracted(node: Term) -> Term:
        if x not in node.free or node is x:
            return node
        if node.op in _SMOOTH or node.op in FUNCTIONS:
            return rebuild(node.op, tuple(map(abstracted, node.args)), node.value)
        return atoms.setdefault(node, fresh(var(f"part {len(atoms)}"), term))

    outline = abstracted(term)
    summands = [derivatives.derivative(outline, x)]
    for atom, name in atoms.items():
        outer, inner = derivatives.derivative(outline, name), _of_atom(atom, x)
        summands.append(None if outer is None or inner is None else inner if outer == ONE else outer * inner)
    known = [summand for summand in summands if summand is not None]
    if len(known) < len(summands):
        return None
    return substitute(add(*(part for part in known if part != ZERO)), {name: atom for atom, name in atoms.items()})


def _of_atom(atom: Term, x: Term) -> Term | None:
    if atom.op == "integral" and x not in atom.args[1].free:
        variable, domain, body = rebound(atom, x)
        slope = derivative(body, x)
        return None if slope is None else integral(variable, domain, slope)
    if atom.op != "app":
        return None
    head, *arguments = atom.args
    letter = letter_of(head)
    shape = head.value.removeprefix(letter)
    # In f_t(x) the indices come first, and each has a comma in the name.
    indices = shape.count(",")
    points = [argument for argument in arguments if argument.sort.kind != "space"]
    if not letter.rstrip("'").replace("_", "").isalnum() or shape not in ("", "_(,)") or len(points) != indices + 1:
        return None
    slope = derivative(points[-1], x) if all(x not in index.free for index in points[:-1]) else None
    prime = var(f"{letter}'{shape}", head.sort)(*arguments)
    return None if slope is None else prime if slope == ONE else prime * slope


@dataclass(frozen=True)
class _Piece:
    """factor · base^exponent, or factor · exp(base). The base is linear in x."""

    factor: Term
    kind: Literal["power", "exp"]
    base: Term
    exponent: Term = ZERO


def definite_integral(body: Term, x: Term, low: Term | None, high: Term | None) -> tuple[Term, list[Term]] | None:
    """The value, and the conditions under which it is the integral. An end that is None is infinite."""
    try:
        pieces = list(_pieces(body, x))
        needs: list[Term] = []
        values = [
            piece.factor * (_primitive(piece, x, high, 1, needs) - _primitive(piece, x, low, -1, needs))
            for piece in pieces
        ]
    except ArithmeticError:
        return _gamma_integral(body, x) if low == ZERO and high is None else None
    return add(*values), list(dict.fromkeys(needs))


def _gamma_integral(body: Term, x: Term) -> tuple[Term, list[Term]] | None:
    """The integral of x^p e^{−ax} over the positive numbers."""
    parts = {"power": _Piece(ONE, "power", x), "exp": _Piece(ONE, "power", x)}
    try:
        for factor in _factors(body):
            piece, *others = _pieces(factor, x)
            if others or (piece.kind == "power" and piece.base is not x):
                return None
            parts[piece.kind] = _times(parts[piece.kind], piece)
    except ArithmeticError:
        return None
    rise, decay = parts["power"], parts["exp"]
    if decay.kind != "exp" or (slope := derivatives.derivative(decay.base, x)) is None:
        return None
    order, rate = _plus(rise.exponent, ONE), slope.args[0] if slope.op == "neg" else -slope
    at_zero = [] if x in _factors(decay.base) else [exp(substitute(decay.base, {x: ZERO}))]
    factors = [*_factors(rise.factor), *_factors(decay.factor), *at_zero, Term("Gamma", (order,))]
    return mul(*(factor for factor in factors if factor != ONE)) / power(rate, order), [rate > 0, order > 0]


def _factors(term: Term) -> list[Term]:
    if term.op == "neg":
        return [num(-1), *_factors(term.args[0])]
    if term.op == "div":
        return [*_factors(term.args[0]), 1 / term.args[1]]
    return [factor for part in term.args for factor in _factors(part)] if term.op == "mul" else [term]


def _pieces(term: Term, x: Term) -> Iterator[_Piece]:
    """The summands of a term. Raises `ArithmeticError` if one is no power or exponential of a linear function."""
    if x not in term.free or term is x:
        yield _Piece(ONE, "power", x, ONE) if term is x else _Piece(term, "power", x)
    elif term.op == "add":
        yield from (piece for arg in term.args for piece in _pieces(arg, x))
    elif term.op == "neg":
        yield from (replace(piece, factor=-piece.factor) for piece in _pieces(term.args[0], x))
    elif term.op in ("mul", "div"):
        pieces = list(_pieces(term.args[0], x))
        for arg in term.args[1:]:
            others = [_inverse(arg, x)] if term.op == "div" else list(_pieces(arg, x))
            pieces = [_times(piece, other) for piece in pieces for other in others]
            if len(pieces) > _MOST_PIECES:
                raise ArithmeticError
        yield from pieces
    elif _is_linear(term.args[0], x) and all(x not in arg.free for arg in term.args[1:]):
        if term.op not in ("exp", "sqrt", "ipow", "zpow", "pow"):
            raise ArithmeticError
        exponent = {"exp": ZERO, "sqrt": num(Fraction(1, 2)), "ipow": num(term.value or 0)}.get(term.op, term.args[-1])
        yield _Piece(ONE, "exp" if term.op == "exp" else "power", term.args[0], exponent)
    else:
        raise ArithmeticError


def _is_linear(term: Term, x: Term) -> bool:
    slope = derivatives.derivative(term, x) if term.sort.kind in ("real", "integer") else None
    return slope is not None and x not in slope.free


def _inverse(term: Term, x: Term) -> _Piece:
    (piece, *others) = _pieces(term, x)
    if others:
        if not _is_linear(term, x):
            raise ArithmeticError
        return _Piece(ONE, "power", term, num(-1))
    if piece.kind == "exp":
        return _Piece(1 / piece.factor, "exp", -piece.base)
    return _Piece(1 / piece.factor, "power", piece.base, _plus(ZERO, piece.exponent, -1))


def _plus(first: Term, second: Term, sign: int = 1) -> Term:
    if first.op == second.op == "num":
        return num(first.value + sign * second.value)
    if first == ZERO and sign > 0:
        return second
    return first + second if sign > 0 else first - second


def _times(first: _Piece, second: _Piece) -> _Piece:
    factor = mul(*(piece.factor for piece in (first, second) if piece.factor != ONE))
    for constant, other in ((first, second), (second, first)):
        if constant.kind == "power" and constant.exponent == ZERO:
            return replace(other, factor=factor)
    if first.kind == second.kind == "exp":
        return _Piece(factor, "exp", first.base + second.base)
    if first.kind != second.kind or first.base != second.base:
        raise ArithmeticError
    return _Piece(factor, "power", first.base, _plus(first.exponent, second.exponent))


def _primitive(piece: _Piece, x: Term, end: Term | None, direction: int, needs: list[Term]) -> Term:
    """An antiderivative at one end, without the piece's factor."""
    slope = derivatives.derivative(piece.base, x)
    assert slope is not None
    raised = _plus(piece.exponent, ONE)
    is_polynomial = raised.op == "num" and raised.value > 0 and raised.value.denominator == 1
    if end is None:
        if piece.kind == "power" and raised.op == "num" and raised.value >= 0:
            raise ArithmeticError
        needs += [direction * slope < 0] if piece.kind == "exp" else [direction * slope > 0, raised < 0]
        return ZERO
    base = substitute(piece.base, {x: end})
    needs += [] if slope == ONE else [ne(slope, 0)]
    if piece.kind == "exp":
        value = exp(base)
    elif is_polynomial:
        value = base ** int(raised.value) / raised
    elif base == ZERO:
        if raised.op == "num" and raised.value <= 0:
            raise ArithmeticError
        needs.append(raised > 0)
        return ZERO
    else:
        needs += [base > 0, *([] if raised.op == "num" else [ne(raised, 0)])]
        value = log(base) if raised == ZERO else base**raised / raised
    return value if slope == ONE else value / slope
