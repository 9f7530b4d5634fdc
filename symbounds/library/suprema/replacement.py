"""Replacing one coordinate of a sample, and the Efron–Stein inequality."""

from symbounds.library.arbitrary import *
from symbounds.library.independence import INDEPENDENT
from symbounds.library.sums import empty_sum, one_more_term
from symbounds.notation.symbolic.suprema import SeesOnly
from symbounds.tactics.primitives import independence, same_value

_f, _h = declare("f", points.sequences), declare("h", points.sequences)
_t, _u = Symbol("t", integer=True), points.point("u")


def _agree(count: Any, but: Any = None) -> Any:
    among = within(1, j, count) if but is None else And(within(1, j, count), Ne(j, but))
    return ForAll(j, Implies(among, Eq(Z[j], ghost[j])))


def _over_one(f: Any, index: Any, sequence: Any = Z) -> Any:
    return E(f(redrawn(sequence, index, _u)), factor.given(index).of(_u))


def _averaged(f: Any, index: Any) -> Any:
    """The mean over one coordinate, made total."""
    return If(Defined(_over_one(f, index)), _over_one(f, index), 0)


def _change(f: Any, index: Any) -> Any:
    return E((f(Z) - f(redrawn(Z, index, x))) ** 2, sample * factor.given(index))


def _is_mean(index: Any = k) -> Any:
    return ForAll(Z, Eq(_h(Z), _averaged(_f, index)))


@theorem("independence")
def _forgets(function: Map = _f, mean: Map = _h, index: Integer = k, count: Integer = m, law: Law = sample) -> Proof:
    """The mean over a coordinate does not depend on that coordinate."""
    is_mean, local = given(_is_mean()), given(SeesOnly(_f(Z), Z, m))
    claim = shows(ForAll((Z, ghost), Implies(_agree(m, k), Eq(_h(Z), _h(ghost)))))
    ours, theirs = redrawn(Z, k, x), redrawn(ghost, k, x)
    same = step(Eq(_f(ours), _f(theirs)), given=_agree(m, k), by=choose(local, {Z: ours, ghost: theirs}))
    means = [_over_one(_f, k, sequence) for sequence in (Z, ghost)]
    ways = [
        step(
            Implies(Defined(known), Eq(*means)),
            given=_agree(m, k),
            by=algebra(termwise(_f(wanted), _f(own), factor.given(k), same)),
        )
        for known, own, wanted in ((means[0], ours, theirs), (means[1], theirs, ours))
    ]
    return step(claim, by=algebra(ways, choose(is_mean, {Z: Z}), choose(is_mean, {Z: ghost})))


@theorem("the law of total variance")
def _one_coordinate(
    function: Map = _f, mean: Map = _h, index: Integer = k, count: Integer = m, law: Law = sample
) -> Proof:
    """What the mean over a coordinate loses of the second moment is the mean variance over that coordinate."""
    f, h, again, fresh = _f(Z), _h(Z), _f(redrawn(Z, k, x)), factor.given(k)
    is_mean = given(_is_mean())
    given(SeesOnly(f, Z, m), Defined(E(f**2, law)), k >= 1, k <= n)
    lost, square = E(f**2, law) - E(h**2, law), E(again**2, fresh)
    claim = shows(And(Eq(E(h, law), E(f, law)), Eq(E(Var(again, fresh), law), lost), Eq(_change(_f, k), 2 * lost)))
    first = step(Eq(E(f, law), E(E(again, fresh), law)), by=algebra(Defined(E(f, law)), independence(E(f, law), k)))
    second = step(Eq(E(f**2, law), E(square, law)), by=algebra(independence(E(f**2, law), k)))
    sure = step(AlmostSurely(Eq(h, E(again, fresh)), law), by=[first, algebra(choose(is_mean, {Z: Z}))])
    mean_kept = step(Eq(E(h, law), E(f, law)), by=[first, sure, algebra(termwise(h, E(again, fresh), law))])
    formula = algebra(have(Eq(Var(again, fresh), square - E(again, fresh) ** 2)), have(Var(again, fresh) >= 0))
    spread = step(
        AlmostSurely(And(Eq(Var(again, fresh), square - h**2), h**2 <= square), law), by=[second, sure, formula]
    )
    smaller = step(Defined(E(h**2, law)), by=[second, spread, sandwich(0, h**2, square, law)])
    variance = step(
        Eq(E(Var(again, fresh), law), lost),
        by=[second, spread, smaller, algebra(termwise(Var(again, fresh), square - h**2, law))],
    )
    moved = _h(redrawn(Z, k, x))
    forgets = step(
        ForAll((Z, ghost), Implies(_agree(m, k), Eq(h, _h(ghost)))), by=outright(_forgets(_f, _h, k, m, law))
    )
    agree = step(_agree(m, k).subs(ghost, redrawn(Z, k, x)))
    unmoved = step(Eq(moved, h), by=algebra(agree, choose(forgets, {Z: Z, ghost: redrawn(Z, k, x)})))
    product = step(Defined(E(f * h, law)), by=algebra(smaller, sandwich(-(f**2) - h**2, f * h, f**2 + h**2, law)))
    taken_out = algebra(termwise(again * moved, h * again, fresh, unmoved))
    given_rest = step(AlmostSurely(Eq(E(again * moved, fresh), h**2), law), by=[sure, taken_out])
    drawn = [independence(E(f * h, law), k), termwise(E(again * moved, fresh), h**2, law)]
    cross = step(Eq(E(f * h, law), E(h**2, law)), by=algebra(smaller, product, given_rest, drawn))
    expanded = termwise((f - again) ** 2, f**2 - 2 * f * again + again**2, fresh)
    whole = termwise(E((f - again) ** 2, fresh), f**2 - 2 * (f * h) + square, law, expanded)
    change = step(Eq(_change(_f, k), 2 * lost), by=[second, sure, cross, algebra(whole)])
    return step(claim, by=algebra(mean_kept, variance, change))


@theorem("Jensen's inequality")
def _smoother(function: Map = _f, mean: Map = _h, index: Integer = k, moved: Integer = _t, law: Law = sample) -> Proof:
    """After the mean over one coordinate is taken, a change of another matters less."""
    is_mean, own, fresh = given(_is_mean()), factor.given(_t), factor.given(k).of(other)
    given(Defined(_change(_f, _t)), Defined(E(_f(Z), law)), k >= 1, k <= n, Ne(_t, k))
    claim = shows(_change(_h, _t) <= _change(_f, _t))
    changed = redrawn(Z, _t, x)
    before, after = _f(redrawn(Z, k, other)), _f(redrawn(changed, k, other))
    reversed_order = _f(redrawn(redrawn(Z, k, other), _t, x))
    commute = step(Eq(after, reversed_order), by=algebra(same_value(after, reversed_order)))
    square = (before - after) ** 2
    again = [
        independence(_change(_f, _t), k),
        termwise(square, (before - reversed_order) ** 2, law * fresh * own, commute),
    ]
    drawn = step(Eq(_change(_f, _t), E(square, law * fresh * own)), by=algebra(again))
    swapped = step(
        Eq(_change(_f, _t), E(square, law * own * fresh)),
        by=[drawn, algebra(tonelli(E(square, law * fresh * own), law * own))],
    )
    finite = step(Defined(E(E(before, fresh), law)), by=algebra(independence(E(_f(Z), law), k)))
    inside = [Defined(E(square, fresh)), Defined(E(before, fresh))]
    difference = E(before - after, fresh)
    jensen = step(difference**2 <= E(square, fresh), given=inside[0])
    less = step(
        (_h(Z) - _h(changed)) ** 2 <= E(square, fresh),
        given=inside,
        by=algebra(
            jensen,
            have(Eq(E(after, fresh), E(before, fresh) - difference)),
            choose(is_mean, {Z: Z}),
            choose(is_mean, {Z: changed}),
        ),
    )
    below = sandwich(0, (_h(Z) - _h(changed)) ** 2, E(square, fresh), law * own, less)
    return step(claim, by=[swapped, finite, algebra(below)])


def _fits(f: Any, count: Any) -> Any:
    return And(SeesOnly(f(Z), Z, count), Defined(E(f(Z) ** 2, sample)))


def _bound(f: Any, count: Any) -> Any:
    return 2 * (E(f(Z) ** 2, sample) - E(f(Z), sample) ** 2) <= Sum(_change(f, _t), (_t, 1, count))


def _holds(f: Any, count: Any) -> Any:
    """The inequality for a function of the first coordinates."""
    return Implies(_fits(f, count), _bound(f, count))


@theorem("induction")
def _one_more(function: Map = _f, mean: Map = _h, count: Integer = m, law: Law = sample) -> Proof:
    given(_is_mean(m + 1), _holds(_h, m), m >= 0, m + 1 <= n, _fits(_f, m + 1))
    claim = shows(_bound(_f, m + 1))
    last_one = _one_coordinate(_f, _h, m + 1, m + 1, law)
    lost = E(_f(Z) ** 2, law) - E(_h(Z) ** 2, law)
    parts = step(And(Eq(E(_h(Z), law), E(_f(Z), law)), Eq(_change(_f, m + 1), 2 * lost)), by=algebra(last_one))
    forgets = step(
        ForAll((Z, ghost), Implies(_agree(m + 1, m + 1), Eq(_h(Z), _h(ghost)))),
        by=outright(_forgets(_f, _h, m + 1, m + 1, law)),
    )
    local = step(SeesOnly(_h(Z), Z, m), by=choose(forgets, {Z: Z, ghost: ghost}))
    earlier_ones = (_t, 1, m)
    finite = _one_coordinate(_f, Lambda(Z, _averaged(_f, _t)), _t, m + 1, law)
    each = step(
        ForEach(_change(_h, _t) <= _change(_f, _t), earlier_ones),
        by=[parts, algebra(have(Defined(_change(_f, _t)), algebra(finite)), _smoother(_f, _h, m + 1, _t, law))],
    )
    total = sandwich(_change(_h, _t), _change(_h, _t), _change(_f, _t), earlier_ones)
    before = step(_bound(_h, m), by=outright(parts, local, _holds(_h, m)))
    return step(claim, by=outright(each, parts, before, total, one_more_term(_change(_f, _t), earlier_ones)))


@theorem("the Efron–Stein inequality", misuse=INDEPENDENT)
def efron_stein(variable: Variable = _f(Z), law: Law = sample) -> Proof:
    """The variance is at most the sum of the mean variances over each coordinate alone.

    That sum is half the sum of the mean squared changes when one coordinate is replaced by an independent copy.
    """
    f, each = variable, (_t, 1, n)
    local = given(SeesOnly(f, Z, n))
    given(Defined(E(f**2, law)), n >= 0)
    alone = E(Var(_f(redrawn(Z, _t, x)), factor.given(_t)), law)
    changes = Sum(_change(_f, _t), each)
    claim = shows(And(Var(f, law) <= Sum(alone, each), Var(f, law) <= changes / 2, Eq(Sum(alone, each), changes / 2)))
    any_f, mean = declare("F", points.sequences), Lambda(Z, _averaged(declare("F", points.sequences), m + 1))
    constant = have(Eq(any_f(Z), any_f(ghost)), choose(SeesOnly(any_f(Z), Z, 0), {Z: Z, ghost: ghost}))
    base = [termwise(any_f(Z) ** p, any_f(ghost) ** p, law, constant) for p in (1, 2)]
    earlier_ones = choose(ForAll(any_f, _holds(any_f, m)), {any_f: mean})
    every = step(
        ForAll(any_f, _holds(any_f, m)),
        given=[m >= 0, m <= n],
        by=outright(
            induction(
                m,
                0,
                base=algebra(base, empty_sum(_change(any_f, _t), (_t, 1, 0))),
                step=algebra(earlier_ones, _one_more(any_f, mean, m, law)),
            )
        ),
    )
    bound = step(_bound(_f, n), by=outright(local, choose(every, {m: n, any_f: _f})))
    one = algebra(_one_coordinate(_f, Lambda(Z, _averaged(_f, _t)), _t, n, law))
    halves = step(ForEach(Eq(alone, _change(_f, _t) / 2), each), by=one)
    formula = step(Eq(Var(f, law), E(f**2, law) - E(f, law) ** 2))
    return step(claim, by=[halves, algebra(bound, formula, termwise(alone, _change(_f, _t) / 2, each))])


@theorem("the variance as a least square")
def _least_square(X: Variable, law: Law, c: Real) -> Proof:
    given(Defined(E((X - c) ** 2, law)))
    claim = shows(within(0, Var(X, law), E((X - c) ** 2, law)))
    return step(claim, by=step(Defined(E(X**2, law)), by=algebra(sandwich(0, X**2, 2 * (X - c) ** 2 + 2 * c**2, law))))


_without = declare("g", Integers, points.sequences)


@theorem("the Efron–Stein inequality", misuse=INDEPENDENT)
def jackknife(variable: Variable = _f(Z), others: Terms = _without(i, Z), law: Law = sample) -> Proof:
    """The variance is at most Σ E (f − gᵢ)², for any gᵢ that do not depend on coordinate i."""
    f, square = variable, (variable - others) ** 2
    given(SeesOnly(f, Z, n), Defined(E(f**2, law)), n >= 0, ForEach(Defined(E(square, law)), coordinates))
    blind = ForAll((Z, x), Eq(_without(i, redrawn(Z, i, x)), others))
    given(ForEach(blind, coordinates))
    claim = shows(Var(f, law) <= Sum(E(square, law), coordinates))
    again, moved = _f(redrawn(Z, i, x)), square.subs(Z, redrawn(Z, i, x))
    same = termwise((again - others) ** 2, moved, factor, Eq(_without(i, redrawn(Z, i, x)), others))
    least = have(within(0, Var(again, factor), E(moved, factor)), algebra(same, _least_square(again, factor, others)))
    one = algebra(
        Defined(E(square, law)),
        independence(E(square, law), i),
        sandwich(0, Var(again, factor), E(moved, factor), law, least),
    )
    alone = E(Var(again, factor), law)
    each = step(ForEach(alone <= E(square, law), coordinates), by=one)
    return step(claim, by=algebra(each, efron_stein(f, law), sandwich(alone, alone, E(square, law), coordinates)))


@theorem("the symmetry of two copies")
def _half_of_the_change(X: Variable, law: Law = P) -> Proof:
    given(Defined(E(X**2, law)))
    copy, twin = X.subs(x, other), law.of(other)
    falls, rises = Max(X - copy, 0) ** 2, Max(copy - X, 0) ** 2
    claim = shows(Eq(Var(X, law), E(falls, law * twin)))
    whole = step(Eq(E((X - copy) ** 2, law * twin), 2 * Var(X, law)))
    finite = [sandwich(0, part, (X - copy) ** 2, law * twin) for part in (falls, rises)]
    parts = [tonelli(E(rises, law * twin), twin * law), termwise((X - copy) ** 2, falls + rises, law * twin)]
    return step(claim, by=algebra(whole, finite, parts))


@theorem("the Efron–Stein inequality", misuse=INDEPENDENT)
def one_sided_efron_stein(variable: Variable = _f(Z), law: Law = sample) -> Proof:
    """The variance is at most the sum of the mean squared falls when one coordinate is replaced by a copy."""
    f, again = variable, _f(redrawn(Z, i, x))
    given(SeesOnly(f, Z, n), n >= 0, Defined(E(f**2, law)))
    fall = E(Max(f - again, 0) ** 2, law * factor)
    claim, alone = shows(Var(f, law) <= Sum(fall, coordinates)), E(Var(again, factor), law)
    first = redrawn(Z, i, _u)
    twice, own = _f(redrawn(first, i, x)), factor.of(_u)
    square = Max(_f(first) - twice, 0) ** 2
    same = termwise(
        square, Max(_f(first) - again, 0) ** 2, own * factor, have(Eq(twice, again), algebra(same_value(twice, again)))
    )
    inside = have(Eq(E(square, own * factor), Var(again, factor)), algebra(_half_of_the_change(again, factor), same))
    finite = [_one_coordinate(_f, Lambda(Z, _averaged(_f, i)), i, n, law), independence(E(f**2, law), i)]
    finite += [sandwich(0, Max(f - again, 0) ** 2, (f - again) ** 2, law * factor), independence(fall, i)]
    one = algebra(finite, termwise(E(square, own * factor), Var(again, factor), law, inside))
    each = step(ForEach(Eq(fall, alone), coordinates), by=one)
    return step(claim, by=algebra(each, efron_stein(f, law), termwise(fall, alone, coordinates)))
