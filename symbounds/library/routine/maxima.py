"""The greatest of finitely many terms."""

from symbounds.library.arbitrary import *
from symbounds.library.catalogue import max_below_sum, maximal_inequality


@theorem("keeping one term of the maximum", tags=["lower"])
def term_below_maximum(u: Terms, indices: Range, index: Integer) -> Proof:
    """No term exceeds the greatest."""
    given(m <= index, index <= n, ForEach(Defined(u), indices))
    return step(u.subs(i, index) <= Maximum(u, indices))


@theorem("the maximal inequality", tags=["bound", "scaled"])
def mean_of_maximum(indices: Range, lam: Real, law: Law = P) -> Proof:
    """The soft maximum is above the maximum, and its logarithm is concave."""
    term = g(i, x)
    greatest, moment = Maximum(term, indices), E(exp(lam * term), law)
    given(lam > 0, m <= n, ForEach(Defined(moment), indices), ForEach(Defined(E(term, law)), indices))
    claim = shows(E(greatest, law) <= log(Sum(moment, indices)) / lam)
    return step(claim, by=maximal_inequality(moment <= moment, greatest))


@theorem("bounding a maximum by a sum", tags=["upper"])
def maximum_below_sum(u: Terms, indices: Range) -> Proof:
    """For terms that are not negative."""
    given(m <= n, ForEach(u >= 0, indices))
    return step(shows(Maximum(u, indices) <= Sum(u, indices)), by=max_below_sum(Maximum(u, indices)))


@theorem("bounding a mean by the maximum", tags=["bound"])
def mean_below_maximum(u: Terms, indices: Range) -> Proof:
    """Some term is at least the mean."""
    given(m <= n, ForEach(Defined(u), indices))
    return step(Sum(u, indices) <= (n - m + 1) * Maximum(u, indices))
