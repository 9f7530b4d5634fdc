"""What a report says, in the order it says it. Every format lays out these same words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from symbounds.derivation.results import VERDICTS, Message, Report, Section, Share, StepResult
from symbounds.notation.printing import text
from symbounds.notation.printing.glossary import Glossary
from symbounds.rewriting.tidying import polished
from symbounds.terms import Term
from symbounds.terms.caching import cached_property

_QUOTABLE = 60
_MODELS = {
    "found": "A finite model of the hypotheses was found, so they are consistent.",
    "none found": "A short search found no finite model of the hypotheses, so they may be inconsistent.",
    None: "",
}


class TextTable(NamedTuple):
    """Plain text, not yet escaped for any format."""

    caption: str
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


class Remark(NamedTuple):
    heading: str
    message: Message


@dataclass(frozen=True, eq=False)
class Entry:
    """One step. `uses` holds the numbers, counted from 1, of its chapter's hypotheses; `own` has the rest.

    `twin` is an earlier step of the chapter that the same model refutes.
    """

    step: StepResult
    uses: tuple[int, ...]
    own: tuple[Message, ...]
    twin: Entry | None

    @property
    def proved(self) -> bool:
        return self.step.verdict == "proved"

    @cached_property
    def statement(self) -> Term | None:
        return None if self.step.statement is None else polished(self.step.statement, self.step.hypotheses)

    @property
    def note(self) -> str:
        """The author's note, as a sentence on one line."""
        words = " ".join((self.step.note or "").split())
        return f"{words}." if words[-1:].isalnum() or words.endswith(")") else words

    @property
    def budget(self) -> list[Share]:
        return [Share(*(polished(part, self.step.hypotheses) for part in share)) for share in self.step.budget]

    @property
    def status(self) -> str:
        """The verdict, and whether the author foresaw it."""
        step = self.step
        if not step.ok:
            return f"{step.verdict}, but expected to be {step.expected}"
        return step.verdict if self.proved else f"{step.verdict}, as expected"

    @property
    def remarks(self) -> list[Remark]:
        """What went wrong, and any warning. A long formula that has a line of its own is not quoted as well."""
        step = self.step
        below = {("give ", step.yielded): "the statement below", ("needs ", step.obligation): "the obligation below"}
        reason = list(step.reason)
        for k, (before, part) in enumerate(pairwise(step.reason), 1):
            if isinstance(before, str) and isinstance(part, Term) and len(text(part)) > _QUOTABLE:
                reason[k] = below.get((before.rstrip().rpartition(" ")[2] + " ", part), part)
        idle = step.obligation == step.statement
        found = [
            Remark("Reason", tuple(reason)),
            Remark("The rule yields", () if step.yielded is None else (step.yielded,)),
            Remark("Obligation left", () if step.obligation is None or idle else (step.obligation,)),
            Remark("Suggestion", step.suggestion),
            Remark("Warning", step.warning),
        ]
        return [
            Remark(heading, tuple(part if isinstance(part, str) else polished(part, ()) for part in message))
            for heading, message in found
            if message
        ]

    @property
    def witness_heading(self) -> str:
        return "Counterexample" if self.step.condition is None else "Counterexample to that condition, not to the claim"

    @property
    def point(self) -> str:
        """Such as "x = 1/2, y = 0", if the witness is a point."""
        values = self.step.witness.items() if isinstance(self.step.witness, Mapping) else ()
        return ", ".join(sorted(f"{text(v)} = {x if isinstance(x, Fraction) else text(x)}" for v, x in values))

    def witness(self, *, in_full: bool = False) -> tuple[list[TextTable], list[str]]:
        """The counterexample as tables, and as lines that a reader can check by hand.

        What was given for the twin is left out, unless it is wanted `in_full`.
        """
        witness = self.step.witness
        if witness is None:
            return [], []
        if isinstance(witness, Mapping):
            return [], [*([f"Take {self.point}."] if witness else []), *self.breach]
        if self.twin and not in_full:
            return [], [] if _falsified(self.twin.step) == _falsified(self.step) else self.breach
        return [TextTable(*table) for table in witness.tables()], self.breach

    @cached_property
    def breach(self) -> list[str]:
        """How the statement fails at its witness: as it was typed, unless only what it means is false there."""
        from symbounds.models import Model, describe

        step, claim, model = self.step, _falsified(self.step), self.step.witness
        if model is None or claim is None:
            return []
        if self.twin and _falsified(self.twin.step) == claim:
            return self.twin.breach
        if isinstance(model, Mapping):
            exact = {v: x for v, x in model.items() if isinstance(x, Fraction)}
            if not claim.free <= exact.keys():
                return []
            model = Model.of(exact)
        return describe(claim, model, literal=step.broken is not None, otherwise=step.broken)


def _falsified(step: StepResult) -> Term | None:
    return step.statement if step.condition is None else step.condition


@dataclass(frozen=True)
class Chapter:
    title: str
    description: str | None
    notation: tuple[Message, ...]
    hypotheses: tuple[Message, ...]
    model: str
    entries: tuple[Entry, ...]


def with_integers(step: StepResult) -> list[Message]:
    """A step's hypotheses, and those that the sorts of its variables carry."""
    return [*((h,) for h in step.hypotheses), *step.declarations]


def chapter(section: Section, glossary: Glossary) -> Chapter:
    """A hypothesis that several steps use is numbered, and one that a single step uses stays with it."""
    needs = [with_integers(step) for step in section.steps]
    counts = Counter(hypothesis for needed in needs for hypothesis in needed)
    numbers = {h: k for k, h in enumerate((h for h, count in counts.items() if count > 1), 1)}
    entries: list[Entry] = []
    refuted: dict[Hashable, Entry] = {}
    for step, needed in zip(section.steps, needs, strict=True):
        model = None if step.witness is None or isinstance(step.witness, Mapping) else repr(step.witness.to_json())
        keys: list[Hashable] = [(model, _falsified(step)), model] if model else []
        twin = next((refuted[key] for key in keys if key in refuted), None)
        uses = tuple(sorted(numbers[h] for h in needed if h in numbers))
        entries.append(Entry(step, uses, tuple(h for h in needed if h not in numbers), twin))
        refuted |= {key: entries[-1] for key in keys if key not in refuted}
    notation = tuple(glossary.new_in(term for step in section.steps for term in step.terms))
    return Chapter(section.title, section.description, notation, tuple(numbers), _MODELS[section.model], tuple(entries))


def chapters(report: Report, glossary: Glossary) -> list[Chapter]:
    return [chapter(section, glossary) for section in report.sections if section.steps]


def runs(numbers: Sequence[int]) -> Iterator[tuple[int, int]]:
    """Increasing numbers as (first, last) of each run; a run of two is given as two single numbers."""
    start = 0
    for end in range(1, len(numbers) + 1):
        if end == len(numbers) or numbers[end] != numbers[end - 1] + 1:
            run = numbers[start:end]
            yield from [(run[0], run[-1])] if len(run) > 2 else ((number, number) for number in run)
            start = end


def hypothesis_names(numbers: Sequence[int]) -> str:
    return ", ".join(f"H{first}" if first == last else f"H{first}–H{last}" for first, last in runs(numbers))


def listed(items: Iterable[str]) -> str:
    *most, last = list(items) or [""]
    return f"{', '.join(most)} and {last}" if most else last


def summary(steps: Sequence[StepResult]) -> str:
    """One line: the count of each verdict, and the steps whose verdict is a surprise."""
    counts = Counter(step.verdict for step in steps)
    tally = ", ".join(f"{counts[verdict]} {verdict}" for verdict in VERDICTS if counts[verdict])
    head = f"{len(steps)} step{'' if len(steps) == 1 else 's'}{': ' + tally if tally else ''}."
    surprises = [f"({step.label})" for step in steps if not step.ok]
    if len(surprises) > 8:
        surprises[6:] = [f"{len(surprises) - 6} more"]
    cited = sum(bool(step.citations) for step in steps if step.verdict == "proved")
    tail = f" {cited} rest{'s' if cited == 1 else ''} on a cited result." if cited else ""
    if not steps:
        return "There are no steps, so nothing was checked."
    return f"{head} {f'Not as expected: {listed(surprises)}.' if surprises else 'All as expected.'}{tail}"
