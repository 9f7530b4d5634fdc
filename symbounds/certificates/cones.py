"""The rule that orders the variables and expands in their differences, until all coefficients have one sign.

For x, y ≥ 0, either x = y + u or y = x + u with u ≥ 0. Each way, x³ + y³ − x²y − xy² has no negative coefficient.
"""

from __future__ import annotations

from fractions import Fraction
from math import floor, lcm
from typing import Any, NamedTuple, TypeAlias

from symbounds.certificates.cases import Case, Claims
from symbounds.certificates.masks import ANY, NEGATIVE, NONZERO, NULL, POSITIVE
from symbounds.certificates.polynomials import Atom, Poly, Rational, single
from symbounds.certificates.refusals import TooLarge, require
from symbounds.limits import seconds_left

Tree: TypeAlias = "int | tuple[int, int, Rational, Rational, Tree, Tree]"
"""The relation that a cone contradicts; or the arguments of `Cone.halves`, and a tree for each half."""

# FLINT cannot be interrupted, so no one operation may be large.
_MAX_TERMS, _MAX_PRODUCTS, _MAX_DEGREE = 8000, 1_000_000, 120


def cones(case: Case, relations: Claims, signs: Claims, tree: Tree) -> list[Case]:
    """`relations` say that polynomials are not positive, and `signs` give the signs of their atoms."""
    require(all(case.shows(*claim) for claim in (*relations, *signs)))
    require(all(case.admits(poly) and not mask & POSITIVE for poly, mask in relations))
    pending = [(orthant(relations, dict(signs)), tree)]
    while pending:
        cone, node = pending.pop()
        if isinstance(node, int):
            require(cone.contradicts(node))
        else:
            pending += zip(cone.halves(*node[:4]), node[4:], strict=True)
    return []


class Cone(NamedTuple):
    """The points y ≥ 0 where none of FLINT's `polys` is positive, and those that are `strict` are not zero.

    In each set of `nonzero`, some coordinate is positive.
    """

    polys: tuple[Any, ...]
    strict: tuple[bool, ...]
    nonzero: frozenset[frozenset[int]]

    def halves(self, i: int, j: int, p: Rational, q: Rational) -> tuple[Cone, Cone]:
        """Where p·yᵢ ≥ q·yⱼ, with the difference in place of yᵢ; and elsewhere, with the difference in place of yⱼ."""
        require(i != j and min(i, j) >= 0 and p > 0 and q > 0)
        other = self._shifted(j, i, q, p)
        return self._shifted(i, j, p, q), other._replace(nonzero=other.nonzero | {frozenset({j})})

    def _shifted(self, i: int, j: int, p: Rational, q: Rational) -> Cone:
        seconds_left(1 + sum(map(len, self.polys)) // 20)
        y = list(self.polys[0].context().gens())
        y[i] = (y[i] + y[j] * _exact(q)) / _exact(p)
        polys = tuple(_bounded(poly.compose(*y)) for poly in self.polys)
        return Cone(polys, self.strict, frozenset(some | {j} if i in some else some for some in self.nonzero))

    def contradicts(self, position: int) -> bool:
        poly = self.polys[position]
        if min(poly.coeffs(), default=0) < 0:
            return False
        if self.strict[position]:
            return True
        positive = {k for some in self.nonzero if len(some) == 1 for k in some}
        needs = [{k for k, degree in enumerate(monomial) if degree} - positive for monomial in poly.monoms()]
        return any(all(any(need <= {k} for need in needs) for k in some) for some in self.nonzero)


def orthant(relations: Claims, signs: dict[Poly, int]) -> Cone:
    """The relations without denominators, in coordinates that are not negative. The first coordinate is 1."""
    coordinates = _Coordinates([poly for poly, _ in relations], signs)
    polys = tuple(coordinates.homogeneous(poly) for poly, _ in relations)
    nonzero = [k for k, a in enumerate(coordinates.roots, 1) if not signs.get(single(a), ANY) & NULL]
    return Cone(
        polys, tuple(not mask & NULL for _, mask in relations), frozenset(frozenset({k}) for k in (0, *nonzero))
    )


class _Coordinates:
    """Each atom in `roots` has a coordinate, which is that root of its absolute value. Sums are multiplied out."""

    def __init__(self, polys: list[Poly], signs: dict[Poly, int]) -> None:
        from flint import fmpq_mpoly_ctx

        self._signs = signs
        self.roots: dict[Atom, int] = {}
        for poly in polys:
            for a, k in powers_of(poly):
                if k.denominator != 1 or not _is_sum(a):
                    self.roots[a] = lcm(self.roots.get(a, 1), k.denominator)
        self._ring = fmpq_mpoly_ctx.get(("y", 1 + len(self.roots)), "lex")
        self._coordinate = dict(zip(self.roots, self._ring.gens()[1:], strict=True))
        self._powers: dict[tuple[Atom, Rational], Any] = {}

    def homogeneous(self, poly: Poly) -> Any:
        """A polynomial that has the sign of this one. Denominators go by the least power that keeps the sign known."""
        lift, way = {}, 1
        for a in poly.factors:
            lift[a] = -floor(min(0, *(dict(monomial).get(a, 0) for monomial in poly.terms)))
            sign = self._signs.get(single(a), ANY) & NONZERO
            lift[a] += lift[a] % 2 if sign == NONZERO else 0
            way *= (-1) ** lift[a] if sign == NEGATIVE else 1
        value = self._value(poly, lift) * way
        degree = value.total_degree()
        return self._ring.from_dict({(degree - sum(m), *m[1:]): c for m, c in value.terms()})

    def _value(self, poly: Poly, lift: dict[Atom, int]) -> Any:
        result = self._ring.constant(0)
        for monomial, c in poly.terms.items():
            part, exponents = self._ring.constant(_exact(c)), dict(monomial)
            for a in exponents.keys() | lift.keys():
                part = _product(part, self._power(a, exponents.get(a, 0) + lift.get(a, 0)))
            result = _bounded(result + part)
        return result

    def _power(self, a: Atom, k: Rational) -> Any:
        if (a, k) not in self._powers:
            if k > _MAX_DEGREE:
                raise TooLarge
            if _is_sum(a):
                value = self._coordinate[a] ** int(k % 1 * self.roots[a]) if k % 1 else self._ring.constant(1)
                if k >= 1:
                    value = _product(self._power(a, k - 1), self._value(a.args[0], {}))
            else:
                sign = self._signs.get(single(a), ANY) & NONZERO
                require(sign != NONZERO and (sign != NEGATIVE or self.roots[a] == 1))
                value = (self._coordinate[a] * (-1 if sign == NEGATIVE else 1)) ** int(k * self.roots[a])
            self._powers[a, k] = _bounded(value)
        return self._powers[a, k]


def powers_of(poly: Poly) -> list[tuple[Atom, Rational]]:
    """The powers of atoms that it has once its sums are multiplied out, in order."""
    top = {power for monomial in poly.terms for power in monomial}
    return sorted(top.union(*(powers_of(a.args[0]) for a in poly.factors if _is_sum(a))))


def _is_sum(a: Atom) -> bool:
    return a.kind == "base" and all(k > 0 for monomial in a.args[0].terms for _, k in monomial)


def _product(left: Any, right: Any) -> Any:
    seconds_left()
    if len(left) * len(right) > _MAX_PRODUCTS:
        raise TooLarge
    return _bounded(left * right)


def _bounded(poly: Any) -> Any:
    if len(poly) * max(poly.total_degree(), 20) > 20 * _MAX_TERMS or poly.total_degree() > _MAX_DEGREE:
        raise TooLarge
    return poly


def _exact(value: Rational) -> Any:
    from flint import fmpq

    return fmpq(*Fraction(value).as_integer_ratio())
