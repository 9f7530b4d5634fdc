"""Terms as polynomials with rational exponents, and back. This only guesses a form: arithmetic proves it equal.

>>> from symbounds.terms import var
>>> x, y = var("x"), var("y")
>>> written(Algebra().polynomial((exp(x) + 1) * exp(y) - sqrt(y**2) ** 2))
add(exp(add(x, y)), exp(y), neg(ipow(y, 2)))
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, reduce
from math import floor, gcd, isqrt, lcm

from symbounds.terms import (
    FUNCTIONS,
    ONE,
    Term,
    add,
    eq,
    event_of,
    exp,
    indicator,
    is_function,
    is_never_negative,
    is_numeric,
    is_total,
    ite,
    log,
    mul,
    num,
    sqrt,
    term,
    var,
)

Exponent = int | Fraction
Monomial = frozenset[tuple[Term, Exponent]]
"""Bases and their exponents. exp(2x + y) is exp(x)²·exp(y)."""
Polynomial = dict[Monomial, Fraction]
Test = Callable[[Term], bool]

OPAQUE = frozenset({"integral", "maximum", "app", "index", "density", "first", "second"})
"""The operators that arithmetic cannot see into."""
UNIT: Monomial = frozenset()
MOST_TERMS = 48
_LONGEST_FACTOR = 2000
MOST_FACTORS = 16
_ARGUMENT = var("argument")
_UNITY, _HALF = Fraction(1), Fraction(1, 2)
_COMPOUND = ("add", "mul", "neg", "div", "ipow")


def constant(value: Exponent) -> Polynomial:
    return {UNIT: Fraction(value)} if value else {}


def total(polynomials: Iterable[Polynomial]) -> Polynomial:
    found: Polynomial = {}
    for polynomial in polynomials:
        for monomial, coefficient in polynomial.items():
            found[monomial] = found[monomial] + coefficient if monomial in found else coefficient
    return {monomial: coefficient for monomial, coefficient in found.items() if coefficient}


def scaled(polynomial: Polynomial, factor: Exponent) -> Polynomial:
    return {monomial: factor * coefficient for monomial, coefficient in polynomial.items() if factor}


def literal(polynomial: Polynomial) -> Fraction | None:
    return polynomial.get(UNIT, Fraction(0)) if polynomial.keys() <= {UNIT} else None


def collected(polynomial: Polynomial, varies: Test) -> dict[Term, Polynomial]:
    """The coefficient of each product of varying factors, in a fixed order. The constant is that of `ONE`."""
    groups: dict[Monomial, Polynomial] = {}
    for monomial, coefficient in polynomial.items():
        piece = frozenset(factor for factor in monomial if varies(factor[0]))
        groups.setdefault(piece, {})[monomial - piece] = coefficient
    return {written({piece: Fraction(1)}): groups[piece] for piece in sorted(groups, key=_monomial_rank)}


def _never(_: Term) -> bool:
    return False


@dataclass(frozen=True)
class Algebra:
    """`positive` and `nonnegative` say which factors may leave a root, a logarithm or |·|.

    Sums that `kept` holds of are not multiplied by each other. `value` may give an opaque term another form.
    """

    positive: Test = _never
    nonnegative: Test = is_never_negative
    kept: Test = _never
    value: Callable[[Term], Polynomial | None] | None = None

    def tidy(self, node: Term) -> Term:
        return written(self.polynomial(node)) if is_numeric(node.sort) else node

    def polynomial(self, node: Term) -> Polynomial:
        args = node.args
        match node.op:
            case "num":
                return constant(node.value)
            case "add":
                return total(map(self.polynomial, args))
            case "neg":
                return scaled(self.polynomial(args[0]), -1)
            case "mul":
                return reduce(self.product, map(self.polynomial, args))
            case "div":
                return self.product(self.polynomial(args[0]), self._reciprocal(args[1]))
            case "ipow" if abs(node.value) <= MOST_FACTORS:
                return self.power(self.polynomial(args[0]), node.value)
            case "sqrt":
                return self.power(self.polynomial(args[0]), _HALF)
            case "pow" | "zpow" if (k := literal(self.polynomial(args[1]))) is not None and abs(k) <= MOST_FACTORS:
                return self.power(self.polynomial(args[0]), k)
            case "exp":
                return self._exponential(self.polynomial(args[0]))
            case "log":
                return self._logarithm(self.polynomial(args[0]))
            case "abs":
                return self._absolute(self.polynomial(args[0]))
            case "ite":
                return self._cases(node)
        if self.kept is _never and (expansion := _as_exponentials(node)) is not None:
            return self.polynomial(expansion)
        if node.op in OPAQUE:
            found = self.value(node) if self.value else None
            return alone(node) if found is None else found
        return alone(Term(node.op, tuple(map(self.tidy, args)), node.value) if args else node)

    def product(self, first: Polynomial, second: Polynomial) -> Polynomial:
        is_large = len(first) * len(second) > MOST_TERMS or (len(first) == 1 < len(second) and _is_huge(first))
        if is_large or (self._keeps(first) and self._keeps(second)):
            first, second = (alone(written(side)) if len(side) > 1 else side for side in (first, second))
        return total(
            scaled(self._joined((*m, *k)), a * b) if m and k else {m or k: a * b}
            for m, a in first.items()
            for k, b in second.items()
        )

    def power(self, base: Polynomial, k: Exponent) -> Polynomial:
        if not base:
            return constant(k == 0) if k >= 0 else alone(written(base) ** -1)
        if k.denominator == 1 and (len(base) == 1 or (k >= 0 and not self._keeps(base))):
            if len(base) > 1:
                return reduce(self.product, [base] * int(k), constant(1))
            ((monomial, coefficient),) = base.items()
            return scaled(self._joined((b, e * k) for b, e in monomial), coefficient ** int(k))
        if len(base) == 1 and min(base.values()) > 0 and all(self._has_root(*factor) for factor in next(iter(base))):
            ((monomial, size),) = base.items()
            factors = [(b if e % 2 or self.nonnegative(b) else abs(b), e * k) for b, e in monomial]
        else:
            size, common, rest = self._content(base)
            factors = [*((b, e * k) for b, e in common), (written(rest), k)]
        return self._joined([*factors, (num(size.numerator), k), (num(size.denominator), -k)])

    def quotient(self, top: Polynomial, bottom: Polynomial) -> Polynomial:
        """Exact where the top is a monomial times the bottom."""
        if len(bottom) > 1 and len(top) == len(bottom):
            lead = self.power(dict([next(iter(bottom.items()))]), -1)
            for entry in top.items():
                if self.product(ratio := self.product(dict([entry]), lead), bottom) == top:
                    return ratio
        return self.product(top, self.power(bottom, -1))

    def _keeps(self, polynomial: Polynomial) -> bool:
        return self.kept is not _never and any(self.kept(base) for monomial in polynomial for base, _ in monomial)

    def _has_root(self, base: Term, exponent: Exponent) -> bool:
        return exponent % 2 != 1 or self.nonnegative(base)

    def _is_positive(self, base: Term) -> bool:
        return base.op == "exp" or base.op == "num" or self.positive(base)

    def _reciprocal(self, node: Term) -> Polynomial:
        """Factor by factor, so that a product is not first multiplied out."""
        if node.op == "mul":
            return reduce(self.product, map(self._reciprocal, node.args))
        if node.op == "ipow" and abs(node.value) <= MOST_FACTORS:
            return self.power(self.polynomial(node.args[0]), -node.value)
        return self.power(self.polynomial(node), -1)

    def _content(self, polynomial: Polynomial) -> tuple[Fraction, Monomial, Polynomial]:
        """A positive number and the positive factors common to all the terms, and what is left without them."""
        values = polynomial.values()
        size = Fraction(gcd(*(c.numerator for c in values)), lcm(*(c.denominator for c in values)))
        shared = _in_order(reduce(frozenset.intersection, polynomial))
        common = frozenset(factor for factor in shared if self._is_positive(factor[0]))
        return size, common, {monomial - common: coefficient / size for monomial, coefficient in polynomial.items()}

    def _joined(self, factors: Iterable[tuple[Term, Exponent]]) -> Polynomial:
        """The product of some powers, with √x·√x as x, |x|² as x² and the square of an indicator as itself."""
        exponents: dict[Term, Exponent] = {}
        for base, k in factors:
            exponents[base] = exponents.get(base, 0) + k
        number = _UNITY
        plain: list[tuple[Term, Exponent]] = []
        opened: list[Polynomial] = []
        for base, k in exponents.items():
            if k and base.op == "num" and base.value > 0:
                whole, root = floor(k), isqrt(base.value.numerator)
                exact = root**2 == base.value and k - whole == _HALF
                number *= base.value**whole * (root if exact else 1)
                plain += [(base, k - whole)] if k != whole and not exact and base.value != 1 else []
            elif base.op == "abs" and k.denominator == 1 and not -2 < k < 2:
                opened.append(self.power(self.polynomial(base.args[0]), k - k % 2))
                plain += [(base, 1)] * int(k % 2)
            elif base.op in _COMPOUND and k == 1 and self._opens(base, exponents):
                opened.append(self.polynomial(base))
            elif k:
                plain.append((base, 1 if k > 0 and event_of(base) is not None else k))
        return reduce(self.product, opened, {frozenset(plain): number})

    def _opens(self, base: Term, factors: dict[Term, Exponent]) -> bool:
        others = (other for other, k in factors.items() if other is not base and k)
        if base.op == "ipow" and (abs(base.value) > MOST_FACTORS or base.args[0].op == "num"):
            return False
        return not any(other.op == "add" or (self.kept(base) and self.kept(other)) for other in others)

    def _exponential(self, exponent: Polynomial) -> Polynomial:
        parts = [constant(1)]
        for monomial, k in exponent.items():
            node = written({monomial: Fraction(1)})
            cancels = node.op == "log" and abs(k) <= MOST_FACTORS
            parts.append(self.power(self.polynomial(node.args[0]), k) if cancels else alone(exp(node), k))
        return reduce(self.product, parts)

    def _logarithm(self, argument: Polynomial) -> Polynomial:
        if not argument:
            return alone(log(0))
        size, common, rest = self._content(argument)
        factors = [*common, (num(size.numerator), 1), (num(size.denominator), -1)]
        (monomial, coefficient), *more = rest.items()
        if not more and coefficient == 1 and len(monomial) == 1 and min(k % 2 for _, k in monomial):
            factors += monomial
        else:
            factors.append((written(rest), 1))
        logarithms = ((b.args[0] if b.op == "exp" else b, b.op, k) for b, k in factors if b != ONE)
        return total(scaled(self.polynomial(b) if op == "exp" else alone(log(b)), k) for b, op, k in logarithms)

    def _absolute(self, argument: Polynomial) -> Polynomial:
        if len(argument) <= 1:
            return total(
                scaled(self._joined((b if self._has_root(b, k) else abs(b), k) for b, k in _in_order(m)), abs(c))
                for m, c in argument.items()
            )
        size, common, rest = self._content(argument)
        sign = 1 if rest[min(rest, key=_monomial_rank)] > 0 else -1
        return {common | {(abs(written(scaled(rest, sign))), 1)}: size}

    def _cases(self, node: Term) -> Polynomial:
        event, then, otherwise = node.args
        if not is_total(then) or not is_total(otherwise):
            return alone(node)
        if event.op == "eq" and event.args[0] == event.args[1] and is_total(event.args[0]):
            return self.polynomial(then)
        if event.op == "not" or (event.op == "ne" and all(map(is_total, event.args))):
            return self._cases(ite(event.args[0] if event.op == "not" else eq(*event.args), otherwise, then))
        # Events about different points are taken apart, as they may be independent.
        parts = event.args if event.op == "and" and len(set(map(_points, event.args))) > 1 else (event,)
        flags = (alone(indicator(self._event(part))) for part in parts)
        return total([self.polynomial(otherwise), reduce(self.product, flags, self.polynomial(then - otherwise))])

    def _event(self, event: Term) -> Term:
        if event.op in ("and", "or", "not"):
            return Term(event.op, tuple(map(self._event, event.args)))
        # Elsewhere a side is known to be defined, so that x/x may become 1. In an event it is not.
        whole = event.op in ("le", "lt") and all(map(is_total, event.args))
        return Term(event.op, tuple(map(self.tidy, event.args))) if whole else event


def _points(event: Term) -> frozenset[Term]:
    arguments = (arg for part in event.walk() if part.op == "app" for arg in part.args[1:])
    return frozenset(v for arg in arguments for v in arg.free if not is_function(v.sort) and not is_numeric(v.sort))


def _as_exponentials(node: Term) -> Term | None:
    """Its expansion, for a function such as cosh that is a weighted sum of exponentials."""
    row = FUNCTIONS.get(node.op)
    if row is None or row.expansion is None or row.arity != 1:
        return None
    pieces = collected(Algebra().polynomial(row.expansion(_ARGUMENT)), lambda base: _ARGUMENT in base.free)
    return term(row.expansion(*node.args)) if all(piece.op == "exp" for piece in pieces) else None


def alone(base: Term, exponent: Exponent = 1) -> Polynomial:
    return {frozenset({(base, exponent)}): _UNITY}


def written(polynomial: Polynomial) -> Term:
    """The same term for equal polynomials."""
    return add(*(_product(m, polynomial[m], _identities(m)) for m in sorted(polynomial, key=_monomial_rank)))


def _identities(monomial: Monomial) -> frozenset[int]:
    """Equal terms may have other names, and other bound variables. A cache must not give one for the other."""
    return frozenset([id(base) for base, _ in monomial])


@lru_cache(maxsize=1 << 11)
def _product(monomial: Monomial, coefficient: Fraction, _: frozenset[int]) -> Term:
    if not monomial:
        return num(coefficient)
    factors = _in_order(monomial)
    exponent = [_times(k, base.args[0]) for base, k in factors if base.op == "exp"]
    top = [*(_raised(b, k) for b, k in factors if k > 0 and b.op != "exp"), *([exp(add(*exponent))] * bool(exponent))]
    bottom = [_raised(base, -k) for base, k in factors if k < 0 and base.op != "exp"]
    return _times(coefficient, mul(*top) / mul(*bottom) if bottom else mul(*top))


def _times(number: Exponent, node: Term) -> Term:
    return num(number) if node is ONE else node if number == 1 else -node if number == -1 else num(number) * node


def _raised(base: Term, k: Exponent) -> Term:
    if k.denominator == 1:
        return base if k == 1 else base ** int(k)
    return sqrt(base) if k == _HALF else base ** num(k)


def _in_order(monomial: Monomial) -> list[tuple[Term, Exponent]]:
    return sorted(monomial, key=lambda factor: (rank(factor[0]), factor[1]))


def _is_huge(polynomial: Polynomial) -> bool:
    """Multiplying out would copy a long factor into each term, again and again in a long product."""
    return any(len(rank(base)) > _LONGEST_FACTOR for term in polynomial for base, _ in term)


@lru_cache(maxsize=1 << 11)
def _monomial_rank(monomial: Monomial) -> tuple[bool, list[tuple[str, Exponent]]]:
    return not monomial, sorted((rank(base), k) for base, k in monomial)


@lru_cache(maxsize=1 << 11)
def rank(node: Term, bound: tuple[Term, ...] = ()) -> str:
    """A key to sort by, which is the same on every run and whatever the bound variables are called."""
    if node.op in ("var", "num"):
        return f"#{bound[::-1].index(node)}" if node in bound else str(node.value)
    if node.op == "lam":
        return rank(node.args[-1], (*bound, *node.args[:-1]))
    parts = (rank(arg, () if arg.free.isdisjoint(bound) else bound) for arg in node.args)
    return f"{node.op}{node.value if node.op == 'ipow' else ''}({' '.join(parts)})"
