"""`Derivation` and `Step`. Writing a step records it; it is checked when its result is first wanted."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from types import FrameType
from typing import Any, NamedTuple

from symbounds.collecting import seldom_collecting
from symbounds.derivation.checking import SHORT_SEARCH, check_step, refuted_if_possible
from symbounds.derivation.hypotheses import Hypotheses, require_consistent
from symbounds.derivation.reasons import Call, Premise, Reason, parts_of, read_reasons
from symbounds.derivation.register import record
from symbounds.derivation.results import VERDICTS, Location, Report, Section, StepResult, Verdict, plain
from symbounds.errors import InputError, SymboundsError
from symbounds.kernel import Theorem
from symbounds.lemmas.exponential import average_bound, pac_bayes_bound, single_draw_bound
from symbounds.lemmas.logic import have
from symbounds.notation.printing import spell, text
from symbounds.notation.symbolic import Reader
from symbounds.terms import PROP, Term, conjuncts, ordered

Witness = str | os.PathLike[str] | Mapping[str, Any]


class NotProved(SymboundsError):
    """The theorem of a step was asked for, and the step is not proved. Its `result` says why."""


@dataclass(eq=False, repr=False)
class Step(Premise):
    """One labelled claim and the reasons for it. Use it as a premise in `by=`, here or in another file."""

    derivation: Derivation
    position: int
    label: str
    claim: Term | None
    reasons: tuple[Reason, ...]
    given: tuple[Term, ...]
    expected: Verdict
    witness: Witness | None
    note: str | None
    location: Location
    _unsearched: StepResult | None = None
    _results: dict[float, StepResult] = field(default_factory=dict)

    @property
    def premises(self) -> list[Step]:
        return list(dict.fromkeys(part for part in parts_of(self.reasons) if isinstance(part, Step)))

    @property
    def rules(self) -> tuple[str, ...]:
        calls = (part for part in parts_of(self.reasons) if isinstance(part, Call) and part.rule is not have)
        return tuple(dict.fromkeys(call.rule.title for call in calls))

    @property
    def assumed(self) -> tuple[Term, ...]:
        """All the hypotheses in force that bear on the claim, through a variable or a space. This proves nothing."""
        claim = [] if self.claim is None else [self.claim]
        found = self.hypotheses_for(claim, all_of_them=True)
        while more := set(self.derivation.hypotheses.on_spaces_of([*claim, *found], self.position)).difference(found):
            found = self.hypotheses_for([*claim, *found, *more], all_of_them=True)
        return found

    def hypotheses_for(self, statements: list[Term], *, all_of_them: bool = False) -> tuple[Term, ...]:
        variables = [variable for statement in (*statements, *self.given) for variable in statement.free]
        declared = self.derivation.hypotheses.bearing_on(variables, self.position, all_of_them=all_of_them)
        stated = (*declared, *self.given)
        mentioned = ordered({*variables, *(variable for statement in declared for variable in statement.free)})
        implicit = (h for variable in mentioned for h in self.derivation.assumptions_of(variable))
        return tuple(dict.fromkeys((*stated, *implicit)))

    @property
    def is_checked(self) -> bool:
        return self._unsearched is not None

    @seldom_collecting()
    def kernel_result(self) -> StepResult:
        """The verdict before any search for a counterexample."""
        pending = [self]
        while self._unsearched is None:  # Not recursion: a chain of premises may be thousands of steps long.
            waiting = [premise for premise in pending[-1].premises if not premise.is_checked]
            if waiting:
                pending += waiting
            elif not (step := pending.pop()).is_checked:
                step._unsearched = check_step(step, [premise.kernel_result() for premise in step.premises])
        return self._unsearched

    def check(self, search: float = SHORT_SEARCH) -> StepResult:
        """The verdict. `search` is the seconds' worth of work to spend on a counterexample if the step fails."""
        if search not in self._results:
            self._results[search] = refuted_if_possible(self, self.kernel_result(), search)
        return self._results[search]

    @property
    def result(self) -> StepResult:
        return self.check()

    @property
    def theorem(self) -> Theorem:
        """The kernel's theorem, or `NotProved`."""
        result = self.kernel_result()
        if result.theorem is None:
            raise NotProved(f"{self.location}: step ({self.label}) is {result.verdict}: {plain(result.reason)}")
        return result.theorem

    @property
    def statement(self) -> Any:
        """The claim, or what the rule gave if the claim was left out, as a sympy expression."""
        return self.derivation.reader.write(self.theorem.conclusion if self.claim is None else self.claim)

    def stated(self) -> Theorem:
        return self.theorem

    def __repr__(self) -> str:
        return f"<step ({self.label}){'' if self.claim is None else ': ' + text(self.claim)}>"

    def _repr_html_(self) -> str:
        return self.result._repr_html_()


class Bounds(NamedTuple):
    average: Step
    pac_bayes: Step
    single_draw: Step


class Derivation:
    """Hypotheses and labelled steps, in the order of a paper."""

    def __init__(self, title: str = "Derivation", description: str | None = None) -> None:
        self.title, self.description = _words(title, "a title"), description and _words(description, "a description")
        self.location = _location(_caller())
        self.reader, self.hypotheses = Reader(), Hypotheses()
        self._steps: dict[str, Step] = {}
        self._readers = {self.reader: None}
        self._spellings: dict[str, str] = {}

    @property
    def steps(self) -> list[Step]:
        return list(self._steps.values())

    def __getitem__(self, label: str) -> Step:
        if label not in self._steps:
            raise KeyError(f"no step has the label {label!r}")
        return self._steps[label]

    def assume(self, *statements: Any) -> Any:
        """Put hypotheses in force for all later steps. A single one is given back, to be named as a premise."""
        for statement in self._statements(statements):
            self.hypotheses.add(statement, len(self._steps))
        return statements[0] if len(statements) == 1 else statements

    @contextmanager
    def assuming(self, *statements: Any) -> Iterator[None]:
        """Put hypotheses in force for the steps inside a `with` block."""
        entries = [self.hypotheses.add(statement, len(self._steps)) for statement in self._statements(statements)]
        try:
            yield
        finally:
            for entry in entries:
                self.hypotheses.end(entry, len(self._steps))

    def step(
        self,
        label: str | int,
        claim: Any = None,
        *,
        by: Any = None,
        given: Any = (),
        expect: Verdict = "proved",
        witness: Witness | None = None,
        note: str | None = None,
    ) -> Step:
        """Record a claim and its reasons: earlier steps, hypotheses and rules, alone or in a list.

        With no claim, the step states what its last rule gives. `given` holds hypotheses for this step alone.
        `expect` records a known error, and `witness` is a model, or its file, that is to refute the claim.
        """
        frame = _caller()
        label = _words(str(label) if type(label) is int else label, "a label")
        if label in self._steps:
            raise InputError(f"the label {label!r} is used already, at {self._steps[label].location}")
        if expect not in VERDICTS:
            raise InputError(f"expect is one of {', '.join(VERDICTS)}, not {expect!r}")
        reasons = read_reasons(by, self.reader)
        if claim is None and not reasons:
            raise InputError(f"step ({label}) needs a claim, or a rule that gives one")
        if isinstance(witness, str | os.PathLike):
            witness = Path(frame.f_code.co_filename).parent / witness
        statement = None if claim is None else self._statement(claim)
        assumed, note = tuple(self._statements([given])), note and _words(note, "a note")
        step = Step(self, len(self._steps), label, statement, reasons, assumed, expect, witness, note, _location(frame))
        self._steps[label] = step
        record(self)
        for premise in step.premises:
            self._readers |= premise.derivation._readers
        return step

    def bounds(self, label: str, exponential: Step, delta: Any) -> Bounds:
        """Three steps derived from an exponential inequality E exp(f − ı) ≤ c, labelled `label:average` and so on."""
        return Bounds(
            self.step(f"{label}:average", by=average_bound(exponential)),
            self.step(f"{label}:pac-bayes", by=pac_bayes_bound(exponential, delta)),
            self.step(f"{label}:single-draw", by=single_draw_bound(exponential, delta)),
        )

    @seldom_collecting()
    def check(self, search: float = SHORT_SEARCH, progress: Callable[[Step], None] | None = None) -> Report:
        """Every step's verdict. A step that fails does not stop the others."""
        lasting = [entry.statement for entry in self.hypotheses.entries if entry.end >= len(self._steps) + 1]
        require_consistent([*lasting, *(h for s in lasting for h in self.reader.assumptions(s))], self.location)
        results = []
        for step in self.steps:
            if progress:
                progress(step)
            results.append(step.check(search))
        return Report((Section(self.title, self.description, tuple(results)),))

    def name_for(self, premise: Step) -> str:
        """Its label, with its derivation's title if a step here has the same label."""
        clash = self._steps.get(premise.label, premise) is not premise
        return f"{premise.label} of {premise.derivation.title}" if clash else premise.label

    def assumptions_of(self, variable: Term) -> tuple[Term, ...]:
        """Those of its Symbol here or, if it has none here, in the file of a premise."""
        return next((r.assumptions(variable) for r in self._readers if variable.value in r.symbols), ())

    def _statement(self, value: Any) -> Term:
        statement = self.reader.read(value)
        if statement.sort != PROP:
            raise InputError(f"a statement is needed here, and {text(statement)} is a {statement.sort}")
        for name in sorted(variable.value for variable in statement.free):
            # A hypothesis about one would read as a hypothesis about the other.
            if (other := self._spellings.setdefault(shown := spell(name).text, name)) != name:
                raise InputError(f"the symbols {other!r} and {name!r} both print as {shown}: use one, or rename one")
        return statement

    def _statements(self, values: Any) -> Iterator[Term]:
        for value in values:
            if isinstance(value, list | tuple):
                yield from self._statements(value)
            else:
                statement = self._statement(value)
                yield from [statement] if statement.alias else conjuncts(statement)

    def __repr__(self) -> str:
        return f"<derivation {self.title!r} with {len(self._steps)} steps>"

    def _repr_html_(self) -> str:
        return self.check()._repr_html_()


def _words(value: Any, what: str) -> str:
    if not isinstance(value, str) or not value.strip():
        raise InputError(f"{what} is text that is not empty, not {value!r}")
    return value


def _caller() -> FrameType:
    """The nearest frame outside this layer, which is the author's."""
    frame = sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("symbounds.derivation."):
        frame = frame.f_back
    return frame


def _location(frame: FrameType) -> Location:
    return Location(frame.f_code.co_filename, frame.f_lineno)
