"""What checking gives back: plain data, from which every report is made."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple, get_args

from symbounds.kernel import Citation, Theorem
from symbounds.notation.printing import is_integer_valued, one_naming, passing_names, text
from symbounds.notation.printing.glossary import Glossary
from symbounds.notation.printing.namesakes import Names
from symbounds.notation.symbolic.set_suprema import is_dense
from symbounds.terms import INT, Term, ordered

if TYPE_CHECKING:
    from symbounds.models import Model

Verdict = Literal["proved", "invalid", "refuted", "unknown"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
Point = Mapping[Term, Fraction | Term]
Message = tuple[str | Term, ...]
"""Prose with mathematics in it, so that each format can typeset the terms."""

ALONG_MEMBERS = (
    "a supremum over a set is that along a sequence of its members, and is at least its value at each member"
)


def plain(message: Message) -> str:
    return "".join(part if isinstance(part, str) else text(part) for part in message)


def apart(line: Message) -> str:
    """A line of a glossary, whose own variables need keep no name in the rest of the report."""
    with passing_names():
        return plain(line)


class Typeset:
    """Shown as mathematics in Jupyter. The renderer stands above this layer, so `symbounds.api` supplies it."""

    as_html: ClassVar[Callable[[Any], str]]

    def _repr_html_(self) -> str:
        return Typeset.as_html(self)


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
class StepResult(Typeset):
    """The verdict on one step. A proved step's `statement` and `hypotheses` are those of its `theorem`.

    For any other, `statement` is the claim (None if the step left it out), and `hypotheses` are those in force.
    `choices` are equations for the numbers that the step's one `choose` puts in. `solver` says that the proof rests on
    z3. `link_of` is the label of the chain a ≤ b ≤ c of which the step is one link. `broken` is what the
    `witness` makes false: the claim as a reader takes it or, for an invalid step, a condition of its argument.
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
    broken: Term | None = None
    solver: bool = False
    link_of: str | None = None

    @property
    def ok(self) -> bool:
        return self.verdict == self.expected

    @property
    def declarations(self) -> list[Message]:
        """The hypotheses that its notation carries, such as that n is an integer."""
        whole = ordered({v for s in self.formulas for v in s.free if is_integer_valued(v.sort)})
        integers = [(v, " is an integer" if v.sort == INT else " is integer-valued") for v in whole if not is_dense(v)]
        assumed = self.theorem.hypotheses if self.theorem else ()
        return [*integers, *[(ALONG_MEMBERS,)] * any(is_dense(v) for s in (*self.formulas, *assumed) for v in s.free)]

    @property
    def condition(self) -> Term | None:
        """What the witness breaks, if that is not the claim."""
        return None if self.witness is None or self.verdict == "refuted" else self.broken

    @property
    def formulas(self) -> list[Term]:
        """What the step states and assumes."""
        return [*([] if self.statement is None else [self.statement]), *self.hypotheses]

    @property
    def terms(self) -> list[Term]:
        """All the mathematics that every report shows of the step."""
        quoted = (self.yielded, self.condition, self.obligation, *self.reason, *self.suggestion, *self.warning)
        valued = () if self.witness is None else ordered({v for formula in self.formulas for v in formula.free})
        cited = (citation.statement for citation in self.citations)
        return [*self.formulas, *self.choices, *cited, *(part for part in quoted if isinstance(part, Term)), *valued]

    def to_json(self) -> dict[str, Any]:
        with one_naming(self.terms) as names:
            return self._json(names)

    def _json(self, names: Names) -> dict[str, Any]:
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
            "witness": _witness_json(self.witness, names),
            "witness_breaks": shown(self.condition),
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


def _witness_json(witness: Model | Point | None, names: Names) -> dict[str, Any] | None:
    """A variable of a point goes under the name that its author typed, unless another has that name too."""
    if isinstance(witness, Mapping):
        keys = {v: text(v) if v in names.taken_for else v.value for v in witness}
        return {keys[v]: str(x) if isinstance(x, Fraction) else text(x) for v, x in witness.items()}
    return None if witness is None else witness.to_json()


@dataclass(frozen=True)
class Section:
    """The results of one derivation. `model` says whether a finite model of its hypotheses was found, if it has any."""

    title: str
    description: str | None
    steps: tuple[StepResult, ...]
    model: Literal["found", "none found"] | None = None


class Omission(NamedTuple):
    """A file that was passed over, and why."""

    file: str
    reason: str


@dataclass(frozen=True)
class Report(Typeset):
    sections: tuple[Section, ...]
    passed_over: tuple[Omission, ...] = ()

    @property
    def steps(self) -> tuple[StepResult, ...]:
        return tuple(step for section in self.sections for step in section.steps)

    @property
    def ok(self) -> bool:
        """Whether there is a step, and each has its expected verdict."""
        return bool(self.steps) and all(step.ok for step in self.steps)

    def __getitem__(self, label: str) -> StepResult:
        for step in self.steps:
            if step.label == label:
                return step
        raise KeyError(f"no step has the label {label!r}")

    @contextmanager
    def naming(self, macros: Mapping[str, str] | None = None) -> Iterator[Names]:
        """Print the report inside this block, and no two things in it share a name. The statements choose first."""
        with (
            one_naming([formula for step in self.steps for formula in step.formulas], macros),
            one_naming([term for step in self.steps for term in step.terms]) as names,
        ):
            yield names

    def to_json(self) -> dict[str, Any]:
        with self.naming() as names:
            notation = Glossary(names, in_full=False).new_in(term for step in self.steps for term in step.terms)
            places = [(step, {"derivation": s.title, "model": s.model}) for s in self.sections for step in s.steps]
            return {
                "ok": self.ok,
                "steps": [step._json(names) | place for step, place in places],
                "notation": list(map(apart, notation)),
                "passed_over": [omission._asdict() for omission in self.passed_over],
            }
