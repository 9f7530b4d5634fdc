"""Optional stopping, and Ville's inequality."""

from symbounds.library.processes.arbitrary import *
from symbounds.library.processes.limits import all_times, monotone_convergence
from symbounds.library.processes.tower import PROCESS, M, tower_rule
from symbounds.tactics.primitives import congruence
from symbounds.tactics.processes import upper_bound


def _step_of(time: Any) -> Any:
    return at(M, time) - at(M, time - 1)


@theorem("the tower rule")
def _bet(event: Event, value: Variable = M, law: Law = process, time: Integer = s, fair: bool = False) -> Proof:
    """Nothing is gained by choosing, on what is past, whether to take the next step."""
    given((Martingale if fair else Supermartingale)(M, law), KnownAt(event, law, s - 1), s >= 1)
    gain = Indicator(event) * _step_of(s)
    claim = shows(Eq(E(gain, law), 0) if fair else E(gain, law) <= 0)
    size, ahead = Abs(at(M, s)) + Abs(at(M, s - 1)), over_next_draw(at(M, s), law, s)
    finite = step(Defined(E(gain, law)), by=algebra(sandwich(-Abs(at(M, s)) - Abs(at(M, s - 1)), gain, size, law)))
    (drawn, fresh), (new, _) = next_draw_of(gain, law, s), next_draw_of(at(M, s), law, s)
    linear = termwise(drawn, Indicator(event) * new - Indicator(event) * at(M, s - 1), fresh)
    drift = Eq(ahead, at(M, s - 1)) if fair else ahead <= at(M, s - 1)
    mean = E(drawn, fresh)
    below = _between(0 if fair else mean, mean, 0, law, linear)
    return step(claim, by=algebra(finite, AlmostSurely(drift, law), tower_rule(gain, law, s), below))


def _between(low: Any, value: Any, high: Any, law: Law, *by: Any) -> Any:
    """As `sandwich`, with no search at each point."""
    return sandwich(low, value, high, law, have(within(low, value, high), algebra(*by)))


@theorem("Ville's inequality", misuse=PROCESS)
def ville(value: Variable = M, law: Law = process, level: Real = None) -> Proof:
    """A supermartingale that is never negative ever reaches a level with probability at most E M₀ over that level."""
    given(level > 0, AtEachTime(M >= 0, law, 0), Supermartingale(M, law), Defined(law))
    start = E(at(M, 0), law)
    claim = shows(Pr(ForAll(t, Implies(t >= 0, M < level)), law) >= 1 - start / level)

    def running(time: Any) -> Any:
        return ForAll(t, Implies(within(0, t, time), M < level))

    def held(time: Any) -> Any:
        """M, or the level once that has been reached."""
        return If(running(time), at(M, time), level)

    def goes_on(time: Any, before: Any) -> Any:
        now, past = at(M, time) < level, at_value(running(time), t)
        longer = have(
            Implies(And(before, now), running(time)), algebra(at_value(before, t), congruence(M, at(M, time)))
        )
        return [
            longer,
            have(Implies(running(time), before), algebra(past)),
            at_value(running(time), time),
            congruence(at(M, time - 1), at(M, k)),
        ]

    none = have(Implies(at(M, 0) < level, running(0)), algebra(congruence(M, at(M, 0))))
    base = algebra(AlmostSurely(at(M, 0) >= 0, law), _between(0, held(0), at(M, 0), law, none, at_value(running(0), 0)))
    last, gain = running(k), Indicator(running(k)) * _step_of(k + 1)
    longer = [
        AlmostSurely(at(M, k + 1) >= 0, law),
        _bet(last, M, law, k + 1, fair=False),
        _between(0, held(k + 1), held(k) + gain, law, goes_on(k + 1, last)),
    ]
    bounded = step(E(held(k), law) <= start, given=k >= 0, by=induction(k, 0, base=base, step=algebra(longer)))
    safe = Indicator(running(k))
    markov = [bounded, AlmostSurely(at(M, k) >= 0, law), sandwich(1 - held(k) / level, safe, safe, law)]
    each = step(ForEach(E(safe, law) >= 1 - start / level, (k, 0, oo)), by=algebra(markov))
    return step(claim, by=all_times(each, law))


tau = random_time("tau", process)
STOPPING = "it needs a process, a value at each time, and a stopping time"


def _has_stopped(time: Any) -> Any:
    return And(Defined(tau), tau <= time)


def _stopped(time: Any) -> Any:
    """M at the earlier of τ and the time."""
    return If(_has_stopped(time), at(M, tau), at(M, time))


@theorem("optional stopping")
def _stopped_mean(
    value: Variable = M, law: Law = process, stop: Integer = tau, time: Integer = k, fair: bool = False
) -> Proof:
    given((Martingale if fair else Supermartingale)(M, law), StoppingTime(tau, law), k >= 0)
    claim = shows((Eq if fair else Le)(E(_stopped(k), law), E(at(M, 0), law)))
    base = termwise(_stopped(0), at(M, 0), law, congruence(at(M, tau), at(M, 0)))
    going, same = Not(_has_stopped(k)), [congruence(at(M, tau), at(M, k + 1)), congruence(at(M, k + 1 - 1), at(M, k))]
    longer = termwise(_stopped(k + 1), _stopped(k) + (Indicator(going) * _step_of(k + 1)), law, same)
    finite = [Defined(E(at(M, time), law)) for time in (k, k + 1)]
    bet = _bet(going, M, law, k + 1, fair=fair)
    return step(
        claim, by=induction(k, 0, base=algebra(Defined(E(at(M, 0), law)), base), step=algebra(finite, bet, longer))
    )


@theorem("the tower rule", misuse=PROCESS)
def martingale_mean(value: Variable = M, law: Law = process, time: Integer = k, *, fair: bool = False) -> Proof:
    """A martingale keeps its mean, and that of a supermartingale never rises."""
    given((Martingale if fair else Supermartingale)(M, law), k >= 0)
    claim = shows((Eq if fair else Le)(E(at(M, k), law), E(at(M, 0), law)))
    always = Le(0, 0)
    gain = termwise(
        Indicator(always) * _step_of(k + 1), at(M, k + 1) - at(M, k), law, congruence(at(M, k + 1 - 1), at(M, k))
    )
    longer = algebra(Defined(E(at(M, k + 1), law)), _bet(always, M, law, k + 1, fair=fair), gain)
    return step(claim, by=induction(k, 0, base=Defined(E(at(M, 0), law)), step=longer))


@theorem("optional stopping", misuse=STOPPING)
def bounded_stopping(
    value: Variable = M, law: Law = process, stop: Integer = tau, horizon: Integer = n, *, fair: bool = False
) -> Proof:
    """At a stopping time that is bounded, a martingale has its first mean, and a supermartingale has no more."""
    given(
        (Martingale if fair else Supermartingale)(M, law), StoppingTime(tau, law), AlmostSurely(tau <= n, law), n >= 0
    )
    claim = shows((Eq if fair else Le)(E(at(M, tau), law), E(at(M, 0), law)))
    return step(claim, by=algebra(_stopped_mean(M, law, tau, n, fair=fair), termwise(at(M, tau), _stopped(n), law)))


@theorem("optional stopping", misuse=STOPPING)
def optional_stopping(value: Variable = M, law: Law = process, stop: Integer = tau, *, finite: bool = False) -> Proof:
    """At any stopping time, a supermartingale that is never negative has at most its first mean. Never counts as 0."""
    given(AtEachTime(M >= 0, law, 0), Supermartingale(M, law), StoppingTime(tau, law), Defined(law))
    given([AlmostSurely(Defined(tau), law)] if finite else [])
    won, first = If(Defined(tau), at(M, tau), 0), E(at(M, 0), law)
    claim = shows(E(at(M, tau) if finite else won, law) <= first)
    if finite:
        return step(claim, by=algebra(optional_stopping(M, law, tau, finite=False), termwise(at(M, tau), won, law)))
    so_far, times = If(_has_stopped(k), at(M, tau), 0), (k, 0, oo)
    signs = step(AlmostSurely(ForAll(t, Implies(t >= 0, M >= 0)), law))
    sign = step(AlmostSurely(won >= 0, law), by=[signs, by_cases(Defined(tau), at(M, tau) >= 0)])
    each = algebra(
        sign,
        AlmostSurely(at(M, k) >= 0, law),
        _stopped_mean(M, law, tau, k, fair=False),
        sandwich(0, so_far, _stopped(k), law),
    )
    top = supremum(so_far, times)
    limit = step(
        E(top, law) <= first,
        by=[sign, monotone_convergence(step(ForEach(E(so_far, law) <= first, times), by=each), law)],
    )
    above = have(ForEach(so_far <= top, times), outright(upper_bound(top, 0)))
    reached = by_cases(
        Defined(tau),
        algebra(at_value(ForEach(so_far <= top, times), tau)),
        algebra(at_value(ForEach(so_far <= top, times), 0)),
    )
    return step(claim, by=algebra(sign, limit, sandwich(0, won, top, law, above, have(won <= top, reached))))
