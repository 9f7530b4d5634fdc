"""What a review finds."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any, Literal, NamedTuple, get_args

from symbounds.kernel import Theorem
from symbounds.review.context.setting import StepContext
from symbounds.review.printing import text
from symbounds.review.source.document import Display, SourceStep
from symbounds.review.source.text import Place
from symbounds.terms import Term

Verdict = Literal["suspect", "proved", "conditional", "definition", "unchecked", "unread"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)


class Condition(NamedTuple):
    """`source` is the file and line that state it, "convention", "notation", or "added" if nothing does."""

    text: str
    source: str


@dataclass(frozen=True)
class Judgement:
    """`claim` is the step as read. `setting` has the facts and definitions that it was judged by.

    `theorem` proves the claim with the definitions and equations among its `conditions` put in. A suspect step has a
    `witness`, at which its two `sides` have the values given, or a `repair` that is proved, or both; or else
    its form is `broken`. An unchecked step has `held` if no trial broke it, perhaps given further facts,
    and is `carried` if it fails only because of the finding before it.
    """

    verdict: Verdict
    reason: str | None = None
    claim: Term | None = None
    conditions: tuple[Condition, ...] = ()
    theorem: Theorem | None = None
    witness: dict[str, str] | None = None
    sides: tuple[str, str] | None = None
    repair: str | None = None
    dismissed: bool = False
    broken: bool = False
    held: bool = False
    carried: bool = False
    mended: Term | None = None
    setting: StepContext = field(default_factory=StepContext, repr=False)
    attempts: tuple["Attempt", ...] = field(default=(), repr=False, compare=False)


Attempt = Callable[[], Judgement | None]
"""A try at a proof that has not yet been made. Its result, if it has one, replaces the judgement that holds it."""


@dataclass(frozen=True)
class ReviewedStep:
    """One relation sign of a display, and its verdict."""

    source: SourceStep
    display: Display = field(repr=False)
    judgement: Judgement

    @property
    def id(self) -> str:
        return step_id(self.source)

    @property
    def place(self) -> Place:
        return self.source.place

    @property
    def verdict(self) -> Verdict:
        return self.judgement.verdict

    @property
    def read_as(self) -> str | None:
        return None if self.judgement.claim is None else text(self.judgement.claim)

    def to_json(self) -> dict[str, Any]:
        found = self.judgement
        return {
            "id": self.id,
            "file": self.place.file,
            "line": self.place.line,
            "first_line": self.source.first_line,
            "last_line": self.source.last_line,
            "verdict": self.verdict,
            "read_as": self.read_as,
            "conditions": [condition._asdict() for condition in found.conditions],
            "reason": found.reason,
            "witness": found.witness,
            "sides": found.sides and list(found.sides),
            "repair": found.repair,
            "dismissed": found.dismissed,
        }


@dataclass(frozen=True)
class Review:
    """The steps of a paper in the order of its source. `warnings` name what was passed over."""

    entry: str
    steps: tuple[ReviewedStep, ...]
    warnings: tuple[str, ...] = ()

    @property
    def findings(self) -> list[ReviewedStep]:
        """The suspect steps."""
        return [step for step in self.steps if step.verdict == "suspect"]

    @property
    def ok(self) -> bool:
        return not self.findings

    @property
    def counts(self) -> dict[Verdict, int]:
        counted = Counter(step.verdict for step in self.steps)
        return {verdict: counted[verdict] for verdict in VERDICTS}

    @property
    def summary(self) -> str:
        counts = ", ".join(f"{count} {verdict}" for verdict, count in self.counts.items() if count)
        dismissed = sum(step.judgement.dismissed for step in self.steps)
        ending = f" {dismissed} alarm{'s were' if dismissed > 1 else ' was'} dismissed." if dismissed else ""
        return f"{len(self.steps)} step{'s' * (len(self.steps) != 1)}: {counts}.{ending}"

    def to_json(self) -> dict[str, Any]:
        steps = [step.to_json() for step in self.steps]
        return {"ok": self.ok, "counts": self.counts, "warnings": list(self.warnings), "steps": steps}


def step_id(step: SourceStep) -> str:
    """A name that stays the same until the step itself is edited."""
    written = "".join(f"{step.left.tex}{step.relation}{step.right.tex}".split())
    return sha256(written.encode(errors="replace")).hexdigest()[:6]
