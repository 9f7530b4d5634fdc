"""Second moments: the inequality of Cauchy and Schwarz, and the algebra of variances."""

from functools import cache

from symbounds import kernel
from symbounds.derivation.reasons import Situation, rule
from symbounds.kernel import RuleError, Theorem
from symbounds.lemmas.deviations import affine_in
from symbounds.lemmas.independence import arbitrary_product, i, m, mean_of_sum, n
from symbounds.lemmas.series import at_index, by_induction, collapsed, one_more_term
from symbounds.lemmas.subgaussian import arbitrary_variable, single_draw_of
from symbounds.prover.context import Context, Reach, both, follows, lemma, schema
from symbounds.prover.expansion import empty_sum
from symbounds.prover.monotone import between, equal, only
from symbounds.prover.scopes import enter
from symbounds.prover.shapes import integrals, replace, unused
from symbounds.terms import (
    ONE,
    ZERO,
    Draws,
    Sort,
    Term,
    almost,
    body_at,
    defined,
    eq,
    event_of,
    expectation,
    forall,
    fresh,
    integers,
    integral,
    lam,
    rebound,
    sqrt,
    unbind,
    var,
)
from symbounds.terms.vocabulary import variance


@rule("the Cauchy–Schwarz inequality")
def cauchy_schwarz(at: Situation, first: Term, second: Term, law: Draws) -> Theorem:
    """|E XY| ≤ √(E X²) √(E Y²), where the right side is finite."""
    squares = [f**2 if event_of(f) is None else f for f in (first, second)]
    a, b, c = (expectation(law, f) for f in (*squares, first * second))
    ctx = at.ctx.require(defined(a), defined(b))
    s = fresh(var("s"), ctx.variables, first, second, c)
    x, y = var("x"), var("y")
    young = schema((s > 0) >> (abs(x * y) <= s / 2 * x**2 + 1 / (2 * s) * y**2), x, y, s)
    inner, upper = ctx.assuming(s > 0), ((s / 2, squares[0]), (1 / (2 * s), squares[1]))
    lower = tuple((-weight, square) for weight, square in upper)
    bounded = between(
        inner, law, lower, first * second, upper, pointwise=lambda c, here: c.use(young, here(first), here(second), s)
    )
    every = kernel.generalise(kernel.discharge(bounded, s > 0), s)
    signs = [between(ctx, law, (), square, only(square)) for square in squares]
    ctx = ctx.given(ctx.use(every, ONE), *signs)
    return ctx.given(every).use(_discriminant(), a, b, c)


@cache
def _discriminant() -> Theorem:
    """The best s is √(B/A). If A or B is zero there is no best, so s is chosen from C."""
    s, a, b, c = map(var, "sABC")
    every = forall(s, (s > 0) >> ((-(s / 2) * a + -(1 / (2 * s)) * b <= c) & (c <= s / 2 * a + 1 / (2 * s) * b)))
    goal = abs(c) <= sqrt(a) * sqrt(b)

    def proof(ctx: Context) -> Theorem:
        def at(value: Term) -> Theorem:
            return kernel.specialise(kernel.assume(every), value)

        square = ctx.conclude(c**2 <= a * b, at(abs(c) / a), at((b + 1) / abs(c)))
        return ctx.conclude(goal, square)

    return lemma([a, b, c], [every, a >= 0, b >= 0], proof)


@rule("the formula for the variance")
def variance_formula(at: Situation, variable: Term, law: Draws) -> Theorem:
    """Var X = E X² − (E X)², where either side is finite."""
    ((x, measure),) = single_draw_of(law)
    return at.ctx.use(_formula(x.sort), measure, lam(x, variable))


@rule("the algebra of variances")
def variance_affine(at: Situation, image: Term, variable: Term, law: Draws) -> Theorem:
    """Var(aX + b) = a² Var X, given the image aX + b and then X, whose variance is finite."""
    ((x, measure),) = single_draw_of(law)
    scale, shift = affine_in(variable, image, frozenset({x}))
    same = at.ctx.use(_affine(x.sort), measure, lam(x, variable), lam(x, image), scale, shift)
    return follows(eq(variance(x, measure, image), scale**2 * variance(x, measure, variable)), same)


@rule("independence")
def variance_of_sum(at: Situation, total: Term, law: Draws) -> Theorem:
    """Var Σ g(i, Xᵢ) = Σ Var g(i, Xᵢ) for independent coordinates, and means add. The sum may be scaled and shifted."""
    ((sample, measure),) = single_draw_of(law)
    indices = integers(1, measure.args[1]) if measure.op == "product" else None
    sums = [node for node in integrals(total) if node.args[1] == indices and sample in node.free]
    if len(sums) != 1:
        raise RuleError("the rule needs one sum over all the coordinates of a law made by Independent")
    index, _, summand = rebound(sums[0], measure)
    x = unused(var("x", sample.sort.parts[0]), total)
    g = replace(summand, sample[index], x)
    if sample in g.free:
        raise RuleError("each term must depend on its own coordinate alone, unlike ", summand)
    result = at.ctx.use(_of_sum(x.sort), *measure.args, lam(index, x, g))
    (_, mean), (_, spread) = (part.args for part in result.conclusion.args)
    ctx = at.ctx.given(result)
    (mean, plain_mean), (spread, plain_spread) = (collapsed(ctx, node) for node in (mean, spread))
    facts = [result, plain_mean, plain_spread]
    if total != sums[0]:
        scale, shift = affine_in(sums[0], total, frozenset({sample}))
        image = ((scale, sums[0]), (shift, ONE))
        facts.append(between(ctx, law, image, total, image))
        facts.append(ctx.use(_affine(sample.sort), measure, lam(sample, sums[0]), lam(sample, total), scale, shift))
        mean, spread = scale * mean + shift, scale**2 * spread
    return follows(eq(expectation(law, total), mean) & eq(variance(sample, measure, total), spread), *facts)


@cache
def _formula(points: Sort) -> Theorem:
    x, law, f, mean = arbitrary_variable(points)
    spread, square, draws = variance(x, law, f(x)), integral(x, law, f(x) ** 2), ((x, law),)
    goal = eq(spread, square - mean**2)

    def from_square(ctx: Context) -> Theorem:
        ctx = ctx.given(between(ctx, draws, ((-ONE, ONE), (-ONE, f(x) ** 2)), f(x), ((ONE, ONE), (ONE, f(x) ** 2))))
        parts = ((ONE, f(x) ** 2), (-2 * mean, f(x)), (mean**2, ONE))
        return follows(goal, between(ctx, draws, parts, (f(x) - mean) ** 2, parts))

    def from_variance(ctx: Context) -> Theorem:
        ctx = ctx.given(ctx.arithmetic(defined(spread)))
        parts = ((ONE, (f(x) - mean) ** 2), (2 * mean, f(x)), (-(mean**2), ONE))
        return follows(goal, between(ctx, draws, parts, f(x) ** 2, parts))

    return lemma(
        [law, f],
        [defined(square) | defined(spread)],
        lambda ctx: ctx.cases(defined(square), from_square, from_variance),
    )


@cache
def _affine(points: Sort) -> Theorem:
    x, law, f, mean = arbitrary_variable(points)
    g, a, b, draws = var("g", f.sort), var("a"), var("b"), ((x, law),)

    def proof(ctx: Context) -> Theorem:
        image, squares = ((a, f(x)), (b, ONE)), ((a**2, (f(x) - mean) ** 2),)
        ctx = ctx.given(between(ctx, draws, image, g(x), image))
        same = between(ctx, draws, squares, (g(x) - integral(x, law, g(x))) ** 2, squares)
        return follows(eq(variance(x, law, g(x)), a**2 * variance(x, law, f(x))), same)

    return lemma([law, f, g, a, b], [defined(variance(x, law, f(x))), almost(x, law, eq(g(x), a * f(x) + b))], proof)


@cache
def _of_centred_sum(points: Sort) -> Theorem:
    """By induction: draw the last coordinate again, and the cross term has mean zero."""
    x, sample, factor, law, g = arbitrary_product(points)
    each = almost(
        i, integers(1, n), eq(integral(x, factor(i), g(i, x)), 0) & defined(integral(x, factor(i), g(i, x) ** 2))
    )

    def total(last: Term) -> Term:
        return integral(i, integers(1, last), g(i, sample[i]))

    def squares(last: Term) -> Term:
        return integral(i, integers(1, last), integral(x, factor(i), g(i, x) ** 2))

    def claim(last: Term) -> Term:
        return eq(integral(sample, law, total(last) ** 2), squares(last))

    def empty(ctx: Context, last: Term) -> Theorem:
        zero = between(
            ctx, ((sample, law),), (), total(last) ** 2, (), pointwise=lambda c, here: empty_sum(c, here(total(last)))
        )
        return follows(claim(last), zero, empty_sum(ctx, squares(last)))

    def step(ctx: Context) -> Theorem:
        ctx = ctx.assuming(m + 1 <= n)
        ctx = ctx.given(ctx.arithmetic(claim(m)), at_index(ctx, kernel.assume(each), m + 1))
        redraw = kernel.independence(claim(m + 1).args[0], m + 1)
        y, last_factor, f = unbind(unbind(redraw.conclusion.args[1].args[1])[2])
        last, inner_draw = g(m + 1, y), ((y, last_factor),)
        parts, mean = ((total(m) ** 2, ONE), (2 * total(m), last), (ONE, last**2)), integral(y, last_factor, last**2)
        scope = enter(ctx, sample, law)
        point = enter(scope.ctx, y, last_factor)
        inside = scope.ctx.given(point.leave(_without_last(point.ctx, f.args[0], total(m), last)))
        sums = ((ONE, total(m) ** 2), (mean, ONE))
        facts = []
        for body in (f, abs(f)):
            conditional = integral(y, last_factor, body)
            value = inside.conclude(
                eq(conditional, total(m) ** 2 + mean), between(inside, inner_draw, parts, body, parts)
            )
            facts.append(between(ctx.given(scope.leave(value)), ((sample, law),), sums, conditional, sums))
        whole = ctx.given(*facts).apply(redraw, Reach.ARITHMETIC)
        longer = follows(claim(m + 1), whole, facts[0], one_more_term(ctx, squares(m)), ctx.prove(claim(m)))
        return kernel.discharge(longer, m + 1 <= n)

    def proof(ctx: Context) -> Theorem:
        every = by_induction(ctx, m, ZERO, (m <= n) >> claim(m), kernel.discharge(empty(ctx, ZERO), n >= ZERO), step)
        return ctx.cases(n >= 0, lambda c: c.apply(c.use(every, n)), lambda c: empty(c, n))

    return lemma([factor, n, g], [each, defined(law)], proof)


def _without_last(ctx: Context, redrawn: Term, earlier: Term, last: Term) -> Theorem:
    """⊢ The sum of m + 1 terms with the last coordinate drawn again is the earlier sum and the new last term."""
    index, _, summand = unbind(redrawn)
    same = equal(ctx, ((index, earlier.args[1]),), summand, body_at(earlier, index))
    split = one_more_term(ctx, integral(index, earlier.args[1], summand))
    return follows(eq(redrawn, earlier + last), split, same, ctx.prove(eq(body_at(redrawn, m + 1), last)))


@cache
def _of_sum(points: Sort) -> Theorem:
    x, sample, factor, law, g = arbitrary_product(points)
    indices, mean, spread = integers(1, n), integral(x, factor(i), g(i, x)), variance(x, factor(i), g(i, x))
    total, summand = integral(i, indices, g(i, sample[i])), g(i, sample[i]) - mean

    def proof(ctx: Context) -> Theorem:
        index, centred = enter(ctx, i, indices), ((ONE, g(i, x)), (-mean, ONE))
        zero = between(index.ctx, ((x, factor(i)),), centred, g(i, x) - mean, centred)
        ctx = ctx.given(index.leave(follows(eq(zero.conclusion.args[0], 0) & defined(mean), zero)))
        squares = ctx.use(_of_centred_sum(points), factor, n, lam(i, x, g(i, x) - mean))
        means = ctx.use(mean_of_sum(points), factor, n, g)
        ctx = ctx.given(squares, means)
        parts = ((ONE, g(i, sample[i])), (-ONE, mean))
        same = equal(
            ctx,
            ((sample, law),),
            (total - integral(sample, law, total)) ** 2,
            integral(i, indices, summand) ** 2,
            pointwise=lambda inner, _: between(inner, ((i, indices),), parts, summand, parts),
        )
        return both(means, follows(eq(variance(sample, law, total), integral(i, indices, spread)), same, squares))

    return lemma([factor, n, g], [almost(i, indices, defined(spread)), defined(law)], proof)
