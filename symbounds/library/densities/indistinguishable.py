"""Differential privacy as it is defined, by events: what it gives of means and of densities."""

from symbounds.library.arbitrary import *
from symbounds.library.changes_of_law import A, is_dominated, weighted
from symbounds.library.densities.improper_integrals import cut, u
from symbounds.library.densities.layers import layer_cake
from symbounds.library.expectations import almost_sure
from symbounds.notation.symbolic.densities import Integral
from symbounds.tactics.densities.line_rules import antiderivative, line_sandwich
from symbounds.tactics.primitives import radon_nikodym

EVENTS = "it needs ForAll(A, Pr(A(x) > 0, P) <= c * Pr(A(x) > 0, Q) + delta), for a declared function A"
_test = declare("A", points)


def _by_events(c: Any, delta: Any) -> Any:
    bound = c * Pr(_test(x) > 0, Q)
    return ForAll(_test, Pr(_test(x) > 0, P) <= (bound if delta is None else bound + delta))


def _at(every: Any, event: Any) -> Any:
    """The reasons for the bound at one event."""
    same = [termwise(Indicator(event), Indicator(Indicator(event) > 0), law) for law in (P, Q)]
    return [choose(every, {_test: Lambda(x, Indicator(event))}), same]


@theorem("post-processing", tags=["upper"], misuse=EVENTS)
def private_mean(
    premise: Premise, f: Variable, law: Law = P, reference: Law = Q, *, c: Real, delta: Real, pure: bool = False
) -> Proof:
    """The bound on events holds of the mean of any f in [0, 1], and so after any random or fixed processing."""
    slack = 0 if pure else delta
    every = premise(_by_events(c, None if pure else delta))
    given(ForAll(x, within(0, f, 1)), c >= 0, [] if pure else delta >= 0)
    claim = shows(E(f, law) <= (c * E(f, reference) if pure else c * E(f, reference) + delta))
    ours, theirs = (Pr(f > u, each) for each in (law, reference))
    events, none = step(ours <= c * theirs + slack, by=algebra(_at(every, f > u))), step(Implies(u > 1, Eq(ours, 0)))
    layers = [
        step(Eq(E(f, each), Integral(Pr(f > u, each), (u, 0, oo))), by=layer_cake(f, each, power=False))
        for each in (law, reference)
    ]
    upper = c * cut(theirs, 0) + slack * cut(1, 0, 1)
    below = line_sandwich(0, cut(ours, 0), upper, u, events, none, ours >= 0, theirs >= 0)
    return step(claim, by=algebra(layers, antiderivative(u, 1, u, 0, 1), below))


@theorem("the definition of the density", misuse=EVENTS)
def private_density(premise: Premise, law: Law = P, reference: Law = Q, *, c: Real) -> Proof:
    """With δ = 0, the first law has a density of at most c against the second."""
    every, ratio = premise(_by_events(c, None)), Density(law, reference)
    claim = shows(And(AbsolutelyContinuous(law, reference), AlmostSurely(ratio <= c, reference)))
    fails = Indicator(Not(A(x)))
    never = have(
        Eq(E(fails, law), 0), algebra(_at(every, Not(A(x))), termwise(fails, 0, reference), sandwich(0, fails, 1, law))
    )
    continuous = step(
        AbsolutelyContinuous(law, reference), by=is_dominated(law, reference, A, never, almost_sure(A(x), law))
    )
    hit, excess = Indicator(ratio > c), If(ratio > c, ratio - c, 0)
    parts = [
        termwise(excess, weighted(hit, law, reference) - c * hit, reference),
        sandwich(0, excess, excess, reference),
    ]
    zero = step(
        Eq(E(excess, reference), 0),
        by=algebra(continuous, _at(every, ratio > c), radon_nikodym(E(hit, law), reference), parts),
    )
    return step(claim, by=[continuous, zero, vanishing(excess, reference)])
