"""The normal form: sums of rational multiples of products of atoms to rational powers.

A polynomial is *admissible* at a point if every logarithm in it has a positive argument, every atom with a negative
exponent is not zero, and every atom with a fractional exponent is not negative. Each operation gives a result that
is admissible and right wherever the operation is defined on admissible operands. Elsewhere it promises nothing.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import count, pairwise
from math import comb, gcd, lcm, prod
from threading import Lock
from typing import Any, Final, TypeAlias
from weakref import WeakValueDictionary
from zlib import crc32

from symbounds.certificates.refusals import TooLarge
from symbounds.limits import seconds_left
from symbounds.terms import INT, Term
from symbounds.terms.caching import cached_property

Rational: TypeAlias = int | Fraction
Monomial: TypeAlias = "tuple[tuple[Atom, Rational], ...]"
Form: TypeAlias = "frozenset[tuple[Monomial, Rational]]"
"""Stands for a polynomial as a key, and is many times quicker to look up."""

LEAVES = ("variable", "opaque", "statement")
OF_POSITIVES = ("log", "loggamma", "digamma")
"""The kinds of atom that are admissible only where their argument is positive."""
_KINDS = (*LEAVES, "pi", "base", "log", "exp", "abs", "floor", "ite")
_MAX_PRODUCTS, _MAX_BITS, _MAX_EXPANDED_POWER, _MAX_EXPANDED_TERMS = 20_000, 40_000, 24, 2000


class Atom:
    """A factor that the ring laws leave alone. Equal atoms are one object.

    A leaf holds a `Term`; a `statement` is positive where that term is true. `base(p)` is p itself, kept whole under
    a power. `log`, `exp`, `abs` and `floor` hold a polynomial, and `ite` a formula and two polynomials. Any other kind
    is `special`: a function such as sin, of one polynomial.
    """

    __slots__ = ("__weakref__", "args", "atoms", "closed", "digest", "integer", "kind", "rank", "special")

    def __init__(self, kind: str, args: tuple[Any, ...], digest: int) -> None:
        if not _fits(kind, args):
            raise TypeError(f"these are not the arguments of an atom of kind {kind}")
        self.kind, self.args, self.digest, self.special = kind, args, digest, kind not in _KINDS
        self.integer: bool = args[0].sort == INT if kind in LEAVES else kind == "floor"
        if kind in ("abs", "ite"):
            self.integer = all(part.integer for part in args[kind == "ite" :])
        # The order of atoms comes from their form, so that it is the same whatever was decided before.
        self.rank = (((_kind_rank(kind) << 64) + digest % 2**64) << 64) + next(_serials)
        self.atoms: frozenset[Atom] = frozenset().union(*(() if kind in LEAVES else (arg.atoms for arg in args)))
        self.closed = kind not in LEAVES and not any(part.kind in LEAVES for part in self.atoms)

    def __lt__(self, other: Atom) -> bool:
        return self.rank < other.rank

    def __repr__(self) -> str:
        return repr(self.args[0]) if self.kind in LEAVES else f"{self.kind}({', '.join(map(repr, self.args))})"

    def mentions(self, other: Atom) -> bool:
        return other is self or other in self.atoms


def _fits(kind: str, args: tuple[Any, ...]) -> bool:
    """Atoms are shared with the checker, so a malformed one must never come to exist."""
    if kind in LEAVES:
        return len(args) == 1 and type(args[0]) is Term
    if [type(arg).__name__ for arg in args] != {"pi": [], "ite": ["Formula", "Poly", "Poly"]}.get(kind, ["Poly"]):
        return False
    normal = all(type(arg) is Poly and arg.is_normal() for arg in args[kind == "ite" :])
    return normal and (kind != "exp" or [*args[0].terms.values()] == [1])


def _kind_rank(kind: str) -> int:
    return _KINDS.index(kind) if kind in _KINDS else len(_KINDS) + crc32(kind.encode())


_serials, _interning = count(), Lock()
_interned: WeakValueDictionary[tuple[Any, ...], Atom] = WeakValueDictionary()


def atom(kind: str, *args: Any, digest: int | None = None) -> Atom:
    if found := _interned.get((kind, args)):
        return found
    digest = hash((_kind_rank(kind), *(arg.digest for arg in args))) if digest is None else digest
    with _interning:
        return _interned.setdefault((kind, args), Atom(kind, args, digest))


class Poly:
    _hash: int | None = None
    _normal = _primitive = False

    def __init__(self, terms: Mapping[Monomial, Rational]) -> None:
        self.terms: Final = terms

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash(frozenset(self.terms.items()))
        return self._hash

    def __eq__(self, other: object) -> bool:
        return self is other or (type(other) is Poly and self.terms == other.terms)

    def __repr__(self) -> str:
        parts = ("*".join([str(c), *(f"{a}" if k == 1 else f"{a}^{k}" for a, k in m)]) for m, c in self.ordered())
        return " + ".join(parts) or "0"

    def is_normal(self) -> bool:
        """Whether it has the form that the operations here give: exact numbers, none zero, and atoms in order."""
        self._normal = self._normal or all(
            _is_exact(c)
            and type(monomial) is tuple
            and all(type(a) is Atom and _is_exact(k) for a, k in monomial)
            and (len(monomial) < 2 or all(a.rank < b.rank for (a, _), (b, _) in pairwise(monomial)))
            for monomial, c in self.terms.items()
        )
        return self._normal

    def coefficient(self, factor: Atom, exponent: Rational = 1) -> Poly:
        """That of one power of an atom. It is admissible wherever this polynomial is."""
        power = factor, exponent
        return Poly({tuple([f for f in m if f != power]): c for m, c in self.terms.items() if power in m})

    def ordered(self) -> list[tuple[Monomial, Rational]]:
        return sorted(self.terms.items())

    @property
    def digest(self) -> int:
        """A hash that is the same on every run. Python hashes −1 and −2 alike, so the numbers are tripled."""
        return hash(tuple(hash((3 * c, *[(a.digest, 3 * k) for a, k in m])) for m, c in self.ordered()))

    @property
    def factors(self) -> set[Atom]:
        """The atoms at the top level."""
        return {a for monomial in self.terms for a, _ in monomial}

    @cached_property
    def atoms(self) -> frozenset[Atom]:
        """The atoms at every depth."""
        top = self.factors
        return frozenset(top).union(*[a.atoms for a in top])

    @property
    def leaves(self) -> list[Atom]:
        return sorted(a for a in self.atoms if a.kind in LEAVES)

    @property
    def constant(self) -> Rational | None:
        """The value, if it is a rational number."""
        return self.terms.get(()) if len(self.terms) == 1 else None if self.terms else 0

    @cached_property
    def affine(self) -> bool:
        return all(not m or (len(m) == 1 and m[0][1] == 1 and m[0][0].kind in LEAVES) for m in self.terms)

    @property
    def integer(self) -> bool:
        """Whether the form shows the value to be an integer."""
        return all(
            c.denominator == 1 and all(a.integer and k > 0 and k.denominator == 1 for a, k in monomial)
            for monomial, c in self.terms.items()
        )

    def __add__(self, other: Poly) -> Poly:
        return total((self, other))

    def __neg__(self) -> Poly:
        return Poly({monomial: -c for monomial, c in self.terms.items()})

    def __sub__(self, other: Poly) -> Poly:
        return total((self, -other))

    def scaled(self, factor: Rational) -> Poly:
        if factor == 1:
            return self
        return Poly({monomial: _tidy(c * factor) for monomial, c in self.terms.items()} if factor else {})

    def __mul__(self, other: Poly) -> Poly:
        if len(self.terms) * len(other.terms) > _MAX_PRODUCTS:
            raise TooLarge
        terms: dict[Monomial, Rational] = {}
        for left, c in self.terms.items():
            seconds_left()
            for right, d in other.terms.items():
                if not left or not right:
                    _accumulate(terms, left or right, c * d)
                    continue
                powers = dict(left)
                for a, k in right:
                    powers[a] = powers[a] + k if a in powers else k
                for monomial, e in product_of(powers.items()).terms.items():
                    _accumulate(terms, monomial, c * d if e == 1 else c * d * e)
        return Poly(terms)

    def __pow__(self, exponent: int) -> Poly:
        if exponent == 0:
            return ONE
        if exponent == 1 or not self.terms:
            return self
        if len(self.terms) == 1:
            ((monomial, c),) = self.terms.items()
            return _number_power(c, exponent) * product_of((a, k * exponent) for a, k in monomial)
        if not _expands(self, exponent):
            scale, rest = self.primitive()
            return _number_power(scale, exponent) * product_of([(atom("base", rest), exponent)])
        return prod([self] * (exponent - 1), start=self)

    @cached_property
    def shift(self) -> tuple[Form, Rational, bool]:
        """(form, offset, flipped): unless constant, this is c·(form + offset), with c < 0 if flipped."""
        c = self.terms.get((), 0)
        scale, form = (Poly({m: d for m, d in self.terms.items() if m}) if c else self).primitive()
        return frozenset(form.terms.items()), c * scale if scale in (1, -1) else _tidy(Fraction(c) / scale), scale < 0

    def primitive(self) -> tuple[Rational, Poly]:
        """(c, p) with self = c·p, where p has coprime integer coefficients and a positive leading one."""
        if self._primitive:
            return 1, self
        values = self.terms.values()
        above, below = gcd(*[c.numerator for c in values]), lcm(*[c.denominator for c in values])
        if self.terms[max(self.terms)] < 0:
            above = -above
        if above == below == 1:
            self._primitive = True
            return 1, self
        whole = Poly({m: c.numerator * (below // c.denominator) // above for m, c in self.terms.items()})
        return (above if below == 1 else Fraction(above, below)), whole


def _is_exact(value: object) -> bool:
    return (type(value) is int or type(value) is Fraction) and value != 0


@lru_cache(maxsize=2048)
def reached(poly: Poly) -> tuple[Atom, ...]:
    """The atoms that are admissible wherever the polynomial is: all but those inside an `ite`. Inner ones come last."""
    top = sorted(poly.factors)
    inner = (a for factor in top if factor.kind not in (*LEAVES, "pi", "ite") for a in reached(factor.args[0]))
    return tuple(dict.fromkeys((*top, *inner)))


def number(value: Rational) -> Poly:
    return Poly({(): _tidy(value)} if value else {})


def single(factor: Atom) -> Poly:
    return factor.args[0] if factor.kind == "base" else Poly({((factor, 1),): 1})


ZERO, ONE, PI = Poly({}), Poly({(): 1}), single(atom("pi"))


def total(parts: Iterable[Poly]) -> Poly:
    terms: dict[Monomial, Rational] = {}
    for part in parts:
        for monomial, c in part.terms.items():
            _accumulate(terms, monomial, c)
    return Poly(terms)


def product_of(powers: Iterable[tuple[Atom, Rational]]) -> Poly:
    """The product of powers of distinct atoms. Whole powers of a `base`, and even ones of an `abs`, are expanded."""
    kept, expanded = [], []
    for a, k in powers:
        if a.kind == "base":
            value = a.args[0].constant
            if _expands(a.args[0], k // 1) if value is None else _is_small_power(value, k // 1):
                expanded.append(a.args[0] ** (k // 1))
                k %= 1
        elif a.kind == "abs" and k and k % 2 == 0:
            expanded.append(a.args[0] ** int(k))
            continue
        if k:
            kept.append((a, k if type(k) is int else _tidy(k)))
    return prod(expanded, start=Poly({tuple(sorted(kept)): 1}))


def _expands(poly: Poly, exponent: int) -> bool:
    if not 1 < exponent <= _MAX_EXPANDED_POWER:
        return exponent == 1
    return comb(len(poly.terms) + exponent - 1, exponent) <= _MAX_EXPANDED_TERMS


def _number_power(value: Rational, exponent: int) -> Poly:
    if abs(value) == 1:
        return number(value if exponent % 2 else 1)
    if _is_small_power(value, exponent):
        return number(Fraction(value) ** exponent)
    return Poly({((atom("base", number(value)), exponent),): 1})


def _is_small_power(value: Rational, exponent: int) -> bool:
    return exponent != 0 and bits(value) * abs(exponent) <= _MAX_BITS


def magnitude(value: Rational) -> Rational:
    return -value if value < 0 else value


def bits(value: Rational) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def _tidy(value: Rational) -> Rational:
    """Whole numbers are kept as `int`, which is many times faster than `Fraction`."""
    if bits(value) > 4 * _MAX_BITS:
        raise TooLarge
    return value.numerator if value.denominator == 1 else value


def _accumulate(terms: dict[Monomial, Rational], monomial: Monomial, c: Rational) -> None:
    if monomial in terms:
        c += terms[monomial]
    if c:
        terms[monomial] = c if type(c) is int and -(2**62) < c < 2**62 else _tidy(c)
    else:
        del terms[monomial]
