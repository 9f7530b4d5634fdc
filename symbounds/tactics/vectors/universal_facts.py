"""Instances of the universal facts about vectors. Their variables lie under sums, where no trigger of the search is.

Each variable is tried at the points in sight, and the instances that bring in the fewest new terms are kept.
"""

from collections import Counter
from collections.abc import Hashable, Iterator
from functools import lru_cache
from itertools import islice, product

from symbounds.kernel import Theorem
from symbounds.matching import normal
from symbounds.notation.printing.vector_labels import Property
from symbounds.prover.clauses import instance
from symbounds.prover.context import Clause, Context, Reach
from symbounds.prover.routes import Route
from symbounds.rewriting.parts import subterms
from symbounds.rewriting.polynomials import Algebra, collected, written
from symbounds.tactics.vectors.coordinate_sums import (
    as_cut,
    is_equation,
    is_formula,
    is_product,
    is_square,
    replacements,
    spans,
)
from symbounds.terms import (
    INT,
    PROP,
    RANGE,
    REAL,
    ZERO,
    Sort,
    Term,
    almost,
    conjuncts,
    is_function,
    is_numeric,
    opened,
    ordered,
    substitute,
    unbind,
)

MOST_TRIED, MOST_KEPT, MOST_FACTS, ROUNDS = 150, 12, 24, 2


@lru_cache(maxsize=1 << 10)
def closed_parts(node: Term) -> tuple[Term, ...]:
    """The parts that mention no variable which the term binds, other than the X₀ that fills out the past of X."""
    return tuple(part for part, bound in subterms(node) if not bound and (part.op, part.args[1:]) != ("index", (ZERO,)))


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


def instances_about(ctx: Context, goal: Term, *, freely: bool = False) -> list[Theorem]:
    """The points are the goal's, the hypotheses', and those that an equation ties to the goal's.

    An instance adds no others, or there would be no end to Π(Π(w)). Taken `freely`, it may have more new terms,
    and be about functions that the goal does not mention.
    """
    start, facts, found = ctx, ground_facts(ctx), list[Theorem]()
    stated = {part for hypothesis in ctx.hypotheses for part in conjuncts(hypothesis)}
    fixed = [part for fact in facts if fact in stated for part in closed_parts(fact) if _is_fixed(part)]
    fixed += (
        p
        for c in _clauses(ctx)
        for p in closed_parts(c.route.leaf)
        if _is_fixed(p) and p.free.isdisjoint(c.route.holes)
    )
    tied = [fact for fact in facts if is_equation(fact) and not _unknowns(fact).isdisjoint(_unknowns(goal))]
    sources, in_play = [goal, *tied, *fixed], [goal, *tied]
    in_play += (fact for fact in facts if not _subjects(fact).isdisjoint(_subjects(goal)))
    sources += [fact for fact in facts if freely and fact in in_play and _names_a_point(fact, stated)][-2:]
    done: set[tuple[Term, Term]] = set()
    for _ in range(ROUNDS):  # An instance may bring another fact into play, or itself be a universal one.
        for clause in sorted(_clauses(ctx), key=lambda clause: not is_equation(clause.route.leaf)):
            key = clause.fact.statement, clause.route.leaf
            for statement, values in () if key in done else _best(clause.route, tuple(sources), in_play, freely):
                done.add(key)
                if statement not in ctx.known and (theorem := _instance(start, clause, values, statement)):
                    found.append(theorem)
                    ctx = ctx.given(theorem)
                if statement in ctx.known and statement not in in_play:
                    in_play += [statement] * (not is_property(statement))
                    sources += [statement] * is_equation(statement)
    return found


def _names_a_point(fact: Term, hypotheses: set[Term]) -> bool:
    """Whether it is a reason with a function at a point of the author's making, such as f(u − g(u)/L)."""
    cuts = filter(None, map(as_cut, closed_parts(fact)))
    return fact.op != "defined" and fact not in hypotheses and any(cut.vector.op == "sequence" for cut in cuts)


def _is_fixed(part: Term) -> bool:
    """A value at a point with no index, such as g(w*), may matter at any time. One at w(1) matters only then."""
    return part.op == "app" and any((cut := as_cut(a)) and cut.vector.op == "var" for a in part.args)


def _instance(ctx: Context, clause: Clause, values: dict[Term, Term], statement: Term) -> Theorem | None:
    """Most candidates fail a guard such as u ∈ C, so those get only a brief look."""
    guards = (
        guard for kind, guard in clause.route.moves if kind == "if" and guard.free & clause.route.holes <= {*values}
    )
    if all(ctx.attempt(substitute(guard, values), Reach.ARITHMETIC) for guard in guards):
        return instance(ctx, clause, values, statement)
    return None


def relevant(goal: Term, facts: list[Term]) -> list[Term]:
    """Without each inequality that has a vector or a value of its own, which could always be chosen to meet it.

    Those that have the fewest variables beside the goal's come first.
    """
    summed = {part.args[0] for part, bound in subterms(goal) if part.op == "app" and bound}
    terms = [normal(part) for s in facts for part in closed_parts(s) if part.op == "app" and part.args[0] in summed]
    while True:
        counts = Counter([*terms, *(key for statement in (goal, *facts) for key in _subjects(statement))])
        kept = [s for s in facts if s.op not in ("le", "lt") or all(counts[key] > 1 for key in _subjects(s))]
        if len(kept) == len(facts):
            core = _subjects(goal).union(*map(_subjects, filter(is_equation, facts)))
            facts = sorted(facts, key=lambda fact: len(_subjects(fact) - core))[:MOST_FACTS]
            return sorted(facts, key=lambda fact: sum(not is_numeric(v.sort) for v in fact.free - goal.free))
        facts = kept


@lru_cache(maxsize=1 << 10)
def _subjects(statement: Term) -> frozenset[Hashable]:
    return frozenset(normal(part) for part in closed_parts(statement) if part.op == "app")


def _best(
    route: Route, sources: tuple[Term, ...], in_play: list[Term], freely: bool
) -> list[tuple[Term, dict[Term, Term]]]:
    functions = {v for v in route.leaf.free if is_function(v.sort) and v.sort.parts[-1].kind != "distribution"}
    values_of = {f for f in functions if f.sort.parts[-1] != PROP} or functions
    if functions and not freely and all(values_of.isdisjoint(node.free) for node in in_play):
        return []
    holes = ordered(route.holes & route.leaf.free)
    arguments = {cut.vector for part in route.leaf.walk() if (cut := as_cut(part))}
    pools = tuple(_points(hole.sort, sources, hole in arguments) for hole in holes)
    candidates, known = _candidates(route.leaf, tuple(holes), pools), set().union(*map(_unknowns, (*sources, *in_play)))
    if pinned := [pair for pair in candidates if not _averaged_at(pair[0]).isdisjoint(_averaged_at(sources[0]))]:
        return pinned[:MOST_KEPT]
    if is_equation(route.leaf):
        defining = [pair for pair in candidates if not _unknowns(sources[0]).isdisjoint(_defined_by(pair[0]))]
        candidates = defining or candidates
    slack = freely and not is_equation(route.leaf)
    least = min((len(_unknowns(statement) - known) for statement, _ in candidates), default=0)
    return [pair for pair in candidates if len(_unknowns(pair[0]) - known) <= least + slack][:MOST_KEPT]


@lru_cache(maxsize=1 << 10)
def _averaged_at(statement: Term) -> frozenset[Hashable]:
    """G and w, for each G(w, z) under a mean over z."""
    means = (part for part in statement.walk() if part.op == "integral" and part.args[1].sort != RANGE)
    applied = (part for mean in means for part in mean.walk() if part.op == "app" and unbind(mean)[0] in part.free)
    cuts = ((part.args[0], a) for part in applied for a in part.args[1:] if as_cut(a) and a.free <= statement.free)
    return frozenset((function, normal(point)) for function, point in cuts)


def _defined_by(equation: Term) -> frozenset[Hashable]:
    left = unbind(equation)[2].args[0]
    return frozenset({normal(left.args[0])} if left.op == "index" else ())


@lru_cache(maxsize=1 << 8)
def _candidates(
    leaf: Term, holes: tuple[Term, ...], pools: tuple[tuple[Term, ...], ...]
) -> list[tuple[Term, dict[Term, Term]]]:
    found = []
    for points in islice(product(*pools), MOST_TRIED):
        vectors = [point for point in points if point.sort.kind == "sequence"]
        values = dict(zip(holes, points, strict=True))
        statement = substitute(leaf, values)
        if len(set(vectors)) == len(vectors) and not _is_idle(statement):
            found.append((statement, values))
    return found


def _is_idle(statement: Term) -> bool:
    """Whether it compares a point with itself, as F(A(Z)) ≤ F(w) does at w = A(Z)."""
    sums = [part for part in closed_parts(statement) if is_square(part)]
    is_trivial = statement.op == "le" and statement.args[0] == statement.args[1]
    return is_trivial or any(not Algebra().polynomial(unbind(square)[2]) for square in sums)


@lru_cache(maxsize=1 << 8)
def _points(sort: Sort, sources: tuple[Term, ...], is_argument: bool) -> tuple[Term, ...]:
    """A variable that a function is applied to is not tried at the values of functions of vectors, such as g(w)."""
    parts = [part for node in sources for part in closed_parts(node)]
    given = (a for part in parts if part.op == "app" for a in part.args[1:] if is_formula(a))
    cuts = [*(cut.vector for part in parts if (cut := as_cut(part))), *given]
    if sort == REAL:
        arguments = [a for part in parts if part.op == "app" for a in part.args[1:] if a.sort == REAL]
        found = [*arguments, *(weight for vector in cuts for weight in _weights(vector))]
    elif sort == INT:
        times = [a for part in parts if part.op in ("app", "index") for a in part.args[1:] if a.sort == INT]
        found = [Algebra().tidy(time + shift) if shift else time for shift in (0, -1, 1) for time in times]
    else:
        others = [part for part in parts if part.op != "ite" and (part.op != "sequence" or _is_a_sample(part))]
        replaced = ((each, node) for node in sources for each in replacements(node))
        others += (substitute(old, {i: k}) for (i, k, old), node in replaced if i.op == "var" and k.free <= node.free)
        found = [*cuts, *(part for part in others if not (is_argument and any(map(as_cut, part.args))))]
    return tuple(dict.fromkeys(point for point in found if point.sort == sort))


def _is_a_sample(sequence: Term) -> bool:
    """Whether it is one with an example replaced, and not a formula for a vector or the past of a process."""
    return bool(replacements(sequence)) and not spans(sequence) and not is_formula(sequence)


def _weights(vector: Term) -> list[Term]:
    """θ and 1 − θ, in θu + (1 − θ)v."""
    if not is_formula(vector):
        return []
    index, body = opened(vector)
    return list(map(written, collected(Algebra().polynomial(body), lambda base: index in base.free).values()))
