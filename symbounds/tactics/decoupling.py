"""Finds the draw in which a variable is sub-Gaussian, for the library's transport inequality."""

from symbounds import kernel
from symbounds.derivation.bound_parts import upper_bound
from symbounds.derivation.faults import WrongForm
from symbounds.derivation.instances.guessing import priors_in
from symbounds.derivation.reasons import Reason, Situation, Stated, by_theorem, rule, rule_named
from symbounds.derivation.theorems.premise_forms import about_points
from symbounds.kernel import Theorem
from symbounds.notation.vocabulary import kl_divergence
from symbounds.prover.context import both, follows
from symbounds.prover.exchange import reordered
from symbounds.prover.monotone import between, only
from symbounds.prover.scopes import enter_all, leave_all
from symbounds.tactics.claims import claimed_law, shown
from symbounds.terms import ONE, Draws, ScopeError, body_at, defined, expectation, fresh, var


@rule("the Donsker–Varadhan inequality at the best λ")
def decoupling(
    at: Situation, premise: Reason | None = None, joint: Draws | None = None, prior: Draws | None = None
) -> Theorem:
    """What is sub-Gaussian in the data for each hypothesis, or the other way round, has a small joint mean.

    |E[X − E X]| ≤ √(2σ² D), where E X averages over the draw in which X is σ-sub-Gaussian, and D is the divergence of
    the last draw from the prior. With the marginal law for the prior, D is the mutual information. Neither the prior
    nor the rest of the data may depend on the draw in which X is sub-Gaussian.
    """
    known = (fact.statement for fact in reversed(at.ctx.facts))
    stated = (s for s in known if any(part.alias and part.alias[0].name == "sub-Gaussian" for part in s.walk()))
    premise, joint = premise or Stated(shown("premise", stated)), joint or claimed_law(at)
    *data, (output, posterior) = joint
    *_, (_, prior_law) = prior or shown("prior", () if at.claim is None else priors_in(at.claim))
    reference, theorem = (*data, (output, prior_law)), at.get(premise)
    rate = fresh(var("lambda"), at.ctx.variables, theorem.conclusion, *theorem.hypotheses)
    ((_, law), *_), _, _ = upper_bound(by_theorem("mgf", at.ctx.given(theorem), premise=theorem, lam=rate).conclusion)
    own = next((draw for draw in reversed(reference) if draw[1] == law), None)
    if own is None:
        raise WrongForm("the variable is sub-Gaussian under ", law, ", which neither the data nor the prior draws from")
    others = tuple(draw for draw in reference if draw is not own)
    for variable, domain in others:
        if own[0] in domain.free:
            raise ScopeError(variable, domain, own[0])
    ctx = at.ctx.require(defined(expectation(tuple(data), kl_divergence(posterior, prior_law))))
    scopes = enter_all(ctx, others, keep_name=True)
    inner = scopes[-1].ctx if scopes else ctx
    light = about_points(at.within(inner), premise, dict(others), dict(others).values())
    each = by_theorem("mgf", inner.given(light), premise=light, lam=rate)
    moment, bound = each.conclusion.args
    if not bound.free.isdisjoint(dict(reference)):
        raise WrongForm("the constant in ", theorem.conclusion, " must not depend on what is drawn")
    grown = body_at(moment, own[0])
    signed = both(each, between(inner.given(each), (own,), (), grown, only(grown)))
    averaged = between(ctx.given(leave_all(scopes, signed)), others, (), moment, ((bound, ONE),))
    swapped = reordered(ctx.given(averaged), (*others, own), grown, list(dict(reference)))
    every = kernel.generalise(follows(expectation(reference, grown) <= bound, averaged, swapped), rate)
    _, deviation = grown.args[0].args  # It is exp(λ·deviation).
    arguments = {"to": joint, "prior": reference[-1:], "X": deviation}
    return rule_named("transport").run(at.within(ctx.given(every), at.goal), arguments)
