"""Σ 1/k² ≤ π²/6, for union bounds over all times.

The sum of 1/(k + x)² over the integers k is at most π²/sin²(πx), since both obey one rule for halving x.
"""

from symbounds.library.arbitrary import *
from symbounds.library.sums import empty_sum, one_more_term
from symbounds.tactics.choices import at_value
from symbounds.tactics.primitives import partial_sums

BASEL = "Euler's sum of the inverse squares"
_z = Symbol("z", real=True)


@theorem("splitting the sum")
def _odd_and_even(u: Terms, indices: Range = (i, 1, n)) -> Proof:
    def splits(count: Any) -> Any:
        return Eq(
            Sum(u, (i, 1, 2 * count)), Sum(u.subs(i, 2 * i - 1), (i, 1, count)) + Sum(u.subs(i, 2 * i), (i, 1, count))
        )

    given(ForEach(Defined(u), (i, 1, oo)), n >= 0)
    claim, halves = shows(splits(n)), [u.subs(i, 2 * i - 1), u.subs(i, 2 * i)]
    base = [[empty_sum(half, (i, 1, 0)) for half in halves], empty_sum(u, (i, 1, 0))]
    two_more = [one_more_term(u, (i, 1, 2 * k)), one_more_term(u, (i, 1, 2 * k + 1))]
    longer = [two_more, [one_more_term(half, (i, 1, k)) for half in halves]]
    each = step(splits(k), given=k >= 0, by=induction(k, 0, base=algebra(base), step=algebra(longer)))
    return step(claim, by=choose(each, {k: n}))


@theorem("adding terms that are not negative")
def _longer(u: Terms, last: Integer, indices: Range = (i, 1, n)) -> Proof:
    given(ForEach(u >= 0, (i, 1, oo)), n >= 0, n <= last)
    claim = shows(Sum(u, (i, 1, n)) <= Sum(u, (i, 1, last)))
    longer = algebra(u.subs(i, k + 1) >= 0, one_more_term(u, (i, 1, k)))
    each = step(Sum(u, (i, 1, n)) <= Sum(u, (i, 1, k)), given=k >= n, by=induction(k, n, step=longer))
    return step(claim, by=choose(each, {k: last}))


@theorem("linearity")
def _sums_of_four(a: Terms, b: Terms, c: Terms, d: Terms, indices: Range) -> Proof:
    given(ForEach(Eq(4 * a + 4 * b, c + d), indices))
    return step(
        Eq(4 * Sum(a, indices) + 4 * Sum(b, indices), Sum(c, indices) + Sum(d, indices)),
        by=termwise(c, 4 * a + 4 * b - d, indices),
    )


@theorem("linearity")
def _scaled(u: Terms, v: Terms, c: Real, indices: Range) -> Proof:
    given(ForEach(Eq(v, c * u), indices), Defined(Sum(u, indices)))
    return step(Eq(Sum(v, indices), c * Sum(u, indices)), by=termwise(v, c * u, indices))


def _term(x: Any, index: Any = i) -> Any:
    return 1 / (index - 1 + x) ** 2 + 1 / (index - x) ** 2


def _cosecant(x: Any) -> Any:
    return pi**2 / sin(pi * x) ** 2


@theorem("direct calculation")
def _halving(x: Real) -> Proof:
    given(x > 0, x < 1)
    claim = shows(And(Eq(4 * _cosecant(x), _cosecant(x / 2) + _cosecant((1 + x) / 2)), _term(x, 1) <= _cosecant(x)))
    s, c, (S, C) = sin(pi * x / 2), cos(pi * x / 2), symbols("S C", real=True)
    near = step(And(sin(_z) > 0, sin(_z) <= _z), given=[_z > 0, _z <= pi / 2])
    sides = [choose(near, {_z: pi * x / 2}), choose(near, {_z: pi * (1 - x) / 2})]
    ranges = step(And(s > 0, c > 0, s <= pi * x / 2, c <= pi * (1 - x) / 2), by=algebra(sides))
    double = step(Eq(sin(pi * x), 2 * s * c))
    circle = [S > 0, C > 0, Eq(S**2 + C**2, 1)]
    split = step(Eq(4 * pi**2 / (2 * S * C) ** 2, pi**2 / S**2 + pi**2 / C**2), given=circle)
    inverse = step(4 / _z**2 <= pi**2 / S**2, given=[S > 0, S <= pi * _z / 2])
    halves = step(
        Eq(4 * _cosecant(x), pi**2 / s**2 + pi**2 / c**2), by=[ranges, double, algebra(choose(split, {S: s, C: c}))]
    )
    ends = [choose(inverse, {S: s, _z: x}), choose(inverse, {S: c, _z: 1 - x})]
    return step(claim, by=[ranges, algebra(halves, ends)])


@theorem(BASEL)
def _below_cosecant(count: Integer = k) -> Proof:
    def below(x: Any, count: Any) -> Any:
        return Sum(_term(x), (i, 1, count)) <= _cosecant(x)

    def everywhere(count: Any) -> Any:
        return ForAll(_z, Implies(And(_z > 0, _z < 1), below(_z, count)))

    given(k >= 1)
    claim, x, first = shows(everywhere(k)), Symbol("x", real=True), (i, 1, k)
    inside, halves = And(x > 0, x < 1), (x / 2, (1 + x) / 2)
    one = [_halving(x), empty_sum(_term(x), (i, 1, 0)), one_more_term(_term(x), (i, 1, 0))]
    base = step(below(x, 1), given=inside, by=algebra(one))
    odd, even = _term(x, 2 * i - 1), _term(x, 2 * i)
    rearranged_terms = Eq(4 * odd + 4 * even, _term(halves[0]) + _term(halves[1]))
    rearranged = step(rearranged_terms, given=[inside, i >= 1])
    parts = [odd, even, *map(_term, halves)]
    sums = _sums_of_four(*parts, first)
    doubled = [_longer(_term(x), 2 * k, (i, 1, k + 1)), _odd_and_even(_term(x), first), sums, _halving(x)]
    known = [have(below(half, k), outright(at_value(everywhere(k), half))) for half in halves]
    longer = step(
        below(x, k + 1),
        given=[inside, everywhere(k)],
        by=[step(ForEach(rearranged_terms, first), given=inside, by=rearranged), algebra(known, doubled)],
    )
    return step(claim, by=outright(induction(k, 1, base=choose(base, {x: _z}), step=choose(longer, {x: _z}))))


@theorem(BASEL, tags=["upper"])
def inverse_squares(indices: Range = (i, 1, n), *, infinite: bool = False) -> Proof:
    """The inverse squares add up to at most π²/6."""
    claim = shows(Sum(1 / i**2, (i, 1, oo if infinite else n)) <= pi**2 / 6)
    if infinite:
        so_far = have(ForAll(n, Sum(1 / i**2, (i, 1, n)) <= pi**2 / 6), inverse_squares(infinite=False))
        return step(claim, by=algebra(so_far, partial_sums(Sum(1 / i**2, (i, 1, oo)), pi**2 / 6)))
    half, first = Rational(1, 2), (i, 1, n)
    bound = ForAll(_z, Implies(And(_z > 0, _z < 1), Sum(_term(_z), first) <= _cosecant(_z)))
    odd = [_below_cosecant(n), at_value(bound, half), _scaled(1 / (2 * i - 1) ** 2, _term(half), 8, first)]
    even = _scaled(1 / (2 * i) ** 2, 1 / i**2, 4, first)
    whole = [_longer(1 / i**2, 2 * n, first), _odd_and_even(1 / i**2, first)]
    return step(claim, by=by_cases(n >= 1, algebra(odd, even, whole), algebra(empty_sum(1 / i**2, first))))
