"""Data processing for f-divergences and Rényi divergences, by Jensen's inequality given the output."""

from symbounds.library.changes_of_law import reweight, unit_mass
from symbounds.library.divergence import IMAGE, OTHER_IMAGE, dominated_images
from symbounds.library.entropy.arbitrary import *
from symbounds.library.independence import tower
from symbounds.library.processes.limits import monotone_convergence
from symbounds.notation.symbolic.divergences import Convex, FDivergence, Renyi
from symbounds.notation.symbolic.processes import supremum
from symbounds.tactics.choices import at_value
from symbounds.tactics.primitives import congruence, upper_bound

PROCESSING = "the data-processing inequality"
IMAGES = "it needs the images of two laws under one kernel or function"
_f, _slope, _h = partial_function("f", Reals), partial_function("g", Reals), partial_function("h", outputs)
u, v, share = symbols("u v lambda", real=True)
_r, _s = Density(P, Q), Density(IMAGE, OTHER_IMAGE)


@theorem("convexity")
def _below_chord(function: Map, a: Real, b: Real, c: Real) -> Proof:
    weight = (c - b) / (c - a)
    given(Convex(function), a >= 0, a <= b, b <= c, a < c)
    claim = shows((c - a) * function(b) <= (c - b) * function(a) + (b - a) * function(c))
    inside = And(u >= 0, v >= 0, share >= 0, share <= 1)
    chord = function(share * u + (1 - share) * v) <= share * function(u) + (1 - share) * function(v)
    opened = step(ForAll((u, v, share), Implies(inside, chord)), by=outright(Convex(function)))
    mixed = function(weight * a + (1 - weight) * c)
    return step(claim, by=algebra(choose(opened, {u: a, v: c, share: weight}), congruence(mixed, function(b))))


def _quotient(function: Any, index: Any) -> Any:
    return (function(v) - function(v - v / index)) / (v / index)


def _left_slope(function: Any) -> Any:
    return supremum(_quotient(function, j), (j, 1, oo))


def _above_tangents(function: Any, slope: Any) -> Any:
    return ForAll((u, v), Implies(And(u >= 0, v > 0), function(u) >= function(v) + slope * (u - v)))


@theorem("convexity")
def _has_tangents(function: Map) -> Proof:
    """The left derivative is a slope of a line that supports the function."""
    given(Convex(function))
    slope, f = _left_slope(function), function
    claim, right = shows(_above_tangents(f, slope)), (f(u) - f(v)) / (u - v)
    each = have(ForEach(_quotient(f, j) <= right, (j, 1, oo)), algebra(_below_chord(f, v - v / j, v, u)))
    below = ForEach(_quotient(f, j) <= slope, (j, 1, oo))
    ahead = step(And(slope <= right, below), given=[v > 0, u > v], by=algebra(each, upper_bound(slope, right)))
    finite = step(And(Defined(slope), below), given=v > 0, by=outright(choose(ahead, {u: v + 1})))
    close = step(
        (f(v) - f(u)) / (v - u) <= slope,
        given=[u >= 0, u < v, k >= v / (v - u)],
        by=algebra(k >= 1, finite, at_value(below, k), _below_chord(f, u, v - v / k, v)),
    )
    behind = algebra(choose(close, {k: ceiling(v / (v - u))}))
    level = algebra(finite, _below_chord(f, 0, v, v), congruence(f(u), f(v)))
    return step(claim, by=by_cases(u > v, algebra(ahead), by_cases(u < v, behind, level)))


@theorem("monotone convergence")
def _by_truncation(variable: Variable, size: Variable, law: Law = R, c: Real = ANY) -> Proof:
    cut = If(size <= j, variable, 0)
    each = given(ForEach(E(cut, law) <= c, (j, 0, oo)))
    given(AlmostSurely(And(variable >= 0, size >= 0), law))
    claim, top = shows(E(variable, law) <= c), supremum(cut, (j, 0, oo))
    limit = step(E(top, law) <= c, by=monotone_convergence(step(each), law))
    reached = [upper_bound(top, 0), at_value(ForEach(cut <= top, (j, 0, oo)), ceiling(size))]
    return step(
        claim, by=algebra(limit, sandwich(0, variable, top, law, have(variable <= top, algebra(Defined(top), reached))))
    )


@theorem("the definition of the density")
def _density_given_output(
    variable: Real = _h(y), first: Law = IMAGE, second: Law = OTHER_IMAGE, c: Real = ANY
) -> Proof:
    """The ratio of the images is the mean of the ratio, given the output."""
    h, mean = variable, E(variable, K)
    given(AbsolutelyContinuous(P, Q), Defined(second), ForAll(y, Abs(h) <= c))
    claim = shows(Eq(E(E(h * _r, K), Q), E(E(h * _s, K), Q)))
    bounded = have(AlmostSurely(within(-c, mean, c), Q), sandwich(-c, h, c, K))
    inputs = [bounded, sandwich(-c, mean, c, P), reweight(E(mean, P), Q, backwards=False)]
    inputs += [termwise(E(h * _r, K), mean * _r, Q, termwise(h * _r, _r * h, K))]
    outputs = [dominated_images(first, second), sandwich(-c, h, c, first), tower(E(h, first))]
    outputs += [reweight(E(h, first), second, backwards=False), tower(E(h * _s, second))]
    return step(claim, by=algebra(inputs, outputs))


@theorem("Jensen's inequality")
def _through_kernel(function: Map = _f, slope: Map = _slope, first: Law = IMAGE, second: Law = OTHER_IMAGE) -> Proof:
    """The tangent at the ratio of the images is cut off where it is steep or high, so that it has a mean."""
    f, joint = function, Q * K
    tangents = given(_above_tangents(f, slope(v)))
    signs = given(ForAll(u, Implies(u >= 0, f(u) >= 0)))
    given(AbsolutelyContinuous(P, Q), Defined(second), Defined(E(f(_r), Q)))
    claim = shows(E(f(_s), second) <= E(f(_r), Q))
    ratios = step(
        And(AbsolutelyContinuous(first, second), ForAll(y, _s >= 0), ForAll(x, _r >= 0)),
        by=dominated_images(first, second),
    )
    null = Indicator(Eq(_s, 0))
    never = [_density_given_output(null, first, second, 1), termwise(null * _s, 0, joint), vanishing(null * _r, joint)]
    zero = step(AlmostSurely(Eq(null * _r, 0), joint), by=outright(ratios, never))
    size = f(_s) + If(_s > 0, Abs(slope(_s)), 0)
    cut, steepness = If(size <= j, f(_s), 0), If(And(size <= j, _s > 0), slope(_s), 0)
    signed = [choose(signs, {u: _s})]
    gentle = have(ForAll(y, Abs(steepness) <= j), algebra(_s >= 0, signed))
    at_ratio = [_s >= 0, _r >= 0, signed, choose(signs, {u: _r}), congruence(f(_s), f(_r))]
    line = f(_r) - steepness * _r + steepness * _s
    below = have(
        within(0, cut, line),
        by_cases(_s > 0, algebra(at_ratio, choose(tangents, {u: _r, v: _s})), algebra(at_ratio, Eq(null * _r, 0))),
    )
    reasons = [gentle, _density_given_output(steepness, first, second, j), termwise(E(f(_r), K), f(_r), Q)]
    reasons += [
        sandwich(0, cut, line, joint, below),
        sandwich(0, cut, j, second, _s >= 0, signed),
        tower(E(cut, second)),
    ]
    each = step(ForEach(E(cut, second) <= E(f(_r), Q), (j, 0, oo)), by=algebra(ratios, zero, reasons))
    finite = by_cases(_s > 0, algebra(signed, choose(tangents, {u: _s, v: _s})), algebra(_s >= 0, signed))
    positive = step(AlmostSurely(And(f(_s) >= 0, size >= 0), second), by=[ratios, finite])
    return step(claim, by=algebra(each, positive, _by_truncation(f(_s), size, second, E(f(_r), Q))))


@theorem("Jensen's inequality")
def _by_tangents(function: Map = _f, slope: Map = _slope, first: Law = IMAGE, second: Law = OTHER_IMAGE) -> Proof:
    """Less its tangent at 1, the function is not negative."""
    f, tangents = function, given(_above_tangents(function, slope(v)))
    given(AbsolutelyContinuous(P, Q), Defined(second), Defined(E(f(_r), Q)))
    claim = shows(within(f(1), E(f(_s), second), E(f(_r), Q)))
    excess, tilt = Lambda(u, Abs(f(u) - f(1) - slope(1) * (u - 1))), slope(v) - slope(1)

    def at_one(point: Any) -> Any:
        return [point >= 0, choose(tangents, {u: point, v: 1})]

    signs = step(ForAll(u, Implies(u >= 0, excess(u) >= 0)), by=algebra(at_one(u)))
    finite = step(Defined(f(1) + slope(1)), by=algebra(choose(tangents, {u: 1, v: 1})))
    tilted = step(_above_tangents(excess, tilt), by=algebra(at_one(u), at_one(v), choose(tangents, {u: u})))
    masses = [dominated_images(first, second), unit_mass(P, Q), unit_mass(first, second)]
    before = termwise(excess(_r), f(_r) - f(1) - slope(1) * _r + slope(1), Q, at_one(_r))
    after = termwise(f(_s), excess(_s) + f(1) + slope(1) * _s - slope(1), second, at_one(_s))
    closer = _through_kernel(excess, Lambda(v, tilt), first, second)
    sign = sandwich(f(1) + slope(1) * _s - slope(1), f(_s), f(_s), second, at_one(_s))
    return step(claim, by=algebra(finite, signs, tilted, masses, before, closer, after, sign))


@theorem(PROCESSING, misuse=IMAGES)
def f_data_processing(function: Map = _f, first: Law = IMAGE, second: Law = OTHER_IMAGE) -> Proof:
    """No kernel raises an f-divergence, and none makes it less than f(1)."""
    given(Convex(function), AbsolutelyContinuous(P, Q), Defined(FDivergence(function, P, Q)), Defined(second))
    claim = shows(within(function(1), FDivergence(function, first, second), FDivergence(function, P, Q)))
    slope = Lambda(v, _left_slope(function))
    return step(claim, by=algebra(_has_tangents(function), _by_tangents(function, slope, first, second)))


@theorem(PROCESSING, misuse=IMAGES)
def renyi_data_processing(first: Law = IMAGE, second: Law = OTHER_IMAGE, alpha: Real = ANY) -> Proof:
    """No kernel raises a Rényi divergence of an order above 1."""
    given(alpha > 1, Defined(Renyi(P, Q, alpha)), Defined(second))
    claim, f = shows(within(0, Renyi(first, second, alpha), Renyi(P, Q, alpha))), Lambda(u, u**alpha)
    slope = Lambda(v, alpha * v ** (alpha - 1))
    return step(claim, by=[step(_above_tangents(f, slope(v))), _by_tangents(f, slope, first, second)])
