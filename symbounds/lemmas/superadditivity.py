"""An output tells no more about independent examples one by one than about all of them together."""

from functools import cache

from symbounds import kernel
from symbounds.derivation.reasons import Situation, rule
from symbounds.kernel import RuleError, Theorem
from symbounds.lemmas.coordinates import (
    arbitrary_experiment,
    conditioning,
    law_given_coordinate,
    redrawing,
    with_coordinate,
)
from symbounds.lemmas.decoupling import nonnegative, variational_bound
from symbounds.lemmas.densities import identified, own_density
from symbounds.lemmas.divergence import absolute_divergence, convex
from symbounds.lemmas.independence import i, moment_of_sum, n
from symbounds.lemmas.information import reweighted
from symbounds.lemmas.marginals import unfolded
from symbounds.prover.context import Context, Reach, both, follows, lemma
from symbounds.prover.exchange import reordered
from symbounds.prover.monotone import between, equal, only
from symbounds.prover.null_sets import swapped
from symbounds.prover.scopes import enter
from symbounds.terms import (
    ONE,
    Draws,
    Sort,
    Term,
    almost,
    body_at,
    continuous,
    defined,
    density,
    eq,
    exp,
    expectation,
    fresh,
    indicator,
    integers,
    integral,
    ite,
    lam,
    log,
    mixture,
    probability,
    substitute,
    var,
)
from symbounds.terms.vocabulary import kl_divergence

_epsilon = var("epsilon")


@rule("the superadditivity of information about independent examples")
def superadditivity(at: Situation, joint: Draws) -> Theorem:
    """Σ I(W; Zᵢ) ≤ I(W; Z), for an independent sample Z with I(W; Z) finite."""
    if len(joint) != 2 or joint[0][1].op != "product":
        raise RuleError("the rule needs the joint law of a sample made with Independent and of one more variable")
    (sample, law), (w, channel) = joint
    found = at.ctx.use(_superadditive(sample.sort.parts[0], w.sort), *law.args, lam(sample, channel))
    index, x = fresh(i, law, channel), fresh(var("z", sample.sort.parts[0]), law, channel, sample)
    marginal = mixture(sample, law, channel)
    each = integral(x, body_at(law, index), kl_divergence(law_given_coordinate(joint, index, x), marginal))
    whole = integral(sample, law, kl_divergence(channel, marginal))
    return follows(integral(index, integers(1, law.args[1]), each) <= whole, found)


@cache
def _one_term(points: Sort, outputs: Sort) -> Theorem:
    """With r the density of W given Xᵢ = x: I(W; Xᵢ) = E log r(Xᵢ, W) ≥ 0, and r has mean 1 in x.

    The logarithm is cut off at log ε where r is 0, so that it has an exponential moment when W ignores the sample.
    """
    factor, channel, joint, single = arbitrary_experiment(points, outputs)
    ((sample, law), (w, output)), ((x, _), (_, conditional)) = joint, single
    marginal = mixture(sample, law, output)
    ratio, divergence = density(conditional, marginal, w), kl_divergence(conditional, marginal)
    information, score = integral(x, factor(i), divergence), _score(ratio)
    changed = substitute(output, {sample: with_coordinate(sample, i, x)})

    def finite(ctx: Context) -> Theorem:
        spread = ctx.use(redrawing(points), factor, n, i, lam(sample, kl_divergence(output, marginal)))

        def pointwise(inner: Context, _: object) -> Theorem:
            below = inner.use(convex(sample.sort, outputs), law, lam(sample, changed), marginal)
            return both(below, nonnegative(inner.given(below), (), conditional, marginal))

        above = only(integral(sample, law, kl_divergence(changed, marginal)))
        return follows(
            information >= 0, between(ctx.given(spread), single[:1], (), divergence, above, pointwise=pointwise)
        )

    def weighed(ctx: Context, event: Term) -> Theorem:
        hit, chance = indicator(event(w)), probability(((w, marginal),), event(w))
        mixed = unfolded(ctx, chance)
        given = ctx.use(conditioning(points, outputs), factor, n, i, channel, lam(x, w, hit))

        def reweigh(inner: Context, _: object) -> Theorem:
            return inner.use(reweighted(outputs), conditional, marginal, lam(w, hit))

        moved = equal(
            ctx.given(given),
            single[:1],
            integral(w, marginal, hit * ratio),
            integral(w, conditional, hit),
            pointwise=reweigh,
        )
        return follows(eq(chance, expectation((single[0], (w, marginal)), hit * ratio)), mixed, given, moved)

    def total_mass(ctx: Context) -> Theorem:
        apart, mass = (single[0], (w, marginal)), integral(x, factor(i), ratio)

        def exchanged(inner: Context, event: Term) -> Theorem:
            hit, found = indicator(event(w)), weighed(inner, event)
            inner = inner.given(found)
            inner = inner.given(equal(inner, apart, abs(hit * ratio), hit * ratio))
            swap = inner.apply(kernel.tonelli(expectation(apart, hit * ratio)))
            parts = ((hit, ratio),)
            out = equal(
                inner.given(swap),
                apart[1:],
                hit * mass,
                integral(x, factor(i), hit * ratio),
                pointwise=lambda c, _: between(c, single[:1], parts, hit * ratio, parts),
            )
            return follows(eq(found.conclusion.args[0], integral(w, marginal, hit * mass)), found, swap, out)

        def reweigh(inner: Context, _: object) -> Theorem:
            return inner.use(reweighted(outputs), conditional, marginal, lam(w, ONE))

        ctx = ctx.given(
            equal(ctx, single[:1], integral(w, marginal, ONE * ratio), integral(w, conditional, ONE), pointwise=reweigh)
        )
        ctx = ctx.given(equal(ctx, apart, abs(ratio), ONE * ratio))
        ctx = ctx.given(ctx.apply(kernel.tonelli(expectation(apart, ratio))))
        ctx = ctx.given(
            identified(ctx, marginal, marginal, lam(w, mass), exchanged), ctx.instance(own_density(outputs), marginal)
        )
        scope = enter(ctx, w, marginal)
        moment = between(scope.ctx, single[:1], (), exp(score), ((ONE, ratio), (_epsilon, ONE)))
        return scope.leave(
            scope.ctx.conclude(
                integral(x, factor(i), exp(score)) <= exp(_epsilon), moment, scope.ctx.prove(eq(mass, 1))
            )
        )

    def mean_score(ctx: Context) -> Theorem:
        def bounded(inner: Context, _: object) -> Theorem:
            return inner.use(absolute_divergence(outputs), conditional, marginal)

        limit = ((ONE, divergence), (2 * ONE, ONE))
        ctx = ctx.given(
            between(ctx, single[:1], (), integral(w, conditional, abs(log(ratio))), limit, pointwise=bounded)
        )
        size, plain = equal(ctx, single, abs(score), abs(log(ratio))), equal(ctx, single, score, log(ratio))
        given = ctx.given(size).use(
            conditioning(points, outputs), factor, n, i, channel, lam(x, w, score), reach=Reach.ARITHMETIC
        )
        return follows(eq(given.conclusion.args[0], information), given, plain)

    def proof(ctx: Context) -> Theorem:
        sign = finite(ctx)
        ctx = Context(ctx.session).given(sign, *(s for s in ctx.sources if s.conclusion != assumptions[-1]))
        ctx = ctx.given(ctx.prove(almost(x, factor(i), continuous(conditional, marginal))))
        return both(sign, mean_score(ctx), total_mass(ctx))

    assumptions = [
        i >= 1,
        i <= n,
        _epsilon > 0,
        defined(law),
        defined(marginal),
        defined(integral(sample, law, kl_divergence(output, marginal))),
    ]
    return lemma([factor, n, i, channel, _epsilon], assumptions, proof)


def _score(ratio: Term) -> Term:
    return log(ite(ratio > 0, ratio, _epsilon))


@cache
def _superadditive(points: Sort, outputs: Sort) -> Theorem:
    """The Donsker–Varadhan inequality for the sum of the scores, whose exponential moment factorises."""
    factor, channel, joint, single = arbitrary_experiment(points, outputs)
    ((sample, law), (w, output)), ((x, _), (_, conditional)) = joint, single
    marginal, indices = mixture(sample, law, output), integers(1, n)
    each, score = (
        integral(x, factor(i), kl_divergence(conditional, marginal)),
        _score(density(conditional, marginal, w)),
    )
    total, information = integral(i, indices, each), integral(sample, law, kl_divergence(output, marginal))
    term = substitute(score, {x: sample[i]})
    f, slack = integral(i, indices, term), integral(i, indices, _epsilon)

    def nearly(ctx: Context) -> Theorem:
        index = enter(ctx, i, indices)
        facts = index.ctx.use(_one_term(points, outputs), factor, n, i, channel, _epsilon)
        signs, means, moments = (index.leave(follows(part, facts)) for part in facts.conclusion.args)
        scope = enter(ctx.given(swapped(ctx, moments)), w, marginal)
        product = scope.ctx.use(moment_of_sum(points), factor, n, lam(i, x, score), lam(i, _epsilon))
        positive = between(scope.ctx.given(product), joint[:1], (), exp(f), only(exp(f)))
        apart, bound = ((w, marginal), joint[0]), ((exp(slack), ONE),)
        moment = between(
            ctx.given(scope.leave(both(product, positive))), apart[:1], (), integral(sample, law, exp(f)), bound
        )
        moment = follows(
            expectation(apart[::-1], exp(f)) <= exp(slack),
            moment,
            reordered(ctx.given(moment), apart, exp(f), [sample, w]),
        )
        summed = equal(ctx.given(means, signs), ((i, indices),), expectation(joint, term), each)
        inside = reordered(ctx.given(summed), ((i, indices), *joint), term, [sample, w, i])
        below = variational_bound(ctx.given(moment, inside), joint, marginal, f, slack)
        return both(
            signs,
            follows(
                total <= information + n * _epsilon,
                below,
                inside,
                summed,
                ctx.apply(kernel.constant(slack)),
                ctx.prove(n >= 1),
            ),
        )

    def proof(ctx: Context) -> Theorem:
        ctx = ctx.given(ctx.prove(defined(marginal)))
        every = kernel.generalise(kernel.discharge(nearly(ctx.assuming(_epsilon > 0)), _epsilon > 0), _epsilon)
        first = ctx.use(every, ONE)
        close = ctx.given(first).instance(every, (total - information) / (2 * n))
        return follows(first.conclusion.args[0] & (total <= information), first, close, ctx.prove(n >= 1))

    return lemma([factor, n, channel], [n >= 1, defined(information)], proof)
