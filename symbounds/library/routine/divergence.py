"""Changes of measure, and the divergence."""

from symbounds.library.arbitrary import *
from symbounds.library.catalogue import cauchy_schwarz
from symbounds.library.changes_of_law import reweight, tilted_moment, unit_mass
from symbounds.library.divergence import kl_nonnegative
from symbounds.library.variational import donsker_varadhan, transport
from symbounds.tactics.primitives import radon_nikodym

DENSITY = "the definition of the density"


def weighted(f: Any) -> Any:
    return E(f * Density(Q, P), P)


@theorem("the sign of the divergence", tags=["sign"])
def divergence_sign() -> Proof:
    """Gibbs' inequality."""
    given(Defined(KL(Q, P)))
    return step(shows(KL(Q, P) >= 0), by=kl_nonnegative(KL(Q, P)))


@theorem("a change of measure", tags=["envelope"])
def tilted_envelope(f: Variable, law: Law = Q) -> Proof:
    """An exponential moment under P gives one under Q, which may dominate other things there."""
    given(AbsolutelyContinuous(Q, P), Defined(E(exp(f), P)))
    return step(shows(Defined(E(exp(f - InformationDensity(Q, P)), Q))), by=tilted_moment(f, Q, P))


@theorem(DENSITY, tags=["equation"])
def reweighted(f: Variable, law: Law = Q) -> Proof:
    """A mean under Q is a mean under P, weighted by the density."""
    given(AbsolutelyContinuous(Q, P), AlmostSurely(Defined(f), P), Defined(E(f, Q)))
    return step(shows(Eq(E(f, Q), weighted(f))), by=reweight(E(f, Q), P))


@theorem(DENSITY, tags=["equation"])
def unweighted(f: Variable, law: Law = Q) -> Proof:
    """The same, from right to left."""
    given(AbsolutelyContinuous(Q, P), Defined(weighted(f)))
    return step(shows(Eq(weighted(f), E(f, Q))), by=reweight(E(f, Q), P))


@theorem(DENSITY, tags=["integrable"])
def integrable_weighted(f: Variable, law: Law = Q) -> Proof:
    """What is integrable under Q is so under P, with the density for a weight."""
    given(AbsolutelyContinuous(Q, P), AlmostSurely(Defined(f), P), Defined(E(f, Q)))
    return step(shows(Defined(weighted(f))), by=reweighted(f, law))


@theorem(DENSITY, tags=["integrable"])
def integrable_by_chi_square(f: Variable, law: Law = Q) -> Proof:
    """If the density has a second moment, what has one under P is integrable under Q."""
    given(AbsolutelyContinuous(Q, P), Defined(E(Density(Q, P) ** 2, P)), Defined(E(f**2, P)))
    return step(shows(Defined(E(f, Q))), by=[step(Defined(weighted(f))), unweighted(f, law)])


@theorem("the Donsker–Varadhan inequality", tags=["bound"])
def variational_bound(f: Variable, law: Law = Q) -> Proof:
    """A mean under one law, against an exponential moment under another."""
    given(Defined(KL(Q, P)), Defined(E(exp(f), P)), Defined(E(f, Q)))
    return step(shows(E(f, Q) <= KL(Q, P) + log(E(exp(f), P))), by=donsker_varadhan(f, Q, P))


@theorem("the transportation inequality", tags=["bound", "lossy"])
def mean_shift(f: Variable, sigma: Real, law: Law = Q) -> Proof:
    """The same at the best rate, for a sub-Gaussian variable."""
    known, centred = given(SubGaussian(f, P, sigma)), f - E(f, P)
    given(Defined(KL(Q, P)), Ne(sigma, 0), Defined(E(f, Q)))
    radius = sqrt(2 * sigma**2 * KL(Q, P))
    claim = shows(And(E(f, Q) <= E(f, P) + radius, E(f, P) - radius <= E(f, Q)))
    moments = step(ForAll(rate, E(exp(rate * centred), P) <= exp(rate**2 * Abs(sigma) ** 2 / 2)), by=known)
    moved = [moments, transport(Q, prior=P, X=centred, sigma=Abs(sigma))]
    return step(claim, by=algebra(moved, termwise(centred, centred, Q)))


@theorem("a change of measure", tags=["upper", "integrable"])
def divided_by_density(f: Variable, law: Law = Q) -> Proof:
    """Dividing by the density undoes the change of measure, except where the density is 0."""
    given(AbsolutelyContinuous(Q, P), AlmostSurely(f >= 0, P), Defined(E(f, P)))
    divided = f / Density(Q, P)
    claim = shows(E(divided, Q) <= E(f, P))
    below = sandwich(0, If(Density(Q, P) > 0, Density(Q, P) * divided, 0), f, P)
    return step(claim, by=algebra(radon_nikodym(E(divided, Q), P), below))


@theorem("the log-sum inequality", tags=["lower"])
def log_sum(u: Terms, v: Terms, indices: Range) -> Proof:
    """Each term lies above its tangent at the ratio of the two sums."""
    top, bottom = Sum(u, indices), Sum(v, indices)
    given(m <= n, ForEach(And(u > 0, v > 0), indices))
    claim = shows(top * log(top / bottom) <= Sum(u * log(u / v), indices))
    line = log(top / bottom) * u + u - top / bottom * v
    return step(claim, by=algebra(top > 0, bottom > 0, sandwich(line, u * log(u / v), u * log(u / v), indices)))


@theorem("bounding a term by the sum", tags=["upper"])
def weights_log_weights(u: Terms, indices: Range) -> Proof:
    """So the entropy of weights that sum to 1 is not negative."""
    total = Sum(u, indices)
    given(m <= n, ForEach(u > 0, indices))
    claim = shows(Sum(u * log(u), indices) <= total * log(total))
    below = sandwich(u * log(u), u * log(u), log(total) * u, indices, have(u <= total))
    return step(claim, by=algebra(total > 0, below))


@theorem(DENSITY, tags=["normal", "envelope"])
def density_mean(law: Law = Q) -> Proof:
    """A density has mean 1."""
    given(AbsolutelyContinuous(Q, P))
    return step(shows(Eq(E(Density(Q, P), P), 1)), by=unit_mass(Q, P))


@theorem("the Hammersley–Chapman–Robbins inequality", tags=["bound"])
def shift_by_variance(f: Variable, law: Law = Q) -> Proof:
    """A change of mean is a covariance with the density."""
    ratio, mean = Density(Q, P), E(f, P)
    given(AbsolutelyContinuous(Q, P), Defined(E(ratio**2, P)), Defined(E(f**2, P)))
    claim = shows((E(f, Q) - mean) ** 2 <= Var(f, P) * (E(ratio**2, P) - 1))
    product = step(Eq(E((f - mean) * (ratio - 1), P), E(f, Q) - mean), by=[Defined(weighted(f)), unweighted(f, law)])
    square = step(Eq(E((ratio - 1) ** 2, P), E(ratio**2, P) - 1))
    return step(claim, by=[product, square, cauchy_schwarz(f - mean, ratio - 1, P)])


@theorem("the convention 0 log 0 = 0", tags=["equation"])
def guarded_logarithm(weight: Terms, u: Terms, indices: Range) -> Proof:
    """With the case distinction inside the logarithm, Jensen's inequality applies."""
    outside, inside = If(weight > 0, weight * log(u), 0), weight * log(If(weight > 0, u, 1))
    given(ForEach(And(weight >= 0, Implies(weight > 0, u > 0)), indices))
    return step(shows(Eq(Sum(outside, indices), Sum(inside, indices))), by=termwise(outside, inside, indices))
