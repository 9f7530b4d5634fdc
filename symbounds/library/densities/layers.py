"""The layer cake: a mean is the integral of the tail."""

from symbounds.library.arbitrary import *
from symbounds.library.densities.improper_integrals import cut, null_point, standard, u
from symbounds.notation.symbolic.densities import Integral, per_gaussian
from symbounds.tactics.densities import tail_integrals
from symbounds.tactics.densities.line_rules import line_sandwich, same_mean


@theorem("the layer cake formula")
def weighted_layers(X: Variable, Y: Variable, law: Law, slope: Map) -> Proof:
    """If Y is the integral of a slope up to X, then E Y is that of the slope times the tail, if either is finite."""
    mean, tail = E(Y, law), cut(slope(u) * Pr(X > u, law), 0)
    total = Integral(slope(u) * Pr(X > u, law), (u, 0, oo))
    given(ForAll(u, Implies(u > 0, slope(u) >= 0)), AlmostSurely(Eq(Integral(slope(u), (u, 0, X)), Y), law))
    given(AlmostSurely(Defined(X), law), Defined(E(1, law)), Or(Defined(mean), Defined(total)))
    claim = shows(Eq(mean, total))
    below = If(And(0 < u, u < X), slope(u), 0)
    layer, ends = per_gaussian(below, u), [null_point(0), null_point(X)]
    rows = [algebra(ends, line_sandwich(cut(slope(u), 0, X), below, cut(slope(u), 0, X), u))]
    across = step(AlmostSurely(Eq(E(layer, standard), Y), law), by=rows)
    height = If(u > 0, per_gaussian(slope(u), u), 0)
    columns = [Implies(u > 0, slope(u) >= 0), algebra(termwise(layer, height * Indicator(X > u), law))]
    missed = step(AlmostSurely(Ne(u, 0), standard), by=outright(null_point(0)))
    down = step(AlmostSurely(Eq(E(layer, law), per_gaussian(tail, u)), standard), by=[missed, columns])
    forth = [termwise(E(layer, standard), Y, law), tonelli(E(layer, law * standard), standard)]
    forth += [same_mean(per_gaussian(tail, u), E(layer, law), standard)]
    back = [same_mean(E(layer, law), per_gaussian(tail, u), standard), tonelli(E(layer, standard * law), law)]
    back += [termwise(Y, E(layer, standard), law)]
    return step(claim, by=[across, down, by_cases(Defined(mean), algebra(forth), algebra(Defined(total), back))])


@theorem("the layer cake formula")
def layer_cake(variable: Variable, law: Law, p: Real, *, power: bool = False) -> Proof:
    """E X = ∫ Pr(X > t) dt and E X^p = ∫ p·t^(p − 1)·Pr(X > t) dt for X ≥ 0, if either side is finite."""
    X, tail = variable, Pr(variable > u, law)
    value, slope = (X**p, p * u ** (p - 1)) if power else (X, 1)
    mean, total = E(value, law), Integral(slope * tail if power else tail, (u, 0, oo))
    given(AlmostSurely(X >= 0, law), Defined(E(1, law)), p > 0 if power else [], Or(Defined(mean), Defined(total)))
    claim = shows(Eq(mean, total))
    return step(claim, by=algebra(weighted_layers(X, value, law, Lambda(u, slope))))


@theorem("integrating the tail", tags=[tail_integrals.TAIL])
def below_tail(X: Variable, Y: Variable, law: Law, slope: Map, bound: Map, c: Real, exact: bool = False) -> Proof:
    """A bound on the tail of X bounds the mean of Y, which is c plus the integral of a slope up to X."""
    upper, tail = Integral(slope(u) * bound(u), (u, 0, oo)), Pr(X > u, law)
    related = Eq if exact else Le
    given(ForAll(u, Implies(u > 0, And(slope(u) >= 0, related(tail, bound(u))))), Defined(E(1, law)))
    given(AlmostSurely(Eq(Integral(slope(u), (u, 0, X)), Y - c), law), AlmostSurely(Defined(X), law), Defined(upper))
    claim = shows(related(E(Y, law), c + upper))
    pointwise = [Implies(u > 0, And(slope(u) >= 0, related(tail, bound(u)))), Implies(u > 0, tail >= 0)]
    above = cut(slope(u) * bound(u), 0)
    smaller = [null_point(0), line_sandwich(above if exact else 0, cut(slope(u) * tail, 0), above, u, pointwise)]
    finite = step(related(Integral(slope(u) * tail, (u, 0, oo)), upper), by=algebra(smaller))
    layers = step(related(E(Y - c, law), upper), by=algebra(finite, weighted_layers(X, Y - c, law, slope)))
    return step(claim, by=layers)
