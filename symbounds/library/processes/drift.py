"""Means from means given the past: drift conditions, and the second moment of a martingale."""

from symbounds.library.processes.arbitrary import *
from symbounds.library.processes.congruence import HISTORY
from symbounds.library.processes.tower import PROCESS, M, still_holds, tower_bound, tower_rule
from symbounds.library.routine.reindexing import by_terms
from symbounds.library.sums import empty_sum, one_more_term
from symbounds.tactics.primitives import congruence

Y, G = quantity("Y"), quantity("G")
_rate, _gain = (partial_function(name, Integers)(t) for name in "ac")


def _same_time(law: Any) -> Any:
    before = at(at(M, t - 1), k + 1)
    return termwise(before, at(M, k), law, congruence(before, at(M, k)))


def _drifts(bound: Any, low: Any, law: Any) -> None:
    given(Adapted(M, law), ForEach(AlmostSurely(low <= M, law), (t, 0, oo)), Defined(E(at(M, 0), law)), Defined(law))
    given(AtEachTime(over_next_draw(M, law) <= bound, law))


@theorem("the tower rule", misuse=PROCESS)
def drift(
    value: Variable = M,
    law: Law = process,
    factor: Terms = _rate,
    gain: Terms = _gain,
    loss: Variable = G,
    *,
    low: Real = ANY,
) -> Proof:
    """If E_{t−1} M_t ≤ a·M_{t−1} + c − G_t, with M bounded below and G ≥ 0, the means are finite and do the same."""
    before, ahead = at(M, t - 1), over_next_draw(M, law)
    _drifts(_rate * before + _gain - G, low, law)
    given(AtEachTime(G >= 0, law))
    given(ForAll(t, Implies(t >= 1, And(Defined(_rate), Defined(_gain)))))
    falls = E(M, law) <= _rate * E(before, law) + _gain - E(G, law)
    claim, known = shows(ForAll(t, Implies(t >= 1, falls))), [t >= 1, Defined(E(before, law))]
    (drawn, fresh), top = next_draw_of(M, law), _rate * before + _gain
    sure = step(
        AlmostSurely(low <= drawn, law * fresh),
        given=known,
        by=outright(AlmostSurely(low <= M, law), still_holds(low <= M, law, t)),
    )
    bounds = [AlmostSurely(ahead <= top - G, law), step(AlmostSurely(G >= 0, law), given=t >= 1), sure]
    above = step(
        AlmostSurely(within(low, ahead, top - G), law),
        given=known,
        by=[bounds, algebra(sandwich(low, drawn, drawn, fresh))],
    )
    raised = step(
        AlmostSurely(E(next_draw_of(M - low, law)[0], fresh) <= top - low, law),
        given=known,
        by=[above, bounds[1], algebra(termwise(drawn - low, drawn - low, fresh))],
    )
    finite = step(
        Defined(E(M - low, law)),
        given=known,
        by=[Defined(_rate * _gain), sure, raised, tower_bound(M - low, top - low, law, t)],
    )
    means = [termwise(M, (M - low) + low, law), sandwich(0, G, top - low, law), sandwich(low, ahead, top - G, law)]
    one = step(
        falls,
        given=known,
        by=algebra(
            Defined(_rate * _gain), finite, above, bounds[1], have(Defined(E(M, law))), means[1:], tower_rule(M, law, t)
        ),
    )
    later = algebra(Defined(E(at(M, t + 1 - 1), law)), choose(one, {t: t + 1}))
    exist = step(Defined(E(M, law)), given=t >= 0, by=induction(t, 0, step=later))
    return step(claim, by=algebra(choose(exist, {t: t - 1}), one))


@theorem("the tower rule", misuse=PROCESS)
def total_drift(
    value: Variable = M,
    law: Law = process,
    horizon: Integer = n,
    gain: Terms = _gain,
    loss: Variable = G,
    *,
    low: Real = ANY,
) -> Proof:
    """With a = 1, the means of G add up to at most those of c, plus the fall in the mean of M."""
    _drifts(at(M, t - 1) + _gain - G, low, law)
    given(AtEachTime(G >= 0, law), ForAll(t, Implies(t >= 1, Defined(_gain))), n >= 0)
    terms = [at(each, j) for each in (E(G, law), _gain)]

    def so_far(time: Any) -> Any:
        return E(at(M, time), law) + Sum(terms[0], (j, 1, time)) <= E(at(M, 0), law) + Sum(terms[1], (j, 1, time))

    claim = shows(so_far(n))
    each = step(
        E(M, law) <= E(at(M, t - 1), law) + _gain - E(G, law), given=t >= 1, by=drift(M, law, 1, _gain, G, low=low)
    )
    base = [Defined(E(at(M, 0), law)), [empty_sum(term, (j, 1, 0)) for term in terms]]
    longer = [choose(each, {t: k + 1}), _same_time(law), [one_more_term(term, (j, 1, k)) for term in terms]]
    return step(claim, by=by_terms(so_far(k), 0, n, base, longer))


@theorem("the tower rule", misuse=PROCESS)
def geometric_drift(
    value: Variable = M,
    law: Law = process,
    horizon: Integer = n,
    factor: Real = ANY,
    gain: Real = ANY,
    *,
    low: Real = ANY,
) -> Proof:
    """With a constant a < 1, the mean of M nears c/(1 − a) at the rate a."""
    _drifts(factor * at(M, t - 1) + gain, low, law)
    given(factor >= 0, factor < 1, n >= 0)

    def so_far(time: Any) -> Any:
        return E(at(M, time), law) <= factor**time * E(at(M, 0), law) + gain * (1 - factor**time) / (1 - factor)

    claim, none = shows(so_far(n)), step(Eq(E(0, law), 0))
    each = step(
        E(M, law) <= factor * E(at(M, t - 1), law) + gain,
        given=t >= 1,
        by=[none, drift(M, law, factor, gain, 0, low=low)],
    )
    return step(
        claim, by=by_terms(so_far(k), 0, n, Defined(E(at(M, 0), law)), [_same_time(law), choose(each, {t: k + 1})])
    )


def _is_fair(law: Any) -> None:
    given(Adapted(Y, law), AtEachTime(Eq(over_next_draw(Y, law), 0), law), Defined(law))


@theorem("the tower rule", tags=HISTORY)
def tower_of_positives(value: Variable, law: Law = process, time: Integer = s) -> Proof:
    """For what is not negative, either side of the tower rule may be the one that is known to be finite."""
    (drawn, fresh), ahead = next_draw_of(value, law, s), over_next_draw(value, law, s)
    given(KnownAt(value, law, s), s >= 1, ForAll(X, Implies(Defined(value), value >= 0)))
    given(Or(Defined(E(value, law)), Defined(E(ahead, law))))
    claim = shows(Eq(E(value, law), E(ahead, law)))
    sign = have(
        AlmostSurely(drawn >= 0, law * fresh),
        algebra(at_value(ForAll(X, Implies(Defined(value), value >= 0)), redrawn(X, s, fresh.variables[0]))),
    )
    finite = algebra(Defined(E(ahead, law)), sign, tower_bound(value, ahead, law, s), tower_rule(value, law, s))
    return step(claim, by=by_cases(Defined(E(value, law)), algebra(tower_rule(value, law, s)), finite))


@theorem("domination", tags=["integrable"])
def integrable_square_of_sum(indices: Range = (i, m, n), law: Law = P) -> Proof:
    """A finite sum has a second moment if its terms have."""
    total, squares = Sum(g(i, x), indices), Sum(g(i, x) ** 2, indices)
    given(ForEach(Defined(E(g(i, x) ** 2, law)), indices), Defined(law))
    claim, finite = shows(Defined(E(total**2, law))), step(Defined(E(squares, law)))
    below = have(
        total**2 <= Max(0, n - m + 1) * squares,
        by_cases(m <= n, [], algebra(empty_sum(g(i, x), indices), Defined(squares))),
    )
    return step(claim, by=algebra(finite, sandwich(0, total**2, Max(0, n - m + 1) * squares, law, below)))


@theorem("the orthogonality of a martingale's steps", tags=["equation"], misuse=PROCESS)
def orthogonal_steps(value: Variable = Y, law: Law = process, horizon: Integer = n) -> Proof:
    """The second moments of a martingale's steps add up."""
    _is_fair(law)
    given(ForEach(Defined(E(Y**2, law)), (t, 1, n)), n >= 0)

    def adds_up(time: Any) -> Any:
        return Eq(E(up_to(time, Y) ** 2, law), up_to(time, E(Y**2, law)))

    claim, before = shows(adds_up(n)), up_to(t - 1, Y)
    known, cross = [t >= 1, t <= n, Defined(E(before**2, law))], before * Y
    finite = step(
        Defined(E(cross, law)),
        given=known,
        by=algebra(Defined(E(Y**2, law)), sandwich(-(before**2) - Y**2, cross, before**2 + Y**2, law)),
    )
    fair = step(AlmostSurely(Eq(over_next_draw(cross, law), 0), law), given=known, by=finite)
    zero = algebra(finite, fair, tower_rule(cross, law, t), termwise(over_next_draw(cross, law), 0, law))
    square = termwise(up_to(t, Y) ** 2, before**2 + 2 * cross + Y**2, law, one_more_term(at(Y, j), (j, 1, t - 1)))
    grows = Eq(E(up_to(t, Y) ** 2, law), E(before**2, law) + E(Y**2, law))
    one = step(
        grows, given=known, by=algebra(Defined(E(Y**2, law)), step(Eq(E(cross, law), 0), given=known, by=zero), square)
    )
    base = algebra(
        termwise(up_to(0, Y) ** 2, 0, law, empty_sum(at(Y, j), (j, 1, 0))), empty_sum(at(E(Y**2, law), j), (j, 1, 0))
    )
    again = have(Eq(E(up_to(k + 1 - 1, Y) ** 2, law), E(up_to(k, Y) ** 2, law)))
    longer = algebra(again, choose(one, {t: k + 1}), one_more_term(at(E(Y**2, law), j), (j, 1, k)))
    each = step(adds_up(k), given=[k >= 0, k <= n], by=induction(k, 0, base=base, step=longer))
    return step(claim, by=choose(each, {k: n}))
