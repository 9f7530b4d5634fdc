"""The greatest of finitely many terms: against their sum, and in expectation."""

from collections.abc import Callable
from functools import cache
from typing import cast

from symbounds import kernel
from symbounds.derivation.reasons import Reason, Situation, rule
from symbounds.kernel import RuleError, Theorem
from symbounds.lemmas.deviations import affine_in
from symbounds.lemmas.expectations import strictly_positive
from symbounds.lemmas.probability import upper_bound
from symbounds.lemmas.series import arbitrary_range, at_index, for_each, summed, term_below_sum
from symbounds.prover.context import Context, both, follows, lemma, schema
from symbounds.prover.monotone import Rename, between, equal, only
from symbounds.prover.scopes import enter
from symbounds.terms import (
    INT,
    ONE,
    REAL,
    Sort,
    Term,
    almost,
    conj,
    defined,
    exp,
    function,
    integral,
    lam,
    log,
    maximum,
    measure_on,
    unbind,
    var,
)

_k, _y = var("k", INT), var("y")
_IDENTITY = lam(_y, _y)


@rule("bounding a maximum by a sum")
def max_below_sum(at: Situation, greatest: Term, function: Callable[..., Term] = _IDENTITY) -> Theorem:
    """φ(max xᵢ) ≤ Σ φ(xᵢ), where no φ(xᵢ) is negative. Without a function, max xᵢ ≤ Σ xᵢ."""
    _, domain, _ = parts_of_maximum(greatest)
    return at.ctx.use(_below_sum(), greatest.args[0], cast(Term, function), *domain.args)


@rule("the maximal inequality")
def maximal_inequality(at: Situation, premise: Reason, greatest: Term) -> Theorem:
    """From E exp(λXᵢ) ≤ Mᵢ for each i, with λ > 0 and any dependence: E max Xᵢ ≤ log(Σ Mᵢ)/λ."""
    index, domain, term = parts_of_maximum(greatest)
    scope, theorem = for_each(at, premise, index, domain)
    draws, f, bound = upper_bound(theorem.conclusion)
    if f.op != "exp" or len(draws) != 1 or index in draws[0][1].free:
        raise RuleError("the rule needs exponential moments under one distribution, and was given ", theorem.conclusion)
    (x, law), (rate, _) = draws[0], affine_in(term, f.args[0], frozenset(dict(draws)))
    if index in rate.free:
        raise RuleError("the factor ", rate, " must be the same for every ", index)
    moment = scope.ctx.given(theorem).prove(integral(x, law, exp(rate * term)) <= bound)
    ctx = at.ctx.without(index).given(scope.leave(moment))
    result = ctx.use(_expected(x.sort), law, lam(index, x, term), lam(index, bound), rate, *domain.args)
    total = summed(ctx.given(result), integral(index, domain, bound))
    return ctx.conclude(integral(x, law, greatest) <= log(total.conclusion.args[1]) / rate, result, total)


def parts_of_maximum(node: Term) -> tuple[Term, Term, Term]:
    if node.op != "maximum":
        raise RuleError("the rule needs a term made by Maximum, and was given ", node)
    return unbind(node)


@cache
def _below_sum() -> Theorem:
    """The maximum is one of the terms, so φ need not increase."""
    f, phi = var("f", function(INT, REAL, partial=True)), var("phi", function(REAL, REAL, partial=True))
    domain = arbitrary_range(2)
    top, total = maximum(_k, domain, f(_k)), integral(_k, domain, phi(f(_k)))
    goal = phi(top) <= total

    def proof(ctx: Context) -> Theorem:
        meaning = kernel.greatest_term(top)
        ctx = ctx.given(
            ctx.given(ctx.prove(meaning.conclusion.args[0].args[1])).conclude(
                meaning.conclusion.args[1].args[1], meaning
            )
        )
        scope = enter(ctx.assuming(~goal), _k, domain)
        one = scope.ctx.use(term_below_sum(2), lam(_k, phi(f(_k))), *domain.args, scope.variable)
        own = scope.inside(f(_k))
        smaller = scope.leave(scope.ctx.conclude(own < top, one, kernel.congruence(phi(own), phi(top))))
        return ctx.conclude(goal, kernel.discharge(smaller, ~goal))

    return lemma([f, phi, *domain.args], [domain.args[0] <= domain.args[1], almost(_k, domain, phi(f(_k)) >= 0)], proof)


@cache
def _expected(points: Sort) -> Theorem:
    """With M the sum of the bounds, λ max − log M ≤ exp(λ max)/M − 1 ≤ Σ exp(λXᵢ)/M − 1, whose mean is at most 0."""
    x, law, rate, domain = var("x", points), var("P", measure_on(points)), var("lambda"), arbitrary_range(2)
    g, bound = var("g", function(INT, points, REAL, partial=True)), var("M", function(INT, REAL, partial=True))
    first, draws, indices = domain.args[0], ((x, law),), ((_k, domain),)
    grown, top, total = exp(rate * g(_k, x)), maximum(_k, domain, g(_k, x)), integral(_k, domain, bound(_k))
    each, summed_terms = almost(_k, domain, integral(x, law, grown) <= bound(_k)), integral(_k, domain, grown)
    s, c = var("s"), var("c")
    tangent = schema(
        conj(rate > 0, c > 0, exp(rate * _y) <= s) >> (_y <= 1 / (rate * c) * s + (log(c) - 1) / rate), _y, s, c, rate
    )

    def pointwise(ctx: Context, _: Rename) -> Theorem:
        below = ctx.use(_below_sum(), lam(_k, g(_k, x)), lam(_y, exp(rate * _y)), *domain.args)
        meaning = kernel.greatest_term(top)
        none_above = follows(meaning.conclusion.args[1].args[1].args[0], meaning, below)
        return both(at_index(ctx, none_above, first), ctx.given(below).use(tangent, top, summed_terms, total, rate))

    def proof(ctx: Context) -> Theorem:
        scope = enter(ctx, _k, domain)
        positive = scope.ctx.use(strictly_positive(points), law, lam(x, grown))
        ctx = ctx.given(scope.leave(scope.ctx.conclude(bound(_k) > 0, positive)))
        moments = between(ctx, indices, (), integral(x, law, grown), only(bound(_k)))
        ctx = ctx.given(moments, equal(ctx.given(moments), (*indices, *draws), abs(grown), grown))
        ctx = ctx.given(ctx.apply(kernel.tonelli(integral(_k, domain, integral(x, law, grown)))))
        one = ctx.use(term_below_sum(2), bound, *domain.args, first)
        ctx = ctx.given(follows(total > 0, one, ctx.prove(bound(first) > 0)))
        line = ((1 / (rate * total), summed_terms), ((log(total) - 1) / rate, ONE))
        mean = between(ctx, draws, only(g(first, x)), top, line, pointwise=pointwise)
        return ctx.conclude(integral(x, law, top) <= log(total) / rate, mean, *ctx.sources)

    assumptions = [each, rate > 0, first <= domain.args[1], defined(integral(x, law, g(first, x)))]
    return lemma([law, g, bound, rate, *domain.args], assumptions, proof)
