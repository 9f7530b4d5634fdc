"""`prove`: take a goal apart by its form; try facts about its atoms; and last, search."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from symbounds import kernel
from symbounds.arithmetic import Effort
from symbounds.kernel import Theorem
from symbounds.prover.best_first import search
from symbounds.prover.comparison import rearranged
from symbounds.prover.context import Context, Reach, SearchExhausted, Stuck, follows, unless_stuck
from symbounds.prover.events import aligned, on_events
from symbounds.prover.moves.cases import counts_of
from symbounds.prover.moves.goals import is_comparison
from symbounds.prover.oracle import Oracle
from symbounds.prover.saturation import saturate
from symbounds.prover.scopes import enter
from symbounds.prover.shapes import (
    OPAQUE_STATEMENTS,
    RELATIONS,
    atoms,
    has_aggregate,
    needs_search,
    presupposed,
)
from symbounds.prover.theorems import by_name
from symbounds.terms import (
    FALSE,
    Term,
    conjuncts,
    event_of,
    fresh,
    is_function,
    is_total,
    split_confidence,
    substitute,
    unbind,
)

DEPTH_LIMIT = 24
SPECIALISTS: list[Callable[[Context, Term, Reach], Theorem | None]] = []
"""Algorithms for one kind of goal, such as that a term sees only the past. Each gives None at once for any other."""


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
        return ctx.arithmetic(goal, effort=_effort(reach))
    if not session.active:
        session.oracle = Oracle(ctx, goal)
    session.active.add(key)
    try:
        theorem = _by_form(ctx, goal, reach)
    except Stuck as stuck:
        ctx.failures[goal] = (reach, stuck)
        raise
    finally:
        session.active.discard(key)
        session.oracle = session.oracle if session.active else None
    session.proved.setdefault(goal, []).append(theorem)
    return theorem


def _effort(reach: Reach) -> Effort:
    return Effort.FULL if reach == Reach.FULL else Effort.QUICK


def _by_form(ctx: Context, goal: Term, reach: Reach) -> Theorem:
    for specialist in SPECIALISTS:
        if theorem := specialist(ctx, goal, reach):
            return theorem
    if all(part.op == "defined" and is_total(part.args[0]) for part in conjuncts(goal)):
        return follows(goal)
    if goal.op == "and" and (needs_search(goal) or reach == Reach.FULL):
        parts: list[Theorem] = []
        for part in conjuncts(goal):
            parts.append(ctx.prove(part, reach))
        return follows(goal, *parts)
    if goal.op == "implies" and atoms(goal):
        return _implication(ctx, goal, reach)
    if goal.op == "iff" and needs_search(goal):
        first, second = goal.args
        return follows(goal, ctx.prove(first >> second, reach), ctx.prove(second >> first, reach))
    if goal.op == "not" and goal.args[0].op in ("le", "lt") and has_aggregate(goal) and reach == Reach.FULL:
        opposite = Term("lt" if goal.args[0].op == "le" else "le", goal.args[0].args[::-1])
        if theorem := ctx.attempt(goal) or unless_stuck(partial(ctx.prove, opposite)):
            return follows(goal, theorem)
    if goal.op == "forall":
        return by_name(ctx, goal, reach) or _for_all(ctx, goal, reach)
    if goal.op == "almost":
        scope = enter(ctx, *unbind(goal))
        return follows(goal, scope.leave(scope.ctx.prove(scope.inside(unbind(goal)[2]), reach)))
    if goal.op == "defined" and goal.args[0].op != "integral" and atoms(goal):
        ctx = ctx.given(*(ctx.prove(condition, reach) for condition in presupposed(goal) if condition != goal))
    if goal.op == "le" and (theorem := _inclusion(ctx, goal, reach)):
        return theorem
    diagnosis = None
    for directed in (_from_confidence, rearranged) if reach >= Reach.COMPARISON and not ctx.session.searching else ():
        try:
            if theorem := directed(ctx, goal, reach):
                return theorem
        except Stuck as stuck:
            diagnosis = stuck if _is_recognisable(stuck.goal) else None
    if diagnosis and _is_spent(ctx, goal):
        reach = Reach.DEFINEDNESS
    interruptions = ctx.session.interruptions
    try:
        return _by_facts(ctx, goal, reach, patience=1 if reach == Reach.FULL or ctx.session.searching else 4)
    except Stuck as stuck:
        diagnosis = diagnosis or stuck
    was_cut_short = ctx.session.interruptions > interruptions
    if reach < Reach.FULL or ctx.refutes(goal):
        raise diagnosis
    with suppress(SearchExhausted):  # The fact that was missing says more than that the work is spent.
        if _is_worth_a_search(ctx, goal) and (theorem := search(ctx, goal)):
            return theorem
        if was_cut_short and not ctx.session.searching:
            with suppress(Stuck):
                return _by_facts(ctx, goal, reach, patience=6)
    raise diagnosis


def _is_worth_a_search(ctx: Context, goal: Term) -> bool:
    """The moves act on integrals and maxima: the goal's, or those of a fact about one of its functions."""
    if ctx.focus is not None or ctx.session.is_guessing or not is_comparison(goal):
        return False
    functions = {variable for variable in goal.free if is_function(variable.sort)}
    about = (fact.statement for fact in ctx.facts if is_comparison(fact.statement))
    return bool(has_aggregate(goal) or counts_of(ctx, goal)) or any(
        has_aggregate(s) and not functions.isdisjoint(s.free) for s in about
    )


def _is_spent(ctx: Context, goal: Term) -> bool:
    """Whether the author's own union bound has given a likely event, from which this one must follow."""
    stated = (fact.statement for fact in ctx.facts) if split_confidence(goal) else ()
    likely = [(statement, found) for statement in stated if (found := split_confidence(statement))]
    return bool(likely) and likely[-1][1].event.op == "and" and ctx.hypotheses.isdisjoint(dict(likely))


def _is_recognisable(missing: Term) -> bool:
    """The reader wrote a probability, and would not know it as an inequality between indicators."""
    return missing.op not in RELATIONS or not any(event_of(part) is not None for part in _outside_binders(missing))


def _outside_binders(node: Term) -> Iterator[Term]:
    yield node
    for arg in () if node.op == "lam" else node.args:
        yield from _outside_binders(arg)


def _by_facts(ctx: Context, goal: Term, reach: Reach, patience: int) -> Theorem:
    theorem, ctx = saturate(ctx, goal, reach, patience)
    if theorem:
        return theorem
    if reach < Reach.FULL:
        raise Stuck(goal, False, ctx)
    if absurd := unless_stuck(partial(ctx.arithmetic, FALSE)):
        return follows(goal, absurd)  # An impossible case, such as a term of an empty sum.
    if has_aggregate(goal):
        return ctx.analysis(goal, patience=5)
    return ctx.arithmetic(goal, effort=Effort.FULL, everything=True)


def _implication(ctx: Context, goal: Term, reach: Reach) -> Theorem:
    assumption, consequent = goal.args
    try:
        return kernel.discharge(ctx.assuming(assumption).prove(consequent, reach), assumption)
    except Stuck:
        if impossible := unless_stuck(partial(ctx.arithmetic, ~assumption)):
            return follows(goal, impossible)
        raise


def _inclusion(ctx: Context, goal: Term, reach: Reach) -> Theorem | None:
    """1{A} ≤ 1{B} from A ⟹ B, where an event has a quantifier, which arithmetic cannot open."""
    small, large = map(event_of, goal.args)
    if small is None or large is None or small == large or OPAQUE_STATEMENTS.isdisjoint(a.op for a in atoms(goal)):
        return None
    implied = ctx.attempt(small >> large, min(reach, Reach.UNFOLDING))
    return implied and follows(goal, implied)


def _for_all(ctx: Context, goal: Term, reach: Reach) -> Theorem:
    bound, body = goal.args[0].args
    variable = fresh(bound, ctx.variables, goal)
    inside = ctx.reserving(variable).prove(substitute(body, {bound: variable}), reach)
    return follows(goal, kernel.generalise(inside, variable))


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
    theorem, stated = next((pair for pair in likely if pair[1].event == wanted.event), likely[0])
    enough = ctx.prove(wanted.level <= stated.level, reach)
    if stated.event == wanted.event and wanted.event.measurable and len(stated.draws) == len(wanted.draws):
        return follows(goal, enough, theorem)
    return on_events(ctx, [theorem], wanted.draws, lambda inner, _: inner.prove(wanted.event, reach), wanted.level)
