"""Two processes, compared by the logarithms of the ratios of their steps. Privacy composes this way."""

from symbounds.library.changes_of_law import tilted_mean
from symbounds.library.processes.arbitrary import *
from symbounds.library.processes.tower import holds_once_drawn, tower_bound, tower_rule
from symbounds.library.sums import empty_sum
from symbounds.tactics.primitives import absolute_continuity, congruence, process_start

TWO = "it needs two processes on one space, made by Process with the same start"
_K, _L = (kernel_of(name, x, t, X) for name in "KL")
_origin, _F = points.point("o"), declare("F", points.sequences)
_FIRST, _SECOND = (Process(X, kernel, t, start=_origin, name=name) for kernel, name in ((_K, "P"), (_L, "Q")))


def _steps_are_dominated() -> Any:
    return ForAll((t, X), Implies(t >= 1, AbsolutelyContinuous(_K, _L)))


def _dominated_at(time: Any, *known: Any) -> Proof:
    laws = [kernel.given(time, Past(X, time - 1)) for kernel in (_K, _L)]
    continuous = step(AbsolutelyContinuous(*laws), given=known)
    return step(
        And(AbsolutelyContinuous(*laws), *map(Defined, laws)),
        given=known,
        by=outright(continuous, absolute_continuity(*laws)),
    )


@theorem("the definition of the density")
def _ratios_exist(first: Law = _FIRST, second: Law = _SECOND) -> Proof:
    given(_steps_are_dominated(), Defined(first))
    finite = Defined(LogRatio(first, second))
    claim, (drawn, own) = shows(AtEachTime(finite, first)), next_draw_of(finite, first)
    each = step(AlmostSurely(drawn, own), given=t >= 1, by=[_dominated_at(t, t >= 1)])
    return step(
        claim,
        by=have(
            AlmostSurely(finite, first),
            outright(have(AlmostSurely(drawn, first * own), each), holds_once_drawn(finite, first, t)),
        ),
    )


@theorem("a change of measure")
def _tilted_path(first: Law = _FIRST, second: Law = _SECOND, time: Integer = n) -> Proof:
    given(_steps_are_dominated(), Defined(first), Defined(second), n >= 0)
    unit, loss = ForAll(X, within(0, _F(X), 1)), LogRatio(first, second)

    def tilted(time: Any, function: Any = _F) -> Any:
        return function(Past(X, time)) * exp(-up_to(time, loss))

    def bounded(time: Any, function: Any = _F) -> Any:
        return E(tilted(time, function), first) <= E(function(Past(X, time)), second)

    def every(time: Any) -> Any:
        return ForAll(_F, Implies(unit, bounded(time)))

    claim, still = shows(every(n)), Sequence(j, _origin)
    agree = ForAll(j, Implies(Or(Defined(Past(X, 0)[j]), Defined(still[j])), Eq(Past(X, 0)[j], still[j])))
    same = [
        have(Eq(Past(X, 0), still), outright(have(agree, algebra(Eq(X[0], _origin))), congruence(Past(X, 0), still)))
    ]
    same += [congruence(_F(Past(X, 0)), _F(still)), empty_sum(at(loss, j), (j, 1, 0))]
    starts = [termwise(tilted(0), _F(still), first, same), termwise(_F(Past(X, 0)), _F(still), second, same)]
    base = step(every(0), by=algebra(process_start(first), process_start(second), starts))
    now, known = _F(Past(X, k + 1)), [k >= 0, unit]
    (drawn, other), (whole, own) = next_draw_of(now, second, k + 1), next_draw_of(tilted(k + 1), first, k + 1)
    continuous = _dominated_at(k + 1, k >= 0)
    ahead = Lambda(X, E(drawn, other))
    inside = step(ForAll(X, within(0, ahead(X), 1)), given=known, by=algebra(continuous, sandwich(0, drawn, 1, other)))
    sure = step(AtEachTime(Defined(loss), first), by=_ratios_exist(first, second))
    parts = [
        step(AlmostSurely(each, first), given=known, by=[sure, given_the_past(continuous, *by)])
        for each, by in (
            (AlmostSurely(whole >= 0, own), []),
            (E(whole, own) <= tilted(k, ahead), [tilted_mean(drawn, own, other)]),
        )
    ]
    back = step(Eq(E(ahead(Past(X, k)), second), E(now, second)), given=known, by=tower_rule(now, second, k + 1))
    onwards = algebra(
        inside, choose(every(k), {_F: ahead}), parts, tower_bound(tilted(k + 1), tilted(k, ahead), first, k + 1), back
    )
    longer = step(bounded(k + 1), given=[*known, every(k)], by=onwards)
    cases = induction(k, 0, base=outright(base), step=outright(have(every(k + 1), algebra(longer))))
    each = step(ForAll(k, Implies(k >= 0, every(k))), by=have(every(k), outright(cases)))
    return step(claim, by=outright(each, at_value(ForAll(k, Implies(k >= 0, every(k))), n)))


@theorem("the tail of the privacy loss", misuse=TWO)
def path_privacy(event: Event, first: Law = _FIRST, second: Law = _SECOND, time: Integer = n, eps: Real = ANY) -> Proof:
    """An event known at time n is at most exp ε times as likely, but for where the log ratios add up to more."""
    known, *_ = given(KnownAt(event, first, n), _steps_are_dominated(), Defined(first), Defined(second), n >= 0)
    total, hit = up_to(n, LogRatio(first, second)), Indicator(event)
    claim = shows(Pr(event, first) <= exp(eps) * Pr(event, second) + Pr(total > eps, first))
    cut, sure = hit.subs(X, Past(X, n)), step(AlmostSurely(Defined(total), first), by=_ratios_exist(first, second))
    tilted = step(
        E(cut * exp(-total), first) <= E(cut, second),
        by=algebra(choose(_tilted_path(first, second, n), {_F: Lambda(X, hit)})),
    )
    split = sandwich(0, hit, exp(eps) * (cut * exp(-total)) + Indicator(total > eps), first, at_value(known, X))
    return step(claim, by=algebra(sure, tilted, termwise(cut, hit, second, at_value(known, X)), split))
