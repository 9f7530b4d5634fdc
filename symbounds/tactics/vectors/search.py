"""Goals about inner products and norms.

The facts that hold for all vectors are taken at those in sight. Each product is then expanded over a few basic
vectors, and arithmetic is offered, in turn, the signs of squares, the triangle inequality and Cauchy–Schwarz.
What is left, such as a mean of squared norms, goes to the general search with those instances.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import copy
from functools import lru_cache, partial
from itertools import combinations, islice

from symbounds import arithmetic, kernel
from symbounds.arithmetic import work_limit
from symbounds.kernel import Theorem
from symbounds.prover.bounds import ESTIMATORS, bounded
from symbounds.prover.clauses import instances_at
from symbounds.prover.context import Context, Fact, Reach, Stuck, cut, follows, unless_stuck
from symbounds.prover.integral_bounds import bounds_of
from symbounds.prover.monotone import between, only
from symbounds.prover.normal_form import normal_integral
from symbounds.prover.scopes import enter
from symbounds.prover.search import SPECIALISTS
from symbounds.prover.shapes import aggregates, has_aggregate
from symbounds.prover.supports import SUPPORTS
from symbounds.tactics.by_letters import in_sight
from symbounds.tactics.vectors.coordinate_sums import (
    TAG,
    as_cut,
    implication,
    is_changed_sum,
    is_equation,
    is_product,
    is_square,
    spans,
    square_of,
    without_guards,
)
from symbounds.tactics.vectors.coordinates import Coordinates
from symbounds.tactics.vectors.geometry import Geometry
from symbounds.tactics.vectors.iterates import after_update
from symbounds.tactics.vectors.opaque_sizes import as_any_variable
from symbounds.tactics.vectors.properties import consequences
from symbounds.tactics.vectors.recurrences import by_recurrence
from symbounds.tactics.vectors.sizes import estimate, of_coordinates
from symbounds.tactics.vectors.universal_facts import closed_parts, ground_facts, instances_about, relevant
from symbounds.terms import RANGE, Term, integral, is_function, is_never_negative, is_numeric, opened, rebound, unbind

WORK_OF_MEAN, WORK_OF_FAILURE, TURNS = 600, 150, 2000
_BUSY, _CONSEQUENCES = "vectors", "consequences"


def about_vectors(ctx: Context, goal: Term, reach: Reach) -> Theorem | None:
    if goal.op == "forall" and _compares_cuts(goal):
        raise Stuck(goal, False, ctx)  # The search asks this of each f(u) and f(v). `Coordinates` answers it faster.
    if not (spans(goal) or (reach == Reach.FULL and _follows_from_vectors(ctx, goal))) or not in_sight(
        TAG, "square_sign"
    ):
        return None
    signs = [sign for square in _under_roots(goal) if (sign := _sign(square)).conclusion not in ctx.known]
    if signs:
        return _again(ctx, ctx.given(*signs), goal, reach)
    busy = ctx.session.under_way
    if reach < Reach.COMPARISON or _BUSY in busy or (_BUSY, goal) in busy or not in_sight(TAG, "equal_cuts"):
        return None
    if ctx.draws and ctx.draws[-1][1] in spans(goal) and reach < Reach.FULL:
        return None  # A guess about one coordinate.
    if goal.op == "app" or (goal.op in ("le", "lt", "eq") and is_numeric(goal.args[0].sort)):
        proof = partial(_comparison, ctx, goal, reach)
    elif is_equation(goal) and reach == Reach.FULL:
        proof = partial(_equation, ctx, goal)
    elif goal.op == "defined" and _is_mean(goal.args[0]) and reach >= Reach.UNFOLDING:
        proof = partial(_with_instances, ctx, goal, reach)
    else:
        return None
    return ctx.session.once((_BUSY, goal), proof)


SPECIALISTS.append(about_vectors)
SUPPORTS.append(of_coordinates)
ESTIMATORS.append(estimate)


def _follows_from_vectors(ctx: Context, goal: Term) -> bool:
    """Whether a goal about numbers alone, such as a mistake bound, shares one with a fact about vectors."""
    if goal.op not in ("le", "lt", "eq") or ctx.session.searching:
        return False
    facts = (clause.route.leaf for clause in ctx.clauses) if has_aggregate(goal) else ground_facts(ctx)
    return any(spans(fact) and not goal.free.isdisjoint(fact.free) for fact in facts)


def _again(ctx: Context, wider: Context, goal: Term, reach: Reach) -> Theorem | None:
    return None if wider is ctx else wider.prove_again(goal, reach)


def _is_mean(node: Term) -> bool:
    return node.op == "integral" and node.args[1].sort != RANGE


def _is_of_one_draw(node: Term) -> bool:
    """A mean over a whole path is bounded through its rounds, and to multiply it out is slow."""
    return _is_mean(node) and node.args[1].op != "process"


def _compares_cuts(goal: Term) -> bool:
    match opened(goal)[1]:
        case Term(op="implies", args=(_, Term(op="eq", args=sides))):
            return all(side.op == "index" and side.args[0].op == "ite" for side in sides)
    return False


@lru_cache(maxsize=1 << 11)
def _under_roots(node: Term) -> tuple[Term, ...]:
    own = (node.args[0],) if node.op == "sqrt" and is_square(node.args[0]) else ()
    inner = () if is_function(node.sort) else (square for part in node.args for square in _under_roots(part))
    return (*own, *inner)


def _sign(square: Term) -> Theorem:
    """⊢ A squared norm is not negative if it is defined. So the norm is defined too."""
    index, span, body = unbind(square)
    lemma = implication("square_sign", span, index, U=body.args[0])
    return kernel.modus_ponens(lemma, follows(lemma.conclusion.args[0]))


def _with_instances(ctx: Context, goal: Term, reach: Reach) -> Theorem | None:
    return _again(ctx, ctx.given(*instances_about(ctx, goal)), goal, reach)


def _equation(ctx: Context, goal: Term) -> Theorem | None:
    """Two vectors are equal coordinate by coordinate, or else because they are at distance 0."""
    wider = ctx.given(*instances_about(ctx, goal))
    index, span, body = rebound(goal, wider.variables)
    if not (theorem := wider.attempt(goal, Reach.COMPARISON)):
        apart = square_of(body.args[0] - body.args[1], index, span) <= 0
        wider = wider.given(*filter(None, [unless_stuck(partial(wider.prove, apart))]))
    return theorem or wider.prove_again(goal)


def _comparison(ctx: Context, goal: Term, reach: Reach) -> Theorem | None:
    if reach == Reach.FULL and not ctx.session.searching and (theorem := as_any_variable(ctx, goal)):
        return theorem
    with _busy(ctx):
        if reach == Reach.FULL and (theorem := unless_stuck(partial(by_recurrence, ctx, goal))):
            return theorem
    if has_aggregate(goal) and not spans(goal):
        return None
    if spans(goal) and not any(is_product(part) or as_cut(part) or _is_mean(part) for part in closed_parts(goal)):
        return None  # Its vectors all lie under a sum, which the general search will open.
    with suppress(Stuck):
        return ctx.arithmetic(goal)
    if reach == Reach.FULL and (theorem := unless_stuck(partial(after_update, ctx, goal))):
        return theorem
    wider, found = ctx, list[Theorem]()
    for stage in (_instances, _properties, _means, _freely)[: None if reach == Reach.FULL else 2]:
        if (richer := stage(wider, goal)) is not wider or stage is _instances:
            with _busy(ctx):
                theorem, leads = _by_geometry(richer, goal, reach)
            if theorem:
                return theorem
            if stage in (_instances, _properties):
                wider, found = richer, [*(t for t in richer.sources[len(ctx.sources) :] if _is_a_lead(t, goal)), *leads]
    if reach < Reach.FULL:
        return None
    if not all(map(_is_plain, (goal, *ground_facts(ctx)))):
        return _again(ctx, ctx.given(*found, *_ranges(ctx, goal)), goal, reach)
    with _busy(ctx):  # No move of the search leads to a goal of which geometry could make more.
        return ctx.given(*found).prove_again(goal)


def _ranges(ctx: Context, goal: Term) -> Iterator[Theorem]:
    """The signs and bounds of the mean squared norms that the goal lacks. To multiply those out would be slow."""
    stated = (node for fact in ground_facts(ctx) if fact.op in ("le", "lt") for node in aggregates(fact))
    for node in dict.fromkeys(stated) if not any(map(is_product, goal.walk())) else ():
        if _is_mean(node) and is_square(unbind(node)[2]):
            yield from filter(None, bounds_of(ctx, node, Reach.COMPARISON))


def _is_plain(statement: Term) -> bool:
    """Whether it has no mean, and no sum but inner products."""
    return all(is_product(node) and not has_aggregate(unbind(node)[2]) for node in aggregates(statement))


def _is_a_lead(theorem: Theorem, goal: Term) -> bool:
    """Whether the general search can do more with an instance: there is a mean or a sum of vectors to work on."""
    return theorem.conclusion.op != "forall" and not (_is_plain(goal) and _is_plain(theorem.conclusion))


def _instances(ctx: Context, goal: Term) -> Context:
    with _busy(ctx):
        return ctx.given(*instances_about(ctx, goal))


def _freely(ctx: Context, goal: Term) -> Context:
    with _busy(ctx):
        return ctx.given(*instances_about(ctx, goal, freely=True))


def _properties(ctx: Context, goal: Term) -> Context:
    with _busy(ctx, _CONSEQUENCES) as is_first:
        wider = consequences(ctx, goal) if is_first else ctx
    return wider if wider is ctx else _instances(wider, goal)


def _means(ctx: Context, goal: Term) -> Context:
    """𝔼‖u − g‖² = ‖u‖² − 2⟨u, 𝔼 g⟩ + Σ 𝔼 g_j², and the like, for the means of the goal and of the facts."""

    def means(statement: Term) -> list[Term]:
        return [
            node
            for node in aggregates(statement)
            if is_changed_sum(node) or (_is_of_one_draw(node) and any(map(is_product, node.walk())))
        ]

    ctx = ctx.given(*(bound for node in aggregates(goal) if _is_of_one_draw(node) for bound in _averaged(ctx, node)))
    stated = [node for fact in ground_facts(ctx) if fact.op != "defined" for node in means(fact)]
    stated = stated if any(map(_is_mean, aggregates(goal))) else list(filter(is_changed_sum, stated))
    equations: list[Theorem] = []
    for node in dict.fromkeys((*means(goal), *stated)):
        if node in ctx.integrals and _is_mean(node) and _at_random(*unbind(node)[::2]):
            continue  # It has its bound, and the parts of ‖Π(w − ηg) − u‖² have none.
        with ctx.session.within(WORK_OF_MEAN):
            equations += filter(None, [normal_integral(ctx, node)])
    return _instances(ctx.given(*equations), goal) if equations else ctx


def _at_random(drawn: Term, body: Term) -> set[Term]:
    """The values of functions at vectors that depend on what is drawn."""
    values = (part for part in closed_parts(body) if part.op == "app")
    return {value for value in values if any(as_cut(point) and drawn in point.free for point in value.args)}


def _averaged(ctx: Context, mean: Term) -> Iterator[Theorem]:
    """The mean of each bound that holds at all points: on the integrand, as on f(w − ηg), or on the size of g."""
    scope = enter(ctx, *unbind(mean))
    body, draws = scope.inside(unbind(mean)[2]), ((scope.variable, scope.domain),)
    inner = scope.ctx.given(*instances_at(scope.ctx, scope.variable))
    values = [part for part in closed_parts(body) if part.op == "app" and scope.variable in part.free]
    if is_product(body):
        index, span, _ = unbind(body)
        squares = (square_of(value[index], index, span) for value in values if value.sort.kind == "sequence")
        moments = (integral(scope.variable, scope.domain, square) for square in squares)
        yield from filter(None, (bounded(ctx, node, Reach.COMPARISON) for node in moments if node not in ctx.integrals))
    at_random = _at_random(scope.variable, body)
    facts = (_instances(inner, body) if at_random else inner).facts
    for fact in sorted(facts, key=lambda fact: fact.statement.args[:1] != (body,)):  # A bound above shows it finite.
        if fact.statement.op == "le" and body in fact.statement.args and all(map(spans, fact.statement.args)):
            small, large = (side if side == body else without_guards(side) for side in fact.statement.args)
            if at_random.isdisjoint((large if body == small else small).walk()):
                sure, low = ctx.given(scope.leave(fact.theorem)), () if is_never_negative(small) else only(small)
                if found := unless_stuck(partial(between, sure, draws, low, small, only(large))):
                    ctx = ctx.given(found)
                    yield found


@contextmanager
def _busy(ctx: Context, task: str = _BUSY) -> Iterator[bool]:
    """The side conditions of a task do not start it again. It gives whether the task is new."""
    is_first = task not in ctx.session.under_way
    ctx.session.under_way.add(task)
    try:
        yield is_first
    finally:
        ctx.session.under_way -= {task} if is_first else set()


def _by_geometry(ctx: Context, goal: Term, reach: Reach) -> tuple[Theorem | None, list[Theorem]]:
    """The goal, or else what the general search can use."""
    leads: list[Theorem] = []
    for span in sorted(spans(goal) or frozenset().union(*map(spans, ground_facts(ctx))), key=repr):
        frame = Coordinates(ctx, span, [goal, *ground_facts(ctx)])
        ctx = frame.ctx.given(*frame.congruences)
        every = ground_facts(ctx)
        statements = relevant(goal, every)
        shape, narrow = Geometry(frame, [goal, *statements]), copy(ctx)
        narrow.facts = [fact for fact in ctx.facts if fact.statement in statements or fact.statement not in every]
        stated = {node for fact in statements if fact.op != "defined" for node in aggregates(fact)}
        is_whole = all(is_product(node) or node in stated for node in aggregates(goal))
        most = 1 if not is_whole else 2 if ctx.session.searching else None
        for facts in islice(_offers(shape, has_norm=bool(_under_roots(goal))), most):
            if theorem := _briefly(narrow, goal, facts):
                return theorem, []
        if reach == Reach.FULL:
            rewritten = shape.expansions([node for node in shape.sums if frame.is_rewritten(node)])
            leads += [*frame.congruences, *filter(None, map(Fact.attempt, rewritten))]
    return None, leads


def _briefly(ctx: Context, goal: Term, facts: list[Fact]) -> Theorem | None:
    """The facts are assumed at first, so that the limit is not spent on the proofs of those that are used."""
    ctx.session.spend(len(facts))
    assumed = {kernel.assume(fact.statement): fact for fact in facts if fact.statement not in ctx.known}
    try:
        with work_limit(TURNS // 4 if ctx.session.searching else TURNS):
            theorem = ctx.arithmetic(goal, list(map(Fact.of, assumed)))
    except (Stuck, arithmetic.OutOfWork) as failure:
        ctx.session.spend(0 if isinstance(failure, Stuck) else WORK_OF_FAILURE)
        return None
    for fact in (fact for fact in assumed.values() if fact.statement in theorem.hypotheses):
        if (proof := fact.attempt()) is None:
            return None
        theorem = cut(theorem, proof)
    return theorem


def _offers(shape: Geometry, *, has_norm: bool) -> Iterator[list[Fact]]:
    """Roots of expanded squares are hard for arithmetic, so a goal with a norm first gets the facts about norms."""
    squares = [shape.square(vector) for vector in shape.vectors]
    expanded = [*shape.expansions([*shape.sums, *squares]), *shape.signs([*shape.vectors, *shape.basis])]
    products = shape.cauchy_schwarz(shape.pairs)
    if not has_norm:
        yield expanded
    if shape.vectors:
        yield [*products, *shape.triangles(), *shape.signs(shape.vectors)]
    if has_norm:
        yield expanded
    if products:
        yield [*expanded, *products]
    pairs = list(combinations([u for u, v in shape.pairs if u == v][:4], 2))
    if pairs:
        sums = [integral(shape.index, shape.span, u * v) for u, v in pairs]
        yield [*expanded, *shape.expansions(sums), *shape.cauchy_schwarz([*pairs, *shape.pairs])]
