"""Names the mistake of using optional stopping as an equality at a time that has no bound."""

from symbounds.kernel import RuleError, Theorem
from symbounds.prover.bounds import bounded
from symbounds.prover.context import Context, Reach, Stuck
from symbounds.terms import INT, Term, event_of, unbind


class UndominatedLimit(RuleError):
    """Optional stopping is used as an equality, at a time that has no bound."""


def _random_times(node: Term) -> set[Term]:
    """The times that depend on the path, in a mean under a process."""
    if node.op != "integral" or node.args[1].op != "process" or event_of(unbind(node)[2]) is not None:
        return set()
    path, _, body = unbind(node)
    times = (time for part in body.walk() if part.op in ("range", "index", "app") for time in part.args)
    return {time for time in times if time.sort == INT and path in time.free}


def limit_of_facts(ctx: Context, goal: Term) -> Term | None:
    """The stopped mean that the goal bounds below, if the facts speak of the same at each horizon or bound it above."""
    mean = next(filter(_random_times, goal.args if goal.op == "eq" else goal.args[1:]), None)
    if mean is None or (goal, frozenset()) in ctx.session.active:
        return None
    facts = (*ctx.known, *(clause.route.leaf for clause in ctx.clauses))
    limited = {part.args[0] for fact in facts if fact.op == "almost" for part in fact.walk() if part.op in ("le", "lt")}
    equal = [side for fact in facts if fact.op == "eq" for side in fact.args if _random_times(side)]
    if mean in equal or _random_times(mean) <= limited:
        return None
    has_horizon = any(variable.sort == INT for other in equal for variable in other.free - mean.free)
    return mean if has_horizon or any(fact.op == "le" and fact.args[0] == mean for fact in facts) else None


def _is_spoken_of(ctx: Context, mean: Term) -> bool:
    """Whether a fact says more of the mean's time than that it is finite. If none does, a full search is in vain."""
    times = _random_times(mean)
    sure = (fact for fact in ctx.known if fact.op in ("almost", "defined", "le", "lt", "eq"))
    relations = (
        part
        for fact in sure
        for part in fact.walk()
        if part.op in ("le", "lt", "eq") and not part.free.isdisjoint(mean.free)
    )
    return any(not times.isdisjoint(relation.walk()) for relation in relations)


def without_the_limit(ctx: Context, goal: Term, mean: Term) -> Theorem:
    """The goal, if the search finds another way to it."""
    active, marker = ctx.session.active, (goal, frozenset[Term]())
    active.discard((goal, ctx.hypotheses))
    active.add(marker)
    try:
        return ctx.prove(goal, Reach.FULL if _is_spoken_of(ctx, mean) else Reach.DEFINEDNESS)
    except Stuck:
        if bounded(ctx, mean, Reach.UNFOLDING):  # The limit is then sound, though it was not found.
            raise
        raise UndominatedLimit(
            *("to reach ", mean, " from each finite horizon takes a limit through an expectation, and nothing"),
            " dominates the terms. Only ≤ survives, by optional_stopping. Equality needs a bounded time",
        ) from None
    finally:
        active.discard(marker)
