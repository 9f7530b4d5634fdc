"""Change of measure, and the first facts about the divergence."""

from functools import cache

from symbounds import kernel
from symbounds.derivation.reasons import Reason, Situation, rule
from symbounds.kernel import RuleError, Theorem
from symbounds.lemmas.expectations import strictly_positive
from symbounds.lemmas.probability import upper_bound
from symbounds.prover.context import Context, follows, lemma
from symbounds.prover.exchange import reordered
from symbounds.prover.monotone import Rename, between, equal, only
from symbounds.prover.null_sets import under_reference
from symbounds.terms import (
    ONE,
    REAL,
    Draws,
    Sort,
    Term,
    almost,
    continuous,
    defined,
    density,
    eq,
    exp,
    expectation,
    function,
    integral,
    lam,
    log,
    measure_on,
    split_expectation,
    substitute,
    unbind,
    var,
)
from symbounds.terms.vocabulary import information_density, kl_divergence


@rule("a change of measure")
def change_of_measure(at: Situation, premise: Reason, to: Draws) -> Theorem:
    """From E_Q f ≤ c with f ≥ 0: E_P[f exp(−ı)] ≤ c, where P ≪ Q and ı = log dP/dQ.

    The two joint laws differ in the law of the variable that `to` draws last.
    """
    theorem = at.get(premise)
    draws, f, bound = upper_bound(theorem.conclusion)
    ctx, f, q = in_order(at.ctx.given(theorem), draws, f, to)
    x, p = to[-1]
    ratio = information_density(p, q, x)
    weighted = exp(f.args[0] - ratio) if f.op == "exp" else f * exp(-ratio)
    before, after = integral(x, q, f), integral(x, p, weighted)

    def pointwise(inner: Context, here: Rename) -> Theorem:
        if f.op == "exp":
            return inner.use(exponential_changed(x.sort), here(p), here(q), here(lam(x, f.args[0])))
        return inner.use(changed(x.sort), here(p), here(q), here(lam(x, f)))

    below = between(ctx, to[:-1], (), after, only(before), pointwise=pointwise)
    return ctx.conclude(expectation(to[:-1], after) <= bound, below, *ctx.sources[len(at.ctx.sources) :])


@rule("a change of measure")
def exact_change_of_measure(at: Situation, expression: Term, to: Draws) -> Theorem:
    """E_P[f exp(−ı)] = E_Q f, for the expression E_Q f. It needs both P ≪ Q and Q ≪ P."""
    ctx, f, q = in_order(at.ctx.given(at.ctx.prove(defined(expression))), *split_expectation(expression), to)
    x, p = to[-1]
    before, after = integral(x, q, f), integral(x, p, f * exp(-information_density(p, q, x)))

    def pointwise(inner: Context, here: Rename) -> Theorem:
        return inner.use(_changed_exactly(x.sort), here(p), here(q), here(lam(x, f)))

    same = equal(ctx, to[:-1], after, before, pointwise=pointwise)
    return ctx.given(same).prove(eq(expectation(to[:-1], after), expression))


@rule("the definition of the density")
def reweight(at: Situation, expression: Term, to: Draws) -> Theorem:
    """E_P f = E_Q[f dP/dQ], for the expression E_P f, where P ≪ Q. One of the two must be known to be finite."""
    draws, f = split_expectation(expression)
    (x, p), q = draws[-1], to[-1][1]
    before, after = integral(x, p, f), integral(x, q, f * density(p, q, x))

    def pointwise(inner: Context, here: Rename) -> Theorem:
        return inner.use(reweighted(x.sort), here(p), here(q), here(lam(x, f)))

    if not at.ctx.attempt(defined(expression)):
        before, after = after, before
    return equal(at.ctx, draws[:-1], after, before, pointwise=pointwise)


def in_order(ctx: Context, draws: Draws, f: Term, to: Draws) -> tuple[Context, Term, Term]:
    """With the draws put in the order of `to`: the context, the integrand, and the old law of the last variable."""
    unused = [variable for variable, _ in to if variable not in dict(draws)]
    names = {}
    for variable, _ in draws:
        if variable not in dict(to):
            names[variable] = next((other for other in unused if other.sort == variable.sort), variable)
    f = substitute(f, names)
    draws = tuple((names.get(variable, variable), substitute(law, names)) for variable, law in draws)
    laws = dict(draws)
    if set(laws) != set(dict(to)) or any(laws[variable] != law for variable, law in to[:-1]):
        raise RuleError("only the law of the variable drawn last may change, in ", expectation(draws, f))
    return ctx.given(reordered(ctx, draws, f, list(dict(to)))), f, laws[to[-1][0]]


@rule("the Donsker–Varadhan inequality")
def donsker_varadhan(at: Situation, f: Term, posterior: Draws, prior: Draws) -> Theorem:
    """E_Q f ≤ D(Q‖P) + log E_P exp(f), where the divergence is finite."""
    (x, q), (_, p) = posterior[-1], prior[-1]
    ctx = at.ctx.given(at.ctx.prove(defined(kl_divergence(q, p)) & defined(integral(x, p, exp(f)))))
    return ctx.use(_variational(x.sort), q, p, lam(x, f))


def arbitrary_laws(points: Sort) -> tuple[Term, Term, Term, Term]:
    laws = measure_on(points)
    return var("P", laws), var("Q", laws), var("f", function(points, REAL, partial=True)), var("x", points)


@cache
def changed(points: Sort) -> Theorem:
    """∀P, Q, f. P ≪ Q, f ≥ 0 and E_Q f is finite → 0 ≤ E_P[f exp(−ı)] ≤ E_Q f."""
    p, q, f, x = arbitrary_laws(points)
    before, after = integral(x, q, f(x)), integral(x, p, f(x) * exp(-information_density(p, q, x)))

    def proof(ctx: Context) -> Theorem:
        rule, draws, weighted = under_reference(ctx, after, q)
        return follows((after >= 0) & (after <= before), rule, between(ctx, draws, (), weighted, only(f(x))))

    return lemma([p, q, f], [continuous(p, q), almost(x, q, f(x) >= 0), defined(before)], proof)


@cache
def exponential_changed(points: Sort) -> Theorem:
    """∀P, Q, f. P ≪ Q and E_Q exp(f) is finite → 0 ≤ E_P exp(f − ı) ≤ E_Q exp(f)."""
    p, q, f, x = arbitrary_laws(points)
    before, ratio = integral(x, q, exp(f(x))), information_density(p, q, x)
    after = integral(x, p, exp(f(x) - ratio))

    def proof(ctx: Context) -> Theorem:
        general = ctx.use(changed(points), p, q, lam(x, exp(f(x))))
        same = equal(ctx.given(general), ((x, p),), exp(f(x) - ratio), exp(f(x)) * exp(-ratio))
        return follows((after >= 0) & (after <= before), general, same)

    return lemma([p, q, f], [continuous(p, q), defined(before)], proof)


@cache
def _changed_exactly(points: Sort) -> Theorem:
    p, q, f, x = arbitrary_laws(points)
    before, after = integral(x, q, f(x)), integral(x, p, f(x) * exp(-information_density(p, q, x)))

    def proof(ctx: Context) -> Theorem:
        rule, draws, weighted = under_reference(ctx, after, q)
        ctx = ctx.given(ctx.prove(almost(x, p, density(p, q, x) > 0)))
        return follows(eq(after, before), rule, equal(ctx, draws, weighted, f(x)))

    return lemma([p, q, f], [continuous(p, q), continuous(q, p), defined(before)], proof)


@cache
def reweighted(points: Sort) -> Theorem:
    """∀P, Q, f. P ≪ Q, f is defined Q-almost surely, and a side is finite → E_P f = E_Q[f dP/dQ]."""
    p, q, f, x = arbitrary_laws(points)
    before, after = integral(x, p, f(x)), integral(x, q, f(x) * density(p, q, x))

    def proof(ctx: Context) -> Theorem:
        rule, draws, weighted = under_reference(ctx, before, q)
        ctx, plain = ctx.given(rule), unbind(after)[2]
        return ctx.cases(
            defined(after),
            lambda inner: inner.given(equal(inner, draws, weighted, plain)).prove(eq(before, after)),
            lambda inner: inner.given(equal(inner, draws, plain, weighted)).prove(eq(before, after)),
        )

    return lemma([p, q, f], [continuous(p, q), almost(x, q, defined(f(x))), defined(before) | defined(after)], proof)


@cache
def divergence_sign(points: Sort) -> Theorem:
    """∀P, Q. D(P‖Q) is finite → D(P‖Q) ≥ 0."""
    p, q, _, x = arbitrary_laws(points)
    divergence, ratio = kl_divergence(p, q), information_density(p, q, x)

    def proof(ctx: Context) -> Theorem:
        ctx = ctx.given(ctx.use(changed(points), p, q, lam(x, ONE)), ctx.apply(kernel.constant(integral(x, q, ONE))))
        below = between(ctx, ((x, p),), ((ONE, ONE), (-ONE, ONE * exp(-ratio))), ratio, only(ratio))
        return ctx.conclude(divergence >= 0, below, *ctx.sources)

    return lemma([p, q], [defined(divergence)], proof)


@cache
def _variational(points: Sort) -> Theorem:
    p, q, f, x = arbitrary_laws(points)
    divergence, ratio, moment = kl_divergence(p, q), information_density(p, q, x), integral(x, q, exp(f(x)))
    mean = integral(x, p, f(x))

    def proof(ctx: Context) -> Theorem:
        exponential = lam(x, exp(f(x)))
        ctx = ctx.given(ctx.use(strictly_positive(points), q, exponential), ctx.use(changed(points), p, q, exponential))
        tangent = ((ONE, ratio), (log(moment) - 1, ONE), (1 / moment, exp(f(x)) * exp(-ratio)))
        return follows(
            mean <= divergence + log(moment), between(ctx, ((x, p),), only(f(x)), f(x), tangent), *ctx.sources
        )

    return lemma([p, q, f], [defined(divergence), defined(moment), defined(mean)], proof)
