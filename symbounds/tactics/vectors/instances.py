"""Instances of the universal facts about vectors. Their variables lie under sums, where no trigger of the search is.

Each variable is tried at the points in sight, and the instances that bring in the fewest new terms are kept.
"""

from collections.abc import Hashable, Iterator
from functools import lru_cache
from itertools import islice, product

from symbounds.kernel import Theorem
from symbounds.matching import normal
from symbounds.matching.subterms import subterms
from symbounds.notation.printing.vectors import Property
from symbounds.prover.algebra import Algebra, collected, written
from symbounds.prover.clauses import instance
from symbounds.prover.context import Clause, Context
from symbounds.prover.routes import Route
from symbounds.tactics.vectors.sums import as_cut, is_equation, is_product, spans
from symbounds.terms import INT, REAL, Sort, Term, almost, is_function, ordered, substitute

MOST_TRIED, MOST_KEPT, ROUNDS = 150, 12, 2


@lru_cache(maxsize=1 << 10)
def closed_parts(node: Term) -> tuple[Term, ...]:
    """The parts that mention no variable which the term binds."""
    return tuple(part for part, bound in subterms(node) if not bound)


@lru_cache(maxsize=1 << 10)
def _unknowns(node: Term) -> frozenset[Hashable]:
    parts = (part for part in closed_parts(node) if part.op in ("app", "index", "integral") and not is_product(part))
    return frozenset(map(normal, parts))


def is_property(statement: Term) -> bool:
    return statement.alias is not None and isinstance(statement.alias[0], Property)


def ground_facts(ctx: Context) -> list[Term]:
    return [fact.statement for fact in ctx.facts if fact.statement.op != "forall" and spans(fact.statement)]


def _clauses(ctx: Context) -> Iterator[Clause]:
    """An equation between vectors is kept whole, and not opened at one coordinate."""
    for clause in ctx.clauses:
        moves, leaf = clause.route.moves, clause.route.leaf
        if (
            len(moves) > 3
            and moves[-3][0] == "range"
            and is_equation(whole := almost(moves[-2][1], moves[-3][1], leaf))
        ):
            yield Clause(clause.fact, Route(moves[:-3], whole, clause.route.holes - {moves[-2][1]}, ()))
        elif is_property(leaf):
            yield from [clause] if clause.route.holes else []
        elif spans(leaf) and moves[-1][0] != "hidden":
            is_finite_mean = leaf.op == "defined" and leaf.args[0].op == "integral"
            yield from [clause] if is_finite_mean or leaf.op in ("le", "lt", "eq", "almost", "app") else []


def instances_about(ctx: Context, goal: Term) -> list[Theorem]:
    in_sight, found = [goal, *ground_facts(ctx)], list[Theorem]()
    older = set(ctx.known.values())
    for turn in range(ROUNDS):
        before = len(found)
        for clause in sorted(_clauses(ctx), key=lambda clause: not is_equation(clause.route.leaf)):
            for values in _best(clause.route, in_sight, only_known=turn > 0 and clause.fact in older):
                statement = substitute(clause.route.leaf, values)
                if statement not in ctx.known and (theorem := instance(ctx, clause, values, statement)):
                    found.append(theorem)
                    in_sight += [] if is_property(statement) else [statement]
                    ctx = ctx.given(theorem)
        if len(found) == before:
            break
    return found


def _best(route: Route, in_sight: list[Term], *, only_known: bool) -> list[dict[Term, Term]]:
    leaf, holes = route.leaf, ordered(route.holes & route.leaf.free)
    functions = {variable for variable in leaf.free if is_function(variable.sort)}
    if functions and all(functions.isdisjoint(node.free) for node in in_sight):
        return []
    known = frozenset[Hashable]().union(*map(_unknowns, in_sight))
    arguments = {cut.vector for part in leaf.walk() if (cut := as_cut(part))}
    pools = [_points(hole.sort, in_sight, only_arguments=hole in arguments) for hole in holes]
    ranked = []
    for points in islice(product(*pools), MOST_TRIED):
        vectors = [point for point in points if point.sort.kind == "sequence"]
        if len(set(vectors)) == len(vectors):
            values = dict(zip(holes, points, strict=True))
            own = _unknowns(substitute(leaf, values))
            ranked.append((len(own - known) + (bool(own) and own.isdisjoint(known)), values))
    least = 0 if only_known else min((count for count, _ in ranked), default=0)
    return [values for count, values in ranked if count == least][:MOST_KEPT]


def _points(sort: Sort, in_sight: list[Term], *, only_arguments: bool) -> list[Term]:
    parts = [part for node in in_sight for part in closed_parts(node)]
    given = (a for part in parts if part.op == "app" for a in part.args[1:] if a.op == "sequence" and not as_cut(a))
    cuts = [*(cut.vector for part in parts if (cut := as_cut(part))), *given]
    if sort == REAL:
        arguments = [a for part in parts if part.op == "app" for a in part.args[1:] if a.sort == REAL]
        found = [*arguments, *(weight for vector in cuts for weight in _weights(vector))]
    elif sort == INT:
        times = [a for part in parts if part.op in ("app", "index") for a in part.args[1:] if a.sort == INT]
        found = [Algebra().tidy(time + shift) if shift else time for shift in (0, -1, 1) for time in times]
    else:
        found = [vector for vector in cuts if vector.sort == sort]
        if not (only_arguments and found):
            found += [part for part in parts if part.sort == sort and part.op not in ("sequence", "ite")]
    return list(dict.fromkeys(found))


def _weights(vector: Term) -> list[Term]:
    """θ and 1 − θ, in θu + (1 − θ)v."""
    if vector.op != "sequence":
        return []
    index, body = vector.args[0].args
    return list(map(written, collected(Algebra().polynomial(body), lambda base: index in base.free).values()))
