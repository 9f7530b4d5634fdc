"""How hard a value is to check by hand, and the simpler values to try in its place."""

import math
from collections.abc import Callable, Iterator, Sequence

from flint import fmpq

from symbounds.models.values import FiniteLaw, Listed, Table, Value

_SMALL = [fmpq(*pair) for pair in ((1, 1), (2, 1), (1, 2), (3, 1), (1, 3), (4, 1), (1, 4), (5, 1), (1, 5), (3, 4))]
_DENOMINATORS = (1, 2, 3, 4, 5, 6, 8, 10, 20, 50, 100, 1000)


def number_cost(number: fmpq) -> float:
    """About the number of bits, where round numbers count for less and a denominator for more."""

    def bits(whole: int) -> float:
        zeros = 0
        while whole % 10 == 0:
            whole, zeros = whole // 10, zeros + 1
        return math.log2(whole) + 2.4 * zeros

    return 1 + bits(abs(int(number.p))) + 1.25 * bits(int(number.q)) + 0.5 * bool(number < 0) if number else 0


def cost(value: Value) -> float:
    if isinstance(value, fmpq):
        return number_cost(value)
    return sum(map(cost, parts(value))) + (sum(map(cost, value.weights)) if isinstance(value, FiniteLaw) else 0)


def count(value: Value) -> int:
    """Of its numbers, probabilities among them."""
    own = len(value.weights) if isinstance(value, FiniteLaw) else isinstance(value, fmpq)
    return own + sum(map(count, parts(value)))


def parts(value: Value) -> list[Value]:
    if isinstance(value, Listed):
        return [*value.items, value.outside]
    if isinstance(value, FiniteLaw):
        return [] if isinstance(value.points, range) else list(value.points)
    return list(value.entries if isinstance(value, Table) else value if isinstance(value, tuple) else ())


def with_parts(value: Value, new: list[Value]) -> Value:
    if isinstance(value, Listed):
        return Listed(tuple(new[:-1]), new[-1])
    if isinstance(value, FiniteLaw):
        return FiniteLaw.of(FiniteLaw(new, value.weights))
    return Table(new, value.by_type) if isinstance(value, Table) else tuple(new)


def numbers_in(value: Value) -> list[fmpq]:
    """Other than probabilities."""
    return [value] if isinstance(value, fmpq) else [number for part in parts(value) for number in numbers_in(part)]


def mapped(value: Value, kind: type, change: Callable[[Value], Value]) -> Value:
    """With a change made to each outermost part of one kind."""
    if isinstance(value, kind):
        return change(value)
    inner = parts(value)
    return with_parts(value, [mapped(part, kind, change) for part in inner]) if inner else value


def simpler_numbers(number: fmpq) -> list[fmpq]:
    """The simplest first."""
    if not number:
        return []
    size = abs(number)
    order = math.floor(math.log10(int(size.p)) - math.log10(int(size.q)))
    units = [fmpq(10) ** (order + 1 - digits) for digits in range(5)]
    near = [(fmpq((size / unit).floor()) + step) * unit for unit in (*units, fmpq(1, 2)) for step in (0, 1)]
    near += [1 / (fmpq((1 / size).floor()) + step) for step in (0, 1) if size < 1]
    options = {fmpq(0), fmpq(1), *(x if number > 0 else -x for x in (*_SMALL, fmpq(10), fmpq(1, 10), *near))}
    return sorted((x for x in options if number_cost(x) < number_cost(number)), key=lambda x: (number_cost(x), x))


def roundings() -> Iterator[Callable[[FiniteLaw], FiniteLaw]]:
    """Ways to round a distribution that keep its ties, coarsest first. Every second one keeps its support too."""
    for denominator in _DENOMINATORS:
        for least in (0, 1):
            yield lambda law, d=denominator, least=least: _rounded(law, d, least)  # type: ignore[misc]


def _rounded(law: FiniteLaw, denominator: int, least: int) -> FiniteLaw:
    weights: Sequence[fmpq] = law.weights
    top = max(weights)
    shares = [
        max(int((weight * denominator + fmpq(1, 2)).floor()), least, weight == top) if weight else 0
        for weight in weights
    ]
    return _shared(law, shares)


def simpler_laws(law: FiniteLaw) -> Iterator[FiniteLaw]:
    support = [k for k, weight in enumerate(law.weights) if weight]
    if len(support) > 1:
        yield from (_shared(law, [k == kept for k in range(len(law.weights))]) for kept in support)
        yield from (rounding(law) for rounding in roundings())
        yield from (_shared(law, [weight * (k != lost) for k, weight in enumerate(law.weights)]) for lost in support)


def _shared(law: FiniteLaw, shares: list[Value]) -> FiniteLaw:
    weights = [fmpq(1) * int(share) if isinstance(share, int) else share for share in shares]
    changed = FiniteLaw(law.points, [weight / sum(weights) for weight in weights])
    return changed if isinstance(law.points, range) else FiniteLaw.of(changed)
