"""The probability that independent events all happen."""

from functools import cache

from symbounds import kernel
from symbounds.derivation.reasons import Reason, Situation, rule
from symbounds.kernel import RuleError, Theorem
from symbounds.lemmas.independence import arbitrary_product, for_each_coordinate, i, moment_of_sum, n
from symbounds.lemmas.probability import tail_event
from symbounds.prover.context import Context, follows, lemma, schema
from symbounds.prover.monotone import Rename, between, only
from symbounds.prover.null_sets import vanishes
from symbounds.prover.scopes import enter
from symbounds.prover.shapes import integrals
from symbounds.terms import (
    INT,
    ONE,
    PROP,
    RANGE,
    REAL,
    Draws,
    Sort,
    Term,
    almost,
    conj,
    defined,
    eq,
    exp,
    function,
    indicator,
    integers,
    integral,
    ite,
    lam,
    log,
    probability,
    substitute,
    unbind,
    var,
)


@rule("independence")
def independent_events(at: Situation, premise: Reason, law: Draws, event: Term) -> Theorem:
    """From Pr(A(i, X)) ≤ pᵢ for each i: Pr(event) ≤ exp(Σ log pᵢ), if the event implies all A(i, Xᵢ).

    Where pᵢ may be 0, pᵢ − 1 stands for log pᵢ.
    """
    index, theorem = for_each_coordinate(at, premise, law)
    tail = tail_event(theorem.conclusion)
    if tail is None or len(tail[0]) != 1:
        raise RuleError("the rule needs a bound on the probability of one coordinate's event, not ", theorem.conclusion)
    ((x, _),), each = tail
    (sample, measure), bound = law[0], theorem.conclusion.args[1]
    exponent = bound.args[0] if bound.op == "exp" else log(bound) if index.ctx.attempt(bound > 0) else bound - 1
    ctx = at.ctx.given(index.leave(index.ctx.given(theorem).prove(theorem.conclusion.args[0] <= exp(exponent))))
    product = ctx.use(_all_happen(x.sort), *measure.args, lam(index.variable, x, each), lam(index.variable, exponent))
    everywhere = almost(index.variable, index.domain, substitute(each, {x: sample[index.variable]}))

    def implied(inner: Context, here: Rename) -> Theorem:
        inner = inner.assuming(here(event))
        for total in (node for node in integrals(here(event)) if node.args[1].sort == RANGE):
            position, indices, term = unbind(total)
            if inner.attempt(eq(total, 0) & almost(position, indices, term >= 0)):
                inner = inner.given(vanishes(inner, ((position, indices),), term))
        return kernel.discharge(inner.prove(here(everywhere)), here(event))

    below = between(ctx, law, (), indicator(event), only(indicator(everywhere)), pointwise=implied)
    return follows(probability(law, event) <= product.conclusion.args[1], below, product)


@cache
def _all_happen(points: Sort) -> Theorem:
    """An indicator is nearly an exponential. Were the bound to fail, it would fail by more than that costs."""
    x, sample, factor, law, _ = arbitrary_product(points)
    holds, h = var("A", function(INT, points, PROP)), var("h", function(INT, REAL, partial=True))
    indices, r, s, slack = integers(1, n), var("r"), var("s"), var("eta")
    chance, total = probability(((sample, law),), almost(i, indices, holds(i, sample[i]))), integral(i, indices, h(i))
    each = almost(i, indices, probability(((x, factor(i)),), holds(i, x)) <= exp(h(i)))
    missed = h(i) + log(exp(slack) - 1)
    exponent = ite(holds(i, x), 0, missed)

    def nearly(ctx: Context) -> Theorem:
        index = enter(ctx, i, indices)
        parts = ((ONE, indicator(holds(i, x))), (exp(missed), ONE))
        one = index.ctx.given(between(index.ctx, ((x, factor(i)),), (), exp(exponent), parts))
        ctx = ctx.given(index.leave(one.prove(integral(x, factor(i), exp(exponent)) <= exp(h(i) + slack))))
        moment = ctx.use(moment_of_sum(points), factor, n, lam(i, x, exponent), lam(i, h(i) + slack))
        term = substitute(exponent, {x: sample[i]})

        def nothing_missed(inner: Context, _: Rename) -> Theorem:
            everywhere = almost(i, indices, holds(i, sample[i]))
            return kernel.discharge(between(inner.assuming(everywhere), ((i, indices),), (), term, ()), everywhere)

        envelope, linear = only(exp(integral(i, indices, term))), ((ONE, h(i)), (slack, ONE))
        below = between(ctx.given(moment), ((sample, law),), (), unbind(chance)[2], envelope, pointwise=nothing_missed)
        summed = between(ctx, ((i, indices),), linear, h(i) + slack, linear)
        return ctx.conclude(chance <= exp(total + abs(n) * slack), below, moment, summed)

    def proof(ctx: Context) -> Theorem:
        ctx = ctx.given(ctx.prove(defined(total)))
        any_slack = kernel.generalise(kernel.discharge(nearly(ctx.assuming(slack > 0)), slack > 0), slack)
        half = (log(r) - s) / (abs(n) + 1)
        too_large = ctx.assuming(chance > exp(total))
        closer = too_large.use(any_slack, substitute(half, {r: chance, s: total}))
        absurd = too_large.instance(
            schema(conj(r > exp(s), r <= exp(s + abs(n) * half)) >> (r < r), r, s), chance, total
        )
        refuted = kernel.discharge(follows(chance < chance, absurd, closer, *too_large.sources), chance > exp(total))
        return follows(chance <= exp(total), refuted, *ctx.sources)

    return lemma([factor, n, holds, h], [each, defined(law)], proof)
