"""The tower rule, and what it gives at once."""

from symbounds.library.expectations import almost_sure
from symbounds.library.processes.arbitrary import *
from symbounds.library.processes.congruence import HISTORY
from symbounds.tactics.primitives import next_draw

PROCESS = "the law must be a process, as made by Process"


@theorem("the tower rule", misuse=PROCESS)
def tower_rule(value: Variable, law: Law = process, time: Integer = s) -> Proof:
    """The mean of what is known at time t is the mean of its mean given the past."""
    given(KnownAt(value, law, s), s >= 1, Defined(E(value, law)))
    claim = shows(Eq(E(value, law), E(over_next_draw(value, law, s), law)))
    return step(claim, by=algebra(next_draw(E(value, law), s)))


@theorem("the tower rule", misuse=PROCESS)
def tower_bound(value: Variable, bound: Variable, law: Law = process, time: Integer = s) -> Proof:
    """A bound on the mean given the past bounds the mean of what is not negative. So that is finite."""
    drawn, fresh = next_draw_of(value, law, s)
    given(KnownAt(value, law, s), s >= 1, AlmostSurely(drawn >= 0, law * fresh))
    given(AlmostSurely(E(drawn, fresh) <= bound, law), Defined(E(bound, law)))
    claim = shows(E(value, law) <= E(bound, law))
    below = sandwich(0, E(drawn, fresh), bound, law, sandwich(0, drawn, drawn, fresh))
    size = termwise(Abs(drawn), drawn, law * fresh)
    return step(claim, by=algebra(below, size, next_draw(E(value, law), s)))


@theorem("the tower rule", tags=HISTORY)
def still_holds(event: Event, law: Law = process, time: Integer = s) -> Proof:
    """What holds almost surely does so for almost every next draw, given almost every past."""
    drawn, fresh = next_draw_of(event, law, s)
    given(AlmostSurely(event, law), KnownAt(event, law, s), s >= 1, Defined(law))
    claim = shows(AlmostSurely(drawn, law * fresh))
    fails = Indicator(Not(event))
    never = step(Eq(Pr(Not(drawn), law * fresh), 0), by=algebra(termwise(fails, 0, law), tower_rule(fails, law, s)))
    return step(claim, by=outright(never, almost_sure(drawn, law * fresh)))


@theorem("the tower rule", tags=HISTORY)
def holds_once_drawn(event: Event, law: Law = process, time: Integer = s) -> Proof:
    """What holds for almost every next draw, given almost every past, holds almost surely."""
    drawn, fresh = next_draw_of(event, law, s)
    given(AlmostSurely(drawn, law * fresh), KnownAt(event, law, s), s >= 1, Defined(law))
    claim, fails = shows(AlmostSurely(event, law)), Indicator(Not(event))
    none = termwise(Indicator(Not(drawn)), 0, law * fresh)
    exists = step(Defined(E(over_next_draw(fails, law, s), law)), by=algebra(tower_rule(fails, law, s)))
    never = step(Eq(E(fails, law), 0), by=algebra(exists, tower_rule(fails, law, s), none))
    return step(claim, by=outright(never, almost_sure(event, law)))


@theorem("the definition of a process", tags=HISTORY)
def steps_exist(law: Law = process, time: Integer = s) -> Proof:
    """A process draws from a law that is defined, given almost every past."""
    given(Defined(law), s >= 1)
    claim = shows(AlmostSurely(Defined(next_draw_of(1, law, s)[1]), law))
    return step(claim, by=step(Defined(E(over_next_draw(1, law, s), law)), by=algebra(next_draw(E(1, law), s))))


_independent: Any = Process(X, kernel_of("mu", x, t), t)
_f = partial_function("f", points)


@theorem("the tower rule", tags=["integrable"])
def mean_of_draw(law: Law = _independent, time: Integer = s) -> Proof:
    """If the draws do not depend on the past, X_t has the law that it is drawn from."""
    mean, (drawn, fresh) = E(_f(x), kernel_of("mu", x, s)), next_draw_of(_f(X[s]), law, s)
    given(s >= 1, Defined(law), Defined(mean))
    claim = shows(Eq(E(_f(X[s]), law), mean))
    sizes = step(Eq(E(E(Abs(drawn), fresh), law), E(Abs(_f(x)), kernel_of("mu", x, s))))
    return step(claim, by=[sizes, next_draw(E(_f(X[s]), law), s)])


@theorem("the tower rule", tags=HISTORY)
def finite_given_the_past(value: Variable, law: Law = process, time: Integer = s) -> Proof:
    """What has a mean has one given almost every past."""
    given(Defined(E(value, law)), KnownAt(value, law, s), s >= 1)
    claim = shows(AlmostSurely(Defined(over_next_draw(value, law, s)), law))
    return step(claim, by=step(Defined(E(over_next_draw(value, law, s), law)), by=algebra(tower_rule(value, law, s))))


M = quantity("M")


@theorem("the tower rule", misuse=PROCESS)
def tower_sum(value: Variable = M, law: Law = process, horizon: Integer = n) -> Proof:
    """In the mean of a sum, each term may be replaced by its mean given the past."""
    given(Adapted(M, law), ForAll(t, Implies(within(1, t, n), Defined(E(M, law)))), Defined(law))
    term, ahead, times = at(M, j), over_next_draw(at(M, j), law, j), (j, 1, n)
    claim = shows(Eq(E(Sum(term, times), law), E(Sum(ahead, times), law)))
    each = step(ForEach(Eq(E(term, law), E(ahead, law)), times), by=algebra(tower_rule(term, law, j)))
    swaps = [tonelli(Sum(E(f, law), times), law) for f in (term, ahead)]
    return step(claim, by=[each, algebra(termwise(E(ahead, law), E(term, law), times), swaps)])


@theorem("the tower rule", tags=HISTORY)
def integrable_if_not_negative(value: Variable = M, law: Law = process) -> Proof:
    """A supermartingale that is never negative is integrable if it starts so."""
    given(AtEachTime(M >= 0, law), Adapted(M, law), Defined(E(at(M, 0), law)))
    given(AtEachTime(over_next_draw(M, law) <= at(M, t - 1), law))
    claim = shows(ForAll(t, Implies(t >= 0, Defined(E(M, law)))))
    later = [Defined(E(at(M, t + 1 - 1), law)), tower_bound(at(M, t + 1), at(M, t + 1 - 1), law, t + 1)]
    return step(claim, by=induction(t, 0, step=algebra(later)))
