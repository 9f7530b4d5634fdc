"""The two standard bounds on a risk by a divergence: for all posteriors at once, and in the mean."""

from symbounds.library.densities.trials import maurer_moment
from symbounds.library.entropy.arbitrary import *
from symbounds.library.pac_bayes import pac_bayes_theorem
from symbounds.library.subgaussian import subgaussian_sum
from symbounds.library.variational import decoupling
from symbounds.notation.symbolic.entropy import MutualInformation
from symbounds.tactics.jensen import jensen

_loss, _iid = declare("ell", outputs, points), Independent(Z, P, n)
_risk, _seen = E(_loss(y, x), P), Sum(_loss(y, Z[i]), coordinates) / n
_LEARNER = _iid * kernel_of("K", y, Z)


@theorem("Seeger's bound", misuse="it needs the sample mean of a loss in [0, 1], the sample's law, and a prior")
def pac_bayes_kl(empirical_risk: Pattern, law: Law = _iid, prior: Law = R, delta: Real = ANY) -> Proof:
    """For all posteriors at once, the binary divergence of the two risks is small."""
    empirical_risk(_seen)
    given(ForAll((y, x), within(0, _loss(y, x), 1)), n >= 1, delta > 0)
    posterior = Distribution("Q", y)
    D, divergence = KL(posterior, prior), kl(E(_seen, posterior), E(_risk, posterior))
    claim = shows(
        Pr(ForAll(posterior, Implies(Defined(D), divergence <= (D + log(2 * sqrt(n) / delta)) / n)), law) >= 1 - delta
    )
    moment = step(E(exp(n * kl(_seen, _risk)), law) <= 2 * sqrt(n), by=maurer_moment)
    return step(claim, by=on_event(pac_bayes_theorem(moment, prior, delta), jensen(kl, (_seen, _risk), posterior)))


@theorem("the bound of Xu and Raginsky", misuse="it needs mean minus sample mean, under a sample and a law given it")
def information_bound(gap: Pattern, joint: Law = _LEARNER, sigma: Real = ANY) -> Proof:
    """A sub-Gaussian loss has a small mean gap, if the output tells little of the sample."""
    own, information, light = gap(_risk - _seen), MutualInformation(y, Z, joint), SubGaussian(_loss(y, x), P, sigma)
    given(ForAll(y, light), Defined(information), n >= 1, sigma > 0)
    claim = shows(Abs(E(own, joint)) <= sqrt(2 * sigma**2 * information / n), besides=[Defined(E(Abs(own), joint))])
    centred = step(And(SubGaussian(own, _iid, sigma / sqrt(n)), Eq(E(own, _iid), 0)), by=subgaussian_sum(light, _iid))
    return step(claim, by=decoupling(centred))
