"""The density of one product against another, and the divergences other than KL that follow from it."""

from symbounds.library.changes_of_law import has_density, reweight
from symbounds.library.entropy.arbitrary import *
from symbounds.library.entropy.comparisons import hellinger_by_densities
from symbounds.library.entropy.variation import below_halfway, tv_bound, tv_by_events, tv_range
from symbounds.library.independence import redraw, redraw_last
from symbounds.library.processes.products import (
    factor_parts,
    last_factor,
    no_factors,
    product_of_positives,
    product_sign,
    product_value,
)
from symbounds.library.sums import empty_sum, one_more_term
from symbounds.notation.symbolic.divergences import TV, ChiSquare, Renyi, SquaredHellinger, halfway
from symbounds.notation.symbolic.processes import Product
from symbounds.tactics.primitives import absolute_continuity, congruence, radon_nikodym, same_value, undrawn

PRODUCTS = "it needs two laws of as many coordinates, made by Independent"
_other_factor = kernel_of("nu", x, i)
_REFERENCE: Any = Independent(Z, _other_factor, n, index=i)
_F, _gain = partial_function("F", Integers, points.sequences), partial_function("a", Integers)
_A, _ratio = predicate("A", points.sequences), Density(factor, _other_factor)


def _so_far(term: Any, count: Any, sequence: Any = Z) -> Any:
    return Product(term.subs(x, sequence[i]), (i, 1, count))


@theorem("the definition of a product")
def _next_factor(u: Terms, indices: Range) -> Proof:
    longer, last_one = (i, m, n + 1), u.subs(i, n + 1)
    given(m <= n + 1, Defined(Product(u, indices) * last_one))
    claim = shows(Eq(Product(u, longer), Product(u, indices) * last_one))
    return step(claim, by=algebra(last_factor(u, longer)))


@theorem("independence")
def _grows(value: Map = _F, gain: Map = _gain, law: Law = sample) -> Proof:
    """The mean of F(k + 1) ≥ 0 over coordinate k + 1 is a(k + 1)·F(k)."""
    again, fresh, times = _F(k + 1, redrawn(Z, k + 1, x)), factor.given(k + 1), (k, 0, n - 1)
    equation = Eq(E(again, fresh), _gain(k + 1) * _F(k, Z))
    one = And(ForAll(x, again >= 0), equation)
    c = E(_F(0, Z), law)
    given(n >= 0, Defined(c), ForEach(ForAll(Z, one), times))

    def holds(count: Any) -> Any:
        return Eq(E(_F(count, Z), law), c * Product(_gain(i), (i, 1, count)))

    claim = shows(holds(n))
    base = algebra(no_factors(_gain(i), (i, 1, 0)))
    longer = [Defined(_gain(k + 1)), termwise(E(again, fresh), _gain(k + 1) * _F(k, Z), law, equation)]
    longer += [redraw_last(_F(k + 1, Z), k + 1, law), _next_factor(_gain(i), (i, 1, k))]
    each = step(holds(k), given=[k >= 0, k <= n], by=induction(k, 0, base=base, step=algebra(equation, longer)))
    return step(claim, by=choose(each, {k: n}))


@theorem("congruence")
def same_factors(u: Terms, v: Terms, indices: Range) -> Proof:
    """Products agree if their factors do."""
    given(ForEach(Eq(u, v), indices), Defined(Product(v, indices)))
    claim, sums = (
        shows(Eq(Product(u, indices), Product(v, indices))),
        zip(factor_parts(u), factor_parts(v), strict=True),
    )
    same = [termwise(ours, theirs, indices, Eq(u, v)) for ours, theirs in sums]
    return step(claim, by=algebra(product_value(u, indices), product_value(v, indices), same))


@theorem("the definition of a product", tags=["equation"])
def constant_product(c: Real, count: Integer = n) -> Proof:
    """Equal factors make a power."""
    given(n >= 0)
    claim, longer = (
        shows(Eq(Product(c, coordinates), c**n)),
        algebra(Eq(c ** (k + 1), c**k * c), _next_factor(c, (i, 1, k))),
    )
    each = step(
        Eq(Product(c, (i, 1, k)), c**k), given=k >= 0, by=induction(k, 0, algebra(no_factors(c, (i, 1, 0))), longer)
    )
    return step(claim, by=choose(each, {k: n}))


@theorem("the definition of a product")
def _factors_multiply(u: Terms, v: Terms, indices: Range = coordinates) -> Proof:
    def holds(count: Any) -> Any:
        return Eq(Product(u * v, (i, 1, count)), Product(u, (i, 1, count)) * Product(v, (i, 1, count)))

    given(n >= 0, ForEach(Defined(u * v), indices))
    claim, base = shows(holds(n)), algebra([no_factors(w, (i, 1, 0)) for w in (u, v, u * v)])
    longer = algebra(Defined((u * v).subs(i, k + 1)), [_next_factor(w, (i, 1, k)) for w in (u, v, u * v)])
    return step(claim, by=choose(step(holds(k), given=[k >= 0, k <= n], by=induction(k, 0, base, longer)), {k: n}))


@theorem("the definition of a product")
def _new_factor(term: Terms = g(i, x), count: Integer = k, sequence: Real = Z, point: Real = x) -> Proof:
    given(ForEach(ForAll(x, term >= 0), (i, 1, k + 1)), k >= 0)
    changed, earlier_ones = redrawn(Z, k + 1, x), _so_far(term, k)
    claim = shows(
        And(Eq(_so_far(term, k + 1, changed), earlier_ones * g(k + 1, x)), earlier_ones >= 0, g(k + 1, x) >= 0)
    )
    sign = step(earlier_ones >= 0, by=product_sign(g(i, Z[i]), (i, 1, k)))
    same = step(
        Eq(_so_far(term, k, changed), earlier_ones),
        by=algebra(sign, same_factors(g(i, changed[i]), g(i, Z[i]), (i, 1, k))),
    )
    last_one = [g(k + 1, x) >= 0, Eq(g(k + 1, changed[k + 1]), g(k + 1, x))]
    return step(claim, by=algebra(sign, same, last_one, last_factor(g(i, changed[i]), (i, 1, k + 1))))


@theorem("independence")
def mean_of_power(term: Terms = g(i, x), alpha: Real = ANY, law: Law = sample) -> Proof:
    """A power of a product of independent factors has the product of their moments for its mean."""
    moment = E(term**alpha, factor)
    given(n >= 0, alpha > 0, Defined(law), ForEach(And(ForAll(x, term >= 0), Defined(moment)), coordinates))
    claim = shows(Eq(E(_so_far(term, n) ** alpha, law), Product(moment, coordinates)))
    again, before = _so_far(term, k + 1, redrawn(Z, k + 1, x)) ** alpha, _so_far(term, k) ** alpha
    inside, (u, v) = [k >= 0, k <= n - 1], symbols("u v", real=True)
    powers = step(Eq((u * v) ** alpha, u**alpha * v**alpha), given=[u >= 0, v >= 0])
    apart = [_new_factor(term, k, Z, x), choose(powers, {u: _so_far(term, k), v: g(k + 1, x)})]
    split = step(And(again >= 0, Eq(again, before * g(k + 1, x) ** alpha)), given=inside, by=algebra(apart))
    mean = Eq(E(again, factor.given(k + 1)), moment.subs(i, k + 1) * before)
    one = [
        split,
        Defined(moment.subs(i, k + 1)),
        termwise(again, before * g(k + 1, x) ** alpha, factor.given(k + 1), split),
    ]
    each = step(
        ForEach(ForAll(Z, And(ForAll(x, again >= 0), mean)), (k, 0, n - 1)),
        by=algebra(have(ForAll(x, again >= 0), split), one),
    )
    start = termwise(_so_far(term, 0) ** alpha, 1, law, no_factors(g(i, Z[i]), (i, 1, 0)))
    return step(claim, by=algebra(each, start, _grows(Lambda((k, Z), before), Lambda(i, moment), law)))


def _mixed(count: Any, drawn: Any = Z, rest: Any = ghost) -> Any:
    """The sequence whose coordinates after `count`, up to n, come from a second sample."""
    return Sequence(j, If(And(j > count, j <= n), rest[j], drawn[j]))


def _chance(count: Any, drawn: Any = Z) -> Any:
    return Pr(_A(_mixed(count, drawn)), sample.of(ghost))


@theorem("the definition of independence")
def _both_ends(first: Law = sample, second: Law = _REFERENCE, event: Map = _A) -> Proof:
    """Two samples agree at the coordinates that neither draws."""
    given(Defined(first), Defined(second))
    twin, third = first.of(ghost), second.of(points.sequence("Z''"))
    start = Eq(E(_chance(0), second), Pr(_A(Z), first))
    end = ForAll(Z, Eq(_chance(n), Indicator(_A(Z))))
    claim = shows(And(start, end))
    outside = [Implies(Or(j < 1, j > n), Eq(sequence[j], third.variables[0][0])) for sequence in (Z, ghost)]
    sure = [
        AlmostSurely(AlmostSurely(ForAll(j, each), law), third)
        for each, law in zip(outside, (second, twin), strict=True)
    ]
    known = step(And(*sure), by=outright(undrawn(second, second), undrawn(first, second)))
    equal = termwise(
        Indicator(_A(_mixed(0))), Indicator(_A(ghost)), second * twin, same_value(_A(_mixed(0)), _A(ghost))
    )
    mean = algebra(is_chance(_A(ghost), twin), termwise(Pr(_A(ghost), twin), Pr(_A(ghost), twin), second), equal)
    begun = step(start, by=outright(regardless(step(AlmostSurely(start, third), by=[known, mean]))))
    ended = termwise(Indicator(_A(_mixed(n))), Indicator(_A(Z)), twin, same_value(_A(_mixed(n)), _A(Z)))
    return step(claim, by=outright(begun, have(end, algebra(ended))))


@theorem("independence")
def _passes(law: Law = sample, event: Map = _A, count: Integer = k, sequence: Real = Z) -> Proof:
    """A coordinate that is drawn from the second sample's law may as well be that sample's."""
    given(Defined(law), k >= 0, k <= n - 1)
    changed, fresh, twin = redrawn(Z, k + 1, x), factor.given(k + 1), law.of(ghost)
    claim = shows(Eq(E(_chance(k + 1, changed), fresh), _chance(k)))
    ours, theirs = _A(_mixed(k + 1, changed)), _A(_mixed(k, rest=redrawn(ghost, k + 1, x)))
    alike = termwise(Indicator(ours), Indicator(theirs), fresh * twin, same_value(ours, theirs))
    return step(claim, by=algebra(is_chance(_A(_mixed(k)), twin), redraw(_chance(k), k + 1), alike))


@theorem("the density of a product", misuse=PRODUCTS)
def product_density(first: Law = sample, second: Law = _REFERENCE) -> Proof:
    """Densities of independent coordinates multiply. The coordinates pass from one law to the other in turn."""
    given(n >= 0, ForEach(AbsolutelyContinuous(factor, _other_factor), coordinates))
    whole, fresh, own = _so_far(_ratio, n), factor.given(k + 1), _other_factor.given(k + 1)
    claim = shows(And(AbsolutelyContinuous(first, second), AlmostSurely(Eq(Density(first, second), whole), second)))
    below = AbsolutelyContinuous(factor, _other_factor)
    laws = algebra(below, absolute_continuity(factor, _other_factor))
    factors = step(ForEach(And(Defined(factor), Defined(_other_factor)), coordinates), by=laws)
    exist = step(And(Defined(first), Defined(second)), by=factors)
    signs = step(ForEach(ForAll(x, _ratio >= 0), coordinates), by=[below, radon_nikodym(E(1, factor), _other_factor)])
    changed, inside, r = redrawn(Z, k + 1, x), [k >= 0, k <= n - 1], _ratio.subs(i, k + 1)
    later, before = _chance(k + 1, changed), _so_far(_ratio, k)
    again = _so_far(_ratio, k + 1, changed) * later
    parts = [exist, signs, _new_factor(_ratio, k, Z, x), is_chance(_A(_mixed(k + 1, changed)), first.of(ghost))]
    split = step(And(again >= 0, Eq(again, before * (later * r)), later >= 0), given=inside, by=algebra(parts))
    moved = [
        _passes(first, _A, k, Z),
        have(AlmostSurely(Defined(later), own), split),
        reweight(E(later, fresh), own, backwards=False),
    ]
    one = [exist, have(ForAll(x, again >= 0), split), split, moved, termwise(again, before * (later * r), own, split)]
    mean = And(ForAll(x, again >= 0), Eq(E(again, own), 1 * (before * _chance(k))))
    each = step(ForEach(ForAll(Z, mean), (k, 0, n - 1)), by=algebra(one))
    start = termwise(before.subs(k, 0) * _chance(0), _chance(0), second, no_factors(_ratio.subs(x, Z[i]), (i, 1, 0)))
    end = agreeing(
        Indicator(_A(Z)) * whole,
        whole * _chance(n),
        second,
        Defined(whole * _chance(n)),
        Eq(_chance(n), Indicator(_A(Z))),
    )
    ones = step(Eq(Product(1, coordinates), 1), by=algebra(constant_product(1, n)))
    grown = [_both_ends(first, second, _A), start, _grows(Lambda((k, Z), before * _chance(k)), Lambda(i, 1), second)]
    weighs = step(Eq(Pr(_A(Z), first), E(Indicator(_A(Z)) * whole, second)), by=algebra(exist, each, ones, grown, end))
    return step(claim, by=algebra(factors, has_density(whole, first, second, _A, weighs)))


@theorem("the density of a product")
def moments_multiply(first: Law = sample, second: Law = _REFERENCE, alpha: Real = ANY) -> Proof:
    """The moments of the densities of independent coordinates multiply."""
    moment, r = E(_ratio**alpha, _other_factor), Density(first, second)
    given(n >= 0, alpha > 0, ForEach(Defined(moment), coordinates))
    claim = shows(Eq(E(r**alpha, second), Product(moment, coordinates)))
    continuous = step(ForEach(AbsolutelyContinuous(factor, _other_factor), coordinates))
    known = [product_density(first, second), mean_of_power(_ratio, alpha, second)]
    return step(
        claim,
        by=algebra(
            continuous,
            known,
            agreeing(r**alpha, _so_far(_ratio, n) ** alpha, second, congruence(r**alpha, _so_far(_ratio, n) ** alpha)),
        ),
    )


@theorem("the tensorization of the divergence", misuse=PRODUCTS)
def renyi_tensorization(first: Law = sample, second: Law = _REFERENCE, alpha: Real = ANY) -> Proof:
    """The Rényi divergences of independent coordinates add up."""
    each, moment = Renyi(factor, _other_factor, alpha), E(_ratio**alpha, _other_factor)
    given(n >= 0, alpha > 1, ForEach(Defined(each), coordinates))
    claim = shows(Eq(Renyi(first, second, alpha), Sum(each, coordinates)))
    logs = And(moment > 0, Eq(each, log(moment) / (alpha - 1)))
    known = step(ForEach(logs, coordinates), by=algebra(Defined(each)))
    total = [termwise(log(moment), (alpha - 1) * each, coordinates, logs), product_of_positives(moment, coordinates)]
    return step(claim, by=algebra(known, moments_multiply(first, second, alpha), total))


def _equal_factors(first: Any, second: Any, *by: Any) -> Any:
    return [have(ForEach(Eq(first, second), coordinates), by), same_factors(first, second, coordinates)]


@theorem("the tensorization of the divergence", misuse=PRODUCTS)
def chi_square_tensorization(first: Law = sample, second: Law = _REFERENCE) -> Proof:
    """Over independent coordinates, 1 + χ² multiplies."""
    each, r, two = ChiSquare(factor, _other_factor), Density(first, second), Symbol("alpha", real=True)
    given(n >= 0, ForEach(Defined(each), coordinates))
    claim = shows(Eq(1 + ChiSquare(first, second), Product(1 + each, coordinates)))
    own, whole = ((ratio**two).subs(two, 2) for ratio in (_ratio, r))
    one = algebra(Defined(each), termwise(own, _ratio**2, _other_factor))
    same = _equal_factors(1 + each, E(own, _other_factor), one)
    return step(claim, by=algebra(same[0], moments_multiply(first, second, 2), same[1], termwise(r**2, whole, second)))


@theorem("the tensorization of the divergence", misuse=PRODUCTS)
def hellinger_tensorization(first: Law = sample, second: Law = _REFERENCE) -> Proof:
    """Over independent coordinates, the affinity 1 − H²/2 multiplies."""
    each, middle = SquaredHellinger(factor, _other_factor), halfway(factor, _other_factor)
    given(n >= 0, ForEach(And(Defined(factor), Defined(_other_factor)), coordinates))
    claim = shows(Eq(1 - SquaredHellinger(first, second) / 2, Product(1 - each / 2, coordinates)))
    base, half = Independent(Z, middle, n, index=i), Symbol("alpha", real=True)
    p, q = (Density(own, middle) for own in (factor, _other_factor))
    own, whole = ((ratio**half).subs(half, Rational(1, 2)) for ratio in (p * q, _so_far(p * q, n)))
    below = And(AbsolutelyContinuous(factor, middle), AbsolutelyContinuous(_other_factor, middle))
    dominated = step(ForEach(below, coordinates), by=algebra(below_halfway(factor, _other_factor)))
    one = [below, hellinger_by_densities(factor, _other_factor, middle), termwise(own, sqrt(p * q), middle)]
    same = _equal_factors(1 - each / 2, E(own, middle), algebra(one))
    densities = [
        product_density(first, base),
        product_density(second, base),
        hellinger_by_densities(first, second, base),
    ]
    joined = _factors_multiply(p.subs(x, Z[i]), q.subs(x, Z[i]), coordinates)
    root = termwise(sqrt(Density(first, base) * Density(second, base)), whole, base, joined)
    return step(
        claim, by=algebra(dominated, same[0], densities, mean_of_power(p * q, Rational(1, 2), base), same[1], root)
    )


@theorem("the triangle inequality", misuse=PRODUCTS)
def tv_tensorization(first: Law = sample, second: Law = _REFERENCE) -> Proof:
    """The distance between two products is at most the sum of those between their coordinates."""
    each, fresh, own = TV(factor, _other_factor), factor.given(k + 1), _other_factor.given(k + 1)
    given(n >= 0, Defined(first), Defined(second))
    claim, total = shows(TV(first, second) <= Sum(each, coordinates)), Sum(each, (i, 1, k))
    changed, twin = redrawn(Z, k + 1, x), first.of(ghost)
    later, hybrid = _chance(k + 1, changed), E(_chance(k), second)
    unit = [
        have(AlmostSurely(within(0, later, 1), law), is_chance(_A(_mixed(k + 1, changed)), twin))
        for law in (fresh, own)
    ]
    close = algebra(unit, _passes(first, _A, k, Z), tv_bound(later, fresh, own, 0, 1), sandwich(0, later, 1, own))
    near = within(_chance(k) - TV(fresh, own), E(later, own), 1)
    moved = sandwich(_chance(k) - TV(fresh, own), E(later, own), 1, second, have(near, close))
    longer = [tv_range(fresh, own), moved, redraw_last(_chance(k + 1), k + 1, second), one_more_term(each, (i, 1, k))]
    base = algebra(_both_ends(first, second, _A), empty_sum(each, (i, 1, 0)))
    so_far = step(Pr(_A(Z), first) - hybrid <= total, given=[k >= 0, k <= n], by=induction(k, 0, base, algebra(longer)))
    end = termwise(Indicator(_A(Z)), _chance(n), second, Eq(_chance(n), Indicator(_A(Z))))
    gap = Pr(_A(Z), first) - Pr(_A(Z), second) <= Sum(each, coordinates)
    every = step(ForAll(_A, gap), by=algebra(choose(so_far, {k: n}), _both_ends(first, second, _A), end))
    return step(claim, by=algebra(every, tv_by_events(first, second, Sum(each, coordinates))))
