"""What follows from convexity, smoothness and projection. The search draws these consequences by itself."""

from symbounds.library.arbitrary import *
from symbounds.library.sums import one_more_term
from symbounds.library.vectors.arbitrary import d, space, u, v, w
from symbounds.notation.symbolic.vectors_convexity import (
    Convex,
    ConvexSet,
    Lipschitz,
    Projection,
    Smooth,
    StronglyConvex,
    Subgradient,
)
from symbounds.tactics.by_letters import instance
from symbounds.tactics.primitives import same_value

_sequences = Reals.sequences
f, inside = partial_function("f", _sequences), predicate("C", _sequences)
_map, theta = declare("g", _sequences, to=_sequences), Symbol("theta", real=True)


def slope(point: Any) -> Any:
    return space(_map(point))


project = slope


@theorem("direct calculation")
def _at_most_zero(product: Real, square: Real) -> Proof:
    every = given(ForAll(theta, Implies(And(theta > 0, theta <= 1), 2 * product <= theta * square)))
    claim = shows(product <= 0)
    small = If(And(product > 0, square > product), product / square, 1)
    return step(claim, by=algebra(choose(every, {theta: small})))


@theorem("the projection inequality", tags=["vectors"])
def obtuse_angle() -> Proof:
    """The way from a projection back to its point makes an obtuse angle with the way to any point of a convex set."""
    given(Projection(project(w), w, inside(w)), ConvexSet(inside(w), w))
    near, product = project(u), Inner(u - project(u), v - project(u))
    claim = shows(ForAll((u, v), Implies(inside(v), product <= 0)))
    moved = theta * v + (1 - theta) * near
    member = step(inside(near))
    between = step(inside(moved), given=[inside(v), theta > 0, theta <= 1], by=member)
    further = step(Norm(near - u) ** 2 <= Norm(moved - u) ** 2, given=[inside(v), theta > 0, theta <= 1], by=between)
    each = ForAll(theta, Implies(And(theta > 0, theta <= 1), 2 * product <= theta * Norm(v - near) ** 2))
    small = step(each, given=inside(v), by=further)
    return step(claim, by=[small, _at_most_zero(product, Norm(v - near) ** 2)])


@theorem("the projection inequality", tags=["vectors"])
def nearer_to_members() -> Proof:
    """Projection on a convex set brings a point nearer to each member."""
    given(Projection(project(w), w, inside(w)), ConvexSet(inside(w), w))
    claim = shows(ForAll((u, v), Implies(inside(v), Norm(project(u) - v) ** 2 <= Norm(u - v) ** 2)))
    return step(claim, by=[inside(project(u)), Norm(u - project(u)) ** 2 >= 0])


@theorem("the projection inequality", tags=["vectors"])
def projection_contracts() -> Proof:
    """Projection on a convex set moves no two points apart."""
    given(Projection(project(w), w, inside(w)), ConvexSet(inside(w), w))
    claim = shows(Lipschitz(project(w), w, 1))
    apart, members = project(u) - project(v), [inside(project(u)), inside(project(v))]
    firm = step(Norm(apart) ** 2 <= Inner(apart, u - v), by=members)
    return step(claim, by=by_definition(algebra(firm, Abs(Inner(apart, u - v)) <= Norm(apart) * Norm(u - v))))


@theorem("strong convexity", tags=["vectors"])
def strongly_convex_subgradient(mu: Real, *, on_a_set: bool = False) -> Proof:
    """A strongly convex function lies above its tangents."""
    within = inside(w) if on_a_set else None
    given(StronglyConvex(f(w), slope(w), w, mu, within), mu >= 0)
    return step(shows(Subgradient(f(w), slope(w), w, within)), by=by_definition())


@theorem("convexity", tags=["vectors"])
def convex_by_subgradient(*, on_a_set: bool = False) -> Proof:
    """A function that lies above a tangent at each point is convex."""
    within = inside(w) if on_a_set else None
    given(Subgradient(f(w), slope(w), w, within), [ConvexSet(within, w)] if on_a_set else [])
    claim, between = shows(Convex(f(w), w, within)), theta * u + (1 - theta) * v
    tangents = [f(end) >= f(between) + Inner(slope(between), end - between) for end in (u, v)]
    balance = Eq(theta * Inner(slope(between), u - between) + (1 - theta) * Inner(slope(between), v - between), 0)
    return step(claim, by=by_definition([inside(between)] * on_a_set, algebra(tangents, balance)))


@theorem("smoothness", tags=["vectors"])
def gradient_is_lipschitz(L: Real) -> Proof:
    """The quadratic below f at u stays under the one above f at v, also where they are closest."""
    given(Smooth(f(w), slope(w), w, L), L > 0)
    claim, change = shows(Lipschitz(slope(w), w, L)), slope(v) - slope(u) + L * (v - u)
    closest, square = v - change / (2 * L), Norm(v - u) ** 2
    low = f(closest) >= f(u) + Inner(slope(u), closest - u) - L / 2 * Norm(closest - u) ** 2
    high = f(closest) <= f(v) + Inner(slope(v), closest - v) + L / 2 * Norm(closest - v) ** 2
    above = f(v) >= f(u) + Inner(slope(u), v - u) - L / 2 * square + Norm(change) ** 2 / (4 * L)
    one_way = step(above, by=[low, high])
    squares = step(
        Norm(slope(u) - slope(v)) ** 2 <= L**2 * Norm(u - v) ** 2, by=[one_way, choose(one_way, {u: v, v: u})]
    )
    return step(claim, by=by_definition(algebra(squares, Norm(u - v) >= 0, Norm(slope(u) - slope(v)) >= 0)))


@theorem("the co-coercivity of the gradient", tags=["vectors"])
def cocoercivity(L: Real) -> Proof:
    """A smooth convex function exceeds its tangent by as much as its gradient has changed."""
    given(Smooth(f(w), slope(w), w, L), Subgradient(f(w), slope(w), w), L > 0)
    change = slope(v) - slope(u)
    claim = shows(ForAll((u, v), f(v) >= f(u) + Inner(slope(u), v - u) + Norm(change) ** 2 / (2 * L)))
    closest = v - change / L
    low = f(closest) >= f(u) + Inner(slope(u), closest - u)
    return step(claim, by=[low, f(closest) <= f(v) + Inner(slope(v), closest - v) + L / 2 * Norm(closest - v) ** 2])


first, second, mean = _sequences.points("u v w")


@theorem("strong convexity", misuse="it needs Convex(f, w), and a point at which f + λ‖w‖² is least")
def quadratic_growth(premise: Premise, lam: Real, minimiser: Real = first, *, on_a_set: bool = False) -> Proof:
    """A convex function plus λ‖w‖² rises from its least point by at least λ times the squared distance."""

    def total(point: Any) -> Any:
        return f(point) + lam * Norm(point) ** 2

    def everywhere(statement: Any) -> Any:
        return ForAll(v, Implies(inside(v), statement) if on_a_set else statement)

    premise(Convex(f(w), w, inside(w) if on_a_set else None))
    given([ConvexSet(inside(w), w), inside(u)] if on_a_set else [])
    least = given(everywhere(total(u) <= total(v)))
    rise, between = lam * Norm(v - u) ** 2, theta * v + (1 - theta) * u
    claim, excess = shows(everywhere(total(u) + rise <= total(v))), total(u) + rise - total(v)
    squares = theta * Norm(v) ** 2 + (1 - theta) * Norm(u) ** 2 - theta * (1 - theta) * Norm(v - u) ** 2
    facts = [[inside(between)] * on_a_set, choose(least, {v: between}), Eq(Norm(between) ** 2, squares)]
    facts += [f(between) <= theta * f(v) + (1 - theta) * f(u)]
    each = ForAll(theta, Implies(And(theta > 0, theta <= 1), 2 * excess <= theta * (2 * rise)))
    small = step(each, given=[inside(v)] * on_a_set, by=algebra(facts))
    return step(claim, by=algebra(small, _at_most_zero(excess, 2 * rise)))


_estimate = declare("G", points, to=_sequences)(x)
_noisy = space(_estimate)


@theorem(
    "the descent lemma", misuse="it needs Smooth(f, g, w, L), a point, a step size, an unbiased gradient and its law"
)
def stochastic_descent(
    premise: Premise, start: Real = first, eta: Real = ANY, direction: Pattern = ANY, law: Law = P, *, L: Real
) -> Proof:
    """A step along an unbiased estimate of the gradient descends on average, but for its variance."""
    premise(Smooth(f(w), slope(w), w, L))
    direction(_estimate)
    moved, noise, square = u - eta * _noisy, Norm(_noisy - slope(u)) ** 2, Norm(slope(u)) ** 2
    given(Eq(E(_noisy, law), slope(u)), Defined(E(noise, law)))
    drop = f(u) - eta * square + L * eta**2 / 2 * square
    claim = shows(E(f(moved), law) <= drop + L * eta**2 / 2 * E(noise, law))
    cross = Inner(slope(u), _noisy - slope(u))
    centred = step(Eq(E(cross, law), 0))
    low, high = (
        f(u) - eta * square - eta * cross + way * square + 2 * way * cross + way * noise
        for way in (-L * eta**2 / 2, L * eta**2 / 2)
    )
    smooth = Abs(f(moved) - f(u) - Inner(slope(u), moved - u)) <= L / 2 * Norm(moved - u) ** 2
    each = step(within(low, f(moved), high), by=smooth)
    return step(claim, by=algebra(centred, sandwich(low, f(moved), high, law, each)))


@theorem("convexity")
def _two_points(a: Real, b: Real) -> Proof:
    given(Convex(f(w), w, inside(w)), ConvexSet(inside(w), w), inside(u), inside(v), a > 0, b > 0)
    given(ForAll(j, Eq((a + b) * mean[j], a * first[j] + b * second[j])))
    claim, between = shows(And(inside(w), (a + b) * f(w) <= a * f(u) + b * f(v))), theta * u + (1 - theta) * v
    known = [inside(between), f(between) <= theta * f(u) + (1 - theta) * f(v)]
    same = [same_value(function(between), function(w)) for function in (inside, f)]
    at_weight = step(claim, given=[theta >= 0, theta <= 1, Eq(theta * (a + b), a)], by=algebra(known, same))
    return step(claim, by=choose(at_weight, {theta: a / (a + b)}))


_point, _weight = declare("X", Integers, to=_sequences), partial_function("p", Integers)


def _total(last: Any, *value: Any) -> Any:
    return Sum(_weight(i) * value[0] if value else _weight(i), (i, m, last))


def _is_mean(last: Any, point: Any = mean) -> Any:
    return ForAll(j, Eq(_total(last) * point[j], _total(last, _point(i)[j])))


def _below(last: Any, point: Any = mean) -> Any:
    return And(inside(point), _total(last) * f(point) <= _total(last, f(_point(i))))


@theorem("Jensen's inequality", tags=["vectors"])
def convex_average(c: Real, *, everywhere: bool = False) -> Proof:
    """A convex function is no more at a weighted mean of points than it is on average."""
    indices, letters = (i, m, n), {"f": Lambda(w, f(w)), "w": mean, "d": d}
    given(Convex(f(w), w, None if everywhere else inside(w)), m <= n, ForEach(_weight(i) > 0, indices))
    given(Eq(c * _total(n), 1), ForAll(j, Eq(mean[j], c * _total(n, _point(i)[j]))))
    bound = f(mean) <= c * _total(n, f(_point(i)))
    if everywhere:
        claim, anywhere = shows(bound), Lambda(w, Le(0, 1))
        return step(claim, by=instance(convex_average, **letters, C=anywhere, X=_point, p=_weight, c=c, m=m, n=n))
    given(ConvexSet(inside(w), w), ForEach(inside(_point(i)), indices))
    claim = shows(And(inside(mean), bound))

    def mixed(one: Any, two: Any, a: Any, b: Any) -> Any:
        return instance(_two_points, **letters, C=inside, u=one, v=two, a=a, b=b)

    def for_all_means(last: Any) -> Any:
        return ForAll(mean, Implies(_is_mean(last), _below(last)))

    terms = [_weight(i), _weight(i) * f(_point(i)), _weight(i) * _point(i)[j]]
    alone = [Eq(Sum(term, (i, m, m)), term.subs(i, m)) for term in terms]
    halves = have(ForAll(j, Eq(mean[j], _point(m)[j])), alone[0], alone[2])
    one = algebra(halves, mixed(_point(m), _point(m), _weight(m) / 2, _weight(m) / 2), alone[:2])
    base = algebra(alone[0], _weight(m) > 0, have(for_all_means(m), one))
    new, before = _weight(k + 1), Sequence(j, _total(k, _point(i)[j]) / _total(k))
    longer = [one_more_term(term, (i, m, k)) for term in terms]
    split = ForAll(j, Eq((_total(k) + new) * mean[j], _total(k) * before[j] + new * _point(k + 1)[j]))
    earlier_ones = have(_below(k, before), _is_mean(k, before), choose(for_all_means(k), {mean: before}))
    more = algebra(earlier_ones, have(split, longer[2]), mixed(before, _point(k + 1), _total(k), new), longer[1])
    onwards = algebra(new > 0, longer[0], Defined(before), have(for_all_means(k + 1), more))
    each = step(And(_total(k) > 0, for_all_means(k)), given=[k >= m, k <= n], by=induction(k, m, base, onwards))
    at_end = have(_below(n), _is_mean(n), choose(for_all_means(n), {mean: mean}))
    return step(claim, by=algebra(choose(each, {k: n}), at_end))
