"""`define`: names for the quantities, statements and measures of a paper."""

import re
from collections.abc import Sequence
from typing import Any

from symbounds import terms
from symbounds.errors import InputError, SortError
from symbounds.notation.symbolic.boundary import Reader, to_term
from symbounds.notation.symbolic.distributions import Measure
from symbounds.notation.symbolic.from_sympy import Readable, TermReader
from symbounds.notation.symbolic.spaces import checked_name
from symbounds.notation.symbolic.vectors import Vector, named_vector
from symbounds.terms import Definition, Term


class DefinedFunction(Readable):
    """A name with parameters. A call gives the body at those arguments, printed under the name."""

    def __init__(self, definition: Definition, table: dict[str, Any], body: Any, parameters: Sequence[Any]) -> None:
        self.vectors = {k: p.space for k, p in enumerate(parameters) if isinstance(p, Vector)}
        drawn = Reader().variable(body.variables[0]) if isinstance(body, Measure) else None
        self.definition, self.drawn, self.vector = definition, drawn, body if isinstance(body, Vector) else None
        kept = {variable.value for variable in definition.hidden} | ({drawn.value} if drawn is not None else set())
        self.table = {name: symbol for name, symbol in table.items() if name in kept}

    def __call__(self, *arguments: Any) -> Any:
        reader = Reader()
        reader.include(self.table)
        values = [a.unknown(reader) if _is_kernel(a, p) else reader.read(a) for a, p in self._paired(arguments)]
        term = self.definition(*values)
        if self.vector is not None:
            return named_vector(self.vector, dict(zip(self.definition.parameters, values, strict=True)), term, reader)
        if self.drawn is None:
            return reader.write(term)
        conditions = tuple(values) if all(value.op == "var" for value in values) else ()
        return Measure(((self.drawn, term),), reader.symbols, conditions)

    def _paired(self, arguments: tuple[Any, ...]) -> list[tuple[Any, Term]]:
        if len(arguments) != len(self.definition.parameters):
            raise SortError(f"{self!r} takes {len(self.definition.parameters)} arguments, not {len(arguments)}")
        paired = list(zip(arguments, self.definition.parameters, strict=True))
        for position, space in self.vectors.items():
            if to_term(space.dimension).free.isdisjoint(self.definition.parameters):
                paired[position] = space(arguments[position]), paired[position][1]
        return paired

    def read_by(self, reader: TermReader) -> Term:
        reader.include(self.table)
        return terms.lam(*self.definition.parameters, self.definition(*self.definition.parameters))

    def __repr__(self) -> str:
        return f"{self.definition.name}({', '.join(p.value for p in self.definition.parameters)})"


def _is_kernel(argument: Any, parameter: Term) -> bool:
    return isinstance(argument, Measure) and terms.is_function(parameter.sort)


def define(
    name: str,
    parameters: Any,
    body: Any,
    *,
    text: str | None = None,
    latex: str | None = None,
    meaning: str | None = None,
    keyword: str | None = None,
) -> Any:
    """`name(*parameters) := body`, for a number, point, vector, statement or measure. With (), the value itself.

    `text` and `latex` are templates, with #1, #2, … for the arguments. `meaning` names the idea in messages,
    and `keyword` names it as an input of `bound_of`.
    """
    reader = Reader()
    listed = parameters if isinstance(parameters, list | tuple) else [parameters]
    variables = tuple(p.unknown(reader) if isinstance(p, Measure) else reader.variable(p) for p in listed)
    for template in (text, latex):
        if any(int(position) > len(variables) for position in re.findall(r"(?<!\\)#([1-9])", template or "")):
            raise InputError(f"the template {template!r} has more arguments than {name!r}, which has {len(variables)}")
    definition = Definition(checked_name(name), variables, reader.read(body), text, latex, meaning, keyword)
    function = DefinedFunction(definition, reader.symbols, body, listed)
    return function if variables else function()
