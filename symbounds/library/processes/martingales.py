"""Optional stopping, and Ville's inequality."""

from symbounds.library.processes.arbitrary import *
from symbounds.library.processes.limits import all_times, monotone_convergence
from symbounds.library.processes.tower import PROCESS, M, tower_rule
from symbounds.tactics.primitives import congruence, upper_bound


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


def _below(level: Any, time: Any) -> Any:
    return ForAll(t, Implies(within(0, t, time), M < level))


def _at_first(level: Any) -> Any:
    """The reasons why M has stayed below the level until time 0 just if M₀ is below it."""
    so_far = _below(level, 0)
    return [have(Implies(at(M, 0) < level, so_far), algebra(congruence(M, at(M, 0)))), at_value(so_far, 0)]


def _one_longer(level: Any) -> Any:
    """The same for k + 1, from k."""
    before, after, new = _below(level, k), _below(level, k + 1), at(M, k + 1)
    longer = have(Implies(And(before, new < level), after), algebra(at_value(before, t), congruence(M, new)))
    shorter = have(Implies(after, before), algebra(at_value(after, t)))
    return [longer, shorter, at_value(after, k + 1), congruence(at(M, k + 1 - 1), at(M, k))]


@theorem("Ville's inequality", misuse=PROCESS)
def ville(value: Variable = M, law: Law = process, level: Real = None, *, ever: bool = False) -> Proof:
    """A supermartingale that is never negative ever reaches a level with probability at most E M₀ over that level."""
    given(level > 0, AtEachTime(M >= 0, law, 0), Supermartingale(M, law), Defined(law))
    start = E(at(M, 0), law)
    if ever:
        given(m >= 0)
        by_default(m, 0)
        claim = shows(Pr(Exists(t, And(t >= m, M >= level)), law) <= start / level)
        return step(claim, by=ville(M, law, level, ever=False))
    claim = shows(Pr(ForAll(t, Implies(t >= 0, M < level)), law) >= 1 - start / level)

    def held(time: Any) -> Any:
        """M, or the level once that has been reached."""
        return If(_below(level, time), at(M, time), level)

    base = algebra(AlmostSurely(at(M, 0) >= 0, law), _between(0, held(0), at(M, 0), law, _at_first(level)))
    gain = Indicator(_below(level, k)) * _step_of(k + 1)
    longer = [
        AlmostSurely(at(M, k + 1) >= 0, law),
        _bet(_below(level, k), M, law, k + 1, fair=False),
        _between(0, held(k + 1), held(k) + gain, law, _one_longer(level)),
    ]
    bounded = step(E(held(k), law) <= start, given=k >= 0, by=induction(k, 0, base=base, step=algebra(longer)))
    safe = Indicator(_below(level, k))
    markov = [bounded, AlmostSurely(at(M, k) >= 0, law), sandwich(1 - held(k) / level, safe, safe, law)]
    each = step(ForEach(E(safe, law) >= 1 - start / level, (k, 0, oo)), by=algebra(markov))
    return step(claim, by=all_times(each, law))


@theorem("Doob's maximal inequality", misuse=PROCESS)
def doob(value: Variable = M, law: Law = process, horizon: Integer = n, level: Real = None) -> Proof:
    """A submartingale that is never negative reaches a level by time n with probability at most E M_n over that."""
    given(level > 0, n >= 0, AtEachTime(M >= 0, law, 0), Submartingale(M, law), Defined(law))
    claim = shows(Pr(_below(level, n), law) >= 1 - E(at(M, n), law) / level)
    falling = step(Supermartingale(-M, law))

    def excess(time: Any) -> Any:
        return If(_below(level, time), 0, at(M, time) - level)

    def size(time: Any) -> Any:
        return Abs(at(M, time)) + level

    reached = Not(_below(level, k))
    base = _between(0, excess(0), size(0), law, _at_first(level))
    lower = excess(k) - Indicator(reached) * (-at(M, k + 1) - -at(M, k + 1 - 1))
    longer = [
        _bet(reached, -M, law, k + 1, fair=False),
        _between(lower, excess(k + 1), size(k + 1), law, _one_longer(level)),
    ]
    cases = induction(
        k, 0, base=algebra(Defined(E(at(M, 0), law)), base), step=algebra(Defined(E(at(M, k + 1), law)), longer)
    )
    gains = choose(step(E(excess(k), law) >= 0, given=k >= 0, by=[falling, cases]), {k: n})
    safe = Indicator(_below(level, n))
    markov = _between(1 - at(M, n) / level + excess(n) / level, safe, safe, law)
    return step(claim, by=algebra(gains, AlmostSurely(at(M, n) >= 0, law), Defined(E(at(M, n), law)), markov))


tau = random_time("tau", process)
STOPPING = "it needs a process, a value at each time, and a stopping time"


def has_stopped(time: Any) -> Any:
    return And(Defined(tau), tau <= time)


def stopped(time: Any) -> Any:
    """M at the earlier of τ and the time."""
    return If(has_stopped(time), at(M, tau), at(M, time))


@theorem("optional stopping")
def stopped_mean(
    value: Variable = M, law: Law = process, stop: Integer = tau, time: Integer = k, fair: bool = False
) -> Proof:
    given((Martingale if fair else Supermartingale)(M, law), StoppingTime(tau, law), k >= 0)
    claim = shows((Eq if fair else Le)(E(stopped(k), law), E(at(M, 0), law)))
    base = termwise(stopped(0), at(M, 0), law, congruence(at(M, tau), at(M, 0)))
    going, same = Not(has_stopped(k)), [congruence(at(M, tau), at(M, k + 1)), congruence(at(M, k + 1 - 1), at(M, k))]
    longer = termwise(stopped(k + 1), stopped(k) + (Indicator(going) * _step_of(k + 1)), law, same)
    finite = [Defined(E(at(M, time), law)) for time in (k, k + 1)]
    bet = _bet(going, M, law, k + 1, fair=fair)
    return step(
        claim, by=induction(k, 0, base=algebra(Defined(E(at(M, 0), law)), base), step=algebra(finite, bet, longer))
    )


def _keeps_its_mean(time: Any, law: Law) -> Any:
    mean, first = E(at(M, time), law), E(at(M, 0), law)
    return And(mean <= first, Implies(Martingale(M, law), Eq(mean, first)))


@theorem("the tower rule", misuse=PROCESS)
def martingale_mean(value: Variable = M, law: Law = process, time: Integer = k) -> Proof:
    """The mean of a supermartingale never rises, and that of a martingale stays as it is."""
    given(Supermartingale(M, law), k >= 0)
    claim, always = shows(_keeps_its_mean(k, law)), Le(0, 0)
    same = congruence(at(M, k + 1 - 1), at(M, k))
    gain = [
        Defined(E(at(M, k + 1), law)),
        termwise(Indicator(always) * _step_of(k + 1), at(M, k + 1) - at(M, k), law, same),
    ]
    cases = [
        step(
            (Eq if fair else Le)(E(at(M, k), law), E(at(M, 0), law)),
            given=Martingale(M, law) if fair else [],
            by=induction(
                k, 0, base=Defined(E(at(M, 0), law)), step=algebra(gain, _bet(always, M, law, k + 1, fair=fair))
            ),
        )
        for fair in (False, True)
    ]
    return step(
        claim, by=algebra(cases[0], have(Implies(Martingale(M, law), Eq(E(at(M, k), law), E(at(M, 0), law))), cases[1]))
    )


@theorem("optional stopping", misuse=STOPPING)
def bounded_stopping(value: Variable = M, law: Law = process, stop: Integer = tau, horizon: Integer = n) -> Proof:
    """At a stopping time that is bounded, a martingale has its first mean, and a supermartingale has no more."""
    given(Supermartingale(M, law), StoppingTime(tau, law), AlmostSurely(tau <= n, law), n >= 0)
    claim = shows(And(_keeps_its_mean(tau, law), within(0, E(tau, law), n)))
    same = termwise(at(M, tau), stopped(n), law)
    fair = have(
        Implies(Martingale(M, law), Eq(E(stopped(n), law), E(at(M, 0), law))), stopped_mean(M, law, tau, n, fair=True)
    )
    return step(claim, by=algebra(stopped_mean(M, law, tau, n, fair=False), fair, same, sandwich(0, tau, n, law)))


@theorem("the definition of a stopping time", tags=["integrable"])
def capped_mean(stop: Integer = tau, law: Law = process) -> Proof:
    """τ ∧ n lies between 0 and n."""
    given(StoppingTime(tau, law), n >= 0, Defined(law))
    return step(shows(within(0, E(Min(tau, n), law), n)), by=algebra(sandwich(0, Min(tau, n), n, law)))


@theorem("optional stopping", misuse=STOPPING)
def optional_stopping(value: Variable = M, law: Law = process, stop: Integer = tau, *, infinite: bool = False) -> Proof:
    """At any stopping time, a supermartingale that is never negative has at most its first mean. Never counts as 0."""
    given(AtEachTime(M >= 0, law, 0), Supermartingale(M, law), StoppingTime(tau, law), Defined(law))
    given([AlmostSurely(Defined(tau), law)] if not infinite else [])
    won, first = If(Defined(tau), at(M, tau), 0), E(at(M, 0), law)
    claim = shows(E(won if infinite else at(M, tau), law) <= first)
    if not infinite:
        return step(claim, by=algebra(optional_stopping(M, law, tau, infinite=True), termwise(at(M, tau), won, law)))
    so_far, times = If(has_stopped(k), at(M, tau), 0), (k, 0, oo)
    signs = step(AlmostSurely(ForAll(t, Implies(t >= 0, M >= 0)), law))
    sign = step(AlmostSurely(won >= 0, law), by=[signs, by_cases(Defined(tau), at(M, tau) >= 0)])
    each = algebra(
        sign,
        AlmostSurely(at(M, k) >= 0, law),
        stopped_mean(M, law, tau, k, fair=False),
        sandwich(0, so_far, stopped(k), law),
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
