"""`Model`: exact values for the free variables of a statement."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from symbounds.models.values import Frame, Value
from symbounds.terms import Term

if TYPE_CHECKING:
    from symbounds.models.display import CaptionedTable


@dataclass(frozen=True, eq=False)
class Model:
    """Finite spaces, and a value for each of some variables. Two models are equal when their files are.

    `subset` says that an algorithm of the sample is meant to run on the training half of a supersample.
    """

    frame: Frame = field(default_factory=Frame)
    values: Mapping[Term, Value] = field(default_factory=dict)
    subset: bool = False

    @staticmethod
    def of(values: Mapping[Term, Any], sizes: Mapping[str, int] | None = None, length: int = 1) -> Model:
        """A model from values written as in a general file: numbers, Fractions, strings and nested lists."""
        from symbounds.models.files.general import read_value

        frame = Frame(dict(sizes or {}), length, length)
        return Model(frame, {name: read_value(data, name.sort, frame, name.value) for name, data in values.items()})

    def updated(self, values: Mapping[Term, Value]) -> Model:
        return replace(self, values={**self.values, **values})

    def bound_to(self, terms: Iterable[Term]) -> Model:
        """The same model, under the names that these terms use for their variables and spaces."""
        from symbounds.models.binding import bind

        return bind(self, list(terms))

    def to_json(self) -> dict[str, Any]:
        """The contents of a model file, which `read_model` reads back."""
        from symbounds.models.files.writing import write_model

        return write_model(self)

    def tables(self) -> list[CaptionedTable]:
        from symbounds.models.display import tables

        return tables(self)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Model) and self.to_json() == other.to_json()

    def __hash__(self) -> int:
        return hash(self.frame.length)
