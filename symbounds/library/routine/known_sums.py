"""One term against the whole sum, sums cut by an indicator, and the sums that have a closed form or a known bound."""

from symbounds.library.arbitrary import *
from symbounds.library.routine.reindexing import split_sum, telescope
from symbounds.library.sums import empty_sum, one_more_term, telescoping_bound, term_below_sum
from symbounds.tactics import whole_powers
from symbounds.tactics.primitives import partial_sums


@theorem("keeping one term of the sum", tags=["lower"])
def one_term(u: Terms, indices: Series, index: Integer) -> Proof:
    """No term exceeds a sum of terms that are not negative."""
    given(m <= index, Defined(Sum(u, indices)) if indices[2] is oo else index <= n, ForEach(u >= 0, indices))
    claim = shows(u.subs(i, index) <= Sum(u, indices))
    return step(claim, by=term_below_sum(u, indices, index))


@theorem("keeping the squares of a product", tags=["upper", "lower"])
def squares_below_square(u: Terms, indices: Range) -> Proof:
    """The cross terms are not negative."""
    given(ForEach(u >= 0, indices))
    total = Sum(u, indices)
    claim = shows(Sum(u**2, indices) <= total**2)
    each = [u >= 0, term_below_sum(u.subs(i, j), (j, m, n), i)]
    return step(claim, by=algebra(Defined(total), sandwich(0, u**2, total * u, indices, each)))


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


@theorem("exchanging the order of summation", tags=["equation"])
def triangular_sum(indices: Range) -> Proof:
    """A triangle may be summed by rows or by columns."""
    cell, across = partial_function("c", Integers, Integers)(i, j), (j, m, n)
    given(ForEach(ForEach(Defined(cell), across), indices))
    claim = shows(Eq(Sum(Sum(cell, (j, m, i)), indices), Sum(Sum(cell, (i, j, n)), across)))
    cut = cell * Indicator(j <= i)
    rows = step(ForEach(Eq(Sum(cut, across), Sum(cell, (j, m, i))), indices), by=sum_up_to(cell, across, i))
    parts = [termwise(cut, 0, (i, m, j - 1)), termwise(cut, cell, (i, j, n)), split_sum(cut, indices, j - 1)]
    columns = step(ForEach(Eq(Sum(cut, indices), Sum(cell, (i, j, n))), across), by=parts)
    by_rows = termwise(Sum(cell, (j, m, i)), Sum(cut, across), indices)
    by_columns = termwise(Sum(cell, (i, j, n)), Sum(cut, indices), across)
    return step(claim, by=algebra(rows, columns, by_rows, by_columns, tonelli(Sum(Sum(cut, across), indices), across)))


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
TERMS, POTENTIAL = (partial_function(name, Integers)(i) for name in ("u", "potential"))


@theorem("keeping the first terms of the series", tags=["lower"])
def partial_sum(u: Terms = TERMS, last: Integer = ANY) -> Proof:
    """For terms that are not negative."""
    total = Sum(u, FOR_EVER)
    given(Defined(total), ForEach(u >= 0, FOR_EVER))
    claim = shows(Sum(u, (i, m, last)) <= total)
    so_far = step(ForAll(k, Sum(u, (i, m, k)) <= total), by=outright(partial_sums(total, total)))
    return step(claim, by=choose(so_far, {k: last}))


@theorem("splitting the series", tags=["equation", "lossy"])
def first_and_others(u: Terms = TERMS) -> Proof:
    """A series of terms that are not negative is its first term plus the others."""
    first, total, others = u.subs(i, m), Sum(u, FOR_EVER), Sum(u, (i, m + 1, oo))
    given(Defined(total), ForEach(u >= 0, FOR_EVER))
    claim = shows(Eq(total, first + others))
    whole, rest = Sum(u, (i, m, k)), Sum(u, (i, m + 1, k))
    split = [split_sum(u, (i, m, k), m), Eq(Sum(u, (i, m, m)), first)]

    def each(bound: Any, *by: Any) -> Any:
        return have(
            ForAll(k, bound),
            by_cases(
                k >= m,
                algebra(split, by),
                algebra(empty_sum(u, (i, m, k)), empty_sum(u, (i, m + 1, k)), first >= 0, by),
            ),
        )

    below = [
        each(rest <= total - first, partial_sum(u, k), one_term(u, FOR_EVER, m)),
        partial_sums(others, total - first),
    ]
    finite = step(others <= total - first, by=algebra(below))
    above = [
        each(whole <= first + others, have(rest <= others, partial_sum), others >= 0),
        partial_sums(total, first + others),
    ]
    return step(claim, by=algebra(finite, above))


@theorem("telescoping")
def telescoped_series(u: Terms = TERMS, potential: Terms = POTENTIAL, c: Real = ANY) -> Proof:
    """The drops of a potential that tends to 0, as c/i or faster, add up to its first value."""
    total, first, after = Sum(u, FOR_EVER), potential.subs(i, m), potential.subs(i, i + 1)
    given(ForEach(And(u >= 0, Eq(u, potential - after), after >= 0, after * (i - m + 1) <= c), FOR_EVER))
    claim = shows(Eq(total, first))
    above = step(total <= first, by=telescoping_bound(u, potential, FOR_EVER))
    so_far = Eq(Sum(u, (i, m, k)), first - after.subs(i, k))
    drop, longer = And(Eq(u, potential - after), after >= 0), one_more_term(u, (i, m, k))
    cases = induction(k, m - 1, base=[drop.subs(i, m), empty_sum(u, (i, m, m - 1))], step=[drop.subs(i, k + 1), longer])
    summed = step(so_far, given=k >= m - 1, by=cases)
    small = [above, summed, partial_sum(u, k), (after * (i - m + 1) <= c).subs(i, k)]
    short = step((first - total) * (k - m + 1) <= c, given=k >= m, by=algebra(small))
    far = choose(short, {k: m + ceiling(Abs(c) / (first - total))})
    return step(claim, by=[above, by_cases(total < first, algebra(far))])


@theorem("telescoping", tags=["equation", "integrable"])
def series_of_shares() -> Proof:
    """1/(i(i + 1)) again, without end."""
    given(m >= 1)
    share = 1 / (i * (i + 1))
    return step(shows(Eq(Sum(share, FOR_EVER), 1 / m)), by=telescoped_series(share, 1 / i, 1))


@theorem("telescoping", tags=["upper", "integrable"])
def series_of_inverse_squares() -> Proof:
    """From 1 on, the bound is 5/3."""
    given(m >= 1)
    rest = 1 / i**2 + 2 / (2 * i + 1)
    return step(shows(Sum(1 / i**2, FOR_EVER) <= rest.subs(i, m)), by=telescoping_bound(1 / i**2, rest, FOR_EVER))


@theorem("direct calculation")
def _geometric_decay(ratio: Real, count: Integer) -> Proof:
    given(ratio > 0, ratio < 1, count >= 0)
    power = step(ratio**count * (1 + count * (1 - ratio)) <= 1, by=induction(count, 0))
    return step(ratio**count * count * (1 - ratio) <= 1, by=algebra(power))


@theorem("the geometric series", tags=["equation", "integrable"])
def geometric_series(ratio: Real, shift: Integer) -> Proof:
    """For a ratio between 0 and 1."""
    given(ratio > 0, ratio < 1)
    term, first = ratio ** (i + shift), ratio ** (m + shift) / (1 - ratio)
    claim = shows(Eq(Sum(term, FOR_EVER), first))
    after = ratio ** (i + 1 + shift) / (1 - ratio)
    decay = have(ForEach(after * (i - m + 1) <= first / (1 - ratio), FOR_EVER), _geometric_decay(ratio, i - m + 1))
    return step(claim, by=[decay, telescoped_series(term, term / (1 - ratio), first / (1 - ratio))])


@theorem("the geometric sum", tags=["equation"])
def reciprocal_powers(indices: Range, base: Real) -> Proof:
    """As `geometric_sum`, with the power below the line."""
    given(m - 1 <= n, base > 0, Ne(base, 1))
    claim = shows(Eq(Sum(1 / base**i, indices), (1 / base ** (m - 1) - 1 / base**n) / (base - 1)))
    potential = -1 / (base**i * (base - 1))
    same = termwise(1 / base**i, 1 * (potential - potential.subs(i, i - 1)), indices)
    return step(claim, by=[telescope(potential, indices), same])


@theorem("the geometric series", tags=["equation", "integrable"])
def series_of_reciprocal_powers(base: Real, shift: Integer) -> Proof:
    """The same without end."""
    given(base > 1)
    term = 1 / base ** (i + shift)
    claim = shows(Eq(Sum(term, FOR_EVER), base / (base ** (m + shift) * (base - 1))))
    same = termwise(term, (1 / base) ** (i + shift), FOR_EVER)
    return step(
        claim,
        by=algebra(
            have(
                Eq(Sum((1 / base) ** (i + shift), FOR_EVER), (1 / base) ** (m + shift) / (1 - 1 / base)),
                geometric_series,
            ),
            same,
        ),
    )


@theorem("the geometric series", tags=["upper", "integrable"])
def decaying_exponentials(indices: Series, slope: Real) -> Proof:
    """The same for exp(si), with s < 0."""
    given(slope < 0)
    rest = exp(slope * i) / (1 - exp(slope))
    claim = shows(Sum(exp(slope * i), indices) <= rest.subs(i, m))
    return step(claim, by=telescoping_bound(exp(slope * i), rest, indices))


@theorem("the geometric series", tags=["equation", "integrable"])
def series_of_negative_powers(base: Real) -> Proof:
    """The same with the sign in the exponent."""
    given(base > 1)
    claim = shows(Eq(Sum(base ** (-i), FOR_EVER), base / (base**m * (base - 1))))
    same = termwise(base ** (-i), 1 / base**i, FOR_EVER)
    return step(
        claim, by=algebra(have(Eq(Sum(1 / base**i, FOR_EVER), claim.args[1]), series_of_reciprocal_powers), same)
    )


@theorem("telescoping", tags=["upper", "lossy", "integrable", "potential"])
def below_potential(u: Terms, potential: Terms, indices: Series) -> Proof:
    """Explicit terms add up to at most a guess at their sum from the first on, if each is within its drop."""
    after = potential.subs(i, i + 1)
    given(ForEach(And(u >= 0, u <= potential - after, after >= 0), FOR_EVER))
    claim = shows(Sum(u, indices) <= potential.subs(i, m))
    return step(claim, by=telescoping_bound(u, potential, indices))


@theorem("induction", tags=[whole_powers.TAG])
def whole_power(base: Integer = m, exponent: Integer = n) -> Proof:
    """A power of an integer is an integer."""
    given(m >= 1, n >= 0)
    claim, u = shows(Eq(floor(m**n), m**n)), Symbol("u", real=True)
    times = step(Eq(floor(u), u), given=Eq(u, m * j), by=algebra())
    longer = algebra(Eq(m ** (n + 1), m * m**n), choose(times, {u: m ** (n + 1), j: floor(m**n)}))
    return step(claim, by=induction(n, 0, algebra(), longer))
