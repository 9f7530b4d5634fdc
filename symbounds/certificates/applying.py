"""exp, log, powers, the piecewise functions and the special atoms, on normal forms.

Some laws, such as log(ab) = log a + log b, need signs. These come from `sign`, which gives the signs that a
polynomial can have in the region of interest; the result is then right in that region.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache, partial
from math import ceil, factorial, prod
from math import floor as integer_part

from symbounds.certificates.factoring import Factors, common_factors, factorised, prime_powers, proper
from symbounds.certificates.formulas import FALSE, TRUE, Formula, relation, some
from symbounds.certificates.masks import ANY, NEGATIVE, NONNEGATIVE, NONZERO, NULL, POSITIVE, sign_of
from symbounds.certificates.polynomials import (
    LEAVES,
    ONE,
    PI,
    ZERO,
    Atom,
    Poly,
    Rational,
    atom,
    magnitude,
    number,
    product_of,
    single,
    total,
)
from symbounds.certificates.refusals import require

Sign = Callable[[Poly], int]
_HALF, _MAX_SHIFT, _MAX_FACTORIAL = Fraction(1, 2), 24, 2000
_SQUARED_SINES = {Fraction(k, 12): Fraction(square, 4) for k, square in ((0, 0), (2, 1), (3, 2), (4, 3), (6, 4))}
"""sin²(qπ), by q."""


def evident_sign(poly: Poly) -> int:
    """The signs of a number or of a product of exponentials. They hold everywhere."""
    if len(poly.terms) != 1:
        return ANY if poly.terms else NULL
    ((monomial, c),) = poly.terms.items()
    return sign_of(c) if all(a.kind in ("exp", "pi", "erfc") for a, _ in monomial) else ANY


def _factors(poly: Poly, sign: Sign) -> Factors:
    if sign is not evident_sign:
        return factorised(poly)
    return common_factors(poly) if len(poly.terms) == 1 else (1, ((poly, 1),))


def _positive_factors(poly: Poly, sign: Sign, zeros: bool) -> tuple[Rational, list[tuple[Poly, Rational]], Poly]:
    """(c, factors, rest) with that product, where c and the factors are positive.

    With `zeros`, factors may also be zero, provided that no rest is left whose sign they could hide.
    """
    scale, factors = _factors(poly, sign)
    signed, rest, may_vanish = [], [], False
    for factor, k in factors:
        mask = sign(factor) & (ANY if k.denominator == 1 else ~NEGATIVE) & (NONZERO if k < 0 else ANY)
        if mask & NONZERO == NONZERO and k % 2 == 0:
            signed.append((absolute(factor), k))
        elif mask & NONZERO == NONZERO:
            rest.append((factor, k))
        elif mask & NEGATIVE:
            signed.append((-factor, k))
            scale = -scale if k % 2 else scale
        else:
            signed.append((factor, k))
        may_vanish |= bool(mask & NULL) and not (rest and rest[-1][0] is factor)
    if zeros and may_vanish and (rest or scale < 0):
        scale, poly = poly.primitive()
        return magnitude(scale), [], poly if scale > 0 else -poly
    return magnitude(scale), signed, prod((f ** int(k) for f, k in rest), start=ONE if scale > 0 else -ONE)


def as_atom(poly: Poly) -> Atom | None:
    if len(poly.terms) == 1:
        ((monomial, c),) = poly.terms.items()
        if c == 1 and len(monomial) == 1 and monomial[0][1] == 1:
            return monomial[0][0]
    return None


def _whole_power(poly: Poly, exponent: Rational) -> Poly:
    """A power of a polynomial that is not negative, without looking for factors."""
    if exponent.denominator == 1:
        return poly ** int(exponent)
    value = poly.constant
    if value is None:
        return product_of([(as_atom(poly) or atom("base", poly), exponent)])
    if value <= 0:
        return ZERO
    return product_of((atom("base", number(prime)), k * exponent) for prime, k in prime_powers(value))


def power(poly: Poly, exponent: Rational, sign: Sign = evident_sign) -> Poly:
    if exponent.denominator == 1:
        if exponent >= 0 or len(poly.terms) <= 1 or sign is evident_sign:
            return poly ** int(exponent)
        scale, factors = factorised(poly)
        return prod((_whole_power(f, k * exponent) for f, k in factors), start=number(scale) ** int(exponent))
    if poly.constant is not None:
        return _whole_power(poly, exponent)
    scale, signed, rest = _positive_factors(poly, sign, zeros=True)
    return prod((_whole_power(f, k * exponent) for f, k in [(number(scale), 1), *signed, (rest, 1)]), start=ONE)


def exp(poly: Poly, sign: Sign = evident_sign) -> Poly:
    result = ONE
    for monomial, c in proper(poly).terms.items():
        if len(monomial) == 1 and monomial[0][0].kind == "log" and monomial[0][1] == 1:
            result *= power(monomial[0][0].args[0], c, sign)
        else:
            result *= product_of([(atom("exp", Poly({monomial: 1})), c)])
    return result


def _whole_log(poly: Poly) -> Poly:
    value, inner = poly.constant, as_atom(poly)
    if value is not None:
        primes = prime_powers(value) if value > 0 else ()
        return total(single(atom("log", number(prime))).scaled(k) for prime, k in primes)
    return inner.args[0] if inner and inner.kind == "exp" else single(atom("log", poly))


def log(poly: Poly, sign: Sign = evident_sign) -> Poly:
    if poly.constant is not None:
        return _whole_log(poly)
    scale, signed, rest = _positive_factors(poly, sign, zeros=False)
    return total(_whole_log(factor).scaled(k) for factor, k in [(number(scale), 1), *signed, (rest, 1)])


def absolute(poly: Poly, sign: Sign = evident_sign) -> Poly:
    mask = sign(poly)
    if mask & NONZERO != NONZERO:
        return -poly if mask & NEGATIVE else poly
    scale, factors = _factors(poly, sign)
    result = number(magnitude(scale))
    for factor, k in factors:
        mask = sign(factor) if k.denominator == 1 and k % 2 else POSITIVE
        if mask & NONZERO == NONZERO:
            unit, factor = factor.primitive()
            factor = single(atom("abs", factor)).scaled(magnitude(unit))
        elif mask & NEGATIVE:
            factor = -factor
        result *= _whole_power(factor, k)
    return result


def floor(poly: Poly) -> Poly:
    if poly.constant is not None:
        return number(integer_part(poly.constant))
    whole = Poly({monomial: c for monomial, c in poly.terms.items() if Poly({monomial: c}).integer})
    rest = poly - whole
    return whole + (floor(rest) if rest.constant is not None else single(atom("floor", rest)))


def choice(condition: Formula, then: Poly, otherwise: Poly) -> Poly:
    if condition == TRUE or then == otherwise:
        return then
    if condition == FALSE:
        return otherwise
    return single(atom("ite", condition, then, otherwise))


@lru_cache(maxsize=512)
def values_of(piecewise: Atom) -> tuple[tuple[Formula, Formula], ...]:
    """For an `ite` or an `abs`: its two values as equations, each after the condition for it."""
    if piecewise.kind == "ite":
        condition, then, otherwise = piecewise.args
    else:
        require(piecewise.kind == "abs")
        condition, then, otherwise = relation(piecewise.args[0], NONNEGATIVE), piecewise.args[0], -piecewise.args[0]
    whole = single(piecewise)
    return (condition, relation(whole - then, NULL)), (~condition, relation(whole - otherwise, NULL))


def alternating(exponent: Poly) -> Poly:
    """(−1)^k for an integer k, term by term. A product of integers is even if one of them is."""
    if not exponent.integer:
        return choice(_is_even(exponent), ONE, -ONE)
    odd: set[tuple[Atom, ...]] = set()
    for monomial, c in exponent.terms.items():
        if c % 2:
            odd ^= {tuple(factor for factor, _ in monomial)}
    evens = (some(_is_even(single(factor)) for factor in factors) for factors in sorted(odd))
    return prod((choice(even, ONE, -ONE) for even in evens), start=ONE)


def _is_even(whole: Poly) -> Formula:
    return relation(floor(whole.scaled(_HALF)).scaled(2) - whole, NONNEGATIVE)


def _leads_with_minus(poly: Poly) -> bool:
    return bool(poly.terms) and poly.terms[max(poly.terms)] < 0


def _wave(quarters: int, angle: Poly, sign: Sign = evident_sign) -> Poly:
    """sin(angle + quarters·π/2). An atom is left with the angle u + qπ, where u leads with a plus and 0 ≤ q < 1/2."""
    turns = angle * PI**-1
    q = turns.terms.get((), 0)
    whole = Poly({m: c for m, c in turns.terms.items() if m and Poly({m: c}).integer})
    u, q, scale = angle - PI * (whole + number(q)), q + quarters * _HALF, alternating(whole)
    if _leads_with_minus(u):
        u, q = -u, 1 - q
    scale, q = -scale if q // 1 % 2 else scale, q % 1
    if not u.terms:
        q = min(q, 1 - q)
        if q in _SQUARED_SINES:
            return scale * _whole_power(number(_SQUARED_SINES[q]), _HALF)
        return scale * single(atom("sin", PI.scaled(q)) if 4 * q < 1 else atom("cos", PI.scaled(_HALF - q)))
    inner = as_atom(u)
    if inner and inner.kind == "atan" and not q % _HALF:
        return scale * (ONE if q else inner.args[0]) * power(ONE + inner.args[0] ** 2, -_HALF)
    return scale * single(atom("sin" if q < _HALF else "cos", u + PI.scaled(q % _HALF)))


def atan(poly: Poly, sign: Sign = evident_sign) -> Poly:
    if _leads_with_minus(poly):
        return -atan(-poly)
    for q, square in _SQUARED_SINES.items():
        if square < 1 and poly == _whole_power(number(square / (1 - square)), _HALF):
            return PI.scaled(q)
    return single(atom("atan", poly))


def erfc(poly: Poly, sign: Sign = evident_sign) -> Poly:
    """The argument is made positive if its sign is known, as 2 − erfc(−u) loses all the digits of a tail."""
    if not poly.terms:
        return ONE
    mask = sign(poly) & NONZERO
    if mask == NEGATIVE or (mask != POSITIVE and _leads_with_minus(poly)):
        return number(2) - single(atom("erfc", -poly))
    return single(atom("erfc", poly))


def loggamma(poly: Poly, sign: Sign = evident_sign) -> Poly:
    value = poly.constant
    if value is not None and value <= 0:
        return ZERO
    if value is not None and value.denominator == 1 and value <= _MAX_FACTORIAL:
        return log(number(factorial(int(value) - 1)))
    if value == _HALF:
        return log(PI).scaled(_HALF)
    return _recurred("loggamma", log, poly, sign)


def _recurred(kind: str, step: Callable[[Poly, Sign], Poly], poly: Poly, sign: Sign) -> Poly:
    """By f(u + 1) = f(u) + step(u), the argument's constant term is brought into (0, 1], as far as u stays positive."""
    steps = ceil(poly.terms.get((), 0)) - 1
    if -_MAX_SHIFT <= steps < 0:
        return UNARY[kind](poly + ONE, sign) - step(poly, sign)
    if 0 < steps <= _MAX_SHIFT and sign(poly - ONE) == POSITIVE:
        return UNARY[kind](poly - ONE, sign) + step(poly - ONE, sign)
    return single(atom(kind, poly))


def gamma(poly: Poly) -> Poly:
    """Left of zero, by the reflection formula."""
    right = exp(loggamma(poly))
    if poly.integer:
        return right
    return choice(relation(poly, POSITIVE), right, PI * _wave(0, PI * poly) ** -1 * exp(-loggamma(ONE - poly)))


UNARY: dict[str, Callable[[Poly, Sign], Poly]] = {
    "exp": exp,
    "log": log,
    "abs": absolute,
    "atan": atan,
    "erfc": erfc,
    "loggamma": loggamma,
    "digamma": partial(_recurred, "digamma", lambda u, _: u**-1),
    "sin": partial(_wave, 0),
    "cos": partial(_wave, 1),
    "floor": lambda poly, _: floor(poly),
    "base": lambda poly, _: poly,
}
"""What makes each kind of atom of one polynomial, in normal form."""


class Rewriter:
    """Builds again, with what `sign` knows, whatever mentions an atom of `values`; or everything, if there are none."""

    def __init__(self, sign: Sign, values: dict[Atom, Poly] | None = None) -> None:
        self._sign = sign
        self._replaced = frozenset(values or ())
        self._values = dict(values or {})
        self._powers: dict[tuple[Atom, Rational], Poly] = {}

    def poly(self, poly: Poly) -> Poly:
        if all(factor.kind in LEAVES and factor not in self._replaced for factor in poly.atoms):
            return poly
        if self._replaced and self._replaced.isdisjoint(poly.atoms):
            return poly
        parts = []
        for monomial, c in poly.terms.items():
            same, changed = [], []
            for factor in monomial:
                new = self._power(factor)
                if new.terms == {(factor,): 1}:
                    same.append(factor)
                else:
                    changed.append(new)
            parts.append(prod(changed, start=Poly({tuple(same): c})))
        return total(parts)

    def relation(self, fact: Formula) -> Formula:
        poly = self.poly(fact.poly)
        return fact if poly == fact.poly else relation(poly, fact.mask)

    def _power(self, factor: tuple[Atom, Rational]) -> Poly:
        if factor not in self._powers:
            base, k = factor
            if self._replaced and base not in self._replaced and self._replaced.isdisjoint(base.atoms):
                return Poly({(factor,): 1})
            if base not in self._values:
                self._values[base] = self._atom(base)
            value = self._values[base]
            self._powers[factor] = Poly({(factor,): 1}) if as_atom(value) is base else power(value, k, self._sign)
        return self._powers[factor]

    def _decided(self, fact: Formula) -> Formula:
        return self.relation(fact).mapped(partial(decided, self._sign))

    def _atom(self, base: Atom) -> Poly:
        if base.kind in LEAVES or base.kind == "pi":
            return single(base)
        if base.kind == "ite":
            condition = base.args[0].mapped(self._decided)
            if condition in (TRUE, FALSE):
                return self.poly(base.args[1 if condition == TRUE else 2])
            return choice(condition, self.poly(base.args[1]), self.poly(base.args[2]))
        return UNARY[base.kind](self.poly(base.args[0]), self._sign)


def decided(sign: Sign, fact: Formula) -> Formula:
    """A relation, or the truth value that the signs give it."""
    mask = sign(fact.poly)
    return FALSE if not mask & fact.mask else fact if mask & ~fact.mask else TRUE


@lru_cache(maxsize=1024)
def rewritten(formulas: tuple[Formula, ...], sign: Sign, *values: tuple[Atom, Poly]) -> tuple[Formula, ...]:
    rewriter = Rewriter(sign, dict(values))
    return tuple([formula.mapped(rewriter.relation) for formula in formulas])
