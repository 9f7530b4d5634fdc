"""Turning a world in which a step failed into a certified counterexample."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import chain, groupby, islice
from typing import Any, NamedTuple

from symbounds.errors import SymboundsError
from symbounds.models import Model, certify
from symbounds.notation.printing import text
from symbounds.review.evidence.floats import Exhausted, NoValue, spend, trial_budget
from symbounds.review.evidence.unfolding import unfolded
from symbounds.review.evidence.worlds import TOSSES, Cell, World, is_indexed, is_random
from symbounds.review.placeholders import Encoding, applied_name
from symbounds.review.reading import CHANCE, COORDINATE, OUTCOME, letter_of
from symbounds.terms import (
    FALSE,
    INT,
    ONE,
    PROP,
    REAL,
    TRUE,
    Respacing,
    Sort,
    Term,
    conj,
    disj,
    eq,
    is_function,
    is_numeric,
    ite,
    lam,
    mixture,
    num,
    ordered,
    pair,
    sequence,
    substitute,
    two_point,
    var,
)

_WORK = 200_000
_TRIES = 3
_LARGEST, _NODE_COST = 10_000, 20
_OF_SETS = (Encoding.SIZE, Encoding.ELEMENT)
_MOST_SIMPLIFIED = 12
_NEAR = Fraction(1, 10**7)


class Witness(NamedTuple):
    """The value of each symbol, as text, and what the two sides come to."""

    values: dict[str, str]
    sides: tuple[str, str] | None


def certified(claim: Term, worlds: Iterable[World]) -> Witness | None:
    """The simplest of these worlds in which `models` confirms that the facts hold and the claim does not."""
    tabled = (world for world in worlds if not world.discrete)  # A discrete variable has no cells to show.
    for world in sorted(tabled, key=lambda world: _intricacy(world.touched_by(claim)))[:_TRIES]:
        with suppress(SymboundsError, NoValue, Exhausted), trial_budget(2 * _LARGEST * _NODE_COST):
            _simplify(claim, world)
            if _confirmed(claim, world):
                return _described(claim, world)
    return None


def _simplify(claim: Term, world: World) -> None:
    """Put 1 or 2 for each number, the counts first, where the facts still hold and the claim still fails."""
    cells = sorted((cell for cell in world.touched_by(claim) if is_numeric(cell.sort)), key=lambda c: c.sort != INT)
    for cell in cells[:_MOST_SIMPLIFIED]:
        before, simple = cell.value, (1.0, 2.0) if cell.sort == INT else (1.0, 2.0, 0.5)
        for cell.value in (*(value for value in simple if _height(value) < _height(before)), before):
            if cell.value == before or (world.holds(claim) is False and all(map(world.holds, world.setup.facts))):
                break


def _height(value: float) -> int:
    return abs(_fraction(value).numerator) * _fraction(value).denominator


def _intricacy(cells: list[Cell]) -> float:
    return sum(
        2 + math.log2(1 + _height(cell.value)) + 9 * (cell.value <= 0) for cell in cells if type(cell.value) is float
    )


def _confirmed(claim: Term, world: World) -> bool:
    statements = [unfolded(term, world.setup.definitions) for term in (claim, *world.setup.facts)]
    symbols = ordered(frozenset[Term]().union(*(statement.free for statement in statements)))
    sorts = {part for statement in statements for node in statement.walk() for part in _spaces(node.sort)}
    onto_reals = Respacing(dict.fromkeys(sorts, REAL))
    values = {onto_reals.term(symbol): _exact(symbol, onto_reals.sort(symbol.sort), world) for symbol in symbols}
    closed, *facts = (substitute(onto_reals.term(statement), values) for statement in statements)
    # Each use of a function has become its whole table, and certifying reads them all.
    size = sum(1 for _ in islice(chain.from_iterable(map(_nodes, (closed, *facts))), _LARGEST))
    spend(_NODE_COST * size)
    return size < _LARGEST and bool(certify(closed, facts, Model(), _WORK))


def _nodes(term: Term) -> Iterator[Term]:
    """With their repeats."""
    waiting = [term]
    while waiting:
        yield (node := waiting.pop())
        waiting += node.args


def _spaces(sort: Sort) -> list[Sort]:
    return [sort] if sort.kind == "space" else [found for part in sort.parts for found in _spaces(part)]


def _exact(symbol: Term, sort: Sort, world: World) -> Term:
    """A closed term for the symbol's value. A function is a table, and has its first entry off the table."""
    if not is_function(sort):
        return _literal(world.at(symbol), sort)
    parameters = [var(f"x{position}", part) for position, part in enumerate(sort.parts[:-1])]
    rows = [cell.arguments for cell in world.cells.values() if cell.symbol is symbol]
    if is_random(symbol) and world.setup.draws != "any" and rows:
        heads = dict.fromkeys(row[:-1] for row in rows)
        if world.setup.draws == "identical" and is_indexed(symbol):
            indices = [owner[1] for owner in world.tosses if owner[0] == id(symbol)]
            heads = dict.fromkeys((index, *head[1:]) for head in heads for index in indices)
        rows = [(*head, outcome + 1.0) for head in heads for outcome in range(2**TOSSES)]
    rows = rows or [tuple(1.0 for _ in parameters)]
    entries = [_literal(world.at(symbol, row), sort.parts[-1]) for row in rows]
    if sort.parts[-1] == PROP:
        true = (row for row, entry in zip(rows, entries, strict=True) if entry == TRUE)
        return lam(*parameters, disj(FALSE, *(conj(*map(_is_at, parameters, row)) for row in true)))
    table, is_sign = entries[0], symbol in world.setup.fair_signs
    if is_sign:  # Off the table, its mean must still be zero.
        ones = (row[-1] for row, entry in zip(rows, entries, strict=True) if row[:-1] == rows[0][:-1] and entry == ONE)
        table = ite(disj(FALSE, *(_is_at(parameters[-1], outcome) for outcome in ones)), 1, -1)
    for row, entry in zip(rows, entries, strict=True):
        if row[:-1] != rows[0][:-1] if is_sign else entry != entries[0]:
            table = ite(conj(*map(_is_at, parameters, row)), entry, table)
    return lam(*parameters, table)


def _is_at(parameter: Term, value: Any) -> Term:
    if parameter.sort.kind == "sequence":  # Two coordinates mostly tell vectors apart. If not, nothing is certified.
        return conj(*(_is_at(Term("index", (parameter, num(k))), entry) for k, entry in enumerate(value[:2], 1)))
    if parameter.sort == REAL and not value.is_integer():  # The argument may be irrational.
        return abs(parameter - num(Fraction(value).limit_denominator(10**9))) < _NEAR
    return eq(parameter, _literal(value, parameter.sort))


def _fraction(value: float) -> Fraction:
    return Fraction(value).limit_denominator(10**5)


def _literal(value: Any, sort: Sort) -> Term:
    match sort.kind:
        case "statement":
            return TRUE if value else FALSE
        case "pair":
            return pair(*map(_literal, value, sort.parts))
        case "sequence":
            index, body = var("i", INT), _literal(value[0], sort.parts[0])
            for position, entry in enumerate(value[1:], 2):
                body = ite(eq(index, position), _literal(entry, sort.parts[0]), body)
            return sequence(index, body)
        case "distribution":
            return _law([(_literal(point, sort.parts[0]), _fraction(weight)) for point, weight in value])
    return num(_fraction(value))


def _law(atoms: list[tuple[Term, Fraction]]) -> Term:
    if len(atoms) <= 2:
        return two_point(atoms[0][1] / sum(weight for _, weight in atoms), atoms[0][0], atoms[-1][0])
    half, coin = len(atoms) // 2, var("coin")
    share = sum(weight for _, weight in atoms[:half]) / Fraction(sum(weight for _, weight in atoms))
    return mixture(coin, two_point(share, 0, 1), ite(eq(coin, 0), _law(atoms[:half]), _law(atoms[half:])))


def _described(claim: Term, world: World) -> Witness:
    nodes = list(unfolded(claim, world.setup.definitions).walk())
    sets = {node.args[1]: None for node in nodes if applied_name(node) in _OF_SETS}
    names = {world.at(one): text(one) for one in sets if one.op == "var"}
    vectors = {node.args[0] for node in nodes if node.op == "app" and node.args[-1] is COORDINATE}
    dimension = next((world.at(node) for node in nodes if node.op == "var" and node.value == "dim"), math.inf)
    names |= {world.at(node): text(node) for node in nodes if node.op == "var" and node.sort.kind == "distribution"}
    cells = sorted(world.touched_by(claim), key=lambda cell: (cell.symbol.value, repr(cell.arguments)))
    values = {}
    for (symbol, _), group in groupby(cells, lambda c: (c.symbol, c.arguments[:-1] if is_random(c.symbol) else c)):
        own = [cell for cell in group if not (symbol in vectors and cell.arguments[-1] > dimension)]
        is_steady = is_random(symbol) and len(own) > 1 and len({cell.value for cell in own}) == 1
        for cell in () if symbol in sets else own:
            name = _name(cell, names, is_steady)
            if world.setup.draws == "identical" and is_random(symbol) and is_indexed(symbol):
                name = "each " + name.replace("_1", "_i", 1)
            values[name] = _shown(cell.value, cell.sort)
    if not any("ω=" in name for name in values):
        values.pop(text(CHANCE), None)
    elif world.setup.draws != "any" and text(CHANCE) in values:
        heads = _fraction(world.at(CHANCE)[0][1] ** (1 / TOSSES))
        values[text(CHANCE)] = f"each variable has its own independent ω, which is 1 with probability {heads}, else 2"
    if claim.args[0].sort not in (REAL, INT):
        return Witness(values, None)
    left, right = (_decimal(world.value(side)) for side in claim.args)
    return Witness(values, (right, left) if claim.flipped else (left, right))


def _name(cell: Cell, sets: dict[Any, str], is_steady: bool) -> str:
    """In a reading, a set or a function that is a member of one is a number that stands for it."""
    sorts = zip(cell.arguments[: len(cell.arguments) - is_steady], cell.symbol.sort.parts, strict=False)
    shown = [
        sets[one] if sort.kind == "distribution" and one in sets else "ω=" * (sort == OUTCOME.sort) + _shown(one, sort)
        for one, sort in sorts
    ]
    letter = text(var(letter_of(cell.symbol)))
    if cell.symbol.value in _OF_SETS:
        whole = sets.get(cell.arguments[0], "the set")
        return f"{whole}[{shown[1]}]" if shown[1:] else f"|{whole}|"
    if cell.symbol.value == Encoding.VALUE:
        letter = f"(function {shown.pop(0)})"
    elif is_indexed(cell.symbol) and 0 < len(shown) <= 1 + is_random(cell.symbol):
        letter += f"_{shown.pop(0)}"
    return letter + (f"({', '.join(shown)})" if shown else "")


def _shown(value: Any, sort: Sort) -> str:
    match sort.kind:
        case "distribution":
            return ", ".join(f"{_shown(p, sort.parts[0])} with probability {_fraction(w)}" for p, w in value)
        case "sequence":
            return f"({', '.join(_shown(entry, sort.parts[0]) for entry in value[:TOSSES])})"
        case "pair":
            return f"({', '.join(map(_shown, value, sort.parts))})"
        case "statement":
            return str(value).lower()
    return _decimal(value)


def _decimal(value: float) -> str:
    exact = Fraction(value).limit_denominator(1000)
    return str(exact) if abs(exact - value) <= 1e-13 * abs(value) and abs(value) < 1e9 else f"{value:.6g}"
