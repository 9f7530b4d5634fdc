"""Why a step failed, in the words of the field."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from symbounds.derivation.reasons import MissingHypothesis, Situation
from symbounds.derivation.results import Message, Share, StepResult
from symbounds.errors import SymboundsError
from symbounds.kernel import RuleError, Theorem
from symbounds.lemmas.probability import OverBudget, tail_event
from symbounds.prover.context import Context, OutOfWork, Reach, Stuck
from symbounds.prover.events import failure_share
from symbounds.terms import (
    Confidence,
    ScopeError,
    Term,
    add,
    event_of,
    expectation,
    is_function,
    is_numeric,
    ordered,
    split_confidence,
    split_expectation,
)

Earlier = Iterable[tuple[str, Theorem]]
"""Labels and theorems of the steps before one that failed."""


def diagnosed(result: StepResult, error: SymboundsError, at: Situation, earlier: Earlier) -> StepResult:
    yielded = None if at.trace.yielded is None else _neat(at.trace.yielded, at.ctx)
    result = replace(result, verdict="invalid", yielded=yielded)
    if isinstance(error, ScopeError):
        return replace(result, reason=_out_of_scope(error), suggestion=_ways_out(error))
    if isinstance(error, OverBudget):
        return _over_budget(result, error)
    if isinstance(error, OutOfWork):
        return replace(result, verdict="unknown", reason=("The search ran out of work. Split the step in two.",))
    if isinstance(error, Stuck):
        return _stuck(result, error, at, earlier)
    parts = error.parts if isinstance(error, RuleError) else (str(error),)
    return replace(result, reason=(f"{_subject(at)} does not apply: ", *parts, "."))


def _neat(term: Term, ctx: Context) -> Term:
    from symbounds.notation.symbolic.tidying import tidy

    return tidy(term, ctx.hypotheses)


def _subject(at: Situation) -> str:
    return f"The rule {at.trace.running[-1]}" if at.trace.running else "The rule"


def _stuck(result: StepResult, error: Stuck, at: Situation, earlier: Earlier) -> StepResult:
    from symbounds.derivation.suggestions import suggestion_for

    # Where finiteness is not shown, our search is as likely at fault as the step.
    decided = error.decided and error.goal.op != "defined"
    outcome = "which the hypotheses and premises do not give" if decided else "which was neither proved nor refuted"
    left = error.goal if error.goal == result.statement else _neat(error.goal, at.ctx)
    reason: Message
    if isinstance(error, MissingHypothesis):
        reason = ("A premise holds under the hypothesis ", left, f", {outcome} here.")
    elif at.trace.running:
        reason = (f"{_subject(at)} needs ", left, f", {outcome}.")
    else:
        gave: Message = () if result.yielded is None else ("The reasons give ", result.yielded, ". ")
        if error.goal != result.statement:
            reason = (*gave, "The claim then needs " if gave else "The claim needs ", left, f", {outcome}.")
        else:
            reason = (*gave, f"No way was found from {'that' if gave else 'the hypotheses'} to the claim.")
        reason += _known_mistake(result.yielded, result.statement) or _reversed(error)
    return replace(
        result,
        verdict="invalid" if decided and (result.rules or result.premises) else "unknown",
        reason=reason,
        obligation=left,
        suggestion=suggestion_for(error, result.statement, earlier) if result.expected == "proved" else (),
    )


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
    fixed = ordered(given.event.free.difference(dict(given.draws), *[law.free for _, law in given.draws]))
    for variable in fixed:
        for learned, law in wanted.draws[len(given.draws) :]:
            if learned.sort == variable.sort and not law.free.isdisjoint(dict(wanted.draws)):
                return (
                    *(" The premise is about a ", variable, " that is fixed before ", data, " is drawn, and ", learned),
                    *(" depends on ", data, ". That needs a union bound or a change of measure."),
                )
        if any(part.op == "forall" and part.args[0].args[0] is variable for part in wanted.event.walk()):
            return (" The premise holds for each ", variable, " separately. For all at once, it needs a union bound.")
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
            return (
                " ",
                value,
                " is random, and ",
                mean,
                " is only its mean: one cannot stand for the other inside an event.",
            )
    return ()


def _is_prior(error: ScopeError) -> bool:
    sort = error.value.sort
    return (sort.parts[-1] if is_function(sort) else sort).kind == "distribution"


def _out_of_scope(error: ScopeError) -> Message:
    fixed, value, drawn = error.fixed, error.value, error.drawn
    if _is_prior(error):
        return (
            *("The prior must be fixed before ", drawn, " is drawn, and ", value, " depends on ", drawn),
            ". A prior that sees the data cannot be exchanged with the expectation over the data.",
        )
    through = [
        part
        for k, (words, term) in enumerate(_through(value, drawn))
        for part in (" and " if k else " through ", words, term)
    ]
    return (
        *(fixed, " was fixed before ", drawn, " was drawn, and the value chosen for it depends on ", drawn, *through),
        *(". The premise holds for each fixed ", fixed, ", not for all ", fixed, " at once, so it says nothing of "),
        *(fixed, " = ", value, "."),
    )


def _through(node: Term, drawn: Term) -> Iterator[tuple[str, Term]]:
    """The outermost named quantities by which a value depends on a variable."""
    found: dict[Term, str] = {}
    pending = [node]
    while pending:
        part = pending.pop()
        if drawn in part.free and part.alias:
            found.setdefault(part, f"{part.alias[0].meaning} " if part.alias[0].meaning else "")
        elif drawn in part.free:
            pending += reversed(part.args)
    return ((words, term) for term, words in found.items())


def _ways_out(error: ScopeError) -> Message:
    if not _is_prior(error) and not is_numeric(error.fixed.sort):
        return (
            "What is learned from the data needs a union bound or a change of measure, or fresh data to be tested on.",
        )
    if _is_prior(error):
        return ("Use a prior that does not depend on ", error.drawn, ", such as the marginal law of the output.")
    return (
        "There are two honest ways out. Replace what depends on the data by a data-independent relaxation (such as a "
        "bound on its moments, by markov and union_bound), and choose ",
        error.fixed,
        " from that. Or take a union bound over a grid of K values (union_over), which costs log K beside log(1/δ), "
        "and choose among them after seeing the data.",
    )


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
    if tail and statement.args[0].op == "integral" and ctx.attempt(statement.args[1] >= 1, Reach.UNFOLDING):
        return ("True but vacuous: ", statement.args[1], " is at least 1, and no probability is more than that.")
    return ()
