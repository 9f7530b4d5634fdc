"""The tails, the variance and the mean deviation of a sub-Gaussian variable."""

from functools import cache

from symbounds import kernel
from symbounds.derivation.reasons import Reason, Situation, rule
from symbounds.kernel import Theorem
from symbounds.lemmas.subgaussian import arbitrary_variable, parts_of
from symbounds.prover.context import Context, Reach, follows, lemma, schema
from symbounds.prover.monotone import between, integrated
from symbounds.terms import ONE, Sort, Term, conj, eq, exp, indicator, integral, lam, probability, sqrt, var
from symbounds.terms.vocabulary import sub_gaussian, variance


@rule("the Chernoff bound")
def subgaussian_tail(at: Situation, premise: Reason, t: Term, two_sided: bool = False) -> Theorem:
    """Pr(X − E X ≥ t) ≤ exp(−t²/(2σ²)) for t ≥ 0 and σ > 0; for |X − E X|, twice that."""
    theorem = at.get(premise)
    x, law, f, sigma = parts_of(theorem.conclusion)
    ctx = at.ctx.given(theorem)
    bound = ctx.use(_tail(x.sort, two_sided), law, lam(x, f), sigma, t)
    centred = ctx.attempt(eq(integral(x, law, f), 0), Reach.ARITHMETIC)
    deviation = f if centred else f - integral(x, law, f)
    event = (abs(deviation) if two_sided else deviation) >= t
    return ctx.given(bound).prove(probability(((x, law),), event) <= bound.conclusion.args[1])


@cache
def _tail(points: Sort, two_sided: bool) -> Theorem:
    x, law, f, mean = arbitrary_variable(points)
    sigma, t, y, s = var("sigma"), var("t"), var("y"), var("s")
    known, rate, signs = sub_gaussian(x, law, f(x), sigma), t / sigma**2, (1, -1) if two_sided else (1,)

    def tail(deviation: Term) -> Term:
        return indicator((abs(deviation) if two_sided else deviation) >= t)

    def envelope(deviation: Term, rate: Term) -> tuple[tuple[Term, Term], ...]:
        return tuple((exp(-rate * t), exp(sign * rate * deviation)) for sign in signs)

    def proof(ctx: Context) -> Theorem:
        moments = [ctx.instance(kernel.assume(known), sign * rate) for sign in signs]
        step = schema((s >= 0) >> (tail(y) <= integrated((), envelope(y, s))), y, s, t)
        upper, y_at_x = envelope(f(x) - mean, rate), f(x) - mean
        below = between(
            ctx.given(*moments),
            ((x, law),),
            (),
            tail(y_at_x),
            upper,
            pointwise=lambda c, _: c.use(step, y_at_x, rate, t),
        )
        gaussian = exp(-(t**2) / (2 * sigma**2))
        goal = integral(x, law, tail(y_at_x)) <= (2 * gaussian if two_sided else gaussian)
        return follows(goal, below, *moments)

    return lemma([law, f, sigma, t], [known, sigma > 0, t >= 0], proof)


@rule("the variance of a sub-Gaussian variable")
def subgaussian_variance(at: Situation, premise: Reason) -> Theorem:
    """Var X ≤ σ² for σ-sub-Gaussian X, or E X² ≤ σ² if X is centred. With hoeffding_lemma, Var X ≤ (b − a)²/4."""
    theorem = at.get(premise)
    x, law, f, sigma = parts_of(theorem.conclusion)
    ctx = at.ctx.given(theorem)
    ctx = ctx.given(ctx.use(_variance(x.sort), law, lam(x, f), sigma))
    centred = ctx.attempt(eq(integral(x, law, f), 0), Reach.ARITHMETIC)
    return ctx.prove((integral(x, law, f**2) if centred else variance(x, law, f)) <= sigma**2)


@rule("the mean deviation of a sub-Gaussian variable")
def subgaussian_mean_deviation(at: Situation, premise: Reason) -> Theorem:
    """E|X − E X| ≤ |σ| for σ-sub-Gaussian X, or E|X| ≤ |σ| if X is centred."""
    theorem = at.get(premise)
    x, law, f, sigma = parts_of(theorem.conclusion)
    ctx = at.ctx.given(theorem)
    ctx = ctx.given(ctx.use(_mean_deviation(x.sort), law, lam(x, f), sigma))
    centred = ctx.attempt(eq(integral(x, law, f), 0), Reach.ARITHMETIC)
    size = sigma if ctx.attempt(sigma >= 0, Reach.ARITHMETIC) else abs(sigma)
    return ctx.prove(integral(x, law, abs(f if centred else f - integral(x, law, f))) <= size)


@cache
def _mean_deviation(points: Sort) -> Theorem:
    """|y| ≤ y²/(2r) + r/2 for each r > 0. A mean m above |σ| would break that at r = m."""
    x, law, f, mean = arbitrary_variable(points)
    sigma, r, y = var("sigma"), var("r"), var("y")
    deviation, known = f(x) - mean, sub_gaussian(x, law, f(x), sigma)
    size, tangent = integral(x, law, abs(deviation)), schema((r > 0) >> (abs(y) <= 1 / (2 * r) * y**2 + r / 2), y, r)

    def at_radius(ctx: Context, radius: Term) -> Theorem:
        upper = ((1 / (2 * radius), deviation**2), (radius / 2, ONE))
        return between(
            ctx, ((x, law),), (), abs(deviation), upper, pointwise=lambda c, _: c.use(tangent, deviation, radius)
        )

    def proof(ctx: Context) -> Theorem:
        spread = ctx.use(_variance(points), law, f, sigma)
        ctx = ctx.given(spread, at_radius(ctx.given(spread), ONE))
        bound = kernel.discharge(at_radius(ctx.assuming(size > 0), size), size > 0)
        return ctx.conclude(size <= abs(sigma), bound, spread)

    return lemma([law, f, sigma], [known], proof)


@cache
def _variance(points: Sort) -> Theorem:
    """1 + λ² Var X/2 ≤ E cosh λ(X − E X) ≤ exp(λ²σ²/2), which fails for a small λ if Var X > σ²."""
    x, law, f, mean = arbitrary_variable(points)
    sigma, rate, y, v, u = var("sigma"), var("r"), var("y"), var("v"), var("u")
    known, spread, deviation = sub_gaussian(x, law, f(x), sigma), variance(x, law, f(x)), f(x) - mean
    square = schema(y**2 <= exp(y) + exp(-y) - 2, y)
    small = schema(conj(u > 0, v > u, v * (v - u) / (v * u) <= 2 * exp((v - u) / (2 * v)) - 2) >> (v < v), v, u)

    def at_rate(ctx: Context) -> Theorem:
        moments = [ctx.instance(kernel.assume(known), sign * rate) for sign in (1, -1)]
        upper = (*((1 / rate**2, exp(sign * rate * deviation)) for sign in (1, -1)), (-2 / rate**2, ONE))
        below = between(
            ctx.given(*moments),
            ((x, law),),
            (),
            deviation**2,
            upper,
            pointwise=lambda c, _: c.instance(square, rate * deviation),
        )
        return ctx.conclude(spread * rate**2 <= 2 * exp(rate**2 * sigma**2 / 2) - 2, below, *moments)

    def proof(ctx: Context) -> Theorem:
        each = kernel.generalise(kernel.discharge(at_rate(ctx.assuming(rate > 0)), rate > 0), rate)
        ctx, large = ctx.given(ctx.use(each, ONE)), (spread > sigma**2) & (sigma**2 > 0)
        inner = ctx.assuming(large)
        chosen = inner.use(each, sqrt((spread - sigma**2) / (spread * sigma**2)))
        absurd = inner.given(chosen).use(small, spread, sigma**2)
        return ctx.conclude(spread <= sigma**2, kernel.discharge(absurd, large))

    return lemma([law, f, sigma], [known], proof)
