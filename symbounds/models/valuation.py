"""`Valuation`: the data of a model, which binding, files and tables work on. `Model` adds them as methods."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from symbounds.models.reals import RealBall
from symbounds.models.values import Frame, Table, Value
from symbounds.terms import Term


@dataclass(frozen=True, eq=False)
class Valuation:
    """`subset` says that an algorithm of the sample is meant to run on the training half of a supersample."""

    frame: Frame = field(default_factory=Frame)
    values: Mapping[Term, Value] = field(default_factory=dict)
    subset: bool = False

    def updated(self, values: Mapping[Term, Value]) -> Self:
        return replace(self, values={**self.values, **values})

    def rational_part(self) -> Self:
        """Without the values that are known only as balls. The hypotheses fixed those, and give them again."""
        return replace(self, values={name: value for name, value in self.values.items() if not _is_inexact(value)})


def _is_inexact(value: Value) -> bool:
    return RealBall in set(map(type, value.entries if isinstance(value, Table) else [value]))
