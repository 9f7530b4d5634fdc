"""`Derivation` and `Step`. Writing a step records it; it is checked when its result is first wanted."""

from __future__ import annotations

import math
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from types import FrameType
from typing import Any, Literal, NamedTuple

from symbounds.arithmetic import OutOfTime, time_limit
from symbounds.collecting import seldom_collecting
from symbounds.derivation.chains import links_of
from symbounds.derivation.checking import TIMEOUT, Checked, Task, checked, with_evidence
from symbounds.derivation.consistency import has_model, require_consistent
from symbounds.derivation.counterexamples import SHORT_SEARCH
from symbounds.derivation.dense_sequences import in_models
from symbounds.derivation.hypotheses import Hypotheses
from symbounds.derivation.premises import stand_in
from symbounds.derivation.reasons import Call, NamedFact, Proved, Reason, parts_of, read_reasons, rule_named
from symbounds.derivation.register import record
from symbounds.derivation.results import VERDICTS, Location, Report, Section, StepResult, Verdict, plain
from symbounds.derivation.tags import Tagging, checked_tags, in_sight
from symbounds.errors import InputError, SymboundsError
from symbounds.kernel import Theorem
from symbounds.matching import Lemma
from symbounds.notation.printing import spell, text
from symbounds.notation.symbolic import Reader
from symbounds.terms import PROP, Term, conjuncts, ordered

EARLIER_STEPS = 6
Witness = str | os.PathLike[str] | Mapping[str, Any]


class NotProved(SymboundsError):
    """The theorem of a step was asked for, and the step is not proved. Its `result` says why."""


@dataclass(eq=False, repr=False)
class Step(NamedFact, Tagging):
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
    tags: frozenset[str] = frozenset()
    in_sight: tuple[Any, ...] = ()
    """The user's tagged theorems and steps that the prover may use here."""
    link_of: str | None = None
    _checked: Checked | None = None
    _lemma: Lemma | None = None
    _results: dict[tuple[float, float], StepResult] = field(default_factory=dict)

    @property
    def premises(self) -> list[Step]:
        return list(dict.fromkeys(part for part in parts_of(self.reasons) if isinstance(part, Step)))

    @property
    def needed(self) -> tuple[Step, ...]:
        """The steps that are checked before this one: its premises, and those with a tag."""
        return (*self.premises, *(step for step in self.in_sight if isinstance(step, Step)))

    @property
    def rules(self) -> tuple[str, ...]:
        calls = (part for part in parts_of(self.reasons) if isinstance(part, Call) and part.rule.name != "have")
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

    def tagged_lemmas(self) -> list[Any]:
        return [self] if self.tags else []

    def kernel_result(self) -> StepResult:
        """The verdict before any search for a counterexample."""
        return self._by_kernel(TIMEOUT).result

    @seldom_collecting()
    def _by_kernel(self, timeout: float) -> Checked:
        def is_due(step: Step) -> bool:
            return step._checked is None or step._checked.allowance < timeout

        pending = [self]
        while self._checked is None or is_due(self):  # Not recursion: a chain of premises may be thousands long.
            if waiting := list(filter(is_due, pending[-1].needed)):
                pending += waiting
            elif is_due(step := pending.pop()):
                step._checked = checked(step._task(), timeout)
        return self._checked

    def _task(self) -> Task:
        premises: dict[NamedFact, Checked] = {step: step._checked for step in self.premises if step._checked}
        parts = list(parts_of(self.reasons))
        statements = [part for part in (self.claim, *parts) if isinstance(part, Term)]
        statements += (formula for premise in premises.values() for formula in premise.result.formulas)
        statements += (s for p in parts if isinstance(p, Proved) for s in (p.theorem.conclusion, *p.theorem.hypotheses))
        labels = tuple(map(self.derivation.name_for, self.premises))
        base = StepResult(self.label, "unknown", self.expected, self.claim, (), self.location, self.rules, labels)
        base = replace(base, hypotheses=self.hypotheses_for(statements), note=self.note, link_of=self.link_of)
        lemmas = (own._as_lemma() if isinstance(own, Step) else own for own in self.in_sight)
        return Task(
            base, self.reasons, premises, self.witness is not None, tuple(filter(None, lemmas)), self._earlier()
        )

    def _as_lemma(self) -> Lemma | None:
        if self._lemma is None and self._checked and (theorem := self._checked.result.theorem):
            self._lemma = Lemma.from_theorem(self.label, f"step ({self.label})", theorem, self.tags)
        return self._lemma

    def _earlier(self) -> list[tuple[str, Theorem]]:
        """The latest proved steps that this one does not name."""
        named = self.premises
        results = (step._checked.result for step in reversed(self._before) if step._checked and step not in named)
        return [(result.label, result.theorem) for result in results if result.theorem]

    @property
    def _before(self) -> list[Step]:
        return self.derivation.steps[max(0, self.position - EARLIER_STEPS) : self.position]

    def check_out_of_turn(self, search: float, timeout: float | None) -> StepResult:
        """What `check` gives after the steps before it, one of which the report of a failure may suggest."""
        is_in_turn, limit = self._checked is None and all(s._checked for s in self._before), _limits(search, timeout)[1]
        done = self._by_kernel(limit)
        if not is_in_turn and self.expected == "proved" and done.result.obligation is not None:
            for step in self._before:
                step._by_kernel(limit)
            self._checked = None
        return self.check(search, timeout)

    def check(self, search: float = SHORT_SEARCH, timeout: float | None = None) -> StepResult:
        """The verdict, within `timeout` seconds. `search` is how many of them may go on a counterexample."""
        limits = search, timeout = _limits(search, timeout)
        if limits not in self._results:
            done = self._by_kernel(timeout)
            hypotheses = () if done.result.theorem else self.assumed
            dimensions = self.derivation.dimensions()
            self._results[limits] = with_evidence(done, hypotheses, self.witness, search, timeout, dimensions)
        return self._results[limits]

    @property
    def result(self) -> StepResult:
        return self.check()

    @property
    def theorem(self) -> Theorem:
        """The kernel's theorem, or `NotProved`."""
        result = (self._checked or self._by_kernel(TIMEOUT)).result
        if result.theorem is None:
            raise NotProved(f"{self.location}: step ({self.label}) is not proved: {plain(result.reason)}")
        return result.theorem

    @property
    def statement(self) -> Any:
        """The claim, or what the rule gave if the claim was left out, as a sympy expression."""
        return self.derivation.reader.write(self.theorem.conclusion if self.claim is None else self.claim)

    def stated(self) -> Theorem:
        return stand_in(self) or self.theorem

    def __repr__(self) -> str:
        return f"<step ({self.label}){'' if self.claim is None else ': ' + text(self.claim)}>"

    def _repr_html_(self) -> str:
        return self.result._repr_html_()


class Bounds(NamedTuple):
    average: Step
    pac_bayes: Step
    single_draw: Step


class Derivation(Tagging):
    """Hypotheses and labelled steps, in the order of a paper."""

    def __init__(self, title: str = "Derivation", description: str | None = None) -> None:
        self.title, self.description = _words(title, "a title"), description and _words(description, "a description")
        self.location = _location(_caller())
        self.reader, self.hypotheses = Reader(), Hypotheses()
        self._steps: dict[str, Step] = {}
        self.steps: list[Step] = []
        self._tagged: list[Step] = []
        self._readers = {self.reader: None}
        self._spellings: dict[str, str] = {}

    def tagged_lemmas(self) -> list[Any]:
        return self._tagged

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
        tags: Any = (),
    ) -> Step:
        """Record a claim and its reasons: earlier steps, hypotheses and rules, alone or in a list.

        With no claim, the step states what its last rule gives. `given` holds hypotheses for this step alone.
        `expect` records a known error, and `witness` is a model, or its file, that is to refute the claim.
        With `tags`, the prover may use the step in later ones that do not name it.
        """
        frame = _caller()
        label = _label(label)
        if label in self._steps:
            raise InputError(f"the label {label!r} is used already, at {self._steps[label].location}")
        if expect not in VERDICTS:
            raise InputError(f"expect is one of {', '.join(VERDICTS)}, not {expect!r}")
        reasons = read_reasons(by, self.reader)
        if claim is None and not reasons:
            raise InputError(f"step ({label}) needs a claim, or a rule that gives one")
        if isinstance(witness, str | os.PathLike):
            witness = Path(frame.f_code.co_filename).parent / witness
        elif not isinstance(witness, Mapping | None):
            raise InputError(f"a witness is a model as a dictionary, or the path of its file, not {witness!r}")
        statement = None if claim is None else self._statement(claim)
        assumed, note = tuple(self._statements([given])), note and _words(note, "a note")
        step = Step(self, len(self._steps), label, statement, reasons, assumed, expect, witness, note, _location(frame))
        step.tags, step.in_sight = checked_tags(tags), tuple(dict.fromkeys((*self._tagged, *in_sight(frame))))
        self._steps[label] = step
        self.steps.append(step)
        self._tagged += step.tagged_lemmas()
        record(self)
        for premise in step.premises:
            self._readers |= premise.derivation._readers
        return step

    def chain(
        self,
        label: str | int,
        first: Any,
        *links: Any,
        by: Any = None,
        given: Any = (),
        expect: Mapping[str, Verdict] | None = None,
        note: str | None = None,
    ) -> Step:
        """Record a ≤ b = c as `chain(label, a, ("<=", b), ("=", c, reason))`, and give back the step a ≤ c.

        Each link is a step too, labelled `label.1` and so on. `by` holds reasons that serve every link.
        `expect` gives by label the verdicts of those that are known to fail.
        """
        label = _label(label)
        parts, whole = links_of(first, links)
        labels = [f"{label}.{number}" for number in range(1, len(parts) + 1)]
        if not isinstance(expect, Mapping | None) or not set(expect or ()) <= {label, *labels}:
            raise InputError(f"expect maps labels among {', '.join([*labels, label])} to verdicts")
        verdicts: dict[str, Verdict] = {label: "unknown" if expect else "proved", **(expect or {})}
        steps = [
            self.step(
                own,
                link.claim,
                by=[*([] if by is None else [by]), *link.by],
                given=given,
                expect=verdicts.get(own, "proved"),
            )
            for own, link in zip(labels, parts, strict=True)
        ]
        for step in steps:
            step.link_of = label
        return self.step(label, whole, by=steps, given=given, expect=verdicts[label], note=note)

    def bounds(self, label: str, exponential: Step, delta: Any) -> Bounds:
        """Three steps derived from an exponential inequality E exp(f − ı) ≤ c, labelled `label:average` and so on."""
        return Bounds(
            self.step(f"{label}:average", by=rule_named("average_bound")(exponential)),
            self.step(f"{label}:pac-bayes", by=rule_named("pac_bayes_bound")(exponential, delta)),
            self.step(f"{label}:single-draw", by=rule_named("single_draw_bound")(exponential, delta)),
        )

    @seldom_collecting()
    def check(
        self,
        search: float = SHORT_SEARCH,
        progress: Callable[[Step], None] | None = None,
        timeout: float | None = None,
        *,
        done: Mapping[Step, StepResult] | None = None,
    ) -> Report:
        """Every step's verdict. A step that fails does not stop the others. Those `done` elsewhere are left out."""
        search, timeout = _limits(search, timeout)
        lasting = [entry.statement for entry in self.hypotheses.entries if entry.end >= len(self._steps) + 1]
        lasting += [hypothesis for statement in lasting for hypothesis in self.reader.assumptions(statement)]
        with suppress(OutOfTime), time_limit(timeout):
            require_consistent(dict.fromkeys(lasting), self.location)
        results = []
        for step in self.steps:
            result = done.get(step) if done else None
            if progress and not result:
                progress(step)
            results.append(result or step.check(search, timeout))
        model = _model_of([lasting, *(result.hypotheses for result in results)], timeout)
        return Report((Section(self.title, self.description, tuple(results), model),))

    def name_for(self, premise: Step) -> str:
        """Its label, with its derivation's title if a step here has the same label."""
        clash = self._steps.get(premise.label, premise) is not premise
        return f"{premise.label} of {premise.derivation.title}" if clash else premise.label

    def dimensions(self) -> dict[Term, Term]:
        """That of each variable's vectors, here and in the derivations of the premises."""
        return {variable: size for reader in reversed(self._readers) for variable, size in reader.dimensions().items()}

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


def _limits(search: float, timeout: float | None) -> tuple[float, float]:
    """A longer search than the default lengthens the default time limit with it."""
    if not isinstance(search, int | float) or not 0 <= search < math.inf:
        raise InputError(f"search is a number of seconds that is not negative, not {search!r}")
    if timeout is not None and not (isinstance(timeout, int | float) and timeout > 0):
        raise InputError(f"timeout is a positive number of seconds, not {timeout!r}")
    return search, TIMEOUT + max(0, search - SHORT_SEARCH) if timeout is None else timeout


def _model_of(hypotheses: list[Any], timeout: float) -> Literal["found", "none found"] | None:
    """Whether each of these sets of hypotheses has a finite model."""
    with suppress(OutOfTime), time_limit(timeout):
        if all(has_model(in_models(tuple(each), None)) for each in hypotheses):
            return "found" if any(hypotheses) else None
    return "none found"


def _label(value: Any) -> str:
    return _words(str(value) if type(value) is int else value, "a label")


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
