"""McDiarmid's inequality: a function of independent coordinates, none of which can move it far."""

from symbounds.library.arbitrary import *
from symbounds.library.independence import redraw, redraw_bound
from symbounds.library.subgaussian import hoeffding_lemma, mgf
from symbounds.library.sums import empty_sum, one_more_term
from symbounds.tactics.sensitivity import bounded_differences as bounded_differences

_h, _f, _c = declare("h", points), declare("f", points.sequences), partial_function("c", Integers)
_e, _start = Symbol("e", real=True), points.point("o")


@theorem("direct calculation")
def _small_margin(moment: Real, v: Real, c: Real, e: Real) -> Proof:
    """A bound that fails at c also fails at c + e, for this e."""
    gap = log(moment) - v * c**2 / 8
    given(moment > exp(v * c**2 / 8), v >= 0, c >= 0, Eq(e, gap / (gap + v * (2 * c + 1))))
    claim = shows(And(e > 0, moment > exp(v * (c + e) ** 2 / 8)))
    u, small = Symbol("u", real=True), And(e > 0, v * ((c + e) ** 2 - c**2) <= gap)
    margin = step(small.subs(gap, u), given=[u > 0, Eq(e, u / (u + v * (2 * c + 1)))])
    return step(claim, by=algebra(gap > 0, choose(margin, {u: gap})))


@theorem("Hoeffding's lemma")
def small_oscillation(variable: Variable = _h(x), law: Law = P, c: Real = ANY, lam: Real = rate) -> Proof:
    """Hoeffding's lemma for a function whose values are at most c apart.

    There is no infimum to give the lemma. But if the bound failed by a margin, each lower bound of the function could
    be raised by one small step, for ever.
    """
    moment = E(exp(lam * (variable - E(variable, law))), law)
    close = given(ForAll((x, other), variable - _h(other) <= c))
    claim = shows(moment <= exp(lam**2 * c**2 / 8))
    wider, low = moment <= exp(lam**2 * (c + _e) ** 2 / 8), _h(_start) - c + k * _e
    inside = have(AlmostSurely(within(low, variable, low + (c + _e)), law), choose(close, {x: x, other: other}))
    near = have(wider, algebra(inside, mgf(hoeffding_lemma(variable, law, low, low + (c + _e)), lam)))
    raised = outright(
        have(ForAll(other, low.subs(k, k + 1) <= _h(other)), by_cases(_h(other) < low + _e, algebra(near)))
    )
    base = choose(close, {x: _start, other: x})
    above = ForAll(x, low <= variable)
    rising = step(above, given=[_e > 0, Not(wider), k >= 0], by=outright(induction(k, 0, base=base, step=raised)))
    beyond = algebra(choose(choose(rising, {k: floor(c / _e) + 1}), {x: _start}))
    sign = step(c >= 0, by=choose(close, {x: _start, other: _start}))
    nearly = step(wider, given=_e > 0, by=[sign, by_cases(wider, (), beyond)])
    gap = log(moment) - lam**2 * c**2 / 8
    small = gap / (gap + lam**2 * (2 * c + 1))
    absurd = algebra(_small_margin(moment, lam**2, c, small), choose(nearly, {_e: small}))
    return step(claim, by=[sign, choose(nearly, {_e: 1}), by_cases(claim, (), absurd)])


@theorem("McDiarmid's inequality")
def mcdiarmid(function: Map = _f, law: Law = sample, widths: Map = _c, v: Real = ANY) -> Proof:
    """A function of coordinates 1 to n, which coordinate i moves by at most c(i), is √(Σ c(i)²)/2-sub-Gaussian.

    The martingale is the mean of f when the first k coordinates are kept, and the others are drawn again.
    """
    f, mean, again = function, E(function(Z), law), law.of(ghost)
    moves = given(ForEach(ForAll((Z, x), Abs(f(Z) - f(redrawn(Z, i, x))) <= _c(i)), coordinates))
    agree = ForAll(j, Implies(within(1, j, n), Eq(Z[j], ghost[j])))
    given(ForAll((Z, ghost), Implies(agree, Eq(f(Z), f(ghost)))))
    given(Sum(_c(i) ** 2, coordinates) <= v, n >= 0, Defined(law))
    claim = shows(SubGaussian(f(Z), law, sqrt(v) / 2))
    local, moved = (
        step(Eq(f(Z), f(ghost)), given=agree),
        step(Abs(f(Z) - f(redrawn(Z, k + 1, x))) <= _c(k + 1), given=[k >= 0, k + 1 <= n], by=moves),
    )

    def mixed(count: Any, first: Any = Z, second: Any = ghost) -> Any:
        return Sequence(j, If(within(1, j, count), first[j], second[j]))

    def same(first: Any, second: Any) -> Any:
        return choose(local, {Z: first, ghost: second})

    def close(first: Any, second: Any, value: Any) -> Any:
        """For samples that differ only in coordinate k + 1, where the second has this value."""
        reasons = algebra(choose(moved, {Z: first, x: value}), same(redrawn(first, k + 1, value), second))
        return have(Abs(f(first) - f(second)) <= _c(k + 1), reasons)

    def doob(count: Any, first: Any = Z) -> Any:
        return E(f(mixed(count, first)), again)

    # f is bounded, so each mean is defined.
    width = Sum(_c(i), coordinates)
    further = algebra(close(mixed(k), mixed(k + 1), Z[k + 1]), one_more_term(_c(i), (i, 1, k)))
    near = step(
        Abs(f(mixed(k)) - f(ghost)) <= Sum(_c(i), (i, 1, k)),
        given=[k >= 0, k <= n],
        by=induction(k, 0, base=algebra(same(mixed(0), ghost), empty_sum(_c(i), (i, 1, 0))), step=further),
    )
    bounded = step(Abs(f(Z) - f(ghost)) <= width, by=algebra(choose(near, {k: n}), same(mixed(n), Z)))
    apart = choose(bounded, {Z: mixed(k), ghost: Z})
    finite = step(Defined(doob(k)), by=[bounded, sandwich(f(Z) - width, f(mixed(k)), f(Z) + width, again, apart)])
    with_x, with_other = (redrawn(Z, k + 1, point) for point in (x, other))
    at_x, at_other, fresh = mixed(k + 1, with_x), mixed(k + 1, with_other), factor.given(k + 1)
    inner, in_range = mixed(k, Z, redrawn(ghost, k + 1, x)), [k >= 0, k + 1 <= n]
    drawn_again = [finite, redraw(doob(k), k + 1), termwise(f(at_x), f(inner), fresh * again, same(at_x, inner))]
    fair = step(Eq(E(doob(k + 1, with_x), fresh), doob(k)), given=in_range, by=algebra(drawn_again))
    shifted = sandwich(f(at_other) - _c(k + 1), f(at_x), f(at_other) + _c(k + 1), again, close(at_x, at_other, other))
    steps = step(
        ForAll((x, other), doob(k + 1, with_x) - doob(k + 1, with_other) <= _c(k + 1)),
        given=in_range,
        by=algebra(moved, choose(finite, {k: k + 1, Z: with_other}), shifted),
    )
    start = step(
        Eq(doob(0), mean),
        by=algebra(choose(finite, {k: 0}), termwise(f(ghost), f(mixed(0)), again, same(ghost, mixed(0)))),
    )

    def grown(count: Any, first: Any = Z) -> Any:
        return exp(rate * (doob(count, first) - mean))

    growth, increment = (
        exp(rate**2 * _c(k + 1) ** 2 / 8),
        exp(rate * (doob(k + 1, with_x) - E(doob(k + 1, with_x), fresh))),
    )
    everywhere = step(ForAll((Z, k), Defined(doob(k))), by=algebra(finite))
    one = [fair, steps, small_oscillation(doob(k + 1, with_x), fresh, _c(k + 1), rate)]
    one += [termwise(grown(k + 1, with_x), grown(k) * increment, fresh)]
    longer = [
        [everywhere, start, moved],
        have(AlmostSurely(E(grown(k + 1, with_x), fresh) <= growth * grown(k), law), algebra(one)),
        termwise(growth * grown(k), growth * grown(k), law),
        redraw_bound(grown(k + 1), growth * grown(k), k + 1, law),
        one_more_term(_c(i) ** 2, (i, 1, k)),
    ]
    first = algebra(termwise(grown(0), 1, law, start), empty_sum(_c(i) ** 2, (i, 1, 0)))
    bound = E(grown(k), law) <= exp(rate**2 * Sum(_c(i) ** 2, (i, 1, k)) / 8)
    each = step(bound, given=[k >= 0, k <= n], by=induction(k, 0, base=first, step=algebra(longer)))
    whole = termwise(
        exp(rate * (f(Z) - mean)), grown(n), law, start, termwise(f(mixed(n)), f(Z), again, same(mixed(n), Z))
    )
    sign = sandwich(0, _c(i) ** 2, _c(i) ** 2, coordinates)
    return step(claim, by=by_definition(algebra(choose(each, {k: n}), whole, sign)))
