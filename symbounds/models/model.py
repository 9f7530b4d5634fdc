"""`Model`: exact values for the free variables of a statement."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import Any

from symbounds.models.binding import bind
from symbounds.models.files.from_json import read_valuation
from symbounds.models.files.general import read_value
from symbounds.models.files.to_json import write_model
from symbounds.models.tabulating import CaptionedTable, tables
from symbounds.models.valuation import Valuation
from symbounds.models.values import Frame
from symbounds.terms import Term


class Model(Valuation):
    """Finite spaces, and a value for each of some variables. Two models are equal when their files are."""

    @staticmethod
    def of(values: Mapping[Term, Any], sizes: Mapping[str, int] | None = None, length: int = 1) -> Model:
        """A model from values written as in a general file: numbers, Fractions, strings and nested lists."""
        frame = Frame(dict(sizes or {}), length, length)
        return Model(frame, {name: read_value(data, name.sort, frame, name.value) for name, data in values.items()})

    def bound_to(self, terms: Iterable[Term]) -> Model:
        """The same model, under the names that these terms use for their variables and spaces."""
        return bind(self, list(terms))

    def to_json(self) -> dict[str, Any]:
        """The contents of a model file, which `read_model` reads back."""
        return write_model(self)

    def tables(self) -> list[CaptionedTable]:
        return tables(self)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Model) and self.to_json() == other.to_json()

    def __hash__(self) -> int:
        return hash(self.frame.length)


def read_model(source: str | os.PathLike[str] | Mapping[str, Any]) -> Model:
    """Read a model file, or a dictionary laid out like one. `InputError` names the cell that is wrong.

    Keys are read whatever their letter case. Any other key is named in an `UnknownKey` warning.
    """
    read = read_valuation(source)
    return Model(read.frame, read.values, read.subset)
