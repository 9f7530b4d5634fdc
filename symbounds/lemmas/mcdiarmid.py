"""Functions of independent coordinates that no one coordinate can move far."""

from functools import cache

from symbounds import kernel
from symbounds.derivation.reasons import Situation, rule
from symbounds.kernel import RuleError, Theorem
from symbounds.lemmas.coordinates import redrawing, with_coordinate
from symbounds.lemmas.differences import Change, congruent, difference
from symbounds.lemmas.independence import arbitrary_product, i, m, n
from symbounds.lemmas.series import at_index, by_induction, one_more_term
from symbounds.lemmas.subgaussian import hoeffding_range, plain_sum, rate
from symbounds.prover.context import Context, Reach, both, follows, lemma, schema, tried
from symbounds.prover.expansion import empty_sum
from symbounds.prover.monotone import Rename, between, equal, only
from symbounds.prover.scopes import enter
from symbounds.terms import (
    FALSE,
    INT,
    ONE,
    REAL,
    ZERO,
    Draws,
    Sort,
    Term,
    almost,
    body_at,
    conj,
    defined,
    eq,
    exp,
    floor,
    forall,
    fresh,
    function,
    integers,
    integral,
    ite,
    lam,
    log,
    measure_on,
    sequence,
    sqrt,
    substitute,
    unbind,
    var,
    within,
)
from symbounds.terms.vocabulary import sub_gaussian

_c = var("c", function(INT, REAL, partial=True))
_j = var("j", INT)


@rule("McDiarmid's inequality")
def bounded_differences(at: Situation, variable: Term, law: Draws, c: Term) -> Theorem:
    """f(X) is √(Σ cᵢ²)/2-sub-Gaussian if the Xᵢ are independent and no change of Xᵢ alone moves f by more than cᵢ.

    `c` may mention the law's index. f must depend on X₁, …, Xₙ only. Both conditions are about every sample, not
    almost every one, and are found for sums, means and maxima of bounded terms. `subgaussian_tail` gives the tails.
    """
    if len(law) != 1 or law[0][1].op != "product":
        raise RuleError("the rule needs the law of independent coordinates, as made by Independent")
    ((sample, measure),) = law
    index, count, _ = unbind(measure)
    if sample in c.free:
        raise RuleError("the bound ", c, " on the differences must not depend on ", sample)
    f, widths, ctx = lam(sample, variable), lam(index, c), at.ctx.reserving(*variable.free, *c.free, *measure.free)
    ctx = ctx.given(_differences(ctx, f, widths, count))
    ctx = ctx.given(_locality(ctx, f, count))
    squares = integral(index, integers(1, count), c**2)
    plain = plain_sum(ctx, squares)
    ctx, total = (ctx.given(plain), plain.conclusion.args[1]) if plain else (ctx, squares)
    result = ctx.use(_mcdiarmid(sample.sort.parts[0]), *measure.args, f, widths, total)
    return follows(sub_gaussian(sample, measure, variable, sqrt(total) / 2), result)


def _differences(ctx: Context, f: Term, widths: Term, count: Term) -> Theorem:
    """⊢ For each i and all X and x, |f(X) − f(X with Xᵢ = x)| ≤ cᵢ."""
    scope = enter(ctx, widths.args[0], integers(1, count))
    sample = fresh(f.args[0], f, widths, *scope.ctx.hypotheses)
    x = fresh(var("x", sample.sort.parts[0]), scope.ctx.variables, sample)
    change = Change(sample, with_coordinate(sample, scope.variable, x), scope.variable, frozenset({sample, x}))
    inner = scope.ctx.reserving(sample, x)
    found = tried(lambda: difference(inner, f(sample), change))
    close = inner.given(*filter(None, [found])).prove(change.at_most(f(sample), widths(scope.variable)))
    return scope.leave(kernel.generalise(close, sample, x))


def _locality(ctx: Context, f: Term, count: Term) -> Theorem:
    """⊢ Samples that agree from 1 to n give f one value."""
    first = fresh(f.args[0], f, count, *ctx.hypotheses)
    second = fresh(first, ctx.variables, first)
    agree = _agree(first, second, count)
    same = congruent(ctx.assuming(agree), f(first), f(second))
    return kernel.generalise(kernel.discharge(same, agree), first, second)


def _agree(first: Term, second: Term, count: Term) -> Term:
    j = fresh(_j, first, second, count)
    return forall(j, within(j, integers(1, count)) >> eq(first[j], second[j]))


@cache
def _oscillating(points: Sort) -> Theorem:
    """∀P, h, c, λ. h(x) − h(y) ≤ c for all x and y → E exp λ(h − E h) ≤ exp(λ²c²/8).

    There is no infimum to give Hoeffding's lemma. But if the bound failed by a margin, each lower bound of h could be
    raised by one small step, for ever.
    """
    x, y, law, h = var("x", points), var("y", points), var("P", measure_on(points)), var("h", function(points, REAL))
    c, e, u, v = map(var, "ceuv")
    moment, close = integral(x, law, exp(rate * (h(x) - integral(x, law, h(x))))), forall([x, y], h(x) - h(y) <= c)
    start = var("o", points)

    def inside(ctx: Context, low: Term, width: Term) -> Theorem:
        bound = ctx.instance(ctx.use(hoeffding_range(points), law, h, low, low + width), rate)
        return follows(moment <= exp(rate**2 * width**2 / 8), bound)

    def above(steps: Term) -> Term:
        return forall(x, h(start) - c + steps * e <= h(x))

    def step(ctx: Context) -> Theorem:
        low = h(start) - c + m * e
        near = ctx.assuming(h(y) < low + e)
        ends = [ctx.instance(ctx.prove(above(m)), x), ctx.instance(kernel.assume(close), x, y)]
        sure = near.conclude((low <= h(x)) & (h(x) <= low + (c + e)), *ends)
        bound = inside(near.given(kernel.almost_surely(sure, x, law)), low, c + e)
        raised = ctx.conclude(body_at(above(m + 1), y), kernel.discharge(bound, h(y) < low + e))
        return kernel.generalise(raised, y)

    def nearly(ctx: Context) -> Theorem:
        goal = moment <= exp(rate**2 * (c + e) ** 2 / 8)
        ctx = ctx.assuming(e > 0, ~goal)
        base = kernel.generalise(follows(body_at(above(ZERO), x), ctx.instance(kernel.assume(close), start, x)), x)
        last = ctx.instance(ctx.use(by_induction(ctx, m, ZERO, above(m), base, step), floor(c / e) + 1), start)
        absurd = follows(FALSE, last, kernel.assume(e > 0))
        return kernel.generalise(kernel.discharge(follows(goal, kernel.discharge(absurd, ~goal)), e > 0), e)

    def proof(ctx: Context) -> Theorem:
        ctx = ctx.given(follows(c >= 0, ctx.instance(kernel.assume(close), start, start)))
        each, goal = nearly(ctx), moment <= exp(rate**2 * c**2 / 8)
        ctx = ctx.given(ctx.use(each, ONE))
        gap, failing = log(moment) - rate**2 * c**2 / 8, ctx.assuming(~goal)
        small = u / (u + v * (2 * c + 1))
        margin = schema(conj(u > 0, v >= 0, c >= 0) >> conj(small > 0, v * ((c + small) ** 2 - c**2) <= u), u, v, c)
        failing = failing.given(failing.conclude(gap > 0, *ctx.sources))
        enough = failing.use(margin, gap, rate**2, c)
        chosen = substitute(small, {u: gap, v: rate**2})
        bound = failing.given(enough).use(each, chosen)
        fails = conj(u <= exp(v * (c + e) ** 2 / 8), ~(u <= exp(v * c**2 / 8)))
        never = schema(fails >> ~(v * ((c + e) ** 2 - c**2) <= log(u) - v * c**2 / 8), u, v, c, e)
        absurd = follows(FALSE, failing.given(enough, bound).use(never, moment, rate**2, c, chosen), enough)
        return follows(goal, kernel.discharge(absurd, ~goal))

    return lemma([law, h, c, rate], [close], proof)


@cache
def _martingale(points: Sort) -> Theorem:
    """∀P, n, G, c, μ, λ. E exp λ(G(n, X) − μ) ≤ exp(λ² Σ cᵢ²/8), for a martingale from μ with steps of range cᵢ."""
    x, sample, factor, law, _ = arbitrary_product(points)
    y, g, mu = var("y", points), var("G", function(INT, sample.sort, REAL)), var("mu")
    at_x, at_y = (g(m + 1, with_coordinate(sample, m + 1, point)) for point in (x, y))
    fair, close = eq(integral(x, factor(m + 1), at_x), g(m, sample)), forall([x, y], at_x - at_y <= _c(m + 1))
    steps, start = (
        forall([m, sample], ((m >= 0) & (m + 1 <= n)) >> (fair & close)),
        forall(sample, eq(g(0, sample), mu)),
    )

    def grown(last: Term) -> Term:
        return exp(rate * (g(last, sample) - mu))

    def claim(last: Term) -> Term:
        return (last <= n) >> (integral(sample, law, grown(last)) <= exp(rate**2 * _squares(last) / 8))

    def step(ctx: Context) -> Theorem:
        ctx, growth = ctx.assuming(m + 1 <= n), exp(rate**2 * _c(m + 1) ** 2 / 8)
        before, f, draw = ctx.prove(claim(m).args[1]), exp(rate * (at_x - mu)), ((x, factor(m + 1)),)
        known = ctx.use(kernel.assume(steps), m, sample)
        width = follows(defined(_c(m + 1)), ctx.instance(follows(close, known), x, y))
        ctx = ctx.given(before, width, ctx.prove(defined(factor(m + 1))))
        inner = ctx.given(known)
        one = inner.use(_oscillating(points), factor(m + 1), lam(x, at_x), _c(m + 1), rate)
        parts, bodies = ((grown(m), body_at(one.conclusion.args[0], x)),), (f, abs(f))
        inner = inner.given(one)
        facts = [one, between(inner, draw, (), parts[0][1], only(parts[0][1]))]
        facts += [between(inner, draw, parts, body, parts) for body in bodies]
        means = [integral(*draw[0], body) for body in bodies]
        sure = follows(conj(*((mean >= 0) & (mean <= growth * grown(m)) for mean in means)), *facts, width)
        ctx = ctx.given(kernel.almost_surely(sure, sample, law, [kernel.assume(defined(law))]))
        below, finite = (between(ctx, ((sample, law),), (), mean, ((growth, grown(m)),)) for mean in means)
        whole = ctx.given(finite).apply(kernel.independence(claim(m + 1).args[1].args[0], m + 1), Reach.ARITHMETIC)
        longer = follows(claim(m + 1).args[1], whole, below, before, width, one_more_term(ctx, _squares(m)))
        return kernel.discharge(longer, m + 1 <= n)

    def proof(ctx: Context) -> Theorem:
        one = ((ONE, ONE),)
        base = follows(
            claim(ZERO), between(ctx, ((sample, law),), one, grown(ZERO), one), empty_sum(ctx, _squares(ZERO))
        )
        return ctx.apply(ctx.use(by_induction(ctx, m, ZERO, claim(m), base, step), n))

    return lemma([factor, n, g, _c, mu, rate], [steps, start, n >= 0, defined(law)], proof)


def _squares(last: Term) -> Term:
    return integral(i, integers(1, last), _c(i) ** 2)


@cache
def _mcdiarmid(points: Sort) -> Theorem:
    """The martingale is the mean of f when the first m coordinates are kept, and the others are drawn again."""
    x, sample, factor, law, _ = arbitrary_product(points)
    y, other, f, v = var("y", points), var("Y", sample.sort), var("f", function(sample.sort, REAL)), var("v")
    moved = abs(f(sample) - f(with_coordinate(sample, i, x))) <= _c(i)
    differences = almost(i, integers(1, n), forall([sample, x], moved))
    local = forall([sample, other], _agree(sample, other, n) >> eq(f(sample), f(other)))
    goal, mean, ghost = (
        sub_gaussian(sample, law, f(sample), sqrt(v) / 2),
        integral(sample, law, f(sample)),
        (other, law),
    )

    def mixed(last: Term, first: Term = sample, second: Term = other) -> Term:
        return sequence(_j, ite((_j >= 1) & (_j <= last), first[_j], second[_j]))

    def same(ctx: Context, first: Term, second: Term) -> Theorem:
        return ctx.use(kernel.assume(local), first, second)

    def close(ctx: Context, first: Term, second: Term, value: Term) -> Theorem:
        """For samples that differ only in coordinate m + 1, where the second has this value."""
        bound = ctx.instance(at_index(ctx, kernel.assume(differences), m + 1), first, value)
        rest = same(ctx, with_coordinate(first, m + 1, value), second)
        return follows(abs(f(first) - f(second)) <= _c(m + 1), bound, rest)

    def total(last: Term) -> Term:
        return integral(i, integers(1, last), _c(i))

    def near(last: Term) -> Term:
        return (last <= n) >> (abs(f(mixed(last)) - f(other)) <= total(last))

    def further(ctx: Context) -> Theorem:
        ctx = ctx.assuming(m + 1 <= n)
        facts = close(ctx, mixed(m), mixed(m + 1), sample[m + 1]), one_more_term(ctx, total(m))
        return kernel.discharge(ctx.conclude(near(m + 1).args[1], *facts), m + 1 <= n)

    def integrable(ctx: Context) -> Theorem:
        """⊢ ∀m, X. The m-th term is defined, since f is bounded."""
        base = follows(near(ZERO), same(ctx, mixed(ZERO), other), empty_sum(ctx, total(ZERO)))
        whole = ctx.apply(ctx.use(by_induction(ctx, m, ZERO, near(m), base, further), n))
        apart = follows(abs(f(sample) - f(other)) <= total(n), whole, same(ctx, mixed(n), sample))
        each = ctx.instance(kernel.generalise(apart, sample, other), mixed(m), sample)
        lower, upper = (((f(sample) + shift, ONE),) for shift in (-total(n), total(n)))
        ctx = ctx.given(follows(defined(total(n)), each))
        bounds = between(ctx, (ghost,), lower, f(mixed(m)), upper, pointwise=lambda *_: each)
        return kernel.generalise(follows(defined(integral(*ghost, f(mixed(m)))), bounds), m, sample)

    def steps(ctx: Context, finite: Theorem) -> Theorem:
        condition = (m >= 0) & (m + 1 <= n)
        ctx, (with_x, with_y) = ctx.assuming(condition), (with_coordinate(sample, m + 1, point) for point in (x, y))
        at_x, at_y, redrawn = (
            mixed(m + 1, with_x),
            mixed(m + 1, with_y),
            mixed(m, sample, with_coordinate(other, m + 1, x)),
        )
        again = ctx.given(ctx.instance(finite, m, sample)).use(
            redrawing(points), factor, n, m + 1, lam(other, f(mixed(m)))
        )

        def alike(inner: Context, here: Rename) -> Theorem:
            return same(inner, here(at_x), here(redrawn))

        fair = equal(ctx.given(again), ((x, factor(m + 1)), ghost), f(at_x), f(redrawn), pointwise=alike)
        each = close(ctx, at_x, at_y, y)
        lower, upper = (((ONE, f(at_y)), (shift, ONE)) for shift in (-_c(m + 1), _c(m + 1)))
        inner = ctx.given(ctx.instance(finite, m + 1, with_y), follows(defined(_c(m + 1)), each))
        bounds = between(inner, (ghost,), lower, f(at_x), upper, pointwise=lambda *_: each)
        apart = follows(integral(*ghost, f(at_x)) - integral(*ghost, f(at_y)) <= _c(m + 1), bounds)
        fair = follows(eq(fair.conclusion.args[0], again.conclusion.args[0]), fair, again)
        return kernel.generalise(kernel.discharge(both(fair, kernel.generalise(apart, x, y)), condition), m, sample)

    def proof(ctx: Context) -> Theorem:
        finite, doob = integrable(ctx), lam(m, sample, integral(*ghost, f(mixed(m))))
        first = ctx.given(ctx.instance(finite, ZERO, sample))
        start = equal(first, (ghost,), f(other), f(mixed(ZERO)), pointwise=lambda *_: same(ctx, other, mixed(ZERO)))
        start = follows(eq(doob(ZERO, sample), mean), start)
        known = ctx.given(finite, steps(ctx, finite), kernel.generalise(start, sample), follows(defined(mean), start))
        bound = known.use(_martingale(points), factor, n, doob, _c, mean, rate)
        kept = ((f(sample), ONE),)
        last = between(ctx, (ghost,), kept, f(mixed(n)), kept, pointwise=lambda *_: same(ctx, mixed(n), sample))
        wanted, shown = (exp(rate * (value - mean)) for value in (f(sample), doob(n, sample)))
        pointwise = follows(eq(wanted, shown), last, start)
        whole = equal(ctx.given(bound), ((sample, law),), wanted, shown, pointwise=lambda *_: pointwise)
        sign = between(ctx, ((i, integers(1, n)),), (), _c(i) ** 2, only(_c(i) ** 2))
        at_rate = follows(body_at(goal, rate), whole, bound, sign, kernel.assume(_squares(n) <= v))
        return follows(goal, kernel.generalise(at_rate, rate))

    return lemma([factor, n, f, _c, v], [differences, local, _squares(n) <= v, n >= 0, defined(law)], proof)
