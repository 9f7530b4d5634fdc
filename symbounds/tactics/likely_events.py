"""Reasoning on a likely event, and the union bound over a few events."""

from collections.abc import Iterator

from symbounds.derivation.argument_kinds import Values
from symbounds.derivation.bound_parts import tail_event
from symbounds.derivation.faults import OverBudget
from symbounds.derivation.justifying import holds_outside, is_in_force, justify, with_results
from symbounds.derivation.reasons import Reason, Reasons, Situation, rule
from symbounds.kernel import RuleError, Theorem
from symbounds.notation.confidence import Confidence, split_confidence
from symbounds.prover.context import Context, Reach, Stuck, follows
from symbounds.prover.events import failure_share, on_events
from symbounds.prover.monotone import between
from symbounds.tactics.claims import shown
from symbounds.terms import FALSE, ONE, Draws, Term, add, disj, indicator, opened, probability, substitute


@rule("the union bound")
def union_bound(at: Situation, *premises: Reason) -> Theorem:
    """Likely events hold together, and their failure probabilities add. So do those of statements Pr(…) ≤ …."""
    theorems = [at.get(premise) for premise in premises] or shown("premises", _claimed_events(at))
    tails = [tail for theorem in theorems if (tail := tail_event(theorem.conclusion))]
    if not tails or len(tails) < len(theorems) or len({tuple(dict(draws).values()) for draws, _ in tails}) > 1:
        return _on_events(at, theorems, (), None)
    ctx, draws = at.ctx.given(*theorems), tails[0][0]
    events = [substitute(e, {a: b for (a, _), (b, _) in zip(own, draws, strict=True)}) for own, e in tails]
    summed = between(ctx, draws, (), indicator(disj(*events)), tuple((ONE, indicator(event)) for event in events))
    return ctx.given(summed).prove(probability(draws, disj(*events)) <= add(*(t.conclusion.args[1] for t in theorems)))


def _claimed_events(at: Situation) -> Iterator[list[Theorem]]:
    """Each case of the claim's event, with its own probability for a bound; or else all the events that are known."""
    draws, event = (None if at.goal is None else tail_event(at.goal)) or ((), FALSE)
    if event.op == "or":
        yield [at.ctx.prove(probability(draws, case) <= probability(draws, case)) for case in event.args]
    stated = (fact for fact in at.ctx.facts if split_confidence(fact.statement) or tail_event(fact.statement))
    if known := [fact.theorem for fact in stated]:
        yield known


@rule("reasoning on that event")
def on_event(at: Situation, premises: Reasons, *by: Reason) -> Theorem:
    """What the reasons show wherever the premises' events hold. A parameter chosen in there may depend on the data."""
    wanted = None if at.goal is None else split_confidence(at.goal)
    return _on_events(at, [at.get(premise) for premise in premises], by, wanted)


def _on_events(at: Situation, theorems: list[Theorem], by: Reasons, wanted: Confidence | None) -> Theorem:
    theorems = [as_confidence(at.ctx, theorem) for theorem in theorems]
    events = [found for theorem in theorems if (found := split_confidence(theorem.conclusion))]
    if not events:
        raise RuleError("the rule needs at least one statement of the form Pr(…) ≥ …")
    at.trace.events = events if len(events) > 1 else at.trace.events
    goal = None if at.goal is None else split_confidence(at.goal)
    if goal and len(events) > 1:
        _check_budget(at.ctx, events, failure_share(goal.level))
    draws = wanted.draws if wanted else _joint(events, goal)
    outside = [r for r in by if all(holds_outside(r, variable) for variable, _ in draws) and is_in_force(r, at.ctx)]
    ctx = with_results(at, outside)[0].ctx

    def conclude(inner: Context, all_hold: Term) -> Theorem:
        inside, at.trace.yielded = [reason for reason in by if reason not in outside], all_hold
        return justify(at.within(inner), wanted.event if wanted else None if inside else all_hold, inside)

    return on_events(ctx, theorems, draws, conclude)


def _check_budget(ctx: Context, events: list[Confidence], allowed: Term) -> None:
    enough = add(*(failure_share(found.level) for found in events)) <= allowed
    try:
        ctx.prove(enough)
    except Stuck as stuck:
        if stuck.decided or ctx.attempt(~enough, Reach.ARITHMETIC):
            raise OverBudget(events, allowed, ctx) from None


def _joint(events: list[Confidence], goal: Confidence | None) -> Draws:
    """The draws of all the events. Those on separate samples are independent, in the claim's order if it has one."""
    draws = max((found.draws for found in events), key=len)
    for found in events:
        laws = dict(draws).values()
        if not any(law in laws for _, law in found.draws) or (goal and set(found.draws) <= set(goal.draws)):
            draws += tuple(draw for draw in found.draws if draw[0] not in dict(draws))
    return goal.draws if goal and set(goal.draws) == set(draws) else draws


def as_confidence(ctx: Context, theorem: Theorem) -> Theorem:
    """Pr(A) ≤ δ as Pr(not A) ≥ 1 − δ."""
    if split_confidence(theorem.conclusion):
        return theorem
    tail = tail_event(theorem.conclusion)
    if tail is None:
        raise RuleError("the rule needs a statement about a probability, and was given ", theorem.conclusion)
    draws, bad = tail
    return follows(probability(draws, ~bad) >= 1 - theorem.conclusion.args[1], complement(ctx, draws, bad), theorem)


def complement(ctx: Context, draws: Draws, event: Term) -> Theorem:
    """⊢ Pr(not A) = 1 − Pr(A)."""
    rest = ((ONE, ONE), (-ONE, indicator(event)))
    return between(ctx, draws, rest, indicator(~event), rest)


@rule("a choice among the cases of the union bound")
def pick(at: Situation, values: Values) -> Theorem:
    """Inside on_event: what the event says for all k, at one k. That k may depend on the data."""
    for statement, fact in reversed(at.ctx.known.items()):
        if statement.op == "forall" and opened(statement)[0] in values:
            theorem, rest = fact.theorem, statement  # `rest` keeps the names that a choice may change in the theorem.
            while rest.op == "implies" or (rest.op == "forall" and not rest.alias):
                if rest.op == "implies":
                    theorem, rest = at.ctx.apply(theorem), rest.args[1]
                else:
                    variable, rest = opened(rest)
                    theorem = at.ctx.instance(theorem, values.get(variable, variable))
            return theorem
    raise RuleError(
        "nothing here is known to hold for all ", *list(values)[:1], ": join the events with union_over first"
    )
