"""A mean as an integral against a density, and the density of one law on the line against another."""

from symbounds.library.arbitrary import *
from symbounds.library.changes_of_law import A, density_by_events, has_density
from symbounds.library.densities.improper_integrals import f, standard, standardised, u, v, weighed, whole_line
from symbounds.notation.symbolic.densities import Gaussian, WithDensity, per_gaussian
from symbounds.tactics.by_letters import instance
from symbounds.tactics.choices import at_value
from symbounds.tactics.densities import classical_means
from symbounds.tactics.primitives import affine_substitution, weighting

p, q = partial_function("p", Reals), partial_function("q", Reals)
_P: Any = Distribution("P", u)
_Q: Any = Distribution("Q", u)


def same(left: Any, right: Any) -> Any:
    return Implies(Or(Defined(left), Defined(right)), Eq(left, right))


def bell(point: Any, mean: Any, sd: Any) -> Any:
    return exp(-((point - mean) ** 2) / (2 * sd**2)) / (Abs(sd) * sqrt(2 * pi))


@theorem("the definition of the density")
def _equal_means(law: Law = standard) -> Proof:
    given(AlmostSurely(same(p(u), q(u)), law))
    left, right = E(p(u), law), E(q(u), law)
    claim = shows(Or(And(Not(Defined(left)), Not(Defined(right))), Eq(left, right)))
    back = by_cases(Defined(left), algebra(termwise(q(u), p(u), law)), algebra())
    return step(claim, by=by_cases(Defined(right), algebra(termwise(p(u), q(u), law)), back))


def equal_means(left: Any, right: Any) -> Any:
    return instance(_equal_means, p=Lambda(u, left), q=Lambda(u, right))


@theorem("the Gaussian density")
def normal_density(mean: Real, sd: Real, *, is_standard: bool = False) -> Proof:
    """A Gaussian mean is an integral against the bell curve, if either is finite."""
    if is_standard:
        product = weighed(exp(-(u**2) / 2) / sqrt(2 * pi), f(u))
        claim = shows(same(E(f(u), standard), whole_line(product)))
        return step(claim, by=outright(equal_means(f(u), per_gaussian(product, u))))
    given(Ne(sd, 0))
    product, moved = weighed(bell(u, mean, sd), f(u)), f(mean + sd * u)
    own, total, after = E(f(v), Gaussian(v, mean, sd)), whole_line(product), product.subs(u, sd * u + mean)
    claim = shows(same(own, total))
    change, scaled = affine_substitution(u, product, sd, mean), per_gaussian(after, u)
    first = step(
        Eq(own, total),
        given=Defined(own),
        by=algebra(
            instance(standardised, f=Lambda(u, f(u)), mean=mean, sd=sd),
            termwise(scaled, moved / Abs(sd), standard),
            change,
        ),
    )
    parts = [have(Defined(whole_line(after)), algebra(change)), termwise(moved, Abs(sd) * scaled, standard)]
    second = step(
        Eq(own, total),
        given=Defined(total),
        by=algebra(
            parts,
            termwise(scaled, moved / Abs(sd), standard),
            instance(standardised, f=Lambda(u, f(u)), mean=mean, sd=sd),
            change,
        ),
    )
    return step(claim, by=by_cases(Defined(own), algebra(first), algebra(Defined(total), second)))


@theorem("the definition of the density")
def weighted_density() -> Proof:
    """The same for the law with a given density."""
    law, product = WithDensity(u, p(u)), weighed(p(u), f(u))
    given(Defined(law))
    claim = shows(same(E(f(u), law), whole_line(product)))
    rewritten = equal_means(weighed(per_gaussian(p(u), u), f(u)), per_gaussian(product, u))
    return step(claim, by=algebra(weighting(E(f(u), law)), rewritten))


@theorem("the bound on the density", tags=["upper", "lossy"])
def below_density_bound(c: Real, law: Law = WithDensity(u, p(u))) -> Proof:
    """A density of at most c gives a mean of at most c times the integral."""
    given(ForAll(u, p(u) <= c), ForAll(u, And(p(u) >= 0, f(u) >= 0)), Defined(law), Defined(whole_line(f(u))))
    claim, product = shows(E(f(u), law) <= c * whole_line(f(u))), per_gaussian(weighed(p(u), f(u)), u)
    weights = [p(u) <= c, p(u) >= 0, f(u) >= 0]
    each = step(product <= c * per_gaussian(f(u), u), by=algebra(weights))
    below = average(each, standard)
    total = step(whole_line(weighed(p(u), f(u))) <= c * whole_line(f(u)), by=below)
    return step(claim, by=algebra(total, instance(weighted_density, p=Lambda(u, p(u)), f=Lambda(u, f(u)))))


@theorem("the quotient of the densities", tags=[classical_means.CLOSED_FORM])
def ratio_of_densities(law: Law = _P, reference: Law = _Q) -> Proof:
    """Of two laws with densities p and q on the line, the first has the density p/q against the second."""
    p, q = declare("p", Reals), declare("q", Reals)
    first = given(ForAll(f, same(E(f(u), law), whole_line(weighed(p(u), f(u))))))
    second = given(ForAll(f, same(E(f(u), reference), whole_line(weighed(q(u), f(u))))))
    given(ForAll(u, And(p(u) >= 0, Implies(p(u) > 0, q(u) > 0))))
    ratio, event = If(q(u) > 0, p(u) / q(u), 0), predicate("A", Reals)
    claim = shows(
        And(AbsolutelyContinuous(law, reference), AlmostSurely(Eq(Density(law, reference), ratio), reference))
    )
    hit = Indicator(event(u))
    rewritten = equal_means(per_gaussian(weighed(q(u), hit * ratio), u), per_gaussian(weighed(p(u), hit), u))
    each = algebra(at_value(first, Lambda(u, hit)), at_value(second, Lambda(u, hit * ratio)), rewritten)
    events = step(ForAll(event, Eq(Pr(event(u), law), E(hit * ratio, reference))), by=each)
    return step(claim, by=[events, density_by_events(ratio, law, reference)])


_weight = partial_function("p", points)(x)
_tilted: Any = WithDensity(x, _weight, Q)


@theorem("the definition of the density")
def mean_by_density(variable: Variable, law: Law = _tilted) -> Proof:
    """Under the law with density p against Q, the mean of f is that of p·f under Q, if either is finite."""
    mean, product = E(variable, law), _weight * variable
    given(Defined(law), AlmostSurely(Defined(variable), Q), Or(Defined(mean), Defined(E(product, Q))))
    claim, guarded = shows(Eq(mean, E(product, Q))), weighed(_weight, variable)
    known = [AlmostSurely(_weight >= 0, Q), weighting(mean)]
    ways = [algebra(known, termwise(*sides, Q)) for sides in ((product, guarded), (guarded, product))]
    return step(claim, by=by_cases(Defined(mean), *ways))


@theorem("the definition of the density")
def own_weights(law: Law = _tilted) -> Proof:
    """That law does have the density p."""
    given(Defined(law))
    claim, hit = (
        shows(And(AbsolutelyContinuous(law, Q), AlmostSurely(Eq(Density(law, Q), _weight), Q))),
        Indicator(A(x)),
    )
    same = [AlmostSurely(_weight >= 0, Q), weighting(E(hit, law)), termwise(hit * _weight, weighed(_weight, hit), Q)]
    return step(claim, by=has_density(_weight, law, Q, A, Defined(E(hit, law)), same))
