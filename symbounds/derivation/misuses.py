"""The field's known fallacies, recognised in a step that has failed: what its reasons give, against what it claims.

A fallacy is `certain` where the claim is a premise with something random in the place of a constant. The step is then
invalid. Otherwise the words are a hint, and the verdict is left to the search for a witness.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from symbounds.derivation.bound_parts import tail_event
from symbounds.derivation.faults import Unmet
from symbounds.derivation.readings import Unsettled
from symbounds.derivation.reasons import Call, NamedFact, Reasons, parts_of
from symbounds.derivation.results import Message, StepResult
from symbounds.derivation.scope_errors import (
    FIXED_CLASS,
    FOR_ALL_TIMES,
    PEELING,
    as_variance,
    chosen_class,
    explained,
    random_variance,
    times_in,
)
from symbounds.matching import match
from symbounds.notation.confidence import Confidence, split_confidence
from symbounds.notation.symbolic.processes_terms import event_awaited, is_about_times, times_of
from symbounds.prover.bounds import bounded
from symbounds.prover.context import Context, Reach
from symbounds.prover.shapes import integrals
from symbounds.rewriting.parts import replace as replace_part
from symbounds.terms import (
    FALSE,
    INT,
    ONE,
    RANGE,
    TRUE,
    ZERO,
    ScopeError,
    Term,
    almost,
    conj,
    conjuncts,
    defined,
    event_of,
    forall,
    fresh,
    integral,
    is_function,
    is_never_negative,
    opened,
    substitute,
    unbind,
)

_FOR_ALL_TIMES = ("ville", "doob", "azuma", "azuma_martingale", "freedman", "time_uniform_chernoff")
_FOR_A_CLASS = ("symmetrization", "rademacher_bound", "empirical_rademacher_bound")
_JOINING = ("union_over", "all_times", "continuity_of_probability")
_DOMINATING = ("dominated_stopping", "exit_stopping", "integrable_stopping", "wald")
_AT_A_HORIZON = ("optional_stopping", "bounded_stopping", "martingale_mean")


class Fallacy(NamedTuple):
    words: Message
    way_out: Message = ()
    certain: bool = False


def with_fallacy(result: StepResult, ctx: Context, reasons: Reasons, error: Exception | None) -> StepResult:
    """The failed step's result, with the name of its fallacy if it has a known one."""
    claim, parts = result.statement, list(parts_of(reasons))
    calls = [part for part in parts if isinstance(part, Call)]
    premises = [s for part in parts if isinstance(part, NamedFact) for s in conjuncts(part.stated().conclusion)]
    if isinstance(error, ScopeError):
        assumed = (h for part in parts if isinstance(part, NamedFact) for h in part.stated().hypotheses)
        if _is_a_variance(error.fixed, assumed):
            return replace(result, reason=as_variance(error, error.value), suggestion=PEELING)
        if claim is None or error.fixed.sort != INT or not (limit := _unbounded_stopping(ctx, claim, premises, calls)):
            return result
        return replace(result, reason=limit.words, suggestion=limit.way_out)
    if claim is None or isinstance(error, Unsettled):
        return result
    given = [*premises, *([] if result.yielded is None else conjuncts(result.yielded))]
    found = (_about_an_event(ctx, claim, premises, calls) or _asymmetry(claim, calls)) if parts else None
    limit = None if found else _unbounded_stopping(ctx, claim, given, calls)
    limit = limit if limit and (limit.certain or result.verdict != "invalid") else None  # A fault outranks a hint.
    found = found or limit or _late_stake(ctx, claim) or _marginal_mean(ctx, error)
    if found is None:
        return result
    if found.certain or result.verdict == "invalid":
        return replace(result, verdict="invalid", reason=found.words, suggestion=found.way_out)
    return replace(result, reason=(*found.words, " ", *result.reason), suggestion=found.way_out)


def _is_a_variance(constant: Term, hypotheses: Iterable[Term]) -> bool:
    """Whether a hypothesis makes the constant a variance, a bound on one, or a sub-Gaussian parameter."""
    for node in (node for hypothesis in hypotheses for node in hypothesis.walk()):
        if node.alias and node.alias[0].name == "SubGaussian" and constant in node.alias[1][-1].free:
            return True
        names = {side.alias[0].name for side in node.args if side.alias} if node.op in ("le", "eq") else set()
        if "Var" in names and any(constant in side.free and not side.alias for side in node.args):
            return True
    return False


def _likely(statement: Term) -> Confidence | None:
    while statement.op in ("forall", "implies") and not statement.alias:
        statement = statement.args[1] if statement.op == "implies" else opened(statement)[1]
    tail = tail_event(statement)
    return split_confidence(statement) or (tail and Confidence(tail[0], ~tail[1], 1 - statement.args[1]))


def _about_an_event(ctx: Context, claim: Term, premises: Sequence[Term], calls: Sequence[Call]) -> Fallacy | None:
    wanted = _likely(claim)
    if wanted is None:
        return _chosen_class(claim, calls, premises)
    likely = [found for premise in premises if (found := _likely(premise))]
    names = {call.rule.name for call in calls}
    if names.intersection(_JOINING):
        return _chosen_class(claim, calls, premises)
    is_uniform = bool(names.intersection(_FOR_ALL_TIMES)) or any(map(_watched, likely))
    for given in likely:
        if (error := _substituted(ctx, given, wanted)) and not (is_uniform and error.fixed.sort == INT):
            return Fallacy(*explained(error, claim), certain=True)
    watched = _watched(wanted)
    return (
        _chosen_class(claim, calls, premises)
        or (_peeking(ctx, wanted, watched[0], likely, calls) if watched else None)
        or _random_variance(wanted, likely)
    )


def _watched(found: Confidence) -> list[Term]:
    """The times that an event ranges over."""
    return [time for time in times_in(found.event, found.draws) if time.op == "var" and time not in found.event.free]


def _substituted(ctx: Context, given: Confidence, wanted: Confidence) -> ScopeError | None:
    """The constant of a premise that the claim has replaced by what is drawn, or by each time at once."""
    drawn = dict(wanted.draws)
    if [law for _, law in given.draws] != list(drawn.values())[: len(given.draws)]:
        return None
    fixed = given.event.free.difference(dict(given.draws), given.level.free, *(law.free for _, law in given.draws))
    own = dict(zip(dict(given.draws), drawn, strict=False))
    watched = _watched(wanted)
    seen = [variable for variable, law in drawn.items() if variable in own.values() or not law.free.isdisjoint(drawn)]
    for ours, theirs in product(_comparisons(given.event), _comparisons(wanted.event)):
        values = match(ours, theirs, fixed | set(own), own) or {}
        for constant, value in values.items():
            data = next((variable for variable in seen if variable in value.free), None)
            data = wanted.draws[0][0] if value in watched else data
            is_learned = value in drawn and value not in own.values()  # The diagnosis has words of its own for that.
            if constant in own or data is None or is_learned:
                continue
            if ctx.attempt(given.level <= wanted.level, Reach.ARITHMETIC):
                return ScopeError(constant, value, data)
    return None


def _comparisons(event: Term) -> Iterator[Term]:
    """Each comparison of numbers that is not between times, as a difference either way."""
    for node in event.walk():
        if node.op in ("le", "lt") and not is_about_times(node):
            yield from (node.args[0] - node.args[1], node.args[1] - node.args[0])


def _peeking(
    ctx: Context, wanted: Confidence, time: Term, likely: Sequence[Confidence], calls: Sequence[Call]
) -> Fallacy | None:
    """The claim is about all times, and the argument about one, or it has a constant that changes with the time."""
    for value in (value for call in calls for value in _constants(call) if time in value.free):
        changes = ("the horizon is each ", time, " in turn") if value is time else (value, " changes with ", time)
        words = ("This is peeking. One constant must serve all times at once, and ", *changes)
        return Fallacy((*words, ". What is best at one time gives a bound at that time alone."), FOR_ALL_TIMES, True)
    if likely and not any(map(_watched, likely)) and ctx.attempt(likely[0].level <= wanted.level, Reach.ARITHMETIC):
        words = (
            "This looks like peeking. The premise is about one time, and the claim about every ",
            time,
            " at once.",
        )
        return Fallacy(words, FOR_ALL_TIMES)
    for given in likely:
        for rate in (v for v in given.event.free - wanted.event.free if not is_function(v.sort) and v.sort != INT):
            if rate not in dict(given.draws) and random_variance(wanted.event, wanted.draws[0][0]) is None:
                words = ("This looks like peeking. The premise has one ", rate, " for all times, and the claim needs")
                return Fallacy((*words, " the best for each ", time, "."), FOR_ALL_TIMES)
    return None


def _constants(call: Call) -> Iterator[Term]:
    """What a call fixes for all times: a level, a horizon, or the λ of a likely event or a supermartingale."""
    if call.rule.name == "choose":
        premise = call.arguments["premise"]
        if isinstance(premise, NamedFact) and _likely(premise.stated().conclusion):
            yield from call.arguments["values"].values()
    elif call.rule.name in _FOR_ALL_TIMES:
        kinds = getattr(call.rule, "kinds", {})
        for name, value in call.arguments.items():
            if isinstance(value, Term):
                yield from [value] if kinds.get(name) in ("Real", "Integer") else _rates(value)


def _rates(value: Term) -> Iterator[Term]:
    """The factors λ of exp(λ·Σ …)."""
    exponents = (node.args[0] for node in value.walk() if node.op == "exp")
    for node in (part for exponent in exponents for part in exponent.walk() if part.op == "mul"):
        if any(factor.op == "integral" and factor.args[1].sort == RANGE for factor in node.args):
            yield from (factor for factor in node.args if factor.op != "integral")


def _random_variance(wanted: Confidence, likely: Sequence[Confidence]) -> Fallacy | None:
    """The claim has the root of a random variance, and no premise has."""

    def under_roots(found: Confidence) -> list[Term]:
        variances = (random_variance(node, found.draws[0][0]) for node in found.event.walk() if node.op == "sqrt")
        return [variance for variance in variances if variance is not None]

    if not likely or not under_roots(wanted) or any(map(under_roots, likely)):
        return None
    variance = under_roots(wanted)[0]
    words = ("The variance is random: ", variance, " depends on ", wanted.draws[0][0], ", and the premise's bound")
    return Fallacy((*words, " is for a variance, or a λ, that is fixed before it is drawn."), PEELING)


def _chosen_class(claim: Term, calls: Sequence[Call], premises: Sequence[Term]) -> Fallacy | None:
    """The claim's class depends on the data, and it is argued from a bound for a fixed one."""
    deviations = [call.arguments.get("deviation") for call in calls if call.rule.name in _FOR_A_CLASS]
    by_rule = any(deviation is None or chosen_class(claim, deviation) for deviation in deviations)
    of_a_class = [premise for premise in premises if _likely(premise) and _has_a_class(premise)]
    words = chosen_class(claim)
    if not words or not (by_rule or of_a_class) or any(map(chosen_class, of_a_class)):
        return None
    return Fallacy(words, FIXED_CLASS, by_rule and not any(call.rule.name in _JOINING for call in calls))


def _has_a_class(statement: Term) -> bool:
    found = _likely(statement)
    return found is not None and any(node.op in ("maximum", "forall") for node in found.event.walk())


def _stopped_at(mean: Term) -> Term | None:
    """The random time in a mean under a process."""
    if mean.op != "integral" or mean.args[1].op != "process" or event_of(unbind(mean)[2]) is not None:
        return None
    path, law, body = unbind(mean)
    return next((time for time in times_in(body, ((path, law),)) if path in time.free), None)


def _unbounded_stopping(ctx: Context, claim: Term, given: Sequence[Term], calls: Sequence[Call]) -> Fallacy | None:
    """A mean at a random time is compared with another, and nothing bounds the time or dominates what is stopped."""
    means = integrals(claim) if claim.op in ("eq", "le", "lt") else ()
    mean, time = next(((node, time) for node in means if (time := _stopped_at(node)) is not None), (None, None))
    if mean is None or time is None or _has_a_horizon(ctx, time) or bounded(ctx, mean, Reach.UNFOLDING):
        return None
    path, law, body = unbind(mean)
    if ctx.attempt(defined(integral(path, law, time)), Reach.COMPARISON):
        return None
    # The mean can fall in the limit unless the values are bounded above, and rise unless they are bounded below.
    sides = [side for side in (0, 1) if claim.op == "eq" or mean in integrals(claim.args[1 - side])]
    if all(_is_held(ctx, body, side) for side in sides):
        return None
    words: Message = (
        *("This takes a limit through an expectation. The time ", time, " has no bound, and nothing dominates the"),
        *(" stopped values, so ", mean, " need not be the mean at each horizon."),
    )
    way_out = ("Bound the time, or use dominated_stopping or integrable_stopping. For M ≥ 0, only ≤ survives.",)
    names, earlier = {call.rule.name for call in calls}, [node for fact in given for node in integrals(fact)]
    is_limit = any(other not in (None, time) and _has_a_horizon(ctx, other) for other in map(_stopped_at, earlier))
    is_argued = names.intersection(_AT_A_HORIZON) or any(map(_is_a_drift, given))
    if names.isdisjoint(_DOMINATING) and (is_limit or (is_argued and _is_any_time(ctx, time, body))):
        return Fallacy(words, way_out, True)
    event, other = event_awaited(time), claim.args[claim.args[0] == mean]
    if event and mean in claim.args and (given or calls):
        for sure in ((body < other, body > other)[side] for side in sides):
            if ctx.attempt(_whenever_it_stops(almost(path, law, sure), time, *event), Reach.FULL):
                return Fallacy((*words, " Here ", sure, " almost surely."), way_out, True)
    is_one_sided = event is None or not any(node.op in ("or", "abs") for node in event[0].walk())
    return Fallacy(words, way_out) if is_one_sided and names.isdisjoint(_DOMINATING) else None


def _whenever_it_stops(sure: Term, time: Term, event: Term, own: Term) -> Term:
    """A statement about a first time, case by case: the time is 1, it is later, or it is ∞."""
    (path, law, statement), now = unbind(sure), fresh(own, sure)
    stops = replace_part(statement, defined(time), TRUE)
    first, later = (substitute(event, {own: t}) >> replace_part(stops, time, t) for t in (ONE, now))
    later = forall(now, (now >= 2) >> almost(path, law, ~substitute(event, {own: now - 1}) >> later))
    never = [] if stops == statement else [replace_part(statement, defined(time), FALSE)]
    return conj(later, *(almost(path, law, case) for case in (first, *never)))


def _is_a_drift(statement: Term) -> bool:
    """Whether it compares a mean given the past with something at each time, as part of being a martingale does."""
    sure = (node for node in statement.walk() if node.op == "almost" and node.args[1].op == "process")
    return statement.op == "forall" and any(integrals(unbind(node)[2]) for node in sure)


def _is_held(ctx: Context, value: Term, side: int) -> bool:
    """Whether the value is never negative, for side 1; or a hypothesis may bound it, above for side 0 or else below."""
    functions = {variable for variable in value.free if is_function(variable.sort) and variable.sort.parts[-1] != INT}
    for node in (node for hypothesis in ctx.hypotheses for node in hypothesis.walk() if node.op in ("le", "lt")):
        sized = [part for part in node.args[0].walk() if part.op in ("abs", "ipow")]
        if not integrals(node.args[side]) and any(part.free & functions for part in (node.args[side], *sized)):
            return True
    return bool(side) and is_never_negative(value)


def _is_any_time(ctx: Context, time: Term, value: Term) -> bool:
    """Whether the time is arbitrary, but for being a stopping time. Then the gambler who doubles is among the cases."""
    is_averaged = any(node.op == "div" and time in node.args[1].walk() for node in value.walk())
    return time.op == "app" and not any(True for _ in _told_of(ctx, time)) and not is_averaged


def _marginal_mean(ctx: Context, error: Exception | None) -> Fallacy | None:
    """A rule needs a mean given the past, and the hypotheses speak only of the mean over all paths."""
    if not isinstance(error, Unmet) or not _is_a_drift(error.hypothesis) or any(map(_is_a_drift, ctx.hypotheses)):
        return None
    sure = next(node for node in error.hypothesis.walk() if node.op == "almost")
    path, process, statement = unbind(sure)
    parts = [node for hypothesis in ctx.hypotheses for node in hypothesis.walk()]
    kernels = {law.args[0] for mean in integrals(statement) if (law := mean.args[1]).op == "app" and path in law.free}
    is_told = any(
        not kernels.isdisjoint(unbind(node)[1].args[:1]) for node in parts if node.op in ("integral", "almost")
    )
    means = (side for node in parts if node.op == "eq" for side in node.args if side.op == "integral")
    mean = next((mean for mean in means if mean.args[1] == process), None)
    if mean is None or not kernels or is_told:
        return None
    words = ("These are not martingale differences. The hypothesis is about ", mean, ", the mean over all paths, and")
    way_out = ("Assume the mean given the past, with E_before. One coin that is repeated has mean 0 at every time.",)
    return Fallacy((*words, " the rule needs the mean given the past."), way_out, True)


def _late_stake(ctx: Context, claim: Term) -> Fallacy | None:
    """A martingale is claimed of gains whose stake has seen the draw that it is placed on."""
    if not claim.alias or not claim.alias[0].name.endswith("martingale"):
        return None
    subject, _ = claim.alias[1]
    for node in (node for node in subject.walk() if node.op == "mul"):
        stakes = [factor for factor in node.args if factor.op == "app" and factor.args[-1].op == "sequence"]
        for stake, draw in product(stakes, (part for part in node.walk() if part.op == "index")):
            if draw not in stake.walk() and draw.args[1] in times_of(stake.args[-1]):
                is_certain = claim.alias[0].name == "a martingale" and _is_only_bounded(ctx, stake.args[0], subject)
                return Fallacy(("A stake must be predictable, and ", stake, " has seen ", draw, "."), (), is_certain)
    return None


def _is_only_bounded(ctx: Context, function: Term, subject: Term) -> bool:
    """Whether the hypotheses at most bound it, and no mean compensates for it. It may then follow the draw."""
    means = (node for node in subject.walk() if node.op == "integral" and node.args[1].sort != RANGE)
    told = (node for hypothesis in ctx.hypotheses for node in hypothesis.walk() if node.op in ("integral", "eq", "iff"))
    return all(function not in node.free for node in (*means, *told))


def _has_a_horizon(ctx: Context, time: Term) -> bool:
    """Whether a hypothesis bounds the time, or its own form does."""
    if (awaited := event_awaited(time)) is not None:
        event = awaited[0]
        return any(is_about_times(part) for part in (event.args if event.op == "or" else [event]))
    if time.op in ("min", "ite") or not any(part.op in ("app", "maximum") for part in time.walk()):
        return True
    return any(comparison.args[0] == time for comparison in _told_of(ctx, time))


def _told_of(ctx: Context, time: Term) -> Iterator[Term]:
    """The comparisons about a time in the hypotheses, other than those that say that it is a stopping time."""
    for hypothesis in ctx.hypotheses:
        for node in (node for node in hypothesis.walk() if node.op in ("le", "lt", "eq")):
            is_a_sign = node.args[0].op == "num" or (node.op == "lt" and node.args[1] in (ZERO, ONE))
            is_fixed = all(variable in hypothesis.free for variable in node.free if variable.sort == INT)
            if is_fixed and not is_a_sign and time in node.walk():
                yield node


def _asymmetry(claim: Term, calls: Sequence[Call]) -> Fallacy | None:
    """Exchangeability is claimed of an event with a statistic that is made of only some of the coordinates."""
    found = next((node for node in claim.walk() if node.op == "integral" and node.args[1].op == "product"), None)
    if found is None or not any(call.rule.name == "exchangeable" for call in calls):
        return None
    sample, law, body = unbind(found)
    for node in body.walk():
        is_statistic = node.op in ("integral", "maximum") and node.args[1].sort == RANGE and sample in node.free
        if is_statistic and unbind(node)[1].args[-1] != law.args[1]:
            words = ("Exchangeability does not reach this. ", node, " is not symmetric in all ", law.args[1])
            return Fallacy((*words, " coordinates, so it changes when a new one takes the place of an old one."))
    return None
