"""exp, log, powers and the piecewise functions, on normal forms.

Some laws, such as log(ab) = log a + log b, need signs. These come from `sign`, which gives the signs that a
polynomial can have in the region of interest; the result is then right in that region.
"""

from collections.abc import Callable
from math import floor as integer_part
from math import prod

from symbounds.certificates.factoring import Factors, common_factors, factorised, prime_powers, proper
from symbounds.certificates.formulas import (
    ANY,
    FALSE,
    NEGATIVE,
    NONZERO,
    NULL,
    POSITIVE,
    TRUE,
    Formula,
    relation,
    sign_of,
)
from symbounds.certificates.polynomials import (
    LEAVES,
    ONE,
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

Sign = Callable[[Poly], int]


def evident_sign(poly: Poly) -> int:
    """The signs of a number or of a product of exponentials. They hold everywhere."""
    if len(poly.terms) != 1:
        return ANY if poly.terms else NULL
    ((monomial, c),) = poly.terms.items()
    return sign_of(c) if all(a.kind in ("exp", "pi") for a, _ in monomial) else ANY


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


def _as_atom(poly: Poly) -> Atom | None:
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
        return product_of([(_as_atom(poly) or atom("base", poly), exponent)])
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
    value, inner = poly.constant, _as_atom(poly)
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
            factor = single(atom("abs", factor, integer=factor.integer)).scaled(magnitude(unit))
        elif mask & NEGATIVE:
            factor = -factor
        result *= _whole_power(factor, k)
    return result


def floor(poly: Poly) -> Poly:
    if poly.constant is not None:
        return number(integer_part(poly.constant))
    whole = Poly({monomial: c for monomial, c in poly.terms.items() if Poly({monomial: c}).integer})
    rest = poly - whole
    return whole + (floor(rest) if rest.constant is not None else single(atom("floor", rest, integer=True)))


def choice(condition: Formula, then: Poly, otherwise: Poly) -> Poly:
    if condition == TRUE or then == otherwise:
        return then
    if condition == FALSE:
        return otherwise
    return single(atom("ite", condition, then, otherwise, integer=then.integer and otherwise.integer))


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
            self._powers[factor] = Poly({(factor,): 1}) if _as_atom(value) is base else power(value, k, self._sign)
        return self._powers[factor]

    def _decided(self, fact: Formula) -> Formula:
        return self.relation(fact).mapped(lambda new: decided(new, self._sign))

    def _atom(self, base: Atom) -> Poly:
        if base.kind in LEAVES or base.kind == "pi":
            return single(base)
        if base.kind == "ite":
            condition = base.args[0].mapped(self._decided)
            if condition in (TRUE, FALSE):
                return self.poly(base.args[1 if condition == TRUE else 2])
            return choice(condition, self.poly(base.args[1]), self.poly(base.args[2]))
        inner = self.poly(base.args[0])
        if base.kind == "base":
            return inner
        return floor(inner) if base.kind == "floor" else _SIGNED[base.kind](inner, self._sign)


_SIGNED = {"exp": exp, "log": log, "abs": absolute}


def decided(fact: Formula, sign: Sign) -> Formula:
    """A relation, or the truth value that the signs give it."""
    mask = sign(fact.poly)
    return FALSE if not mask & fact.mask else fact if mask & ~fact.mask else TRUE
