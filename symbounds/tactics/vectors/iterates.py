"""A mean of a vector that an equation defines almost surely, as an update rule does the next iterate."""

from functools import lru_cache, partial

from symbounds.kernel import Theorem
from symbounds.matching import normal
from symbounds.prover.context import Context, Reach, follows, unless_stuck
from symbounds.prover.monotone import equal
from symbounds.prover.normal_form import EVALUATORS
from symbounds.prover.scopes import enter
from symbounds.prover.shapes import integrals
from symbounds.rewriting.parts import replace
from symbounds.tactics.vectors.coordinate_sums import is_equation, spans
from symbounds.tactics.vectors.universal_facts import closed_parts, ground_facts, instances_about
from symbounds.terms import RANGE, Term, body_at, defined, eq, fresh, integral, sequence, substitute, unbind, var


def _definition(equation: Term) -> tuple[Term, Term] | None:
    """W(…) and its value, if the statement is W(…) = value between vectors."""
    if not is_equation(equation):
        return None
    index, _, body = unbind(equation)
    match body.args:
        case (Term(op="index", args=(Term(op="app") as vector, place)), value) if place is index:
            is_plain = value.op == "index" and value.args[1] is index and index not in value.args[0].free
            return vector, value.args[0] if is_plain else sequence(index, value)
    return None


@lru_cache(maxsize=1 << 10)
def _defined_functions(statement: Term) -> frozenset[Term]:
    return frozenset(found[0].args[0] for part in statement.walk() if (found := _definition(part)))


def _updated(ctx: Context, mean: Term) -> Term | None:
    """The mean with the value in the place of the vector, unless that would only step back to another iterate."""
    if mean.args[1].sort == RANGE or not spans(mean):
        return None
    if all(mean.free.isdisjoint(_defined_functions(statement)) for statement in ctx.known if spans(statement)):
        return None
    scope = enter(ctx, *unbind(mean))
    x, body = scope.variable, body_at(mean, scope.variable)
    drawn = [part for part in closed_parts(body) if part.op == "app" and x in part.free]
    inner = scope.ctx.given(*instances_about(scope.ctx, body)) if drawn else scope.ctx
    for vector, value in filter(None, map(_definition, ground_facts(inner))):
        if not any(part.op == "app" and part.args[0] is vector.args[0] and x in part.free for part in value.walk()):
            for part in (part for part in drawn if normal(part) == normal(vector)):
                hole = fresh(var("v", part.sort), body, value)
                return integral(x, scope.domain, substitute(replace(body, part, hole), {hole: value}))
    return None


def _same_mean(ctx: Context, mean: Term, finite: Term) -> Theorem:
    """⊢ The two are equal, where the second is known to be defined."""
    x, law, body = unbind(mean)
    return equal(ctx, ((x, law),), body, body_at(finite, x), Reach.COMPARISON)


def _by_update(ctx: Context, mean: Term) -> Theorem | None:
    if (other := _updated(ctx, mean)) is None:
        return None
    same = unless_stuck(partial(_same_mean, ctx, *((other, mean) if defined(mean) in ctx.known else (mean, other))))
    return same and follows(eq(mean, other), same)


EVALUATORS.append(_by_update)


def _at_one_iterate(ctx: Context, goal: Term) -> Context:
    """Without the facts about iterates other than the goal's, each of which would bring in more."""
    functions, own = frozenset[Term]().union(*map(_defined_functions, ctx.known)), set(goal.walk())
    iterates = {part.args[0] for part in own if part.op == "app" and part.args[0] in functions}

    def is_about_others(statement: Term) -> bool:
        return any(part.op == "app" and part.args[0] in iterates and part not in own for part in statement.walk())

    narrow = Context(ctx.session)
    narrow.draws = ctx.draws
    return narrow.given(*(f.theorem for f in ctx.facts if not is_about_others(f.statement))).reserving(*ctx.variables)


def after_update(ctx: Context, goal: Term) -> Theorem | None:
    """A goal about a mean of which nothing is known, from the same goal about the update."""
    for mean in (node for node in integrals(goal, False) if node not in ctx.integrals):
        if (other := _updated(ctx, mean)) is not None:
            updated = replace(goal, mean, other)
            shown = _at_one_iterate(ctx, updated).prove(updated)
            return follows(goal, shown, _same_mean(ctx.given(shown), mean, other))
    return None
