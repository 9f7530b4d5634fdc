"""The total variation distance, and the inequalities of Pinsker, Le Cam, and Bretagnolle and Huber."""

from symbounds.library.binary_kl import pinsker
from symbounds.library.changes_of_law import ONLY_THE_LAST, A, is_dominated, own_density, reweight, unit_mass
from symbounds.library.entropy.arbitrary import *
from symbounds.library.entropy.separation import binary_data_processing
from symbounds.library.expectations import almost_sure
from symbounds.library.independence import tower
from symbounds.notation.symbolic.divergences import TV, halfway
from symbounds.tactics.jensen import jensen
from symbounds.tactics.primitives import congruence, two_point_mean

VARIATION = "the definition of total variation"
_coin = Symbol("b", real=True)


def _mixed(fails: Any, law: Any, reference: Any) -> Any:
    """The reasons why a probability under the even mixture is the mean of two."""
    chosen = If(_coin > 0, law, reference)
    ends = [
        congruence(Pr(fails, chosen).subs(_coin, value), Pr(fails, own)) for value, own in ((1, law), (0, reference))
    ]
    either = Bernoulli(_coin, Rational(1, 2)) * chosen
    return [tower(Pr(fails, halfway(law, reference))), two_point_mean(Pr(fails, either)), ends]


@theorem(VARIATION)
def below_halfway(law: Law = P, reference: Law = Q) -> Proof:
    """Both laws have a density against their even mixture."""
    middle, fails = halfway(law, reference), Not(A(x))
    claim = shows(And(AbsolutelyContinuous(law, middle), AbsolutelyContinuous(reference, middle)))
    signs = [is_chance(fails, own) for own in (law, reference)]
    never = step(
        And(Eq(Pr(fails, law), 0), Eq(Pr(fails, reference), 0)),
        given=AlmostSurely(A(x), middle),
        by=algebra(termwise(Indicator(fails), 0, middle), _mixed(fails, law, reference), signs),
    )
    return step(
        claim, by=algebra([is_dominated(own, middle, A, never, almost_sure(A(x), own)) for own in (law, reference)])
    )


@theorem(VARIATION)
def above_halfway(law: Law = P, reference: Law = Q, base: Law = M) -> Proof:
    """What dominates both laws dominates their even mixture."""
    given(AbsolutelyContinuous(law, base), AbsolutelyContinuous(reference, base))
    middle, fails = halfway(law, reference), Not(A(x))
    claim, each = (
        shows(AbsolutelyContinuous(middle, base)),
        [termwise(Indicator(fails), 0, own) for own in (law, reference)],
    )
    never = step(
        Eq(Pr(fails, middle), 0), given=AlmostSurely(A(x), base), by=algebra(each, _mixed(fails, law, reference))
    )
    return step(claim, by=algebra(is_dominated(middle, base, A, never, almost_sure(A(x), middle))))


@theorem(VARIATION)
def _by_densities(variable: Variable, law: Law = P, reference: Law = Q, base: Law = M) -> Proof:
    """The greatest gap is on the event where the first density is the greater."""
    X, p, q = variable, Density(law, base), Density(reference, base)
    given(AbsolutelyContinuous(law, base), AbsolutelyContinuous(reference, base), ForAll(x, within(0, X, 1)))
    size, best = Abs(p - q), Indicator(p > q)
    gap, greatest = (E(f, law) - E(f, reference) for f in (X, best))
    claim = shows(And(Abs(gap) <= E(size, base) / 2, Eq(E(size, base) / 2, greatest)))
    masses = [[unit_mass(own, base), AlmostSurely(Density(own, base) >= 0, base)] for own in (law, reference)]
    moved = [
        [sandwich(0, f, 1, own), reweight(E(f, own), base, backwards=False)]
        for f in (X, best)
        for own in (law, reference)
    ]
    attained = termwise(size, 2 * (best * p) - 2 * (best * q) - p + q, base)
    bounds = [sandwich(2 * (X * a) - 2 * (X * b) - a + b, size, size, base) for a, b in ((p, q), (q, p))]
    return step(claim, by=algebra(masses, moved, attained, bounds))


def _first_is_greater(law: Any, reference: Any, base: Any = None) -> Any:
    base = base or halfway(law, reference)
    return Density(law, base) > Density(reference, base)


def _gap(event: Any, law: Any, reference: Any) -> Any:
    return Pr(event, law) - Pr(event, reference)


@theorem(VARIATION)
def _attained(variable: Variable, law: Law = P, reference: Law = Q) -> Proof:
    given(ForAll(x, within(0, variable, 1)))
    distance, best = TV(law, reference), _first_is_greater(law, reference)
    claim = shows(
        And(Abs(E(variable, law) - E(variable, reference)) <= distance, Eq(distance, _gap(best, law, reference)))
    )
    return step(
        claim,
        by=algebra(below_halfway(law, reference), _by_densities(variable, law, reference, halfway(law, reference))),
    )


@theorem(VARIATION, tags=["integrable", "sign"])
def tv_range(law: Law = P, reference: Law = Q) -> Proof:
    """The distance lies between 0 and 1."""
    claim, best = shows(within(0, TV(law, reference), 1)), Indicator(_first_is_greater(law, reference))
    return step(
        claim, by=algebra(_attained(best, law, reference), [sandwich(0, best, 1, own) for own in (law, reference)])
    )


@theorem(VARIATION, misuse=ONLY_THE_LAST)
def tv_bound(variable: Variable, law: Law, prior: Prior, low: Real, high: Real) -> Proof:
    """Two means of a bounded variable, or two probabilities, differ by at most its range times the distance."""
    X, inside, own, reference = variable, within(low, variable, high), last(law), instead(law, prior)
    given([[AlmostSurely(inside, each), Defined(E(1, each))] for each in (law, reference)])
    by_default(low, 0)
    by_default(high, 1)
    claim = shows(Abs(E(X, law) - E(X, reference)) <= (high - low) * TV(law, reference))
    if len(law.variables) > 1:
        means, distance = [sandwich(low, X, high, each) for each in (law, reference)], TV(own, prior)
        finite = sandwich(0, distance, 1, earlier(law), tv_range(own, prior))
        ends = (E(X, prior) + way * (high - low) * distance for way in (-1, 1))
        close = sandwich(next(ends), E(X, own), next(ends), earlier(law), tv_bound(X, own, prior, low, high))
        return step(claim, by=algebra(means, finite, close))
    unit = If(And(inside, low < high), (X - low) / (high - low), 0)
    scaled = [termwise(X, low + (high - low) * unit, own) for own in (law, reference)]
    return step(claim, by=algebra(sandwich(low, X, high, law), _attained(unit, law, reference), scaled))


@theorem(VARIATION, misuse="it needs a bound on Pr(A, P) − Pr(A, Q) for an arbitrary event A")
def tv_by_events(law: Law = P, reference: Law = Q, c: Real = ANY) -> Proof:
    """The distance is the greatest gap between two probabilities of an event."""
    every = given(ForAll(A, _gap(A(x), law, reference) <= c))
    claim, best = shows(TV(law, reference) <= c), _first_is_greater(law, reference)
    return step(claim, by=algebra(at_event(every, A, x, best), _attained(Indicator(best), law, reference)))


@theorem(VARIATION)
def tv_by_densities(law: Law = P, reference: Law = Q, base: Law = M) -> Proof:
    """Any law that dominates both may stand in for their mixture."""
    given(AbsolutelyContinuous(law, base), AbsolutelyContinuous(reference, base))
    size, best = Abs(Density(law, base) - Density(reference, base)), _first_is_greater(law, reference, base)
    claim = shows(And(Eq(TV(law, reference), E(size, base) / 2), Eq(TV(law, reference), _gap(best, law, reference))))
    ways = [
        _attained(Indicator(best), law, reference),
        _by_densities(Indicator(_first_is_greater(law, reference)), law, reference, base),
    ]
    return step(claim, by=algebra(ways))


@theorem(VARIATION)
def tv_by_ratio(law: Law = P, reference: Law = Q) -> Proof:
    """Where P ≪ Q, the distance is E_Q|dP/dQ − 1|/2, and the gap on the event dP/dQ > 1."""
    given(AbsolutelyContinuous(law, reference))
    r, one, distance = Density(law, reference), Density(reference, reference), TV(law, reference)
    claim = shows(And(Eq(distance, E(Abs(r - 1), reference) / 2), Eq(distance, _gap(r > 1, law, reference))))
    same = [termwise(Indicator(r > 1), Indicator(r > one), own) for own in (law, reference)]
    return step(
        claim,
        by=algebra(
            own_density(reference),
            tv_by_densities(law, reference, reference),
            same,
            termwise(Abs(r - 1), Abs(r - one), reference),
        ),
    )


@theorem("the triangle inequality")
def tv_triangle(law: Law = P, middle: Law = M, reference: Law = Q) -> Proof:
    """Total variation is a distance."""
    claim = shows(TV(law, reference) <= TV(law, middle) + TV(middle, reference))
    best = Indicator(_first_is_greater(law, reference))
    return step(
        claim, by=algebra([_attained(best, *laws) for laws in ((law, reference), (law, middle), (middle, reference))])
    )


@theorem("the symmetry of total variation", tags=["relates divergences"])
def tv_symmetric(law: Law = P, reference: Law = Q) -> Proof:
    """The order of the two laws does not matter."""
    claim, orders = shows(Eq(TV(law, reference), TV(reference, law))), ((law, reference), (reference, law))
    return step(claim, by=algebra([_attained(Indicator(_first_is_greater(*a)), *b) for a in orders for b in orders]))


@theorem("Le Cam's two-point inequality")
def le_cam(event: Event, law: Law = P, reference: Law = Q) -> Proof:
    """No test between two laws has errors that add up to less than 1 − TV."""
    claim = shows(Pr(event, law) + Pr(Not(event), reference) >= 1 - TV(law, reference))
    return step(
        claim,
        by=algebra(
            _attained(Indicator(event), law, reference),
            termwise(Indicator(Not(event)), 1 - Indicator(event), reference),
        ),
    )


@theorem("Le Cam's two-point method")
def two_point_risk(first: Variable, second: Variable, law: Law = P, reference: Law = Q, c: Real = ANY) -> Proof:
    """Two losses that are never both small have means that are not, unless the laws are far apart."""
    risks = E(first, law) + E(second, reference)
    given(ForAll(x, And(first >= 0, second >= 0, first + second >= c)), Defined(risks), c >= 0)
    claim, part = shows(risks >= c * (1 - TV(law, reference))), Min(first, c)
    means = [sandwich(part, first, first, law), sandwich(c - part, second, second, reference)]
    return step(claim, by=algebra(tv_bound(part, law, reference, 0, c), means))


@theorem("Pinsker's inequality")
def tv_pinsker(law: Law, prior: Prior) -> Proof:
    """A small divergence makes a small distance."""
    own, reference = last(law), instead(law, prior)
    D = KL(law, reference)
    given(Defined(D), Defined(E(1, law)), Defined(E(1, reference)))
    claim, each, distance = shows(TV(law, reference) <= sqrt(D / 2)), KL(own, prior), TV(own, prior)
    if len(law.variables) > 1:
        near = [tv_range(own, prior), tv_pinsker(own, prior)]
        squares = sandwich(
            0, distance**2, each / 2, earlier(law), have(within(0, distance**2, each / 2), algebra(near))
        )
        convex = jensen(lambda u: u**2, distance, earlier(law))
        return step(claim, by=algebra(squares, sandwich(0, distance, 1, earlier(law), near[0]), convex))
    best = Indicator(_first_is_greater(law, prior))
    binary = [binary_data_processing(best, law, prior), pinsker(kl(E(best, law), E(best, prior)) <= D)]
    return step(claim, by=algebra(_attained(best, law, prior), binary))


@theorem("the Cauchy–Schwarz inequality")
def _overlap(p: Real, q: Real) -> Proof:
    given(within(0, p, 1), within(0, q, 1))
    return step((sqrt(p * q) + sqrt((1 - p) * (1 - q))) ** 2 <= 1 - Abs(p - q) ** 2)


@theorem("the Bretagnolle–Huber inequality")
def binary_bretagnolle_huber(premise: Premise, *, p: Real, q: Real, epsilon: Real) -> Proof:
    """Two probabilities whose divergence is finite are not a whole unit apart."""
    premise(kl(p, q) <= epsilon)
    given(within(0, p, 1), within(0, q, 1))
    claim = shows(And(1 - Abs(p - q) >= exp(-epsilon) / 2, Abs(p - q) <= sqrt(1 - exp(-epsilon))))
    # Arithmetic is far quicker on each of these alone, with letters for the rest.
    overlap, (D, b, e, gap) = sqrt(p * q) + sqrt((1 - p) * (1 - q)), symbols("D b e g", real=True)
    squared = step(exp(-epsilon) <= b**2, given=[exp(-D / 2) <= b, D <= epsilon])
    solved = step(And(1 - gap >= e / 2, gap <= sqrt(1 - e)), given=[gap >= 0, e >= 0, gap**2 <= 1 - e])
    close = [step(exp(-kl(p, q) / 2) <= overlap), choose(squared, {D: kl(p, q), b: overlap})]
    near = step(Abs(p - q) ** 2 <= 1 - exp(-epsilon), by=algebra(close, _overlap(p, q)))
    return step(claim, by=algebra(near, choose(solved, {gap: Abs(p - q), e: exp(-epsilon)})))


@theorem("the Bretagnolle–Huber inequality", tags=["relates divergences"])
def bretagnolle_huber(law: Law = P, reference: Law = Q) -> Proof:
    """Unlike Pinsker's inequality, it says something however large the divergence is."""
    D, best = KL(law, reference), Indicator(_first_is_greater(law, reference))
    given(Defined(D))
    claim = shows(And(1 - TV(law, reference) >= exp(-D) / 2, TV(law, reference) <= sqrt(1 - exp(-D))))
    binary = kl(E(best, law), E(best, reference)) <= D
    return step(
        claim,
        by=algebra(
            _attained(best, law, reference),
            binary_data_processing(best, law, reference),
            binary_bretagnolle_huber(binary),
        ),
    )


@theorem("Pinsker's inequality", tags=["upper"])
def distance_by_divergence(law: Law = P, reference: Law = Q) -> Proof:
    """The same, of the integral ∫|dP − dQ| that the search sees."""
    middle, D = halfway(law, reference), KL(law, reference)
    given(Defined(D))
    claim = shows(E(Abs(Density(law, middle) - Density(reference, middle)), middle) <= 2 * sqrt(D / 2))
    return step(claim, by=algebra(tv_pinsker(law, reference)))


@theorem(VARIATION, tags=["bound"])
def means_by_distance(variable: Variable, low: Real, high: Real, law: Law = P, reference: Law = Q) -> Proof:
    """`tv_bound`, one side at a time."""
    given(ForAll(x, within(low, variable, high)))
    gap, bound = E(variable, law) - E(variable, reference), (high - low) * TV(law, reference)
    return step(shows(And(gap <= bound, -gap <= bound)), by=algebra(tv_bound(variable, law, reference, low, high)))
