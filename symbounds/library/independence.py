"""Functions of independent coordinates: drawing one again, and the moments of a sum."""

from typing import Literal

from symbounds.library.arbitrary import *
from symbounds.library.expectations import mean_at_point
from symbounds.library.moments import variance_affine
from symbounds.library.sums import empty_sum, one_more_term
from symbounds.notation.symbolic.distributions import mixed
from symbounds.tactics.primitives import disintegration, independence, integrability

F, h = partial_function("F", points.sequences), partial_function("h", Integers)
INDEPENDENT = "the law must be that of independent coordinates, as made by Independent"
SEPARATE = "this is not a sum of independent terms, each of which depends on its own coordinate alone"


@theorem("independence", misuse=INDEPENDENT)
def redraw(expression: Real = E(F(Z), sample), index: Integer = k) -> Proof:
    """A mean does not change when one coordinate is drawn again, if either side converges absolutely."""
    again, fresh = F(redrawn(Z, k, x)), factor.given(k)
    given(k >= 1, k <= n, Defined(sample), Or(Defined(expression), Defined(E(Abs(again), fresh * sample))))
    claim = shows(And(Eq(expression, E(again, fresh * sample)), Defined(E(Abs(again), fresh * sample))))
    rules = [independence(E(f, sample), k) for f in (F(Z), Abs(F(Z)))]
    swaps = [tonelli(E(f, sample * fresh), fresh) for f in (Abs(again), again)]
    forward = step(claim, given=Defined(expression), by=[integrability(expression), rules, swaps])
    finite = have(Defined(expression), algebra(tonelli(E(Abs(again), fresh * sample), sample), rules[0]))
    return step(claim, by=by_cases(Defined(expression), forward, [finite, forward]))


Stages = Literal["image", "marginal", "point", "coordinate"]
_f = partial_function("f", outputs)(y)


def _value(law: Any, of: Stages) -> Any:
    return outputs.point("y'") if of == "point" else variable_of("Y", *law.variables, to=outputs)


def _last_stage(law: Any, of: Stages) -> Any:
    """The law of y, given all that is drawn before it."""
    return kernel_of("K", y, *law.variables) if of == "marginal" else Dirac(y, _value(law, of))


def _mixture(draws: Any, kernel: Any) -> Any:
    return Measure(((kernel.draws[0][0], mixed(draws, kernel.term)),))


def _whole_mean(law: Any, of: Stages) -> Any:
    return E(F(Z), sample) if of == "coordinate" else E(_f, _mixture(law.draws, _last_stage(law, of)))


@theorem("the tower rule", misuse="it needs an expectation under a law made with Marginal or Law, or a coordinate")
def tower(expression: Mean = _whole_mean, coordinate: Integer = k, *, law: Law, of: Stages) -> Proof:
    """E X = E E[X | the rest]: a marginal law is drawn in its stages, or one independent coordinate is drawn first.

    Either side must converge absolutely.
    """
    if of == "coordinate":
        again, joint = F(redrawn(Z, k, x)), factor.given(k) * sample
        given(k >= 1, k <= n, Defined(sample), Or(Defined(expression), Defined(E(Abs(again), joint))))
        return step(
            shows(Eq(expression, E(again, joint)), besides=[Defined(E(Abs(again), joint))]), by=redraw(expression, k)
        )
    kernel, draws = _last_stage(law, of), () if of == "point" else law.draws

    def in_stages(f: Any, draws: Any) -> Any:
        inner = E(f, kernel) if of == "marginal" else f.subs(y, _value(law, of))
        return E(inner, Measure(draws)) if draws else inner

    def unfolded(draws: Any) -> list[Any]:
        return [Eq(E(f, _mixture(draws, kernel)), in_stages(f, draws)) for f in (_f, Abs(_f))]

    given(Or(Defined(expression), Defined(in_stages(Abs(_f), draws))))
    claim = shows(unfolded(draws)[0], besides=unfolded(draws)[1:])
    if of == "point":
        return step(claim, by=algebra([mean_at_point(f, kernel) for f in (_f, Abs(_f))]))
    first, rest, size = Measure(draws[:1]), _mixture(draws[1:], kernel), E(Abs(_f), _mixture(draws, kernel))
    each: Any = (
        [] if rest == kernel and of == "marginal" else have(And(*unfolded(draws[1:])), algebra(tower(E(_f, rest))))
    )
    split = [integrability(expression), disintegration(expression), disintegration(size)]
    onwards = [termwise(in_stages(f, draws[1:]), E(f, rest), first, each) for f in (_f, Abs(_f))]
    forward = step(claim, given=Defined(expression), by=algebra(split, onwards))
    backward = algebra(termwise(E(Abs(_f), rest), in_stages(Abs(_f), draws[1:]), first, each), split[1])
    return step(claim, by=by_cases(Defined(expression), forward, [have(Defined(expression), backward), forward]))


@theorem("independence")
def redraw_last(whole: Variable, index: Integer = k, law: Law = sample) -> Proof:
    again, joint = whole.subs(Z, redrawn(Z, k, x)), sample * factor.given(k)
    given(k >= 1, k <= n, AlmostSurely(again >= 0, joint), Defined(E(again, joint)))
    claim = shows(Eq(E(whole, law), E(again, joint)))
    return step(claim, by=algebra(termwise(Abs(again), again, joint), independence(E(whole, law), k)))


@theorem("independence")
def redraw_bound(whole: Variable, bound: Variable, index: Integer = k, law: Law = sample) -> Proof:
    """A bound on the mean over one coordinate, given the others, bounds the mean of what is not negative."""
    again, fresh = whole.subs(Z, redrawn(Z, k, x)), factor.given(k)
    given(k >= 1, k <= n, AlmostSurely(again >= 0, law * fresh), AlmostSurely(E(again, fresh) <= bound, law))
    given(Defined(E(bound, law)))
    claim = shows(E(whole, law) <= E(bound, law))
    below = sandwich(0, E(again, fresh), bound, law, sandwich(0, again, again, fresh))
    return step(claim, by=algebra(below, redraw_last(whole, k, law)))


def new_last_term() -> Any:
    """The first k terms do not see the coordinate k + 1."""
    changed = redrawn(Z, k + 1, x)
    same = [termwise(g(i, changed[i]), g(i, Z[i]), (i, 1, k)), Eq(g(k + 1, changed[k + 1]), g(k + 1, x))]
    split = Eq(first_terms(k + 1, changed), first_terms(k) + g(k + 1, x))
    return have(split, algebra(same, one_more_term(g(i, changed[i]), (i, 1, k))))


@theorem("linearity", misuse=SEPARATE)
def mean_of_sum(total: Variable = first_terms(m), law: Law = sample) -> Proof:
    """The mean of a sum of functions of separate coordinates is the sum of their means."""
    each, term = E(g(i, x), factor), E(g(i, Z[i]), law)
    given(m <= n, ForEach(Defined(each), (i, 1, m)), Defined(law))
    claim = shows(Eq(E(total, law), Sum(each, (i, 1, m))))
    return step(claim, by=algebra(termwise(term, each, (i, 1, m)), tonelli(Sum(term, (i, 1, m)), law)))


@theorem("independence")
def moment_of_sum(term: Terms = g(i, x), exponent: Terms = h(i), count: Integer = m, law: Law = sample) -> Proof:
    """The exponential moment of a sum of independent terms is at most the product of their bounds."""

    def bound(count: Any) -> Any:
        return E(exp(first_terms(count)), law) <= exp(Sum(exponent, (i, 1, count)))

    one = E(exp(term), factor) <= exp(exponent)
    given(m <= n, ForEach(one, (i, 1, m)), Defined(law))
    claim = shows(bound(m))
    nothing = termwise(exp(first_terms(k)), 1, law, empty_sum(g(i, Z[i]), (i, 1, k)))
    empty = step(bound(k), given=k <= 0, by=algebra(nothing, empty_sum(exponent, (i, 1, k))))
    earlier_terms, fresh = exp(first_terms(k)), factor.given(k + 1)
    again = exp(first_terms(k + 1, redrawn(Z, k + 1, x)))
    split = have(AlmostSurely(Eq(again, earlier_terms * exp(g(k + 1, x))), law * fresh), new_last_term())
    averaged = algebra(termwise(again, earlier_terms * exp(g(k + 1, x)), fresh))
    longer = [
        one.subs(i, k + 1),
        split,
        have(AlmostSurely(E(again, fresh) <= exp(h(k + 1)) * earlier_terms, law), averaged),
        algebra(
            termwise(exp(h(k + 1)) * earlier_terms, exp(h(k + 1)) * earlier_terms, law),
            redraw_bound(exp(first_terms(k + 1)), exp(h(k + 1)) * earlier_terms, k + 1, law),
            one_more_term(exponent, (i, 1, k)),
        ),
    ]
    each = step(bound(k), given=[k >= 0, k <= m], by=induction(k, 0, base=choose(empty, {k: 0}), step=longer))
    return step(claim, by=by_cases(m >= 0, choose(each, {k: m}), choose(empty, {k: m})))


@theorem("independence", misuse=SEPARATE)
def independent_sum(premise: Premise, law: Law = sample, *, any_bound: bool = False) -> Proof:
    """Bounds on the exponential moments of independent terms multiply."""
    exponent = log(h(i)) if any_bound else h(i)
    premise(ForEach(E(exp(g(i, x)), factor) <= (h(i) if any_bound else exp(h(i))), coordinates))
    given(m <= n, Defined(law))
    claim = shows(E(exp(first_terms(m)), law) <= exp(Sum(exponent, (i, 1, m))))
    return step(claim, by=moment_of_sum(g(i, x), exponent, m, law))


@theorem("independence")
def centred_moment(term: Terms = g(i, x), exponent: Terms = h(i), count: Integer = m, law: Law = sample) -> Proof:
    """Bounds on the centred exponential moments of independent terms multiply."""
    mean, total = E(term, factor), first_terms(m)
    given(m <= n, ForEach(E(exp(rate * (term - mean)), factor) <= exp(exponent), (i, 1, m)), Defined(law))
    moment = exp(rate * (total - E(total, law)))
    claim = shows(E(moment, law) <= exp(Sum(exponent, (i, 1, m))))
    summand = rate * (g(i, Z[i]) - mean)
    linear = termwise(summand, rate * g(i, Z[i]) - rate * mean, (i, 1, m))
    same = termwise(moment, exp(Sum(summand, (i, 1, m))), law, linear)
    return step(claim, by=algebra(mean_of_sum(total, law), moment_of_sum(rate * (term - mean), exponent, m, law), same))


@theorem("independence")
def _square_of_sum(term: Terms = g(i, x), count: Integer = m, law: Law = sample) -> Proof:
    """Draw the last coordinate again, and the cross term has mean zero."""
    square = E(term**2, factor)

    def adds_up(count: Any) -> Any:
        return Eq(E(first_terms(count) ** 2, law), Sum(square, (i, 1, count)))

    one = And(Eq(E(term, factor), 0), Defined(square))
    given(m <= n, ForEach(one, (i, 1, m)), Defined(law))
    claim = shows(adds_up(m))
    nothing = termwise(first_terms(k) ** 2, 0, law, empty_sum(g(i, Z[i]), (i, 1, k)))
    empty = step(adds_up(k), given=k <= 0, by=algebra(nothing, empty_sum(square, (i, 1, k))))
    S, new, fresh = first_terms(k), g(k + 1, x), factor.given(k + 1)
    again = first_terms(k + 1, redrawn(Z, k + 1, x)) ** 2
    expanded = termwise(again, S**2 + 2 * S * new + new**2, fresh)
    longer = [
        one.subs(i, k + 1),
        have(AlmostSurely(Eq(again, (S + new) ** 2), law * fresh), new_last_term()),
        algebra(
            termwise(E(again, fresh), S**2 + E(new**2, fresh), law, expanded),
            redraw_last(first_terms(k + 1) ** 2, k + 1, law),
            one_more_term(square, (i, 1, k)),
        ),
    ]
    each = step(adds_up(k), given=[k >= 0, k <= m], by=induction(k, 0, base=choose(empty, {k: 0}), step=longer))
    return step(claim, by=by_cases(m >= 0, choose(each, {k: m}), choose(empty, {k: m})))


@theorem("independence", misuse=SEPARATE)
def variance_of_sum(total: Variable, law: Law = sample, *, a: Real, b: Real) -> Proof:
    """The variances of independent terms add, and so do their means. The sum may be scaled and shifted."""
    S, mean, spread = first_terms(m), E(g(i, x), factor), Var(g(i, x), factor)
    given(AlmostSurely(Eq(total, a * S + b), law), m <= n, ForEach(Defined(spread), (i, 1, m)), Defined(law))
    means, spreads = Sum(mean, (i, 1, m)), Sum(spread, (i, 1, m))
    claim = shows(And(Eq(E(total, law), a * means + b), Eq(Var(total, law), a**2 * spreads)))
    centred, summand = g(i, x) - mean, g(i, Z[i]) - mean
    zero = have(ForEach(Eq(E(centred, factor), 0), (i, 1, m)), termwise(centred, centred, factor))
    same = termwise((S - E(S, law)) ** 2, Sum(summand, (i, 1, m)) ** 2, law, termwise(summand, summand, (i, 1, m)))
    plain = [zero, _square_of_sum(centred, m, law), mean_of_sum(S, law), same]
    return step(claim, by=algebra(plain, termwise(total, a * S + b, law), variance_affine(total, S, law, a=a, b=b)))


A = predicate("A", Integers, points)


@theorem("independence")
def _all_happen(count: Integer = k, law: Law = sample, event: Terms = A(i, x), exponent: Terms = h(i)) -> Proof:
    def so_far(count: Any, sequence: Any = Z) -> Any:
        return Indicator(ForEach(A(i, sequence[i]), (i, 1, count)))

    one = Pr(event, factor) <= exp(exponent)
    given(k >= 0, k <= n, ForEach(one, coordinates), Defined(law))
    claim = shows(E(so_far(k), law) <= exp(Sum(exponent, (i, 1, k))))
    changed, fresh, chance = redrawn(Z, k + 1, x), factor.given(k + 1), exp(h(k + 1))
    all_hold = ForEach(A(i, changed[i]), (i, 1, k + 1))
    earlier_ones = have(ForEach(A(i, Z[i]), (i, 1, k)), A(i, changed[i]))
    implied = have(
        Implies(all_hold, And(ForEach(A(i, Z[i]), (i, 1, k)), A(k + 1, x))), earlier_ones, A(k + 1, changed[k + 1])
    )
    averaged = algebra(sandwich(0, so_far(k + 1, changed), so_far(k) * Indicator(A(k + 1, x)), fresh, implied))
    longer = [
        one.subs(i, k + 1),
        have(AlmostSurely(E(so_far(k + 1, changed), fresh) <= chance * so_far(k), law), averaged),
        algebra(
            termwise(chance * so_far(k), chance * so_far(k), law),
            redraw_bound(so_far(k + 1), chance * so_far(k), k + 1, law),
            one_more_term(exponent, (i, 1, k)),
        ),
    ]
    none = algebra(sandwich(0, so_far(0), 1, law), empty_sum(exponent, (i, 1, 0)))
    return step(claim, by=induction(k, 0, base=none, step=longer))


@theorem("independence", misuse="the premise must bound the probability of an event about one coordinate")
def independent_events(premise: Premise, law: Law = sample, event: Event = ANY, *, may_be_zero: bool = False) -> Proof:
    """An event that needs independent events all to happen is as rare as their product. log p ≤ p − 1."""
    exponent, all_hold = h(i) - 1 if may_be_zero else log(h(i)), ForEach(A(i, Z[i]), coordinates)
    premise(ForEach(Pr(A(i, x), factor) <= h(i), coordinates))
    given(n >= 0, ForEach(Defined(exponent), coordinates), AlmostSurely(Implies(event, all_hold), law), Defined(law))
    claim = shows(Pr(event, law) <= exp(Sum(exponent, coordinates)))
    implied = sandwich(0, Indicator(event), Indicator(all_hold), law)
    return step(claim, by=algebra(_all_happen(n, law, A(i, x), exponent), implied))
