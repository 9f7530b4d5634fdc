"""Putting other spaces in place of named ones. Nothing is known of a named space, so any other will do."""

from collections.abc import Mapping
from dataclasses import replace

from symbounds.errors import SortError
from symbounds.terms.core import Term, aliased, var
from symbounds.terms.definitions import Definition
from symbounds.terms.sorts import Sort, is_borel


class Respacing:
    """Use one for all the parts of a statement: it refuses to make two of their variables into one."""

    def __init__(self, spaces: Mapping[Sort, Sort]) -> None:
        self.spaces = dict(spaces)
        for old, new in self.spaces.items():
            if not (is_borel(old) and old.kind == "space" and is_borel(new)):
                raise SortError(f"a {new} cannot take the place of a {old}")
        self._origins: dict[Term, Term] = {}
        self._definitions: dict[Definition, Definition] = {}

    def sort(self, sort: Sort) -> Sort:
        return self.spaces.get(sort) or sort._replace(parts=tuple(map(self.sort, sort.parts)))

    def term(self, node: Term) -> Term:
        if node.op == "var":
            moved = var(node.value, self.sort(node.sort))
            if self._origins.setdefault(moved, node) is not node:
                raise SortError(f"two different variables named {node.value!r} would become one")
            return moved
        value = self.sort(node.value) if node.op == "undefined" else node.value
        moved = Term(node.op, tuple(map(self.term, node.args)), value, node.flipped)
        if moved.sort != self.sort(node.sort):  # Integers widen to reals in sequences, pairs and two-point laws.
            raise SortError(f"a {node.sort} cannot be made of integers")
        if node.alias is None:
            return moved
        return aliased(moved, (self._definition(node.alias[0]), tuple(map(self.term, node.alias[1]))))

    def _definition(self, old: Definition) -> Definition:
        if old not in self._definitions:
            own = Respacing(self.spaces)
            self._definitions[old] = replace(
                old, parameters=tuple(map(own.term, old.parameters)), body=own.term(old.body)
            )
        return self._definitions[old]
