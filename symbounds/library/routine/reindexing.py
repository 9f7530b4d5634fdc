"""Sums over other ranges: split, shifted, reversed and telescoped. Each is an induction on the last index."""

from symbounds.library.arbitrary import *
from symbounds.library.sums import empty_sum, one_more_term
from symbounds.tactics import increments
from symbounds.tactics.primitives import congruence


def by_terms(claim: Any, first: Any, last: Any, base: Any, longer: Any) -> Any:
    """The reason for a claim about k at `last`: induction from `first` on, with arithmetic for each case."""
    cases = induction(k, first, base=algebra(base), step=algebra(longer))
    return choose(step(claim, given=[k >= first, k <= last], by=cases), {k: last})


@theorem("splitting the sum", tags=["ranges"])
def split_sum(u: Terms, indices: Range, middle: Integer) -> Proof:
    """A sum is that of its first terms plus that of the others."""

    def split(last: Any) -> Any:
        return Eq(Sum(u, (i, m, last)), Sum(u, (i, m, middle)) + Sum(u, (i, middle + 1, last)))

    given(m - 1 <= middle, middle <= n, ForEach(Defined(u), indices))
    claim, base = shows(split(n)), [empty_sum(u, (i, middle + 1, middle)), Defined(Sum(u, (i, m, middle)))]
    longer = [one_more_term(u, (i, first, k)) for first in (m, middle + 1)]
    return step(claim, by=by_terms(split(k), middle, n, base, longer))


@theorem("shifting the index", tags=["ranges"])
def shift_sum(u: Terms, indices: Range, shift: Integer) -> Proof:
    """The index may start anywhere."""
    moved = u.subs(i, i - shift)

    def both(last: Any) -> list[Any]:
        return [(u, (i, m, last)), (moved, (i, m + shift, last + shift))]

    given(m - 1 <= n, ForEach(Defined(u), indices))
    claim = shows(Eq(*(Sum(*side) for side in both(n))))
    base, longer = [empty_sum(*side) for side in both(m - 1)], [one_more_term(*side) for side in both(k)]
    return step(claim, by=by_terms(Eq(*(Sum(*side) for side in both(k))), m - 1, n, base, longer))


@theorem("reversing the sum", tags=["ranges"])
def reverse_sum(u: Terms, indices: Range, mirror: Integer) -> Proof:
    """The terms may be added from the last to the first."""
    turned, first = u.subs(i, mirror - i), mirror - k - 1

    def both(last: Any) -> list[Any]:
        return [(u, (i, m, last)), (turned, (i, mirror - last, mirror - m))]

    given(m - 1 <= n, ForEach(Defined(u), indices))
    claim = shows(Eq(*(Sum(*side) for side in both(n))))
    front = [split_sum(turned, (i, first, mirror - m), first), Eq(Sum(turned, (i, first, first)), u.subs(i, k + 1))]
    so_far = Eq(*(Sum(*side) for side in both(k)))
    rest = Eq(Sum(turned, (i, first + 1, mirror - m)), Sum(*both(k)[1]))
    base, longer = [empty_sum(*side) for side in both(m - 1)], [one_more_term(u, (i, m, k)), front, rest]
    return step(claim, by=by_terms(so_far, m - 1, n, base, longer))


@theorem("telescoping", tags=["ranges"])
def telescope(u: Terms, indices: Range) -> Proof:
    """Increments add up to the whole change."""
    change = u - u.subs(i, i - 1)

    def telescoped(last: Any) -> Any:
        return Eq(Sum(change, (i, m, last)), u.subs(i, last) - u.subs(i, m - 1))

    given(m - 1 <= n, ForEach(Defined(u), (i, m - 1, n)))
    claim, base = shows(telescoped(n)), [empty_sum(change, (i, m, m - 1)), Defined(u.subs(i, m - 1))]
    longer = [congruence(u.subs(i, k), u.subs(i, i - 1).subs(i, k + 1)), one_more_term(change, (i, m, k))]
    return step(claim, by=by_terms(telescoped(k), m - 1, n, base, longer))


@theorem("telescoping", tags=[increments.TAG])
def summed_increments(u: Terms, c: Terms, indices: Range) -> Proof:
    """Bounds on the increments add up to one on the whole change."""

    def so_far(last: Any) -> Any:
        return u.subs(i, last) <= u.subs(i, m) + Sum(c, (i, m, last - 1))

    rises = u.subs(i, i + 1) <= u + c
    given(m <= n, Defined(u.subs(i, m)), ForEach(rises, (i, m, n - 1)))
    claim, base = shows(so_far(n)), empty_sum(c, (i, m, m - 1))
    same = [
        congruence(Sum(c, (i, m, k + 1 - 1)), Sum(c, (i, m, k - 1 + 1))),
        congruence(c.subs(i, k - 1 + 1), c.subs(i, k)),
    ]
    return step(claim, by=by_terms(so_far(k), m, n, base, [rises.subs(i, k), same, one_more_term(c, (i, m, k - 1))]))
