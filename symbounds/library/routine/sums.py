"""One term against the whole sum, sums cut by an indicator, and the sums that have a closed form or a known bound."""

from symbounds.library.arbitrary import *
from symbounds.library.routine.reindexing import split_sum, telescope
from symbounds.library.sums import telescoping_bound, term_below_sum


@theorem("keeping one term of the sum", tags=["lower"])
def one_term(u: Terms, indices: Range, index: Integer) -> Proof:
    """No term exceeds a sum of terms that are not negative."""
    given(m <= index, index <= n, ForEach(u >= 0, indices))
    claim = shows(u.subs(i, index) <= Sum(u, indices))
    return step(claim, by=term_below_sum(u, indices, index))


@theorem("the positivity of a mean", tags=["sign"])
def weighted_exponentials(weight: Terms, u: Terms, indices: Range) -> Proof:
    """Weights that are not all zero give exponentials a positive sum."""
    term = weight * exp(u)
    given(ForEach(weight >= 0, indices), Sum(weight, indices) > 0, ForEach(Defined(u), indices))
    claim = shows(Sum(term, indices) > 0)
    absurd = [vanishing(term, indices), termwise(weight, 0, indices)]
    return step(claim, by=[sandwich(0, term, term, indices), by_cases(Eq(Sum(term, indices), 0), absurd)])


@theorem("splitting the sum", tags=["normal"])
def sum_up_to(u: Terms, indices: Range, last: Integer) -> Proof:
    """An indicator of the first terms shortens a sum."""
    cut = u * Indicator(i <= last)
    given(m - 1 <= last, last <= n, ForEach(Defined(u), indices))
    claim = shows(Eq(Sum(cut, indices), Sum(u, (i, m, last))))
    parts = [termwise(cut, u, (i, m, last)), termwise(cut, 0, (i, last + 1, n))]
    return step(claim, by=algebra(split_sum(cut, indices, last), parts))


@theorem("keeping one term of the sum", tags=["normal"])
def sum_at(u: Terms, indices: Range, index: Integer) -> Proof:
    """An indicator of one index picks its term."""
    cut, own = u * Indicator(Eq(i, index)), u.subs(i, index)
    given(m <= index, index <= n, ForEach(Defined(u), indices))
    claim = shows(Eq(Sum(cut, indices), own))
    others = [termwise(cut, 0, ends) for ends in ((i, m, index - 1), (i, index + 1, n))]
    splits = [split_sum(cut, indices, index), split_sum(cut, (i, m, index), index - 1)]
    return step(claim, by=algebra(splits, others, Eq(Sum(cut, (i, index, index)), own)))


@theorem("the sum of an arithmetic progression", tags=["equation"])
def sum_of_integers(indices: Range) -> Proof:
    """Gauss's sum."""
    given(m - 1 <= n)
    claim = shows(Eq(Sum(i, indices), n * (n + 1) / 2 - m * (m - 1) / 2))
    return step(claim, by=telescope(i * (i + 1) / 2, indices))


@theorem("the sum of squares", tags=["equation"])
def sum_of_squares(indices: Range) -> Proof:
    """The square pyramidal numbers."""
    pyramid = i * (i + 1) * (2 * i + 1) / 6
    given(m - 1 <= n)
    claim = shows(Eq(Sum(i**2, indices), pyramid.subs(i, n) - pyramid.subs(i, m - 1)))
    return step(claim, by=telescope(pyramid, indices))


@theorem("the geometric sum", tags=["equation"])
def geometric_sum(indices: Range, ratio: Real) -> Proof:
    """For any ratio other than 1."""
    given(m - 1 <= n, Or(Ne(ratio, 0), m >= 0), Ne(ratio, 1))
    claim = shows(Eq(Sum(ratio**i, indices), (ratio**m - ratio ** (n + 1)) / (1 - ratio)))
    return step(claim, by=telescope(-(ratio ** (i + 1)) / (1 - ratio), indices))


@theorem("comparison with an integral", tags=["upper"])
def harmonic_below(n: Integer) -> Proof:
    """The harmonic numbers grow as log n."""
    given(n >= 1)
    claim = shows(Sum(1 / i, (i, 1, n)) <= 1 + log(n))
    return step(claim, by=step(Sum(1 / i, (i, 2, n)) <= log(n)))


@theorem("comparison with an integral", tags=["lower"])
def harmonic_above(n: Integer) -> Proof:
    """The same from below."""
    given(n >= 0)
    return step(log(n + 1) <= Sum(1 / i, (i, 1, n)))


@theorem("comparison with an integral", tags=["upper"])
def inverse_roots_below(n: Integer) -> Proof:
    """Step sizes of 1/√i add up to the order of √n."""
    given(n >= 1)
    claim = shows(Sum(1 / sqrt(i), (i, 1, n)) <= 2 * sqrt(n) - 1)
    return step(claim, by=step(Sum(1 / sqrt(i), (i, 2, n)) <= 2 * sqrt(n) - 2))


@theorem("telescoping", tags=["upper"])
def inverse_squares_below(indices: Range) -> Proof:
    """1/i² is below 1/(i − 1/2) − 1/(i + 1/2). The first term is kept, so that from 1 on the bound is 5/3."""
    given(m >= 1, m <= n)
    tail = 2 / (2 * m + 1) - 2 / (2 * n + 1)
    claim = shows(Sum(1 / i**2, indices) <= 1 / m**2 + tail)
    return step(claim, by=step(Sum(1 / i**2, (i, m + 1, n)) <= tail))


@theorem("telescoping", tags=["equation"])
def sum_of_shares(indices: Range) -> Proof:
    """1/(i(i + 1)) is 1/i − 1/(i + 1)."""
    given(m >= 1, m - 1 <= n)
    claim = shows(Eq(Sum(1 / (i * (i + 1)), indices), 1 / m - 1 / (n + 1)))
    return step(claim, by=telescope(-1 / (i + 1), indices))


FOR_EVER = (i, m, oo)


@theorem("telescoping", tags=["upper", "integrable"])
def series_of_shares() -> Proof:
    """The same without end."""
    given(m >= 1)
    share = 1 / (i * (i + 1))
    return step(shows(Sum(share, FOR_EVER) <= 1 / m), by=telescoping_bound(share, 1 / i, FOR_EVER))


@theorem("telescoping", tags=["upper", "integrable"])
def series_of_inverse_squares() -> Proof:
    """From 1 on, the bound is 5/3."""
    given(m >= 1)
    rest = 1 / i**2 + 2 / (2 * i + 1)
    return step(shows(Sum(1 / i**2, FOR_EVER) <= rest.subs(i, m)), by=telescoping_bound(1 / i**2, rest, FOR_EVER))


@theorem("the geometric series", tags=["upper", "integrable"])
def geometric_series(ratio: Real) -> Proof:
    """For a ratio between 0 and 1."""
    given(ratio > 0, ratio < 1)
    claim = shows(Sum(ratio**i, FOR_EVER) <= ratio**m / (1 - ratio))
    return step(claim, by=telescoping_bound(ratio**i, ratio**i / (1 - ratio), FOR_EVER))


@theorem("the geometric sum", tags=["equation"])
def reciprocal_powers(indices: Range, base: Real) -> Proof:
    """As `geometric_sum`, with the power below the line."""
    given(m - 1 <= n, base > 0, Ne(base, 1))
    claim = shows(Eq(Sum(1 / base**i, indices), (1 / base ** (m - 1) - 1 / base**n) / (base - 1)))
    potential = -1 / (base**i * (base - 1))
    same = termwise(1 / base**i, 1 * (potential - potential.subs(i, i - 1)), indices)
    return step(claim, by=[telescope(potential, indices), same])


@theorem("the geometric series", tags=["upper", "integrable"])
def series_of_reciprocal_powers(base: Real) -> Proof:
    """The same without end."""
    given(base > 1)
    rest = base / (base**i * (base - 1))
    claim = shows(Sum(1 / base**i, FOR_EVER) <= rest.subs(i, m))
    return step(claim, by=telescoping_bound(1 / base**i, rest, FOR_EVER))


@theorem("the geometric series", tags=["upper", "integrable"])
def decaying_exponentials(indices: Series, slope: Real) -> Proof:
    """The same for exp(si), with s < 0."""
    given(slope < 0)
    rest = exp(slope * i) / (1 - exp(slope))
    claim = shows(Sum(exp(slope * i), indices) <= rest.subs(i, m))
    return step(claim, by=telescoping_bound(exp(slope * i), rest, indices))
