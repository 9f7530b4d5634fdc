"""Checking one step: run its reasons, and on failure look for evidence against it."""

from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import permutations
from time import monotonic
from typing import Any, NamedTuple, TypeGuard

from symbounds import kernel
from symbounds.arithmetic import OutOfTime, time_limit
from symbounds.derivation import dense_sequences, readings
from symbounds.derivation.consistency import require_consistent, require_consistent_with
from symbounds.derivation.counterexamples import (
    SHORT_SEARCH,
    Dimensions,
    Suspicion,
    faulted,
    in_closed_form,
    refuted,
    without_false_citation,
)
from symbounds.derivation.diagnosis import diagnosed, vacuity
from symbounds.derivation.faults import Undetermined
from symbounds.derivation.justifying import justify
from symbounds.derivation.misuses import with_fallacy
from symbounds.derivation.premises import standing_in
from symbounds.derivation.reasons import Call, NamedFact, Reasons, Situation, is_credited, parts_of
from symbounds.derivation.results import Share, StepResult
from symbounds.derivation.verdict import judged, read
from symbounds.errors import SortError
from symbounds.kernel import RuleError, Theorem
from symbounds.matching import Lemma, offering
from symbounds.notation.confidence import split_confidence
from symbounds.prover.context import Context, Reach, Stuck, cut, follows, unless_stuck
from symbounds.prover.events import failure_share
from symbounds.prover.shapes import atoms
from symbounds.rewriting.tidying import tidy
from symbounds.terms import ScopeError, Term, conj, eq, is_numeric, opened

_WORK_FOR_A_NAME = 600
TIMEOUT = 10.0
"""Seconds for one step. It is a backstop: budgets of work, which are the same on every machine, come first."""


class Checked(NamedTuple):
    """What the kernel made of a step, before any search for a counterexample.

    `conditions` were proved beside the claim, for its reading. `allowance` is the time limit that cut it short, if any.
    """

    result: StepResult
    conditions: tuple[Theorem, ...] = ()
    suspicion: Suspicion | None = None
    is_blocked: bool = False
    seconds: float = 0
    allowance: float = float("inf")


@dataclass
class Task:
    """A step with all that checking needs. `base` is its result so far, with the hypotheses in force."""

    base: StepResult
    reasons: Reasons
    premises: dict[NamedFact, Checked]
    has_witness: bool = False
    lemmas: tuple[Lemma, ...] = ()
    earlier: list[tuple[str, Theorem]] = field(default_factory=list)


def checked(task: Task, timeout: float) -> Checked:
    start, base = monotonic(), replace(task.base, choices=_choices(task.reasons))
    try:
        with time_limit(timeout), offering(task.lemmas):
            done = _attempted(replace(task, base=base))
    except OutOfTime:
        reason = f"The time limit of {timeout:g} s was reached. Split the step, or raise it with --timeout."
        result = replace(base, reason=(reason,))
        with suppress(OutOfTime), time_limit(timeout / 10):
            is_ready = all(premise.result.theorem for premise in task.premises.values())
            result = _named(result, Context().assuming(*base.hypotheses), task) if is_ready else result
        done = Checked(result, allowance=timeout)
    except RecursionError:
        done = Checked(replace(base, reason=("It is nested too deeply to be checked. Split it, or name its parts.",)))
    allowance = min([done.allowance, *(premise.allowance for premise in task.premises.values())])
    return done._replace(seconds=monotonic() - start, allowance=allowance)


def _attempted(task: Task) -> Checked:
    """A step is checked as if its failed premises were true, so that a fault of its own is not hidden by theirs."""
    base = task.base
    require_consistent(base.hypotheses, base.location)
    if not task.reasons and (base.expected == "unknown" or task.has_witness):
        return Checked(replace(base, reason=("No argument is offered for it.",)))
    failed = {premise: done.result for premise, done in task.premises.items() if not done.result.theorem}
    if not failed:
        return _argued(task)
    blocked = replace(base, reason=(f"It rests on step ({next(iter(failed.values())).label}), which is not proved.",))
    if all(result.statement is not None for result in failed.values()):
        with standing_in({premise: _supposed(result) for premise, result in failed.items()}):
            own = _argued(task, is_supposed=True)
        if not own.result.theorem:
            result = replace(own.result, reason=(*blocked.reason, " Even if it were: ", *own.result.reason))
            return own._replace(result=result, is_blocked=True)
    return Checked(blocked, is_blocked=True)


def _supposed(result: StepResult) -> Theorem:
    """A failed step's claim as a citation, with its hypotheses. Nothing that rests on it leaves `_attempted`."""
    assert result.statement is not None
    ctx = Context().assuming(*result.hypotheses)
    statement = conj(*result.hypotheses) >> result.statement
    theorem = kernel.cite(statement, f"step ({result.label})")
    while theorem.conclusion != statement:
        theorem = ctx.instance(theorem, opened(theorem.conclusion)[0])
    return ctx.apply(theorem)


def _argued(task: Task, *, is_supposed: bool = False) -> Checked:
    ctx, origins = readings.assumed(task.base.hypotheses, task.base.statement)
    with closing(ctx):
        return _argued_in(ctx, origins, task, is_supposed)


def _argued_in(ctx: Context, origins: dict[Term, Term], task: Task, is_supposed: bool) -> Checked:
    base = task.base
    of_sets = dense_sequences.granted(ctx, (*base.hypotheses, *filter(_is_stated, [base.statement])), _mentioned(task))
    at = Situation(of_sets.ctx)
    try:
        theorem, conditions = _proved(at, task)
    except (RuleError, ScopeError, SortError) as error:
        result, suspicion = diagnosed(base, error, at, task.earlier)
        named = _named(result, ctx, task, error)
        if of_sets.fault and named is result and result.verdict != "invalid":
            return Checked(replace(base, reason=of_sets.fault))
        if suspicion:
            suspicion = suspicion._replace(hypotheses=dense_sequences.about_members(*suspicion, of_sets))
        return Checked(named, suspicion=None if named.verdict == "invalid" or of_sets.fault else suspicion)
    derived = dense_sequences.granted(ctx, [theorem.conclusion] if base.statement is None else [])
    own = theorem.citations.difference(*(done.result.citations for done in task.premises.values()))
    if (
        fault := of_sets.fault
        or derived.fault
        or (not is_supposed and dense_sequences.in_citations(own, base.statement))
    ):
        return Checked(replace(base, reason=fault))
    theorem = dense_sequences.resting_on(theorem, (*of_sets.shown, *derived.shown))
    shown = [_without_weaker(each, tuple(origins)) for each in (theorem, *conditions)]
    result = judged(base, shown, (*of_sets.assumed, *derived.assumed))
    if is_supposed or not result.theorem or result.statement is None:
        return Checked(result)
    require_consistent_with(theorem, base.hypotheses, base.location)
    shares = (Share(found.event, failure_share(found.level)) for found in at.trace.events)
    statement = result.statement
    result = replace(
        result,
        hypotheses=readings.spelled_out(result.hypotheses),
        rules=tuple(dict.fromkeys((*base.rules, *(credit.title for credit in ctx.session.credits(theorem))))),
        side_conditions=tuple(ctx.session.side_conditions),
        budget=tuple(shares) or _own_budget(statement),
        warning=vacuity(ctx, statement),
    )
    inherited = {citation for done in task.premises.values() for citation in done.result.citations}
    if inherited.issuperset(result.citations):
        return Checked(result, conditions)
    return Checked(without_false_citation(result, inherited, SHORT_SEARCH), conditions)


def _named(result: StepResult, ctx: Context, task: Task, error: Exception | None = None) -> StepResult:
    afresh = Context().given(*ctx.sources)  # The step may have spent all its work.
    with afresh.session.within(_WORK_FOR_A_NAME):
        return with_fallacy(result, afresh, task.reasons, error)
    return result


def _is_stated(claim: Term | None) -> TypeGuard[Term]:
    return claim is not None


def _mentioned(task: Task) -> Iterator[Term]:
    """The terms in a step's reasons."""
    for part in parts_of(task.reasons):
        if isinstance(part, Term):
            yield part
        elif isinstance(part, NamedFact):
            yield from (part.stated().conclusion, *sorted(part.stated().hypotheses, key=hash))


def _proved(at: Situation, task: Task) -> readings.Meant:
    def by_the_reasons(condition: Term) -> Theorem:
        """They run again, and each premise now offers the conditions of its own reading too."""
        with standing_in(dict(_with_conditions(task))):
            return justify(Situation(at.ctx), condition, task.reasons)

    if task.base.statement is not None:
        try:
            return readings.prove(at, task.base.statement, task.reasons, by_the_reasons)
        except (Undetermined, Stuck):
            if found := _by_a_case_of_the_rule(at, task):
                return found
            raise
    theorem = _tidied(at.ctx, justify(at, None, task.reasons))
    return readings.with_conditions(at.ctx, theorem, read(theorem.conclusion), by_the_reasons)


def _by_a_case_of_the_rule(at: Situation, task: Task) -> readings.Meant | None:
    """A rule with no arguments may not fit the claim as it stands. It is enough that the search then uses it."""
    for call in (reason for reason in task.reasons if isinstance(reason, Call) and not reason.arguments):
        if at.trace.running == [call.rule.name]:
            others = [reason for reason in task.reasons if reason is not call]
            with suppress(RuleError, ScopeError, SortError):
                found = _proved(Situation(at.ctx), replace(task, reasons=others))
                if any(is_credited(call.rule, credit) for credit in at.ctx.session.credits(found[0])):
                    return found
    return None


def _with_conditions(task: Task) -> Iterator[tuple[NamedFact, Theorem]]:
    for premise, (result, conditions, *_) in task.premises.items():
        if result.theorem and conditions:
            parts = (result.theorem, *conditions)
            yield premise, follows(Term("and", tuple(part.conclusion for part in parts)), *parts)


def _choices(reasons: Reasons) -> tuple[Term, ...]:
    calls = [part for part in parts_of(reasons) if isinstance(part, Call) and part.rule.name == "choose"]
    numbers = calls[0].arguments["values"].items() if len(calls) == 1 else ()
    return tuple(
        eq(variable, value)
        for variable, value in numbers
        if len(numbers) <= 2 and is_numeric(variable.sort) and variable not in value.free
    )


def _without_weaker(theorem: Theorem, hypotheses: tuple[Term, ...]) -> Theorem:
    """n ≥ 1 need not be listed beside n ≥ 2."""
    limits = [h for h in hypotheses if h in theorem.hypotheses and len(h.free) == 1 and not atoms(h)]
    for weak, strong in permutations(limits, 2):
        if weak.free == strong.free and {weak, strong} <= theorem.hypotheses:
            implied = unless_stuck(partial(Context().assuming(strong).arithmetic, weak))
            theorem = cut(theorem, implied) if implied else theorem
    return theorem


def _own_budget(statement: Term) -> tuple[Share, ...]:
    found = split_confidence(statement)
    return (Share(found.event, failure_share(found.level)),) if found else ()


def _tidied(ctx: Context, theorem: Theorem) -> Theorem:
    """The theorem as a person would write it, if the kernel agrees that this follows."""
    with suppress(RuleError):
        return ctx.given(theorem).prove(tidy(theorem.conclusion, ctx.hypotheses), Reach.FULL)
    return theorem


def with_evidence(
    done: Checked, hypotheses: tuple[Term, ...], stored: Any, search: float, timeout: float, dimensions: Dimensions
) -> StepResult:
    """The result after the search for witnesses, in the time that the proof has left."""
    claim, is_sought = done.result.statement, search and stored is None and done.result.expected != "unknown"
    if is_sought and not done.result.theorem and claim is not None and dense_sequences.has_supremum(claim):
        with suppress(OutOfTime), time_limit(timeout / 2):
            if (evaluated := in_closed_form(claim, hypotheses)) is not None:
                plain = Checked(replace(done.result, statement=evaluated), seconds=done.seconds)
                if (found := with_evidence(plain, hypotheses, None, search, timeout, dimensions)).witness is not None:
                    return replace(found, statement=claim)
    wanted = dense_sequences.in_models(hypotheses, None if done.result.theorem else done.result.statement)
    is_of_members = done.suspicion and not dense_sequences.has_supremum(done.suspicion.condition)
    for_fault = dense_sequences.in_models(hypotheses, None) if is_of_members else wanted
    result = _searched(done, wanted, for_fault, stored, search, timeout, dimensions)
    return replace(result, hypotheses=hypotheses) if result.hypotheses == wanted != hypotheses else result


def _searched(
    done: Checked,
    hypotheses: tuple[Term, ...],
    for_fault: tuple[Term, ...],
    stored: Any,
    search: float,
    timeout: float,
    dimensions: Dimensions,
) -> StepResult:
    result = done.result
    try:
        with time_limit(max(timeout - done.seconds, 0.2 * timeout if done.allowance <= timeout else 0)):
            if result.theorem:
                return without_false_citation(result, set(), search) if search > SHORT_SEARCH else result
            is_unwanted = result.expected == "unknown" or (done.is_blocked and result.expected == "proved")
            is_idle = search <= SHORT_SEARCH and is_unwanted
            seconds = 0 if is_idle else search
            if result.expected != "invalid" or stored is not None:
                is_skipped = search == 0 or (is_idle and result.expected == "unknown")
                result = refuted(result, hypotheses, None if is_skipped else seconds, stored, dimensions)
                is_repeat = done.suspicion and done.suspicion.condition == result.statement and not is_skipped
                if result.verdict == "refuted" or is_repeat:
                    return result
                seconds /= 2  # The search for a fault comes second, and gets less.
            return faulted(result, done.suspicion, for_fault, seconds, dimensions) if done.suspicion else result
    except OutOfTime:
        return result
