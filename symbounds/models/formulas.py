"""Functions of a vector that are given by a formula in its first coordinate. No table is convex, or has a gradient."""

from typing import NamedTuple

from flint import fmpq

from symbounds.models.reals import to_fraction
from symbounds.terms import (
    INT,
    PROP,
    REAL,
    Sort,
    Term,
    add,
    eq,
    greatest,
    is_function,
    ite,
    lam,
    least,
    num,
    sequence,
    sequence_of,
    var,
)

VECTOR = sequence_of(REAL)
POLYNOMIAL, INTERVAL, ENDS, HUBER = KINDS = "polynomial", "interval", "ends", "huber"
FIRST = var("x")


class ClosedForm(NamedTuple):
    """A polynomial in x, by its coefficients from the constant up; or an interval, by its ends.

    An interval is the statement that x lies in it, or else its nearest point to x. A vector result is 0 elsewhere.
    Its ends alone are a set too, which is not convex.
    Huber's function with the numbers a and r is a·x²/2 for |x| ≤ r, and goes on in straight lines. As a vector, it is
    the gradient of that. The `noise` has a number c for each example: it adds c·x to a number, and c to a vector.
    """

    kind: str
    numbers: tuple[fmpq, ...]
    noise: tuple[fmpq, ...] = ()

    def at(self, x: Term, result: Sort, noise: Term | None = None) -> Term:
        """The statement, or the number, or the first coordinate of the vector."""
        if noise is not None:
            return self.at(x, result) + (noise if result == VECTOR else noise * x)
        numbers = [num(to_fraction(number)) for number in self.numbers]
        if self.kind == POLYNOMIAL:
            powers = (x**k if k > 1 else x if k else None for k in range(len(numbers)))
            parts = [(a, power) for a, power in zip(numbers, powers, strict=True) if a.value]
            return add(*(a if power is None else power if a.value == 1 else a * power for a, power in parts))
        if self.kind == HUBER:
            curvature, radius = numbers
            near = greatest(-radius, least(radius, x))
            return curvature * (near if result == VECTOR else near * x - near**2 / 2)
        low, high = numbers
        if self.kind == ENDS:
            return eq(x, low) | eq(x, high) if result == PROP else ite(2 * x <= low + high, low, high)
        return (low <= x) & (x <= high) if result == PROP else greatest(low, least(high, x))

    def noise_at(self, example: int) -> Term:
        return num(to_fraction(self.noise[example]))

    def function(self, sort: Sort, noise: Term | None = None) -> Term:
        """`noise` is a function of the example."""
        points, j = [var(f"x{k}", part) for k, part in enumerate(sort.parts[:-1])], var("j", INT)
        own = None if noise is None else noise(points[example_place(sort)])
        value = self.at(points[vector_place(sort)][1], sort.parts[-1], own)
        return lam(*points, sequence(j, ite(eq(j, 1), value, 0)) if sort.parts[-1] == VECTOR else value)


def vector_place(sort: Sort) -> int:
    return sort.parts.index(VECTOR)


def example_place(sort: Sort) -> int:
    return [part.kind for part in sort.parts].index("space")


def may_have_noise(sort: Sort) -> bool:
    return sort.parts[-1] != PROP and any(part.kind == "space" for part in sort.parts[:-1])


def kinds_for(sort: Sort) -> tuple[str, ...]:
    """The formulas that a variable of this sort may be."""
    if not is_function(sort) or VECTOR not in sort.parts[:-1]:
        return ()
    return {REAL: (POLYNOMIAL, HUBER), VECTOR: KINDS, PROP: (INTERVAL, ENDS)}.get(sort.parts[-1], ())
