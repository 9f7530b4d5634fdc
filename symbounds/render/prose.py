"""The sentences of a document, as words, mathematics and references that each format sets in its own way."""

from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import NamedTuple

from symbounds.derivation.results import StepResult
from symbounds.notation.confidence import split_confidence
from symbounds.notation.printing import is_integer_valued, uncovered
from symbounds.render.outline import Entry, listed
from symbounds.terms import INT, ONE, Draws, Term, opened


class JointLaw(NamedTuple):
    """The joint law of `draws`, with its variables named as they are in `statement`."""

    draws: Draws
    statement: Term


class CrossReference(NamedTuple):
    label: str


Part = str | Term | JointLaw | CrossReference
Prose = tuple[Part, ...]
_FAILURES = {"invalid": "Invalid argument", "refuted": "False", "unknown": "Neither proved nor refuted"}


class Introduced(NamedTuple):
    """The words that lead up to a displayed formula, and the formula."""

    words: Prose
    formula: Term


def stated(statement: Term) -> Introduced:
    """A statement as a paper has it: "with probability at least 1 − δ under P, for all Q," and then the bound."""
    statement = uncovered(statement)  # Its parts are printed away from their binders.
    found = split_confidence(statement)
    if statement.alias or not found or found.level.op != "add" or found.level.args[0] != ONE:
        return Introduced((), statement)
    words: list[Part] = ["with probability at least ", found.level, " under ", JointLaw(found.draws, statement), ", "]
    event = found.event
    everyone: list[Prose] = []
    conditions: list[Prose] = []
    while event.op == "forall" and not event.alias:
        variable, event = opened(event)
        kind = "integers " if variable.sort == INT else "integer-valued " if is_integer_valued(variable.sort) else ""
        everyone.append((kind, variable))
    while event.op == "implies" and not event.alias:
        conditions.append((event.args[0],))
        event = event.args[1]
    words += ["simultaneously for all ", *series(everyone), ", "] if everyone else []
    words += ["whenever ", *series(conditions), ", "] if conditions else []
    return Introduced(tuple(words), event)


def series(items: Sequence[Prose]) -> Iterator[Part]:
    """Semicolons part the items if one is a statement with a comma or a connective of its own."""
    nested = any(
        isinstance(part, Term) and part.op in ("forall", "almost", "not", "or", "implies", "iff")
        for item in items
        for part in item
    )
    between, last = ("; ", "; and ") if nested else (", ", " and ")
    for k, item in enumerate(items):
        yield from ("" if k == 0 else last if k == len(items) - 1 else between, *item)


def grounds(step: StepResult) -> Prose:
    """Such as "from (2), by Markov's inequality". A proved step with no rule rests on arithmetic alone."""
    premises = ("from ", *series([(CrossReference(label),) for label in step.premises])) if step.premises else ()
    rules = listed(step.rules) or ("direct calculation" if step.verdict == "proved" else "")
    chosen = (", with ", *series([(choice,) for choice in step.choices])) if step.choices else ()
    return (*premises, *([f"{', ' if premises else ''}by {rules}"] if rules else []), *chosen)


def sentence(entry: Entry) -> tuple[Prose, Term | None]:
    """The one sentence that leads to a step's formula. Only for a proved step does it assert the formula."""
    why = grounds(entry.step)
    words, formula = ((), None) if entry.statement is None else stated(entry.statement)
    supposed = ("Suppose that ", *series(entry.own), ". ") if entry.own else ()
    if entry.proved:
        first = str(why[0])
        opening = (*supposed, f"Then, {first}" if supposed else first[0].upper() + first[1:], *why[1:], ", ")
    elif formula is None:
        return (*supposed, "A statement was to follow ", *why, "."), None
    else:
        opening = (*supposed, "It is claimed", *((", ", *why, ",") if why else ()), " that ")
    whole: Prose = (*opening, *words)
    return (*whole[:-1], str(whole[-1]).rstrip()), formula


def caveat(entry: Entry) -> str | None:
    """What stands in bold before a step that is not simply proved."""
    step = entry.step
    if step.ok:
        return None if entry.proved else f"{_FAILURES[step.verdict]}."
    place = f"{PurePath(step.location.file).name}, line {step.location.line}"
    return f"{_FAILURES.get(step.verdict, 'Proved')}, but expected to be {step.expected} ({place})."


def ledger(steps: Sequence[StepResult]) -> list[Prose]:
    """The steps that are not proved, by verdict, and those that trust the solver."""
    groups = {words: [(CrossReference(s.label),) for s in steps if s.verdict == v] for v, words in _FAILURES.items()}
    groups["Proved with the help of z3"] = [(CrossReference(s.label),) for s in steps if s.solver]
    return [(f"{words}: ", *series(labels), ".") for words, labels in groups.items() if labels]
