"""Sums of functions of independent coordinates: their mean, and their exponential moment."""

from functools import cache

from symbounds import kernel
from symbounds.derivation.reasons import Reason, Situation, holds_outside, rule
from symbounds.kernel import RuleError, Theorem
from symbounds.lemmas.probability import upper_bound
from symbounds.prover.context import Context, Reach, discharged, follows, lemma
from symbounds.prover.exchange import marginal
from symbounds.prover.expansion import empty_sum, last_term
from symbounds.prover.monotone import Rename, between, equal, only
from symbounds.prover.scopes import Scope, enter
from symbounds.prover.shapes import replace, unused
from symbounds.terms import (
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
    function,
    integers,
    integral,
    lam,
    log,
    measure_on,
    product,
    sequence_of,
    unbind,
    var,
)

i, n, m = var("i", INT), var("n", INT), var("m", INT)


@rule("independence")
def independent_sum(at: Situation, premise: Reason, law: Draws) -> Theorem:
    """From E exp(g(i, X)) ≤ b(i) for each coordinate i: E exp(Σ g(i, Xᵢ)) ≤ exp(Σ log b(i))."""
    index, theorem = for_each_coordinate(at, premise, law)
    draws, f, bound = upper_bound(theorem.conclusion)
    if f.op != "exp" or len(draws) != 1:
        raise RuleError("the rule needs a bound on an exponential moment, and was given ", theorem.conclusion)
    x, exponent = draws[0][0], bound.args[0] if bound.op == "exp" else log(bound)
    each = index.leave(index.ctx.given(theorem).prove(theorem.conclusion.args[0] <= exp(exponent)))
    values = (lam(index.variable, x, f.args[0]), lam(index.variable, exponent))
    result = at.ctx.given(each).use(moment_of_sum(x.sort), *law[0][1].args, *values)
    return follows(named_after(result.conclusion, law), result)


def for_each_coordinate(at: Situation, premise: Reason, law: Draws) -> tuple[Scope, Theorem]:
    """Runs a premise about one coordinate, with the product's index between 1 and n."""
    if len(law) != 1 or law[0][1].op != "product":
        raise RuleError("the rule needs the law of independent coordinates, as made by Independent")
    index, count, _ = unbind(law[0][1])
    outside = [at.get(premise)] if holds_outside(premise, index) else []
    scope = enter(at.ctx.given(*outside), index, integers(1, count), keep_name=True)
    inside = at.within(scope.ctx)
    theorem = inside.get(premise)
    if theorem.conclusion.op == "almost":
        theorem = inside.opened(scope.ctx.prove(body_at(theorem.conclusion, scope.variable)))
    elif theorem.conclusion.op == "implies":
        theorem = inside.opened(scope.ctx.apply(theorem))
    return scope, theorem


def named_after(node: Term, law: Draws) -> Term:
    """The same statement, with the user's names for a product measure and its variable."""
    sample, measure = law[0]
    if node.op == "integral" and node.args[1] == measure and sample not in node.free:
        return integral(sample, measure, named_after(body_at(node, sample), law))
    if node.alias or not node.args or node.op == "lam":
        return node
    return Term(node.op, tuple(named_after(arg, law) for arg in node.args), node.value, node.flipped)


def arbitrary_product(points: Sort) -> tuple[Term, Term, Term, Term, Term]:
    """A point, a sample, the factors, their product, and a function of the index and the point."""
    factor = var("P", function(INT, measure_on(points), partial=True))
    g = var("g", function(INT, points, REAL, partial=True))
    return var("x", points), var("X", sequence_of(points)), factor, product(i, n, factor(i)), g


def mean_of_coordinates(ctx: Context, node: Term, reach: Reach) -> Theorem | None:
    """⊢ E Σ g(i, Xᵢ) = Σ E g(i, X), if the i-th term depends on the i-th coordinate alone."""
    sample, law, total = unbind(node)
    index, _, term = unbind(total)
    x = unused(var("x", unbind(law)[2].sort.parts[0]), node)
    g = replace(term, sample[index], x)
    return None if sample in g.free else ctx.use(mean_of_sum(x.sort), *law.args, lam(index, x, g), reach=reach)


@cache
def mean_of_sum(points: Sort) -> Theorem:
    """∀P, n, g. Each E g(i, X) is defined → E Σ g(i, Xᵢ) = Σ E g(i, X)."""
    x, sample, factor, law, g = arbitrary_product(points)
    indices, each, term = integers(1, n), integral(x, factor(i), g(i, x)), integral(sample, law, g(i, sample[i]))

    def proof(ctx: Context) -> Theorem:
        index = enter(ctx, i, indices)
        ctx = ctx.given(index.leave(marginal(index.ctx, term, i)))
        swap = ctx.apply(kernel.tonelli(integral(i, indices, term)))
        total = eq(swap.conclusion.args[1], integral(i, indices, each))
        return follows(total, swap, equal(ctx, ((i, indices),), term, each))

    return lemma([factor, n, g], [almost(i, indices, defined(each)), defined(law)], proof)


@cache
def moment_of_sum(points: Sort) -> Theorem:
    """∀P, n, g, h. Each E exp g(i, X) ≤ exp h(i) → E exp Σ g(i, Xᵢ) ≤ exp Σ h(i). By induction on the terms."""
    x, sample, factor, law, g = arbitrary_product(points)
    h = var("h", function(INT, REAL, partial=True))

    def total(last: Term) -> Term:
        return integral(i, integers(1, last), g(i, sample[i]))

    def claim(last: Term) -> Term:
        return integral(sample, law, exp(total(last))) <= exp(integral(i, integers(1, last), h(i)))

    def empty(ctx: Context, last: Term) -> Theorem:
        sums = [empty_sum(ctx, node) for node in (total(last), integral(i, integers(1, last), h(i)))]
        one = ((ONE, ONE),)
        mean = between(ctx, ((sample, law),), one, exp(total(last)), one, pointwise=lambda inner, here: sums[0])
        return follows(claim(last), mean, sums[1])

    def one_more(ctx: Context) -> Theorem:
        redraw = kernel.independence(claim(m + 1).args[0], m + 1)
        _, _, inner_mean = unbind(redraw.conclusion.args[1].args[1])
        y, last_factor, f = unbind(inner_mean)
        last_moment = ctx.prove(integral(y, last_factor, exp(g(m + 1, y))) <= exp(h(m + 1)))
        ctx = ctx.given(last_moment)

        earlier, last, draws = exp(total(m)), exp(g(m + 1, y)), ((sample, law), (y, last_factor))

        def split(inner: Context, _: Rename) -> Theorem:
            """The first m terms do not see the coordinate that was drawn again."""
            rule, shorter = last_term(inner, f.args[0], m)
            index, indices, summand = unbind(shorter)
            same = equal(inner, ((index, indices),), summand, g(index, sample[index]))
            final = inner.prove(eq(body_at(f.args[0], m + 1), g(m + 1, y)))
            return follows(eq(f, earlier * last) & eq(abs(f), earlier * last), rule, same, final)

        scope = enter(ctx, sample, law)
        parts, bound = ((earlier, last),), exp(h(m + 1)) * earlier
        point = enter(scope.ctx, y, last_factor)
        inside = scope.ctx.given(point.leave(split(point.ctx, point.inside)))
        plain, absolute = (between(inside, draws[1:], parts, body, parts) for body in (f, abs(f)))
        sign = between(inside, draws[1:], (), last, only(last))
        inner_absolute = integral(y, last_factor, abs(f))
        sandwich = conj(*((node >= 0) & (node <= bound) for node in (inner_mean, inner_absolute)))
        ctx = ctx.given(scope.leave(follows(sandwich, plain, absolute, sign, last_moment)))
        envelope = ((exp(h(m + 1)), earlier),)
        below, finite = (between(ctx, draws[:1], (), node, envelope) for node in (inner_mean, inner_absolute))
        rule, _ = last_term(ctx, integral(i, integers(1, m + 1), h(i)), m)
        whole = ctx.given(finite).apply(redraw, Reach.ARITHMETIC)
        return follows(claim(m + 1), whole, below, rule, last_moment, ctx.prove(claim(m)))

    def proof(ctx: Context) -> Theorem:
        so_far = (m <= n) >> claim(m)
        before = (m >= 0) & so_far
        inner = ctx.assuming(before, m + 1 <= n)
        step = discharged(kernel.discharge(one_more(inner.given(inner.prove(claim(m)))), m + 1 <= n), before)
        base = kernel.discharge(empty(ctx, ZERO), n >= ZERO)
        everywhere = ctx.given(base, kernel.generalise(step, m)).apply(kernel.induction(m, ZERO, so_far))
        return ctx.cases(n >= 0, lambda c: c.apply(c.use(everywhere, n)), lambda c: empty(c, n))

    each = almost(i, integers(1, n), integral(x, factor(i), exp(g(i, x))) <= exp(h(i)))
    return lemma([factor, n, g, h], [each, defined(law)], proof)


def centred_moment(ctx: Context, points: Sort, rate: Term, exponent: Term) -> Theorem:
    """⊢ E exp(λ(S − E S)) ≤ exp(Σ exponent) for the sum S of `arbitrary_product`, from the same for each term."""
    x, sample, factor, law, g = arbitrary_product(points)
    indices, mean = integers(1, n), integral(x, factor(i), g(i, x))
    total, summand = integral(i, indices, g(i, sample[i])), rate * (g(i, sample[i]) - mean)
    bound = ctx.use(moment_of_sum(points), factor, n, lam(i, x, rate * (g(i, x) - mean)), lam(i, exponent))
    centred, moment = ((rate, g(i, sample[i])), (-rate, mean)), exp(rate * (total - integral(sample, law, total)))
    same = equal(
        ctx.given(bound),
        ((sample, law),),
        moment,
        exp(integral(i, indices, summand)),
        pointwise=lambda inner, _: between(inner, ((i, indices),), centred, summand, centred),
    )
    return follows(integral(sample, law, moment) <= bound.conclusion.args[1], bound, same)
