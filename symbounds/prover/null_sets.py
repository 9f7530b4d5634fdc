"""Moving "almost surely" between measures, and between it and probability zero."""

from functools import lru_cache

from symbounds import kernel
from symbounds.kernel import Theorem
from symbounds.prover.context import Context, Fact, consequent, follows, lemma
from symbounds.prover.exchange import marginal
from symbounds.prover.hidden import without_draw
from symbounds.prover.monotone import between
from symbounds.prover.scopes import enter, enter_all, inside_all, leave_all
from symbounds.prover.shapes import Combination
from symbounds.terms import (
    INT,
    PROP,
    Draws,
    Sort,
    Term,
    almost,
    body_at,
    continuous,
    defined,
    density,
    eq,
    expectation,
    function,
    indicator,
    integers,
    lam,
    measure_on,
    probability,
    product,
    rebound,
    sequence_of,
    unbind,
    var,
    within,
)

NOTHING: Combination = ()


def null(ctx: Context, draws: Draws, statement: Term) -> Theorem:
    """⊢ Pr(not statement) = 0, for a statement that holds almost surely."""
    return between(ctx, draws, NOTHING, indicator(~statement), NOTHING)


def surely(ctx: Context, draws: Draws, statement: Term) -> Theorem:
    """⊢ The statement holds almost surely, where the context shows that Pr(not statement) = 0."""
    zero = vanishes(ctx, draws, indicator(~statement))
    scopes = enter_all(ctx.given(zero), draws, statement)
    inside = inside_all(scopes, statement)
    return leave_all(scopes, follows(inside, kernel.assume(eq(indicator(~inside), 0))))


def vanishes(ctx: Context, draws: Draws, f: Term) -> Theorem:
    """⊢ f = 0 almost surely, where the context shows that f ≥ 0 and ∫f = 0."""
    outermost = ctx.apply(kernel.vanishing(expectation(draws, f)))
    if len(draws) == 1:
        return outermost
    scope = enter(ctx.given(outermost), *draws[0], expectation(draws[1:], f))
    rest = scope.inside(expectation(draws[1:], f))
    inner = []
    for _ in draws[1:]:
        variable, domain, rest = unbind(rest)
        inner.append((variable, domain))
    return scope.leave(vanishes(scope.ctx, tuple(inner), rest))


def swapped(ctx: Context, theorem: Theorem) -> Theorem:
    """Two nested "almost surely" in the other order, for independent draws."""
    x, outer, inside = rebound(theorem.conclusion, ctx.variables)
    y, inner, statement = rebound(inside, ctx.variables, x, outer)
    ctx = ctx.given(theorem)
    draws = ((x, outer), (y, inner))
    ctx = ctx.given(null(ctx, draws, statement), between(ctx, draws, NOTHING, abs(indicator(~statement)), NOTHING))
    return surely(ctx.given(ctx.apply(kernel.tonelli(probability(draws, ~statement)))), draws[::-1], statement)


def fixed(ctx: Context, theorem: Theorem) -> Theorem:
    """What holds almost surely, and does not mention the drawn variable, holds."""
    return without_draw(theorem, ctx.prove(defined(theorem.conclusion.args[1])))


def in_range(ctx: Context, i: Term, domain: Term) -> Theorem:
    statement = almost(i, domain, within(i, domain))
    counted = kernel.counting(statement)
    trivial = kernel.generalise(kernel.discharge(kernel.assume(within(i, domain)), within(i, domain)), i)
    return follows(statement, counted, trivial, ctx.prove(defined(domain)))


def two_points(ctx: Context, x: Term, law: Term) -> Theorem:
    return ctx.use(_two_points(x.sort), *law.args)


@lru_cache(maxsize=64)
def _two_points(points: Sort) -> Theorem:
    p, a, b, x = var("p"), var("a", points), var("b", points), var("x", points)
    law = Term("two_point", (p, a, b))
    statement, draws = eq(x, a) | eq(x, b), ((x, law),)

    def proof(ctx: Context) -> Theorem:
        value = ctx.apply(kernel.two_point_expectation(probability(draws, ~statement)))
        return surely(ctx.given(value), draws, statement)

    return lemma([p, a, b], [defined(law)], proof)


def in_mixture(ctx: Context, x: Term, law: Term, statement: Term) -> Theorem:
    """What holds almost surely under almost each part of a mixture holds under the mixture."""
    y, base, part = rebound(law, ctx.variables, x, statement)
    draws, whole = ((y, base), (x, part)), ((x, law),)
    ctx = ctx.given(null(ctx, draws, statement), between(ctx, draws, NOTHING, abs(indicator(~statement)), NOTHING))
    return surely(ctx.given(ctx.apply(kernel.disintegration(probability(whole, ~statement)))), whole, statement)


def positive_density(ctx: Context, continuity: Term) -> Theorem:
    return ctx.use(_positive_density(continuity.args[0].sort.parts[0]), *continuity.args)


@lru_cache(maxsize=64)
def _positive_density(points: Sort) -> Theorem:
    p, q, x = var("P", measure_on(points)), var("Q", measure_on(points)), var("x", points)
    positive = density(p, q, x) > 0

    def proof(ctx: Context) -> Theorem:
        vanishing_density = probability(((x, p),), ~positive)
        change = ctx.apply(kernel.radon_nikodym(vanishing_density, q))
        _, agreement = change.conclusion.args
        _, equation = agreement.args
        _, under_q = equation.args
        draws, weighted = ((x, q),), body_at(under_q, x)
        zero = follows(eq(vanishing_density, 0), change, between(ctx, draws, NOTHING, weighted, NOTHING))
        return surely(ctx.given(zero), ((x, p),), positive)

    return lemma([p, q], [continuous(p, q)], proof)


def transferred(ctx: Context, continuity: Fact, sure: Fact) -> Theorem:
    """What holds Q-almost surely holds P-almost surely, if P ≪ Q."""
    meaning = kernel.absolute_continuity(*continuity.statement.args)
    transfers = follows(consequent(meaning).args[-1], meaning, continuity.theorem)
    return kernel.modus_ponens(ctx.instance(transfers, sure.statement.args[0]), sure.theorem)


def in_coordinates(ctx: Context, each: Fact, law: Term) -> Theorem:
    """What holds almost surely under each factor of a product holds almost surely of every coordinate."""
    i, _, inner = unbind(each.statement)
    x, _, statement = unbind(inner)
    return ctx.given(each.theorem).use(_in_coordinates(x.sort), law.args[0], law.args[1], lam(i, x, statement))


@lru_cache(maxsize=64)
def _in_coordinates(points: Sort) -> Theorem:
    i, n, x, sample = var("i", INT), var("n", INT), var("x", points), var("X", sequence_of(points))
    factor, holds = var("P", function(INT, measure_on(points), partial=True)), var("p", function(INT, points, PROP))
    law, indices = product(i, n, factor(i)), integers(1, n)

    def proof(ctx: Context) -> Theorem:
        # Drawing the sample where the assumption is a fact would bring in this very lemma.
        plain, at_index = Context().assuming(defined(law)), enter(ctx, i, indices)
        never = at_index.leave(null(at_index.ctx, ((x, factor(i)),), holds(i, x)))
        index = enter(plain.given(never), i, indices)
        moved = marginal(index.ctx, probability(((sample, law),), ~holds(i, sample[i])), i)
        return swapped(plain, index.leave(surely(index.ctx.given(moved), ((sample, law),), holds(i, sample[i]))))

    return lemma([factor, n, holds], [almost(i, indices, almost(x, factor(i), holds(i, x))), defined(law)], proof)
