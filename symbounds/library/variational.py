"""The Donsker–Varadhan inequality, and what it says of sub-Gaussian variables."""

from symbounds.library.arbitrary import *
from symbounds.library.changes_of_law import ONLY_THE_LAST, tilted_moment
from symbounds.library.divergence import kl_nonnegative
from symbounds.library.expectations import positive_mean
from symbounds.tactics.decoupling import decoupling as decoupling


def _tangent(f: Any, density: Any, level: Any) -> Any:
    """A bound on f, from u ≤ exp(u) − 1 at u = f − ı − level."""
    return density + (level - 1) + exp(-level) * exp(f - density)


@theorem("direct calculation")
def _below_tangent(f: Real, density: Real, level: Real) -> Proof:
    return step(f <= _tangent(f, density, level))


@theorem("the Donsker–Varadhan inequality", misuse=ONLY_THE_LAST)
def variational_bound(premise: Premise, to: Law, *, prior: Prior, X: Variable, c: Real) -> Proof:
    """A mean is at most the divergence from another law, plus the logarithm of an exponential moment under that."""
    reference, density = instead(to, prior), InformationDensity(last(to), prior)
    premise(E(exp(X), reference) <= exp(c))
    given(Defined(KL(to, reference)), Defined(E(X, to)))
    claim = shows(E(X, to) <= KL(to, reference) + c)
    below = sandwich(X, X, _tangent(X, density, c), to, _below_tangent(X, density, c))
    return step(claim, by=algebra(tilted_moment(X, to, prior), below))


@theorem("the Donsker–Varadhan inequality")
def donsker_varadhan(f: Variable, posterior: Law = Q, prior: Law = P) -> Proof:
    """A change of measure costs at most the divergence."""
    moment = E(exp(f), prior)
    given(Defined(KL(posterior, prior)), Defined(moment), Defined(E(f, posterior)))
    claim = shows(E(f, posterior) <= KL(posterior, prior) + log(moment))
    return step(claim, by=[positive_mean(exp(f), prior), variational_bound(moment <= exp(log(moment)), posterior)])


@theorem("the Donsker–Varadhan inequality", misuse=ONLY_THE_LAST)
def joint_donsker_varadhan(
    premise: Premise, to: Law, *, prior: Prior, X: Variable, c: Real, from_both_tails: bool = False
) -> Proof:
    """For joint laws that differ in their last variable. A bound on the other tail makes the mean finite."""
    reference, density = instead(to, prior), InformationDensity(last(to), prior)
    known = premise(E(exp(X), reference) <= c)
    given(Defined(KL(to, reference)), Defined(E(exp(-X), reference) if from_both_tails else E(X, to)))
    bound = E(X, to) <= KL(to, reference) + log(c)
    claim = shows(And(bound, Defined(E(Abs(X), to))) if from_both_tails else bound)
    if from_both_tails:
        moments = [tilted_moment(side, to, prior) for side in (X, -X)]
        size = sandwich(0, Abs(X), density + exp(X - density) + exp(-X - density), to)
        finite = sandwich(-Abs(X), X, Abs(X), to)
        return step(claim, by=[moments, size, finite, joint_donsker_varadhan(known, to, from_both_tails=False)])
    moment = E(exp(X), reference) <= exp(log(c))
    return step(claim, by=[positive_mean(exp(X), reference), variational_bound(moment, to)])


@theorem("direct calculation")
def _between_tangents(f: Real, density: Real, level: Real, lam: Real) -> Proof:
    given(lam > 0)
    up, down = (exp(-level) * exp(side - density) / lam for side in (lam * f, -lam * f))
    base = density / lam + (level - 1) / lam
    return step(And(-base - down <= f, f <= base + up, Abs(f) <= base + up + down))


@theorem("the Donsker–Varadhan inequality at the best λ")
def transport(to: Law, *, prior: Prior, X: Variable, sigma: Real) -> Proof:
    """A variable with Gaussian exponential moments under one law has a small mean under any law that is near."""
    reference, density, level = instead(to, prior), InformationDensity(last(to), prior), rate**2 * sigma**2 / 2
    mean, D = E(X, to), KL(to, reference)
    known = given(ForAll(rate, E(exp(rate * X), reference) <= exp(level)))
    given(Defined(D), sigma > 0)
    claim = shows(Abs(mean) <= sqrt(2 * sigma**2 * D), besides=[Defined(E(Abs(X), to))])
    moments = [[choose(known, {rate: side}), tilted_moment(side * X, to, prior)] for side in (rate, -rate)]
    up, down = (exp(-level) * exp(side * X - density) / rate for side in (rate, -rate))
    base, pointwise = density / rate + (level - 1) / rate, _between_tangents(X, density, level, rate)
    sides = [sandwich(-density / rate - (level - 1) / rate - down, X, base + up, to, pointwise)]
    sides += [sandwich(0, Abs(X), base + up + down, to, pointwise)]
    each = step(And(rate * Abs(mean) <= D + level, Defined(E(Abs(X), to))), given=rate > 0, by=algebra(moments, sides))
    best = by_cases(Ne(mean, 0), algebra(choose(each, {rate: Abs(mean) / sigma**2})))
    return step(claim, by=[choose(each, {rate: 1}), kl_nonnegative(D), best])
