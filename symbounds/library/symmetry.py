"""Symmetrization: exchanging the coordinates of a sample and its ghost, and turning fair coins over."""

from typing import Literal

from symbounds.library.arbitrary import *
from symbounds.library.independence import redraw
from symbounds.tactics.primitives import independence, integrability, same_value, two_point_mean

_F, _S = declare("F", points.sequences, points.sequences), Reals.sequence("S")
_low, _high, _p = symbols("a b p", real=True)
twice = sample * sample.of(ghost)
_bounded = ForAll((Z, ghost), within(_low, _F(Z, ghost), _high))


@theorem("independence")
def _pair_first(
    value: Variable = _F(Z, ghost), law: Law = twice, low: Real = _low, high: Real = _high, index: Integer = k
) -> Proof:
    """Coordinate k of a sample and of its ghost may be drawn first."""
    new_x, new_other, again = factor.given(k), factor.given(k).of(other), sample.of(ghost)
    half, whole = _F(redrawn(Z, k, x), ghost), _F(redrawn(Z, k, x), redrawn(ghost, k, other))
    given(_bounded, k >= 1, k <= n, Defined(sample))
    claim = shows(Eq(E(value, law), E(whole, new_x * new_other * law)))
    second = termwise(E(whole, new_other * again), E(half, again), new_x * sample, redraw(E(half, again), k))
    order = tonelli(E(whole, new_x * sample * new_other * again), new_x * new_other)
    return step(
        claim, by=algebra(Defined(new_x), sandwich(low, value, high, law), redraw(E(value, law), k), second, order)
    )


@theorem("symmetrization")
def _exchanged(
    value: Variable = _F(Z, ghost), law: Law = twice, low: Real = _low, high: Real = _high, signs: Real = _S
) -> Proof:
    """A bounded mean is the same when Zᵢ and Z′ᵢ change places wherever Sᵢ < 0."""

    def after(count: Any, first: Any = Z, second: Any = ghost) -> Any:
        moves = And(j >= 1, j <= count, signs[j] < 0)
        return _F(*(Sequence(j, If(moves, b[j], a[j])) for a, b in ((first, second), (second, first))))

    def with_new(count: Any, first: Any, second: Any) -> Any:
        return after(count, redrawn(Z, k + 1, first), redrawn(ghost, k + 1, second))

    def agree(left: Any, right: Any, over: Any) -> Any:
        return termwise(left, right, over, same_value(left, right))

    given(_bounded, n >= 0, Defined(sample))
    claim = shows(Eq(E(value, law), E(after(n), law)))
    new_x, new_other = factor.given(k + 1), factor.given(k + 1).of(other)
    moved = algebra(
        [_pair_first(after(count), law, low, high, k + 1) for count in (k, k + 1)],
        tonelli(E(with_new(k, x, other), new_x * new_other * law), new_other),
        agree(with_new(k + 1, x, other), with_new(k, other, x), new_x * new_other * law),
    )
    base = algebra(sandwich(low, value, high, law), agree(after(0), value, law))
    one_more = by_cases(signs[k + 1] < 0, moved, algebra(agree(after(k + 1), after(k), law)))
    each = step(
        Eq(E(value, law), E(after(k), law)), given=[k >= 0, k <= n], by=induction(k, 0, base=base, step=one_more)
    )
    return step(claim, by=choose(each, {k: n}))


_signed = partial_function("F", Reals.sequences, points.sequences, points.sequences)
_any_signs = Distribution("R", _S)


@theorem(
    "symmetrization",
    misuse="it needs a mean over signs and over two samples of one law, made with Independent, apart from the signs",
)
def random_signs(
    expression: Mean = E(_signed(_S, Z, ghost), _any_signs * twice),
    signs: Law = _any_signs,
    *,
    low: Real = _low,
    high: Real = _high,
) -> Proof:
    """Signs may be left out of a bounded mean where Sᵢ = −1 does what exchanging Zᵢ and Z′ᵢ does.

    So it is for a maximum of sums of Sᵢ·(g(Z′ᵢ) − g(Zᵢ)).
    """
    moves, ones = And(j >= 1, j <= n, _S[j] < 0), Sequence(j, Rational(1))
    plain = _signed(ones, Z, ghost)
    after = _signed(ones, *(Sequence(j, If(moves, b[j], a[j])) for a, b in ((Z, ghost), (ghost, Z))))
    given(ForAll((Z, ghost), within(low, plain, high)), n >= 0, Defined(sample))
    given(AlmostSurely(Eq(_signed(_S, Z, ghost), after), signs * twice))
    claim = shows(Eq(expression, E(plain, twice)))
    each = [_exchanged(plain, twice, low, high, _S), termwise(_signed(_S, Z, ghost), after, twice)]
    averaged = termwise(E(_signed(_S, Z, ghost), twice), E(plain, twice), signs, each)
    return step(claim, by=algebra(sandwich(low, plain, high, twice), averaged))


_s, _h = Reals.point("s"), partial_function("h", Reals.sequences)
_coin = TwoPoint(_s, _p, _low, _high)
_coins: Any = Independent(_S, _coin, n)


@theorem("the symmetry of the signs", misuse="it needs a mean over independent signs, each with one law on two numbers")
def flip_signs(
    expression: Mean = E(_h(_S), _coins), signs: Law = _coins, *, sides: Literal["opposite", "any"]
) -> Proof:
    """With fair coins on a and b, a mean that sees only the first n is the same when each is turned over."""
    value, law, turned = _h(_S), signs, _h(Sequence(j, -_S[j] if sides == "opposite" else _low + _high - _S[j]))
    given(Eq(_low + _high, 0) if sides == "opposite" else [])

    def after(count: Any, coins: Any = _S) -> Any:
        return _h(Sequence(j, If(within(1, j, count), _low + _high - coins[j], coins[j])))

    given(Defined(E(value, law)), Eq(_p, Rational(1, 2)), n >= 0, AlmostSurely(Eq(turned, after(n)), law))
    claim = shows(Eq(expression, E(turned, law)))
    old, new = (after(count, redrawn(_S, k + 1, _s)) for count in (k, k + 1))
    undefined = Indicator(Not(Defined(old)))
    facts = [
        termwise(undefined, 0, _coin),
        [two_point_mean(E(f, _coin)) for f in (undefined, old, new, Abs(old), Abs(new))],
    ]
    facts += [same_value(new.subs(_s, one), old.subs(_s, two)) for one, two in ((_low, _high), (_high, _low))]
    pairs = [(E(new, _coin), E(old, _coin)), (E(Abs(new), _coin), E(Abs(old), _coin))]
    redrawn_means = have(
        And(Eq(E(after(k), law), E(old, law * _coin)), Defined(E(Abs(old), law * _coin))),
        algebra(integrability(E(after(k), law)), [independence(E(f, law), k + 1) for f in (after(k), Abs(after(k)))]),
    )
    one_more = algebra(
        redrawn_means,
        have(AlmostSurely(And(*(Eq(*pair) for pair in pairs)), law), algebra(facts)),
        [termwise(*pair, law) for pair in pairs],
        independence(E(after(k + 1), law), k + 1),
    )
    base = algebra(termwise(after(0), value, law, same_value(after(0), value)))
    each = step(
        Eq(E(value, law), E(after(k), law)), given=[k >= 0, k <= n], by=induction(k, 0, base=base, step=one_more)
    )
    return step(claim, by=algebra(choose(each, {k: n}), termwise(turned, after(n), law)))
