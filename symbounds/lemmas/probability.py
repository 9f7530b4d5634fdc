"""Markov's inequality, the union bound, and reasoning on a likely event."""

from symbounds.derivation.reasons import Proved, Reason, Reasons, Situation, holds_outside, justify, rule
from symbounds.derivation.theorem_events import OverBudget, tail_event, upper_bound
from symbounds.kernel import RuleError, Theorem
from symbounds.prover.context import Context, Stuck, follows, schema
from symbounds.prover.events import failure_share, on_events
from symbounds.prover.exchange import reordered
from symbounds.prover.monotone import Rename, between, integrated, only
from symbounds.prover.null_sets import vanishes
from symbounds.terms import (
    ONE,
    Confidence,
    Draws,
    Term,
    add,
    almost,
    conj,
    defined,
    disj,
    expectation,
    indicator,
    iterated,
    probability,
    split_confidence,
    substitute,
    var,
)

_x, _c, _d = var("x"), var("c"), var("d")
_BELOW = indicator(_x <= _c / _d)
_MARKOV = (
    conj(_x >= 0, _c > 0, _d > 0) >> ((integrated((), ((ONE, ONE), (-_d / _c, _x))) <= _BELOW) & (_BELOW <= _BELOW)),
    *(_x, _c, _d),
)


@rule("Markov's inequality")
def markov(at: Situation, premise: Reason, delta: Term, over: Draws | None = None) -> Theorem:
    """From E X ≤ c with X ≥ 0: X ≤ c/δ with probability at least 1 − δ, under the outer draws `over` if given."""
    theorem = at.get(premise)
    draws, f, bound = upper_bound(theorem.conclusion)
    if over is not None:
        theorem, draws, f = _drawn_first(at.ctx, theorem, over)
    ctx = at.ctx.given(theorem).require(iterated(almost, draws, f >= 0), delta > 0)
    good = indicator(f <= bound / delta)
    goal = expectation(draws, good) >= 1 - delta

    def positive(inner: Context) -> Theorem:
        def pointwise(drawn: Context, here: Rename) -> Theorem:
            return drawn.use(schema(*_MARKOV), here(f), bound, delta)

        below = between(inner, draws, ((ONE, ONE), (-delta / bound, f)), good, only(good), pointwise=pointwise)
        return inner.conclude(goal, below, theorem)

    def zero(inner: Context) -> Theorem:
        inner = inner.given(between(inner, draws, (), f, only(f)))
        inner = inner.given(vanishes(inner, draws, f))
        return inner.given(between(inner, draws, ((ONE, ONE),), good, only(good))).prove(goal)

    sign = ctx.attempt(bound > 0)
    return positive(ctx.given(sign)) if sign else ctx.cases(bound > 0, positive, zero)


def _drawn_first(ctx: Context, theorem: Theorem, over: Draws) -> tuple[Theorem, Draws, Term]:
    """The bound as one on an expectation under `over`, with the other draws inside."""
    draws, f, bound = upper_bound(theorem.conclusion)
    names: dict[Term, Term] = {}
    for variable, law in over:
        own = next((v for v, other in draws if v not in names and substitute(other, names) == law), None)
        if own is None:
            raise RuleError("`over` must be one of the laws in ", theorem.conclusion.args[0])
        names[own] = variable
    rest = tuple(draw for draw in draws if draw[0] not in names)
    inner = substitute(expectation(rest, f), names)
    swapped = reordered(ctx.given(theorem), draws, f, [*names, *dict(rest)])
    return follows(expectation(over, inner) <= bound, theorem, swapped), over, inner


@rule("Markov's inequality")
def markov_tail(at: Situation, premise: Reason, threshold: Term) -> Theorem:
    """From E X ≤ c with X ≥ 0: Pr(X ≥ a) ≤ c/a, for a > 0."""
    theorem = at.get(premise)
    draws, f, bound = upper_bound(theorem.conclusion)
    ctx = at.ctx.given(theorem).require(iterated(almost, draws, f >= 0), threshold > 0)
    below = between(ctx, draws, (), indicator(f >= threshold), ((1 / threshold, f),))
    return ctx.conclude(probability(draws, f >= threshold) <= bound / threshold, below, theorem)


@rule("Markov's inequality")
def moment_bound(at: Situation, variable: Term, law: Draws, t: Term, delta: Term) -> Theorem:
    """X ≤ (E|X|^t)^(1/t)/δ^(1/t) with probability at least 1 − δ, for t > 0."""
    moment = expectation(law, abs(variable) ** t)
    ctx = at.ctx.require(defined(moment), t > 0)
    likely = markov.function(at.within(ctx), Proved(follows(moment <= moment, ctx.prove(defined(moment)))), delta)
    return on_events(ctx, [likely], law, lambda inner, _: inner.prove(variable <= moment ** (1 / t) / delta ** (1 / t)))


@rule("the union bound")
def union_bound(at: Situation, *premises: Reason) -> Theorem:
    """Likely events hold together, and their failure probabilities add. So do those of statements Pr(…) ≤ …."""
    theorems = [at.get(premise) for premise in premises]
    if theorems and all(tail_event(theorem.conclusion) for theorem in theorems):
        return _union_of_tails(at.ctx.given(*theorems), [theorem.conclusion for theorem in theorems])
    return _on_events(at, theorems, (), None)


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
    draws = wanted.draws if wanted else max((found.draws for found in events), key=len)
    outside = [reason for reason in by if all(holds_outside(reason, variable) for variable, _ in draws)]
    ctx = at.ctx.given(*(reason.run(at) for reason in outside))

    def conclude(inner: Context, all_hold: Term) -> Theorem:
        inside = [reason for reason in by if reason not in outside]
        return justify(at.within(inner), wanted.event if wanted else None if inside else all_hold, inside)

    return on_events(ctx, theorems, draws, conclude)


def _check_budget(ctx: Context, events: list[Confidence], allowed: Term) -> None:
    try:
        ctx.prove(add(*(failure_share(found.level) for found in events)) <= allowed)
    except Stuck as stuck:
        if stuck.decided:
            raise OverBudget(events, allowed, ctx) from None


def as_confidence(ctx: Context, theorem: Theorem) -> Theorem:
    if split_confidence(theorem.conclusion):
        return theorem
    tail = tail_event(theorem.conclusion)
    if tail is None:
        raise RuleError("the rule needs a statement about a probability, and was given ", theorem.conclusion)
    draws, bad = tail
    complement = ((ONE, ONE), (-ONE, indicator(bad)))
    likely = probability(draws, ~bad) >= 1 - theorem.conclusion.args[1]
    return follows(likely, between(ctx, draws, complement, indicator(~bad), complement), theorem)


def _union_of_tails(ctx: Context, statements: list[Term]) -> Theorem:
    tails = [tail for statement in statements if (tail := tail_event(statement))]
    draws = tails[0][0]
    events = [substitute(e, {a: b for (a, _), (b, _) in zip(own, draws, strict=False)}) for own, e in tails]
    summed = between(ctx, draws, (), indicator(disj(*events)), tuple((ONE, indicator(event)) for event in events))
    return ctx.given(summed).prove(probability(draws, disj(*events)) <= add(*(s.args[1] for s in statements)))
