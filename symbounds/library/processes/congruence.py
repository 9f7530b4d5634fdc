"""What the search needs to simplify a history under a sum, a maximum or a quantifier."""

from symbounds.library.processes.arbitrary import *
from symbounds.library.sums import empty_sum, maxima_apart
from symbounds.tactics.integration import surely_for_all
from symbounds.tactics.primitives import greatest_term

HISTORY = ["history"]


def same(first: Any, second: Any) -> Any:
    return Implies(Or(Defined(first), Defined(second)), Eq(first, second))


def _throughout(statement: Any, indices: Any) -> Any:
    return ForAll(i, Implies(i >= m if indices[2] is oo else within(m, i, n), statement))


@theorem("congruence", tags=HISTORY)
def equal_terms(u: Terms, v: Terms, indices: Series) -> Proof:
    """Sums agree if their terms do."""
    each = given(_throughout(same(u, v), indices))
    claim = shows(same(Sum(u, indices), Sum(v, indices)))
    one, two = (termwise(a, b, indices, algebra_at(each, Eq(a, b))) for a, b in ((u, v), (v, u)))
    return step(claim, by=by_cases(Defined(Sum(v, indices)), algebra(one), algebra(two)))


def algebra_at(each: Any, statement: Any) -> Any:
    return have(statement, algebra(at_value(each, i)))


@theorem("congruence", tags=HISTORY)
def equal_candidates(u: Terms, v: Terms, indices: Range) -> Proof:
    """Maxima agree if their terms do."""
    each, tops = given(_throughout(same(u, v), indices)), [Maximum(w, indices) for w in (u, v)]
    claim = shows(same(*tops))
    apart, near = ForEach(Abs(u - v) <= 0, indices), algebra(at_value(each, i))
    cases = [
        step(Eq(*tops), given=Defined(top), by=[finite, have(apart, near), maxima_apart(u, v, indices, 0)])
        for top, w in zip(tops, (u, v), strict=True)
        for finite in [have(And(m <= n, ForEach(Defined(w), indices)), algebra(greatest_term(top)))]
    ]
    return step(claim, by=by_cases(Defined(tops[0]), algebra(cases[0]), algebra(cases[1])))


@theorem("congruence", tags=HISTORY)
def equal_conditions(indices: Series) -> Proof:
    """Statements about each integer of a range agree if they do for each."""
    first, second = event_about("A", i), event_about("B", i)
    each = given(_throughout(Equivalent(first, second), indices))
    claim = shows(Equivalent(ForEach(first, indices), ForEach(second, indices)))
    ways = [
        step(Implies(ForEach(a, indices), ForEach(b, indices)), by=algebra(at_value(each, i)))
        for a, b in ((first, second), (second, first))
    ]
    return step(claim, by=algebra(ways))


@theorem("the definition of a sum", tags=HISTORY)
def no_terms(u: Terms, indices: Range) -> Proof:
    """A sum with no terms is 0."""
    given(n < m)
    return step(same(Sum(u, indices), 0), by=algebra(empty_sum(u, indices)))


@theorem("the union of countably many null sets", tags=HISTORY)
def surely_at_all_times(law: Law = P) -> Proof:
    """What holds almost surely at each time holds almost surely at all times."""
    event, condition, onwards = event_about("A", i, x), event_about("B", i), (i, 0, oo)
    each = given(ForAll(i, Implies(condition, AlmostSurely(event, law))))
    from_zero = given(ForAll(i, Implies(condition, i >= 0)))
    claim = shows(AlmostSurely(ForAll(i, Implies(condition, event)), law))
    sure, every = AlmostSurely(Implies(condition, event), law), ForEach(Implies(condition, event), onwards)
    cases = step(sure, given=condition, by=outright(have(AlmostSurely(event, law), outright(at_value(each, i))), sure))
    guarded = step(ForEach(sure, onwards), by=step(sure, by=outright(by_cases(condition, cases))))
    swapped = step(AlmostSurely(every, law), by=outright(surely_for_all(guarded)))
    return step(claim, by=[swapped, algebra(at_value(every, i), at_value(from_zero, i))])
