"""The verdicts on the steps of one display, which are judged together: one wrong line breaks two of them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice

from symbounds.limits import OutOfTime
from symbounds.review.alarms.inquiry import Situation
from symbounds.review.alarms.neighbours import NEIGHBOUR_BUDGET, is_same_fault, stands
from symbounds.review.alarms.strays import Strays
from symbounds.review.context.gathering import Gatherer
from symbounds.review.context.roles import conditions_of, is_naming, previous, remember, role_of
from symbounds.review.context.sentences import Mention, Role, sentences
from symbounds.review.evidence.floats import Exhausted, trial_budget
from symbounds.review.judging import judge
from symbounds.review.notes import Note
from symbounds.review.printing import spelt
from symbounds.review.reading import form_faults, letters_in, read_step
from symbounds.review.reading.letters import Letters
from symbounds.review.reading.result import Reading, Unread
from symbounds.review.results import Judgement, step_id
from symbounds.review.source.document import Display, Fault, SourceStep
from symbounds.review.walking import Scene

FAULT = "A fault in symbounds stopped its check"
_INEXACT = {
    "other": "Its sign has no exact meaning.",
    "subset": "It is about sets.",
    "supset": "It is about sets.",
}
_NOT_ASSERTED = {
    "assumed": "It is an assumption.",
    "case": "It is an assumption.",
}


def judged_display(
    scene: Scene, notes: Sequence[Note], strays: Strays, within_budget: Callable[[Callable[[], Judgement]], Judgement]
) -> list[Judgement]:
    """The verdicts before any proof is tried. The steps are left in the memory."""
    try:
        return _judged_together(scene, notes, strays, within_budget)
    except Exception as error:  # As in `_guarded`.
        return [_faulted(error) for _ in scene.display.steps]


def _judged_together(
    scene: Scene, notes: Sequence[Note], strays: Strays, within_budget: Callable[[Callable[[], Judgement]], Judgement]
) -> list[Judgement]:
    display, (gatherer, readings) = scene.display, _entered(scene)
    judgements: list[Judgement] = []
    for position, role in _roles(scene, readings, gatherer):
        with scene.memory.amended(*_amendments(display.steps[position], display, notes)):
            check = partial(_judged, scene, position, role, readings, judgements, gatherer, strays)
            judgements.append(within_budget(partial(_guarded, check)))
    faults = [*display.faults, *form_faults(display, gatherer.letters, strays.labels)]
    # A letter that has gone astray is often carried on, and is one finding.
    is_accused = any(one.verdict == "suspect" for one in judgements)
    open_doubts = (one for one in strays.doubts(display) if not (is_accused and one.fault.kind == "direction"))
    doubts = (one.fault for one in open_doubts if stands(one.fault, judgements[display.steps.index(one.step)]))
    for fault in faults or islice(doubts, 1):
        _blame(fault, display, judgements)
    return [_dismissed(one, step, display, notes) for step, one in zip(display.steps, judgements, strict=True)]


def pass_over(scene: Scene) -> None:
    """Leave in the memory just what `judged_display` would."""
    with suppress(Exception):  # The other lane reports it.
        gatherer, readings = _entered(scene)
        for _ in _roles(scene, readings, gatherer):
            pass


def _entered(scene: Scene) -> tuple[Gatherer, list[list[Reading] | Judgement]]:
    display, role, memory, usage, _ = scene
    for formula in display.others:
        memory.attached.update(memory.hear_other(formula, "plain" if role == "claimed" else role))
    beside = [sentence for step in display.steps for note in step.notes for sentence in sentences(note)]
    for sentence in beside:
        memory.attached.update(memory.hear(sentence))
        memory.cite(sentence)
    gatherer = Gatherer(memory, usage)
    return gatherer, [_readings(step, gatherer.letters) for step in display.steps]


def _roles(
    scene: Scene, readings: Sequence[list[Reading] | Judgement], gatherer: Gatherer
) -> Iterator[tuple[int, Role]]:
    """Each step is remembered when the next is asked for."""
    for position, step in enumerate(scene.display.steps):
        own = readings[position]
        role = role_of(scene.display, position, scene.role, own if isinstance(own, list) else [], gatherer)
        yield position, role
        if step.claimed and role != "mentioned":
            remember(scene.display, position, role, scene.memory)


def attempted(found: Judgement) -> Judgement:
    """The verdict after the first of its attempts."""
    return _guarded(lambda: found.attempts[0]() or replace(found, attempts=found.attempts[1:]))


def _guarded(check: Callable[[], Judgement]) -> Judgement:
    try:
        return check()
    except OutOfTime:
        raise
    except Exhausted:
        return Judgement("unchecked", "It took more work than one step is allowed.")
    except Exception as error:  # One step that trips the search must not cost the referee the whole review.
        return _faulted(error)


def _faulted(error: Exception) -> Judgement:
    return Judgement("unchecked", f"{FAULT}: {error!r:.200}")


def _readings(step: SourceStep, letters: Letters) -> list[Reading] | Judgement:
    if step.relation in _INEXACT:
        return Judgement("unread", _INEXACT[step.relation])
    try:
        found = [one for one in read_step(step, letters) if len(one.term.args) == 2 or one.term.op == "defined"]
    except Unread as error:
        return Judgement("unread", f"{error.place}: {error}")
    return found or Judgement("unread", "It is not a relation between two sides.")


def _judged(
    scene: Scene,
    position: int,
    role: Role,
    readings: Sequence[list[Reading] | Judgement],
    earlier: Sequence[Judgement],
    gatherer: Gatherer,
    strays: Strays,
) -> Judgement:
    display, step, own = scene.display, scene.display.steps[position], readings[position]
    claim = None if isinstance(own, Judgement) else own[0].term
    is_solved = role in ("plain", "claimed") and isinstance(own, list) and _solves_for_a_letter(own[0], gatherer)
    if role in ("defined", "plain") and not is_solved:
        return Judgement("definition", claim=claim)
    if isinstance(own, Judgement):
        return own
    if role in _NOT_ASSERTED:
        return Judgement("unchecked", _NOT_ASSERTED[role], claim)
    conditions, is_all_read = conditions_of(step, gatherer.letters)
    is_followed = any(previous(display, k) == position for k in range(position + 1, len(readings)))
    before = previous(display, position)
    last = None if before is None else earlier[before]
    situation = Situation(
        step, display, scene.words, gatherer, strays, conditions, is_all_read, last, is_followed, is_solved
    )
    found = judge(situation, own)
    while found.verdict == "suspect" and found.attempts:
        found = attempted(found)
    with suppress(Exhausted), trial_budget(NEIGHBOUR_BUDGET):
        is_open = found.verdict in ("suspect", "unchecked")
        if is_open and before is not None and is_same_fault(earlier[before], own[0], gatherer, conditions):
            reason = f"It fails only because of the finding at {display.steps[before].place}."
            return Judgement("unchecked", reason, found.claim, setting=found.setting, carried=True)
    return found


def _solves_for_a_letter(reading: Reading, gatherer: Gatherer) -> bool:
    """Whether it gives ε in terms of a δ that was defined by ε. That is a claim, and no second definition."""
    if not is_naming(reading.term):
        return False
    name, value = reading.term.args
    return name.op == "var" and name in gatherer.setting(reading).reach(value.free)


def is_target(target: str, step: SourceStep, display: Display) -> bool:
    """Whether a note's target is this step, its display, or a theorem or proof that holds it."""
    labels = {step.label, *(environment.label for environment in display.within)}
    return (
        target.lower() == step_id(step)
        or target in labels
        or (target in display.labels and not _owned(target, display))
    )


def _owned(label: str, display: Display) -> bool:
    return any(step.label == label for step in display.steps)


def _amendments(step: SourceStep, display: Display, notes: Sequence[Note]) -> tuple[list[Mention], frozenset[str]]:
    own = [note for note in notes if not note.target or is_target(note.target, step, display)]
    assumed = [Mention(note.text, "assumed") for note in own if note.action == "assume"]
    return assumed, frozenset(letter for note in own if note.action == "forget" for letter in letters_in(note.text))


def _blame(fault: Fault, display: Display, judgements: list[Judgement]) -> None:
    """Broken form falls on the first step that has its line, or else on the nearest."""

    def distance(position: int) -> tuple[int, bool, bool]:
        step = display.steps[position]
        is_other = step.place != fault.place if fault.kind == "direction" else not step.claimed
        lacks_it = fault.side not in (None, step.left, step.right)
        return max(step.first_line - fault.place.line, fault.place.line - step.last_line, 0), lacks_it, is_other

    if judgements:
        position = min(range(len(judgements)), key=distance)
        found = judgements[position]
        reason = f"Its form is broken at {fault.place}: {spelt(fault.message).rstrip('.')}."
        if found.verdict == "suspect":
            judgements[position] = replace(found, reason=f"{reason} {found.reason}", broken=True)
        else:
            judgements[position] = Judgement("suspect", reason, found.claim, broken=True, setting=found.setting)


def _dismissed(found: Judgement, step: SourceStep, display: Display, notes: Sequence[Note]) -> Judgement:
    for note in notes if found.verdict == "suspect" else ():
        if note.action == "dismiss" and is_target(note.target, step, display):
            reason = f"An alarm is dismissed at {note.text.place}{': ' + note.text.tex if note.text.tex else '.'}"
            return replace(found, verdict="unchecked", reason=reason, dismissed=True)
    return found
