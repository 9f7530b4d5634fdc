"""Integrals on the line: points have no length, and an integral out to infinity is the limit of finite ones."""

from symbounds.library.arbitrary import *
from symbounds.library.expectations import almost_sure, mean_at_point
from symbounds.library.processes.limits import monotone_convergence
from symbounds.notation.symbolic.densities import Gaussian, Integral, WithDensity, WithMass, per_gaussian
from symbounds.notation.symbolic.processes import supremum
from symbounds.tactics.choices import at_value
from symbounds.tactics.densities.line_rules import antiderivative, line_sandwich
from symbounds.tactics.primitives import disintegration, integrability, two_point_mean, upper_bound, weighting

u, v = symbols("u v", real=True)
f = partial_function("f", Reals)
standard: Any = Gaussian(u)


def cut(value: Any, low: Any, high: Any = oo, point: Any = u) -> Any:
    """The value between the two ends, and 0 elsewhere."""
    return If(Le(low, point) if high is oo else within(low, point, high), value, 0)


def weighed(density: Any, value: Any) -> Any:
    return If(density > 0, density * value, 0)


def whole_line(value: Any, point: Any = u) -> Any:
    return Integral(value, (point, -oo, oo))


def _stays(inside: Any, law: Any, weight: Any, base: Any, signs: Any) -> Proof:
    given(Defined(law))
    claim, miss = shows(AlmostSurely(inside, law)), Indicator(Not(inside))
    never = algebra(signs, weighting(E(miss, law)), termwise(weighed(weight, miss), 0, base))
    return step(claim, by=outright(step(Eq(E(miss, law), 0), by=never), almost_sure(inside, law)))


@theorem("the definition of the density")
def positive_density(weight: Variable, base: Law = P) -> Proof:
    """A law with a density draws only points where that is positive."""
    return _stays(weight > 0, WithDensity(x, weight, base), weight, base, AlmostSurely(weight >= 0, base))


@theorem("the definition of a law with masses")
def positive_mass(weight: Terms, base: Series) -> Proof:
    """A law with masses draws only integers of its range that have some."""
    inside = And(weight > 0, i >= m if base[2] is oo else within(m, i, n))
    return _stays(inside, WithMass(weight, base), weight, base, ForEach(weight >= 0, base))


@theorem("the length of a point")
def null_point(c: Real) -> Proof:
    """A Gaussian variable, and so any with a density, almost surely misses a given point."""
    claim = shows(AlmostSurely(Ne(u, c), standard))
    none = step(Eq(Integral(1, (u, c, c)), 0), by=algebra(antiderivative(u, 1, u, c, c)))
    return step(claim, by=[none, vanishing(per_gaussian(cut(1, c, c), u), standard)])


@theorem("monotone convergence")
def up_to_infinity(a: Real, c: Real) -> Proof:
    """An integral of what is not negative is at most any bound on those over finite ranges. So it is finite."""
    given(ForAll(u, Implies(u >= a, f(u) >= 0)))
    finite = given(ForAll(v, Implies(v >= a, Integral(f(u), (u, a, v)) <= c)))
    claim = shows(Integral(f(u), (u, a, oo)) <= c)
    part, onwards = per_gaussian(cut(f(u), a, a + j), u), (j, 0, oo)
    whole, top = per_gaussian(cut(f(u), a), u), supremum(part, onwards)
    each = step(ForEach(E(part, standard) <= c, onwards), by=algebra(at_value(finite, a + j)))
    limit = step(E(top, standard) <= c, by=monotone_convergence(each, standard))
    reached = algebra(upper_bound(top, 0), at_value(ForEach(part <= top, onwards), Max(0, ceiling(u - a))))
    below = step(within(0, whole, top), given=Defined(top), by=[Implies(u >= a, f(u) >= 0), reached])
    return step(claim, by=algebra(limit, sandwich(0, whole, top, standard, below)))


@theorem("monotone convergence")
def down_to_end(a: Real, b: Real, c: Real) -> Proof:
    """The same where the integrand is singular at its lower end."""
    given(a < b, ForAll(u, Implies(And(a < u, u <= b), f(u) >= 0)))
    finite = given(ForAll(v, Implies(And(a < v, v <= b), Integral(f(u), (u, v, b)) <= c)))
    claim = shows(Integral(f(u), (u, a, b)) <= c)
    start, onwards = a + (b - a) / j, (j, 1, oo)
    part, whole = per_gaussian(cut(f(u), start, b), u), per_gaussian(cut(f(u), a, b), u)
    top, first = supremum(part, onwards), Max(1, ceiling((b - a) / (u - a)))
    each = step(ForEach(E(part, standard) <= c, onwards), by=algebra(at_value(finite, start)))
    limit = step(E(top, standard) <= c, by=monotone_convergence(each, standard))
    terms, sign = ForEach(part <= top, onwards), Implies(And(a < u, u <= b), f(u) >= 0)
    inside = algebra(start.subs(j, first) <= u, start.subs(j, first) > a, upper_bound(top, 0), at_value(terms, first))
    cases = by_cases(u > a, inside, algebra(upper_bound(top, 0), at_value(terms, 1)))
    below = step(within(0, whole, top), given=[Defined(top), Ne(u, a)], by=[sign, cases])
    return step(claim, by=algebra(limit, null_point(a), sandwich(0, whole, top, standard, below)))


@theorem("the fundamental theorem of calculus")
def power_integral(p: Real, b: Real) -> Proof:
    """The integral of a power from 0, where it need not be smooth, or bounded."""
    given(p > 0, b >= 0)
    slope = u ** (p - 1)
    total = Integral(slope, (u, 0, b))
    claim = shows(Eq(total, b**p / p))
    exact = algebra(antiderivative(u**p / p, slope, u, v, b))
    part = step(Eq(Integral(slope, (u, v, b)), (b**p - v**p) / p), given=[v > 0, v <= b], by=exact)
    each = have(ForAll(v, Implies(And(0 < v, v <= b), Integral(slope, (u, v, b)) <= b**p / p)), algebra(part))
    above = step(total <= b**p / p, given=b > 0, by=[each, down_to_end(0, b, b**p / p)])
    shorter = algebra(above, part, null_point(0), line_sandwich(0, cut(slope, v, b), cut(slope, 0, b), u))
    below = step(total >= (b**p - v**p) / p, given=[v > 0, v <= b], by=shorter)
    close = Min(b, ((b**p - p * total) / 2) ** (1 / p))
    gap = by_cases(total < b**p / p, algebra(choose(below, {v: close})), algebra())
    empty = algebra(null_point(0), line_sandwich(0, cut(slope, 0, b), 0, u))
    return step(claim, by=by_cases(b > 0, [above, gap], empty))


@theorem("the definition of the Gaussian law")
def standardised(mean: Real, sd: Real) -> Proof:
    """A mean under N(m, s²) is that of f(m + s·g) for a standard normal g, if either is finite."""
    law, point = Gaussian(v, mean, sd), Dirac(v, mean + sd * u)
    own, moved = E(f(v), law), f(mean + sd * u)
    given(Or(Defined(own), Defined(E(moved, standard))))
    claim = shows(Eq(own, E(moved, standard)))
    pairs = ((Abs(f(v)), Abs(moved)), (f(v), moved))
    same = [termwise(E(at, point), value, standard, two_point_mean(E(at, point))) for at, value in pairs]
    back = step(
        claim,
        given=Defined(E(moved, standard)),
        by=[integrability(E(moved, standard)), algebra(same, disintegration(own))],
    )
    forth = [disintegration(own), Defined(E(E(f(v), point), standard))]
    forth += [termwise(moved, E(f(v), point), standard, mean_at_point(f(v), point))]
    return step(claim, by=by_cases(Defined(own), algebra(forth), back))
