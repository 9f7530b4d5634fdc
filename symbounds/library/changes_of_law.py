"""Densities, and the change from one law to another."""

from symbounds.library.arbitrary import *
from symbounds.library.expectations import almost_sure
from symbounds.tactics.primitives import absolute_continuity, radon_nikodym

ONLY_THE_LAST = "only the law of the variable drawn last may change"
A = predicate("A", points)


def weighted(value: Any, law: Any, reference: Any) -> Any:
    """The integrand in the definition of the density."""
    return If(Density(law, reference) > 0, Density(law, reference) * value, 0)


@theorem("a change of measure")
def tilted_mean(variable: Variable, law: Law, prior: Prior) -> Proof:
    """Dividing by the density gives back at most the mean under the prior. What the law never draws is lost."""
    X, own, reference = variable, last(law), instead(law, prior)
    tilted = X * exp(-InformationDensity(own, prior))
    given(AbsolutelyContinuous(law, reference), AlmostSurely(X >= 0, reference), Defined(E(X, reference)))
    claim = shows(And(E(tilted, law) >= 0, E(tilted, law) <= E(X, reference)))
    if len(law.variables) > 1:
        return step(claim, by=sandwich(0, E(tilted, own), E(X, prior), earlier(law), tilted_mean(X, own, prior)))
    return step(
        claim, by=algebra(radon_nikodym(E(tilted, law), prior), sandwich(0, weighted(tilted, law, prior), X, prior))
    )


@theorem("a change of measure")
def tilted_moment(exponent: Variable, law: Law, prior: Prior) -> Proof:
    """Subtracting the information density gives back at most the exponential moment under the prior."""
    own, reference = last(law), instead(law, prior)
    tilted = exp(exponent - InformationDensity(own, prior))
    given(AbsolutelyContinuous(law, reference), Defined(E(exp(exponent), reference)))
    claim = shows(And(E(tilted, law) >= 0, E(tilted, law) <= E(exp(exponent), reference)))
    if len(law.variables) > 1:
        each = tilted_moment(exponent, own, prior)
        return step(claim, by=sandwich(0, E(tilted, own), E(exp(exponent), prior), earlier(law), each))
    below = sandwich(0, weighted(tilted, law, prior), exp(exponent), prior)
    return step(claim, by=algebra(radon_nikodym(E(tilted, law), prior), below))


@theorem("a change of measure", misuse=ONLY_THE_LAST)
def change_of_measure(premise: Premise, to: Law, *, prior: Prior, X: Variable, c: Real, plain: bool = False) -> Proof:
    """A bound on a mean holds under another law of the last variable, at the price of the information density."""
    reference, density = instead(to, prior), InformationDensity(last(to), prior)
    premise(E(X if plain else exp(X), reference) <= c)
    given(AbsolutelyContinuous(to, reference), AlmostSurely(X >= 0, reference) if plain else [])
    claim = shows(E(X * exp(-density) if plain else exp(X - density), to) <= c)
    return step(claim, by=algebra((tilted_mean if plain else tilted_moment)(X, to, prior)))


@theorem("a change of measure", misuse=ONLY_THE_LAST)
def exact_change_of_measure(expression: Pattern, to: Law, *, prior: Prior, X: Variable) -> Proof:
    """Nothing is lost if each law is absolutely continuous with respect to the other."""
    own, reference = last(to), instead(to, prior)
    tilted = X * exp(-InformationDensity(own, prior))
    given(
        Defined(expression(E(X, reference))), AbsolutelyContinuous(to, reference), AbsolutelyContinuous(reference, to)
    )
    claim = shows(Eq(E(tilted, to), E(X, reference)))
    if len(to.variables) > 1:
        return step(
            claim, by=termwise(E(tilted, own), E(X, prior), earlier(to), exact_change_of_measure(E(X, prior), own))
        )
    same = [AlmostSurely(Density(own, prior) > 0, own), termwise(weighted(tilted, own, prior), X, prior)]
    return step(claim, by=algebra(radon_nikodym(E(tilted, own), prior), same))


@theorem("the definition of the density")
def reweight(expression: Pattern, to: Prior, *, law: Law, X: Variable, backwards: bool = False) -> Proof:
    """A mean is one under another law of its last variable, weighted by the density, if either is finite."""
    own, reference = last(law), instead(law, to)
    product = X * Density(own, to)
    before, after = expression(E(X, law)), E(product, reference)
    given(
        Defined(after if backwards else before),
        AbsolutelyContinuous(law, reference),
        AlmostSurely(Defined(X), reference),
    )
    claim = shows(Eq(after, before))
    if len(law.variables) > 1:
        sides = (E(X, own), E(product, to)) if backwards else (E(product, to), E(X, own))
        return step(claim, by=termwise(*sides, earlier(law), reweight(E(X, own), to, backwards=backwards)))
    sides = (weighted(X, law, to), product) if backwards else (product, weighted(X, law, to))
    return step(claim, by=algebra(radon_nikodym(before, to), termwise(*sides, to)))


@theorem("the definition of the density")
def unit_mass(law: Law = P, reference: Law = Q) -> Proof:
    """A density has mean 1."""
    given(AbsolutelyContinuous(law, reference))
    claim = shows(Eq(E(Density(law, reference), reference), 1))
    whole = have(
        Eq(E(weighted(1, law, reference), reference), 1), radon_nikodym(E(1, law), reference), Eq(E(1, law), 1)
    )
    return step(claim, by=algebra(whole, termwise(Density(law, reference), weighted(1, law, reference), reference)))


@theorem("the definition of absolute continuity")
def dominated(law: Law = P, reference: Law = Q) -> Proof:
    """P ≪ Q if what holds almost surely under Q does under P."""
    given(ForAll(A, Implies(AlmostSurely(A(x), reference), AlmostSurely(A(x), law))))
    return step(AbsolutelyContinuous(law, reference), by=outright(absolute_continuity(law, reference)))


def is_dominated(law: Any, reference: Any, event: Any, *by: Any) -> Any:
    """The reason for P ≪ Q, given reasons that carry an arbitrary event from Q-almost sure to P-almost sure."""
    holds = event(*law.variables)
    carried = ForAll(event, Implies(AlmostSurely(holds, reference), AlmostSurely(holds, law)))
    return have(AbsolutelyContinuous(law, reference), have(carried, by), dominated(law, reference))


@theorem("the uniqueness of densities")
def density_by_events(g: Variable, law: Law = P, reference: Law = Q) -> Proof:
    """A function that gives the probability of every event is the density."""
    every = given(ForAll(A, Eq(Pr(A(x), law), E(Indicator(A(x)) * g, reference))))
    ratio = Density(law, reference)
    claim = shows(And(AbsolutelyContinuous(law, reference), AlmostSurely(Eq(ratio, g), reference)))

    def on(event: Any) -> Any:
        return choose(every, {A: Lambda(x, event)})

    whole = on(Eq(x, x))
    never = [on(Not(A(x))), termwise(Indicator(Not(A(x))) * g, 0, reference), almost_sure(A(x), law)]
    continuous = step(AbsolutelyContinuous(law, reference), by=[whole, is_dominated(law, reference, A, never)])
    same = []
    for sign in (1, -1):  # The two have one integral over the set where the first is the greater.
        event = sign * (ratio - g) > 0
        excess, gap = (
            If(event, sign * (ratio - g), 0),
            sign * weighted(Indicator(event), law, reference) - sign * Indicator(event) * g,
        )
        zero = algebra(on(event), radon_nikodym(Pr(event, law), reference), termwise(excess, gap, reference))
        same += [have(Eq(E(excess, reference), 0), zero), vanishing(excess, reference)]
    return step(claim, by=[whole, continuous, same])


_e = declare("e", points)


@theorem("the uniqueness of densities", misuse="it needs P(A) = E_Q[1_A g] for an arbitrary event A")
def unique_density(premise: Premise, g: Variable, law: Law = P, reference: Law = Q) -> Proof:
    """A function that gives the probability of every event, here that a function is positive, is the density."""
    every = premise(ForAll(_e, Eq(Pr(_e(x) > 0, law), E(Indicator(_e(x) > 0) * g, reference))))
    claim = shows(And(AbsolutelyContinuous(law, reference), AlmostSurely(Eq(Density(law, reference), g), reference)))
    hit = Indicator(Indicator(A(x)) > 0)
    same = [termwise(Indicator(A(x)), hit, law), termwise(Indicator(A(x)) * g, hit * g, reference)]
    events = ForAll(A, Eq(Pr(A(x), law), E(Indicator(A(x)) * g, reference)))
    by_events = have(events, algebra(choose(every, {_e: Lambda(x, Indicator(A(x)))}), same))
    return step(claim, by=[by_events, density_by_events(g, law, reference)])


def has_density(g: Any, law: Any, reference: Any, event: Any, *by: Any) -> Any:
    """The reasons for dP/dQ = g, given those for P(A) = E_Q[1_A g] at an arbitrary event."""
    holds = event(*law.variables)
    weighs = ForAll(event, Eq(Pr(holds, law), E(Indicator(holds) * g, reference)))
    return [have(weighs, algebra(by)), density_by_events(g, law, reference)]


@theorem("the uniqueness of densities")
def own_density(law: Law = P) -> Proof:
    """The density of a law against itself is 1."""
    claim = shows(And(AbsolutelyContinuous(law, law), AlmostSurely(Eq(Density(law, law), 1), law)))
    return step(claim, by=has_density(1, law, law, A))


@theorem("the chain rule for densities")
def chained_density(law: Law = P, middle: Law = M, reference: Law = Q) -> Proof:
    """Densities multiply."""
    given(AbsolutelyContinuous(law, middle), AbsolutelyContinuous(middle, reference))
    product, hit = Density(law, middle) * Density(middle, reference), Indicator(A(x))
    same = AlmostSurely(Eq(Density(law, reference), product), reference)
    claim = shows(And(AbsolutelyContinuous(law, reference), same))
    once = weighted(hit, law, middle)
    twice = [radon_nikodym(E(hit, law), middle), radon_nikodym(E(once, middle), reference)]
    same = termwise(hit * product, weighted(once, middle, reference), reference)
    return step(claim, by=has_density(product, law, reference, A, twice, same))
