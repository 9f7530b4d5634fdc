"""Sub-Gaussian variables again: the sum of two that may be dependent, and the lower tail."""

from functools import cache

from symbounds import kernel
from symbounds.derivation.reasons import Proved, Reason, Situation, rule
from symbounds.kernel import RuleError, Theorem
from symbounds.lemmas.deviations import chernoff_method
from symbounds.lemmas.subgaussian import arbitrary_variable, mgf, parts_of, rate
from symbounds.prover.context import Context, Reach, follows, lemma, schema
from symbounds.prover.monotone import Rename, between, integrated
from symbounds.terms import ONE, Sort, Term, body_at, conj, eq, exp, integral, lam, substitute, unbind, var
from symbounds.terms.vocabulary import sub_gaussian


@rule("the algebra of sub-Gaussian variables")
def subgaussian_add(at: Situation, first: Reason, second: Reason) -> Theorem:
    """A σ-sub-Gaussian and a τ-sub-Gaussian variable, dependent or not, have a (σ + τ)-sub-Gaussian sum. σ, τ > 0."""
    theorems = at.get(first), at.get(second)
    (x, law, f, sigma), (y, other, g, tau) = (parts_of(theorem.conclusion) for theorem in theorems)
    if law != other:
        raise RuleError("the two variables must be under one distribution, not ", law, " and ", other)
    return at.ctx.given(*theorems).use(_added(x.sort), law, lam(x, f), lam(y, g), sigma, tau)


@rule("the Chernoff bound")
def subgaussian_lower_tail(at: Situation, premise: Reason, t: Term) -> Theorem:
    """Pr(X − E X ≤ −t) ≤ exp(−t²/(2σ²)), for t ≥ 0 and σ > 0."""
    theorem = at.get(premise)
    x, law, f, sigma = parts_of(theorem.conclusion)
    at = at.within(at.ctx.given(theorem).require(sigma > 0, t >= 0))
    moment, mean = mgf.function(at, Proved(theorem), -t / sigma**2), integral(x, law, f)
    event = (f if at.ctx.attempt(eq(mean, 0), Reach.ARITHMETIC) else f - mean) <= -t
    event = substitute(event, {x: unbind(moment.conclusion.args[0])[0]})
    tail = chernoff_method.function(at, Proved(moment), event)
    return at.ctx.conclude(tail.conclusion.args[0] <= exp(-(t**2) / (2 * sigma**2)), tail)


@cache
def _added(points: Sort) -> Theorem:
    """Convexity, with weights in the ratio σ : τ, gives the two moments one bound."""
    x, law, f, _ = arbitrary_variable(points)
    g, sigma, tau, p, u, v = var("g", f.sort), var("sigma"), var("tau"), *map(var, "puv")
    known = [sub_gaussian(x, law, f(x), sigma), sub_gaussian(x, law, g(x), tau)]
    goal, shares = sub_gaussian(x, law, f(x) + g(x), sigma + tau), (sigma / (sigma + tau), tau / (sigma + tau))
    chord = schema(conj(p >= 0, p <= 1) >> (exp(p * u + (1 - p) * v) <= p * exp(u) + (1 - p) * exp(v)), p, u, v)
    moment, bound = body_at(goal, rate).args

    def proof(ctx: Context) -> Theorem:
        moments = [ctx.instance(kernel.assume(each), rate / share) for each, share in zip(known, shares, strict=True)]
        ctx, both_terms = ctx.given(*moments), ((ONE, f(x)), (ONE, g(x)))
        ctx = ctx.given(between(ctx, ((x, law),), both_terms, f(x) + g(x), both_terms))
        bodies, whole = [body_at(each.conclusion.args[0], x) for each in moments], body_at(moment, x)
        upper = tuple(zip(shares, bodies, strict=True))

        def pointwise(inner: Context, _: Rename) -> Theorem:
            convex = inner.use(chord, shares[0], *(body.args[0] for body in bodies))
            same = inner.prove(eq(whole, convex.conclusion.args[0]))
            return follows(whole <= integrated((), upper), convex, same)

        below = between(ctx, ((x, law),), (), whole, upper, pointwise=pointwise)
        each = [ctx.conclude(one.conclusion.args[0] <= bound, one) for one in moments]
        signs = ctx.prove((sigma > 0) & (tau > 0))
        return follows(goal, kernel.generalise(follows(moment <= bound, below, *each, signs), rate))

    return lemma([law, f, g, sigma, tau], [*known, sigma > 0, tau > 0], proof)
