"""Sums and maxima over a range of integers."""

from symbounds.library.arbitrary import *
from symbounds.notation.symbolic.processes import supremum
from symbounds.tactics.primitives import congruence, greatest_term, last_term, partial_sums


@theorem("the definition of a sum")
def empty_sum(u: Terms, indices: Range) -> Proof:
    """A sum with no terms is 0."""
    given(n < m)
    return step(Eq(Sum(u, indices), 0), by=termwise(u, 0, indices))


@theorem("the definition of a sum")
def one_more_term(u: Terms, indices: Range) -> Proof:
    """A sum up to n + 1 is the sum up to n and one more term."""
    longer = Sum(u, indices) + u.subs(i, n + 1)
    given(m <= n + 1, Defined(longer))
    return step(Eq(Sum(u, (i, m, n + 1)), longer), by=algebra(last_term(Sum(u, (i, m, n + 1)), n)))


@theorem("bounding a term by the sum")
def term_below_sum(u: Terms, indices: Series, index: Integer) -> Proof:
    """No term exceeds a sum of terms that are not negative."""
    total, own, finite = Sum(u, indices), u.subs(i, index), indices[2] is not oo
    given(ForEach(u >= 0, indices), Defined(total), m <= index, [index <= n] if finite else [])
    claim = shows(own <= total)
    if not finite:
        so_far = step(ForAll(k, Sum(u, (i, m, k)) <= total), by=outright(partial_sums(total, total)))
        return step(claim, by=[choose(so_far, {k: index}), term_below_sum(u, (i, m, index), index)])
    partial = Sum(u, (i, m, k))
    each = step(
        And(partial >= 0, Implies(index <= k, own <= partial)),
        given=[k >= m - 1, k <= n],
        by=induction(
            k,
            m - 1,
            base=algebra(empty_sum(u, (i, m, m - 1))),
            step=algebra(u.subs(i, k + 1) >= 0, one_more_term(u, (i, m, k)), congruence(own, u.subs(i, k + 1))),
        ),
    )
    return step(claim, by=choose(each, {k: n}))


@theorem("telescoping")
def telescoping_bound(u: Terms, potential: Terms, indices: Series) -> Proof:
    """Terms that are at most the drops of a potential, which is never negative, add up to at most its first value."""

    def at(index: Any) -> Any:
        return potential.subs(i, index)

    drop = And(u >= 0, u <= potential - at(i + 1), at(i + 1) >= 0)
    given(ForEach(drop, (i, m, oo)))
    claim = shows(Sum(u, indices) <= at(m))
    if indices[2] is oo:
        so_far = have(ForAll(n, Sum(u, (i, m, n)) <= at(m)), telescoping_bound(u, potential, (i, m, n)))
        return step(claim, by=algebra(so_far, partial_sums(Sum(u, indices), at(m))))
    each = step(
        And(Sum(u, (i, m, k)) + at(k + 1) <= at(m), at(k + 1) >= 0),
        given=k >= m - 1,
        by=induction(
            k,
            m - 1,
            base=[drop.subs(i, m), empty_sum(u, (i, m, m - 1))],
            step=[drop.subs(i, k + 1), one_more_term(u, (i, m, k))],
        ),
    )
    return step(claim, by=by_cases(n >= m, choose(each, {k: n}), [drop.subs(i, m), empty_sum(u, indices)]))


@theorem("comparing two sums")
def sums_apart_in_one_term(u: Terms, v: Terms, indices: Range, index: Integer, c: Real) -> Proof:
    """Two sums that differ in just one term are as far apart as those two terms."""
    given(ForEach(Implies(Ne(i, index), Eq(u, v)), indices), Abs(u - v).subs(i, index) <= c, m <= index, index <= n)
    claim = shows(Abs(Sum(u, indices) - Sum(v, indices)) <= c)
    last_terms = [congruence(w.subs(i, index), w.subs(i, k + 1)) for w in (u, v)]
    each = step(
        Abs(Sum(u, (i, m, k)) - Sum(v, (i, m, k))) <= If(k >= index, c, 0),
        given=[k >= m - 1, k <= n],
        by=induction(
            k,
            m - 1,
            base=algebra([empty_sum(w, (i, m, m - 1)) for w in (u, v)]),
            step=algebra(
                last_terms,
                Implies(Ne(i, index), Eq(u, v)).subs(i, k + 1),
                [one_more_term(w, (i, m, k)) for w in (u, v)],
            ),
        ),
    )
    return step(claim, by=choose(each, {k: n}))


@theorem("direct calculation")
def multiples_apart(u: Real, v: Real, c: Real, factor: Real, size: Real) -> Proof:
    """A bounded factor scales a distance by at most its size."""
    given(Abs(u - v) <= c, Abs(factor) <= size)
    return step(Abs(factor * u - factor * v) <= size * c)


@theorem("comparing two maxima")
def maxima_apart(u: Terms, v: Terms, indices: Series, c: Real) -> Proof:
    """Two maxima, or suprema, are no further apart than their terms."""
    first, second = supremum(u, indices), supremum(v, indices)
    given(ForEach(Abs(u - v) <= c, indices), Defined(first) if indices[2] is oo else m <= n)
    claim = shows(Abs(first - second) <= c)
    return step(claim, by=algebra(Defined(first), second <= first + c, first <= second + c))


_u, _phi = partial_function("u", Integers)(i), partial_function("phi", Reals)
GREATEST = Maximum(_u, (i, m, n))


@theorem("bounding a maximum by a sum")
def max_below_sum(greatest: Real = GREATEST, function: Map = _phi, *, mapped: bool = False) -> Proof:
    """φ(max uᵢ) ≤ Σ φ(uᵢ), where no φ(uᵢ) is negative. The maximum is one of the terms, so φ need not increase."""
    phi, indices = function if mapped else lambda value: value, (i, m, n)
    given(m <= n, ForEach(phi(_u) >= 0, indices))
    claim = shows(phi(greatest) <= Sum(phi(_u), indices))
    if not mapped:
        return step(claim, by=max_below_sum(greatest, lambda value: value))
    finite = ForEach(Defined(_u), indices)
    none_attains = ForEach(_u < greatest, indices)
    smaller = algebra(term_below_sum(phi(_u).subs(i, j), (j, m, n), i), congruence(phi(_u), phi(greatest)))
    meaning = have(And(ForEach(_u <= greatest, indices), Not(none_attains)), algebra(finite, greatest_term(greatest)))
    return step(claim, by=[meaning, algebra(have(Implies(Not(claim), none_attains), smaller))])
