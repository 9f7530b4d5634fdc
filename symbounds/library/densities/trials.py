"""Sums of independent variables in [0, 1] against the binomial law, and Maurer's moment bound."""

from symbounds.library.arbitrary import *
from symbounds.library.densities.masses import chance, one_more_trial, over_trials, p, small_p_values
from symbounds.library.independence import new_last_term, redraw_bound, redraw_last
from symbounds.library.routine.known_sums import inverse_roots_below
from symbounds.library.routine.reindexing import reverse_sum, split_sum
from symbounds.library.subgaussian import exp_below_chord
from symbounds.library.sums import empty_sum, one_more_term
from symbounds.notation.symbolic.suprema import Minimum
from symbounds.tactics.choices import at_value
from symbounds.tactics.primitives import congruence

f, t = partial_function("f", Reals), Symbol("t", real=True)
TRIALS = "it needs a function of a sum of independent terms, one for each coordinate of the sample"


@theorem("induction on the trials")
def _trial_by_trial(
    function: Map = f, total: Variable = first_terms(n), law: Law = sample, p: Real = p, *, exact: bool = False
) -> Proof:
    related, term = (Eq if exact else Le), g(i, x)

    def so_far(count: Any, start: Any = t) -> Any:
        return related(E(f(start + first_terms(count)), law), over_trials(f(start + i), count))

    def everywhere(count: Any) -> Any:
        return ForAll(t, Implies(within(0, t, n - count), so_far(count)))

    one = Implies(within(0, t, n - 1), related(E(f(t + term), factor), (1 - p) * f(t) + p * f(t + 1)))
    given(n >= 0, p >= 0, p <= 1, Defined(law), ForEach(AlmostSurely(within(0, term, 1), factor), coordinates))
    given(ForAll(t, Implies(within(0, t, n), f(t) >= 0)), ForEach(ForAll(t, one), coordinates))
    claim, S = shows(so_far(n, 0)), first_terms(k)
    only_term = chance(0, i) * f(t + i)
    nothing = [empty_sum(g(i, Z[i]), (i, 1, 0)), congruence(f(t + first_terms(0)), f(t)), f(t) >= 0]
    first = [f(t) >= 0, f(t + 0) >= 0, termwise(f(t + first_terms(0)), f(t), law, nothing)]
    first += [empty_sum(only_term, (i, 0, -1)), one_more_term(only_term, (i, 0, -1))]
    base = step(everywhere(0), by=algebra(first))
    inside, fresh = [k >= 0, k < n, within(0, t, n - (k + 1))], factor.given(k + 1)
    again, mixed = f(t + first_terms(k + 1, redrawn(Z, k + 1, x))), (1 - p) * f(t + S) + p * f(t + 1 + S)
    ranged = step(
        AlmostSurely(within(0, S, k), law), given=inside[:2], by=algebra(sandwich(0, g(i, Z[i]), 1, (i, 1, k)))
    )
    new = [AlmostSurely(within(0, term, 1), factor).subs(i, k + 1), ForAll(t, one).subs(i, k + 1)]
    own = step(And(*new), given=inside[:2])
    plain = f(t + S + g(k + 1, x))
    same = algebra(new_last_term(), congruence(again, plain), plain >= 0)
    split = step(AlmostSurely(And(Eq(again, plain), again >= 0), law * fresh), given=inside, by=[ranged, own, same])
    chord = algebra(at_value(new[1], t + S), termwise(again, plain, fresh))
    averaged = step(AlmostSurely(related(E(again, fresh), mixed), law), given=inside, by=[ranged, own, split, chord])
    whole = f(t + first_terms(k + 1))
    if exact:
        drawn = [termwise(E(again, fresh), mixed, law), redraw_last(whole, k + 1, law)]
    else:
        drawn = [termwise(mixed, mixed, law), redraw_bound(whole, mixed, k + 1, law)]
    earlier_ones = [have(so_far(k, start), algebra(at_value(everywhere(k), start))) for start in (t, t + 1)]
    values = have(ForEach(Defined(f(t + i)), (i, 0, k + 1)), f(t + i) >= 0)
    reasons = algebra(earlier_ones, split, averaged, drawn, values, one_more_trial(f(t + i), (i, 0, k), p))
    longer = step(so_far(k + 1), given=[*inside, everywhere(k)], by=reasons)
    cases = induction(k, 0, base=base, step=algebra(longer))
    each = step(everywhere(k), given=[k >= 0, k <= n], by=outright(cases))
    return step(claim, by=algebra(choose(each, {k: n, t: 0})))


@theorem("the comparison with coin tosses", misuse=TRIALS)
def below_binomial(
    function: Map = f, total: Variable = first_terms(n), law: Law = sample, p: Real = p, *, Y: Variable
) -> Proof:
    """A convex function of a sum of variables in [0, 1] with mean p has its greatest mean if they are coin tosses."""
    term, w = g(i, x), Symbol("w", real=True)
    chord = Implies(And(within(0, t, n - 1), within(0, w, 1)), f(t + w) <= (1 - w) * f(t) + w * f(t + 1))
    given(n >= 1, Defined(law), ForEach(AlmostSurely(within(0, term, 1), factor), coordinates))
    given(ForEach(Eq(E(term, factor), p), coordinates), ForAll(t, Implies(within(0, t, n), f(t) >= 0)))
    convex = given(ForAll((t, w), chord))
    given(AlmostSurely(Eq(Y, f(total)), law))
    claim = shows(E(Y, law) <= over_trials(f(i), n))
    mean = [Eq(E(term, factor), p).subs(i, 1), AlmostSurely(within(0, term, 1), factor).subs(i, 1)]
    chances = step(within(0, p, 1), by=[mean, sandwich(0, g(1, x), 1, factor.given(1))])
    one = Implies(within(0, t, n - 1), E(f(t + term), factor) <= (1 - p) * f(t) + p * f(t + 1))
    line = sandwich(0, f(t + term), f(t) + (f(t + 1) - f(t)) * term, factor, choose(convex, {w: term}))
    sure = AlmostSurely(within(0, term, 1), factor)
    each = step(
        ForEach(ForAll(t, one), coordinates), by=algebra(f(t) >= 0, f(t + 1) >= 0, sure, Eq(E(term, factor), p), line)
    )
    return step(
        claim, by=algebra(chances, each, _trial_by_trial(f, total, law, p, exact=False), termwise(Y, f(total), law))
    )


@theorem("the binomial law", misuse=TRIALS)
def binomial_count(
    function: Map = f, total: Variable = first_terms(n), law: Law = sample, p: Real = p, *, Y: Variable
) -> Proof:
    """A sum of n independent variables that are 1 with probability p, and otherwise 0, has the binomial law."""
    term = g(i, x)
    sure = AlmostSurely(Or(Eq(term, 0), Eq(term, 1)), factor)
    given(
        n >= 0, p >= 0, p <= 1, Defined(law), ForEach(sure, coordinates), ForEach(Eq(E(term, factor), p), coordinates)
    )
    given(ForAll(t, Implies(within(0, t, n), f(t) >= 0)), AlmostSurely(Eq(Y, f(total)), law))
    claim = shows(Eq(E(Y, law), over_trials(f(i), n)))
    one = Implies(within(0, t, n - 1), Eq(E(f(t + term), factor), (1 - p) * f(t) + p * f(t + 1)))
    ends = [congruence(f(t + term), f(t)), congruence(f(t + term), f(t + 1))]
    line = termwise(f(t + term), f(t) + (f(t + 1) - f(t)) * term, factor, ends)
    each = step(
        ForEach(ForAll(t, one), coordinates), by=algebra(f(t) >= 0, f(t + 1) >= 0, sure, Eq(E(term, factor), p), line)
    )
    return step(claim, by=algebra(each, _trial_by_trial(f, total, law, p, exact=True), termwise(Y, f(total), law)))


def maurer_sum(trials: Any) -> Any:
    """ξ(n), the sum over k of the chance of k successes when each has probability k/n."""
    return Sum(chance(trials, i, i / trials), (i, 0, trials))


@theorem("Stirling's formula")
def _inner_term(n: Integer, k: Integer) -> Proof:
    given(k >= 1, k <= n - 1)
    claim, root = (
        shows(chance(n, k, k / n) <= 2 / (5 * sqrt(k)) + 2 / (5 * sqrt(n - k))),
        sqrt(n / (2 * pi * k * (n - k))),
    )
    stirling, halves = step(chance(n, k, k / n) <= root), step(root <= 2 / (5 * sqrt(k)) + 2 / (5 * sqrt(n - k)))
    return step(claim, by=algebra(stirling, halves))


@theorem("Stirling's formula")
def maurer_sum_bound(n: Integer) -> Proof:
    """ξ(n) ≤ 2√n. The end terms are 1, and term k of the others is at most (2/5)(1/√k + 1/√(n − k))."""
    given(n >= 1)
    claim, term, inner = shows(maurer_sum(n) <= 2 * sqrt(n)), chance(n, i, i / n), (i, 1, n - 1)
    ends = step(
        Eq(maurer_sum(n), 2 + Sum(term, inner)),
        by=algebra(split_sum(term, (i, 0, n - 1), 0), Eq(Sum(term, (i, 0, 0)), 1), one_more_term(term, (i, 0, n - 1))),
    )
    bound = Rational(2, 5) * (1 / sqrt(i)) + Rational(2, 5) * (1 / sqrt(n - i))
    roots = [inverse_roots_below(n - 1), reverse_sum(1 / sqrt(i), inner, n)]
    middle = step(
        5 * Sum(term, inner) <= 8 * sqrt(n - 1) - 4,
        given=n >= 2,
        by=algebra(sandwich(0, term, bound, inner, _inner_term(n, i)), roots),
    )
    return step(claim, by=by_cases(n >= 2, algebra(ends, middle), algebra(ends, empty_sum(term, inner))))


@theorem("the convexity of the divergence")
def _kl_tangent(a: Real, c: Real, p: Real) -> Proof:
    given(within(0, a, 1), c > 0, c < 1, p > 0, p < 1)
    return step(kl(a, p) >= a * log(c / p) + (1 - a) * log((1 - c) / (1 - p)))


@theorem("the convexity of the divergence")
def _kl_chord(a: Real, b: Real, w: Real, p: Real) -> Proof:
    given(a >= 0, a < b, b <= 1, within(0, w, 1), p > 0, p < 1)
    c, (near, far, slope, level) = (1 - w) * a + w * b, symbols("A B s r", real=True)
    claim = shows(kl(c, p) <= (1 - w) * kl(a, p) + w * kl(b, p))
    lines = [near >= a * slope + (1 - a) * level, far >= b * slope + (1 - b) * level]
    mixed = step(c * slope + (1 - c) * level <= (1 - w) * near + w * far, given=lines)
    values = {near: kl(a, p), far: kl(b, p), slope: log(c / p), level: log((1 - c) / (1 - p))}
    inside = [c > 0, c < 1, _kl_tangent(a, c, p), _kl_tangent(b, c, p), algebra(choose(mixed, values))]
    return step(claim, by=by_cases(And(w > 0, w < 1), inside, by_cases(Eq(w, 0), algebra(), algebra(Eq(w, 1)))))


@theorem("the convexity of the divergence")
def _moment_chord(n: Integer, t: Real, w: Real, p: Real) -> Proof:
    given(within(0, t, n - 1), within(0, w, 1), p > 0, p < 1)
    low, middle, high = (kl(point / n, p) for point in (t, t + w, t + 1))
    claim = shows(exp(n * middle) <= (1 - w) * exp(n * low) + w * exp(n * high))
    a, b, c = symbols("a b c", real=True)
    raised = step(
        exp(n * c) <= (1 - w) * exp(n * a) + w * exp(n * b),
        given=c <= (1 - w) * a + w * b,
        by=algebra(exp_below_chord(w, n * a, n * b)),
    )
    below = step(middle <= (1 - w) * low + w * high, by=algebra(_kl_chord(t / n, (t + 1) / n, w, p)))
    return step(claim, by=[below, choose(raised, {a: low, b: high, c: middle})])


@theorem("direct calculation")
def _mean_cancels(n: Integer, k: Integer, p: Real) -> Proof:
    given(n >= 1, within(0, k, n), p > 0, p < 1)
    claim = shows(Eq(chance(n, k) * exp(n * kl(k / n, p)), chance(n, k, k / n)))
    return step(claim, by=by_cases(Eq(k, 0), algebra(), by_cases(Eq(k, n), algebra(), algebra())))


MOMENT = E(exp(n * kl(first_terms(n) / n, p)), sample)
KL_MOMENT = "it needs E exp(n·kl(M, p)), where M is the average of n independent terms in [0, 1] that have the mean p"


@theorem("Maurer's lemma", misuse=KL_MOMENT)
def kl_moment(expression: Real = MOMENT) -> Proof:
    """The moment is greatest for coin tosses, and then does not depend on their mean."""
    term = g(i, x)
    given(n >= 1, p > 0, p < 1, Defined(sample), ForEach(AlmostSurely(within(0, term, 1), factor), coordinates))
    given(ForEach(Eq(E(term, factor), p), coordinates))
    claim, w = shows(expression <= maurer_sum(n)), Symbol("w", real=True)
    at = [exp(n * kl(point / n, p)) for point in (t, t + w, t + 1, i)]
    chord = Implies(And(within(0, t, n - 1), within(0, w, 1)), at[1] <= (1 - w) * at[0] + w * at[2])
    convex = step(ForAll((t, w), chord), by=algebra(_moment_chord(n, t, w, p)))
    total = first_terms(n)
    ranged = step(AlmostSurely(within(0, total, n), sample), by=algebra(sandwich(0, g(i, Z[i]), 1, coordinates)))
    compared = step(
        expression <= over_trials(at[3], n),
        by=algebra(convex, ranged, below_binomial(Lambda(t, at[0]), total, sample, p, Y=exp(n * kl(total / n, p)))),
    )
    exact = termwise(chance(n, i) * at[3], chance(n, i, i / n), (i, 0, n), _mean_cancels(n, i, p))
    return step(claim, by=algebra(compared, exact))


@theorem("Maurer's lemma", misuse=KL_MOMENT)
def maurer_moment(expression: Real = MOMENT) -> Proof:
    """The exponential moment of n·kl between an average of variables in [0, 1] and its mean is at most 2√n."""
    term, total = g(i, x), first_terms(n)
    sure = AlmostSurely(within(0, term, 1), factor)
    given(n >= 1, Defined(sample), ForEach(sure, coordinates), ForEach(Eq(E(term, factor), p), coordinates))
    claim = shows(expression <= 2 * sqrt(n))
    mean = [Eq(E(term, factor), p).subs(i, 1), sure.subs(i, 1)]
    chances = step(within(0, p, 1), by=[mean, sandwich(0, g(1, x), 1, factor.given(1))])
    ends = []
    for end, gap in ((0, term), (1, 1 - term)):  # Each term is then its mean.
        zero = [sure, Eq(E(term, factor), p), have(Eq(E(gap, factor), 0)), vanishing(gap, factor)]
        fixed = step(
            ForEach(AlmostSurely(Eq(term, end), factor), coordinates),
            given=Eq(p, end),
            by=have(AlmostSurely(Eq(term, end), factor), zero),
        )
        one = termwise(exp(n * kl(total / n, p)), 1, sample, termwise(g(i, Z[i]), end, coordinates))
        ends.append(step(claim, given=Eq(p, end), by=algebra(fixed, one)))
    between = algebra(chances, p > 0, p < 1, kl_moment(expression), maurer_sum_bound(n))
    return step(claim, by=by_cases(Eq(p, 0), algebra(ends[0]), by_cases(Eq(p, 1), algebra(ends[1]), between)))


_value, _level = declare("s", points), Symbol("c", real=True)
_iid: Any = Independent(Z, P, n)


@theorem("independence", tags=["equation"])
def all_below(law: Law = _iid, level: Real = _level, *, least: bool = False) -> Proof:
    """Pr(max ≤ c) and Pr(min > c), for n independent draws, are the n-th powers of the chances for one."""
    own, one = _value(Z[i]), _value(x)
    event = Minimum(own, coordinates) > level if least else Maximum(own, coordinates) <= level
    good, bad = (Gt, Le) if least else (Le, Gt)
    given(n >= 1)
    claim = shows(Eq(Pr(event, law), Pr(good(one, level), P) ** n))
    q, hit = Pr(bad(one, level), P), Indicator(bad(own, level))
    count, term = Sum(hit, coordinates), chance(n, i, q) * Indicator(i <= 0)
    each = have(ForEach(good(own, level), coordinates), hit <= Sum(hit.subs(i, j), (j, 1, n)))
    same = step(
        Equivalent(event, count <= 0), by=[Implies(event, Eq(count, 0)), have(Implies(count <= 0, event), each)]
    )
    sure = have(AlmostSurely(Eq(Indicator(event), Indicator(count <= 0)), law), same)
    tosses = binomial_count(Lambda(t, Indicator(t <= 0)), count, law, q, Y=Indicator(event))
    first = [split_sum(term, (i, 0, n), 0), termwise(term, 0, coordinates), termwise(term, (1 - q) ** n, (i, 0, 0))]
    return step(claim, by=[step(Eq(Pr(good(one, level), P), 1 - q)), sure, tosses, first])


@theorem("independence", tags=["equation"])
def some_above(law: Law = _iid, level: Real = _level, *, least: bool = False) -> Proof:
    """Pr(max > c) and Pr(min ≤ c) are what is left."""
    extreme, (good, bad) = (Minimum if least else Maximum)(_value(Z[i]), coordinates), (Gt, Le) if least else (Le, Gt)
    given(n >= 1)
    claim = shows(Eq(Pr(bad(extreme, level), law), 1 - Pr(good(_value(x), level), P) ** n))
    rest = termwise(Indicator(bad(extreme, level)), 1 - Indicator(good(extreme, level)), law)
    return step(claim, by=algebra(all_below(law, level, least=least), rest))


_rejects = predicate("A", Reals)


@theorem("the validity of a p-value", misuse=TRIALS)
def binomial_test(
    event: Map = _rejects, total: Variable = first_terms(n), law: Law = sample, p: Real = p, delta: Real = ANY
) -> Proof:
    """A binomial count rarely takes one of those values k for which Pr(at most k) ≤ δ."""
    term, so_far = g(i, x), Sum(chance(n, j), (j, 0, k))
    given(n >= 0, within(0, p, 1), delta >= 0, Defined(law), ForEach(Eq(E(term, factor), p), coordinates))
    given(ForEach(AlmostSurely(Or(Eq(term, 0), Eq(term, 1)), factor), coordinates))
    given(ForEach(Implies(_rejects(k), so_far <= delta), (k, 0, n)))
    claim, hit = shows(Pr(_rejects(total), law) <= delta), Indicator(_rejects(t))
    rare = step(over_trials(hit.subs(t, i), n) <= delta, by=small_p_values)
    return step(claim, by=algebra(rare, binomial_count(Lambda(t, hit), total, law, p, Y=hit.subs(t, total))))
