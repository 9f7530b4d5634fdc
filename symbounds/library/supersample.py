"""In a supersample, the example that is left out of a pair is a fresh draw, independent of the training half."""

from symbounds.library.arbitrary import *
from symbounds.library.independence import tower
from symbounds.tactics.primitives import congruence, independence

_low, _high = symbols("a b", real=True)
_pair, _pairs, _half = (points * points).point("v"), (points * points).sequence("V"), points.sequence("T")
_h, _g = partial_function("h", points, points), partial_function("g", points.sequences, points)
_first_is_used, two_draws = predicate("c", Integers), P * P.of(other)
_one_pair = Law(_pair, Pair(x, other), two_draws)
_supersample: Any = Independent(_pairs, _one_pair, n)


def _used(index: Any, pair: Any) -> Any:
    return If(_first_is_used(index), First(pair), Second(pair))


def _unused(index: Any, pair: Any) -> Any:
    return If(_first_is_used(index), Second(pair), First(pair))


@theorem("independence")
def _exchangeable(
    function: Map = _h,
    law: Law = P,
    low: Real = _low,
    high: Real = _high,
    choice: Map = _first_is_used,
    index: Integer = k,
) -> Proof:
    """The used and the unused example of a pair are independent draws, whichever is used."""
    f, plain = _h(_used(k, _pair), _unused(k, _pair)), _h(x, other)
    given(ForAll((x, other), within(low, plain, high)))
    claim = shows(Eq(E(f, _one_pair), E(plain, two_draws)))
    finite = [sandwich(low, f, high, _one_pair), sandwich(low, plain, high, two_draws)]
    same, swapped = (algebra(termwise(f.subs(_pair, Pair(x, other)), g, two_draws)) for g in (plain, _h(other, x)))
    orders = [tower(E(f, _one_pair)), tonelli(E(plain, two_draws), P.of(other))]
    return step(claim, by=[finite, orders, by_cases(_first_is_used(k), same, swapped)])


_training, _test = Sequence(j, _used(j, _pairs[j])), _unused(k, _pairs[k])
_bounded = [k >= 1, k <= n, ForAll((_half, x), within(_low, _g(_half, x), _high))]


@theorem("independence")
def _pair_drawn_again(
    function: Map = _g,
    law: Law = _supersample,
    choice: Map = _first_is_used,
    index: Integer = k,
    low: Real = _low,
    high: Real = _high,
) -> Proof:
    training, test, moved = _training, _test, redrawn(_training, k, x)
    given(_bounded)
    claim = shows(Eq(E(_g(training, test), law), E(_g(moved, other), law * two_draws)))
    # The training half with a pair drawn again is the training half with one example drawn again.
    old = _g(training, test).subs(_pairs, redrawn(_pairs, k, _pair))
    halves = Sequence(j, _used(j, redrawn(_pairs, k, _pair)[j])), redrawn(training, k, _used(k, _pair))
    new, entry, own = _g(halves[1], _unused(k, _pair)), redrawn(_pairs, k, _pair)[j], redrawn(_pairs, k, _pair)[k]
    links = [congruence(part(entry), part(each)) for part in (First, Second) for each in (_pair, _pairs[j])]
    coordinates_agree = have(
        ForAll(j, Eq(halves[0][j], halves[1][j])), algebra(links, congruence(choice(j), choice(k)))
    )
    agree = [have(Eq(*halves), coordinates_agree, congruence(*halves)), Defined(old), congruence(old, new)]
    agree += [congruence(part(own), part(_pair)) for part in (First, Second)]
    split = _exchangeable(Lambda((x, other), _g(moved, other)), P, low, high, choice, k)
    reasons = [
        sandwich(low, _g(training, test), high, law),
        have(
            Eq(E(_g(training, test), law), E(old, law * _one_pair)),
            algebra(independence(E(_g(training, test), law), k)),
        ),
        termwise(new, old, law * _one_pair, have(Eq(old, new), algebra(agree))),
        termwise(E(_g(moved, other), two_draws), E(new, _one_pair), law, split),
    ]
    return step(claim, by=algebra(reasons))


@theorem(
    "the independence of the held-out example",
    misuse="the mean must see one held-out example, and the supersample otherwise only through its training half",
)
def held_out(
    expression: Mean = E(_g(_training, _test), _supersample), *, low: Real = _low, high: Real = _high
) -> Proof:
    """In a bounded function of the training half and of one unused example, that example may be drawn afresh."""
    given(_bounded)
    claim = shows(Eq(expression, E(_g(_training, x), _supersample * P)))
    mean, inner = E(_g(_half, x), P), E(_g(redrawn(_training, k, x), other), P.of(other))
    bounded = have(ForAll(_half, within(low, mean, high)), sandwich(low, _g(_half, x), high, P))
    stages = [
        _pair_drawn_again(f, _supersample, _first_is_used, k, low, high) for f in (_g, Lambda((_half, other), mean))
    ]
    return step(claim, by=algebra(bounded, stages, termwise(E(inner, P.of(other)), inner, _supersample * P)))
