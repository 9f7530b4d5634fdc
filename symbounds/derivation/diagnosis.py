"""Why a step failed, in the words of the field."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from symbounds.derivation.bound_parts import tail_event
from symbounds.derivation.counterexamples import Suspicion
from symbounds.derivation.faults import MissingHypothesis, OverBudget, Undetermined, Unmet, Unproved
from symbounds.derivation.readings import Unsettled
from symbounds.derivation.reasons import Situation
from symbounds.derivation.results import Message, Share, StepResult
from symbounds.derivation.scope_errors import explained
from symbounds.derivation.suggestions import suggestion_for
from symbounds.errors import SymboundsError
from symbounds.kernel import RuleError, Theorem
from symbounds.notation.confidence import Confidence, split_confidence
from symbounds.notation.printing import text
from symbounds.notation.symbolic import tidy
from symbounds.prover.context import Context, Reach, SearchExhausted, Stuck
from symbounds.prover.events import failure_share
from symbounds.terms import (
    INT,
    ScopeError,
    Term,
    add,
    almost,
    conj,
    conjuncts,
    event_of,
    expectation,
    forall,
    is_function,
    is_numeric,
    opened,
    ordered,
    split_expectation,
)

Earlier = Iterable[tuple[str, Theorem]]
"""Labels and theorems of the steps before one that failed."""
Diagnosis = tuple[StepResult, Suspicion | None]
_LINE = 200


def diagnosed(result: StepResult, error: SymboundsError, at: Situation, earlier: Earlier) -> Diagnosis:
    """A scope error or the wrong form is `invalid` at once. A missing fact is `unknown` until it is shown to fail."""
    result = replace(result, yielded=None if at.trace.yielded is None else _neat(at.trace.yielded, at.ctx))
    if isinstance(error, ScopeError):
        reason, way_out = explained(error, result.statement)
        return replace(result, verdict="invalid", reason=reason, suggestion=way_out), None
    if isinstance(error, OverBudget):
        result = _over_budget(result, error)
        return result, None if result.obligation is None else _suspicion(result.obligation, error.ctx)
    if isinstance(error, SearchExhausted):
        return replace(result, reason=("The search ran out of work. Split the step in two.",)), None
    if isinstance(error, Unproved):
        return replace(result, reason=("It uses a theorem whose own proof fails, at ", error.goal, ".")), None
    if isinstance(error, Unsettled):
        return _unsettled(result, error), None
    if isinstance(error, Stuck):
        return _stuck(result, error, at, earlier)
    if isinstance(error, Undetermined):
        return replace(result, reason=(f"{_subject(at)} was not matched with the claim: ", *error.parts, ".")), None
    parts = error.parts if isinstance(error, RuleError) else (str(error),)
    return replace(result, verdict="invalid", reason=(f"{_subject(at)} does not apply: ", *parts, ".")), None


def _neat(term: Term, ctx: Context) -> Term:
    return tidy(term, ctx.hypotheses)


def _subject(at: Situation) -> str:
    return f"The rule {at.trace.running[-1]}" if at.trace.running else "The rule"


def _unsettled(result: StepResult, error: Stuck) -> StepResult:
    reason = ("A term that is undefined or infinite never helps a claim, so this needs ", error.goal, ".")
    return replace(result, reason=(*reason, " That was not shown."), obligation=error.goal)


def _stuck(result: StepResult, error: Stuck, at: Situation, earlier: Earlier) -> Diagnosis:
    claim, has_argument = result.statement, bool(result.rules or result.premises)
    is_readable = claim is None or _is_readable(error.goal, claim)
    left = claim if claim is not None and (error.goal == claim or not is_readable) else _neat(error.goal, at.ctx)
    gave = result.yielded is not None
    mistake = () if at.trace.running else _known_mistake(result.yielded, claim)
    reason: Message
    if isinstance(error, MissingHypothesis):
        reason = ("A premise holds under the hypothesis ", _neat(error.goal, at.ctx), ", which was not shown here.")
    elif at.trace.running and isinstance(error, Unmet) and not left.free:
        reason = (f"{_subject(at)} needs ", error.general, ", which here is ", left, ".")
    elif at.trace.running:
        reason = (f"{_subject(at)} needs ", left, ", which was not shown.")
        reason = reason if left is not claim else (f"{_subject(at)} was not brought to the claim.",)
    elif left is not claim:
        reason = ("The claim then needs " if gave else "The claim needs ", left, ", which was not shown.")
    elif result.yielded is not None and _fits_a_line(nearest := _nearest(result.yielded, left), left):
        reason = ("The reasons give ", nearest, ". No way was found from that to the claim.")
    else:
        reason = (f"No way was found from {'what the reasons give' if gave else 'the hypotheses'} to the claim.",)
    result = replace(
        result,
        verdict="invalid" if mistake else "unknown",
        reason=mistake or (*reason, *(() if at.trace.running else _reversed(error))),
        obligation=left,
        suggestion=suggestion_for(error, claim, earlier) if result.expected == "proved" else (),
    )
    if not has_argument or mistake:
        return result, None
    # Under a mean, the search chooses what to compare the integrand with, so that failure is not the author's.
    is_our_guess = claim is not None and not at.trace.running and error.ctx.draws and not _likely(claim)
    is_our_guess = is_our_guess or (isinstance(error, Unmet) and error.is_guess)
    if claim is not None and (left is claim or (is_our_guess and not isinstance(error, MissingHypothesis))):
        return result, Suspicion(claim, ())
    return result, _suspicion(error.goal, error.ctx)


def _nearest(yielded: Term, claim: Term) -> Term:
    """Of several results, one with a side of the claim, or else the one that has most in common with it."""
    parts = set(claim.walk())
    return max(conjuncts(yielded), key=lambda r: (not set(r.args).isdisjoint(claim.args), len(parts & set(r.walk()))))


def _fits_a_line(statement: Term, claim: Term) -> bool:
    return len(text(statement)) <= max(_LINE, len(text(claim)))


def _is_readable(goal: Term, claim: Term) -> bool:
    """Whether a missing fact fits a line, and has none of the indicators and sets that the search makes for itself."""

    def scaffolding(statement: Term) -> set[Term]:
        counted = {opened(node)[1] for node in statement.walk() if node.op == "integral"}
        sets = {v for v in statement.free if is_function(v.sort) and v.sort.parts[-1].kind == "statement"}
        return sets | {node for node in statement.walk() if event_of(node) is not None and node not in counted}

    return _fits_a_line(goal, claim) and bool(scaffolding(claim) or not scaffolding(goal))


def _suspicion(goal: Term, ctx: Context) -> Suspicion:
    """Closed under the draws that it lies within, so that a failure on a null set does not count."""
    drawn = {variable for variable, _ in ctx.draws}
    assumptions = sorted(ctx.hypotheses, key=repr)
    local = [statement for statement in assumptions if not drawn.isdisjoint(statement.free)]
    condition = conj(*local) >> goal if local else goal
    for variable, law in reversed(ctx.draws):
        condition = almost(variable, law, condition) if condition.measurable else forall(variable, condition)
    return Suspicion(condition, tuple(statement for statement in assumptions if statement not in local))


def _known_mistake(yielded: Term | None, claim: Term | None) -> Message:
    given, wanted = (None if statement is None else _likely(statement) for statement in (yielded, claim))
    if not given or not wanted:
        return ()
    return _each_for_all(given, wanted) or _mean_for_value(given, wanted)


def _likely(statement: Term) -> Confidence | None:
    tail = tail_event(statement)
    return split_confidence(statement) or (tail and Confidence(tail[0], ~tail[1], 1 - statement.args[1]))


def _each_for_all(given: Confidence, wanted: Confidence) -> Message:
    """Says so if what holds for each fixed value is claimed for a learned one, or for all at once."""
    data = given.draws[0][0]
    laws = (law.free for _, law in given.draws)
    fixed = ordered(given.event.free.difference(dict(given.draws), *laws, wanted.event.free - set(dict(wanted.draws))))
    for variable in fixed:
        for learned, law in wanted.draws[len(given.draws) :]:
            if learned.sort == variable.sort and not law.free.isdisjoint(dict(wanted.draws)):
                return (
                    *("The premise is about a ", variable, " that is fixed before ", data, " is drawn, and ", learned),
                    *(" depends on ", data, ". That needs a union bound or a change of measure."),
                )
        if any(part.op == "forall" and opened(part)[0] is variable for part in wanted.event.walk()):
            each = ("The premise holds for each ", variable, " separately. For all at once, it needs a union bound.")
            is_a_time = variable.sort == INT and given.draws[0][1].op == "process"
            return (*each, " To use it at all times is peeking: see ville.") if is_a_time else each
    return ()


def _reversed(error: Stuck) -> Message:
    goal, ctx = error.goal, Context().given(*error.ctx.sources)
    backwards = goal.op in ("le", "lt") and ctx.attempt(goal.args[1] <= goal.args[0], Reach.ARITHMETIC)
    return (" What does follow is the reverse inequality.",) if backwards else ()


def _mean_for_value(given: Confidence, wanted: Confidence) -> Message:
    """Says so if the claim's event has a mean where the premise's has the random quantity itself."""
    ours, theirs = set(wanted.event.walk()), set(given.event.walk())
    for value in (part for part in given.event.walk() if is_numeric(part.sort) and part not in ours):
        mean = next((p for p in wanted.event.walk() if p not in theirs and p == expectation(given.draws, value)), None)
        if mean is not None:
            return (value, " is random, and ", mean, " is only its mean, which cannot stand for it inside an event.")
    return ()


def _over_budget(result: StepResult, error: OverBudget) -> StepResult:
    neat = partial(_neat, ctx=error.ctx)
    shares = [Share(neat(found.event), neat(failure_share(found.level))) for found in error.events]
    total = neat(add(*(share.failure for share in shares)))
    lines = [p for k, (event, failure) in enumerate(shares, 1) for p in (f"\n{k}. ", failure, " for ", event)]
    repaired = [
        p for k, share in enumerate(shares) for p in (", " if k else "", neat(share.failure * error.allowed / total))
    ]
    return replace(
        result,
        budget=tuple(shares),
        obligation=total <= error.allowed,
        reason=(
            *(f"The argument uses {len(shares)} events, which may fail with probability ", total),
            *(" in all, and the claim allows ", error.allowed, ". The budget, event by event:", *lines),
            *("\nShares of ", *repaired, " in place of these would repair it."),
        ),
    )


def vacuity(ctx: Context, statement: Term) -> Message:
    """A warning, if a true bound on a probability says nothing."""
    found = split_confidence(statement)
    if found and ctx.attempt(found.level <= 0, Reach.ARITHMETIC):
        return ("True but vacuous: ", found.level, " is never positive, and every probability is at least that.")
    tail = statement.op in ("le", "lt") and event_of(split_expectation(statement.args[0])[1]) is not None
    if tail and statement.args[0].op == "integral" and ctx.attempt(statement.args[1] >= 1, Reach.COMPARISON):
        return ("True but vacuous: ", statement.args[1], " is at least 1, and no probability is more than that.")
    return ()
