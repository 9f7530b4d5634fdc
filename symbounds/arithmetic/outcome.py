"""What `entails` is asked for, and what it answers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum
from fractions import Fraction
from typing import Literal

from symbounds.certificates.checker import Proof
from symbounds.terms import Term
from symbounds.terms.caching import cached_property

Verdict = Literal["proved", "refuted", "independent", "unknown"]
Line = tuple[str | Term, ...]


class Effort(Enum):
    """QUICK proves routine steps and otherwise answers "unknown" at once. FULL tries everything."""

    QUICK = "quick"
    FULL = "full"


@dataclass(frozen=True)
class Outcome:
    """`used` holds the positions of the premises that a proof needs, and `proof` is what the checker accepted.

    A refutation has a `witness`, and either `undefined`, a subterm of the goal with no value there, or `failed`, a
    relation of the goal that is false there, with the values of its two sides in `sides`, as decimal text.
    """

    verdict: Verdict
    used: tuple[int, ...] = ()
    proof: Proof | None = field(default=None, repr=False, compare=False)
    witness: Mapping[Term, Fraction | Term] = field(default_factory=dict)
    failed: Term | None = None
    sides: tuple[str, str] | None = None
    undefined: Term | None = None
    explain: Callable[[], tuple[Line, ...]] = field(default=tuple, repr=False, compare=False)

    @property
    def proved(self) -> bool:
        return self.verdict == "proved"

    @cached_property
    def explanation(self) -> tuple[Line, ...]:
        """The argument, in lines made of text and terms."""
        return self.explain()
