"""How the χ², Rényi and Hellinger divergences compare with KL and total variation, and what they say of means."""

from symbounds.library.changes_of_law import (
    ONLY_THE_LAST,
    chained_density,
    has_density,
    own_density,
    reweight,
    unit_mass,
)
from symbounds.library.divergence import (
    IMAGE,
    OTHER_IMAGE,
    OTHER_PAIRS,
    PAIRS,
    STAGED,
    B,
    paired_density,
)
from symbounds.library.entropy.arbitrary import *
from symbounds.library.entropy.f_processing import IMAGES
from symbounds.library.entropy.variation import above_halfway, below_halfway, tv_bound, tv_by_events, tv_range
from symbounds.library.independence import tower
from symbounds.library.moments import cauchy_schwarz, holder
from symbounds.notation.symbolic.divergences import TV, ChiSquare, Renyi, SquaredHellinger, halfway
from symbounds.tactics.primitives import radon_nikodym, two_point_mean


@theorem("the data-processing inequality", misuse=IMAGES)
def tv_data_processing(first: Law = IMAGE, second: Law = OTHER_IMAGE) -> Proof:
    """No kernel raises the total variation distance."""
    given(Defined(first), Defined(second))
    claim, chance = shows(TV(first, second) <= TV(P, Q)), Pr(B(y), K)
    unit = [have(AlmostSurely(within(0, chance, 1), law), is_chance(B(y), K)) for law in (P, Q)]
    close = algebra(unit, [tower(Pr(B(y), law)) for law in (first, second)], tv_bound(chance, P, Q, 0, 1))
    each = step(ForAll(B, Pr(B(y), first) - Pr(B(y), second) <= TV(P, Q)), by=close)
    return step(claim, by=algebra(each, tv_by_events(first, second, TV(P, Q))))


@theorem("the sign of the divergence", tags=["lower"])
def moment_of_density(law: Law = P, reference: Law = Q, alpha: Real = ANY) -> Proof:
    """So neither χ² nor a Rényi divergence of an order above 1 is negative."""
    r = Density(law, reference)
    given(alpha > 1, Defined(E(r**alpha, reference)))
    claim = shows(E(r**alpha, reference) >= 1)
    return step(
        claim, by=algebra(unit_mass(law, reference), sandwich(1 + alpha * r - alpha, r**alpha, r**alpha, reference))
    )


@theorem("the sign of the divergence", tags=["sign"])
def renyi_sign(law: Law = P, reference: Law = Q, alpha: Real = ANY) -> Proof:
    """A Rényi divergence of an order above 1 is not negative."""
    given(alpha > 1, Defined(Renyi(law, reference, alpha)))
    return step(Renyi(law, reference, alpha) >= 0, by=algebra(moment_of_density(law, reference, alpha)))


@theorem("Hölder's inequality")
def _root_of_moment(p: Real, q: Real, moment: Real, alpha: Real) -> Proof:
    given(alpha > 1, moment > 0, q >= 0, p <= moment ** (1 / alpha) * q ** (1 / (alpha / (alpha - 1))))
    return step(p <= (exp(log(moment) / (alpha - 1)) * q) ** ((alpha - 1) / alpha))


@theorem("Hölder's inequality", misuse=ONLY_THE_LAST)
def renyi_change_of_measure(event: Event, law: Law, prior: Prior, alpha: Real) -> Proof:
    """An event that is rare under the prior is rare under any law at a finite Rényi divergence from it."""
    reference, hit = instead(law, prior), Indicator(event)
    r, D, conjugate = Density(last(law), prior), Renyi(law, reference, alpha), alpha / (alpha - 1)
    given(alpha > 1, Defined(D))
    p, q = Pr(event, law), Pr(event, reference)
    claim = shows(p <= (exp(D) * q) ** ((alpha - 1) / alpha))
    moment = step(Defined(E(r**alpha, reference)))
    continuous = step(AbsolutelyContinuous(law, reference), by=moment)
    moved = [
        moment,
        continuous,
        step(AlmostSurely(r >= 0, reference), by=moment),
        termwise(hit**conjugate, hit, reference),
        holder(r, hit, reference, alpha, conjugate, signed=False),
    ]
    moved += [termwise(hit * r, r * hit, reference), reweight(p, prior, backwards=True), sandwich(0, hit, 1, reference)]
    return step(claim, by=algebra(moved, _root_of_moment(p, q, E(r**alpha, reference), alpha)))


@theorem("Young's inequality")
def _root_below_line(u: Real, alpha: Real, delta: Real) -> Proof:
    given(u >= 0, alpha > 1, delta > 0)
    share, price = (alpha - 1) / alpha, log(1 / delta) / (alpha - 1)
    claim, small = u**share <= u * exp(price) + delta, share * log(u) <= log(delta)
    cases = by_cases(
        small, algebra(u**share <= delta), algebra(share * log(u) <= log(u) + price, u**share <= u * exp(price))
    )
    return step(claim, by=by_cases(u > 0, cases, algebra()))


@theorem("the conversion of Rényi privacy", misuse=ONLY_THE_LAST)
def renyi_privacy(event: Event, law: Law, prior: Prior, alpha: Real, delta: Real) -> Proof:
    """A Rényi divergence of ε makes two laws (ε + log(1/δ)/(α − 1), δ)-indistinguishable."""
    reference = instead(law, prior)
    D, q = Renyi(law, reference, alpha), Pr(event, reference)
    given(alpha > 1, delta > 0, Defined(D))
    claim = shows(Pr(event, law) <= exp(D + log(1 / delta) / (alpha - 1)) * q + delta)
    known = [renyi_change_of_measure(event, law, prior, alpha), is_chance(event, reference)]
    return step(claim, by=algebra(known, _root_below_line(exp(D) * q, alpha, delta)))


@theorem("the composition of Rényi divergences", misuse=STAGED)
def renyi_composition(first: Law = PAIRS, second: Law = OTHER_PAIRS, alpha: Real = ANY, c: Real = ANY) -> Proof:
    """A second draw adds at most the greatest divergence that it has given the first."""
    later, both = kernel_of("L", y, x), first.variables[0]
    given(alpha > 1, Defined(Renyi(P, Q, alpha)), AlmostSurely(Renyi(K, later, alpha) <= c, Q))
    given(Defined(first), Defined(second))
    claim = shows(Renyi(first, second, alpha) <= Renyi(P, Q, alpha) + c)
    a, b, level = Density(P, Q), Density(K, later), exp((alpha - 1) * c)
    power, own = If(a > 0, a * b, 0) ** alpha, Density(first, second) ** alpha
    moved = power.subs({x: First(both), y: Second(both)})
    each = [
        E(b**alpha, later) <= level,
        termwise(Abs(power), a**alpha * b**alpha, later),
        termwise(power, Abs(power), later),
    ]
    sizes = [sandwich(0, E(f, later), level * a**alpha, Q, each) for f in (Abs(power), power)]
    known = step(AbsolutelyContinuous(P * K, P * later), by=step(AbsolutelyContinuous(P, Q)))
    reasons = [known, paired_density(first, second), sizes, tower(E(moved, second)), termwise(own, moved, second)]
    moment = step(E(own, second) <= level * E(a**alpha, Q), by=algebra(reasons))
    return step(claim, by=algebra(moment, moment_of_density(first, second, alpha)))


@theorem("the definition of the χ² divergence")
def chi_square_as_variance(law: Law = P, reference: Law = Q) -> Proof:
    """χ² is the variance of the density, and log(1 + χ²) is the Rényi divergence of order 2."""
    r, D = Density(law, reference), ChiSquare(law, reference)
    given(Defined(D))
    claim = shows(And(Eq(D, E((r - 1) ** 2, reference)), D >= 0, Eq(Renyi(law, reference, 2), log(1 + D))))
    square = [termwise((r - 1) ** 2, r**2 - 2 * r + 1, reference), sandwich(0, (r - 1) ** 2, (r - 1) ** 2, reference)]
    order = Symbol("alpha", real=True)
    power = termwise((r**order).subs(order, 2), r**2, reference)
    return step(claim, by=algebra(unit_mass(law, reference), square, power))


@theorem("the Hammersley–Chapman–Robbins inequality", misuse=ONLY_THE_LAST)
def chi_square_change_of_measure(variable: Variable, law: Law, prior: Prior) -> Proof:
    """A mean moves by at most √χ² standard deviations."""
    X, own, reference, is_joint = variable, last(law), instead(law, prior), len(law.variables) > 1
    r, D, mean = Density(own, prior), ChiSquare(law, reference), E(X, reference)
    spread = E(X**2, reference) - mean**2 if is_joint else Var(X, reference)
    given(Defined(D), Defined(spread))
    claim, product = shows(Abs(E(X, law) - mean) <= sqrt(D) * sqrt(spread)), (r - 1) * (X - mean)
    known: list[Any] = [chi_square_as_variance(own, prior), unit_mass(own, prior)]
    if is_joint:
        pairs = (
            (E((r - 1) ** 2, prior), Abs(ChiSquare(own, prior))),
            (Abs(ChiSquare(own, prior)), ChiSquare(own, prior)),
            (E(r, prior), 1),
        )
        known = [[termwise(*pair, earlier(law), known) for pair in (pairs[1], pairs[0], pairs[2])]]
        known += [termwise((X - mean) ** 2, X**2 - 2 * mean * X + mean**2, reference)]
    moved = [termwise(X * r, product + X + mean * r - mean, reference), reweight(E(X, law), prior, backwards=True)]
    return step(claim, by=algebra(known, cauchy_schwarz(r - 1, X - mean, reference), moved))


HELLINGER = "the definition of the Hellinger distance"


@theorem("Le Cam's inequalities", tags=["relates divergences"])
def hellinger_and_tv(law: Law = P, reference: Law = Q) -> Proof:
    """H²/2 ≤ TV ≤ H √(1 − H²/4)."""
    middle, H, distance = halfway(law, reference), SquaredHellinger(law, reference), TV(law, reference)
    claim = shows(And(within(0, H, 2 * distance), distance <= sqrt(H) * sqrt(4 - H) / 2))
    p, q = (Density(own, middle) for own in (law, reference))
    gap, total = Abs(sqrt(p) - sqrt(q)), sqrt(p) + sqrt(q)
    known = step(
        And(Defined(distance), Eq(E(p, middle), 1), Eq(E(q, middle), 1)),
        by=algebra(
            below_halfway(law, reference),
            tv_range(law, reference),
            [unit_mass(own, middle) for own in (law, reference)],
        ),
    )
    square = (sqrt(p) - sqrt(q)) ** 2
    parts = [
        sandwich(0, square, Abs(p - q), middle),
        termwise(gap**2, square, middle),
        termwise(total**2, 2 * p + 2 * q - square, middle),
    ]
    return step(
        claim, by=algebra(known, parts, cauchy_schwarz(gap, total, middle), termwise(Abs(p - q), gap * total, middle))
    )


@theorem(HELLINGER, tags=["integrable", "sign"])
def hellinger_range(law: Law = P, reference: Law = Q) -> Proof:
    """The squared distance lies between 0 and 2."""
    claim = shows(within(0, SquaredHellinger(law, reference), 2))
    return step(claim, by=algebra(hellinger_and_tv(law, reference), tv_range(law, reference)))


@theorem(HELLINGER)
def hellinger_by_densities(law: Law = P, reference: Law = Q, base: Law = M) -> Proof:
    """Against any law that dominates both, the squared distance is 2 − 2 E √(pq)."""
    given(AbsolutelyContinuous(law, base), AbsolutelyContinuous(reference, base))
    middle, root = halfway(law, reference), sqrt(Density(law, base) * Density(reference, base))
    claim = shows(Eq(SquaredHellinger(law, reference), 2 - 2 * E(root, base)))
    p, q = (Density(own, middle) for own in (law, reference))
    known: list[Any] = [below_halfway(law, reference), above_halfway(law, reference, base)]
    known += [[unit_mass(own, middle), chained_density(own, middle, base)] for own in (law, reference)]
    moved = [sandwich(0, sqrt(p * q), p + q, middle), reweight(E(sqrt(p * q), middle), base, backwards=False)]
    same = termwise(root, sqrt(p * q) * Density(middle, base), base)
    return step(
        claim, by=algebra(known, moved, same, termwise((sqrt(p) - sqrt(q)) ** 2, p + q - 2 * sqrt(p * q), middle))
    )


@theorem(HELLINGER)
def hellinger_by_ratio(law: Law = P, reference: Law = Q) -> Proof:
    """Where P ≪ Q, the squared distance is 2 − 2 E_Q √(dP/dQ)."""
    r = Density(law, reference)
    given(AbsolutelyContinuous(law, reference))
    claim = shows(Eq(SquaredHellinger(law, reference), 2 - 2 * E(sqrt(r), reference)))
    same = termwise(sqrt(r), sqrt(r * Density(reference, reference)), reference)
    return step(claim, by=algebra(own_density(reference), hellinger_by_densities(law, reference, reference), same))


@theorem("Jensen's inequality", tags=["upper", "relates divergences"])
def hellinger_below_kl(law: Law = P, reference: Law = Q) -> Proof:
    """H² ≤ 2(1 − exp(−KL/2)), which is at most KL."""
    r, density, D = Density(law, reference), InformationDensity(law, reference), KL(law, reference)
    given(Defined(D))
    claim, root = shows(SquaredHellinger(law, reference) <= 2 - 2 * exp(-D / 2)), exp(-density / 2)
    known = [
        AbsolutelyContinuous(law, reference),
        hellinger_by_ratio(law, reference),
        radon_nikodym(E(root, law), reference),
    ]
    line = exp(-D / 2) * (1 + D / 2) - exp(-D / 2) / 2 * density
    return step(
        claim, by=algebra(known, termwise(If(r > 0, r * root, 0), sqrt(r), reference), sandwich(line, root, root, law))
    )


_bit = Reals.point("b")
_p, _q, _heads, _tails = symbols("p q a c", real=True)
_COIN: Any = TwoPoint(_bit, _p, _heads, _tails)
_OTHER_COIN: Any = TwoPoint(_bit, _q, _heads, _tails)


@theorem("the definition of the density")
def bernoulli_ratio(law: Law = _COIN, reference: Law = _OTHER_COIN) -> Proof:
    """The density of one coin against another."""
    given(within(0, _p, 1), _q > 0, _q < 1, Ne(_heads, _tails))
    g, event = If(Eq(_bit, _heads), _p / _q, (1 - _p) / (1 - _q)), predicate("A", Reals)
    claim = shows(And(AbsolutelyContinuous(law, reference), AlmostSurely(Eq(Density(law, reference), g), reference)))
    hit = Indicator(event(_bit))
    return step(
        claim,
        by=has_density(g, law, reference, event, two_point_mean(E(hit, law)), two_point_mean(E(hit * g, reference))),
    )


@theorem("the divergence of two coins", tags=["equation", "integrable"])
def bernoulli_kl(law: Law = _COIN, reference: Law = _OTHER_COIN) -> Proof:
    """The divergence of two coins is the binary one."""
    given(within(0, _p, 1), _q > 0, _q < 1, Ne(_heads, _tails))
    claim, heads = shows(Eq(KL(law, reference), kl(_p, _q))), If(Eq(_bit, _heads), _p / _q, (1 - _p) / (1 - _q))
    value = If(heads > 0, log(heads), 0)
    same = termwise(InformationDensity(law, reference), value, law)
    return step(claim, by=algebra(bernoulli_ratio(law, reference), two_point_mean(E(value, law)), same))
