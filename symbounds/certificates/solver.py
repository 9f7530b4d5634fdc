"""Formulas as SMT-LIB text, with a real variable for each atom and so only polynomials left."""

from collections.abc import Sequence
from fractions import Fraction
from math import gcd, lcm

from symbounds.certificates.factoring import divided, lowest_powers
from symbounds.certificates.formulas import SYMBOLS, Formula
from symbounds.certificates.masks import NEGATIVE, NONPOSITIVE, NONZERO, POSITIVE, mirrored, raised, times
from symbounds.certificates.polynomials import LEAVES, Atom, Poly, Rational, bits, magnitude, single
from symbounds.certificates.refusals import TooLarge, require
from symbounds.certificates.signs import Signs
from symbounds.limits import seconds_left

_MAX_DEGREE, _MAX_LENGTH = 24, 300_000


class Encoding:
    """Each point of the facts gives a solution of `text`. `signs` must hold wherever the facts do.

    The variable `names[a, k]` stands for a^k. The other powers of the atom are products of such variables.
    """

    def __init__(self, facts: Sequence[Formula], signs: Signs) -> None:
        self.names: dict[tuple[Atom, Rational], str] = {}
        self._signs, self._lines = signs, list[str]()
        self._exponents: dict[Atom, set[Rational]] = {}
        self._powers: dict[tuple[Atom, Rational], str] = {}
        self._cleared: dict[Poly, tuple[Poly, int]] = {}
        for fact in facts:
            self._survey(fact)
        for factor in sorted(self._exponents):
            self._declare(factor)
        for factor in sorted(self._exponents):
            self._define(factor)
        self.text = "".join([*self._lines, *(f"(assert {self._formula(fact)})" for fact in facts)])
        if len(self.text) > _MAX_LENGTH:
            raise TooLarge

    def _survey(self, part: Formula | Poly) -> None:
        if isinstance(part, Formula):
            for fact in part.relations():
                if fact.poly not in self._cleared:
                    self._cleared[fact.poly] = self._without_denominators(fact.poly)
                    self._survey(self._cleared[fact.poly][0])
            return
        for factor, k in (power for monomial in part.terms for power in monomial):
            if factor not in self._exponents:
                self._exponents[factor] = set() if factor.kind == "exp" else {1}
                for inner in factor.args if factor.kind in ("base", "abs", "floor", "ite") else ():
                    self._survey(inner)
            self._exponents[factor].add(k)

    def _without_denominators(self, poly: Poly) -> tuple[Poly, int]:
        """A polynomial, and the sign of its ratio to this one wherever this one is admissible."""
        way = POSITIVE
        for _ in range(6):
            powers = {a: k for a, k in lowest_powers(poly).items() if k < 0 or a.kind == "exp"}
            for factor, k in powers.items():
                if (mask := raised(self._signs.of_atom(factor) & NONZERO, k)) == NONZERO:
                    powers[factor] -= 1
                way = mirrored(way) if mask == NEGATIVE else way
            if not powers:
                break
            poly = divided(poly, powers)
        return poly, way

    def _variable(self, factor: Atom, k: Rational) -> str:
        if (factor, k) not in self.names:
            name = self.names[factor, k] = f"v{len(self.names)}"
            self._lines.append(f"(declare-const {name} {'Bool' if factor.kind == 'statement' else 'Real'})")
            if factor.kind == "exp" or k.denominator != 1 or k % 2 == 0:
                self._lines.append(f"(assert ({'>' if factor.kind == 'exp' else '>='} {name} 0))")
        return self.names[factor, k]

    def _declare(self, factor: Atom) -> None:
        """A root says nothing where the atom is negative, so whole powers then keep a variable of their own."""
        exponents = sorted(self._exponents[factor])
        rooted = factor.kind == "exp" or (factor.kind in LEAVES and not self._signs.of_atom(factor) & NEGATIVE)
        large = [k for k in exponents if k > _MAX_DEGREE and k.denominator == 1 and factor.kind != "exp"]
        root = _common_unit([k for k in exponents if k not in large])
        for k in exponents:
            unit = _common_unit(large) if k in large else root if rooted or k.denominator != 1 else 1
            unit = unit if magnitude(Fraction(k, unit)) <= _MAX_DEGREE else k
            name = self._variable(factor, unit)
            if k * unit < 0:
                inverse = self._variable(factor, -unit)
                self._lines.append(f"(assert (or (= {name} 0) (= (* {name} {inverse}) 1)))")
                name = inverse
            self._powers[factor, k] = _repeated(name, abs(k // unit))
        if not rooted and root != 1 and (factor, root) in self.names and 1 / root <= _MAX_DEGREE:
            whole, power = self.names[factor, 1], _repeated(self.names[factor, root], root.denominator)
            self._lines.append(f"(assert (or (< {whole} 0) (= {whole} {power})))")

    def _define(self, factor: Atom) -> None:
        if factor.kind in ("base", "abs", "floor", "ite"):
            name, value = self._powers[factor, 1], self._poly(factor.args[-1])
            if factor.kind == "ite":
                value = f"(ite {self._formula(factor.args[0])} {self._poly(factor.args[1])} {value})"
            laws = {
                "abs": f"(and (>= {name} 0) (or (= {name} {value}) (= {name} (- {value}))))",
                "floor": f"(and (<= {name} {value}) (< {value} (+ {name} 1)))",
            }
            self._lines.append(f"(assert {laws.get(factor.kind, f'(= {name} {value})')})")

    def _poly(self, poly: Poly) -> str:
        terms = (f"(* {_number(c)} {' '.join([self._powers[each] for each in m]) or 1})" for m, c in poly.ordered())
        return f"(+ 0 {' '.join(terms)})"

    def _formula(self, formula: Formula) -> str:
        if formula.op != "sign":
            seconds_left()
            neutral = "true" if formula.op == "and" else "false"
            return f"({formula.op} {neutral} {' '.join(map(self._formula, formula.parts))})"
        for factor in formula.poly.factors:
            if factor.kind == "statement":
                require(formula.poly == single(factor) and formula.mask in (POSITIVE, NONPOSITIVE))
                return self.names[factor, 1] if formula.mask == POSITIVE else f"(not {self.names[factor, 1]})"
        poly, way = self._cleared[formula.poly]
        return f"({SYMBOLS[times(way, formula.mask)]} {self._poly(poly)} 0)"


def _common_unit(values: list[Rational]) -> Fraction:
    return Fraction(gcd(*(k.numerator for k in values)), lcm(*(k.denominator for k in values)))


def _repeated(name: str, count: int) -> str:
    return name if count == 1 else f"(* {' '.join([name] * count)})"


def _number(value: Rational) -> str:
    if bits(value) > 4000:
        raise TooLarge
    text = f"(/ {abs(value.numerator)}.0 {value.denominator}.0)"
    return f"(- {text})" if value < 0 else text
