"""The PAC-Bayes theorem, for all posteriors at once."""

from functools import cache

from symbounds import kernel
from symbounds.derivation.reasons import Proved, Reason, Situation, rule
from symbounds.kernel import RuleError, Theorem
from symbounds.lemmas.binary_kl import kl_sign
from symbounds.lemmas.expectations import average
from symbounds.lemmas.exponential import at_both_signs
from symbounds.lemmas.information import donsker_varadhan
from symbounds.lemmas.probability import markov, upper_bound
from symbounds.prover.context import Context, both, discharged, follows, lemma, schema, tried
from symbounds.prover.events import on_events
from symbounds.prover.exchange import reordered
from symbounds.prover.monotone import between
from symbounds.prover.scopes import enter
from symbounds.prover.shapes import linear_parts, scaled
from symbounds.terms import (
    ONE,
    REAL,
    Draws,
    ScopeError,
    Sort,
    Term,
    add,
    defined,
    eq,
    exp,
    expectation,
    fresh,
    function,
    integral,
    lam,
    log,
    measure_on,
    split_confidence,
    unbind,
    var,
)
from symbounds.terms.vocabulary import kl_divergence


@rule("the PAC-Bayes theorem")
def pac_bayes_theorem(at: Situation, premise: Reason, prior: Draws, delta: Term, over: Draws | None = None) -> Theorem:
    """From E exp f(w) ≤ c for each w: with probability 1 − δ, E_Q f ≤ D(Q‖prior) + log(c/δ) for all Q at once.

    The premise may be averaged over the prior already. `over` is the law of all the data, if the premise fixes a part,
    which the prior may then see. The result assumes that the divergence is finite, and E_Q f if that does not follow.
    """
    if len(prior) != 1:
        raise RuleError("the prior must be the law of one variable, the hypothesis")
    theorem = at.get(premise)
    data, f, moment = _over_prior(at, theorem, prior, over)
    likely = markov.function(at, Proved(moment), delta, data)

    def uniformly(ctx: Context) -> Theorem:
        return on_events(ctx, [likely], data, lambda inner, event: _for_all_posteriors(inner, event))

    result = uniformly(at.ctx)
    if _assumes_more(result) and (signs := at_both_signs(at.ctx, theorem, f)):
        result = uniformly(at.ctx.given(*(_over_prior(at, signed, prior, over)[2] for signed in signs)))
    return result


def _over_prior(at: Situation, theorem: Theorem, prior: Draws, over: Draws | None) -> tuple[Draws, Term, Theorem]:
    """The law of the data, the exponent, and the premise as E_data E_prior exp f ≤ c."""
    ((hypothesis, law),) = prior
    draws, integrand, _ = upper_bound(theorem.conclusion)
    if integrand.op != "exp":
        raise RuleError("the rule needs a bound on an exponential moment, and was given ", theorem.conclusion)
    outside = tuple(draw for draw in over or () if draw[0] not in dict(draws))
    if hypothesis not in dict(draws):
        for drawn in law.free.intersection(dict(draws)):
            raise ScopeError(hypothesis, law, drawn)
        outside += prior
    elif dict(draws)[hypothesis] != law:
        raise RuleError("the premise draws ", hypothesis, " from ", dict(draws)[hypothesis], ", which is not the prior")
    if outside:
        theorem = average.function(at.within(at.ctx), Proved(theorem), outside)
    draws, integrand, bound = upper_bound(theorem.conclusion)
    data = over or tuple(draw for draw in draws if draw[0] is not hypothesis)
    if not data or dict(draws) != dict((*data, *prior)):
        raise RuleError("the rule needs an expectation over the law of the data, and was given ", theorem.conclusion)
    swapped = reordered(at.ctx.given(theorem), draws, integrand, list(dict((*data, *prior))))
    return data, integrand.args[0], follows(expectation((*data, *prior), integrand) <= bound, theorem, swapped)


def _assumes_more(result: Theorem) -> bool:
    """Whether the statement asks more of a posterior than a finite divergence."""
    likely = split_confidence(result.conclusion)
    return likely is not None and likely.event.args[0].args[1].args[0].op == "and"


def _for_all_posteriors(ctx: Context, event: Term) -> Theorem:
    """Donsker and Varadhan's inequality on the event E_prior exp f ≤ c/δ, with the mean taken term by term."""
    (w, prior, exponential), level = unbind(event.args[0]), event.args[1]
    f, posterior = exponential.args[0], fresh(var("Q", prior.sort), ctx.variables, event)
    divergence, parts = kl_divergence(posterior, prior), linear_parts(f, frozenset({w}))
    finite = [defined(divergence)]
    ctx = ctx.assuming(*finite)
    varying = [(a, piece) for a, piece in parts if piece is not ONE]
    for _, piece in varying:
        condition = defined(integral(w, posterior, piece))
        shown = _integrable(ctx, w, posterior, prior, f, piece)
        ctx, finite = (ctx.given(shown), finite) if shown else (ctx.assuming(condition), [*finite, condition])
    linear = between(ctx, ((w, posterior),), parts, f, parts)
    bound = ctx.given(linear).use(_mean_bound(w.sort), posterior, prior, lam(w, f), level)
    shift = (a.args[0] if a.op == "neg" else -a for a, piece in parts if piece is ONE)
    means = add(*(scaled(a, integral(w, posterior, piece)) for a, piece in varying))
    budget, c, delta = [log(level)], *level.args
    if c.op == "exp":
        budget = [log(1 / delta), c.args[0]]
        bound = both(bound, ctx.use(_log_of_level(), c.args[0], delta))
    result = follows(means <= add(divergence, *budget, *shift), linear, bound)
    return kernel.generalise(discharged(result, *finite), posterior)


def _log_of_level() -> Theorem:
    a, delta = var("a"), var("delta")
    return schema((delta > 0) >> eq(log(exp(a) / delta), log(1 / delta) + a), a, delta)


def _integrable(ctx: Context, w: Term, posterior: Term, prior: Term, f: Term, piece: Term) -> Theorem | None:
    """That a term of the exponent has a mean under the posterior."""
    scope = enter(ctx, w, posterior, piece)
    if sign := tried(lambda: kl_sign(scope.ctx, scope.inside(piece))):
        ctx = ctx.given(scope.leave(sign))
    return ctx.attempt(defined(integral(w, posterior, piece)))


@cache
def _mean_bound(points: Sort) -> Theorem:
    """∀Q, P, f, c. D(Q‖P) and E_Q f are finite, and E_P exp f ≤ c → E_Q f ≤ D(Q‖P) + log c."""
    q, p, x, c = var("Q", measure_on(points)), var("P", measure_on(points)), var("x", points), var("c")
    f = var("f", function(points, REAL, partial=True))
    mean, moment, divergence = integral(x, q, f(x)), integral(x, p, exp(f(x))), kl_divergence(q, p)

    def proof(ctx: Context) -> Theorem:
        variational = donsker_varadhan.function(Situation(ctx), f(x), ((x, q),), ((x, p),))
        return ctx.conclude(mean <= divergence + log(c), variational)

    return lemma([q, p, f, c], [defined(divergence), defined(mean), moment <= c], proof)
