"""Cones with their corners, and rough values at points inside them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, product
from math import prod
from typing import NamedTuple

from symbounds.certificates.polynomials import ONE, Atom, Poly, Rational, single

Corner = dict[Atom | None, Fraction]
"""A direction: the value of each variable, and under None that of the number 1."""

Values = dict[Atom, float]


class Simplex(NamedTuple):
    """The points Σ coordinate·corner. The coordinates are not negative, and the `strict` ones are not zero."""

    coordinates: tuple[Poly, ...]
    corners: tuple[Corner, ...]
    strict: frozenset[int]

    @classmethod
    def orthant(cls, variables: Sequence[Atom], positive: Sequence[Atom], homogeneous: bool) -> Simplex:
        axes: list[Atom | None] = [*variables] if homogeneous else [None, *variables]
        corners = tuple({other: Fraction(other is axis) for other in axes} for axis in axes)
        strict = frozenset(k for k, axis in enumerate(axes) if axis is None or axis in positive)
        return cls(tuple(ONE if axis is None else single(axis) for axis in axes), corners, strict)

    def half(self, i: int, j: int, p: Rational, q: Rational, strict: bool) -> Simplex:
        """Where p·yᵢ ≥ q·yⱼ."""
        coordinates, corners = list(self.coordinates), list(self.corners)
        coordinates[i] = coordinates[i].scaled(p) - coordinates[j].scaled(q)
        corners[i] = {axis: value / p for axis, value in corners[i].items()}
        corners[j] = {axis: value + q * corners[i][axis] for axis, value in corners[j].items()}
        return Simplex(tuple(coordinates), tuple(corners), self.strict | {i} if strict else self.strict - {i})

    def heights(self, line: Poly) -> list[Fraction]:
        """The weight of each coordinate in a linear polynomial."""
        return [
            sum((c * corner[m[0][0] if m else None] for m, c in line.terms.items()), Fraction(0))
            for corner in self.corners
        ]

    def section(self, scale: Poly) -> list[dict[Atom | None, float]]:
        """The corners, each stretched so that the scale is 1 there."""
        pairs = zip(self.corners, self.heights(scale), strict=True)
        return [{axis: float(value / size) for axis, value in corner.items()} for corner, size in pairs]


def point_in(section: list[dict[Atom | None, float]], weights: Sequence[float]) -> Values:
    mean = {axis: sum(w * corner[axis] for w, corner in zip(weights, section, strict=True)) for axis in section[0]}
    return {axis: value / mean.get(None, 1) for axis, value in mean.items() if axis is not None}


def longest_edge(section: list[dict[Atom | None, float]], weights: Sequence[float]) -> tuple[int, int]:
    """With some favour to those along which the point with these weights lies."""

    def length(edge: tuple[int, int]) -> float:
        i, j = edge
        return sum((section[i][axis] - section[j][axis]) ** 2 for axis in section[0]) * (0.1 + weights[i] * weights[j])

    return max(combinations(range(len(section)), 2), key=length)


def grid(count: int) -> Iterator[list[float]]:
    """Weights of the corners that come close to each face."""
    levels = (1e-4, 0.02, 0.3, 1) if count <= 3 else (1e-3, 0.2, 1) if count == 4 else (0.01, 1)
    for weights in product(levels, repeat=count):
        if 1 in weights:
            yield [w / sum(weights) for w in weights]


def rough(poly: Poly, values: Values) -> tuple[float, float]:
    """The value of an algebraic expression, and the size of the terms that were added to get it."""
    parts = []
    for monomial, c in poly.terms.items():
        for a, _ in monomial:
            if a not in values:
                values[a] = rough(a.args[0], values)[0]
        powers = (values[a] ** k if type(k) is int else max(0.0, values[a]) ** float(k) for a, k in monomial)
        parts.append(float(c) * prod(powers))
    return sum(parts), sum(map(abs, parts))


def degrees(poly: Poly) -> set[Rational]:
    """Those of its terms, when all the variables are scaled alike."""
    found: set[Rational] = set()
    for monomial in poly.terms:
        ranges = [{k * d for d in degrees(a.args[0])} if a.kind == "base" else {k} for a, k in monomial]
        found.update(map(sum, product(*ranges)))
    return found
