"""The answer to a claim."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from fractions import Fraction
from typing import Literal, NoReturn

Verdict = Literal["proved", "refuted", "unknown", "contradictory"]


@dataclass(frozen=True)
class Decision:
    """`claim`, `given` and `integers` show how the input was read. `reason` says why a claim is not proved.

    A refutation has a `witness`, whose values are rationals or else formulas. There either the term `undefined` has
    no value, or a relation of the claim is false and its two `sides` have these values.
    """

    verdict: Verdict
    witness: Mapping[str, Fraction | str] | None = None
    seconds: float = 0.0
    claim: str = ""
    given: tuple[str, ...] = ()
    integers: tuple[str, ...] = ()
    reason: str | None = None
    sides: tuple[str, str] | None = None
    undefined: str | None = None
    explanation: tuple[str, ...] = field(default=(), repr=False)
    notes: tuple[str, ...] = ()

    @property
    def proved(self) -> bool:
        return self.verdict == "proved"

    def __bool__(self) -> NoReturn:
        raise TypeError("a decision has no truth value, as it may be unknown: use .proved or .verdict")

    def to_json(self) -> dict[str, object]:
        """The object that `symbounds decide --json` prints."""
        witness = None if self.witness is None else {name: str(value) for name, value in self.witness.items()}
        values = {part.name: getattr(self, part.name) for part in fields(self)}
        return values | {"witness": witness, "seconds": round(self.seconds, 4)}

    def __str__(self) -> str:
        rows = [("claim", self.claim), *(("given", given) for given in self.given)]
        rows += [("integer", ", ".join(self.integers))] if self.integers else []
        lines = [f"{heading:8} {content}" for heading, content in rows]
        lines.append(f"{self.verdict}: {self.reason}" if self.reason else self.verdict)
        lines += [f"  {line}" for line in self.explanation]
        return "\n".join(lines + [f"note: {note}" for note in self.notes])
