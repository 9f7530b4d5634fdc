"""Ranks and order statistics, and the rank of one draw among others from the same law."""

from symbounds.library.arbitrary import *
from symbounds.library.independence import redraw
from symbounds.library.routine.reindexing import by_terms
from symbounds.library.sums import empty_sum, maxima_apart, one_more_term
from symbounds.tactics.choices import at_value
from symbounds.tactics.primitives import congruence, greatest_term, same_value

_R, _t, _r = Reals.sequence("R"), Symbol("t", real=True), Symbol("r", integer=True)
_A, _F, score = predicate("A", Integers), declare("F", points.sequences), declare("s", points)
_low, _high = symbols("a b", real=True)
iid: Any = Independent(Z, P, n)
IID = "the scores must be one function of each coordinate of a sample from one law"


def below(level: Any, values: Any = _R) -> Any:
    return Sum(Indicator(values[i] < level), coordinates)


def _candidate(index: Any) -> Any:
    return If(below(_R[index]) < k, _R[index], -Maximum(-_R[i], coordinates))


def _is_less(first: Any, second: Any) -> Any:
    """Unlike a comparison, this is settled where a term is undefined, so a statement's meaning leaves it as it is."""
    return Not(Defined(sqrt(first - second)))


_greatest, _lower = Maximum(_candidate(j), (j, 1, n)), Indicator(_is_less(_R[i], _R[j]))
_settled = If(_is_less(Sum(_lower, coordinates), k), _R[j], -Maximum(-_R[i], coordinates))
OrderStatistic = define(
    "OrderStatistic",
    (_R, k, n),
    Piecewise((Maximum(_settled, (j, 1, n)), within(1, k, n))),
    text="order(#1, #2 of #3)",
    latex=r"#1_{(#2:#3)}",
    meaning="an order statistic",
)
"""OrderStatistic(R, k, n) is the k-th smallest of R₁, …, Rₙ: the greatest that has fewer than k below it.

It is undefined unless 1 ≤ k ≤ n.
"""


@theorem("counting")
def whole_count(event: Terms = _A(i), indices: Range = coordinates, level: Integer = m) -> Proof:
    """A count that is below an integer is below it by at least 1."""
    hit = Indicator(event)
    given(n >= 0)
    count, so_far = Sum(hit, indices), Sum(hit, (i, 1, k))
    claim = shows(Or(count <= level - 1, count >= level))
    whole = by_terms(Eq(floor(so_far), so_far), 0, n, empty_sum(hit, (i, 1, 0)), one_more_term(hit, (i, 1, k)))
    apart = step(Or(_t <= level - 1, _t >= level), given=Eq(_r, _t))
    return step(claim, by=algebra(whole, choose(apart, {_t: count, _r: floor(count)})))


@theorem("counting")
def _lower_rank(values: Real = _R, j: Integer = j, m: Integer = m, n: Integer = n) -> Proof:
    given(within(1, m, n), values[m] < values[j])
    claim = shows(below(values[m]) + 1 <= below(values[j]))
    smaller, larger = Indicator(values[i] < values[m]), Indicator(values[i] < values[j])
    apart = sandwich(smaller + Indicator(Eq(i, m)), larger, larger, coordinates, congruence(values[i], values[m]))
    return step(claim, by=algebra(Eq(Sum(Indicator(Eq(i, m)), coordinates), 1), apart))


@theorem("counting")
def low_ranks(values: Real = _R, k: Integer = k, n: Integer = n) -> Proof:
    """At least k of n numbers have fewer than k below them. Were there fewer, all would have, from the least up."""
    low, indices = below(values[j]) < k, (j, 1, n)
    given(within(0, k, n))
    count = Sum(Indicator(low), indices)
    claim = shows(count >= k)

    def up_to(rank: Any) -> Any:
        return ForAll(j, Implies(And(within(1, j, n), below(values[j]) <= rank), low))

    own, other_low = values[j], low.subs(j, m)
    one = algebra(_lower_rank(values, j, m, n), at_value(up_to(_r), m))
    fewer = sandwich(
        0, Indicator(values[m] < own), Indicator(other_low), (m, 1, n), have(Implies(values[m] < own, other_low), one)
    )
    longer = step(up_to(_r + 1), given=[count < k, up_to(_r)], by=algebra(fewer))
    base = step(up_to(-1), by=algebra(below(own) >= 0))
    each = step(up_to(_r), given=[count < k, _r >= -1], by=outright(induction(_r, -1, base=base, step=longer)))
    top = step(up_to(n), given=count < k, by=algebra(choose(each, {_r: n})))
    every = termwise(Indicator(low), 1, indices, below(own) <= n, at_value(up_to(n), j))
    return step(claim, by=by_cases(count < k, algebra(top, every), algebra()))


@theorem("the definition of an order statistic")
def below_order_statistic(level: Real = _t, statistic: Real = OrderStatistic(_R, k, n)) -> Proof:
    """A number is at most the k-th smallest just if fewer than k are below it."""
    given(within(1, k, n))
    claim, indices, least = (
        shows(Equivalent(level <= statistic, below(level) < k)),
        (j, 1, n),
        Maximum(-_R[i], coordinates),
    )
    counts = [Defined(least), Defined(below(_R[j])), termwise(_lower, Indicator(_R[i] < _R[j]), coordinates)]
    same = step(ForEach(Abs(_settled - _candidate(j)) <= 0, indices), by=algebra(counts))
    finite = step(
        And(Defined(least), Eq(statistic, _greatest)),
        by=algebra(Defined(least), same, maxima_apart(_settled, _candidate(j), indices, 0)),
    )
    tops = [ForEach(-_R[i] <= least, coordinates), ForEach(_candidate(j) <= _greatest, indices)]
    above = step(And(*tops), by=outright(finite, greatest_term(least), greatest_term(_greatest)))
    low, counted = below(_R[j]) < k, Indicator(_R[j] < level)
    passed = sandwich(0, Indicator(low), counted, indices)
    many = step(below(level) >= k, given=statistic < level, by=algebra(finite, above, low_ranks(_R, k, n), passed))
    none = termwise(Indicator(_R[i] < level), 0, coordinates)
    least_below = step(
        -least < level,
        given=below(level) >= k,
        by=algebra(finite, above, by_cases(-least < level, algebra(), algebra(none))),
    )
    more = sandwich(0, Indicator(_R[i] < level), Indicator(_R[i] < _R[j]), coordinates)
    each = step(
        ForEach(_candidate(j) < level, indices),
        given=below(level) >= k,
        by=[least_below, by_cases(_R[j] < level, algebra(Defined(below(_R[j]))), algebra(more))],
    )
    short = have(Implies(statistic >= level, ForEach(_candidate(j) < _greatest, indices)), each)
    few = step(statistic < level, given=below(level) >= k, by=algebra(finite, each, short, greatest_term(_greatest)))
    return step(
        claim,
        by=[
            finite,
            Defined(below(level)),
            by_cases(statistic < level, algebra(many), by_cases(below(level) >= k, algebra(few), algebra())),
        ],
    )


def _swapped(sequence: Any) -> Any:
    return Sequence(m, If(Eq(m, j), sequence[k], If(Eq(m, k), sequence[j], sequence[m])))


def _placed(first: Any, second: Any) -> Any:
    return Sequence(m, If(Eq(m, j), first, If(Eq(m, k), second, Z[m])))


@theorem("independence")
def _two_first(
    value: Variable = _F(Z), j: Integer = j, k: Integer = k, law: Law = iid, low: Real = _low, high: Real = _high
) -> Proof:
    given(ForAll(Z, within(low, value, high)), within(1, j, n), within(1, k, n), Ne(j, k))
    half, whole, both = _F(Sequence(m, If(Eq(m, j), x, Z[m]))), _F(_placed(x, other)), P * P.of(other)
    claim = shows(Eq(E(value, law), E(whole, both * law)))
    second = termwise(E(whole, P.of(other) * law), E(half, law), P, redraw(E(half, law), k))
    return step(claim, by=algebra(sandwich(low, value, high, law), redraw(E(value, law), j), second))


@theorem("exchangeability", misuse="the coordinates must have one law, as in Independent(Z, P, n)")
def exchangeable(
    value: Variable = _F(Z), j: Integer = j, k: Integer = k, law: Law = iid, *, low: Real = _low, high: Real = _high
) -> Proof:
    """A bounded mean is the same when two coordinates of a sample from one law change places."""
    by_default(low, 0)
    by_default(high, 1)
    given(ForAll(Z, within(low, value, high)), within(1, j, n), within(1, k, n))
    turned, both = _F(_swapped(Z)), P * P.of(other)
    claim = shows(Eq(E(value, law), E(turned, law)))
    apart = [_two_first(h, j, k, law, low, high) for h in (value, turned)]
    apart += [tonelli(E(_F(_placed(x, other)), both * law), P.of(other))]
    same = algebra(sandwich(low, value, high, law), termwise(turned, value, law, same_value(turned, value)))
    return step(claim, by=by_cases(Eq(j, k), same, apart))


_G = declare("G", points, points)


@theorem("independence")
def pair_of_draws(
    function: Map = _G, j: Integer = j, k: Integer = k, law: Law = iid, *, low: Real = _low, high: Real = _high
) -> Proof:
    """Two coordinates of a sample are two independent draws."""
    given(ForAll((x, other), within(low, _G(x, other), high)), within(1, j, n), within(1, k, n), Ne(j, k))
    value, both = _G(Z[j], Z[k]), P * P.of(other)
    claim = shows(Eq(E(value, law), E(_G(x, other), both)))
    return step(claim, by=_two_first(value, j, k, law, low, high))


def rank(index: Any, sequence: Any = Z, sign: int = 1) -> Any:
    """How many of the scores are below this one; or above it."""
    theirs, own = score(sequence[i]), score(sequence[index])
    return Sum(Indicator(theirs < own if sign > 0 else theirs > own), coordinates)


@theorem("exchangeability")
def _ranks_alike(function: Map = score, j: Integer = j, k: Integer = k, c: Real = ANY, law: Law = iid) -> Proof:
    given(within(1, j, n), within(1, k, n))
    claim = shows(Eq(Pr(rank(j) < c, law), Pr(rank(k) < c, law)))

    def under(index: Any) -> Any:
        return Indicator(score(Z[index]) < score(Z[k]))

    change, moved = under(k) - under(j), Indicator(score(_swapped(Z)[i]) < score(_swapped(Z)[j]))
    places = [Eq(Sum(Indicator(Eq(i, index)), coordinates), 1) for index in (j, k)]
    line = under(i) + change * Indicator(Eq(i, j)) - change * Indicator(Eq(i, k))
    same = step(Eq(rank(j, _swapped(Z)), rank(k)), by=algebra(places, termwise(moved, line, coordinates)))
    turned = termwise(Indicator(rank(j, _swapped(Z)) < c), Indicator(rank(k) < c), law, same)
    return step(claim, by=algebra(exchangeable(Indicator(rank(j) < c), j, k, law, low=0, high=1), turned))


@theorem("exchangeability", misuse=IID)
def uniform_rank(function: Map = score, index: Integer = m, k: Integer = k, law: Law = iid) -> Proof:
    """With probability at least k/n, fewer than k of n scores are below a given one."""
    given(within(1, index, n), within(0, k, n))
    chance, low, indices = Pr(rank(index) < k, law), Indicator(rank(j) < k), (j, 1, n)
    claim = shows(chance >= k / n)
    alike = termwise(E(low, law), chance, indices, _ranks_alike(score, j, index, k, law))
    enough = sandwich(k, Sum(low, indices), Sum(low, indices), law, low_ranks(Sequence(i, score(Z[i])), k, n))
    return step(claim, by=algebra(alike, tonelli(Sum(E(low, law), indices), law), enough))


@theorem("exchangeability", misuse=IID)
def exact_rank(function: Map = score, index: Integer = m, k: Integer = k, law: Law = iid) -> Proof:
    """If two scores are almost surely unequal, that probability is exactly k/n."""
    given(within(1, index, n), within(0, k, n), Eq(Pr(Eq(score(x), score(other)), P * P.of(other)), 0))
    claim, own = shows(Eq(Pr(rank(index) < k, law), k / n)), score(Z[index])
    tie = Indicator(And(Ne(i, index), Eq(score(Z[i]), own)))
    never = step(
        ForEach(Eq(E(tie, law), 0), coordinates),
        by=by_cases(
            Eq(i, index),
            [],
            pair_of_draws(Lambda((x, other), Indicator(Eq(score(x), score(other)))), i, index, law, low=0, high=1),
        ),
    )
    ties, under, over = Sum(tie, coordinates), score(Z[i]) < own, score(Z[i]) > own
    none = step(
        Eq(E(ties, law), 0),
        by=algebra(never, termwise(E(tie, law), 0, coordinates), tonelli(Sum(E(tie, law), coordinates), law)),
    )
    others = termwise(tie, 1 - Indicator(under) - Indicator(over) - Indicator(Eq(i, index)), coordinates)
    whole = [others, Eq(Sum(Indicator(Eq(i, index)), coordinates), 1), ties >= 0]
    whole += [whole_count(under, coordinates, k), whole_count(over, coordinates, n - k)]
    low, high = Indicator(rank(index) < k), Indicator(rank(index, sign=-1) < n - k)
    apart = step(low <= 1 + ties - high, by=algebra(whole))
    above = step(E(high, law) >= (n - k) / n, by=uniform_rank(Lambda(x, -score(x)), index, n - k, law))
    return step(
        claim,
        by=algebra(none, above, uniform_rank(score, index, k, law), sandwich(0, low, 1 + ties - high, law, apart)),
    )


@theorem("counting", misuse="it needs an order statistic of the first n terms of a sequence")
def next_rank(statistic: Real = OrderStatistic(_R, k, n)) -> Proof:
    """Term n + 1 is at most the k-th smallest of those before it just if fewer than k of all n + 1 are below it."""
    given(within(1, k, n))
    new = _R[n + 1]
    under = Indicator(_R[i] < new)
    claim = shows(Equivalent(new <= statistic, Sum(under, (i, 1, n + 1)) < k))
    return step(claim, by=algebra(below_order_statistic(new, statistic), one_more_term(under, coordinates)))
