"""Parts of a claim on their way to being terms, with how they were written."""

from dataclasses import dataclass
from typing import Literal

from symbounds.notation.grammar.refusal import Refusal
from symbounds.terms import PROP, Term

Number = Literal["integer", "signed integer", "decimal", "constant", "infinity"]
Compound = Literal["group", "list", "sum", "power", "superscript", "fraction", "operator", "bare call", "chain"]
Form = Number | Compound | Literal["name", "word", "other"]


@dataclass(frozen=True)
class Parsed:
    """`term` is None for what has no value alone: a list, infinity, or a function without its argument.

    `label` is a name, a function or a kind of bracket. `parts` are the pieces that this one was made of.
    """

    form: Form
    start: int
    term: Term | None = None
    label: str = ""
    parts: tuple["Parsed", ...] = ()

    @property
    def value(self) -> Term:
        """The piece as a number."""
        if self.term is not None and self.term.sort != PROP:
            return self.term
        if self.inside.form == "infinity":
            raise Refusal(self.start, "infinity is not a number: it can only be an open end, as in x < ∞ or (0, ∞)")
        if (listing := self.inside.base.inside).form == "list":
            raise Refusal(listing.parts[1].start, "a list cannot stand here; a decimal is written with a point")
        raise Refusal(self.start, "a number must come here, not a relation")

    @property
    def statement(self) -> Term:
        """The piece as something true or false."""
        if self.term is None or self.term.sort != PROP:
            raise Refusal(self.start, "this is not a relation: compare two sides with <=, <, >=, >, == or !=")
        return self.term

    @property
    def inside(self) -> "Parsed":
        """The piece without the brackets that only group it."""
        piece = self
        while piece.is_bracketed:
            piece = piece.parts[0]
        return piece

    @property
    def visible(self) -> "Parsed":
        """The piece without the braces that TeX does not print."""
        piece = self
        while piece.form == "group" and piece.label == "{":
            piece = piece.parts[0]
        return piece

    @property
    def is_bracketed(self) -> bool:
        return self.form == "group" and self.label in ("(", "[", "{", r"\{")

    @property
    def base(self) -> "Parsed":
        """The base if this is a power, and else the piece itself."""
        return self.parts[0] if self.form in ("power", "superscript") else self
