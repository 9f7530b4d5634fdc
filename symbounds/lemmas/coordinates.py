"""One coordinate of an independent sample: drawing it again, conditioning on it, and the information about it."""

from functools import cache
from typing import NamedTuple

from symbounds import kernel
from symbounds.derivation.reasons import Situation, rule
from symbounds.kernel import RuleError, Theorem
from symbounds.lemmas.independence import arbitrary_product, i, n
from symbounds.lemmas.marginals import folded, unfolded
from symbounds.prover.context import Context, Reach, follows, lemma
from symbounds.prover.exchange import coordinate_of, reordered
from symbounds.prover.monotone import between, equal, only
from symbounds.prover.shapes import replace, unused
from symbounds.terms import (
    INT,
    REAL,
    Draws,
    Sort,
    Term,
    defined,
    eq,
    expectation,
    fresh,
    function,
    integral,
    ite,
    lam,
    measure_on,
    mixture,
    sequence,
    split_expectation,
    substitute,
    unbind,
    var,
)


@rule("independence")
def redraw(at: Situation, expression: Term, index: Term) -> Theorem:
    """E f(X) = E_x E f(X with Xᵢ = x), where the coordinates are independent and x is drawn as Xᵢ is."""
    if expression.op != "integral" or expression.args[1].op != "product":
        raise RuleError("the rule needs an expectation under a law made with Independent, not ", expression)
    _, law, _ = unbind(expression)
    return at.ctx.use(redrawing(law.sort.parts[0].parts[0]), *law.args, index, expression.args[0])


@rule("conditioning on one example")
def given_example(at: Situation, expression: Term) -> Theorem:
    """E g(Zᵢ, W) is the mean of g(z, W) with z drawn as Zᵢ and W from its law given Zᵢ = z, if either is integrable."""
    draws, f = split_expectation(expression)
    if len(draws) != 2 or draws[0][1].op != "product":
        raise RuleError("the rule needs an expectation over an independent sample and then one more draw: ", expression)
    (sample, law), (w, channel) = draws
    index = coordinate_of(integral(sample, law, f))
    if index is None or w in index.free:
        raise RuleError("the integrand must depend on ", sample, " through just one coordinate, and is ", f)
    x = unused(var("x", sample.sort.parts[0]), expression)
    values = (*law.args, index, lam(sample, channel), lam(x, w, replace(f, sample[index], x)))
    return at.ctx.use(conditioning(x.sort, w.sort), *values)


def with_coordinate(sample: Term, index: Term, value: Term) -> Term:
    j = fresh(var("j", INT), sample, index, value)
    return sequence(j, ite(eq(j, index), value, sample[j]))


def law_given_coordinate(joint: Draws, index: Term, value: Term) -> Term:
    """The law of the second draw given one coordinate of the first: the others are averaged out."""
    (sample, law), (_, channel) = joint
    return mixture(sample, law, substitute(channel, {sample: with_coordinate(sample, index, value)}))


class Experiment(NamedTuple):
    """Arbitrary factors and an arbitrary kernel: the draws of (X, W), and those of (Xᵢ, W)."""

    factor: Term
    channel: Term
    joint: Draws
    single: Draws


def arbitrary_experiment(points: Sort, outputs: Sort) -> Experiment:
    x, sample, factor, law, _ = arbitrary_product(points)
    w, channel = var("w", outputs), var("K", function(sample.sort, measure_on(outputs), partial=True))
    joint = ((sample, law), (w, channel(sample)))
    return Experiment(factor, channel, joint, ((x, factor(i)), (w, law_given_coordinate(joint, i, x))))


@cache
def redrawing(points: Sort) -> Theorem:
    """∀P, n, i, h. 1 ≤ i ≤ n, and a side converges absolutely → E_X h(X) = E_x E_X h(X with Xᵢ = x)."""
    x, sample, factor, law, _ = arbitrary_product(points)
    h = var("h", function(sample.sort, REAL, partial=True))
    whole, changed = integral(sample, law, h(sample)), h(with_coordinate(sample, i, x))
    draws = ((x, factor(i)), (sample, law))

    def forward(ctx: Context) -> Theorem:
        size = ctx.given(ctx.apply(kernel.integrability(whole))).apply(
            kernel.independence(integral(sample, law, abs(h(sample))), i)
        )
        steps = kernel.independence(whole, i), kernel.tonelli(expectation(draws[::-1], changed))
        return follows(
            eq(whole, expectation(draws, changed)), size, *steps, ctx.prove(defined(factor(i))), *ctx.sources
        )

    def backward(ctx: Context) -> Theorem:
        ctx = ctx.given(follows(defined(expectation(draws, abs(changed))), *ctx.sources))
        ctx = ctx.given(reordered(ctx, draws, abs(changed), [sample, x]))
        return forward(ctx.given(ctx.apply(kernel.independence(whole, i))))

    finite = defined(whole) | defined(expectation(draws, abs(changed)))
    assumptions = [i >= 1, i <= n, defined(law), finite]
    return lemma([factor, n, i, h], assumptions, lambda ctx: ctx.cases(defined(whole), forward, backward))


@cache
def conditioning(points: Sort, outputs: Sort) -> Theorem:
    """∀P, n, i, K, g. 1 ≤ i ≤ n, and a side converges absolutely → E g(Xᵢ, W) = E_x E_{W|Xᵢ=x} g(x, W)."""
    factor, channel, joint, single = arbitrary_experiment(points, outputs)
    ((sample, law), (w, output)), ((x, _), (_, conditional)) = joint, single
    g = var("g", function(points, outputs, REAL, partial=True))
    changed = {sample: with_coordinate(sample, i, x)}
    spread = (single[0], joint[0], (w, substitute(output, changed)))
    size, single_size = expectation(joint, abs(g(sample[i], w))), expectation(single, abs(g(x, w)))

    def redrawn(ctx: Context, f: Term) -> Theorem:
        return ctx.use(redrawing(points), factor, n, i, lam(sample, integral(w, output, f)), reach=Reach.ARITHMETIC)

    def spread_out(ctx: Context, f: Term) -> Theorem:
        moved = redrawn(ctx, substitute(f, {x: sample[i]}))
        same = equal(ctx.given(moved), spread, f, substitute(f, {x: changed[sample][i]}))
        return follows(eq(moved.conclusion.args[0], expectation(spread, f)), moved, same)

    def forward(ctx: Context) -> Theorem:
        sizes = only(abs(g(sample[i], w)))
        mean = between(ctx, joint, ((-sizes[0][0], sizes[0][1]),), g(sample[i], w), sizes)
        absolute, plain = spread_out(ctx, abs(g(x, w))), spread_out(ctx.given(mean), g(x, w))
        node = integral(w, conditional, g(x, w))
        nested = expectation(spread[1:], g(x, w))
        mixed = equal(ctx.given(absolute, plain), single[:1], node, nested, pointwise=lambda c, _: folded(c, node))
        return follows(eq(expectation(joint, g(sample[i], w)), expectation(single, g(x, w))), plain, mixed)

    def backward(ctx: Context) -> Theorem:
        ctx, f = ctx.given(follows(defined(single_size), *ctx.sources)), abs(g(x, w))
        node, moved = integral(w, conditional, f), abs(g(changed[sample][i], w))
        ctx = ctx.given(
            equal(ctx, single[:1], expectation(spread[1:], f), node, pointwise=lambda c, _: unfolded(c, node))
        )
        ctx = ctx.given(equal(ctx, spread, moved, f))
        inner = expectation(spread[2:], moved)
        ctx = ctx.given(
            equal(
                ctx,
                spread[:2],
                abs(inner),
                inner,
                pointwise=lambda c, _: between(c, spread[2:], (), moved, only(moved)),
            )
        )
        return forward(ctx.given(redrawn(ctx, abs(g(sample[i], w)))))

    assumptions = [i >= 1, i <= n, defined(law), defined(size) | defined(single_size)]
    return lemma([factor, n, i, channel, g], assumptions, lambda ctx: ctx.cases(defined(size), forward, backward))
