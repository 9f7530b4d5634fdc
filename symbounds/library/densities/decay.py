"""Functions that tend to 0 at infinity, and the fundamental theorem of calculus on a half line."""

from symbounds.library.arbitrary import *
from symbounds.library.densities.improper_integrals import cut, f, null_point, u, up_to_infinity, v
from symbounds.notation.symbolic.densities import Integral
from symbounds.notation.symbolic.unevaluated import REAL_FUNCTIONS
from symbounds.tactics.by_letters import instance
from symbounds.tactics.choices import at_value
from symbounds.tactics.densities.line_rules import line_sandwich

LIMIT = "a limit at infinity"
G, erfc, atan = partial_function("G", Reals), REAL_FUNCTIONS["erfc"], REAL_FUNCTIONS["atan"]
_eps, _start, _other_start = symbols("epsilon T T'", real=True)


def _small_from(start: Any, value: Any, size: Any = _eps) -> Any:
    return ForAll(v, Implies(v >= start, And(Defined(value), Abs(value) <= size)))


def _never_small(value: Any, size: Any = _eps, start: Any = _start) -> Any:
    return ForAll(start, Not(_small_from(start, value, size)))


def fades(value: Any) -> Any:
    """The value tends to 0 as v grows."""
    return ForAll(_eps, Implies(_eps > 0, Not(_never_small(value))))


def _fades_from(claim: Any, value: Any, start: Any, *by: Any) -> Proof:
    """The last step of a proof that the value fades, given the reasons why it is below ε from a point on."""
    small = step(_small_from(start, value), given=_eps > 0, by=algebra(*by))
    return step(
        claim,
        by=algebra(
            Defined(start), have(_small_from(start, value), outright(small)), at_value(_never_small(value), start)
        ),
    )


@theorem(LIMIT)
def zero_fades() -> Proof:
    """0 tends to 0."""
    return _fades_from(shows(fades(0)), 0, 0)


@theorem(LIMIT)
def sum_fades(c: Real) -> Proof:
    """What tends to 0 may be scaled and added."""
    first, second = given(fades(f(v)), fades(G(v)))
    value, share = f(v) + c * G(v), _eps / (1 + Abs(c))
    claim, start = shows(fades(value)), Max(_start, _other_start)
    one, two = _small_from(_start, f(v), share), _small_from(_other_start, G(v), share)
    both = step(_small_from(start, value), given=[one, two], by=algebra(at_value(one, v), at_value(two, v)))
    late = step(
        Not(two),
        given=[_never_small(value), one],
        by=outright(by_cases(two, outright(both, at_value(_never_small(value), start)))),
    )
    never = step(
        Not(one),
        given=[_never_small(value), _eps > 0],
        by=by_cases(
            one, outright(have(_never_small(G(v), share, _other_start), algebra(late)), at_value(second, share))
        ),
    )
    absurd = outright(have(_never_small(f(v), share), algebra(never)), at_value(first, share))
    return step(claim, by=by_cases(_never_small(value), absurd, outright()))


@theorem("the decay of the exponential")
def _below_inverse(t: Real, p: Real, r: Real) -> Proof:
    given(t > 0, p >= 0, r > 0)
    return step(t**p * exp(-r * t) <= ((p + 1) / r) ** (p + 1) / t)


@theorem("the decay of the exponential")
def bell_fades(p: Real, a: Real, b: Real) -> Proof:
    """No power keeps up with an exponential."""
    size = v**p * exp(b * v - a * v**2)
    same = given(ForAll(v, Implies(v >= 1, Eq(G(v), -size))))
    given(p >= 0, Or(a > 0, And(Eq(a, 0), b < 0)))
    claim, (r, peak, past) = shows(fades(G(v))), symbols("r C s", real=True)
    falls = ForAll(v, Implies(And(v >= 1, v >= past), b * v - a * v**2 <= -r * v))
    rates = [r > 0, Eq(peak, ((p + 1) / r) ** (p + 1)), falls]
    below = [at_value(same, v), size <= v**p * exp(-r * v), _below_inverse(v, p, r), peak / v <= _eps]
    start = Max(1, past, peak / _eps)
    small = step(_small_from(start, G(v)), given=[*rates, _eps > 0], by=algebra(at_value(falls, v), below))
    each = step(
        claim,
        given=rates,
        by=algebra(have(_small_from(start, G(v)), outright(small)), at_value(_never_small(G(v)), start)),
    )
    cases = [
        outright(choose(each, {r: rate, past: first, peak: ((p + 1) / rate) ** (p + 1)}))
        for rate, first in ((1, (b + 1) / a), (-b, 1))
    ]
    return step(claim, by=outright(have(claim, by_cases(a > 0, *cases))))


def _linear_fades(gap: Any, a: Any, b: Any, size: Any, far: Any, sign: int) -> Proof:
    """G is a function of w = av + b that is below ε once ±w is far out."""
    same = given(ForAll(v, Implies(sign * (a * v + b) > 0, Eq(G(v), gap.subs(u, a * v + b)))))
    given(sign * a > 0)
    claim = shows(fades(G(v)))
    sized = step(Implies(sign * u > 0, And(-size <= gap, gap <= size)))
    near = step(And(sign * u > 0, size <= _eps), given=[_eps > 0, sign * u >= far])
    small = step(And(sign * u > 0, Abs(gap) <= _eps), given=[_eps > 0, sign * u >= far], by=outright(near, sized))
    return _fades_from(claim, G(v), (sign * far - b) / a, choose(small, {u: a * v + b}), at_value(same, v))


@theorem(LIMIT)
def power_fades(p: Real, a: Real, b: Real) -> Proof:
    """A negative power of av + b tends to 0."""
    given(p > 0)
    return _linear_fades(-(u**-p), a, b, u**-p, _eps ** (-1 / p), 1)


@theorem(LIMIT)
def erfc_fades(a: Real, b: Real, rising: bool = False) -> Proof:
    """erfc tends to 0 on the right, and to 2 on the left."""
    return _linear_fades((0 if rising else 2) - erfc(u), a, b, (1 if rising else -1) / u, 1 / _eps, 1 if rising else -1)


@theorem(LIMIT)
def atan_fades(a: Real, b: Real, rising: bool = False) -> Proof:
    """The arctangent tends to ±π/2."""
    return _linear_fades(
        (pi if rising else -pi) / 2 - atan(u), a, b, (1 if rising else -1) / u, 1 / _eps, 1 if rising else -1
    )


def _primitive_from(a: Any) -> Any:
    return ForAll(v, Implies(v >= a, Eq(Integral(f(u), (u, a, v)), G(a) - G(v))))


@theorem("the fundamental theorem of calculus")
def _positive_integral(a: Real) -> Proof:
    given(ForAll(u, Implies(u >= a, f(u) >= 0)))
    finite, fading = given(_primitive_from(a), fades(G(v)))
    total, near, w = Integral(f(u), (u, a, oo)), _small_from(_start, G(v)), Symbol("w", real=True)
    claim, end = shows(Eq(total, G(a))), Max(w, _start)

    def at_most_zero(gap: Any, reasons: Any, *known: Any) -> Proof:
        """The gap is at most each ε that G stays below."""
        none = step(
            Not(near),
            given=[*known, _eps < gap],
            by=by_cases(near, algebra(at_value(near, end), at_value(finite, end), reasons)),
        )
        never = step(_never_small(G(v)), given=[*known, _eps < gap], by=algebra(none))
        absurd = outright(
            have(_never_small(G(v), gap / 2), algebra(choose(never, {_eps: gap / 2}))), at_value(fading, gap / 2)
        )
        return step(gap <= 0, given=[*known, Defined(gap)], by=by_cases(gap > 0, absurd, algebra()))

    longer = [at_value(finite, w), line_sandwich(0, cut(f(u), a, w), cut(f(u), a, end), u)]
    sign = at_most_zero(-G(w), longer, w >= a)
    bounded = step(
        Integral(f(u), (u, a, w)) <= G(a), given=w >= a, by=algebra(at_value(finite, w), Defined(G(w)), sign)
    )
    start = step(Defined(G(a)), by=algebra(at_value(finite, a)))
    every = have(ForAll(w, Implies(w >= a, Integral(f(u), (u, a, w)) <= G(a))), bounded)
    above = step(total <= G(a), by=[start, every, up_to_infinity(a, G(a))])
    below = at_most_zero(G(a) - total, line_sandwich(0, cut(f(u), a, end), cut(f(u), a), u), w >= a, Defined(total))
    return step(claim, by=algebra(above, choose(below, {w: a})))


@theorem("the fundamental theorem of calculus")
def improper_integral(a: Real) -> Proof:
    """If f integrates to G(a) − G(v) up to each v, is not negative from 1 on, and G fades, then it does to G(a)."""
    given(ForAll(u, Implies(And(u >= a, u >= 1), f(u) >= 0)))
    finite, _ = given(_primitive_from(a), fades(G(v)))
    claim, b = shows(Eq(Integral(f(u), (u, a, oo)), G(a))), Symbol("b", real=True)
    first, known = cut(f(u), a, b), [at_value(finite, b), null_point(b)]
    rest = cut(f(u), a, v) - first
    later = algebra(known, at_value(finite, v), line_sandwich(rest, cut(f(u), b, v), rest, u))
    onwards = step(_primitive_from(b), given=b >= a, by=later)
    both = first + cut(f(u), b)
    whole = algebra(
        onwards,
        known,
        instance(_positive_integral, a=b, f=Lambda(u, f(u)), G=Lambda(u, G(u))),
        line_sandwich(both, cut(f(u), a), both, u),
    )
    return step(claim, by=algebra(choose(step(claim, given=[b >= a, b >= 1], by=whole), {b: Max(a, 1)})))
