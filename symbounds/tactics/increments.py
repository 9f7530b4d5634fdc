"""From u(t + 1) ≤ u(t) + c(t) in each round, u(b) ≤ u(a) + Σ c between the times that a goal compares."""

from collections.abc import Iterator
from functools import partial
from itertools import permutations

from symbounds.kernel import Theorem
from symbounds.matching import match, normal
from symbounds.prover.context import Context, Reach, unless_stuck
from symbounds.prover.routes import Route
from symbounds.prover.search import SPECIALISTS
from symbounds.prover.shapes import atoms
from symbounds.rewriting.polynomials import Algebra, collected, literal, written
from symbounds.tactics.by_letters import in_sight, used
from symbounds.terms import INT, Term, lam, num, substitute

TAG, WORK = "increments", 300


def _increments(route: Route, time: Term) -> Iterator[tuple[Term, Term, Term]]:
    """a, u(t) and c(t), if the statement is a·u(t + 1) ≤ a·u(t) + c(t) and c does not mention u."""
    small, large = route.leaf.args
    weights = collected(Algebra().polynomial(large - small), lambda base: time in base.free)
    for now, later in permutations(weights, 2):
        weight, functions = literal(weights[now]), {atom.args[0] for atom in atoms(now) if atom.op == "app"}
        if weight and literal(weights[later]) == -weight and normal(substitute(now, {time: time + 1})) == normal(later):
            rest = written(Algebra().polynomial(large - small + weight * (later - now)))
            if functions and functions.isdisjoint(rest.free):
                is_plain = match(now, later, route.holes, {}) is not None  # Otherwise it is from t − 1 to t.
                yield (num(weight), now, rest) if is_plain else (num(weight), later, substitute(rest, {time: time + 1}))


def _summed(ctx: Context, goal: Term) -> Iterator[Theorem]:
    for route in (clause.route for clause in ctx.clauses if clause.route.leaf.op == "le"):
        time = next(iter(route.holes), None)
        if time is None or len(route.holes) > 1 or time.sort != INT or route.leaf.free.isdisjoint(goal.free):
            continue
        for weight, value, change in _increments(route, time):
            found = (match(value, part, route.holes, {}) for part in goal.walk() if part.op == value.op)
            times = [values[time] for values in found if values]
            starts = [span.args[0] for kind, span in route.moves if kind == "range" and len(times) == 1]
            starts += [Algebra().tidy(start - 1) for start in starts]
            for first, last in permutations(dict.fromkeys((*starts, *times)), 2):
                if ctx.attempt(first <= last, Reach.ARITHMETIC):
                    letters = {"u": lam(time, weight * value), "c": lam(time, change), "m": first, "n": last}
                    yield from filter(None, [unless_stuck(partial(used, "summed_increments", ctx, **letters))])


def _by_increments(ctx: Context, goal: Term, reach: Reach) -> Theorem | None:
    if reach < Reach.FULL or goal.op not in ("le", "lt") or ctx.session.searching:
        return None
    if not ctx.clauses or any(atom.op != "app" for atom in atoms(goal)) or not in_sight(TAG, "summed_increments"):
        return None

    def proof() -> Theorem | None:
        with ctx.session.within(WORK):
            if facts := list(_summed(ctx, goal)):
                return unless_stuck(partial(ctx.given(*facts).prove_again, goal))
        return None

    return ctx.session.once((TAG,), proof)


SPECIALISTS.append(_by_increments)
