"""Arrays of exact rationals: enough to weigh the outcomes of a large model."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import fmpq, fmpz

from symbounds.models.arrays.layout import Array, Cloud, Numbers, Unsupported, check_size
from symbounds.models.reals import ONE, ZERO, total


@dataclass(frozen=True)
class TypeWeights:
    """The probabilities of the type classes, left unexpanded: each may have a million digits."""

    chances: tuple[fmpq, ...]
    length: int

    def expect(self, values: Sequence[fmpq]) -> fmpq:
        """The mean of values listed in the order of the type classes."""
        remaining = iter(values)

        def mean(letter: int, length: int) -> fmpq:
            if letter + 1 == len(self.chances):
                return next(remaining)
            if letter + 2 == len(self.chances):
                inner = list(itertools.islice(remaining, length + 1))
            else:
                inner = [mean(letter + 1, rest) for rest in range(length + 1)]
            others = sum(self.chances[letter + 1 :], ZERO)
            return _binomial_mean(inner, others / (others + self.chances[letter])) if others else inner[0]

        return mean(0, self.length)


def _binomial_mean(values: list[fmpq], chance: fmpq) -> fmpq:
    """E values[K] for a binomial K, by binary splitting on the ratio of each probability to the one before."""
    length, common = len(values) - 1, fmpz(1)
    if chance == 1 or values.count(values[0]) == len(values):
        return values[-1]
    for denominator in {value.q for value in values}:
        common = common.lcm(denominator)
    up, down = int(chance.p), int(chance.q - chance.p)
    numerators = [int((value * common).p) for value in values]

    def split(start: int, stop: int) -> tuple[fmpz, fmpz, fmpz]:
        if stop - start <= 32:
            above, below, summed = 1, 1, 0
            for k in range(start, stop):
                step = down * (k + 1)
                above, below, summed = above * up * (length - k), below * step, (summed + above * numerators[k]) * step
            return fmpz(above), fmpz(below), fmpz(summed)
        middle = (start + stop) // 2
        (p, q, t), (r, s, u) = split(start, middle), split(middle, stop)
        return p * r, q * s, t * s + p * u

    _, below, summed = split(0, length + 1)
    return fmpq(summed * fmpz(down) ** length // below, chance.q**length * common)


class Rationals(Numbers):
    def of(self, rationals: Sequence[Any]) -> Array:
        if set(map(type, rationals)) != {fmpq}:
            raise Unsupported
        return np.fromiter(rationals, object, len(rationals))

    def of_integers(self, integers: Array) -> Array:
        distinct, positions = np.unique(integers, return_inverse=True)
        return self.of([fmpq(int(value)) for value in distinct])[positions].reshape(integers.shape)

    def integers(self, numbers: Array) -> Array:
        return np.array([int(number.p) for number in numbers.flat]).reshape(numbers.shape)

    def below(self, left: Array, right: Array, strict: bool) -> Array:
        return np.where(left < right if strict else left <= right, 1.0, -1.0)

    def apply(self, op: str, *arguments: Array) -> Array:
        if op != "div" or not arguments[1].all():
            raise Unsupported
        return arguments[0] / arguments[1]

    def defined(self, numbers: Array) -> Array:
        return np.ones(1)

    def only_where(self, truth: Array, numbers: Array) -> Array:
        if not np.all(truth > 0):
            raise Unsupported
        return numbers

    def total(self, numbers: Array, position: int) -> Array:
        return (
            np.apply_along_axis(_summed, position, numbers) if numbers.shape[position] > 64 else numbers.sum(position)
        )

    def multinomial(self, counts: Sequence[Array], factor: Cloud, positive: Array) -> TypeWeights:
        if factor.rank != 1:
            raise Unsupported
        return TypeWeights(tuple(factor.weights.flat), int(sum(count.flat[0] for count in counts)))

    def expect(self, weights: Array, positive: Array, values: Array, rank: int) -> Array:
        if isinstance(weights, TypeWeights):
            values = np.broadcast_to(values, np.broadcast_shapes(values.shape, positive.shape))
            rows = np.moveaxis(values, -2, -1).reshape(-1, values.shape[-2])
            return self.of(list(map(weights.expect, rows))).reshape(*values.shape[:-2], 1)
        check_size(weights, values)
        weights, values = np.broadcast_arrays(weights, values)
        if values.dtype == bool:
            return (
                np.add.reduce(weights, -rank - 1, where=values, initial=ZERO)
                if len(values) <= 64
                else self.total(np.where(values, weights, np.array(ZERO, object)), -rank - 1)
            )
        terms = np.multiply(weights, values, where=values.astype(bool), out=np.full(values.shape, ZERO, object))
        return self.total(terms, -rank - 1)

    def indicator(self, mask: Array) -> Array:
        return np.where(mask, np.array(ONE, object), np.array(ZERO, object))


def _summed(row: Array) -> Array:
    return np.array(total(filter(None, row)), object)
