"""What checking gives back: plain data, from which every report is made."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, get_args

from symbounds.kernel import Citation, Theorem
from symbounds.notation.printing import is_integer_valued, text
from symbounds.terms import INT, Term, ordered

if TYPE_CHECKING:
    from symbounds.models import Model

Verdict = Literal["proved", "invalid", "refuted", "unknown"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
Point = Mapping[Term, Fraction | Term]
Message = tuple[str | Term, ...]
"""Prose with mathematics in it, so that each format can typeset the terms."""


def plain(message: Message) -> str:
    return "".join(part if isinstance(part, str) else text(part) for part in message)


class Location(NamedTuple):
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class Share(NamedTuple):
    """One line of a δ budget: an event, and the probability with which it may fail."""

    event: Term
    failure: Term


@dataclass(frozen=True)
class StepResult:
    """The verdict on one step. A proved step's `statement` and `hypotheses` are those of its `theorem`.

    For any other, `statement` is the claim (None if the step left it out), and `hypotheses` are those in force.
    `choices` are equations for the numbers that the step's one `choose` puts in. `solver` says that the proof rests on
    z3. `link_of` is the label of the chain a ≤ b ≤ c of which the step is one link.
    """

    label: str
    verdict: Verdict
    expected: Verdict
    statement: Term | None
    hypotheses: tuple[Term, ...]
    location: Location
    rules: tuple[str, ...] = ()
    premises: tuple[str, ...] = ()
    note: str | None = None
    choices: tuple[Term, ...] = ()
    theorem: Theorem | None = None
    citations: tuple[Citation, ...] = ()
    side_conditions: tuple[Term, ...] = ()
    budget: tuple[Share, ...] = ()
    reason: Message = ()
    yielded: Term | None = None
    obligation: Term | None = None
    suggestion: Message = ()
    warning: Message = ()
    witness: Model | Point | None = None
    solver: bool = False
    link_of: str | None = None

    @property
    def ok(self) -> bool:
        return self.verdict == self.expected

    @property
    def declarations(self) -> list[Message]:
        """The hypotheses that the sorts of its variables carry, such as that n is an integer."""
        statements = (*self.hypotheses, *([] if self.statement is None else [self.statement]))
        whole = ordered({v for s in statements for v in s.free if is_integer_valued(v.sort)})
        return [(v, " is an integer" if v.sort == INT else " is integer-valued") for v in whole]

    def to_json(self) -> dict[str, Any]:
        def shown(term: Term | None) -> str | None:
            return None if term is None else text(term)

        return {
            "label": self.label,
            "verdict": self.verdict,
            "expected": self.expected,
            "statement": shown(self.statement),
            "hypotheses": [*map(text, self.hypotheses), *map(plain, self.declarations)],
            "citations": [f"{source}: {text(statement)}" for source, statement in self.citations],
            "reason": plain(self.reason) or None,
            "witness": _witness_json(self.witness),
            "rules": list(self.rules),
            "premises": list(self.premises),
            "choices": list(map(text, self.choices)),
            "side_conditions": list(map(text, self.side_conditions)),
            "budget": [{"event": text(event), "failure": text(failure)} for event, failure in self.budget],
            "yields": shown(self.yielded),
            "obligation": shown(self.obligation),
            "suggestion": plain(self.suggestion) or None,
            "warning": plain(self.warning) or None,
            "note": self.note,
            "solver": self.solver,
            "link_of": self.link_of,
            "file": self.location.file,
            "line": self.location.line,
        }

    def _repr_html_(self) -> str:
        from symbounds.render.notebook import step_html

        return step_html(self)


def _witness_json(witness: Model | Point | None) -> dict[str, Any] | None:
    if isinstance(witness, Mapping):
        return {v.value: str(value) if isinstance(value, Fraction) else text(value) for v, value in witness.items()}
    return None if witness is None else witness.to_json()


@dataclass(frozen=True)
class Section:
    """The results of one derivation. `model` says whether a finite model of its hypotheses was found, if it has any."""

    title: str
    description: str | None
    steps: tuple[StepResult, ...]
    model: Literal["found", "none found"] | None = None


@dataclass(frozen=True)
class Report:
    sections: tuple[Section, ...]

    @property
    def steps(self) -> tuple[StepResult, ...]:
        return tuple(step for section in self.sections for step in section.steps)

    @property
    def ok(self) -> bool:
        """Whether each step has its expected verdict."""
        return all(step.ok for step in self.steps)

    def __getitem__(self, label: str) -> StepResult:
        for step in self.steps:
            if step.label == label:
                return step
        raise KeyError(f"no step has the label {label!r}")

    def to_json(self) -> dict[str, Any]:
        steps = [{**step.to_json(), "derivation": s.title, "model": s.model} for s in self.sections for step in s.steps]
        return {"ok": self.ok, "steps": steps}

    def _repr_html_(self) -> str:
        from symbounds.render.notebook import report_html

        return report_html(self)
