"""Putting terms and factors back in the order of the source text.

Our own nodes keep their order. sympy sorts only what is built from plain Symbols, and such parts always come first
in a sum or a product, so only those are moved.
"""

import ast
import textwrap
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

import sympy

from symbounds.notation.symbolic.nodes import Held
from symbounds.notation.symbolic.rewriting import map_parts
from symbounds.terms import Term

_CHAINS = {ast.Add: "add", ast.Sub: "add", ast.Mult: "mul", ast.Div: "mul"}
_Marks = frozenset[str]
_LONGEST = 30


def as_written(term: Term, source: str, namespace: Mapping[str, Any] | None = None) -> Term:
    """The term with its sums and products in the order of the Python `source`, as far as that can be told.

    `namespace` says what the source's names stand for; without it, each is taken for the Symbol of that name.
    """
    chains: dict[str, list[list[_Marks]]] = {"add": [], "mul": []}
    for op, operands in _chains(_parsed(source)):
        chains[op].append([_source_marks(operand, namespace or {}) for operand in operands])
    done: dict[int, Term] = {}

    def reorder(node: Term) -> Term:
        if id(node) not in done:
            result = map_parts(node, reorder)
            done[id(node)] = _ordered(result, chains[result.op]) if result.op in chains and not node.alias else result
        return done[id(node)]

    return reorder(term) if any(chains.values()) else term


def _parsed(source: str) -> ast.AST:
    for candidate in (f"({source}\n)", textwrap.dedent(source)):
        try:
            return ast.parse(candidate)
        except (SyntaxError, ValueError, RecursionError):
            continue
    return ast.Module([], [])


def _chains(tree: ast.AST) -> Iterator[tuple[str, list[ast.AST]]]:
    """Each longest run of + and −, or of * and /, with its operands."""
    inner = set()
    for node in ast.walk(tree):
        op = _chain_of(node)
        if op is None or node in inner:
            continue
        operands, stack = [], [node]
        while stack:
            part = stack.pop()
            if isinstance(part, ast.BinOp) and _chain_of(part) == op:
                inner.add(part)
                stack += [part.right, part.left]
            else:
                operands.append(part)
        if len(operands) <= _LONGEST:
            yield op, operands


def _chain_of(node: ast.AST) -> str | None:
    return _CHAINS.get(type(node.op)) if isinstance(node, ast.BinOp) else None


def _source_marks(operand: ast.AST, namespace: Mapping[str, Any]) -> _Marks:
    marks: set[str] = set()
    for node in ast.walk(operand):
        if isinstance(node, ast.Constant) and type(node.value) is int:
            marks.add(str(node.value))
        elif isinstance(node, ast.Name):
            value = namespace.get(node.id)
            if isinstance(value, Held):
                marks.update(variable.value for variable in value.term.free)
            elif isinstance(value, sympy.Basic):
                marks.update(symbol.name for symbol in value.free_symbols)
            else:
                marks.add(node.id.lower() if node.id in ("Abs", "Max", "Min") else node.id)
    return frozenset(marks)


def _term_marks(part: Term) -> _Marks | None:
    """The names, numbers and functions in a term; None if sympy cannot have made it."""
    marks = set()
    for node in part.walk():
        if node.alias or node.op in ("lam", "index"):
            return None
        if node.value is not None:
            marks.add(str(abs(node.value) if isinstance(node.value, int | Fraction) else node.value))
        elif node.op not in ("add", "mul", "neg", "div", "pow", "app"):
            marks.add(node.op)
    return frozenset(marks)


def _ordered(node: Term, chains: list[list[_Marks]]) -> Term:
    # A coefficient stays in front: sympy has merged it from all the numbers in the product.
    start = int(node.op == "mul" and node.args[0].op == "num")
    movable: list[tuple[_Marks, _Marks]] = []
    for part in node.args[start:] if len(node.args) <= _LONGEST else ():
        marks = _term_marks(part)
        if marks is None:
            break
        movable.append((frozenset(variable.value for variable in part.free), marks))
    matches = [found for chain in chains if len(movable) > 1 and (found := _matched(movable, chain)) is not None]
    if not matches:
        return node
    _, places = min(matches, key=lambda match: (match[0], match[1] != sorted(match[1])))
    order = sorted(range(len(places)), key=places.__getitem__)
    moved = [node.args[start + position] for position in order]
    return Term(node.op, (*node.args[:start], *moved, *node.args[start + len(order) :]))


def _matched(parts: list[tuple[_Marks, _Marks]], chain: list[_Marks]) -> tuple[int, list[int]] | None:
    """An operand of the chain for each part, and how unlike them they are."""
    options = sorted(
        (len(marks ^ operand), position, place)
        for position, (names, marks) in enumerate(parts)
        for place, operand in enumerate(chain)
        if names <= operand and marks & operand
    )
    places: dict[int, int] = {}
    total = 0
    for distance, position, place in options:
        if position not in places and place not in places.values():
            places[position] = place
            total += distance
    return (total, [places[position] for position in range(len(parts))]) if len(places) == len(parts) else None
