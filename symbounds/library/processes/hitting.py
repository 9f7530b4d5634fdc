"""The first time that an adapted event holds is a stopping time."""

from symbounds.library.processes.arbitrary import *
from symbounds.library.processes.congruence import HISTORY
from symbounds.library.processes.tower import PROCESS
from symbounds.notation.symbolic.processes import Past
from symbounds.tactics.primitives import congruence, upper_bound

FIRST = "the definition of the first time"
_A, _B, _times = event_about("A", t, X), event_about("B", t), (t, 1, oo)


def _first(event: Any) -> Any:
    """What `FirstTime` stands for."""
    return ceiling(1 / supremum(If(event, 1 / t, 0), _times))


def _by(time: Any, event: Any) -> Any:
    return Exists(t, And(within(1, t, time), event))


@theorem(FIRST)
def _has_come(event: Terms = _B, times: Range = _times, time: Integer = s) -> Proof:
    tau, closeness = _first(event), If(event, 1 / t, 0)
    top, stopped = supremum(closeness, times), And(Defined(tau), tau <= s)
    given(s >= 0)
    claim = shows(And(Equivalent(stopped, _by(s, event)), Implies(Defined(tau), tau >= 1)))
    above = ForEach(closeness <= top, times)
    finite = step(
        And(above, within(0, top, 1)),
        by=algebra(have(ForEach(closeness <= 1, times), algebra()), upper_bound(top, 1), at_value(above, 1)),
    )
    none = ForAll(t, Not(And(within(1, t, s), event)))
    late = step(
        top <= 1 / (s + 1),
        given=none,
        by=algebra(
            have(ForEach(closeness <= 1 / (s + 1), times), algebra(at_value(none, t))), upper_bound(top, 1 / (s + 1))
        ),
    )
    u = Symbol("u", real=True)
    inverse = step(
        And(Implies(u <= 1 / (s + 1), ceiling(1 / u) > s), Implies(u <= 1, ceiling(1 / u) >= 1)),
        given=u > 0,
        by=algebra(),
    )
    early = step(ceiling(1 / u) <= s, given=[within(1, t, s), 1 / t <= u], by=algebra(have(1 / u <= t, algebra())))
    one = by_cases(And(within(1, t, s), event), algebra(finite, at_value(above, t), choose(early, {u: top})), algebra())
    none_before = step(Implies(Not(stopped), none), by=one)
    early_or_late = [none_before, have(Implies(none, top <= 1 / (s + 1)), late)]
    return step(
        claim, by=[finite, by_cases(top > 0, algebra(early_or_late, choose(inverse, {u: top})), algebra(early_or_late))]
    )


@theorem(FIRST)
def _holds_then(event: Terms = _B, times: Range = _times) -> Proof:
    tau = _first(event)
    given(Defined(tau))
    claim = shows(And(tau >= 1, at(event, tau), Implies(tau >= 2, Not(at(event, tau - 1)))))
    before, until = (ForAll(t, Not(And(within(1, t, end), event))) for end in (tau - 1, tau))
    positive = step(tau >= 1, by=algebra(_has_come(event, times, 0)))
    earlier_ones = step(before, by=[positive, outright(_has_come(event, times, tau - 1))])
    none = step(
        until,
        given=Not(at(event, tau)),
        by=[earlier_ones, algebra(at_value(before, t), congruence(event, at(event, tau)))],
    )
    come = [positive, _has_come(event, times, tau)]
    then = step(at(event, tau), by=by_cases(at(event, tau), algebra(), algebra(come, none)))
    return step(claim, by=algebra(positive, then, earlier_ones, at_value(before, tau - 1)))


@theorem(FIRST, tags=HISTORY, misuse=PROCESS)
def first_time(event: Event = _A, law: Law = process) -> Proof:
    """The first time of an adapted event is a stopping time. The event holds then, and at no time before."""
    given(Adapted(event, law), Defined(law))
    tau = FirstTime(event, law)
    then = Implies(Defined(tau), And(tau >= 1, at(event, tau), Implies(tau >= 2, Not(at(event, tau - 1)))))
    least = Implies(event, tau <= t)
    claim = shows(And(StoppingTime(tau, law), AlmostSurely(then, law), AtEachTime(least, law)))
    cut, stopped = event.subs(X, Past(X, s)), And(Defined(tau), tau <= s)
    same = [_has_come(event, _times, s), _has_come(cut, _times, s), Equivalent(_by(s, event), _by(s, cut))]
    known = step(ForAll(s, Implies(s >= 0, KnownAt(stopped, law, s))), by=algebra(same))
    happens = step(AlmostSurely(then, law), by=algebra(_holds_then(event, _times)))
    own = at_value(ForAll(t, Not(And(within(1, t, s), event))), s)
    no_later = step(
        ForAll(s, Implies(s >= 1, AlmostSurely(at(least, s), law))), by=algebra(_has_come(event, _times, s), own)
    )
    return step(claim, by=[known, happens, no_later])


_C = event_about("C", t, X)


@theorem(FIRST, misuse=PROCESS)
def at_first_time(statement: Event = _C, event: Event = _A, law: Law = process) -> Proof:
    """What holds whenever an event has just begun to hold, holds at its first time. It must not hold at time 0."""
    begins = And(event, Not(at(event, t - 1)))
    given(AtEachTime(Implies(begins, statement), law), AlmostSurely(Not(at(event, 0)), law), Defined(law))
    tau, always = FirstTime(event, law), ForAll(t, Implies(t >= 1, Implies(begins, statement)))
    claim, sure = shows(AlmostSurely(Implies(Defined(tau), at(statement, tau)), law)), step(AlmostSurely(always, law))
    return step(
        claim,
        by=[
            sure,
            algebra(_holds_then(event, _times), at_value(always, tau), congruence(at(event, tau - 1), at(event, 0))),
        ],
    )


@theorem(FIRST, misuse=PROCESS)
def until_first_time(statement: Event = _C, event: Event = _A, law: Law = process, horizon: Integer = n) -> Proof:
    """What holds whenever an event did not hold just before, holds at τ ∧ n. The event must not hold at time 0."""
    lasts = Implies(Not(at(event, t - 1)), statement)
    given(AtEachTime(lasts, law), AlmostSurely(Not(at(event, 0)), law), Defined(law), n >= 1)
    tau, always = FirstTime(event, law), ForAll(t, Implies(t >= 1, lasts))
    stop = Min(tau, n)
    claim, sure = shows(AlmostSurely(at(statement, stop), law)), step(AlmostSurely(always, law))
    none = at_value(ForAll(t, Not(And(within(1, t, stop - 1), event))), stop - 1)
    times = [_has_come(event, _times, 0), _has_come(event, _times, stop - 1), none, at_value(always, stop)]
    return step(claim, by=[sure, algebra(times, congruence(at(event, stop - 1), at(event, 0)))])
