"""`prove` takes a goal apart by its connectives and quantifiers, and gives each part to the search."""

from contextlib import suppress
from functools import partial

from symbounds import kernel
from symbounds.arithmetic import Effort
from symbounds.kernel import Theorem
from symbounds.notation.confidence import Confidence, split_confidence
from symbounds.prover.comparison import is_recognisable
from symbounds.prover.context import Context, Reach, Stuck, follows, unless_stuck
from symbounds.prover.events import aligned, failure_share, on_events
from symbounds.prover.oracle import Oracle
from symbounds.prover.scopes import enter
from symbounds.prover.search import by_specialist, search
from symbounds.prover.shapes import atoms, has_aggregate, needs_search, opposite, presupposed
from symbounds.prover.theorems import by_name
from symbounds.terms import Term, add, conj, conjuncts, fresh, is_total, opened, substitute, unbind

DEPTH_LIMIT, MOST_EVENTS = 24, 4


def prove(ctx: Context, goal: Term, reach: Reach) -> Theorem:
    if goal in ctx.known:
        return follows(goal, ctx.known[goal].theorem)
    session, key = ctx.session, (goal, ctx.hypotheses)
    for theorem in session.proved.get(goal, ()):
        if theorem.hypotheses <= ctx.hypotheses:
            return follows(goal, theorem)
    if reach == Reach.FULL and goal.op == "defined" and (quick := ctx.attempt(goal)):
        return quick
    if goal in ctx.failures and ctx.failures[goal][0] >= reach:
        raise ctx.failures[goal][1]
    if key in session.active or len(session.active) > DEPTH_LIMIT:
        return ctx.arithmetic(goal, effort=Effort.FULL if reach == Reach.FULL else Effort.QUICK)
    if not session.active:
        session.oracle = Oracle(ctx, goal)
    session.active.add(key)
    try:
        theorem = by_specialist(ctx, goal, reach) or _by_form(ctx, goal, reach)
    except Stuck as stuck:
        ctx.failures[goal] = (reach, stuck)
        raise
    finally:
        session.active.discard(key)
        session.oracle = session.oracle if session.active else None
    session.proved.setdefault(goal, []).append(theorem)
    return theorem


def _by_form(ctx: Context, goal: Term, reach: Reach) -> Theorem:
    if all(part.op == "defined" and is_total(part.args[0]) for part in conjuncts(goal)):
        return follows(goal)
    match goal.op:
        case "and" if needs_search(goal) or reach == Reach.FULL:
            return follows(goal, *[ctx.prove(part, reach) for part in conjuncts(goal)])
        case "implies" if atoms(goal):
            return _implication(ctx, goal, reach)
        case "iff" if needs_search(goal):
            first, second = goal.args
            return follows(goal, ctx.prove(first >> second, reach), ctx.prove(second >> first, reach))
        case "not" if goal.args[0].op in ("le", "lt") and has_aggregate(goal) and reach == Reach.FULL:
            if theorem := ctx.attempt(goal) or ctx.attempt(opposite(goal.args[0]), reach):
                return follows(goal, theorem)
        case "not" if goal.args[0].op == "and" and atoms(goal):  # As under "there is no i in the range with …".
            *guards, last = conjuncts(goal.args[0])
            return follows(goal, ctx.prove(conj(*guards) >> ~last, reach))
        case "forall":
            return by_name(ctx, goal, reach) or _for_all(ctx, goal, reach)
        case "almost":
            scope = enter(ctx, *unbind(goal))
            return follows(goal, scope.leave(scope.ctx.prove(scope.inside(unbind(goal)[2]), reach)))
        case "defined" if goal.args[0].op != "integral" and atoms(goal):
            ctx = ctx.given(*filter(None, (ctx.attempt(guard, reach) for guard in _sequence_guards(goal))))
            ctx = ctx.given(*(ctx.prove(condition, reach) for condition in presupposed(goal) if condition != goal))
    missing = None
    try:
        if reach >= Reach.COMPARISON and not ctx.session.searching and (theorem := _from_confidence(ctx, goal, reach)):
            return theorem
    except Stuck as stuck:
        missing = stuck if is_recognisable(stuck.goal) else None
    return search(ctx, goal, Reach.DEFINEDNESS if missing and _is_spent(ctx, goal) else reach, missing)


def _sequence_guards(goal: Term) -> list[Term]:
    """A term of a sequence is defined only if all its terms are, which is a condition inside that term."""
    guards = (part for part in goal.args[0].walk() if part.op == "defined" and part.args[0].op == "sequence")
    return [guard for guard in dict.fromkeys(guards) if guard.free <= goal.free]


def _is_spent(ctx: Context, goal: Term) -> bool:
    """Whether the author's own union bound has given a likely event, from which this one must follow."""
    stated = (fact.statement for fact in ctx.facts) if split_confidence(goal) else ()
    likely = [(statement, found) for statement in stated if (found := split_confidence(statement))]
    return bool(likely) and likely[-1][1].event.op == "and" and ctx.hypotheses.isdisjoint(dict(likely))


def _implication(ctx: Context, goal: Term, reach: Reach) -> Theorem:
    assumption, consequent = goal.args
    try:
        return kernel.discharge(ctx.assuming(assumption).prove(consequent, reach), assumption)
    except Stuck:
        if impossible := unless_stuck(partial(ctx.arithmetic, ~assumption)):
            return follows(goal, impossible)
        raise


def _for_all(ctx: Context, goal: Term, reach: Reach) -> Theorem:
    bound, body = opened(goal)
    variable = fresh(bound, ctx.variables, goal)
    ctx, body, session = ctx.reserving(variable), substitute(body, {bound: variable}), ctx.session
    outer = session.oracle
    session.oracle = outer if session.searching else Oracle(ctx, body)  # The outer models do not have the variable.
    try:
        return follows(goal, kernel.generalise(ctx.prove(body, reach), variable))
    finally:
        session.oracle = outer


def _from_several(
    ctx: Context, wanted: Confidence, likely: list[tuple[Theorem, Confidence]], reach: Reach
) -> Theorem | None:
    """The union bound over the events that the claim joins, or else over all, if its level allows for that."""
    joined = {stated.event: (theorem, stated) for theorem, stated in likely if stated.event in conjuncts(wanted.event)}
    chosen = list(joined.values()) if len(joined) == len(conjuncts(wanted.event)) else likely[:MOST_EVENTS]
    level = 1 - add(*(failure_share(stated.level) for _, stated in chosen))
    if reach < Reach.FULL or not (enough := ctx.attempt(wanted.level <= level, Reach.ARITHMETIC)):
        return None
    premises = [theorem for theorem, _ in chosen]
    return on_events(
        ctx.given(enough), premises, wanted.draws, lambda inner, _: inner.prove(wanted.event), wanted.level
    )


def _from_confidence(ctx: Context, goal: Term, reach: Reach) -> Theorem | None:
    """A high-probability claim from one of the same event, or else from the latest under the same measure."""
    wanted = split_confidence(goal)
    if wanted is None:
        return None
    likely = []
    for fact in reversed(ctx.facts):
        if split_confidence(fact.statement):
            with suppress(kernel.RuleError):
                likely.append((fact.theorem, aligned(fact.theorem, wanted.draws)))
    if not likely:
        return None
    is_new = all(stated.event != wanted.event for _, stated in likely)
    if is_new and likely[1:] and (joined := unless_stuck(partial(_from_several, ctx, wanted, likely, reach))):
        return joined
    theorem, stated = next((pair for pair in likely if pair[1].event == wanted.event), likely[0])
    enough = ctx.prove(wanted.level <= stated.level, reach)
    if stated.event == wanted.event and wanted.event.measurable and len(stated.draws) == len(wanted.draws):
        return follows(goal, enough, theorem)
    return on_events(ctx, [theorem], wanted.draws, lambda inner, _: inner.prove(wanted.event, reach), wanted.level)
