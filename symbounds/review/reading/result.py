"""A formula as a term of the kernel, with all that was taken on trust in reading it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from symbounds.notation.grammar.tree import Node
from symbounds.review.source.text import Place
from symbounds.terms import INT, Term, measure_on, space, var

OUTCOME = var("omega", space("Omega"))
"""A random letter X is X(ω). Outside all expectations ω is free, so a relation between random letters is pointwise."""
CHANCE = var("ℙ", measure_on(OUTCOME.sort))
"""The law of ω, under which E and Pr are taken where they name no other."""
COORDINATE = var("ι", INT)
"""A vector u is u(k). Outside all norms and inner products k is free."""


@dataclass(frozen=True)
class Reading:
    """One way to read a formula. `term` is a number or a statement."""

    term: Term
    choice: str = ""
    """How it differs from the first reading: "f(…) is a product"."""
    facts: tuple[Term, ...] = ()
    """True by the meaning of the notation, such as that a set's size is not negative."""
    conventions: tuple[str, ...] = ()
    """What the term takes for granted, in words: "the sum over 𝒳 is finite"."""
    needs: tuple[Term, ...] = ()
    """The term is the formula only where these hold, such as that a product's factors are positive."""
    opaque: tuple[str, ...] = ()
    """The parts of which the term says less than the paper means. A proof stands; a counterexample may not."""
    steady: frozenset[str] = frozenset()
    """The letters under an E or a Pr that were read as not random."""
    provisos: tuple[str, ...] = ()
    """What the term takes for granted that may well not be meant, in words. Each is an added condition."""
    limits: tuple[Term, ...] = ()
    """The range for which a definition or a hypothesis is stated, if its term leaves that out."""
    entropies: Mapping[Term, tuple[Node, ...]] = field(default_factory=dict, compare=False)
    """The variables of each joint entropy, unless it is given an event or has a run with dots."""


class Unread(Exception):
    """A formula is not understood. The message says what in it."""

    def __init__(self, place: Place, reason: str) -> None:
        super().__init__(reason)
        self.place = place
