"""From exponential moments under a prior to bounds for posteriors: the bookkeeping of draws and of finiteness."""

from contextlib import suppress

from symbounds import kernel
from symbounds.derivation.bound_parts import upper_bound
from symbounds.derivation.reasons import Proved, Reason, Situation, by_theorem, rule
from symbounds.kernel import RuleError, Theorem
from symbounds.prover.context import Context, Stuck, both, discharged, follows
from symbounds.prover.events import on_events
from symbounds.prover.exchange import reordered
from symbounds.prover.monotone import between, only
from symbounds.prover.scopes import enter, enter_all, leave_all
from symbounds.prover.shapes import linear_parts, scaled
from symbounds.tactics.claims import claimed_law, claimed_prior, claimed_share
from symbounds.tactics.exponential import at_both_signs
from symbounds.tactics.integration import about_drawn, average
from symbounds.terms import (
    ONE,
    Draws,
    ScopeError,
    Term,
    add,
    body_at,
    defined,
    exp,
    expectation,
    fresh,
    integral,
    log,
    opened,
    ordered,
    split_confidence,
    unbind,
    var,
)
from symbounds.terms.vocabulary import binary_kl, kl_divergence


@rule("the PAC-Bayes theorem")
def pac_bayes_theorem(
    at: Situation, premise: Reason, prior: Draws | None = None, delta: Term | None = None, over: Draws | None = None
) -> Theorem:
    """From E exp f(w) ≤ c for each w: with probability 1 − δ, E_Q f ≤ D(Q‖prior) + log(c/δ) for all Q at once.

    The premise may be averaged over the prior already. `over` is the law of all the data, if the premise fixes a part,
    which the prior may then see. The result assumes that the divergence is finite, and E_Q f if that does not follow.
    """
    theorem, delta = at.get(premise), claimed_share(at) if delta is None else delta
    prior = prior or claimed_prior(at, ordered(upper_bound(theorem.conclusion)[1].free))
    if len(prior) != 1:
        raise RuleError("the prior must be the law of one variable, the hypothesis")
    data, f, moment = _over_prior(at, theorem, prior, over)
    likely = by_theorem("markov", at.ctx, premise=moment, delta=delta, over=data)

    def uniformly(ctx: Context) -> Theorem:
        return on_events(ctx, [likely], data, _for_all_posteriors)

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
    return likely is not None and opened(likely.event)[1].args[0].op == "and"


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
        shown = _integrable(ctx, w, posterior, piece)
        ctx, finite = (ctx.given(shown), finite) if shown else (ctx.assuming(condition), [*finite, condition])
    linear = between(ctx, ((w, posterior),), parts, f, parts)
    c, delta = level.args
    budget = [log(1 / delta), c.args[0]] if c.op == "exp" else [log(level)]
    positive = ctx.prove(level > 0)
    moment = ctx.given(positive).prove(event.args[0] <= exp(add(*budget)))
    bound = by_theorem("variational_bound", ctx.given(linear), premise=moment, to=((w, posterior),))
    shift = (a.args[0] if a.op == "neg" else -a for a, piece in parts if piece is ONE)
    means = add(*(scaled(a, integral(w, posterior, piece)) for a, piece in varying))
    result = follows(means <= add(divergence, *budget, *shift), linear, bound)
    return kernel.generalise(discharged(result, *finite), posterior)


def _integrable(ctx: Context, w: Term, posterior: Term, piece: Term) -> Theorem | None:
    """That a term of the exponent has a mean under the posterior. A binary divergence is bounded below."""
    if piece.alias and piece.alias[0] is binary_kl:
        scope = enter(ctx, w, posterior, piece)
        q, p = map(scope.inside, piece.alias[1])
        with suppress(Stuck):
            ctx = ctx.given(scope.leave(by_theorem("binary_kl_nonnegative", scope.ctx, q=q, p=p)))
    return ctx.attempt(defined(integral(w, posterior, piece)))


@rule("the Donsker–Varadhan inequality at the best λ")
def decoupling(at: Situation, premise: Reason, joint: Draws | None = None, prior: Draws | None = None) -> Theorem:
    """|E_P[X − E X]| ≤ √(2σ² D(P‖Q)), where Q is the joint law P with its last variable drawn from the prior.

    The premise says that X is σ-sub-Gaussian in one of Q's variables, whatever the others are, and E X averages over
    that one. With the marginal for the prior, D is the mutual information. It must be finite, and σ positive.
    """
    joint = claimed_law(at) if joint is None else joint
    prior = claimed_prior(at, [joint[-1][0]]) if prior is None else prior
    theorem, reference = at.get(premise), (*joint[:-1], (joint[-1][0], prior[-1][1]))
    rate = fresh(var("lambda"), at.ctx.variables, theorem.conclusion, *theorem.hypotheses)
    ((_, law), *_), _, _ = upper_bound(by_theorem("mgf", at.ctx.given(theorem), premise=theorem, lam=rate).conclusion)
    last = next((draw for draw in reversed(reference) if draw[1] == law), None)
    if last is None:
        raise RuleError("the variable is sub-Gaussian under ", law, ", which neither the data nor the prior draws from")
    others = tuple(draw for draw in reference if draw is not last)
    for variable, domain in others:
        if last[0] in domain.free:
            raise ScopeError(variable, domain, last[0])
    ctx = at.ctx.require(defined(expectation(joint[:-1], kl_divergence(joint[-1][1], prior[-1][1]))))
    scopes = enter_all(ctx, others, keep_name=True)
    inner = scopes[-1].ctx if scopes else ctx
    known = about_drawn(ctx, Proved(theorem), others, renames_hypotheses=False).run(at.within(inner))
    each = by_theorem("mgf", inner.given(known), premise=known, lam=rate)
    node, bound = each.conclusion.args
    if not bound.free.isdisjoint(dict(reference)):
        raise RuleError("the constant in ", theorem.conclusion, " must not depend on what is drawn")
    moment = body_at(node, last[0])
    signed = both(each, between(inner.given(each), (last,), (), moment, only(moment)))
    mean = between(ctx.given(leave_all(scopes, signed)), others, (), node, ((bound, ONE),))
    swapped = reordered(ctx.given(mean), (*others, last), moment, list(dict(reference)))
    every = kernel.generalise(follows(expectation(reference, moment) <= bound, mean, swapped), rate)
    _, deviation = moment.args[0].args  # The moment is exp(λ·deviation).
    return by_theorem("transport", ctx.given(every), to=joint, prior=reference[-1:], X=deviation)
