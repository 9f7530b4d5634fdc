"""Building measures from others, and the classes of points, over arrays."""

import itertools
import math
from collections.abc import Sequence
from functools import lru_cache, reduce

import numpy as np

from symbounds.models.arrays.layout import (
    MOST_CELLS,
    TRUE,
    Array,
    Cloud,
    Numbers,
    Rows,
    Unsupported,
    axis,
    check_cells,
    check_size,
    padded,
    rearranged,
    stacked,
    taken,
)
from symbounds.models.values import Frame, timed, type_class_rank, type_classes
from symbounds.terms import Sort


def origin(sort: Sort, numbers: Numbers) -> Array:
    match sort.kind:
        case "space":
            return np.zeros(1, int)
        case "pair":
            return tuple(origin(part, numbers) for part in sort.parts)
        case "sequence":
            return Rows((), origin(sort.parts[0], numbers), 0)
        case "distribution":
            raise Unsupported
    return numbers.of_integers(np.zeros(1, int))


def coordinate(rows: Rows, position: Array, rank: int) -> Array:
    """A type class stands for its sorted sequence."""
    if rows.items is None:
        if rows.counts is None or rows.letters is None or not ((position >= 1) & (position <= rows.length)).all():
            raise Unsupported
        check_size(rows.counts[0], position)
        letter = sum(end < position for end in itertools.accumulate(rows.counts))
        return taken(stacked(rows.letters, rank), np.asarray(letter), rank)
    chosen = np.where((position >= 1) & (position <= len(rows.items)), position, 0)
    if chosen.size == 1:
        return (rows.outside, *rows.items)[chosen.item()]
    return taken(stacked([rows.outside, *rows.items], rank), chosen, rank)


def coordinates(rows: Rows, length: int) -> list[Array]:
    if rows.items is None:
        raise Unsupported
    return [*rows.items[:length], *[rows.outside] * (length - len(rows.items))]


def equal(first: Array, second: Array, sort: Sort, numbers: Numbers) -> Array:
    match sort.kind:
        case "space":
            check_size(first, second)
            return np.where(first == second, 1.0, -1.0)
        case "pair":
            return reduce(np.minimum, map(equal, first, second, sort.parts, [numbers] * 2))
        case "sequence":
            length = max(first.length, second.length) + 1
            pairs = zip(coordinates(first, length), coordinates(second, length), strict=True)
            return reduce(np.minimum, (equal(a, b, sort.parts[0], numbers) for a, b in pairs))
        case "distribution":
            raise Unsupported
    check_size(first, second)
    return np.minimum(numbers.below(first, second, False), numbers.below(second, first, False))


def decided(truth: Array) -> Array:
    if not truth.all():
        raise Unsupported
    return truth > 0


def classify(value: Array, sort: Sort, frame: Frame, numbers: Numbers, by_type: bool = False) -> Array:
    """As `Frame.classify`."""
    match sort.kind:
        case "space":
            return value
        case "pair":
            first, second = (
                classify(part, inner, frame, numbers) for part, inner in zip(value, sort.parts, strict=True)
            )
            return first * frame.count(sort.parts[1]) + second
        case "integer":
            return np.clip(numbers.integers(value), frame.first_index, frame.indices) - frame.first_index
        case "real":
            steps = (decided(numbers.below(numbers.of([level]), value, False)) for level in frame.levels[1:])
            return sum(steps, np.zeros(1, int))
        case "sequence":
            element, letters = sort.parts[0], frame.count(sort.parts[0])
            if by_type and value.counts is not None and value.length == frame.length:
                tally = list(zip(value.letters, value.counts, strict=True))
            else:
                tally = [(item, 1) for item in coordinates(value, frame.length)]
            codes = [(classify(item, element, frame, numbers), count) for item, count in tally]
            if by_type:
                counts = [sum((code == letter) * count for code, count in codes) for letter in range(letters)]
                return type_class_rank(counts) + np.zeros(1, int)
            return reduce(lambda code, digit: code * letters + digit, [code for code, _ in codes])
    return np.zeros(1, int)


def representatives(sort: Sort, codes: Array, frame: Frame, numbers: Numbers) -> Array:
    """A value of each of these classes."""
    match sort.kind:
        case "space":
            return codes
        case "statement":
            return 2.0 * codes - 1
        case "pair":
            parts = np.divmod(codes, frame.count(sort.parts[1]))
            return tuple(
                representatives(inner, part, frame, numbers) for inner, part in zip(sort.parts, parts, strict=True)
            )
        case "sequence":
            digits = np.unravel_index(codes, (frame.count(sort.parts[0]),) * frame.length)
            items = tuple(representatives(sort.parts[0], digit, frame, numbers) for digit in digits)
            return Rows(items, origin(sort.parts[0], numbers), frame.length)
        case "integer":
            return numbers.of_integers(codes + frame.first_index)
        case "real":
            return rearranged(lambda levels: levels[codes], numbers.of(frame.levels))
    raise Unsupported


def mass(cloud: Cloud, point: Array, sort: Sort, numbers: Numbers, rank: int) -> tuple[Array, Array]:
    """The weight of a point, and whether it is positive."""
    cloud = cloud.at_rank(rank)
    if cloud.dense:
        return taken(cloud.weights, point, rank), taken(cloud.positive, point, rank)
    hits = decided(equal(cloud.points, point, sort, numbers)) & cloud.positive
    return numbers.expect(cloud.weights, cloud.positive, numbers.of_integers(hits), rank), hits.any(0)


def continuous(first: Cloud, second: Cloud, sort: Sort, numbers: Numbers, rank: int) -> Array:
    first, second = first.at_rank(rank), second.at_rank(rank)
    covered = (
        second.positive if first.dense and second.dense else mass(second, first.points, sort, numbers, rank + 1)[1]
    )
    return np.minimum(
        np.where((covered | ~first.positive).all(0), 1.0, -1.0), np.minimum(first.defined, second.defined)
    )


def mixed(outer: Cloud, inner: Cloud, numbers: Numbers) -> Cloud:
    """Draw from `outer`, then from `inner`, which may depend on that draw."""
    rank, inner = outer.rank, inner.at_rank(outer.rank + 1)
    positive = outer.positive & inner.positive
    defined = np.minimum(outer.defined, np.where(outer.positive, inner.defined, 1.0).min(0))
    widths = []

    def measured(array: Array) -> Array:
        widths.append(padded(array, rank + 2).shape[1])
        return array

    rearranged(measured, inner.points)
    if max(widths) == 1:
        points = rearranged(lambda a: padded(a, rank + 2)[:, 0], inner.points)
        weights = numbers.expect(outer.weights, outer.positive, inner.weights, rank)
        return Cloud(points, weights, positive.any(1), rank, inner.dense, defined)

    def merged(array: Array) -> Array:
        rest = padded(array, rank + 2).shape[2:]
        return np.broadcast_to(array, (inner.size, outer.size, *rest)).reshape(-1, *rest)

    weights = rearranged(np.asarray, outer.weights)
    check_size(weights, inner.weights)
    points, weights, positive = rearranged(merged, (inner.points, weights * inner.weights, positive))
    return Cloud(points, weights, positive, rank, False, defined)


def product(factors: Sequence[Cloud], outside: Array, rank: int, numbers: Numbers) -> Cloud:
    """Every sequence, in lexicographic order."""
    sizes = [factor.size for factor in factors]
    check_cells(2 * math.prod(sizes) * max(len(sizes), 1))
    weights, positive, defined = numbers.of_integers(axis(np.ones(1, int), rank)), axis(np.ones(1, bool), rank), TRUE
    items = []
    for position, factor in enumerate(factors):
        factor, run = factor.at_rank(rank), np.repeat(np.arange(factor.size), math.prod(sizes[position + 1 :]))
        digits = axis(np.tile(run, math.prod(sizes[:position])), rank)
        items.append(digits if factor.dense else taken(factor.at_rank(rank + 1).points, digits, rank + 1))
        weights, positive = rearranged(lambda a: a[:, None], (weights, positive))
        check_size(weights, factor.weights)
        joint = (weights * factor.weights, positive & factor.positive)
        weights, positive = rearranged(lambda a: a.reshape(-1, *a.shape[2:]), joint)
        defined = np.minimum(defined, factor.defined)
    rows = Rows(tuple(items), outside, len(items))
    if factors and len(factors) > 2 * sizes[0] and all(factor is factors[0] for factor in factors):
        letters = [[one] * len(factors) for one in np.eye(sizes[0], dtype=int)]
        counts = tuple(axis(reduce(lambda a, b: np.add.outer(b, a).ravel(), ones), rank) for ones in letters)
        rows = Rows(rows.items, outside, rows.length, _letters(factors[0].at_rank(rank)), counts)
    return Cloud(rows, weights, positive, rank, False, defined)


def _letters(factor: Cloud) -> tuple[Array, ...]:
    return tuple(taken(factor.points, np.array([letter]), factor.rank) for letter in range(factor.size))


def prefers_type_classes(letters: int, length: int) -> bool:
    classes = math.comb(length + letters - 1, min(length, letters - 1, 64))
    return length > 2 and classes * letters <= min(MOST_CELLS // 2, letters ** min(length, 64) * length)


def _counts(length: int, letters: int) -> Array:
    classes = timed(type_classes(length, letters))
    return np.fromiter(itertools.chain.from_iterable(classes), int).reshape(-1, letters).T


_small_counts = lru_cache(maxsize=32)(_counts)


def by_type(factor: Cloud, length: int, outside: Array, numbers: Numbers) -> Cloud:
    """The type classes of `length` independent draws."""
    classes = math.comb(length + factor.size - 1, length)
    check_cells(classes * factor.size)
    listing = _small_counts if classes * factor.size <= 20_000 else _counts
    counts = tuple(axis(count, factor.rank) for count in listing(length, factor.size))
    check_size(counts[0], factor.weights[0] if isinstance(factor.weights, np.ndarray) else TRUE)
    positive = reduce(
        np.logical_and, [(count == 0) | possible for count, possible in zip(counts, factor.positive, strict=True)]
    )
    rows = Rows(None, outside, length, _letters(factor), counts)
    return Cloud(rows, numbers.multinomial(counts, factor, positive), positive, factor.rank, False, factor.defined)
