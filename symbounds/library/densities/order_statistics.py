"""The tails of an order statistic are those of a count, and so is a conformal p-value."""

from typing import Literal

from symbounds.library.arbitrary import *
from symbounds.library.densities.ranks import (
    IID,
    OrderStatistic,
    below,
    below_order_statistic,
    exact_rank,
    iid,
    low_ranks,
    next_rank,
    score,
    uniform_rank,
    whole_count,
)
from symbounds.library.sums import one_more_term
from symbounds.tactics.primitives import congruence

ORDER = "the definition of an order statistic"
_R, (_t, _r) = Reals.sequence("R"), symbols("t r", real=True)


@theorem(ORDER)
def above_order_statistic(level: Real = _t, statistic: Real = OrderStatistic(_R, k, n)) -> Proof:
    """A number is at least the k-th smallest just if k or more are at most it."""
    given(within(1, k, n))
    count = Sum(Indicator(_R[i] <= level), coordinates)
    claim, finite = shows(Equivalent(statistic <= level, count >= k)), step(Defined(statistic))
    fewer = sandwich(0, Indicator(_R[i] <= level), Indicator(_R[i] < statistic), coordinates)
    few = algebra(finite, below_order_statistic(statistic, statistic), fewer)
    low = sandwich(
        0, Indicator(below(_R[j]) < k), Indicator(_R[j] <= level), (j, 1, n), below_order_statistic(_R[j], statistic)
    )
    return step(claim, by=[finite, by_cases(statistic <= level, algebra(low_ranks(_R, k, n), low), few)])


_term = partial_function("R", points, to=Reals.sequences)(x)
_statistic = OrderStatistic(_term, k, n)


@theorem(ORDER)
def _beyond(level: Real = _t, statistic: Real = OrderStatistic(_R, k, n), strict: bool = False) -> Proof:
    over, under = (Gt, Lt) if strict else (Ge, Le)
    high, low = (Sum(Indicator(side(_R[i], level)), coordinates) for side in (over, under))
    given(within(1, k, n))
    claim = shows(And(Implies(over(statistic, level), high >= n - k + 1), Implies(under(statistic, level), low >= k)))
    others = (_R[i] <= level) if strict else (_R[i] < level)
    counts = [
        termwise(Indicator(over(_R[i], level)), 1 - Indicator(others), coordinates),
        whole_count(others, coordinates, k),
    ]
    sides = [below_order_statistic(level, statistic), above_order_statistic(level, statistic)]
    return step(claim, by=algebra(Defined(statistic), Defined(low), counts, sides))


@theorem(ORDER)
def order_statistic_tail(
    law: Law = P, side: Literal["above", "below", "far"] = "above", weak: bool = False, *, t: Real = _t, r: Real = _r
) -> Proof:
    """The k-th smallest is beyond a level only if many terms are. For the median that is half of them."""
    over, under = (Ge, Le) if weak else (Gt, Lt)
    sides: dict[str, Any] = {
        "above": (lambda value: over(value, t), n - k + 1, [t]),
        "below": (lambda value: under(value, t), k, [t]),
        "far": (lambda value: over(Abs(value - t), r), Min(k, n - k + 1), [t + r, t - r]),
    }
    event, needed, levels = sides[side]
    given(within(1, k, n), AlmostSurely(Defined(_term), law))
    hit = Indicator(event(_term[i]))
    many = Sum(hit, coordinates) >= needed
    claim = shows(Pr(event(_statistic), law) <= Pr(many, law))
    halves = [Indicator(way(_term[i], level)) for way, level in zip((over, under), levels, strict=False)]
    counts = [sandwich(0, half, hit, coordinates) for half in halves if side == "far"]
    each = algebra(Defined(_statistic), [_beyond(level, _statistic, not weak) for level in levels], counts)
    one = step(Implies(event(_statistic), many), given=Defined(_term), by=each)
    return step(claim, by=algebra(sandwich(0, Indicator(event(_statistic)), Indicator(many), law, one)))


@theorem("exchangeability", tags=["upper"], misuse=IID)
def rank_p_value(function: Map = score, index: Integer = m, alpha: Real = ANY, law: Law = iid) -> Proof:
    """The share of n scores that are at least a given one is rarely small."""
    over, under = score(Z[i]) >= score(Z[m]), Indicator(score(Z[i]) < score(Z[m]))
    small, rank = Sum(Indicator(over), coordinates) / n <= alpha, Sum(under, coordinates)
    given(within(1, m, n), alpha >= 0)
    claim = shows(Pr(small, law) <= alpha)
    counts = [termwise(under, 1 - Indicator(over), coordinates), whole_count(over, coordinates, k + 1)]
    apart = step(Implies(small, rank >= n - k), given=alpha * n < k + 1, by=algebra(counts))
    rest = sandwich(0, Indicator(small), 1 - Indicator(rank < n - k), law, apart)
    known = [within(0, k, n), k <= alpha * n, alpha * n < k + 1]
    each = step(claim, given=known, by=algebra(uniform_rank(score, m, n - k, law), rest))
    return step(claim, by=by_cases(alpha < 1, algebra(choose(each, {k: floor(alpha * n)})), algebra(claim.lhs <= 1)))


_longer: Any = Independent(Z, P, n + 1)


@theorem("exchangeability", tags=["upper"], misuse=IID)
def conformal_p_value(function: Map = score, size: Integer = n, alpha: Real = ANY, law: Law = _longer) -> Proof:
    """The same for score n + 1, which counts itself."""
    over = Indicator(score(Z[i]) >= score(Z[n + 1]))
    small, whole = ((count / (n + 1) <= alpha) for count in (1 + Sum(over, coordinates), Sum(over, (i, 1, n + 1))))
    given(n >= 0, alpha >= 0)
    claim = shows(Pr(small, law) <= alpha)
    same = termwise(
        Indicator(small), Indicator(whole), law, Defined(Sum(over, coordinates)), one_more_term(over, coordinates)
    )
    return step(claim, by=algebra(rank_p_value(score, n + 1, alpha, law), same))


_S = Reals.sequence("S")


@theorem("congruence")
def _same_term(first: Real = _R, second: Real = _S, i: Integer = i) -> Proof:
    given(Eq(first, second))
    return step(shows(Eq(first[i], second[i])), by=algebra(congruence(first[i], second[i])))


_score, _scores = partial_function("s", points), partial_function("R", points.sequences, to=Reals.sequences)


@theorem("exchangeability", misuse=IID)
def conformal_coverage(function: Map = _score, k: Integer = k, size: Integer = n, law: Law = _longer) -> Proof:
    """A new score is at most the k-th smallest of n with probability at least k/(n + 1); exactly that, if no ties."""
    scores, new, every = _scores(Z), _score(Z[n + 1]), (i, 1, n + 1)
    listed = Sequence(i, _score(Z[i]))  # Its terms have a guard if the score is partial, so it is filled in last.
    statistic, no_ties = OrderStatistic(scores, k, n), Eq(Pr(Eq(_score(x), _score(other)), P * P.of(other)), 0)
    given(within(1, k, n), ForAll(x, Defined(_score(x))), ForAll(Z, Eq(scores, listed)))
    chance, opposite, share = Pr(new <= statistic, law), Pr(statistic <= new, law), k / (n + 1)
    claim = shows(And(chance >= share, Implies(no_ties, Eq(chance, share))), besides=[opposite >= 1 - share])
    under, over = Indicator(_score(Z[i]) < new), Indicator(_score(Z[i]) > new)
    low, high = Sum(under, every) < k, Sum(over, every) < n + 1 - k
    each = step(ForAll(i, Eq(scores[i], _score(Z[i]))), by=[Defined(listed), _same_term(scores, listed, i)])
    finite = [Defined(scores), each, Eq(scores[n + 1], new), Defined(statistic)]
    counts = termwise(Indicator(scores[i] < scores[n + 1]), under, every)
    same = termwise(Indicator(new <= statistic), Indicator(low), law, finite, counts, next_rank(statistic))
    rest = [termwise(Indicator(scores[i] <= new), 1 - over, coordinates), one_more_term(over, coordinates)]
    rest += [whole_count(_score(Z[i]) > new, every, n + 1 - k), above_order_statistic(new, statistic)]
    beyond = sandwich(0, Indicator(high), Indicator(statistic <= new), law, finite, rest)
    exact = have(Implies(no_ties, Eq(Pr(low, law), share)), exact_rank(_score, n + 1, k, law))
    ranks = [uniform_rank(_score, n + 1, k, law), uniform_rank(Lambda(x, -_score(x)), n + 1, n + 1 - k, law)]
    other_side = step(opposite >= 1 - share, by=[step(Pr(high, law) >= 1 - share, by=ranks[1]), beyond])
    return step(claim, by=outright(step(Eq(chance, Pr(low, law)), by=algebra(same)), ranks[0], exact, other_side))
