"""Products as a coefficient and powers of factors. No step changes where a product is defined."""

from fractions import Fraction
from math import isqrt, lcm
from typing import NamedTuple

from symbounds import terms
from symbounds.notation.symbolic.evident_signs import EvidentSigns
from symbounds.terms import Term, num

Powers = dict[tuple[Term, int], Fraction]
"""Exponents by (factor, side). Side 0 is a factor known not to vanish; any other stays above (1) or below (−1)."""
_HIGHEST = 64
_ARITHMETIC = ("var", "num", "add", "neg", "mul", "div", "ipow")


class Monomial(NamedTuple):
    coefficient: Fraction
    powers: Powers

    def times(self, other: "Monomial") -> "Monomial":
        powers = dict(self.powers)
        for key, exponent in other.powers.items():
            powers[key] = powers.get(key, 0) + exponent
        return Monomial(self.coefficient * other.coefficient, {key: e for key, e in powers.items() if e})

    def written(self) -> Term:
        above = self._side(abs(self.coefficient.numerator), 1)
        below = self._side(self.coefficient.denominator, -1)
        if not self.powers:
            return num(self.coefficient)
        quotient = above if below == terms.ONE else above / below
        return -quotient if self.coefficient < 0 else quotient

    def _side(self, number: int, sign: int) -> Term:
        factors = [] if number == 1 else [num(number)]
        for (base, _), exponent in sorted(self.powers.items(), key=lambda item: _is_long(item[0][0])):
            whole, half = divmod(sign * exponent, 1)
            if whole > 0:
                factors.append(base if whole == 1 else base ** int(whole))
            if half and whole >= 0:
                factors.append(terms.sqrt(base))
        return terms.mul(*factors)


def _is_long(base: Term) -> bool:
    """Short factors such as σ and n − 1 are written first."""
    return bool(base.alias) or base.op not in _ARITHMETIC or any(map(_is_long, base.args))


def constant(value: Fraction | int) -> Monomial:
    return Monomial(Fraction(value), {})


def factor(node: Term, signs: EvidentSigns) -> Monomial:
    return Monomial(Fraction(1), {(node, 0 if signs.nonzero(node) else 1): Fraction(1)})


def raised(base: Monomial, exponent: Fraction, signs: EvidentSigns) -> Monomial | None:
    """The power, or None if taking it apart might change its domain."""
    coefficient, powers = base
    if not exponent or not coefficient or abs(exponent) > _HIGHEST or exponent.denominator > 2:
        return None
    if max(coefficient.numerator.bit_length(), coefficient.denominator.bit_length()) > _HIGHEST**2:
        return None
    if exponent < 0 and any(side < 0 for _, side in powers):
        return None
    scaled = {(f, side if exponent > 0 else -side): e * exponent for (f, side), e in powers.items()}
    if exponent.denominator == 1:
        return _folded(Monomial(coefficient**exponent.numerator, scaled))
    if coefficient < 0 or not all(signs.positive(f) and e.denominator <= 2 for (f, _), e in scaled.items()):
        return None
    result = constant(1)
    for number, power in ((coefficient.numerator, exponent), (coefficient.denominator, -exponent)):
        root = isqrt(number)
        exact = root * root == number
        part = (
            constant(Fraction(root) ** power.numerator) if exact else Monomial(Fraction(1), {(num(number), 0): power})
        )
        result = result.times(part)
    return _folded(result.times(Monomial(Fraction(1), scaled)))


def _folded(monomial: Monomial) -> Monomial:
    """With whole powers of numbers, such as (√2)², moved into the coefficient."""
    coefficient, powers = monomial.coefficient, {}
    for (base, side), exponent in monomial.powers.items():
        if base.op == "num" and not base.alias and base.value and exponent.denominator == 1:
            coefficient *= base.value ** int(exponent)
        else:
            powers[base, side] = exponent
    return Monomial(coefficient, powers)


def monomial_of(node: Term, signs: EvidentSigns, over_common_denominator: bool = False) -> Monomial:
    def visit(part: Term) -> Monomial:
        return monomial_of(part, signs, over_common_denominator)

    result: Monomial | None = None
    match None if node.alias else node.op:
        case "num":
            result = constant(node.value)
        case "neg":
            result = constant(-1).times(visit(node.args[0]))
        case "mul":
            result = constant(1)
            for part in node.args:
                result = _folded(result.times(visit(part)))
        case "div":
            inverse = raised(visit(node.args[1]), Fraction(-1), signs)
            inverse = inverse or Monomial(Fraction(1), {(node.args[1], -1): Fraction(-1)})
            result = _folded(visit(node.args[0]).times(inverse))
        case "ipow" | "sqrt":
            result = raised(visit(node.args[0]), Fraction(node.value if node.op == "ipow" else "1/2"), signs)
        case "pow" if node.args[1].op == "num" and signs.positive(node.args[0]):
            result = raised(visit(node.args[0]), node.args[1].value, signs)
        case "add" if over_common_denominator:
            result = _together([monomial_of(part, signs) for part in node.args], signs)
    return result or factor(node, signs)


def _together(summands: list[Monomial], signs: EvidentSigns) -> Monomial:
    """1 − 1/n as (n − 1)/n, and n/2 − 1/2 as (n − 1)/2."""
    denominator: Powers = {}
    for summand in summands:
        for key, exponent in summand.powers.items():
            if key[1] == 0 and -exponent > denominator.get(key, 0):
                denominator[key] = -exponent
    number = Fraction(lcm(*(summand.coefficient.denominator for summand in summands)))
    numerator = total([_folded(summand.times(Monomial(number, denominator))) for summand in summands])
    return factor(numerator, signs).times(Monomial(1 / number, {key: -e for key, e in denominator.items()}))


def total(summands: list[Monomial]) -> Term:
    """The sum, begun with something that is added if there is any."""
    parts = [-num(-m.coefficient) if m.coefficient < 0 and not m.powers else m.written() for m in summands]
    first = next((position for position, part in enumerate(parts) if part.op != "neg"), 0)
    if len(parts) == 1:
        return summands[0].written()
    return terms.add(*parts[first : first + 1], *parts[:first], *parts[first + 1 :])
