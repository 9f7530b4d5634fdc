"""Asks z3 whether formulas can be true together, with every atom a real variable and so only polynomials left."""

from collections.abc import Iterable
from fractions import Fraction
from math import gcd, lcm
from typing import NamedTuple

from symbounds.certificates.factoring import divided, lowest_powers
from symbounds.certificates.formulas import NEGATIVE, NONPOSITIVE, NONZERO, POSITIVE, Formula, mirrored
from symbounds.certificates.polynomials import Atom, Poly, Rational, bits, single
from symbounds.certificates.signs import Signs
from symbounds.certificates.smt import Attempt, ask
from symbounds.limits import Inapplicable, TooLarge, seconds_left

_COMPARISONS = {1: "<", 2: "=", 3: "<=", 4: ">", 5: "distinct", 6: ">="}
_MAX_DEGREE, _MAX_LENGTH = 24, 300_000


class Answer(NamedTuple):
    empty: bool
    model: dict[Atom, float] | None = None


class _Encoding:
    """SMT-LIB text. An atom with fractional exponents is a power of a variable for its root."""

    def __init__(self, facts: Iterable[Formula], signs: Signs) -> None:
        self.signs = signs
        self.names: dict[Atom, str] = {}
        self.exponents: dict[Atom, set[Rational]] = {}
        self.cleared: dict[Poly, tuple[Poly, bool]] = {}
        self.declarations: list[str] = []
        self.assertions: list[str] = []
        self.powers: dict[tuple[Atom, Rational], str] = {}
        self.units: dict[Atom, Fraction] = {}
        facts = list(facts)
        for fact in facts:
            self._survey(fact)
        for factor in sorted(self.exponents):
            self._declare(factor)
        for factor in sorted(self.exponents):
            self._define(factor)
        self.assertions += map(self._formula, facts)
        self.text = "".join(self.declarations) + "".join(f"(assert {line})" for line in self.assertions)
        if len(self.text) > _MAX_LENGTH:
            raise TooLarge

    def _survey(self, formula: Formula) -> None:
        for fact in formula.relations():
            if fact.poly not in self.cleared:
                self.cleared[fact.poly] = self._without_denominators(fact.poly)
                self._survey_poly(self.cleared[fact.poly][0])

    def _survey_poly(self, poly: Poly) -> None:
        for monomial in poly.terms:
            for factor, k in monomial:
                if factor not in self.exponents:
                    self.exponents[factor] = set()
                    if factor.kind == "ite":
                        self._survey(factor.args[0])
                    if factor.kind in ("base", "abs", "floor", "ite"):
                        for part in factor.args[factor.kind == "ite" :]:
                            self._survey_poly(part)
                self.exponents[factor].add(k)

    def _without_denominators(self, poly: Poly) -> tuple[Poly, bool]:
        """A polynomial with the same sign where this one is admissible, or the opposite sign if the flag is set."""
        flipped = False
        for _ in range(6):
            powers = {}
            for factor, k in lowest_powers(poly).items():
                mask = self.signs.of_atom(factor) & NONZERO
                if k > 0 and factor.kind != "exp":
                    continue
                if k.denominator == 1 and k % 2 and mask == NEGATIVE:
                    flipped = not flipped
                powers[factor] = k - 1 if k.denominator == 1 and k % 2 and mask == NONZERO else k
            if not powers:
                break
            poly = divided(poly, powers)
        return poly, flipped

    def _variable(self, sort: str = "Real") -> str:
        name = f"v{len(self.declarations)}"
        self.declarations.append(f"(declare-const {name} {sort})")
        return name

    def _declare(self, factor: Atom) -> None:
        exponents = sorted(self.exponents[factor])
        unit = Fraction(1, lcm(*(k.denominator for k in exponents)))
        if factor.kind == "exp":
            unit *= gcd(*(int(k / unit) for k in exponents))
        elif 1 / unit > _MAX_DEGREE:
            unit = Fraction(1)
        name = self.names[factor] = self._variable("Bool" if factor.kind == "statement" else "Real")
        root = name
        if factor.kind == "exp":
            self.assertions.append(f"(> {name} 0)")
            self.units[factor] = unit
        elif unit != 1 and not self.signs.of_atom(factor) & NEGATIVE and factor.kind in ("variable", "opaque"):
            self.assertions.append(f"(>= {name} 0)")
            self.units[factor] = unit
            self.powers[factor, 1] = _repeated(name, unit.denominator)
        elif unit != 1:
            root = self._variable()
            self.assertions.append(f"(>= {root} 0)")
            self.assertions.append(f"(or (< {name} 0) (= {name} {_repeated(root, unit.denominator)}))")
        self.powers.setdefault((factor, 1), name if factor.kind != "exp" else "")
        large = [int(k) for k in exponents if k.denominator == 1 and k > _MAX_DEGREE and factor.kind != "exp"]
        if large and max(large) <= _MAX_DEGREE * (step := gcd(*large)):
            free = self._variable()
            self.assertions += [f"(>= {free} 0)"] * (step % 2 == 0)
            self.powers.update({(factor, k): _repeated(free, k // step) for k in large})
            exponents = [k for k in exponents if k not in large]
        for k in exponents:
            degree = k / unit
            if k == 1 and factor.kind != "exp":
                continue
            if degree.denominator != 1 or abs(degree) > _MAX_DEGREE:
                self.powers[factor, k] = free = self._variable()
                if factor.kind == "exp" or k.denominator != 1 or k % 2 == 0:
                    self.assertions.append(f"({'>' if factor.kind == 'exp' else '>='} {free} 0)")
                continue
            # An integer power must not go through the root, which says nothing where the atom is negative.
            through_root = k.denominator != 1 or factor in self.units
            base, count = (root, int(degree)) if through_root else (name, int(k))
            if count < 0:
                inverse = self._variable()
                self.assertions.append(f"(or (= {base} 0) (= (* {base} {inverse}) 1))")
                base = inverse
            self.powers[factor, k] = _repeated(base, abs(count))

    def _define(self, factor: Atom) -> None:
        name = self.names[factor]
        if factor.kind == "ite":
            then, otherwise = (f"(= {name} {self._poly(part)})" for part in factor.args[1:])
            condition = self._formula(factor.args[0])
            self.assertions += [f"(or (not {condition}) {then})", f"(or {condition} {otherwise})"]
        elif factor.kind in ("base", "abs", "floor"):
            inner = self._poly(factor.args[0])
            self.assertions.append(
                {
                    "base": f"(= {name} {inner})",
                    "abs": f"(and (>= {name} 0) (or (= {name} {inner}) (= {name} (- {inner}))))",
                    "floor": f"(and (<= {name} {inner}) (< {inner} (+ {name} 1)))",
                }[factor.kind]
            )

    def _poly(self, poly: Poly) -> str:
        terms = (
            f"(* {_number(c)} {' '.join([self.powers[factor] for factor in monomial])})" if monomial else _number(c)
            for monomial, c in poly.ordered()
        )
        return f"(+ 0 {' '.join(terms)})"

    def _formula(self, formula: Formula) -> str:
        if formula.op != "sign":
            seconds_left()
            neutral = "true" if formula.op == "and" else "false"
            return f"({formula.op} {neutral} {' '.join(map(self._formula, formula.parts))})"
        for factor in formula.poly.factors:
            if factor.kind == "statement":
                if formula.poly != single(factor) or formula.mask not in (POSITIVE, NONPOSITIVE):
                    raise Inapplicable
                return self.names[factor] if formula.mask == POSITIVE else f"(not {self.names[factor]})"
        poly, flipped = self.cleared[formula.poly]
        return f"({_COMPARISONS[mirrored(formula.mask) if flipped else formula.mask]} {self._poly(poly)} 0)"


def _repeated(name: str, count: int) -> str:
    return name if count == 1 else f"(* {' '.join([name] * count)})"


def _number(value: Rational) -> str:
    if bits(value) > 4000:
        raise TooLarge
    text = f"{abs(value.numerator)}.0"
    if value.denominator != 1:
        text = f"(/ {text} {value.denominator}.0)"
    return f"(- {text})" if value < 0 else text


def solve(facts: Iterable[Formula], signs: Signs, attempt: Attempt) -> Answer:
    """`signs` must hold wherever the facts do."""
    encoding = _Encoding(facts, signs)
    empty, values = ask(encoding.text, attempt)
    if values is None:
        return Answer(empty)
    model = {}
    for factor, name in encoding.names.items():
        try:
            model[factor] = values.get(name, 0.0) ** float(1 / encoding.units.get(factor, 1))
        except (OverflowError, ZeroDivisionError):
            model[factor] = float("inf")
    return Answer(False, model)
