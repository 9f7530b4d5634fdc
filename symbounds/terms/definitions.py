"""Definitions are abbreviations: a use is the body itself, labelled so that it prints under its name.

The kernel sees no label, so no definition can make it unsound or hide a dependence on the data.
"""

from dataclasses import dataclass, field

from symbounds.errors import SortError
from symbounds.terms.core import Operand, Term, aliased, term
from symbounds.terms.substitution import substitute


@dataclass(frozen=True, eq=False)
class Definition:
    """`name(*parameters) := body`.

    `text` and `latex` are optional templates, with #1, #2, … for the arguments. `meaning` names the idea in
    words ("the divergence"), for messages, and `keyword` names it as an input of a bound ("kl").
    `hidden` holds the body's other variables, such as the loss and n.
    """

    name: str
    parameters: tuple[Term, ...]
    body: Term
    text: str | None = None
    latex: str | None = None
    meaning: str | None = None
    keyword: str | None = None
    hidden: frozenset[Term] = field(init=False)

    def __post_init__(self) -> None:
        if any(p.op != "var" for p in self.parameters) or len(set(self.parameters)) < len(self.parameters):
            raise SortError(f"the parameters of {self.name} must be distinct variables")
        object.__setattr__(self, "hidden", self.body.free.difference(self.parameters))

    def __call__(self, *operands: Operand) -> Term:
        if len(operands) != len(self.parameters):
            raise SortError(f"{self.name} takes {len(self.parameters)} arguments, not {len(operands)}")
        arguments = tuple(map(term, operands))
        values = dict(zip(self.parameters, arguments, strict=True))
        return aliased(substitute(self.body, values), (self, arguments))
